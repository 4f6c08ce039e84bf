"""Where things are in the stream. Disposable, like a projection, but commands depend on it."""

import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

from journal.aggregates.steps import position_last
from journal.events.base import Deed, Event
from journal.events.deeds import DawnBroke
from journal.events.record import (
    Closed,
    Corrected,
    KeyMade,
    KeyRevealed,
    Masked,
    Opened,
    Redecided,
    Rolled,
)

NOW = 2**62
TABLES = {
    # `day` is the earliest whose play the entry touches.
    "_entries": "(entry INTEGER PRIMARY KEY, purpose, first, last, day, engine, at)",
    "_masks": "(entry, by, undone, PRIMARY KEY (entry, by)) WITHOUT ROWID",
    # One row each time a deed is decided. Its outcomes lie in `first`..`last`.
    "_decisions": (
        "(day, place, entry, deed, first, last, PRIMARY KEY (day, place, entry)) WITHOUT ROWID"
    ),
    "_dice": "(day, first, last, opened, entry, PRIMARY KEY (day, first)) WITHOUT ROWID",
    "_keys": "(id INTEGER PRIMARY KEY)",
    "_checkpoints": "(day INTEGER PRIMARY KEY, state)",
}
_LIVE = """coalesce((SELECT NOT undone FROM _masks m WHERE m.entry = {0}.entry AND m.by <= :as_of
           ORDER BY m.by DESC LIMIT 1), 1)"""


class Entry(NamedTuple):
    entry: int
    purpose: str
    first: int
    last: int
    day: int
    engine: int
    at: str


class Decision(NamedTuple):
    day: int
    place: str
    entry: int
    deed: int
    first: int
    last: int


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._rows: dict[str, list[Any]] = {table: [] for table in TABLES}
        self._opened = (0, Opened.model_construct())
        self._day = self._earliest = 0
        self._deciding: tuple[int, str, int, int, int] | None = None
        self._dice: dict[int, list[int]] = {}

    def create(self) -> None:
        for table, columns in TABLES.items():
            self.db.execute(f"DROP TABLE IF EXISTS {table}")
            self.db.execute(f"CREATE TABLE {table} {columns}")
        self.db.execute("CREATE INDEX _decisions_by_deed ON _decisions (deed)")

    def note(self, id: int, event: Event) -> None:
        """Takes every event but outcomes, in the order of record."""
        if type(event) is Rolled:
            self._note_die(id, event.day)
            return
        if self._deciding:
            self._rows["_decisions"].append((*self._deciding, id - 1))
            self._deciding = None
        opened = self._opened[1]
        match event:
            case Corrected():
                self._decide(id, event.day, event.place, id)
                if event.how in ("fix-roll", "reroll") and not event.let_stand:
                    # The die may belong to the night before the dawn that settled it.
                    self._note_die(id, event.day)
                    self._note_die(id, event.day - 1)
            case Deed():
                if opened.purpose != "correction":
                    self._day += type(event) is DawnBroke
                    self._deciding = (self._day, position_last(id), opened.entry, id, id)
            case Opened():
                self._opened, self._day, self._earliest = (id, event), event.day, event.day
            case Closed():
                self._close(id)
            case Redecided():
                self._decide(id, event.day, event.place, event.deed)
            case Masked():
                self._rows["_masks"] += [(n, opened.entry, event.undone) for n in event.entries]
                masked = filter(None, map(self.entry, event.entries))
                self._earliest = min([self._earliest, *(entry.day for entry in masked)])
            case KeyMade() | KeyRevealed():
                self._rows["_keys"].append((id,))

    def _note_die(self, id: int, day: int) -> None:
        if span := self._dice.get(day):
            span[1] = id
        else:
            self._dice[day] = [id, id]

    def _decide(self, id: int, day: int, place: str, deed: int) -> None:
        self._deciding = (day, place, self._opened[1].entry, deed, id)
        self._earliest = min(self._earliest, day)

    def _close(self, id: int) -> None:
        first, opened = self._opened
        self._rows["_dice"] += [
            (day, *span, first, opened.entry) for day, span in self._dice.items()
        ]
        self._dice = {}
        if opened.purpose != "kept":
            entry = Entry(
                opened.entry, opened.purpose, first, id, self._earliest, opened.engine, opened.at
            )
            self._rows["_entries"].append(entry)

    def checkpoint(self, day: int, state: bytes) -> None:
        self._rows["_checkpoints"].append((day, state))

    def flush(self) -> None:
        for table, rows in self._rows.items():
            if rows:
                marks = ", ".join("?" * len(rows[0]))
                self.db.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
                rows.clear()

    def query(self, sql: str, *values: object, **named: object) -> sqlite3.Cursor:
        self.flush()
        return self.db.execute(sql, named or values)

    def entry(self, number: int = NOW) -> Entry | None:
        """That entry, or the last before it."""
        row = self.query(
            "SELECT * FROM _entries WHERE entry <= ? ORDER BY 1 DESC LIMIT 1", number
        ).fetchone()
        return Entry(*row) if row else None

    def decisions(self, first_day: int, last_day: int, as_of: int) -> Iterator[Any]:
        """In the order of play, each deed's last decision that is not undone."""
        rows = self.query(
            f"""SELECT * FROM _decisions d WHERE day BETWEEN :first AND :last
                AND entry <= :as_of AND {_LIVE.format("d")} ORDER BY day, place, entry""",
            first=first_day,
            last=last_day,
            as_of=as_of,
        )
        held = next(rows, None)
        for row in rows:
            if held and row[1] != held[1]:
                yield held
            held = row
        if held:
            yield held

    def decision_of(self, deed: int, as_of: int) -> Decision | None:
        row = self.query(
            f"""SELECT * FROM _decisions d WHERE deed = :deed AND entry <= :as_of
                AND {_LIVE.format("d")} ORDER BY entry DESC LIMIT 1""",
            deed=deed,
            as_of=as_of,
        ).fetchone()
        return Decision(*row) if row else None

    def standing_entries(self, most: int) -> list[Entry]:
        """The newest entries that undo could take back."""
        rows = self.query(
            f"""SELECT * FROM _entries e WHERE purpose IN ('play', 'correction')
                AND {_LIVE.format("e")} ORDER BY entry DESC LIMIT :most""",
            as_of=NOW,
            most=most,
        )
        return [Entry(*row) for row in rows]

    def is_live(self, entry: int, as_of: int = NOW) -> bool:
        sql = f"SELECT {_LIVE.format('e')} FROM (SELECT :entry AS entry) e"
        return bool(self.query(sql, entry=entry, as_of=as_of).fetchone()[0])
