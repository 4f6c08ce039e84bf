"""`timeline`: all that happened, in words, apart from rolls and the turning of the day."""

import re
import sqlite3
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from journal.shapes import Happening
from projections.rows import PER_DAY, Projection, database
from projections.wording.deeds import Names, name

if TYPE_CHECKING:
    from sqlite_utils import Database


class Timeline(Projection):
    """Its full-text index is kept here and not by triggers, which Ague never runs."""

    name = "timeline"
    columns: ClassVar = {
        "n": int,
        "id": int,
        "day": int,
        "session": int,
        "kind": str,
        "who": str,
        "text": str,
        "tone": str,
    }

    def create(self, views: "Database") -> None:
        self._drop_index()
        super().create(views)
        views.table(self.name).enable_fts(["text"], tokenize="porter")

    def _drop_index(self) -> None:
        try:
            self.db.execute("DROP TABLE IF EXISTS timeline_fts")
        except sqlite3.DatabaseError:
            # SQLite has to open an index to drop it, which it cannot if the index is damaged.
            self.db.execute("PRAGMA writable_schema = ON")
            self.db.execute("DELETE FROM sqlite_master WHERE name = 'timeline_fts'")
            self.db.execute("PRAGMA writable_schema = RESET")
        for part in ("data", "idx", "docsize", "config"):
            self.db.execute(f"DROP TABLE IF EXISTS timeline_fts_{part}")

    def rewind(self, day: int) -> None:
        self.flush()
        self.db.execute(
            "INSERT INTO timeline_fts (timeline_fts, rowid, text) "
            "SELECT 'delete', n, text FROM timeline WHERE n > ?",
            (day * PER_DAY,),
        )
        super().rewind(day)

    def flush(self) -> None:
        if self.rows:
            words = [(row[0], row[6]) for row in self.rows]
            self.db.executemany("INSERT INTO timeline_fts (rowid, text) VALUES (?, ?)", words)
        super().flush()

    def read(self, names: Names, who: str | None, through: int) -> Iterator[Happening]:
        return (
            _happening(row, names) for row in self.select({"who = ?": who, "day <= ?": through})
        )

    def search(self, names: Names, words: str, through: int) -> Iterator[Happening]:
        """Rows with all the words.

        What the index cannot split into words is looked for as it is.
        """
        terms = words.split()
        bare = [term for term in terms if re.search(r"^[\W_]+$|[\u0e00-\u0eff\u2e80-\u9fff]", term)]
        indexed = [term.replace('"', '""') for term in terms if term not in bare]
        rows: Iterator[dict[str, Any]]
        if indexed:
            query = " ".join(f'"{term}"' for term in indexed).replace("\0", " ")
            rows = database(self.db).table(self.name).search(query, order_by="n")
        else:
            rows = self.select({})
        for row in rows:
            if row["day"] <= through and all(term in row["text"] for term in bare):
                yield _happening(row, names)


def _happening(row: dict[str, Any], names: Names) -> Happening:
    return Happening(
        id=row["id"],
        day=row["day"],
        session=row["session"],
        kind=row["kind"],
        character=row["who"] and name(row["who"], names),
        text=row["text"],
        tone=row["tone"],
    )
