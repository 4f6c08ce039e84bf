"""The API's sentences on a page: each roll is named as people say it, and what can be is a link."""

import re
from collections.abc import Iterable
from urllib.parse import urlencode

from markupsafe import Markup

from projections.wording import rolls

_ROLL = r"[\w-]+(?:/[\w-]+)*(?:#\d+)?"
_ROLL_OF_A_DISEASE = re.compile(
    r"(?<![\w:/])((?:catch|contact|course|treat|onset|duration)(?:/[\w-]+)+(?:#\d+)?)(?: roll\b)?"
)
_MOMENT = re.compile(r"\b(at|until) day (\d+), (dawn|dusk|\d\d(?::\d\d)+)")


def url(view: str, /, **query: object) -> str:
    """Every view is directly under its link, so its name is a relative address."""
    given = {name: value for name, value in query.items() if value is not None}
    return f"{view}?{urlencode(given, doseq=True)}" if given else view


def spoken(sentence: str) -> str:
    """With `course/mire-lung`, `at day 3, dusk` and their like put as people say them."""
    sentence = _MOMENT.sub(r"\1 \3 on day \2", sentence)
    return _ROLL_OF_A_DISEASE.sub(lambda found: rolls.spoken(found[1]), sentence)


def link(address: str, words: str) -> Markup:
    return Markup('<a href="{}">{}</a>').format(address, words)


class Linker:
    """Called with a sentence, it gives HTML. It is not for notes, which stay as written."""

    def __init__(self, names: Iterable[str], rolls_named: Iterable[str] = ()) -> None:
        """`rolls_named` are known to be there. One with a wound's label may have spaces in it."""
        name, roll = _any_of(names), f"{_any_of(rolls_named)}|{_ROLL}"
        self._mentions = re.compile(
            rf"(?<!\w)(?:(?:[Tt]he roll )?"
            rf"(?P<slot>(?P<on>\d+):(?P<roller>{name}|[^\s:]+):(?P<roll>(?>{roll})))(?!:\w)"
            r"|days (?P<first>\d+) to (?P<last>\d+)"
            rf"|[Dd]ay (?P<day>\d+)(?! of the bout)|(?P<name>{name}))(?!\w)"
        )

    def __call__(self, sentence: str) -> Markup:
        parts: list[str] = []
        told = 0
        for mention in self._mentions.finditer(sentence):
            parts += [spoken(sentence[told : mention.start()]), _link(mention)]
            told = mention.end()
        return Markup("").join([*parts, spoken(sentence[told:])])


def _any_of(texts: Iterable[str]) -> str:
    longest_first = sorted(set(texts), key=len, reverse=True)
    return "|".join(map(re.escape, longest_first)) or "(?!)"


def _link(mention: re.Match[str]) -> Markup:
    if mention["slot"]:
        said = f"{mention['roller']}'s {rolls.spoken(mention['roll'])}"
        if not mention.string.startswith(f"Day {mention['on']}:"):
            said += f" on day {mention['on']}"
        return link(url("roll", id=mention["slot"]), said)
    if mention["first"]:
        ends = (link(url("day", n=day), day) for day in mention.group("first", "last"))
        return Markup("days {} to {}").format(*ends)
    if mention["day"]:
        return link(url("day", n=mention["day"]), mention[0])
    return link(url("why", who=mention["name"]), mention[0])
