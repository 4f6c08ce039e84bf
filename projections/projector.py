"""Hands each step to the projections that want it."""

import sqlite3

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.events import deeds, outcomes
from journal.shapes import About
from journal.store.store import Store
from projections import cards, party
from projections.bouts import Bouts
from projections.rolls import Rolls
from projections.rows import database
from projections.sessions import Sessions
from projections.timeline import Timeline
from projections.wording.outcomes import sentence
from projections.wording.scenes import headline

_UNTOLD = (deeds.DuskFell, deeds.DawnBroke, deeds.Waited)
_OF_BOUTS = (outcomes.Infected, outcomes.Staged, outcomes.Ended)
_BATCH = 5000
TABLES = (*party.TABLES, Rolls.name, Bouts.name, Timeline.name, "timeline_fts", Sessions.name)


class Projector:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.rolls, self.bouts = Rolls(db), Bouts(db)
        self.timeline, self.sessions = Timeline(db), Sessions(db)
        self._tables = (self.rolls, self.bouts, self.timeline, self.sessions)

    def create(self) -> None:
        views = database(self.db)
        for name, columns in party.TABLES.items():
            views.table(name).drop(ignore=True)
            views.table(name).create(columns, pk=next(iter(columns)))
        for table in self._tables:
            table.create(views)

    def rewind(self, day: int) -> None:
        for table in self._tables:
            table.rewind(day)

    def add(self, step: Step, after: GameState) -> None:
        if step.state != "standing":
            return
        if not isinstance(step.deed, _UNTOLD):
            self._add_deed(step, after)
        for day, event in step.dated():
            if isinstance(event, outcomes.Read):
                self.rolls.add(step.day, event)
            elif isinstance(event, outcomes.CharacterOutcome):
                if isinstance(event, _OF_BOUTS):
                    self.bouts.add(step.day, day, event)
                people = filter(None, (event.who, event.__dict__.get("from_")))
                if said := sentence(event, {who: after.characters[who].name for who in people}):
                    self._tell(step, after, day, event.kind, event.who, *said)
        if len(self.rolls.rows) + len(self.timeline.rows) > _BATCH:
            self.flush()

    def finish(self, store: Store, present: GameState) -> None:
        self.flush()
        about = About(title=present.title, entry=store.entry, first_day=present.first_day)
        status = cards.status(present, store.rules_cache.rules(present))
        party.write(self.db, about, status, list(present.characters))

    def session_end(self, session: int | str) -> int | None:
        return self.sessions.find(session).end_id

    def flush(self) -> None:
        for table in self._tables:
            table.flush()

    def _add_deed(self, step: Step, after: GameState) -> None:
        deed = step.deed
        if isinstance(deed, deeds.SessionStarted | deeds.SessionEnded):
            self.sessions.add(step, after.session)
        if text := headline(step, after, after.names if deed.named() else {}):
            self._tell(step, after, step.day, deed.kind, deed.subject(), text, "plain")

    def _tell(self, step: Step, after: GameState, day: int, *what: str | None) -> None:
        row = (self.timeline.number(step.day), step.id, day, step.session(after), *what)
        self.timeline.rows.append(row)
