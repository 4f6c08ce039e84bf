"""Our eventsourcing persistence module: recorders that work inside our open transaction.

The library's own SQLite module forces a write-ahead log, and people mail and sync this file.
"""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NoReturn
from uuid import UUID

from journal.errors import Broken
from journal.events.catalogue import MEANINGS
from journal.store.file import is_damage
from journal.store.library import persistence, utils

STREAM = "campaign"
_NO_END = 2**62


class StreamRecorder(persistence.AggregateRecorder):
    """One table of the one stream that a file has. A row's version is its ID."""

    def __init__(self, db: sqlite3.Connection, table: str) -> None:
        self.db, self.table = db, table
        self._select = (
            f"SELECT originator_version, topic, CAST(state AS BLOB) FROM {table} "
            "WHERE originator_version BETWEEN ? AND ?"
        )

    def create_table(self) -> None:
        self.db.execute(
            f"CREATE TABLE {self.table} "
            "(originator_id TEXT, originator_version INTEGER PRIMARY KEY, topic TEXT, state BLOB)"
        )

    def insert_events(self, stored_events: Sequence[persistence.StoredEvent], **_: Any) -> None:
        rows = [(e.originator_id, e.originator_version, e.topic, e.state) for e in stored_events]
        self.db.executemany(f"INSERT INTO {self.table} VALUES (?, ?, ?, ?)", rows)

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[persistence.StoredEvent]:
        if originator_id != STREAM:
            return []
        sql = f"{self._select} ORDER BY 1 {'DESC' if desc else 'ASC'} LIMIT ?"
        bounds = ((gt or 0) + 1, _NO_END if lte is None else lte, -1 if limit is None else limit)
        stored = persistence.StoredEvent
        return [stored(STREAM, id, topic, state) for id, topic, state in self._fetch(sql, bounds)]

    def rows(self, first: int = 1, last: int = _NO_END) -> Iterator[tuple[int, str, bytes]]:
        """The very bytes that are stored, for the chain and the lossless export."""
        sql = f"{self._select} ORDER BY 1 LIMIT ?"  # or the cursor would read on past the last
        return self.db.execute(sql, (first, last, max(0, last - first + 1)))

    def readable_rows(self) -> Iterator[tuple[int, str, bytes]]:
        """Every row up to the first damaged page of the file, and then it raises `Broken`."""
        last_read = 0
        try:
            for row in self.rows():
                last_read = row[0]
                yield row
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
            # A cursor reads one row ahead, so it has lost the last that is whole.
            with suppress(sqlite3.Error):
                yield from self.rows(last_read + 1, last_read + 1)
                last_read += 1
            raise Broken(last_read + 1, "is in a damaged or missing part of the file") from None

    def _fetch(self, sql: str, bounds: tuple[int, ...]) -> list[Any]:
        return self.db.execute(sql, bounds).fetchall()


class SnapshotRecorder(StreamRecorder):
    """Keeps only the latest."""

    def insert_events(self, stored_events: Sequence[persistence.StoredEvent], **_: Any) -> None:
        self.db.execute(f"DELETE FROM {self.table}")
        super().insert_events(stored_events)

    def create_table(self) -> None:
        self.db.execute(f"DROP TABLE IF EXISTS {self.table}")
        super().create_table()


class EventRecorder(StreamRecorder, persistence.ApplicationRecorder):
    """With one stream to a file, an event's version is its notification ID too."""

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db, "stored_events")
        self.on_insert: Callable[[int, str, bytes], None] | None = None

    def insert_events(self, stored_events: Sequence[persistence.StoredEvent], **_: Any) -> None:
        if on_insert := self.on_insert:
            for event in stored_events:
                on_insert(event.originator_version, event.topic, event.state)
        super().insert_events(stored_events)

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> list[persistence.Notification]:
        """A topic that no release has written is never filtered out, so the mapper refuses it."""
        first = (start or 0) if inclusive_of_start else (start or 0) + 1
        sql = f"{self._select} {_all_but_others(tuple(topics))} ORDER BY 1 LIMIT ?"
        rows = self._fetch(sql, (first, _NO_END if stop is None else stop, limit))
        notification = persistence.Notification
        return [notification(STREAM, id, topic, state, id) for id, topic, state in rows]

    def max_notification_id(self) -> int | None:
        last: int | None = self._one("SELECT max(originator_version) FROM stored_events")
        return last

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> NoReturn:
        raise persistence.NotSupportedError("Nothing stays open between transactions.")

    def count(self) -> int:
        return int(self._one("SELECT count(*) FROM stored_events"))

    def first_stray(self) -> int | None:
        """The ID of a row that claims to be of another stream."""
        sql = "SELECT min(originator_version) FROM stored_events WHERE originator_id IS NOT ?"
        stray: int | None = self.db.execute(sql, (STREAM,)).fetchone()[0]
        return stray

    def _one(self, sql: str) -> Any:
        return self.db.execute(sql).fetchone()[0]


@cache
def _all_but_others(topics: tuple[str, ...]) -> str:
    """Only the catalogue's own topics go into the SQL."""
    others = ", ".join(f"'{topic}'" for topic in MEANINGS if topic not in topics)
    return f"AND coalesce(topic, '') NOT IN ({others})" if topics else ""


class Factory(persistence.InfrastructureFactory[persistence.TrackingRecorder]):
    def __init__(self, env: utils.Environment, db: sqlite3.Connection) -> None:
        super().__init__(env)
        self.events = EventRecorder(db)
        self.snapshots = SnapshotRecorder(db, "stored_snapshots")

    def application_recorder(self) -> EventRecorder:
        return self.events

    def aggregate_recorder(self, purpose: str = "events") -> StreamRecorder:
        return self.snapshots if purpose == "snapshots" else self.events

    def tracking_recorder(self, tracking_recorder_class: object = None) -> NoReturn:
        raise persistence.NotSupportedError("Projections share the events' transaction.")

    def process_recorder(self) -> NoReturn:
        raise persistence.NotSupportedError("Projections share the events' transaction.")
