"""The eventsourcing application: one stream and its snapshot, on a connection of ours."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from journal.aggregates.campaign import GameState
from journal.events.base import Event
from journal.events.catalogue import decode
from journal.events.record import Closed, Opened, Rolled

# The library imports whatever this variable names, as it loads.
_shell_setting = os.environ.pop("TZINFO_TOPIC", None)
from eventsourcing import application, persistence, sqlite, utils  # noqa: E402

if _shell_setting is not None:
    os.environ["TZINFO_TOPIC"] = _shell_setting

STREAM = "campaign"
_SNAPSHOT = "snapshot.1"


class Recorded(NamedTuple):
    """An event or a snapshot at its position, with the very bytes that are stored and hashed."""

    originator_version: int
    topic: str
    state: bytes
    content: Event | GameState | None = None
    originator_id: str = STREAM


class Outdated(Exception):
    """The snapshot is missing, or entries that change the game have followed it."""


@cache
def states() -> TypeAdapter[GameState]:
    return TypeAdapter(GameState)


def snapshot_of(version: int, state: GameState) -> Recorded:
    return Recorded(version, _SNAPSHOT, states().dump_json(state))


class Datastore(sqlite.SQLiteDatastore):
    """Lends the library our open transaction, in place of its pool and its write-ahead log."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db, self.originator_id_type = db, "text"

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[Any]:
        with closing(self.db.cursor()) as cursor:
            cursor.row_factory = sqlite3.Row
            yield cursor

    def close(self) -> None:
        """The connection belongs to whoever opened it."""


class Recorder(sqlite.SQLiteApplicationRecorder):
    """With one stream a file, an event's version is its row id and its notification id."""

    def construct_create_table_statements(self) -> list[str]:
        return [
            f"CREATE TABLE {self.events_table_name} (originator_id TEXT, "
            "originator_version INTEGER PRIMARY KEY, topic TEXT, state BLOB)"
        ]

    def _insert_events(self, c: Any, stored_events: Sequence[Any], **_: Any) -> None:
        sqlite.SQLiteAggregateRecorder._insert_events(self, c, stored_events)


class Mapper(persistence.Mapper[str]):
    def __init__(self) -> None:
        """Needs no transcoder, compressor or cipher."""

    def to_stored_event(self, domain_event: Any) -> Any:
        return domain_event  # already encoded, for the chain

    def to_domain_event(self, stored_event: persistence.StoredEvent) -> Any:
        version, topic, state = (
            stored_event.originator_version,
            stored_event.topic,
            stored_event.state,
        )
        content = (
            states().validate_json(state) if topic == _SNAPSHOT else decode(version, topic, state)
        )
        return Recorded(version, topic, state, content)


class Journal(application.Application[str]):
    def __init__(self, db: sqlite3.Connection) -> None:
        self.datastore = Datastore(db)
        super().__init__()

    def construct_env(self, name: str, env: Any = None) -> utils.Environment:
        """Nothing from the user's shell, which could send writes elsewhere."""
        return utils.Environment(name, {"IS_SNAPSHOTTING_ENABLED": "y"})

    def construct_factory(self, env: utils.Environment) -> Any:
        return _Factory(env, self.datastore)

    def construct_mapper(self) -> Mapper:
        return Mapper()

    def create_table(self, name: str) -> None:
        Recorder(self.datastore, name).create_table()

    def present(self) -> GameState:
        """Raises `Outdated`, or pydantic's error for a damaged snapshot."""
        state: Any = self.repository.get(STREAM, projector_func=_mutate)
        return state  # type: ignore[no-any-return]


class _Factory(sqlite.SQLiteFactory):
    def __init__(self, env: utils.Environment, datastore: Datastore) -> None:
        persistence.InfrastructureFactory.__init__(self, env)
        self.datastore = datastore

    def application_recorder(self) -> Recorder:
        return Recorder(self.datastore)

    def aggregate_recorder(self, purpose: str = "events") -> Recorder:
        return Recorder(self.datastore, f"stored_{purpose}")


def _mutate(state: Any, tail: Iterable[Any]) -> Any:
    """Every write ends with a snapshot, so only faces that were kept can follow one."""
    for recorded in tail:
        if isinstance(recorded.content, GameState):
            state = recorded.content
        elif state is None or not isinstance(recorded.content, Opened | Rolled | Closed):
            raise Outdated
    if state is None:
        raise Outdated
    return state
