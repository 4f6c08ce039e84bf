"""Decides deeds in the order of play, and gives each roll its slot and its name."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from journal.aggregates.campaign import GameState, day_id_opened_by
from journal.aggregates.steps import Step, advance
from journal.dice import notation
from journal.dice.slots import Call, Face, RollBefore, Slot, blank_face
from journal.errors import Impossible, Refused
from journal.events import deeds
from journal.events.outcomes import Judged, Read
from journal.events.record import Corrected, HeldSlot, Rolled
from journal.roll_name import RollName
from journal.rules.decide import decide
from journal.rules.in_force import RulesCache
from journal.sentences import say

FaceSource = Callable[[Call, Slot], Face]
"""Gives the face for a slot. The call has the name that the roll is shown by."""

# The GM chooses how many of these a day has, so each keeps its own dice when another goes.
# All other rolls are simply counted in the order of play.
_KEEP_THEIR_SLOTS = (deeds.Exposed, deeds.Treated, deeds.InfectionRuled)
_DAYS_REMEMBERED = 4


class _Day:
    """By character and roll: the deed that has each slot of one day, and each name shown."""

    def __init__(self) -> None:
        self.slots: dict[tuple[str, RollName], int] = {}
        self.names: dict[tuple[str, RollName], int] = {}


class SlotAllocator:
    """The dice that `decide` sees. It stands between the rules and a source of faces.

    `belongs_to_other_side` says if a slot's die is secret where the call is public, or the reverse.
    """

    def __init__(
        self,
        rules_cache: RulesCache,
        source: FaceSource,
        belongs_to_other_side: Callable[[Call, Slot], bool] = lambda call, slot: False,
    ) -> None:
        self._rules_cache, self._source = rules_cache, source
        self._belongs_to_other_side = belongs_to_other_side
        self.in_use: dict[Slot, Face] = {}
        self._days: dict[str, _Day] = {}
        self._day_ids: dict[int, str] = {}
        self._deed = 0
        self._keeps_slots = False
        self._held: list[HeldSlot] = []
        self._ahead: set[int] = set()  # deeds that have their names before their turn
        self._made: dict[str, list[tuple[Call, Face]]] = {}  # by character, in this step

    def decide(self, state: GameState, step: Step) -> tuple[Step, GameState]:
        """The step with fresh outcomes, and the state after it. Raises `Impossible`."""
        deed = step.deed
        if type(deed) is Corrected:
            return step, state
        self._deed, self._day_ids = step.id, {state.day: state.day_id}
        if type(deed) is deeds.DawnBroke:
            self._day_ids[state.day + 1] = day_id_opened_by(deed, state)
        self._ahead.discard(step.id)
        self._keeps_slots = isinstance(deed, _KEEP_THEIR_SLOTS)
        self._held, self._made = [], {}
        if step.outcomes or step.held:
            # A deed from a day that was taken out brings its dice along.
            held = slots_held(step)
            self._held = [h for h in held if self._keeps_slots or h.day_id != state.day_id]
        if self._held:
            self.release(step)
        try:
            outcomes, after = decide(state, deed, step.id, self._rules_cache.rules(state), self)
        except Impossible:
            self.release(step)
            raise
        return step.with_outcomes(outcomes), after

    def roll(self, call: Call) -> Face:
        """Gives the call its slot and its name, and returns the face in that slot."""
        day_id = self._day_ids[call.day]
        day = self._days.get(day_id) or self._day(day_id)
        held = self._take_held(call) if self._held else None
        slot = self._slot_for(call, day_id, day, held)
        name = held.shown_as if held else call.roll
        if (call.who, name) in day.names:
            name = next(n for n in call.roll.series() if (call.who, n) not in day.names)
        day.names[call.who, name] = self._deed
        if name != call.roll:
            call = call._replace(roll=name)
        try:
            face = self.in_use.get(slot) or self._source(call, slot)
        except Refused as refusal:
            if call.secret:
                refusal.mark_secret()
            raise
        if face.is_blank:  # it is not one of the day's rolls
            del day.names[call.who, name]
        else:
            self._made.setdefault(call.who, []).append((call, face))
        if slot.roll != name or slot.day_id != str(call.day):
            return face._replace(roll=name, home=(slot.day_id, slot.roll))
        return face

    def explained(self, call: Call) -> Call:
        """The call in hand, with the rolls that its character has made so far in this step."""
        rolls: list[RollBefore] = []
        for made, face in self._made.get(call.who, ()):
            rolls.append(_with_second(rolls.pop(), face) if made.second else _first(made, face))
        return call._replace(after=tuple(rolls))

    def rolls_before(self, call: Call) -> int:
        """How many rolls its character has made that day before the one in hand."""
        names = self._days[self._day_ids[call.day]].names.items()
        return sum(who == call.who and deed not in self._ahead for (who, _), deed in names) - 1

    def keep(self, step: Step, day_id: str, rolls: Iterable[Read] | None = None) -> None:
        """Lets a step, of the day with that ID, keep the slots and names that it has."""
        self._ahead.discard(step.id)
        for read in step.rolls if rolls is None else rolls:
            slot = slot_of(read)
            self._day(slot.day_id).slots.setdefault((read.who, slot.roll), step.id)
            shown_on = slot.day_id if isinstance(step.deed, deeds.Turning) else day_id
            self._day(shown_on).names.setdefault((read.who, read.roll), step.id)

    def release(self, step: Step) -> None:
        """Frees the slots and names that a step has."""
        for day in self._days.values():
            for taken in (day.slots, day.names):
                for key in [key for key, deed in taken.items() if deed == step.id]:
                    del taken[key]

    def by_day(self, steps: Iterable[Step], day_id: str) -> Iterator[tuple[Step, str]]:
        """Each step with its day's ID, once that day's faces and kept saves have been noted.

        `day_id` serves until the first dawn.
        """
        for number, group in groupby(steps, key=lambda step: step.day):
            day = list(group)
            if isinstance(dawn := day[0].deed, deeds.DawnBroke):
                day_id = dawn.id_of_day(number)
            self.in_use = {slot_of(read): face_of(read) for step in day for read in step.rolls}
            for step in day:
                if isinstance(step.deed, _KEEP_THEIR_SLOTS):
                    self.keep(step, day_id, filter(_is_part_of_a_save, step.rolls))
                    self._ahead.add(step.id)
            for step in day:
                yield step, day_id

    def _slot_for(self, call: Call, day_id: str, day: _Day, held: HeldSlot | None) -> Slot:
        """Takes the slot that the deed holds, or else the day's first free one for that roll."""
        who = call.who
        if held and held.day_id != day_id:
            return Slot(held.day_id, who, held.roll, call.die)
        slot = Slot(day_id, who, held.roll if held else call.roll, call.die)
        if (who, slot.roll) in day.slots or (self._keeps_slots and not held):
            slots = (slot._replace(roll=roll) for roll in call.roll.series())
            slot = next(slot for slot in slots if self._is_free(call, slot, day))
        day.slots[who, slot.roll] = self._deed
        return slot

    def _is_free(self, call: Call, slot: Slot, day: _Day) -> bool:
        if (slot.who, slot.roll) in day.slots:
            return False
        # Or a secret exposure could use up a public face that the GM did not like.
        return not (self._keeps_slots and self._belongs_to_other_side(call, slot))

    def _take_held(self, call: Call) -> HeldSlot | None:
        """The deed's next held slot for a roll of this kind, if it has one left."""
        for held in self._held:
            if held.roll.first == call.roll:
                self._held.remove(held)
                return held
        return None

    def _day(self, day_id: str) -> _Day:
        if day_id not in self._days:
            if len(self._days) >= _DAYS_REMEMBERED:
                oldest = next(id for id in self._days if id not in self._day_ids.values())
                del self._days[oldest]
            self._days[day_id] = _Day()
        return self._days[day_id]


def slots_held(step: Step) -> tuple[HeldSlot, ...]:
    """The slots that a deed has, or had before it lapsed. A dusk or dawn holds none."""
    if isinstance(step.deed, deeds.Turning):
        return ()
    rolled = [HeldSlot(slot_of(r).day_id, slot_of(r).roll, r.roll) for r in step.rolls]
    return tuple(rolled) or step.held


def slot_of(roll: Read | Rolled) -> Slot:
    """The slot that a die is recorded in."""
    if isinstance(roll, Rolled):
        return Slot(roll.day_id, roll.who, roll.roll, roll.die)
    day_id, name = roll.home or (str(roll.day), roll.roll)
    return Slot(day_id, roll.who, name, roll.die)


def face_of(read: Read) -> Face:
    """The face that an outcome read, as the dice gave it."""
    reported = read.result if isinstance(read, Judged) and read.face is None else None
    name = slot_of(read).roll if read.home else read.roll
    return Face(read.id, name, read.face, reported, read.origin, read.late, read.entered_by)


def _is_part_of_a_save(read: Read) -> bool:
    return isinstance(read, Judged) or read.is_second_die


class Disagreement(NamedTuple):
    step: Step
    before: GameState
    problem: str


def rejudged(
    state: GameState, steps: Iterable[Step], rules_cache: RulesCache
) -> Iterator[tuple[Step, GameState, Disagreement | None]]:
    """Each step, the state that it leaves, and how today's engine differs, given the same dice."""
    allocator = SlotAllocator(rules_cache, _no_new_die)
    for step, day_id in allocator.by_day(steps, state.day_id):
        before, problem = state, ""
        if step.state != "retracted":
            try:
                fresh, state = allocator.decide(before, step)
                problem = _difference(step, fresh)
            except Impossible as refusal:
                if step.state != "lapsed":
                    problem = say("the rules refuse it. {}", refusal.message)
        if problem:
            allocator.keep(step, day_id)
            state = advance(before, step)
        yield step, state, Disagreement(step, before, problem) if problem else None


def disagreements(
    state: GameState, steps: Iterable[Step], rules_cache: RulesCache
) -> list[Disagreement]:
    return [found for _, _, found in rejudged(state, steps, rules_cache) if found]


def reason_for_lapse(before: GameState, step: Step, rules_cache: RulesCache) -> str:
    """The refusal that the deed meets where it stands. The record keeps no sentences."""
    try:
        SlotAllocator(rules_cache, passing_guess).decide(before, step)
    except Impossible as refusal:
        return refusal.message
    return ""


def _first(call: Call, face: Face) -> RollBefore:
    if face.origin == "guess":
        return RollBefore(call, None, None)
    if call.stakes and face.value and not call.edge:
        return RollBefore(call, face.value, call.stakes.results[face.value])
    return RollBefore(call, face.value, face.reported)


def _with_second(first: RollBefore, second: Face) -> RollBefore:
    """The save, once its other die is in."""
    call = first.call
    if second.origin == "guess" or not (call.stakes and first.face and second.value):
        return RollBefore(call, None, None)
    kept = call.kept(first.face, second.value)
    return RollBefore(call, kept, call.stakes.results[kept])


def passing_guess(call: Call, _: Slot) -> Face:
    """A stand-in for a face that nobody has rolled: one that passes, where any does."""
    passing = call.stakes.needs if call.stakes else None
    return Face(0, call.roll, passing or notation.amount(call.die).faces[-1], None, "guess")


def _no_new_die(call: Call, _: Slot) -> Face:
    if call.idle:
        return blank_face(call)
    raise Impossible(say("The roll {} is missing.", call.roll), "")


def _difference(recorded: Step, fresh: Step) -> str:
    if recorded.state == "lapsed":
        return "it lapsed, but the rules allow it."
    if recorded.outcomes != fresh.outcomes:
        return "its outcomes do not follow from its dice."
    return ""
