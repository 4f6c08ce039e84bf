"""Finds a block's name and traits, in the lines above its Saving Throw."""

import re
from enum import IntEnum
from operator import itemgetter
from typing import NamedTuple

from journal.files.statblocks.markup import Paste
from journal.files.statblocks.vocabulary import FURNITURE, TRAIT

_WITHIN_LINES = 300
_TRAITS_WITHIN_LINES = 4
_LEVEL = r"(?:(?i:Item|Disease|Curse|Level|Poison|Affliction):? ?\d{1,2}\+?)"
_NAME_AND_LEVEL = re.compile(rf"(.{{1,80}}?)[ ,;:(–—-]{{0,3}}({_LEVEL})[).;, ]*$")
_NAME_AND_TRAITS = re.compile(r"([^()]{0,80}?) *\(([^()]{1,300})\)")
_SMALL_WORDS = {"a", "an", "and", "de", "in", "of", "on", "the", "to"}


class _Sign(IntEnum):
    """What marks a line as a title, from the weakest sign to the surest."""

    SHORT_LINE = 0
    CAPITALS = 1
    TRAITS = 2
    HEADING = 3
    CAPITALS_AND_TRAITS = 4


class Title(NamedTuple):
    """`start` and `end` are places in the paste. The traits lie between them."""

    name: str
    traits: frozenset[str]
    start: int
    end: int


def find_title(paste: Paste, start: int, stage_end: int, end: int) -> Title | None:
    """Of the lines with the surest sign of being one, the nearest to `end`.

    Up to `stage_end`, lines seem to be the last block's, so a title there needs its traits.
    """
    lines = paste.text[start:end].split("\n")
    first_index = paste.text.count("\n", 0, start)
    candidates: list[tuple[_Sign, int, Title]] = []
    offset = covered = start
    for index, line in enumerate(lines):
        is_heading = first_index + index in paste.headings
        # "Death Poison" is a line of traits below a name, and a name anywhere else.
        is_free = offset >= covered or is_heading
        if is_free and len(lines) - index <= _WITHIN_LINES and _may_be_a_title(line):
            sign, title = _as_title(line, lines[index + 1 : index + 30], offset, is_heading)
            if title.name and (offset >= stage_end or title.traits):
                # Without a real sign, the first line of a paragraph is likelier than its last.
                opens = index == 0 or not lines[index - 1] or sign >= _Sign.CAPITALS
                candidates.append((sign, offset if opens else -1, title))
                covered = title.end
        offset += len(line) + 1
    if not candidates:
        return None
    _, _, title = max(candidates, key=itemgetter(0, 1))
    return title


def _may_be_a_title(line: str) -> bool:
    if not line or re.fullmatch(_LEVEL, line):
        return False
    if re.match(r"PFS (Standard|Limited|Restricted) ?\S", line):
        return True
    return not re.match(rf"{FURNITURE}|(; )?(Onset|Maximum)\b", line, re.IGNORECASE)


def _as_title(line: str, below: list[str], start: int, is_heading: bool) -> tuple[_Sign, Title]:
    name, traits, length = line, set[str](), len(line)
    bracketed = _NAME_AND_TRAITS.match(" ".join([line, *below[:_TRAITS_WITHIN_LINES]]))
    if bracketed and len(bracketed[1]) <= len(line) and _listed_traits(bracketed[2]):
        name, traits, length = bracketed[1], _listed_traits(bracketed[2]), bracketed.end()
    else:
        traits, length_below = _traits_below(below)
        length += length_below
    if levelled := _NAME_AND_LEVEL.match(name):
        name, traits = levelled[1], traits | (traits_in(levelled[2]) or set())
    name = re.sub(
        r"^PFS (Standard|Limited|Restricted) ?|^Name: |^\d+[.)] ", "", name.strip(" ;:,-")
    )
    words = name.split()
    if len(words) > 8 or name.endswith((".", "!", "?")):
        name = ""
    capitals = all(not word[0].islower() or word in _SMALL_WORDS for word in words)
    if traits:
        sign = _Sign.CAPITALS_AND_TRAITS if capitals or is_heading else _Sign.TRAITS
    elif is_heading:
        sign = _Sign.HEADING
    else:
        sign = _Sign.CAPITALS if capitals else _Sign.SHORT_LINE
    return sign, Title(name, frozenset(traits), start, start + length)


def _traits_below(lines: list[str]) -> tuple[set[str], int]:
    """The traits in the lines under a name, and how many characters those lines take up."""
    traits: set[str] = set()
    length = passed = 0
    for line in lines:
        passed += len(line) + 1
        bracketed = re.match(r"\(([^()]{1,300})\)", line)
        if bracketed and _listed_traits(bracketed[1]):
            return traits | _listed_traits(bracketed[1]), passed - len(line) + bracketed.end()
        if line and (found := traits_in(line)) is not None:
            traits, length = traits | found, passed
        elif line and not re.match(FURNITURE, line, re.IGNORECASE):
            break
    return traits, length


def _listed_traits(words: str) -> set[str]:
    """The traits in "(inhaled, poison)". There are none in "(a poison of the marsh)"."""
    listed = {part.strip() for part in re.split("[,;]", words.lower())}
    if any(re.fullmatch(TRAIT, part) for part in listed):
        return listed
    return traits_in(words) or set()


def traits_in(line: str) -> set[str] | None:
    """A line of nothing but traits and a level. A copied web page may run its words together."""
    line = re.sub(r"(?i)^(; )?(traits?|type):? ", "", line)
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", line)
    traits = {word.lower() for word in words}
    known = {word for word in traits if re.fullmatch(f"{TRAIT}|item|level|trait", word)}
    strangers = len(traits - known)
    if re.search("[.(]", line) or not known or strangers > len(known) // 3:
        return None
    return traits
