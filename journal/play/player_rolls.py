"""The rolls of the coming dusk or dawn, and the faces that players give for them ahead of it.

What a player is asked is worked out from the players' view alone, so it can tell them no secret.
The true state is consulted only to find the slot in which the turning will look for the face.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice.notation import read_face
from journal.dice.slots import Call, Face, Slot, Thrower, system_die
from journal.errors import Impossible, Refused, Stale
from journal.events.deeds import DawnBroke, DuskFell
from journal.events.record import Rolled
from journal.play.faces import FaceLedger, FaceResolver, GivenFaces, RecordedDie, with_face
from journal.play.unit_of_work import UnitOfWork, keep_dice, next_dawn
from journal.roll_name import RollName
from journal.rules.slot_allocator import SlotAllocator, passing_guess, slot_of
from journal.sentences import say
from journal.shapes import Result
from journal.store.store import Store


class PlayersKnowledge(NamedTuple):
    """What the players know: the present, today's steps, and whether they may see a die."""

    state: GameState
    steps: list[Step]
    shows: Callable[[int, int, Rolled], bool]


class Foreseen(NamedTuple):
    """A call that the turning will make, with its die if it has one yet."""

    call: Call
    slot: Slot
    die: Rolled | None


class Turn(NamedTuple):
    """One dusk or dawn. Only this class spells it, as in `dusk of day 3`, or reads it back."""

    time: str
    day: int

    def __str__(self) -> str:
        return f"{self.time} of day {self.day}"

    @staticmethod
    def parse(text: str) -> "Turn | None":
        found = re.fullmatch("(dusk|dawn) of day ([0-9]{1,9})", text)
        return Turn(found[1], int(found[2])) if found else None

    @staticmethod
    def after(state: GameState) -> "Turn":
        """The one that comes next."""
        return Turn("dawn", state.day + 1) if state.night else Turn("dusk", state.day)


class ComingTurning:
    """The next dusk or dawn, within one transaction. It writes nothing."""

    def __init__(self, store: Store, known: PlayersKnowledge, die: Thrower = system_die) -> None:
        self._store, self._known = store, known
        self._state = store.present()
        self._steps = list(store.steps(self._state.day))
        self._faces = FaceResolver(store, FaceLedger(GivenFaces(), may_draw=True), die, self._state)
        self.name = str(Turn.after(self._state))

    def rolls(self) -> list[Foreseen]:
        """For each character: the rolls made, the one that is due, and those sure to follow."""
        spent = self._slots_in_play()

        def public_die(call: Call, slot: Slot) -> RecordedDie | None:
            for candidate in self._slots_like(slot):
                found = None if candidate in spent else self._faces.recorded_for(call, candidate)
                if found and self._known.shows(found.id, call.day, found.die):
                    spent.add(candidate)
                    return found
            return None

        foreseen = self._rehearse(self._known.state, self._known.steps, public_die)
        return list(_sure_to_come(one for one in foreseen if not one.call.secret))

    def die_for(self, who: str, roll: RollName, face: int | str | None) -> tuple[Rolled, Call]:
        """The die for the character's roll that is due. Without a face, the program rolls it."""
        theirs = [one for one in self.rolls() if one.call.who == who]
        due = next((one for one in theirs if one.die is None), None)
        if due is None or due.call.roll != roll:
            raise _not_due(roll, theirs)
        earlier = [one for one in theirs[: theirs.index(due)] if _alike(one.slot, due.slot)]
        call, slot, recorded = self._true_roll(due, len(earlier))
        if recorded:
            raise Stale("That roll has its face already.", "The GM will tell you what it is.")
        if self._state.dice_of(who) == "table":
            die = with_face(self._faces.new_die(call, slot, 0), _typed(face, call))
        elif face is None:
            die = self._faces.draw(call, slot, 0)
        else:
            raise Refused("Ague rolls these dice.", "Have it roll, or ask the GM for table dice.")
        return die.model_copy(update={"entered_by": "player"}), call

    def _true_roll(self, due: Foreseen, earlier: int) -> Foreseen:
        """The same roll in the true turning, where secret rolls take up slots too."""
        turn = self._rehearse(self._state, self._steps, self._faces.recorded_for)
        alike = [one for one in turn if _alike(one.slot, due.slot) and not one.call.secret]
        if earlier < len(alike):
            return alike[earlier]
        # A secret spares them this roll. To turn the face away would give that secret away.
        taken = self._slots_in_play() | {one.slot for one in turn} | {*self._slots_like(due.slot)}
        slots = (due.slot._replace(roll=name) for name in due.slot.roll.series())
        return Foreseen(due.call, next(slot for slot in slots if slot not in taken), None)

    def _rehearse(
        self, state: GameState, today: list[Step], find: Callable[[Call, Slot], RecordedDie | None]
    ) -> list[Foreseen]:
        """Decides the turning and records nothing. A roll with no die is taken to pass."""
        foreseen = []

        def face(call: Call, slot: Slot) -> Face:
            found = find(call, slot)
            foreseen.append(Foreseen(allocator.explained(call), slot, found.die if found else None))
            if found is None:
                return passing_guess(call, slot)
            return Face(found.id, call.roll, found.die.face, found.die.reported, found.die.origin)

        allocator = SlotAllocator(self._store.rules_cache, face)
        for step in today:
            allocator.keep(step, state.day_id)
        with suppress(Impossible):  # the GM is told why, on closing the turning
            allocator.decide(state, _coming_step(state))
        return foreseen

    def _slots_in_play(self) -> set[Slot]:
        return {slot_of(read) for step in self._steps for read in step.rolls}

    def _slots_like(self, slot: Slot) -> list[Slot]:
        """Those with a die on record that differ from it at most in their ordinal, in order."""
        dice = (found.event for found in self._store.dice(slot.day_id))
        slots = {slot_of(die) for die in dice if isinstance(die, Rolled)}
        alike = [other for other in slots if _alike(other, slot)]
        return sorted(alike, key=lambda other: other.roll.ordinal)


def enter_face(
    work: UnitOfWork,
    known: PlayersKnowledge,
    turn: Turn | None,
    name: str,
    roll: RollName,
    face: int | str | None,
) -> None:
    """Keeps a player's face for their roll that is due, if `turn` is still the one to come."""
    if turn != Turn.after(work.state):
        raise Stale("That turn is over.", "Wait until the GM calls for the next rolls.")
    coming = ComingTurning(work.store, known, work.context.surroundings.die)
    keep_dice(work.store, [coming.die_for(known.state.find(name), roll, face)])


def _coming_step(state: GameState) -> Step:
    if state.night:
        return Step(0, state.day + 1, "", 0, 0, next_dawn(DawnBroke(), state))
    return Step(0, state.day, "", 0, 0, DuskFell())


def _sure_to_come(foreseen: Iterable[Foreseen]) -> Iterator[Foreseen]:
    """Past a character's first missing face, only the first save of each name is sure."""
    waiting: set[str] = set()
    for one in foreseen:
        call = one.call
        is_first_save = call.stakes and not call.second and call.roll.ordinal == 1
        if call.who not in waiting or is_first_save:
            yield one
        if one.die is None:
            waiting.add(call.who)


def _alike(one: Slot, other: Slot) -> bool:
    return one._replace(roll=one.roll.first) == other._replace(roll=other.roll.first)


def _typed(face: int | str | None, call: Call) -> int | Result:
    if face is None:
        raise Refused("These dice are rolled at the table.", "Roll yours, and enter its face.")
    return read_face(face, call.die, (), say("{}", call.roll))


def _not_due(roll: RollName, theirs: list[Foreseen]) -> Stale:
    for one in theirs:
        if one.die and one.call.roll == roll:
            problem = f"That roll has its face already: {one.die.shown}."
            return Stale(problem, "Only the GM can change it.")
    return Stale("That roll is not due now.", "Look again at the rolls that are called for.")
