"""Runs a request: confirms it, asks for what it lacks, and has the read side report it.

`day` goes straight to its handler, since loading the other commands takes as long as playing it.
"""

from collections.abc import Iterable
from dataclasses import replace

from journal.aggregates.campaign import GameState
from journal.api.reader import Reader
from journal.commands.base import Command, Request, readable_faults
from journal.commands.time import Day
from journal.dice.notation import read_face
from journal.dice.slots import Call, Slot, Thrower, system_die
from journal.errors import Misused, NeedsConfirmation, Refused, concealing
from journal.events.base import Event
from journal.files.disk import FilePath
from journal.play import days
from journal.play.faces import with_face
from journal.play.results import Corrections, Interrupted, WriteResult
from journal.play.unit_of_work import (
    CommandContext,
    Surroundings,
    UnitOfWork,
    keep_faces,
    unit_of_work,
)
from journal.sentences import OptionName, say, terminal_only
from journal.shapes import Due, Preview, Progress, Prompter, Report, Result, Scene
from journal.store import file, rebuilds
from journal.store.index import NOW
from journal.store.store import Clock, Store, wall_clock
from projections.players.filter import unnumber
from projections.reports.report import as_dues, needs_faces, report, scenes_of
from projections.tables.projector import Projector
from projections.wording.rolls import marked


class Writer(Reader):
    """Carries out requests. It starts faster than `Campaign`, which loads every command."""

    def __init__(
        self,
        path: FilePath,
        *,
        players: bool = False,
        prompter: Prompter | None = None,
        progress: Progress | None = None,
        die: Thrower = system_die,
        now: Clock = wall_clock,
    ) -> None:
        """Holds nothing open. With no `prompter`, a question becomes an exception.

        With `players`, all that it reports, asks or refuses is as the players may see it.
        `die` (sides to a face) and `now` stand in for the system's randomness and clock.
        """
        if players and prompter:
            raise Misused(
                "A prompter is asked for secret faces too.",
                "Give a prompter only to the GM's own campaign.",
            )
        super().__init__(path, players=players, progress=progress)
        self._prompter = prompter
        self._outside = Surroundings(
            path=self.path,
            projections_for=Projector,
            next_page=_next_page,
            migrate=self._migrate,
            die=die,
            now=now,
            progress=progress,
        )

    def rebuild(self) -> int:
        """Remake every projection, index and snapshot from the events.

        Returns how many there are.
        """
        with file.transaction(self.path, write=True, migrate=self._migrate) as db:
            store = Store(db)
            rebuilds.rebuild(store, Projector(db), self._progress)
            return store.head

    def basis(self, entry: int | None = None) -> str:
        """Names the record as it stands, or up to that entry, for a command to `expect`."""
        self._refuse_players("The basis")
        with self._transaction() as db:
            return Store(db).basis(entry or NOW)

    def execute(self, request: Request) -> Report:
        """Carry out a request that `journal.commands.parser` has read."""
        with concealing(self._players):
            context = _prepare(self._outside, request, can_ask=self._prompter is not None)
            return _Run(context, request.command, self._prompter, self._players).to_the_end()


def _prepare(outside: Surroundings, request: Request, can_ask: bool) -> CommandContext:
    """Checks the request and reads its files, and returns what its attempts share."""
    command, options = request
    confirms = request.corrects or command.replaces
    context = CommandContext(outside, options, confirms, play_on={} if can_ask else None)
    context.given_faces(options)
    request.check_options()
    if not isinstance(command, Day):
        from journal.play import handlers

        handlers.read_files(context, command)
    return context


class _Run:
    """One command, from its first attempt to its report. With `players`, it tells no secret."""

    def __init__(
        self, context: CommandContext, command: Command, prompter: Prompter | None, players: bool
    ) -> None:
        self._context, self._command = context, command
        self._prompter, self._players = prompter, players
        self._steps_told, self._late_rolls_told = 0, set[Slot]()

    def to_the_end(self) -> Report:
        options = self._context.options
        if self._context.corrects and not options.dry_run and not options.yes:
            self._confirm()
        while True:
            try:
                return self._report(self._attempt(self._context, options.dry_run))
            except Interrupted as interruption:
                so_far = interruption.so_far
            self._ask(so_far)

    def _attempt(self, context: CommandContext, dry: bool) -> WriteResult:
        """Carries out the command in one transaction, and returns what it did.

        Raises `Interrupted` if somebody has to be asked, and `Refused` if it cannot be done.
        """
        with unit_of_work(context, dry) as work, readable_faults():
            last_before = work.store.entry
            try:
                _handle(work, self._command)
            except (Interrupted, Refused):
                if work.faces.missing:  # it will be a question, or a dry run's list
                    self._filter(work, last_before, is_whole=False)
                raise
            self._filter(work, last_before, is_whole=True)
        return work.result

    def _filter(self, work: UnitOfWork, last_before: int, is_whole: bool) -> None:
        """Gives the result its public twin, if there is any call for one."""
        work.sum_up()
        result = work.result
        in_full = self._players or result.hides_its_own_steps
        has_dice = result.missing or result.reused or result.replaced
        if in_full or has_dice or result.corrections or result.undos:
            from projections.reports.public_result import public_result

            result.public = public_result(work.store, result, last_before, is_whole, in_full)

    def _shown(self, result: WriteResult) -> WriteResult:
        """The result as the caller may see it. The GM's never stands in for the players'."""
        if not self._players:
            return result
        if result.public is None:
            raise Refused("This waits on the GM.", "Ask them to give the same command.")
        return result.public

    def _report(self, result: WriteResult) -> Report:
        shown = self._shown(result)
        done = report(shown, self._steps_told, is_dry=result.entry is None)
        if result.corrections or shown.replacements:
            done["preview"] = self._preview(result)
        if shown.rule_changes:
            from projections.reports.rule_changes import notices

            done["notices"] += [said for change in shown.rule_changes for said in notices(change)]
        if result.stat_blocks:
            from projections.wording.rulebooks import understood

            done["diseases"] = [understood(b) for b in result.stat_blocks]
        if self._players:
            done.pop("deeds", None)
            unnumber(done)
        return done

    def _preview(self, result: WriteResult) -> Preview:
        from projections.reports.preview import preview
        from projections.reports.rule_changes import preview_of_replacements

        if result.public and not result.public.corrections and not result.script_line:
            result.public.corrections = self._had_it_been_corrected()
        shown = self._shown(result)
        changes = preview_of_replacements(shown) if shown.replacements else preview(shown)
        if self._players:
            unnumber(changes)
        return changes

    def _had_it_been_corrected(self) -> Corrections | None:
        """The players' copy of a mistake let stand. The filter needs it made, in a dry attempt."""
        from projections.reports.public_changes import as_let_stand

        options = self._context.options
        if not options.let_stand:
            return None
        options = options.model_copy(update={"let_stand": False, "expect": None})
        public = self._attempt(replace(self._context, options=options, start=None), dry=True).public
        return as_let_stand(public.corrections) if public and public.corrections else None

    def _confirm(self) -> None:
        """Previews a correction or a replacement, and returns only if the answer is yes."""
        result = self._attempt(self._context, dry=True)
        if result.replacements and self._players:
            raise Misused(
                "Only the GM is shown what a replacement does.", say("Add {}.", OptionName("yes"))
            )
        if not (result.corrections or result.replacements):
            if not result.missing:  # there is nothing to replace
                return
            raise Refused(
                "This script needs faces before its corrections can be previewed.",
                terminal_only("Give them with --rolls, or add --yes."),
            )
        if self._prompter is None:
            raise NeedsConfirmation(self._preview(result))
        if not self._prompter.confirm(self._preview(result)):
            what = "The correction was not made." if result.corrections else "Nothing was replaced."
            raise Refused(what, "Repeat it to get the same preview.")

    def _ask(self, so_far: WriteResult) -> None:
        """Tells what has happened so far, and asks for the missing faces, or whether to play on.

        The file is not locked meanwhile. Each face is kept as soon as it is typed.
        """
        prompter, context, public = self._prompter, self._context, so_far.public or so_far
        if prompter is None or context.play_on is None:
            question, theirs = needs_faces(self._shown(so_far)), needs_faces(public)
            question.conceal(theirs.message, theirs.hint, theirs.faults)
            raise question
        scenes = scenes_of(so_far, self._steps_told)
        to_ask = [missing for missing in so_far.missing if missing.is_first]
        if so_far.corrections and to_ask and to_ask[0].blank.late:
            # Nobody expects a late roll, so each result is shown before the next is asked for.
            scenes += self._late_scenes(so_far)
            del to_ask[1:]
        prompter.tell(scenes)
        self._steps_told = so_far.steps_played
        if not to_ask:
            context.play_on[so_far.steps_played] = prompter.carry_on()
        for missing in to_ask:
            [due] = as_dues([missing], public.missing, so_far.state.names)
            face = _ask_for_face(prompter, missing.call, due)
            keep_faces(context, [(with_face(missing.blank, face), missing.call)])

    def _late_scenes(self, so_far: WriteResult) -> list[Scene]:
        from projections.reports.preview import late_scenes

        if so_far.public and not so_far.public.corrections:  # it stopped too soon to be filtered
            so_far = replace(so_far, public=self._attempt(self._context, dry=True).public)
        return late_scenes(so_far, self._late_rolls_told)


def _handle(work: UnitOfWork, command: Command) -> None:
    if isinstance(command, Day):
        days.play_days(work, command)
    else:
        from journal.play import handlers

        handlers.handle(work, command, work.context.options)


def _next_page(store: Store, present: GameState) -> Iterable[Event]:
    from projections.receipts import pages

    return pages.next_page(store, present)


def _ask_for_face(prompter: Prompter, call: Call, due: Due) -> int | Result:
    """Asks until the answer is a face that the die has, or a result that the save has."""
    problem = None
    while True:
        answer = prompter.face(due, problem)
        try:
            return read_face(answer, call.die, call.bands, say("{}", call.roll))
        except Refused as refusal:
            problem = marked(say("{} {}", refusal.message, refusal.hint), due)
