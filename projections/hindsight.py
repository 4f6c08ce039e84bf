"""Projections as of an earlier entry, made for one question and then thrown away.

What has been hidden since then is hidden in them too.
"""

import sqlite3

from journal.aggregates.steps import walk
from journal.store.store import Store
from projections.players.drawing import VeilDrawer
from projections.players.veils import Veils
from projections.projector import Projector
from projections.rows import database


def project_as_of(
    store: Store, db: sqlite3.Connection, entry: int, last_event: int
) -> sqlite3.Connection:
    projector = Projector(db, entry)
    projector.create()
    today = 0
    for step, after in walk(*store.since(0, entry)):
        projector.add(store, step, after)
        today = step.day
    for veil in Veils(store.db).hidden_after(last_event):
        first_day = projector.players.drawer.hide_in_hindsight(store, veil, today)
        projector.players.make_stale(first_day, today)
    projector.settle(store)
    return db


def veils_as_of(store: Store, db: sqlite3.Connection, entry: int, last_event: int) -> Veils:
    """Today's serve for the days that no later entry has touched."""
    veils, todays = Veils(db), Veils(store.db)
    veils.create(database(db))
    veils.copy(todays)
    today = store.index.first_day_touched_after(entry) or 0
    drawer = VeilDrawer(veils, entry)
    drawer.rewind(today)
    for step, after in walk(*store.since(today, entry)):
        drawer.add(store, step, after)
        today = step.day
    for veil in todays.hidden_after(last_event):
        drawer.hide_in_hindsight(store, veil, today)
    return veils
