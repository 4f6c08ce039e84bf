"""The whole API in one class, and the ways of making a campaign."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from journal.aggregates import clock
from journal.api.care import CareCommands
from journal.api.overruling import Overrulings
from journal.api.party import PartyCommands
from journal.api.past import PastCommands
from journal.api.table import TableCommands, house_rules
from journal.api.writer import readable_faults, several
from journal.dice.sources import system_die
from journal.events import deeds
from journal.files.text import FilePath, drafted
from journal.play.desk import Desk
from journal.play.faces import Faces
from journal.play.tray import Tray
from journal.store import folding
from journal.store.file import transaction
from journal.store.store import Store
from projections.projector import Projector


class Campaign(PartyCommands, CareCommands, Overrulings, TableCommands, PastCommands):
    """One campaign file. Each call is one transaction, and nothing stays open between calls."""

    @classmethod
    def new(
        cls,
        path: FilePath,
        *,
        rules: Sequence[FilePath] = ("fever",),
        options: Mapping[str, bool | int | str] | None = None,
        dice: Literal["journal", "table"] = "journal",
        day: int = 1,
        title: str | None = None,
        **setting: Any,
    ) -> Self:
        """Make a campaign file. It never overwrites. `setting` goes to the constructor."""
        from journal.files import rulebooks as library

        made = cls(path, **setting)
        loaded = map(library.load, dict.fromkeys(several(rules)))  # type: ignore[arg-type]
        books = sorted(loaded, key=lambda book: len(book["extends"]))  # a parent before its heir
        with readable_faults():
            told = [
                deeds.Began(title=title or made.path.stem or "Campaign", day=day),
                *(deeds.RulesAdopted(book=book) for book in books),
                *house_rules(options or {}),
                deeds.DiceChosen(source=dice),
            ]
        with drafted(path) as draft, transaction(draft, write=True, new=True) as db:
            store, views = Store.create(db, made._setting.now), Projector(db)
            views.create()
            desk = Desk(store, views, Tray(store, Faces((), None, None), system_die, draws=True))
            desk.state = desk.state._replace(clock=clock.dawn_of(day))
            with desk.entry("new"):
                for deed in told:
                    desk.play(deed)
            desk.finish()
        return made

    @classmethod
    def restore(cls, export: FilePath, path: FilePath, **setting: Any) -> Self:
        """Make a campaign from a jsonl export, exactly as it was. It runs no rules."""
        from journal.store import jsonl

        made = cls(path, **setting)
        with drafted(path) as draft, transaction(draft, write=True, new=True) as db:
            jsonl.restore(export, Store.create(db, made._setting.now))
            made._rebuild(Store(db))
        return made

    @classmethod
    def demo(cls, path: FilePath = "sallow.ague", **setting: Any) -> Self:
        """Write the sample campaign, a river expedition. It never overwrites."""
        script = Path(__file__).parent.parent / "demo" / "sallow.txt"
        made = cls(path, **setting)
        with drafted(path) as draft:
            draft.unlink()
            cls.new(
                draft, title="The Sallow Expedition", rules=("fever", "diseases"), **setting
            ).run(script, rolls=script.with_suffix(".csv"))
        return made

    def rebuild(self) -> int:
        """Remake every projection, index and snapshot from the events.

        Returns how many there are.
        """
        with transaction(self.path, write=True) as db:
            store = Store(db)
            self._rebuild(store)
            return store.head

    def _rebuild(self, store: Store) -> None:
        state = folding.rebuild(store, Projector(store.db), self._progress)
        store.db.execute("DROP TABLE IF EXISTS stored_snapshots")
        store.journal.create_table("stored_snapshots")
        store.snapshot(state)
