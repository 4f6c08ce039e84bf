"""Finds a face for each slot, in the order that leaves no room for fishing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.clock import played_day
from journal.aggregates.steps import Step
from journal.calendars.dates import Dates
from journal.dice import slots
from journal.dice.notation import TypedRoll, parse_roll, read_face
from journal.dice.slots import BY_THE_PROGRAM, Call, Face, Slot
from journal.errors import Misused, Refused, UnneededFaces
from journal.events.record import Rolled
from journal.names import name_key, own_words
from journal.play.results import Doubt, Missing, Reused
from journal.rules.slot_allocator import SlotAllocator, passing_guess, slot_of
from journal.sentences import ByInterface, CommandName, OptionName, say, terminal_only
from journal.shapes import Origin, Result
from journal.store.lookup import has_been_read
from journal.store.store import Key, Store
from journal.text import brief, visible

if TYPE_CHECKING:
    from journal.files.sheets import Offer, RollSheet


class GivenRoll(NamedTuple):
    """One `--roll`: the whole of its `text`, and that read as a roll's name and a face."""

    text: str
    name: TypedRoll
    face: str

    @property
    def where(self) -> str:
        return say("{}", OptionName("roll", self.text))


class GivenFaces:
    """The faces that a command brings with it: `--roll`, a sheet, and `--assume`.

    A line of a script falls back on its `outer` command's.
    """

    def __init__(
        self,
        rolls: Sequence[str] = (),
        sheet: "RollSheet | None" = None,
        assume: str | None = None,
        outer: "GivenFaces | None" = None,
    ) -> None:
        if assume not in (None, "pass"):
            raise Misused(
                say("{} cannot be {}.", OptionName("assume"), brief(assume)),
                terminal_only("Write `--assume pass`."),
            )
        self._typed = [_parse(text) for text in rolls]
        self._outer = outer
        self.sheet: RollSheet | None = sheet or (outer.sheet if outer else None)
        self.assume_pass: bool = bool(assume or (outer and outer.assume_pass))
        self.any_typed: bool = bool(self._typed or (outer and outer.any_typed))

    def add(self, rolls: Sequence[str]) -> None:
        self._typed += map(_parse, rolls)
        self.any_typed = self.any_typed or bool(rolls)

    def read_dates(self, dates: Dates | None, near: int) -> None:
        """A date without a year is the nearest to the day `near`."""
        self._typed = [
            typed._replace(name=typed.name.with_date_read(dates, near, near))
            for typed in self._typed
        ]
        if self._outer:
            self._outer.read_dates(dates, near)

    def take_typed(self, call: Call, names: Collection[str]) -> GivenRoll | None:
        """Takes the `--roll` that fits best: one with the day, then one with the ordinal."""
        exact = call.roll.folded()
        fitting = [
            (day is None, typed.name.roll != exact, index)
            for index, typed in enumerate(self._typed)
            if typed.name.roll in (exact, exact.first)
            for day, name in ((typed.name.day, typed.name.name), (None, typed.name.day_and_name))
            if name_key(name) in names and day in (None, call.day)
        ]
        if fitting:
            *_, best = min(fitting)
            return self._typed.pop(best)
        return self._outer.take_typed(call, names) if self._outer else None

    def check_all_needed(self) -> None:
        if self._typed:
            raise UnneededFaces([typed.text for typed in self._typed])


def _parse(text: str) -> GivenRoll:
    roll, _, face = text.rpartition("=")
    name = parse_roll(roll) if len(text) <= 1000 else None
    if name is None or not face or ":" in face:
        raise Misused(
            say("{} cannot read {}.", OptionName("roll"), brief(text)),
            terminal_only("Write [DAY:]NAME:ROLL=FACE, as in Mara:check=7."),
            field="roll",
        )
    return GivenRoll(text, name, face)


class RecordedDie(NamedTuple):
    id: int
    die: Rolled


class RecordedDice:
    """The dice already on record, by slot: those of what was undone, corrected or interrupted.

    It sees the entries that were closed when it was made.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._last_day = store, store.index.last_day_with_dice()
        self._day_id = ""
        self._current: dict[Slot, RecordedDie] = {}
        self._attempts: dict[tuple[Slot, int], RecordedDie] = {}

    def in_slot(self, slot: Slot, attempt: int = 0) -> RecordedDie | None:
        """The die that counts there, or that attempt of a reroll."""
        if slot.day_id != self._day_id:
            self._load(slot.day_id)
        return self._attempts.get((slot, attempt)) if attempt else self._current.get(slot)

    def _load(self, day_id: str) -> None:
        self._day_id, self._current, self._attempts = day_id, {}, {}
        if played_day(day_id) > self._last_day:
            return
        by_id: dict[int | None, RecordedDie] = {}
        for id, entry, event in self._store.dice(day_id):
            if isinstance(event, Rolled):
                by_id[id] = self._attempts[slot_of(event), event.attempt] = RecordedDie(id, event)
                if not event.chosen:
                    self._current[slot_of(event)] = by_id[id]
            elif event.new in by_id and not event.let_stand and self._store.index.is_live(entry):
                self._current[slot_of(by_id[event.new].die)] = by_id[event.new]


@dataclass
class FaceLedger:
    """The faces that one attempt at a command was given, and those that it found or missed.

    Unless it `may_draw`, no die is rolled, and a face that nobody gave is guessed.
    """

    given: GivenFaces
    may_draw: bool
    missing: list[Missing] = field(default_factory=list)
    reused: list[Reused] = field(default_factory=list)
    replaced: list[Reused] = field(default_factory=list)
    drawn: list[tuple[Rolled, Call]] = field(default_factory=list)
    doubt: dict[str, Doubt] = field(default_factory=dict)

    def scratch_copy(self) -> "FaceLedger":
        """A ledger that draws nothing, and whose missing faces are not asked for."""
        return replace(self, may_draw=False, missing=list(self.missing), doubt=dict(self.doubt))


class FaceResolver:
    """Decides steps, finds a face for each of their rolls, and notes it in the ledger.

    It knows the dice that were on record when it was made, so an undo or a correction, which
    frees some, calls for a new one. `today` is the present, wherever the steps lie.
    """

    late = False  # whether its new dice are for a day that has been played

    def __init__(
        self, store: Store, ledger: FaceLedger, die: slots.Thrower, today: GameState
    ) -> None:
        self._store, self._die, self.ledger = store, die, ledger
        self._recorded, self.key = RecordedDice(store), store.key()
        self.allocator = SlotAllocator(store.rules_cache, self.face, self._is_other_sides)
        self._then = self._today = today
        self._here = Doubt(today.day, "")
        self._new: list[Rolled] = []  # the store finds none by its day until its entry is closed

    def decide(self, step: Step, then: GameState, today: GameState) -> tuple[Step, GameState]:
        """The step with its outcomes, and the state after it. `then` is the state before it."""
        self._then, self._today, self._here = then, today, Doubt(step.day, step.position)
        return self.allocator.decide(then, step)

    def face(self, call: Call, slot: Slot) -> Face:
        """What the allocator gets for a slot."""
        return self.find(call, slot, attempt=0)

    def find(self, call: Call, slot: Slot, attempt: int) -> Face:
        """The first that there is of a `--roll`, the record, a sheet, a throw and a guess."""
        ledger, given = self.ledger, self.ledger.given
        recorded = self.recorded_for(call, slot, attempt)
        if given.any_typed:
            given.read_dates(self._today.dates, call.day)
            if typed := given.take_typed(call, self._names(slot.who)):
                return self._typed(call, slot, attempt, typed, recorded)
        if recorded:
            ledger.reused.append(Reused(recorded.id, self.allocator.explained(call), recorded.die))
            return face_of_die(*recorded, call)
        if not attempt and (face := self._from_notes(call, slot)):
            return face
        by_hand = self._then.dice_of(slot.who) == "table"
        if by_hand and call.idle and not attempt:
            return slots.blank_face(call)
        if by_hand or not ledger.may_draw or slot.who in ledger.doubt:
            return self._guess(call, slot, attempt)
        die = self.draw(call, slot, attempt)
        ledger.drawn.append((die, call))
        return self.record(die, call)

    def recorded_for(self, call: Call, slot: Slot, attempt: int = 0) -> RecordedDie | None:
        """The die on record that this call would use."""
        recorded, key = self._recorded.in_slot(slot, attempt), self._key_for(call)
        if recorded and key and self._gets_round_the_seal(recorded, call, key):
            return None
        return recorded

    def draw(self, call: Call, slot: Slot, attempt: int) -> Rolled:
        """The program's own face, not yet recorded."""
        if key := self._key_for(call):
            text = self._sealed_text(call, slot, attempt)
            thrower = slots.sealed_die(key.made.secret, key.made.phrase, text)
            die = self.new_die(call, slot, attempt, slots.throw(slot.die, thrower), "sealed")
            return die.model_copy(update={"key": key.id, "sealed": text})
        if self._is_sealed(call) and not self.late:
            hint = say("Make a new one with {}.", CommandName("dice", "sealed"))
            raise Refused("The secret for sealed dice has been revealed.", hint)
        return self.new_die(call, slot, attempt, slots.throw(slot.die, self._die), "journal")

    def _sealed_text(self, call: Call, slot: Slot, attempt: int) -> str:
        """The slot, less what the GM could choose freely.

        A wound goes by its number, and not its label. The ordinal counts only sealed dice, so that
        no secret or typed one can use up a face.
        """
        roll = slot.roll.first
        if roll.subject.count("/") > call.second:
            labels = [wound.label for wound in self._then.characters[call.who].wounds]
            roll = roll.with_wound(str(labels.index(call.roll.wound) + 1))
        earlier = {slot._replace(roll=slot.roll.numbered(n)) for n in range(1, slot.roll.ordinal)}
        if earlier:
            dice = (*(found.event for found in self._store.dice(slot.day_id)), *self._new)
            earlier &= {slot_of(die) for die in dice if isinstance(die, Rolled) and die.sealed}
        return slots.sealed_text(slot._replace(roll=roll.numbered(len(earlier) + 1)), attempt)

    def _is_other_sides(self, call: Call, slot: Slot) -> bool:
        """Whether the slot holds a secret die where the call is public, or the reverse."""
        recorded = self._recorded.in_slot(slot)
        return recorded is not None and recorded.die.secret != call.secret

    def record(self, die: Rolled, call: Call) -> Face:
        self._new.append(die)
        return face_of_die(self._store.append(die), die, call)

    def _from_notes(self, call: Call, slot: Slot) -> Face | None:
        """The face in the sheet, or the pass that is assumed."""
        sheet = self.ledger.given.sheet
        if sheet:
            sheet.read_dates(self._today.dates, call.day)
            names = self._names(slot.who)
            if offer := sheet.offer(
                call.day, names, call.roll, lambda: self.allocator.rolls_before(call)
            ):
                return self._typed(call, slot, 0, offer, None)
            everyone = self._then.names | self._today.names
            sheet.refuse_misspelt(call.day, everyone[slot.who], names, everyone)
        if self.ledger.given.assume_pass and call.catching and call.bands:
            return self.record(with_face(self.new_die(call, slot, 0), "success"), call)
        return None

    def _typed(
        self,
        call: Call,
        slot: Slot,
        attempt: int,
        offer: "GivenRoll | Offer",
        recorded: RecordedDie | None,
    ) -> Face:
        face = read_face(offer.face, call.die, call.bands, offer.where)
        if recorded and face in (recorded.die.face, recorded.die.reported):
            return face_of_die(*recorded, call)
        if recorded and recorded.die.origin in BY_THE_PROGRAM:
            raise Refused(
                say(
                    "{}: the journal has rolled that die already, and it showed {}.",
                    offer.where,
                    str(recorded.die.face),
                ),
                say(
                    "{}If the table agrees on a new attempt, use {}.",
                    ByInterface("Leave out that --roll. "),
                    CommandName("reroll"),
                ),
                field="roll",
            )
        if recorded:
            self.ledger.replaced.append(Reused(recorded.id, call, recorded.die))
        return self.record(with_face(self.new_die(call, slot, attempt), face), call)

    def _gets_round_the_seal(self, recorded: RecordedDie, call: Call, key: Key) -> bool:
        """Whether the program rolled it out of the players' sight, and not as it would now."""
        id, die = recorded
        if die.origin not in BY_THE_PROGRAM or die.entered_by == "player":
            return False
        if (die.key, die.sealed) == (key.id, self._sealed_text(call, slot_of(die), die.attempt)):
            return False
        return die.secret or (die.kept and not has_been_read(self._store, id, die))

    def _is_sealed(self, call: Call) -> bool:
        return self._then.dice_of(call.who) == "sealed" and not call.secret

    def _key_for(self, call: Call) -> Key | None:
        return self.key if self.key and self._is_sealed(call) else None

    def _guess(self, call: Call, slot: Slot, attempt: int) -> Face:
        """A passing face to stand in for a missing one, so as to find what else is missing.

        The roll is listed as missing, unless an earlier guess for the character puts it in doubt.
        No guess is ever kept.
        """
        doubt = self.ledger.doubt.get(slot.who)
        is_first = doubt is None or doubt.position > self._here.position
        if is_first:
            doubt = self.ledger.doubt[slot.who] = self._here
        # A second save in the same step is sure to come, though its modifiers are not sure.
        is_sure_to_come = doubt == self._here and call.stakes and call.roll.ordinal == 1
        if is_first or is_sure_to_come:
            blank = self.new_die(call, slot, attempt)
            self.ledger.missing.append(Missing(self.allocator.explained(call), blank, is_first))
        return passing_guess(call, slot)

    def new_die(
        self,
        call: Call,
        slot: Slot,
        attempt: int,
        face: int | None = None,
        origin: Origin = "table",
    ) -> Rolled:
        return Rolled(
            day_id=slot.day_id,
            who=slot.who,
            roll=slot.roll,
            die=slot.die,
            face=face,
            origin=origin,
            attempt=attempt,
            chosen=attempt > 0,
            late=self.late,
            about=call.about,
            secret=call.secret,
            cover=call.cover,
        )

    def _names(self, id: str) -> list[str]:
        """Their name then and today, as an exported sheet spells it too, and its own words."""
        known = filter(None, (state.characters.get(id) for state in (self._then, self._today)))
        whole = [name_key(name) for who in known for name in (who.name, visible(who.name))]
        if all(name.isalnum() for name in whole):
            return whole
        return whole + own_words(tuple((self._then.names | self._today.names).items()))[id]


def with_face(die: Rolled, face: int | Result) -> Rolled:
    """The same die, with a face or a result that somebody typed."""
    if isinstance(face, int):
        return die.model_copy(update={"face": face, "reported": None, "origin": "table"})
    return die.model_copy(update={"face": None, "reported": face, "origin": "reported"})


def face_of_die(id: int, die: Rolled, call: Call) -> Face:
    """The die with that ID, as the rules get it."""
    return Face(id, call.roll, die.face, die.reported, die.origin, die.late, die.entered_by)
