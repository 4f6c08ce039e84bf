"""The eventsourcing application, and the fold by which its repository replays a campaign."""

import sqlite3
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from journal.aggregates import campaign
from journal.aggregates.campaign import UNBEGUN, GameState
from journal.events.base import Deed, Outcome
from journal.events.record import Closed, Opened
from journal.store.library import application, persistence, utils
from journal.store.mapper import EventMapper, Recorded, Snapshot, SnapshotMapper
from journal.store.persistence import STREAM, Factory

PAGE = 2000
"""How many events are read or written at a time."""

StateAsOf = Callable[[int], GameState]
_REWRITING = ("correction", "undo", "redo")


class CampaignApplication(application.Application[str]):
    log_section_size = PAGE

    def __init__(self, db: sqlite3.Connection) -> None:
        self.tables = Factory(self.construct_env(self.name), db)
        super().__init__()

    def construct_env(self, name: str, env: Any = None) -> utils.Environment:
        """Nothing from the user's shell, which could send writes elsewhere."""
        return utils.Environment(name, {"IS_SNAPSHOTTING_ENABLED": "y"})

    def construct_factory(self, env: utils.Environment) -> Factory:
        return self.tables

    def construct_mapper(self) -> persistence.Mapper[str]:
        return self.factory.mapper(mapper_class=EventMapper)

    def construct_snapshot_store(self) -> persistence.EventStore[str]:
        mapper = self.factory.mapper(mapper_class=SnapshotMapper)
        return self.factory.event_store(mapper, self.factory.aggregate_recorder("snapshots"))

    def present(self, state_as_of: StateAsOf) -> GameState:
        """The snapshot and the events since, or with no snapshot, the whole stream."""
        replay: Any = partial(_replay, state_as_of)
        state: Any = self.repository.get(STREAM, projector_func=replay)
        return state  # type: ignore[no-any-return]


def _replay(state_as_of: StateAsOf, _: None, stream: Iterable[Snapshot | Recorded]) -> GameState:
    """Play only adds to the end of the order of play, so it is folded as it was recorded.

    After an entry that changes the past, the state comes from the new order of play.
    """
    state, rewriting = UNBEGUN, 0
    deed: Deed | None = None
    deed_id = 0
    for item in stream:
        if isinstance(item, Snapshot):
            state = item.state
            continue
        id, event = item
        if deed and isinstance(event, Deed | Closed):
            state, deed = campaign.finish(state, deed), None
        if isinstance(event, Opened):
            rewriting = event.entry if event.purpose in _REWRITING else 0
        elif rewriting:
            state = state_as_of(rewriting) if isinstance(event, Closed) else state
        elif isinstance(event, Deed):
            state, deed, deed_id = campaign.begin(state, event, id), event, id
        elif isinstance(event, Outcome):
            state = campaign.evolve(state, event, deed_id)
    return state
