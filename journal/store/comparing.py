"""Whether what a file has derived is what its events give."""

import sqlite3
from collections.abc import Iterable

from pydantic import ValidationError

from journal.aggregates.campaign import GameState
from journal.store.mapper import decode_state
from journal.store.store import Store


def first_differing_table(
    stored: sqlite3.Connection, fresh: sqlite3.Connection, tables: Iterable[str]
) -> str | None:
    """A search index, whose name ends in `_fts`, is compared by its words."""
    for table in tables:
        try:
            ours, theirs = (_rows(db, table) for db in (stored, fresh))
            if not _have_the_same_rows(ours, theirs):
                return table
        except sqlite3.DatabaseError:
            return table
    return None


def snapshot_matches(store: Store, present: GameState) -> bool:
    try:
        snapshots = store.stream.application.tables.snapshots.rows()
        return all(decode_state(state) == present for _, _, state in snapshots)
    except (ValidationError, sqlite3.DatabaseError):
        return False


def _have_the_same_rows(ours: sqlite3.Cursor, theirs: sqlite3.Cursor) -> bool:
    while (page := ours.fetchmany(1000)) == theirs.fetchmany(1000):
        if not page:
            return True
    return False


def _rows(db: sqlite3.Connection, table: str) -> sqlite3.Cursor:
    if table.endswith("_fts"):
        db.execute(f"CREATE VIRTUAL TABLE temp.{table}_words USING fts5vocab(main, {table}, row)")
        table = f"temp.{table}_words"
    return db.execute(f"SELECT * FROM {table}")
