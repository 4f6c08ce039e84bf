"""The story as Markdown and HTML. The templates escape every value, each for its own language."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from journal import text
from projections.chronicle.chart import Strip, strips
from projections.chronicle.story import Story

_TEMPLATES = Path(__file__).parent / "templates"


def stylesheet() -> str:
    return (_TEMPLATES / "ink.css").read_text(encoding="utf-8")


def chart(rows: Iterable[Strip], link: str | None = None) -> str:
    return _html().get_template("chart.html").render(strips=rows, link=link)


def html(story: Story) -> Iterator[str]:
    drawn = Markup(chart(strips(story.tracks, story.only)))
    return (
        _html().get_template("chronicle.html").generate(story=story, chart=drawn, hp_line=_hp_line)
    )


def markdown(story: Story) -> Iterator[str]:
    return _markdown().get_template("chronicle.md").generate(story=story)


def notes(story: Story) -> dict[str, str]:
    """One note for the campaign, each session and each character, by file name."""
    taken: set[str] = set()
    index = _file_name(story.title, taken)
    chapters = [(_file_name(chapter.title, taken), chapter) for chapter in story.chapters]
    cast = [(_file_name(member.name, taken), member) for member in story.cast]
    shared = {"story": story, "index": index, "chapters": chapters, "cast": cast}
    render = _markdown().get_template("note.md").render
    pages = {index: render(shared, chapter=None, member=None)}
    pages |= {name: render(shared, chapter=chapter, member=None) for name, chapter in chapters}
    pages |= {name: render(shared, chapter=None, member=member) for name, member in cast}
    return {f"{name}.md": page for name, page in pages.items()}


def _file_name(title: str, taken: set[str]) -> str:
    """Safe on every file system and inside a wiki link."""
    name = " ".join(re.findall(r"[^\W_][\w'’-]*", title))[:60].strip() or "Unnamed"
    name += " note" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", name))
    while name.casefold() in taken:
        name += " again"
    taken.add(name.casefold())
    return name


def _hp_line(hp: dict[int, int], most: int, days: list[int]) -> str:
    """The points of a step line, in a box of 100 by 20."""
    top, points, last = max(most, *hp.values(), 1), [], None
    for day, value in hp.items():
        if value != last:
            x = 100 * (day - days[0]) / len(days)
            points += [
                f"{x:.2f},{20 - 19 * level / top:.1f}"
                for level in (last, value)
                if level is not None
            ]
        last = value
    return " ".join([*points, f"100,{20 - 19 * (last or 0) / top:.1f}"])


def _environment(**options: Any) -> Environment:
    loader = FileSystemLoader(_TEMPLATES)
    return Environment(
        loader=loader,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )


@cache
def _html() -> Environment:
    return _environment(autoescape=True, finalize=text.printable)


@cache
def _markdown() -> Environment:
    def escaped(value: object) -> object:
        return (
            text.markdown(value)
            if isinstance(value, str) and not isinstance(value, Markup)
            else value
        )

    environment = _environment(finalize=escaped)
    environment.filters["quoted"] = lambda note: Markup(text.markdown(note, "  \n> "))
    environment.filters["yaml"] = lambda title: Markup(json.dumps(title).replace("<", "\\u003c"))
    environment.filters["link"] = lambda name: Markup(f"[[{name}]]")
    return environment
