"""What every writing method goes through: faces, confirmation, and one transaction."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

from pydantic import ValidationError

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.api.options import Backdating
from journal.api.reading import Reader
from journal.dice.sources import Thrower, system_die
from journal.errors import Misused, NeedsConfirmation, Refused
from journal.events.base import Deed
from journal.files.text import FilePath
from journal.play.desk import Desk
from journal.play.faces import Faces, Sheet
from journal.play.writing import Job, Setting, Writer
from journal.rules.in_force import Rules
from journal.shapes import Progress, Prompter, Report
from journal.store.store import wall_clock
from journal.text import brief
from projections.projector import Projector

Work = Callable[[Desk], None]
How = Mapping[str, Any]
_MOST_REASON = 100_000


class Writing(Reader):
    def __init__(
        self,
        path: FilePath,
        *,
        prompter: Prompter | None = None,
        progress: Progress | None = None,
        die: Thrower = system_die,
        now: Callable[[], str] = wall_clock,
    ) -> None:
        """Holds nothing open. With no `prompter`, a question becomes an exception.

        `die` (sides to a face) and `now` stand in for the system's randomness and clock.
        """
        super().__init__(path, progress=progress)
        self._setting = Setting(self.path, Projector, prompter, die, now)
        self._script: Desk | None = None
        self._sheet = cache(Sheet)

    def _write(self, work: Work, how: How, *, corrects: bool = False) -> Report:
        if self._script:
            return self._write_line(self._script, work, how)
        job = Job(
            work, lambda: self._faces(how), bool(how.get("dry_run")), how.get("expect"), corrects
        )
        try:
            job.faces()  # a sheet is read, or refused, before the file is locked
            if corrects and not job.dry and not how.get("yes"):
                job = self._confirmed(job)
            with readable_faults():
                return Writer(self._setting, job).write()
        finally:
            self._sheet.cache_clear()

    def _confirmed(self, job: Job) -> Job:
        with readable_faults():
            report = Writer(self._setting, job._replace(dry=True)).write()
        if (preview := report.get("preview")) is None:
            # It stopped at a missing face, short of its first correction.
            raise Refused(
                "This script needs faces before its corrections can be previewed.",
                "Give them with --rolls, or add --yes.",
            )
        if self._setting.prompter is None:
            raise NeedsConfirmation(preview)
        if not self._setting.prompter.confirm(preview):
            raise Refused("The correction was not made.", "Repeat it to get the same preview.")
        return job._replace(expect=preview["basis"])

    def _write_line(self, desk: Desk, work: Work, how: How) -> Report:
        if how.get("dry_run") or how.get("expect"):
            raise Misused("A line cannot have --dry-run or --expect.", "Give it to `ague run`.")
        outer = desk.tray.faces
        own = desk.tray.faces = self._faces(how, outer)
        try:
            work(desk)
            if not desk.tray.missing:
                own.check_all_needed()
        finally:
            desk.tray.faces = outer
        # Nobody reads a line's report: the script makes one for all of them.
        return Report(entry=None, day=0, phase="day", scenes=[], notices=[])

    def _present(self) -> tuple[GameState, Rules]:
        if desk := self._script:
            return desk.state, desk.store.rules_cache.rules(desk.state)
        with self._view() as view:
            return view.state, view.rules

    def _noting(self, report: Report, notices: list[str]) -> Report:
        (self._script.telling.notices if self._script else report["notices"]).extend(notices)
        return report

    def _faces(self, how: How, outer: Faces | None = None) -> Faces:
        sheet = self._sheet(how["rolls"]) if how.get("rolls") else None
        if sheet and not outer:
            sheet.used.clear()
        return Faces(how.get("roll") or (), sheet, how.get("assume"), outer)

    def _tell(self, kind: type[Deed], how: How, **fields: object) -> Report:
        """Records one deed, now or in the past."""
        if "why" in fields:
            how = {**how, "why": reason(fields["why"])} if is_backdated(how) else how
            fields["why"] = reason(fields["why"])
        with readable_faults():
            deed = kind.model_validate(fields)
        return self._tell_all([deed], how)

    def _tell_all(self, told: Sequence[Deed], how: How, then: Work | None = None) -> Report:
        """Records deeds as one entry. `then` runs within it, unless it is a correction."""
        if is_backdated(how):
            why = reason(how.get("why"))
            place = cast(Backdating, how)
            return self._write(lambda desk: self._place(desk, told, place, why), how, corrects=True)
        for option in ("why", "night", "let_stand"):
            if how.get(option):
                flag = "--" + option.replace("_", "-")
                raise Misused(f"{flag} belongs to a correction.", "Add --on DAY or --before ID.")

        def work(desk: Desk) -> None:
            with desk.entry():
                for deed in told:
                    desk.play(deed)
                if then:
                    then(desk)

        return self._write(work, how)

    def _place(self, desk: Desk, told: Sequence[Deed], how: Backdating, why: str) -> None:
        from journal.play import corrections
        from projections.view import find_session, number_in

        on, before, amends = how.get("on"), how.get("before"), how.get("amends")
        let_stand = bool(how.get("let_stand"))
        if sum(given is not None for given in (on, before, amends)) > 1 or (
            how.get("night") and on is None
        ):
            raise Misused(
                "That gives the deed two places.", "Use --on DAY [--night], or --before ID."
            )
        if amends is not None:
            return corrections.amend(desk, amends[0], told, amends[1], let_stand)
        anchor: Step | None
        if before is not None:
            anchor = corrections.anchor_before(desk, before)
        elif (day := number_in(on)) is not None:
            anchor = corrections.anchor_on(desk, day, bool(how.get("night")))
        else:
            end = find_session(cast(Projector, desk.views), str(on)).end_id
            anchor = corrections.anchor_before(desk, end) if end else None
        return corrections.backdate(desk, told, anchor, why, let_stand)


def is_backdated(how: How) -> bool:
    return any(how.get(option) is not None for option in ("on", "before", "amends"))


def reason(why: object) -> str:
    if not isinstance(why, str) or not why.strip() or len(why) > _MOST_REASON:
        raise Refused(
            f"This needs a reason for the record, of up to {_MOST_REASON:,} characters.",
            'Add --why "what happened".',
        )
    return why


@contextmanager
def readable_faults() -> Iterator[None]:
    """Turns pydantic's account of a bad value into one sentence."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        names = [str(part) for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
        field = names[-1] if names[:1] == ["stats"] else names[0] if names else "value"
        hint = fault["msg"].replace("Input", "It").replace("String", "It").replace("Tuple", "It")
        if fault["type"] == "string_pattern_mismatch":
            hint = "A stat is one word. A wound's label has no `:`, `#` or `/`"
        raise Refused(f"{brief(fault['input'])} will not do for {field}.", f"{hint}.") from None


def several(names: Sequence[str]) -> tuple[str, ...]:
    """One name given where a list belongs is one name, not its letters."""
    return (names,) if isinstance(names, str) else tuple(names)
