"""Deciding a deed in the order of play: names each slot, and keeps the faces in use."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step, advance
from journal.dice.slots import Call, Face, Slot, with_ordinal, without_ordinal
from journal.errors import Impossible
from journal.events.deeds import Exposed, Treated
from journal.events.outcomes import Judged, Read
from journal.events.record import Corrected, Rolled
from journal.rules.decide import decide
from journal.rules.in_force import RulesCache

Source = Callable[[Call, Slot], Face]
_KEEP_THEIR_ORDINAL = (Exposed, Treated)


class Referee:
    """Stands between `decide` and a source of faces."""

    def __init__(self, shelf: RulesCache, source: Source) -> None:
        self._shelf, self._source = shelf, source
        self.in_use: dict[Slot, Face] = {}
        self._taken: dict[int, dict[tuple[str, str], int]] = {}
        self._deed = 0
        self._own: list[str] = []

    def judge(self, state: GameState, step: Step) -> tuple[Step, GameState]:
        """The step with fresh outcomes, and the state after it. Raises `Impossible`."""
        if type(step.deed) is Corrected:
            return step, state
        self._deed, self._own = step.id, list(slots_held(step))
        try:
            outcomes, after = decide(state, step.deed, step.id, self._shelf.rules(state), self)
        except Impossible:
            self.release(step)
            raise
        if self._own:
            self.release(step, self._own)
        return Step(*step[:6], outcomes), after

    def roll(self, call: Call) -> Face:
        day, who, roll = call[:3]
        if (taken := self._taken.get(day)) is None:
            taken = self._open(day)
        name, ordinal = roll, 1
        if self._own and (own := next((n for n in self._own if without_ordinal(n) == roll), None)):
            self._own.remove(own)
            if taken.get((who, own), self._deed) == self._deed:
                name = own
                taken.pop((who, own), None)
        while (who, name) in taken:
            name, ordinal = with_ordinal(roll, ordinal), ordinal + 1
        taken[who, name] = self._deed
        slot = Slot(day, who, name, call.die)
        return self.in_use.get(slot) or self._source(call, slot)

    def note(self, step: Step) -> None:
        """The step keeps the slots that it has."""
        for roll in step.rolls:
            self._open(roll.day)[roll.who, roll.roll] = step.id

    def release(self, step: Step, only: Iterable[str] | None = None) -> None:
        for taken in self._taken.values():
            for key, deed in list(taken.items()):
                if deed == step.id and (only is None or key[1] in only):
                    del taken[key]

    def by_day(self, steps: Iterable[Step]) -> Iterator[Step]:
        """The steps, having first noted each day's faces and the slots that its deeds keep."""
        for _, group in groupby(steps, key=lambda step: step.day):
            day = list(group)
            self.in_use = {slot_of(r): face_of(r) for step in day for r in step.rolls}
            for step in day:
                if isinstance(step.deed, _KEEP_THEIR_ORDINAL):
                    for roll in step.rolls:
                        if roll.roll in slots_held(step):
                            self._open(roll.day)[roll.who, roll.roll] = step.id
            yield from day

    def _open(self, day: int) -> dict[tuple[str, str], int]:
        self._taken.pop(day - 3, None)
        return self._taken.setdefault(day, {})


def slots_held(step: Step) -> tuple[str, ...]:
    """An exposure keeps its `#2` when an earlier one goes. Timers are simply counted in order."""
    if not isinstance(step.deed, _KEEP_THEIR_ORDINAL):
        return ()
    saves = [r.roll for r in step.rolls if isinstance(r, Judged) or "/2nd" in r.roll]
    return tuple(saves) or step.held


def slot_of(roll: Read | Rolled) -> Slot:
    return Slot(roll.day, roll.who, roll.roll, roll.die)


def face_of(roll: Read) -> Face:
    reported = roll.result if isinstance(roll, Judged) and roll.face is None else None
    return Face(roll.id, roll.roll, roll.face, reported, roll.origin, roll.late)


def disagreements(
    state: GameState, steps: Iterable[Step], shelf: RulesCache
) -> Iterator[tuple[Step, str]]:
    """Where today's engine, given the same dice, would decide otherwise than the record."""

    def unrolled(_: Call, slot: Slot) -> Face:
        raise Impossible(f"The roll {slot.roll} is missing.", "")

    referee = Referee(shelf, unrolled)
    for step in referee.by_day(steps):
        if step.state == "retracted":
            continue
        try:
            fresh, after = referee.judge(state, step)
            problem = _difference(step, fresh)
        except Impossible as refusal:
            problem = "" if step.state == "lapsed" else f"the rules refuse it. {refusal.message}"
            after = state
        if problem:
            yield step, problem
            referee.note(step)
        state = advance(state, step) if problem else after


def _difference(recorded: Step, fresh: Step) -> str:
    if recorded.state == "lapsed":
        return "it lapsed, but the rules allow it."
    return (
        "" if recorded.outcomes == fresh.outcomes else "its outcomes do not follow from its dice."
    )
