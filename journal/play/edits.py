"""A change to the order of play, before it has been carried through."""

from collections.abc import Sequence
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.events.deeds import DawnBroke
from journal.events.record import CorrectionKind, Rolled
from journal.rules.allocating import FaceSource

_FIELDS_THAT_NAME_A_DAY = ("day", "since")


class Justification(NamedTuple):
    how: CorrectionKind
    why: str
    let_stand: bool


class DieSwap(NamedTuple):
    """A die in use, its day's number, and where its successor comes from."""

    id: int
    die: Rolled
    day: int
    source: FaceSource


class Renumbering(NamedTuple):
    """Days after `last_unchanged` move by `shift`. One that is taken out becomes the day before."""

    last_unchanged: int
    shift: int

    def number(self, day: int) -> int:
        return day if day <= self.last_unchanged else max(self.last_unchanged, day + self.shift)

    def moved(self, step: Step) -> Step:
        """The step on its new day, with each day that its deed names. Its outcomes are the old."""
        if step.day <= self.last_unchanged:
            return step
        deed, revised = step.deed, dict(step.revised or {})
        if isinstance(deed, DawnBroke):
            revised["day_id"] = deed.id_of_day(step.day)
        for field in _FIELDS_THAT_NAME_A_DAY:
            if (day := getattr(deed, field, None)) is not None:
                revised[field] = self.number(day)
        if revised:
            deed = deed.model_copy(update=revised)
        return step._replace(day=self.number(step.day), deed=deed, revised=revised or None)


class Edit(NamedTuple):
    """`first` is the first step that it touches, and `then` the state just before that."""

    justification: Justification
    first: Step
    then: GameState
    added: Sequence[Step] = ()
    removed: frozenset[int] = frozenset()
    swap: DieSwap | None = None
    renumbering: Renumbering | None = None
