"""What a character answers to, such as a word that only their name has, and what a hex does."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from journal.text import folded, words

_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """One spelling for all the names that look alike."""
    return " ".join(folded(name).translate(_APOSTROPHES).split())


def words_in(name: str) -> set[str]:
    """Its words, without the quotes or commas around them."""
    return {word.rstrip("'-") for word in words(name_key(name))}


def called(typed: str, names: Mapping[str, str]) -> list[str]:
    """The IDs of those whose whole name that is. The very spelling beats a look-alike."""
    alike = [id for id, name in names.items() if name_key(name) == name_key(typed)]
    return [id for id in alike if folded(names[id]) == folded(typed)] or alike


def with_word(typed: str, names: Mapping[str, str]) -> list[str]:
    return [id for id, name in names.items() if name_key(typed) in words_in(name)]


@lru_cache(maxsize=4)
def own_words(ids_and_names: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    """For each ID, the words of that name which no other name has."""
    theirs = {id: words_in(name) for id, name in ids_and_names}
    counts = Counter(word for of_one in theirs.values() for word in of_one)
    return {id: sorted(word for word in theirs[id] if counts[word] == 1) for id in theirs}


def hex_key(name: str) -> str:
    """One spelling for a hex. Spreadsheets drop leading zeros, so `0910` is `910`."""
    return name.strip().casefold().lstrip("0") or "0"
