"""Keeps all that is derived from the events in step with them."""

from typing import Protocol

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step, advance
from journal.errors import Broken
from journal.events.catalogue import OUTCOME_TOPICS, decode
from journal.events.deeds import DawnBroke
from journal.rules.in_force import Rules
from journal.shapes import Progress
from journal.store.application import states
from journal.store.store import ROWS, Store

CHECKPOINT_DAYS = 10


class Views(Protocol):
    """The projections, as the store sees them."""

    def create(self) -> None: ...
    def rewind(self, day: int) -> None: ...
    def add(self, step: Step, after: GameState) -> None: ...
    def finish(self, state: GameState, rules: Rules, entry: int) -> None: ...


def project(store: Store, views: Views, before: GameState, step: Step, after: GameState) -> None:
    if type(step.deed) is DawnBroke and step.day % CHECKPOINT_DAYS == 0:
        store.index.checkpoint(step.day, states().dump_json(before))
    views.add(step, after)


def refold(store: Store, views: Views, day: int, progress: Progress | None = None) -> GameState:
    """Forgets all that was derived from that day on, and derives it again."""
    store.index.query("DELETE FROM _checkpoints WHERE day > ?", day)
    state, steps = store.since(day)
    store.index.query("DELETE FROM _checkpoints WHERE day = ?", day)
    views.rewind(day)
    for count, step in enumerate(steps):
        before, state = state, advance(state, step)
        project(store, views, before, step, state)
        if count % 1000 == 999:
            store.index.flush()
            if progress:
                progress(step.id, store.head)
    return state


def rebuild(store: Store, views: Views, progress: Progress | None = None) -> GameState:
    """Remakes the index, the checkpoints and the projections from the events alone."""
    if store.db.execute("SELECT count(*) FROM stored_events").fetchone()[0] != store.head:
        ids = (row[0] for row in store.rows())
        raise Broken(next(n for n, id in enumerate(ids, 1) if n != id), "is missing")
    store.hash()
    store.index.create()
    note, outcomes = store.index.note, ", ".join("?" * len(OUTCOME_TOPICS))
    rows = store.db.execute(f"{ROWS} WHERE coalesce(topic, '') NOT IN ({outcomes})", OUTCOME_TOPICS)
    while batch := rows.fetchmany(5000):
        for id, topic, state in batch:
            note(id, decode(id, topic, state))
        store.index.flush()
    views.create()
    present = refold(store, views, 0, progress)
    views.finish(present, store.rules_cache.rules(present), store.entry)
    store.index.flush()
    return present
