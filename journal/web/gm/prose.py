"""The API's sentences on a page: each roll is named as people say it, and what can be is a link."""

import re
from collections.abc import Sequence
from urllib.parse import urlencode

from markupsafe import Markup

from projections.wording import rolls

_ROLL = r"[\w-]+(?:/[\w-]+)*(?:#\d+)?"
_ROLL_OF_A_DISEASE = re.compile(
    r"\b((?:catch|contact|course|treat|onset|duration)(?:/[\w-]+)+(?:#\d+)?)(?: roll\b)?"
)


def url(view: str, /, **query: object) -> str:
    """Every view is directly under the GM's root, so its name is a relative address."""
    given = {name: value for name, value in query.items() if value is not None}
    return f"{view}?{urlencode(given, doseq=True)}" if given else view


def spoken(sentence: str) -> str:
    """With `course/mire-lung` and its like put as people say them."""
    return _ROLL_OF_A_DISEASE.sub(lambda found: rolls.spoken(found[1]), sentence)


def link(address: str, words: str) -> Markup:
    return Markup('<a href="{}">{}</a>').format(address, words)


class Linker:
    """Called with a sentence, it gives HTML. It is not for notes, which stay as written."""

    def __init__(self, names: Sequence[str]) -> None:
        longest_first = sorted(names, key=len, reverse=True)
        name = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._mentions = re.compile(
            rf"(?<!\w)(?:(?P<slot>(?P<on>\d+):(?P<roller>{name}):(?P<roll>{_ROLL}))"
            rf"|[Dd]ay (?P<day>\d+)(?! of the bout)|(?P<name>{name}))(?!\w)"
        )

    def __call__(self, sentence: str) -> Markup:
        parts: list[str] = []
        told = 0
        for mention in self._mentions.finditer(sentence):
            parts += [spoken(sentence[told : mention.start()]), _link(mention)]
            told = mention.end()
        return Markup("").join([*parts, spoken(sentence[told:])])


def _link(mention: re.Match[str]) -> Markup:
    if mention["slot"]:
        said = f"{mention['roller']}'s {rolls.spoken(mention['roll'])} on day {mention['on']}"
        return link(url("roll", id=mention["slot"]), said)
    if mention["day"]:
        return link(url("day", n=mention["day"]), mention[0])
    return link(url("why", who=mention["name"]), mention[0])
