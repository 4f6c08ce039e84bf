"""A campaign's record within one transaction: reading it in either order, and appending to it."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from journal.aggregates.campaign import UNBEGUN, GameState
from journal.aggregates.steps import Step, advance, fold
from journal.errors import Broken, Refused
from journal.events.base import Deed, Event, Outcome
from journal.events.catalogue import DEED_TOPICS, TOPICS, decode, encode
from journal.events.record import Corrected, EntryKind, KeyMade, Opened, Redecided, Rolled
from journal.rules.decide import ENGINE
from journal.rules.in_force import RulesCache
from journal.store import chain
from journal.store.application import Journal, Outdated, Recorded, snapshot_of, states
from journal.store.file import REBUILD
from journal.store.index import NOW, Index

ROWS = "SELECT originator_version, topic, CAST(state AS BLOB) FROM stored_events"
_SPAN = f"{ROWS} WHERE originator_version BETWEEN ? AND ?"
_ROLLED = TOPICS[Rolled]
_STEP = f"{_SPAN} AND topic IS NOT '{_ROLLED}'"
_BATCH = 4000


def wall_clock() -> str:
    """For people to read. Nothing is ever ordered by it."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Store:
    """`derived` holds the index, when that is not the campaign's own."""

    def __init__(
        self,
        db: sqlite3.Connection,
        derived: sqlite3.Connection | None = None,
        now: Callable[[], str] = wall_clock,
    ) -> None:
        self.db, self.index, self._now = db, Index(derived or db), now
        self.journal, self.rules_cache = Journal(db), RulesCache(self.event)
        last = db.execute("SELECT max(originator_version) FROM stored_events").fetchone()[0]
        self.head: int = last or 0
        self._cursor = db.cursor()
        self._pending: list[Recorded] = []
        self._link = chain.Link("")
        self._hash: str | None = None if self.head else ""
        self.opened_at = self.head

    @classmethod
    def create(cls, db: sqlite3.Connection, now: Callable[[], str]) -> "Store":
        journal = Journal(db)
        journal.create_table("stored_events")
        journal.create_table("stored_snapshots")
        Index(db).create()
        return cls(db, now=now)

    @cached_property
    def entry(self) -> int:
        """The number of the last entry."""
        return last.entry if (last := self.index.entry()) else 0

    def rows(self, first: int = 1, last: int = NOW) -> Iterator[chain.Row]:
        self.flush()
        return self.db.execute(f"{_SPAN} ORDER BY 1", (first, last))

    def event(self, id: int) -> Event:
        row = next(self.rows(id, id), None)
        if row is None:
            raise Broken(id, "is missing")
        return decode(*row)

    def events(
        self, first: int = 1, last: int = NOW, deeds_only: bool = False
    ) -> Iterator[tuple[int, Event]]:
        rows = (row for row in self.rows(first, last) if not deeds_only or row[1] in DEED_TOPICS)
        return ((row[0], decode(*row)) for row in rows)

    def hash(self, id: int | None = None) -> str:
        """The chain's hash at the event that closes an entry, by default the last."""
        row = next(self.rows(id or self.head), None)
        if row is None:
            raise Broken(id or 1, "is missing")
        return chain.hash_in(row)

    def steps(self, first_day: int = 0, last_day: int = NOW, as_of: int = NOW) -> Iterator[Step]:
        """The order of play, as the journal stood just after the entry `as_of`."""
        self.flush()
        return map(self.step, self.index.decisions(first_day, last_day, as_of))

    def step(self, decision: tuple[int, str, int, int, int, int]) -> Step:
        day, place, entry, id, first, last = decision
        rows = self._cursor.execute(_STEP, (first, last)).fetchall()
        events: list[Any] = [decode(*row) for row in rows]
        opening = events.pop(0) if events else None
        if isinstance(opening, Deed):
            return Step(id, day, place, entry, entry, opening, events)
        if isinstance(opening, Redecided) and isinstance(deed := self.event(id), Deed):
            state, reason, held = opening.state, opening.reason, opening.held
            return Step(id, day, place, opening.entry, entry, deed, events, state, reason, held)
        raise Broken(first, "is missing, or is not the deed that it should be")

    def since(self, day: int, as_of: int = NOW) -> tuple[GameState, Iterator[Step]]:
        """The state just before that day's dawn, and every step from there on."""
        touched = self.index.query(
            "SELECT min(day) FROM _entries WHERE entry > ?", as_of
        ).fetchone()[0]
        row = self.index.query(
            "SELECT * FROM _checkpoints WHERE day <= ? ORDER BY day DESC LIMIT 1",
            min(day, touched or day),
        ).fetchone()
        try:
            start, state = (row[0], states().validate_json(row[1])) if row else (0, UNBEGUN)
        except ValidationError:
            raise Refused(f"The checkpoint of day {row[0]} is damaged.", REBUILD) from None
        for step in self.steps(start, day - 1, as_of):
            state = advance(state, step)
        return state, self.steps(day, NOW, as_of)

    def present(self, as_of: int = NOW) -> GameState:
        if as_of >= self.entry:
            try:
                return self.journal.present()
            except (Outdated, ValidationError, Broken):
                pass  # a snapshot is only a short cut
        return fold(*self.since(NOW, as_of))

    def dice(self, day: int) -> Iterator[tuple[int, int, Rolled | Corrected]]:
        """The id, entry and event of each die of that day, and of corrections that chose one."""
        spans = self.index.query(
            "SELECT first, last, entry FROM _dice WHERE day = ?", day
        ).fetchall()
        self.flush()
        wanted = f"{_SPAN} AND topic IN ('{_ROLLED}', '{TOPICS[Corrected]}')"
        for first, last, entry in spans:
            for row in self.db.execute(wanted, (first, last)).fetchall():
                event = decode(*row)
                if isinstance(event, Corrected) or (isinstance(event, Rolled) and event.day == day):
                    yield row[0], entry, event

    def opened(self, die: int, day: int) -> Event | None:
        """The start of the entry that recorded a die."""
        sql = "SELECT opened FROM _dice WHERE day = ? AND ? BETWEEN first AND last"
        return next((self.event(id) for (id,) in self.index.query(sql, day, die).fetchall()), None)

    def all_dice(self, last: int = NOW) -> Iterator[tuple[int, Rolled]]:
        self.flush()
        rows = self.db.execute(f"{_SPAN} AND topic = '{_ROLLED}'", (1, last))
        return ((row[0], die) for row in rows if isinstance(die := decode(*row), Rolled))

    def key(self) -> tuple[int, KeyMade] | None:
        """The key for sealed dice, unless it has been revealed. Undo never brings one back."""
        id = self.index.query("SELECT max(id) FROM _keys").fetchone()[0]
        return (id, key) if id and isinstance(key := self.event(id), KeyMade) else None

    @contextmanager
    def new_entry(self, purpose: EntryKind, day: int) -> Iterator[int]:
        number = self.entry + 1
        self._link = chain.Link(self.hash() if self._hash is None else self._hash)
        salt, at = os.urandom(16).hex(), self._now()
        self.append(Opened(entry=number, purpose=purpose, day=day, engine=ENGINE, at=at, salt=salt))
        yield number
        closed = self._link.closed()
        self.append(closed)
        self._hash = closed.hash
        self.entry += purpose != "kept"

    def append(self, event: Event) -> int:
        self.index.note(self.head + 1, event)
        self._write(event)
        if len(self._pending) > _BATCH:
            self.flush()
        return self.head

    def append_outcomes(self, outcomes: Iterable[Outcome]) -> None:
        for event in outcomes:
            self._write(event)

    def _write(self, event: Event) -> None:
        id = self.head = self.head + 1
        topic, state = TOPICS[type(event)], encode(event)
        self._link.add(id, topic, state)
        self._pending.append(Recorded(id, topic, state))

    def flush(self) -> None:
        if self._pending:
            self.put(self._pending)
            self._pending = []
        self.index.flush()

    def put(self, rows: list[Recorded]) -> None:
        self.journal.events.put(rows)

    def snapshot(self, state: GameState) -> None:
        self.flush()
        self.db.execute("DELETE FROM stored_snapshots")
        assert self.journal.snapshots
        self.journal.snapshots.put([snapshot_of(self.head, state)])
