"""Brings a file of an older format up to date. The stored events are never rewritten."""

import sqlite3
from collections.abc import Callable

from journal.shapes import Progress
from journal.store import folding
from journal.store.file import FORMAT, format_of, set_format
from journal.store.store import Store


def _drop_format_1_index(db: sqlite3.Connection) -> None:
    db.execute("DROP TABLE IF EXISTS _decisions")


_UP_FROM: dict[int, Callable[[sqlite3.Connection], None]] = {1: _drop_format_1_index}
"""What each format needs beyond a rebuild, on the way to the next."""


def migrate(
    db: sqlite3.Connection, projections_for: folding.ProjectionsFor, progress: Progress | None
) -> None:
    """Call within one transaction, so that a file is either as it was or wholly new."""
    for older in range(format_of(db), FORMAT):
        _UP_FROM[older](db)
    folding.rebuild(Store(db), projections_for(db), progress)
    set_format(db)
