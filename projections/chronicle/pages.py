"""The chronicle set as HTML, as Markdown, or as messages for Discord."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from journal import text
from journal.text import capital, visible, with_links
from projections.chronicle.character_pages import CharacterPage
from projections.chronicle.chart import ChartDrawer, Strip
from projections.chronicle.hexmap import Drawing
from projections.chronicle.passages import Passage, TextBlock
from projections.chronicle.story import Story

_TEMPLATES = Path(__file__).parent / "templates"
_NOT_IN_YAML = re.compile(f"{text.UNPRINTABLE.pattern}|[<\ufeff\ufffe\uffff]")
_LIMIT = 2000
"""Discord counts UTF-16 units, so an emoji is two."""
_PIECE = 400  # even if each letter of it is an emoji or needs escaping, a piece fits well
_MARKUP = re.compile(r"[\\`*_~|<>\[\]#]|^[-+]|(?<=^\d)\.|(?<=^\d\d)\.")
_ZERO_WIDTH_SPACE = "\u200b"


def stylesheet() -> str:
    sheets = ("ink.css", "chart.css", "map.css")
    return "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in sheets)


def chart(strips: Iterable[Strip], link: str | None = None) -> str:
    return _html().get_template("chart.html").render(strips=strips, link=link)


def hex_map(drawing: Drawing | None, link: str | None = None, explore: str | None = None) -> str:
    if drawing is None:
        return ""
    return _html().get_template("map.html").render(map=drawing, link=link, explore=explore)


def html(story: Story, drawings: Iterable[Drawing]) -> Iterator[str]:
    strips = ChartDrawer(story.tracks, story.names, story.labels, story.only).strips()
    return (
        _html()
        .get_template("chronicle.html")
        .generate(
            story=story,
            stylesheet=Markup(stylesheet()),
            chart=Markup(chart(strips)),
            map=Markup("".join(map(hex_map, drawings))),
            hp_line=_hp_line,
        )
    )


def markdown(story: Story) -> Iterator[str]:
    return _markdown().get_template("chronicle.md").generate(story=story)


def note(**values: object) -> str:
    """Ague's part of one note in a vault."""
    return _markdown().get_template("note.md").render(values).strip() + "\n"


def yaml(value: str) -> str:
    """A quoted string. YAML has no surrogate pairs, so an emoji is written as it is."""
    quoted = json.dumps(value, ensure_ascii=False)
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _hp_line(member: CharacterPage, days: list[int]) -> str:
    """The points of a step line, in a box of 100 by 20."""
    top = max(member.max_hp, *member.hp.values(), 1)

    def point(day: int, hp: int) -> str:
        return f"{100 * (day - days[0]) / len(days):.2f},{20 - 19 * hp / top:.1f}"

    points: list[str] = []
    level = None
    for day, hp in member.hp.items():
        if level is not None and hp != level:
            points.append(point(day, level))
        if hp != level:
            points.append(point(day, hp))
        level = hp
    return " ".join([*points, point(max(member.hp) + 1, level or 0)])


def _environment(**options: Any) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    environment.filters["capital"] = text.capital
    return environment


@cache
def _html() -> Environment:
    environment = _environment(autoescape=True, finalize=text.printable)
    environment.filters["in_url"] = lambda value: quote(value, safe="")
    return environment


@cache
def _markdown() -> Environment:
    def escaped(value: object) -> object:
        return text.markdown(value) if text.is_plain_text(value) else value

    environment = _environment(finalize=escaped)
    environment.filters["quoted"] = lambda note: Markup(text.markdown(note, "  \n> "))
    environment.filters["yaml"] = lambda title: Markup(yaml(title))
    return environment


def messages(story: Story) -> list[str]:
    """The messages to send. A chapter starts one, and a day is split only if it must be."""
    sent = [] if story.chapters else [f"## {_escaped(story.title)}"]
    for chapter in story.chapters:
        when = story.labels.full(chapter.first, chapter.last)
        heading = [f"## {_escaped(chapter.title)}", f"\n-# {_escaped(f'{story.title}, {when}')}"]
        days = [_passage(passage, story) for passage in chapter.passages]
        sent += _packed([heading, *days])
    closing = _closing(story)
    if sent and _length(sent[-1]) + sum(map(_length, closing)) + 2 <= _LIMIT:
        sent[-1] += "\n\n" + "".join(closing)
    else:
        sent += _packed([closing])
    return [message for message in map(str.strip, sent) if message]


def in_one_text(sent: list[str]) -> str:
    """For a file or a terminal, from which each message is copied in turn."""
    parts = []
    for number, message in enumerate(sent, 1):
        if number > 1:
            parts.append(f"\n──────── message {number} of {len(sent)} ────────\n\n")
        parts.append(f"{message}\n")
    return "".join(parts)


def _passage(passage: Passage, story: Story) -> list[str]:
    """In pieces, between any two of which a message may end."""
    pieces = [f"**{_escaped(capital(story.labels.heading(passage.first, passage.last)))}.**"]
    for index, block in enumerate(passage.blocks):
        pieces += _block(block, " " if index == 0 else "\n")
    for footnote in passage.footnotes:
        pieces += (f"\n-# {piece}" for piece in _pieces(footnote.text))
    return pieces


def _block(block: TextBlock, opening: str) -> Iterator[str]:
    for run in block.runs:
        if block.kind != "paragraph":
            for line in run.text.split("\n"):
                yield from (f"\n> {piece}" for piece in _pieces(line))
            continue
        for piece in _pieces(run.text):
            yield opening + (f"*{piece}*" if run.is_note else piece)
            opening = " "


def _closing(story: Story) -> list[str]:
    pieces = ["### The company"] if story.cast else []
    for member in story.cast:
        pieces.append(f"\n- **{_escaped(member.name)}.**")
        pieces += (f" {piece}" for piece in _pieces(member.standing))
    if story.seal:
        pieces.append(f"\n-# Seal: `{story.seal}`")
    return pieces


def _packed(days: list[list[str]]) -> Iterator[str]:
    """Fills messages with whole days, and splits only a day that is too long for one."""
    message = ""
    for pieces in days:
        whole = _length("".join(pieces))
        if message and whole <= _LIMIT < _length(message) + whole + 2:
            yield message
            message = ""
        if message:
            message += "\n\n"
        for piece in pieces:
            if _length(message) + _length(piece) > _LIMIT:
                yield message
                message = ""
            message += piece
    yield message


def _pieces(text: str) -> Iterator[str]:
    """Escaped, and cut at the end of a sentence or a word where there is one."""
    rest = " ".join(text.split())
    while rest:
        end = len(rest)
        if end > _PIECE:
            end = rest.rfind(". ", 0, _PIECE) + 1 or rest.rfind(" ", 0, _PIECE) + 1 or _PIECE
        yield _escaped(rest[:end])
        rest = rest[end:].lstrip()


def _escaped(text: str) -> str:
    """Text that Discord shows as it is, and that pings nobody, even from within a link."""
    escaped = with_links(visible(" ".join(text.split())), _without_markup)
    return escaped.replace("@everyone", "@%65veryone").replace("@here", "@%68ere")


def _without_markup(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", f"@{_ZERO_WIDTH_SPACE}")


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
