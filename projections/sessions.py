"""`sessions`: where each session starts and ends in the order of play."""

from typing import ClassVar, NamedTuple

from journal.aggregates.steps import Step
from journal.events.deeds import SessionStarted
from projections.rows import Projection


class Session(NamedTuple):
    """The last three are None while it is open."""

    number: int
    title: str | None
    first_day: int
    last_day: int | None
    end_id: int | None
    end_entry: int | None


class Sessions(Projection):
    name = "sessions"
    columns: ClassVar = {
        "n": int,
        "title": str,
        "first_day": int,
        "last_day": int,
        "end_id": int,
        "end_entry": int,
    }

    def add(self, step: Step, number: int) -> None:
        if isinstance(step.deed, SessionStarted):
            self.rows.append(Session(number, step.deed.title, step.day, None, None, None))
        else:
            self.flush()
            self.db.execute(
                "UPDATE sessions SET last_day = ?, end_id = ?, end_entry = ? WHERE n = ?",
                (step.day, step.id, step.entry, number),
            )

    def rewind(self, day: int) -> None:
        self.flush()
        self.db.execute("DELETE FROM sessions WHERE first_day >= ?", (day,))
        self.db.execute(
            "UPDATE sessions SET last_day = NULL, end_id = "
            "NULL, end_entry = NULL WHERE last_day >= ?",
            (day,),
        )

    def read(self) -> list[Session]:
        self.flush()
        return [Session(*row) for row in self.db.execute("SELECT * FROM sessions ORDER BY n")]
