"""Opening a campaign file, and one transaction on it. It loads nothing but SQLite."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from json import JSONDecodeError
from pathlib import Path
from typing import Any
from weakref import WeakSet

from journal.errors import Refused

APPLICATION_ID = int.from_bytes(b"Ague")
FORMAT = 1
PATIENCE = 10
"""Seconds to wait for another command to finish."""

REBUILD = "Run `ague rebuild`: it remakes everything from the events."


class _Connection(sqlite3.Connection):
    """Closes its cursors with it. One left half read, by an exception say, would keep the lock."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        self._cursors.add(cursor := self.cursor())
        return cursor.execute(sql, parameters)

    def close(self) -> None:
        for cursor in list(self._cursors):
            cursor.close()
        super().close()


@contextmanager
def transaction(
    path: Path, *, write: bool = False, new: bool = False
) -> Iterator[sqlite3.Connection]:
    """Commits if the block ends well, and otherwise leaves the file as it was."""
    if not path.is_file():
        raise Refused(
            f"There is no campaign at {path}.", "Check the path, or start one with `ague new`."
        )
    # SQLite takes no host in a URI, so a Windows share goes in the path.
    uri = re.sub("^file://(?!/)", "file:////", path.resolve().as_uri()) + "?mode=rw"
    try:
        with closing(
            sqlite3.connect(
                uri, uri=True, isolation_level=None, timeout=PATIENCE, factory=_Connection
            )
        ) as db:
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if new:
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
            _check_format(db, path)
            _bar_triggers_and_views(db)
            yield db
            if write:
                db.commit()
    except sqlite3.Error as error:
        raise _refusal(error, path) from error
    except JSONDecodeError as error:
        raise Refused(f"A projection in {path} is damaged.", REBUILD) from error


def scratch() -> sqlite3.Connection:
    """A private database that spills to disk when large, and vanishes when closed."""
    db = sqlite3.connect("", isolation_level=None)
    db.execute("BEGIN")
    return db


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _not_ours(path)
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
        raise Refused(
            f"{path} is in format {found}, made by a newer release; this one reads {FORMAT}.",
            "Upgrade Ague.",
        )


def _bar_triggers_and_views(db: sqlite3.Connection) -> None:
    """Ague makes neither, so any that a statement would run came from someone else."""
    rows = db.execute("SELECT name FROM sqlite_master WHERE type IN ('trigger', 'view')")
    if foreign := {name for (name,) in rows}:
        db.set_authorizer(lambda *ask: sqlite3.SQLITE_DENY if ask[-1] in foreign else 0)


def _not_ours(path: Path) -> Refused:
    return Refused(f"{path} is not an Ague campaign.", "Choose a file that `ague new` made.")


def _refusal(error: sqlite3.Error, path: Path) -> Refused:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _not_ours(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return Refused(f"{path} is locked by another program.", "Close it, and try again.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return Refused(
                f"{path} or its folder is read-only, or closed to you.",
                "Copy it to a folder of your own.",
            )
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return Refused(
                f"The disk is full or failing, so {path} was left as it was.",
                "Free some space, and try again.",
            )
        case sqlite3.SQLITE_AUTH:
            return Refused(
                f"{path} holds a trigger or view that Ague did not make, and will not run.",
                "Make a clean copy with `ague export --format jsonl` and `ague restore`.",
            )
        case sqlite3.SQLITE_CORRUPT:
            return Refused(f"{path} is damaged: {error}.", "Try `ague rebuild`, or a backup.")
    if re.search("stored_events|'topic'", str(error)):
        return Refused(f"The events in {path} are damaged: {error}.", "Go back to a backup.")
    return Refused(f"A table in {path} is missing or damaged: {error}.", REBUILD)
