"""The faces that a command brings with it: `--roll`, a sheet, and `--assume`."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from journal.dice.slots import Slot, parse_face, without_ordinal
from journal.errors import Misused, Refused
from journal.files.tables import read_table, refuse_faults, whole_number
from journal.files.text import FilePath
from journal.text import brief, counted, folded, listed

COLUMNS = ("day", "character", "roll", "face")


class Offer(NamedTuple):
    """A face as it was written, and where."""

    face: str
    where: str


class _Typed(NamedTuple):
    day: int | None
    name: str
    whole_name: str
    roll: str
    offer: Offer


class Sheet:
    def __init__(self, path: FilePath) -> None:
        table = read_table(path, COLUMNS, {"name": "character", "who": "character"})
        self.path, self.used = path, set[str]()
        self.skipped = [word for key, word in table.headings.items() if key not in COLUMNS]
        self.faces: dict[str, tuple[str, int]] = {}
        faults = [f"line {n}: {fault}" for n, row in table.rows if (fault := self._add(n, row))]
        refuse_faults(path, faults, "Each row gives a day, a character, a roll and a face.")

    def _add(self, line: int, row: dict[str, str]) -> str | None:
        if "face" not in row:
            return None  # a roll that is yet to be made
        if missing := [column for column in COLUMNS if column not in row]:
            return f"no {listed(missing)}"
        if (day := whole_number(row["day"])) is None or day < 1:
            return f"expected a day, found {brief(row['day'])}"
        if (face := parse_face(row["face"])) is None:
            return f"expected a face, pass or fail, found {brief(row['face'])}"
        key = _key(day, folded(row["character"]), row["roll"])
        first, at = self.faces.setdefault(key, (row["face"], line))
        return None if parse_face(first) == face else f"line {at} gives this roll another face"

    def offer(self, slot: Slot, names: Collection[str]) -> Offer | None:
        for name in names:
            if found := self.faces.get(key := _key(slot.day, name, slot.roll)):
                self.used.add(key)
                return Offer(found[0], f"{self.path}, line {found[1]}")
        return None

    def notices(self) -> list[str]:
        spare = len(self.faces) - len(self.used)
        said = [f"{self.path}: {counted(spare, 'row')} not needed."] * bool(spare)
        return said + [f"{self.path}: skipped the columns {listed(self.skipped)}."] * bool(
            self.skipped
        )


class Faces:
    """What one command was given. A line of a script falls back on its `outer` command's."""

    def __init__(
        self,
        rolls: Sequence[str],
        sheet: Sheet | None,
        assume: str | None,
        outer: "Faces | None" = None,
    ) -> None:
        if assume not in (None, "pass"):
            raise Misused(f"--assume cannot be {brief(assume)}.", "Write `--assume pass`.")
        self._typed = [_parse(text) for text in ([rolls] if isinstance(rolls, str) else rolls)]
        self._outer = outer
        self.sheet: Sheet | None = sheet or (outer.sheet if outer else None)
        self.assume_pass: bool = bool(assume or (outer and outer.assume_pass))
        self.any_typed: bool = bool(self._typed or (outer and outer.any_typed))

    def typed(self, slot: Slot, names: Collection[str]) -> Offer | None:
        """Takes the `--roll` that fits best: one with the day, then one with the ordinal."""
        exact = slot.roll.casefold()
        fitting = [
            (day is None, typed.roll != exact, index)
            for index, typed in enumerate(self._typed)
            if typed.roll in (exact, without_ordinal(exact))
            for day, name in ((typed.day, typed.name), (None, typed.whole_name))
            if name in names and day in (None, slot.day)
        ]
        if fitting:
            return self._typed.pop(min(fitting)[2]).offer
        return self._outer.typed(slot, names) if self._outer else None

    def check_all_needed(self) -> None:
        if self._typed:
            raise Refused(
                f"This command does not need {listed(t.offer.where for t in self._typed[:5])}.",
                "See which faces it needs with --dry-run. To change a face, use `ague fix-roll`.",
            )


def _key(day: int, name: str, roll: str) -> str:
    return f"{day}:{name}:{roll.casefold().removesuffix('#1')}"


def _parse(text: str) -> _Typed:
    found = re.fullmatch(r"((?:([0-9]{1,9}):)?(.+)):([^:]+)=([^=:]+)", text[:1000], re.DOTALL)
    if not found:
        raise Misused(
            f"--roll cannot read {brief(text)}.", "Write [DAY:]NAME:ROLL=FACE, as in Mara:check=7."
        )
    whole, day, name, roll, face = found.groups()
    roll = roll.strip().casefold().removesuffix("#1")
    return _Typed(
        int(day) if day else None, folded(name), folded(whole), roll, Offer(face, f"--roll {text}")
    )
