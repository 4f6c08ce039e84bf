"""`bouts`: each illness, from the day it was caught to how it ended."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from journal.events.outcomes import Ended, Infected, Staged
from journal.shapes import BoutRow
from projections.rows import Projection
from projections.wording.deeds import Names, name

if TYPE_CHECKING:
    from sqlite_utils import Database


class Bouts(Projection):
    """`stages` holds each change as its day, the new stage, and its deed's day.

    That last day, like `closed`, is what a correction rewinds by.
    """

    name = "bouts"
    columns: ClassVar = {
        "n": int, "who": str, "disease": str, "wound": str, "caught_from": str, "began": int,
        "stages": str, "peak_stage": int, "ended": int, "ended_by": str, "closed": int,
    }  # fmt: skip

    def create(self, views: "Database") -> None:
        super().create(views)
        views.table(self.name).create_index(["closed"])

    @cached_property
    def _running(self) -> dict[tuple[str, str], list[Any]]:
        rows = self.db.execute("SELECT * FROM bouts WHERE closed IS NULL")
        return {_key(row): [*row[:6], json.loads(row[6])] for row in rows}

    def add(self, deed_day: int, day: int, event: Infected | Staged | Ended) -> None:
        key = (event.who, event.bout)
        if isinstance(event, Infected):
            disease, _, wound = event.bout.partition("/")
            n = self.number(deed_day)
            self._running[key] = [n, event.who, disease, wound or None, event.from_, day, []]
        elif isinstance(event, Ended):
            self.rows.append((*_written(self._running.pop(key)), day, event.by, deed_day))
        elif event.stage != event.was:
            self._running[key][6].append([day, event.stage, deed_day])

    def rewind(self, day: int) -> None:
        super().rewind(day)
        self.db.execute("UPDATE bouts SET closed = NULL WHERE closed >= ?", (day,))
        self.__dict__.pop("_running", None)
        for bout in self._running.values():
            bout[6] = [change for change in bout[6] if change[2] < day]

    def flush(self) -> None:
        running = self.__dict__.get("_running", {}).values()
        self.rows += [(*_written(bout), None, None, None) for bout in running]
        super().flush()

    def read(self, names: Names, who: str | None, through: int) -> Iterator[BoutRow]:
        for row in self.select({"who = ?": who, "began <= ?": through}):
            stages = [change[:2] for change in json.loads(row["stages"]) if change[0] <= through]
            over = row["ended"] is not None and row["ended"] <= through
            yield BoutRow(
                character=name(row["who"], names),
                disease=row["disease"],
                wound=row["wound"],
                began=row["began"],
                ended=row["ended"] if over else None,
                peak_stage=_peak(stages),
                ended_by=row["ended_by"] if over else None,
                caught_from=row["caught_from"] and name(row["caught_from"], names),
                stages=stages,
            )


def _key(row: tuple[Any, ...]) -> tuple[str, str]:
    return row[1], f"{row[2]}/{row[3]}" if row[3] else row[2]


def _written(bout: list[Any]) -> tuple[Any, ...]:
    return (*bout[:6], str(bout[6]), _peak(bout[6]))  # a list of numbers prints as JSON


def _peak(stages: list[list[int]]) -> int:
    return max([change[1] for change in stages], default=0)
