"""`rolls`: each roll in use, as it was judged."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

from journal.events.outcomes import Judged, Read
from journal.shapes import Modifier, Roll
from projections.rows import Projection
from projections.wording.deeds import Names, name
from projections.wording.outcomes import as_bonuses


class Rolls(Projection):
    name = "rolls"
    columns: ClassVar = {
        "n": int, "id": int, "day": int, "who": str, "roll": str, "die": str, "face": int,
        "origin": str, "late": int, "modifiers": str, "total": int, "target": int, "result": str,
        "needs": int, "chance": float, "under": int, "natural": int,
    }  # fmt: skip

    def add(self, day: int, e: Read) -> None:
        die = (self.number(day), e.id, e.day, e.who, e.roll, e.die, e.face, e.origin, +e.late)
        if isinstance(e, Judged):
            judged = (
                _json(e.modifiers),
                e.total,
                e.target,
                e.result,
                e.needs,
                e.chance,
                +e.under,
                +e.natural,
            )
            self.rows.append(die + judged)
        else:
            self.rows.append((*die, "[]", None, None, None, None, None, 0, 0))

    def read(self, names: Names, who: str | None, through: int | None) -> Iterator[Roll]:
        for row in self.select({"who = ?": who, "day <= ?": through}):
            del row["n"]
            row |= {flag: bool(row[flag]) for flag in ("late", "under", "natural")}
            row |= {
                "character": name(row.pop("who"), names),
                "modifiers": json.loads(row["modifiers"]),
            }
            yield row | {"used": True}  # type: ignore[misc]


@lru_cache(maxsize=1024)
def _json(modifiers: tuple[Modifier, ...]) -> str:
    return json.dumps(as_bonuses(modifiers))
