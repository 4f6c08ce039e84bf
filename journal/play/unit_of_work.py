"""One attempt at a command: one transaction, which holds its events and their projections."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from journal.aggregates.campaign import UNBEGUN, GameState
from journal.aggregates.clock import after_today
from journal.aggregates.secrecy import stamped
from journal.aggregates.steps import Step, position_last
from journal.commands.base import Options
from journal.dice.slots import Call, Thrower
from journal.errors import Abandoned, Broken, MissingStat, Refused, Stale
from journal.events.base import Deed
from journal.events.deeds import Added, Boosted, DawnBroke, Medical, Recuperating, Renamed, Turning
from journal.events.record import Purpose, Rolled
from journal.names import called, with_word
from journal.play.faces import FaceLedger, FaceResolver, GivenFaces
from journal.play.results import Interrupted, PlayedStep, Remark, WriteResult
from journal.rules.decide import arrived
from journal.rules.forecast import remedies_for
from journal.rules.in_force import Rules, RulesCache
from journal.sentences import CommandName, Person, say
from journal.shapes import Progress
from journal.store import file, rebuilds
from journal.store.file import Migrate
from journal.store.rebuilds import NextPage, ProjectionsFor
from journal.store.store import Clock, Store
from journal.text import folded

T = TypeVar("T")
# How many deeds a command is followed past a missing face, in search of a missing stat.
_LOOK_AHEAD = 40


def with_ids(
    deed: Deed, then: GameState, rules_cache: RulesCache, today: GameState | None = None
) -> Deed:
    """The deed as it is recorded where the state is `then`, which must have all whom it names.

    Today's names serve in the past too.
    """
    if isinstance(deed, Turning):
        return deed
    if isinstance(deed, Added):
        _refuse_look_alike(deed.name, None, then)
        return deed.model_copy(update={"who": _new_id(deed.name, then)})
    deed = deed.renamed(lambda name: id_in(then, name, today) if today else then.find(name))
    if isinstance(deed, Renamed):
        _refuse_look_alike(deed.new, deed.who, then)
    if isinstance(deed, Boosted):
        deed = _boost_with_disease(deed, then, rules_cache.rules(then))
    if isinstance(deed, Medical) and deed.disease is None:
        deed = _remedy_with_diseases(deed, then, rules_cache.rules(then))
    return stamped(deed, then)


def id_in(then: GameState, name: str, today: GameState) -> str:
    """The ID of whoever has that name today, or had it `then`. They must have come by then."""
    for fits in (called, with_word):
        for state in (today, then):
            if fits(name, state.names):
                id = state.find(name)
                return arrived(then, id, state.names[id]).id
    return then.find(name)


def _remedy_with_diseases(remedy: Medical, state: GameState, rules: Rules) -> Medical:
    """A remedy that helps a bout that the players know of is public, whatever else is hidden."""
    bouts = state.characters[remedy.who].bouts
    helped = [bout for bout in bouts if remedy.kind in remedies_for(rules, bout)]
    if isinstance(remedy, Recuperating):
        helped = [bout for bout in helped if remedy.stop == (bout.recuperates is not None)]
    known = [bout for bout in helped if not bout.secret]
    return remedy.model_copy(update={"against": tuple(bout.disease for bout in known or helped)})


def _boost_with_disease(boost: Boosted, state: GameState, rules: Rules) -> Boosted:
    """A save such as `morning` does not name the bout that it is for, which may be a secret."""
    for bout in state.characters[boost.who].bouts:
        disease = rules.diseases[bout.disease]
        for save in (disease.course, disease.recuperation):
            if save and save.roll and save.roll.casefold() == boost.save.casefold():
                return boost.model_copy(update={"against": bout.disease})
    return boost


def _refuse_look_alike(name: str, owner: str | None, state: GameState) -> None:
    """Not a rule, since a stored campaign may hold two such names. The rules refuse a double."""
    names = state.names
    for id in called(name, names):
        if id != owner and folded(names[id]) != folded(name):
            raise Refused(
                say("Someone is called {} already.", Person(names[id])), "Choose another name."
            )


def _new_id(name: str, state: GameState) -> str:
    """An unused ID for a new character, made from their name.

    A name that is added again after an undo regains its ID, and so its faces.
    """
    id = folded(name)
    while id in state.characters:
        id += "~"
    return id


class Surroundings(NamedTuple):
    """All that comes from outside the write side: the file, the read side, dice and time."""

    path: Path
    projections_for: ProjectionsFor
    next_page: NextPage
    migrate: Migrate
    die: Thrower
    now: Clock
    progress: Progress | None


class Start(NamedTuple):
    """How the campaign stood when the command first tried."""

    head: int
    entry: int
    basis: str
    clock: int


@dataclass
class CommandContext:
    """What a command remembers between its attempts.

    No prompt holds the lock, so a command that has to ask is tried several times.
    """

    surroundings: Surroundings
    options: Options
    corrects: bool = False
    start: Start | None = None
    play_on: dict[int, bool] | None = None  # the answers so far, by step. None with nobody to ask
    _loaded: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, load: Callable[[], T]) -> T:
        """What `load` gave the first time. A file may be standard input, so it is read once."""
        if key not in self._loaded:
            self._loaded[key] = load()
        loaded: T = self._loaded[key]
        return loaded

    def given_faces(self, options: Options, outer: GivenFaces | None = None) -> GivenFaces:
        sheet = None
        if path := options.rolls:
            from journal.files.sheets import RollSheet

            sheet = self.once(("sheet", path), lambda: RollSheet(path))
            if outer is None:
                sheet.used.clear()
        return GivenFaces(options.roll, sheet, options.assume, outer)


class UnitOfWork:
    """What a handler works with. A `dry` one draws no dice, and is never committed."""

    def __init__(self, db: sqlite3.Connection, context: CommandContext, dry: bool) -> None:
        outside = context.surroundings
        self.context, self.dry = context, dry
        self.store, self.projections = Store(db, now=outside.now), outside.projections_for(db)
        self.state = self.store.present() if self.store.head else UNBEGUN
        self.faces = FaceLedger(context.given_faces(context.options), may_draw=not dry)
        self.result = WriteResult(state=self.state)
        self.in_script = False
        self._resolver: FaceResolver | None = None
        self._guessed_steps = 0

    @property
    def rules(self) -> Rules:
        return self.store.rules_cache.rules(self.state)

    @property
    def resolver(self) -> FaceResolver:
        """The resolver for play at the present. Today's rolls so far keep their slots."""
        if self._resolver is None:
            die = self.context.surroundings.die
            self._resolver = FaceResolver(self.store, self.faces, die, self.state)
            for step in self.store.steps(self.state.day):
                self._resolver.allocator.keep(step, self.state.day_id)
        return self._resolver

    @contextmanager
    def entry(self, purpose: Purpose = "play") -> Iterator[int]:
        """Gives the entry's number."""
        with self.store.new_entry(purpose, self.state) as number:
            yield number

    def play_entry(self, deeds: Iterable[Deed]) -> None:
        """Plays the deeds as one entry."""
        with self.entry():
            for deed in deeds:
                self.play(deed)

    def play(self, deed: Deed) -> Step:
        """Decides a deed at the end of the order of play, and records it with its outcomes."""
        store, before, resolver = self.store, self.state, self.resolver
        day = before.day
        if type(deed) is DawnBroke:
            deed, day = next_dawn(deed, before), day + 1
        else:
            deed = with_ids(deed, before, store.rules_cache)
        id, entry = store.append(deed), store.entry + 1
        step = Step(id, day, position_last(id), entry, entry, deed)
        missed = len(self.faces.missing)
        step, self.state = resolver.decide(step, then=before, today=before)
        if len(self.faces.missing) > missed and self.dry and not isinstance(deed, Turning):
            self.result.waiting.append(step.with_outcomes(()))
        self.stop_for_faces()
        store.stream.extend(step.outcomes)
        rebuilds.project(store, self.projections, before, step, self.state)
        if not self.faces.doubt:
            self.result.steps.append(PlayedStep(step, before, self.state))
            self.result.steps_played += 1
        return step

    def stop_for_faces(self) -> None:
        """Call after each step. Once a face is missing, nothing more is drawn."""
        if self.faces.missing and not self.dry:
            if self._guessed_steps == 0:
                self.faces.may_draw, self.result.missing = False, list(self.faces.missing)
            self._guessed_steps += 1
            if self._guessed_steps > _LOOK_AHEAD:
                raise self.interruption()

    def plays_on(self) -> bool:
        """Whether the GM, who has seen all that is played so far, wants more days."""
        answers = self.context.play_on
        if answers is None or self.in_script or self.dry or self.faces.missing:
            return True
        if self.result.steps_played not in answers:
            raise self.interruption()
        return answers[self.result.steps_played]

    def reason_or_stand_in(self, why: str | None) -> str | None:
        """Asking "what if" needs no reason, since nothing goes on record."""
        is_what_if = self.context.options.dry_run and not self.in_script
        return why or ("what if" if is_what_if else None)

    def refold(self, day: int) -> None:
        """Call once an entry that changed the past, from that day on, is closed."""
        self.state = rebuilds.refold(self.store, self.projections, day)
        self._resolver = None

    def interruption(self) -> Interrupted:
        self.sum_up()
        return Interrupted(self.result)

    def sum_up(self) -> None:
        """Brings `result` up to date."""
        result, faces = self.result, self.faces
        result.state, result.doubt = self.state, faces.doubt
        result.missing = result.missing or faces.missing
        # What the command itself kept, in an earlier attempt, is no news.
        head = self.context.start.head if self.context.start else 0
        result.reused = [reused for reused in faces.reused if reused.id <= head]
        result.replaced = faces.replaced

    def finish(self) -> None:
        """The last of the work, short of the commit."""
        if self.faces.missing and not self.dry:
            raise self.interruption()
        if not self.faces.missing:
            self.faces.given.check_all_needed()
        self.sum_up()
        if sheet := self.faces.given.sheet:
            self.result.notices += map(Remark, sheet.notices())
        if not self.dry:
            self.projections.finish(self.store, self.state)
            self.store.save_snapshot(self.state)
            self.result.entry = self.store.entry


@contextmanager
def unit_of_work(context: CommandContext, dry: bool) -> Iterator[UnitOfWork]:
    """Commits if the block ends well. If not, all is taken back but the dice that were drawn."""
    outside = context.surroundings
    failure: BaseException | None = None
    with file.transaction(outside.path, write=True, migrate=outside.migrate) as db:
        work = UnitOfWork(db, context, dry)
        _check_index(work.store)
        work.result.basis = work.store.basis()
        _check_not_stale(work)
        with file.attempt(db) as take_back:
            try:
                yield work
                work.finish()
                if not dry:
                    return
            except KeyboardInterrupt:
                failure = Abandoned()
            except Interrupted as interruption:
                failure = interruption
            except Refused as refusal:
                failure = _unless_it_rests_on_a_guess(refusal, work)
            if work.faces.drawn:
                take_back()
                keep_dice(Store(db, now=outside.now), work.faces.drawn)
            else:
                file.abandon(db)
    if failure:
        raise failure


def keep_faces(context: CommandContext, dice: list[tuple[Rolled, Call]]) -> None:
    """Records faces ahead of their command, which will then find them in their slots."""
    outside = context.surroundings
    with file.transaction(outside.path, write=True, migrate=outside.migrate) as db:
        store = Store(db, now=outside.now)
        _check_same_record(store, context.start)
        keep_dice(store, dice)


def keep_dice(store: Store, dice: list[tuple[Rolled, Call]]) -> None:
    """Records dice that no deed has read yet, in an entry that undo passes over."""
    last_on_record = store.head
    with store.new_entry("kept", store.present()):
        for die, call in dice:
            changes: dict[str, object] = {"kept": True}
            if call.stakes and not call.second:
                result = None if call.edge else call.stakes.results.get(die.face or 0)
                changes |= {"chance": call.stakes.chance, "would_give": result}
            if die.key and die.key > last_on_record:  # its key has been taken back
                changes |= {"origin": "journal", "key": None, "sealed": None}
            store.append(die.model_copy(update=changes))
    store.index.flush()


def _unless_it_rests_on_a_guess(refusal: Refused, work: UnitOfWork) -> BaseException | None:
    """What to raise. After a guess the missing faces come first, and a dry run just lists them."""
    if not work.faces.missing or isinstance(refusal, MissingStat | Broken):
        return refusal
    interruption = work.interruption()
    return None if work.dry else interruption


def next_dawn(dawn: DawnBroke, before: GameState) -> DawnBroke:
    """The dawn with the ID of the day that it opens, where that is not the day's number."""
    if before.day_id == str(before.day):
        return dawn
    return dawn.model_copy(update={"day_id": after_today(before.day_id)})


def _check_index(store: Store) -> None:
    last = store.index.entry()
    if last is None:
        raise Refused("The campaign's index is damaged.", file.REBUILD)
    if last.last > store.head:
        raise Refused(
            "The record has been cut short.", say("Run {} to see where.", CommandName("verify"))
        )


def _check_not_stale(work: UnitOfWork) -> None:
    """Play lets a rival's note in between two attempts. A correction lets nothing in."""
    context, store = work.context, work.store
    _check_same_record(store, context.start)
    now = Start(store.head, store.entry, work.result.basis, work.state.clock)
    start = context.start = context.start or now
    expected = context.options.expect or (start.basis if context.corrects else now.basis)
    if expected not in (now.basis, str(now.entry)) or now.clock != start.clock:
        raise _moved_on()


def _check_same_record(store: Store, start: Start | None) -> None:
    """Refuses a file that has taken the place of the one on which the command began."""
    if start and store.basis(start.entry) != start.basis:
        raise _moved_on()


def _moved_on() -> Stale:
    return Stale(
        "The campaign has moved on.",
        "Look at it again, and repeat the command if it still applies.",
    )
