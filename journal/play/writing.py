"""One command as one transaction. To ask anything, it lets go of the file and starts again."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from journal.dice.slots import read_face
from journal.dice.sources import Thrower
from journal.errors import Abandoned, NeedsFaces, Refused, Stale
from journal.events.record import Rolled
from journal.play import reports
from journal.play.desk import Desk, Interrupted
from journal.play.faces import Faces
from journal.play.tray import Missing, Tray, with_face
from journal.shapes import Prompter, Report
from journal.store.file import transaction
from journal.store.folding import Views
from journal.store.store import Store
from journal.text import counted
from projections.wording import rolls


class Setting(NamedTuple):
    """All that comes from outside, in one place."""

    path: Path
    views: Callable[[sqlite3.Connection], Views]
    prompter: Prompter | None
    die: Thrower
    now: Callable[[], str]


class Job(NamedTuple):
    """`expect` is the entry that the caller last saw.

    A `strict` job allows no rival entry at all.
    """

    work: Callable[[Desk], None]
    faces: Callable[[], Faces]
    dry: bool = False
    expect: int | None = None
    strict: bool = False


class Writer:
    def __init__(self, setting: Setting, job: Job) -> None:
        self.setting, self.job = setting, job
        self._began_at = self._basis = self._clock = self._told = 0
        self._answers: dict[int, bool] = {}

    def write(self) -> Report:
        while True:
            desk, outcome = self._attempt()
            if isinstance(outcome, dict):
                return outcome
            if not isinstance(outcome, Interrupted):
                raise outcome
            self._ask(desk)

    def _attempt(self) -> tuple[Desk, Report | BaseException]:
        job = self.job
        with transaction(self.setting.path, write=True) as db:
            desk = self._open(db)
            db.execute("SAVEPOINT work")
            outcome: Report | BaseException
            try:
                job.work(desk)
                if not desk.tray.missing:
                    desk.tray.faces.check_all_needed()
                outcome = reports.report(desk, self._told, self._began_at, job.dry)
                if not job.dry:
                    desk.finish()
                    return desk, outcome
            except (Refused, Interrupted, KeyboardInterrupt) as stop:
                outcome = Abandoned() if isinstance(stop, KeyboardInterrupt) else stop
                if desk.tray.missing and isinstance(stop, Refused):
                    # The refusal may rest on a guess, so the faces come first.
                    outcome = (
                        reports.report(desk, 0, self._began_at, True) if job.dry else Interrupted()
                    )
            drawn = [desk.store.event(id) for id in desk.tray.drawn]
            db.execute("ROLLBACK TO work" if drawn else "ROLLBACK")
            self._keep(db, [die for die in drawn if isinstance(die, Rolled)])
        return desk, outcome

    def _open(self, db: sqlite3.Connection) -> Desk:
        job, store = self.job, Store(db, now=self.setting.now)
        tray = Tray(store, job.faces(), self.setting.die, draws=not job.dry)
        desk = Desk(store, self.setting.views(db), tray)
        if not self._began_at:
            self._began_at, self._basis, self._clock = store.head, store.entry, desk.state.clock
        desk.answers = self._answers if self.setting.prompter else None
        expected = self._basis if job.expect is None and job.strict else job.expect
        if expected not in (None, store.entry) or desk.state.clock != self._clock:
            raise Stale(
                f"The campaign has moved on: it is now at entry {store.entry}.",
                "Look at it again, and repeat the command if it still applies.",
            )
        return desk

    def _keep(self, db: sqlite3.Connection, dice: list[Rolled]) -> None:
        """Stores faces whose command did not go through, so that they turn up again."""
        if not dice:
            return
        store = Store(db, now=self.setting.now)
        with store.new_entry("kept", store.present().day):
            for die in dice:
                lost_key = die.key and die.key > store.opened_at
                store.append(
                    die.model_copy(update={"origin": "journal", "key": None, "sealed": None})
                    if lost_key
                    else die
                )
        store.flush()

    def _ask(self, desk: Desk) -> None:
        prompter, missing = self.setting.prompter, desk.tray.missing
        if prompter is None:
            raise _needs_faces(desk, missing)
        prompter.tell(reports.told(desk, self._told))
        self._told = desk.telling.played
        if not missing:
            self._answers[desk.telling.played] = prompter.carry_on()
        for one in missing:
            if one.first:
                die = self._typed(desk, one, prompter)
                with transaction(self.setting.path, write=True) as db:
                    self._keep(db, [die])

    def _typed(self, desk: Desk, missing: Missing, prompter: Prompter) -> Rolled:
        call, due, problem = missing.call, reports.as_dues(desk, [missing])[0], None
        while True:
            answer = prompter.face(due, problem)
            try:
                return with_face(missing.blank, read_face(answer, call.die, call.bands, call.roll))
            except Refused as refusal:
                problem = f"{refusal.message} {refusal.hint}"


def _needs_faces(desk: Desk, missing: list[Missing]) -> NeedsFaces:
    dues = reports.as_dues(desk, missing)
    return NeedsFaces(
        f"{desk.script_line}This needs {counted(len(dues), 'face')}, "
        "and there is no terminal to ask on.",
        "Give each as --roll DAY:NAME:ROLL=FACE, or in a sheet with --rolls.",
        [f"{rolls.slot(due)} ({rolls.asked(due)})" for due in dues],
        reports.as_dues(desk, [one for one in missing if one.first]),
    )
