"""A change to the order of play, before it has been carried through."""

from collections.abc import Sequence
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.events.record import CorrectionKind, Rolled
from journal.rules.allocating import FaceSource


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


class Edit(NamedTuple):
    """`first` is the first step that it touches, and `then` the state just before that."""

    justification: Justification
    first: Step
    then: GameState
    added: Sequence[Step] = ()
    removed: frozenset[int] = frozenset()
    swap: DieSwap | None = None
