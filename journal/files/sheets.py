"""A sheet of faces, as `--rolls` takes one."""

from collections.abc import Collection
from typing import NamedTuple

from journal.dice.typed import folded_roll, parse_face
from journal.files.tables import read_table, refuse_faults, whole_number
from journal.files.text import FilePath
from journal.text import brief, counted, folded, listed

COLUMNS = ("day", "character", "roll", "face")


class Offer(NamedTuple):
    """A face as it was written, and where."""

    face: str
    where: str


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

    def offer(self, day: int, names: Collection[str], roll: str) -> Offer | None:
        for name in names:
            if found := self.faces.get(key := _key(day, name, roll)):
                self.used.add(key)
                return Offer(found[0], f"{self.path}, line {found[1]}")
        return None

    def notices(self) -> list[str]:
        said = []
        if spare := len(self.faces) - len(self.used):
            said.append(f"{self.path}: {counted(spare, 'row')} not needed.")
        if self.skipped:
            said.append(f"{self.path}: skipped the columns {listed(self.skipped)}.")
        return said


def _key(day: int, name: str, roll: str) -> str:
    return f"{day}:{name}:{folded_roll(roll)}"
