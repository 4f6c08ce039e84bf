"""Which columns a reader looks for, and the headings that people give them."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from journal.text import folded, slug

Spellings = Mapping[str, Iterable[str]]


class Columns:
    """`headings` gives each key's spellings, besides the key itself.

    A `looser` spelling counts only where its key has no other column. Cells under the keys in
    `as_shown` keep a workbook's number format. With `others`, a column of any other heading is
    read too, under that heading folded and after `OTHER`. A table is clearly of this kind if,
    besides the first of `needs`, it has one of the `telling` keys: by default, any.
    """

    OTHER = "other:"

    def __init__(
        self,
        needs: Sequence[str],
        headings: Spellings,
        looser: Spellings | None = None,
        *,
        telling: Collection[str] = (),
        as_shown: Collection[str] = (),
        others: bool = False,
    ) -> None:
        self.needs, self.headings, self.as_shown, self._others = needs, headings, as_shown, others
        self._telling = set(telling or headings) - {needs[0]}
        self._keys = _by_spelling(headings) | {_squashed(key): key for key in headings}
        self._looser_keys = _by_spelling(looser or {})

    def knows(self, heading: str) -> bool:
        return _squashed(heading) in self._keys

    def fit(self, keys: Collection[str]) -> bool:
        """Whether a table with these keys is clearly of this kind."""
        return not self._telling.isdisjoint(keys)

    def keys(self, written: Sequence[str]) -> list[str]:
        """The key for each of a row's headings, or "" where it is none of ours."""
        spellings = [_squashed(word) for word in written]
        keys = [self._keys.get(spelling, "") for spelling in spellings]
        for spelling, key in self._looser_keys.items():
            if key not in keys and spelling in spellings and not keys[spellings.index(spelling)]:
                keys[spellings.index(spelling)] = key
        if self._others:
            others = (self.OTHER + folded(word) if word else "" for word in written)
            return [key or other for key, other in zip(keys, others, strict=True)]
        return keys


def _by_spelling(spellings: Spellings) -> dict[str, str]:
    return {_squashed(word): key for key, words in spellings.items() for word in words}


def _squashed(heading: str) -> str:
    """`Max. HP`, `max_hp` and `MaxHP` are one heading."""
    return slug(heading[:200]).replace("-", "") if heading else ""
