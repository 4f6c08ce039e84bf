"""What a command did or would do, as data. The read side puts it into words."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice.slots import Call
from journal.events.base import Deed
from journal.events.deeds import Hid
from journal.events.record import Corrected, KeyRevealed, Rolled
from journal.rules.in_force import Rules
from journal.rules.slot_allocator import Disagreement
from journal.store.chain import Seal

MOST_STEPS_TOLD = 200


class Missing(NamedTuple):
    """A face that nobody has given. Only a character's first has modifiers that are sure."""

    call: Call
    blank: Rolled
    is_first: bool


class Doubt(NamedTuple):
    """The step in which all that is known of a character ends.

    It ends at their missing roll, or at the step's start if it is `caught` from another's doubt.
    """

    day: int
    position: str
    caught: bool = False


class Reused(NamedTuple):
    id: int
    call: Call
    die: Rolled


class PlayedStep(NamedTuple):
    step: Step
    before: GameState
    after: GameState


class ChangedStep(NamedTuple):
    """`old` is None for a deed that the correction adds."""

    old: Step | None
    new: Step
    lapse: str = ""  # the refusal that the deed now meets


@dataclass
class Corrections:
    """A transaction's corrections, gathered so that they can be shown together.

    An undo or a redo is compared in the same way, with nothing `made`.
    """

    before: GameState
    after: GameState
    let_stand: bool
    made: list[Corrected] = field(default_factory=list)
    changed: dict[int, ChangedStep] = field(default_factory=dict)
    missing: list[Missing] = field(default_factory=list)
    doubt: dict[str, Doubt] = field(default_factory=dict)
    notes: dict[int, Step] = field(default_factory=dict)  # those in the days decided again
    by_engine: list[Disagreement] = field(default_factory=list)

    def in_order_of_play(self) -> list[ChangedStep]:
        return sorted(self.changed.values(), key=lambda change: change.new.position)


class StoppedEarly(NamedTuple):
    played: int
    asked: int


class MisspeltStat(NamedTuple):
    stat: str
    nearest: str


class RulesChanged(NamedTuple):
    """A change of rulebooks, made where the state is `state`. One that `confirms` needs a yes."""

    before: Rules
    after: Rules
    state: GameState
    confirms: bool = False


class PhraseAdded(NamedTuple):
    phrase: str


class PhraseMissing(NamedTuple):
    """The sealed dice in use have yet to get the players' phrase."""


class EntryMasked(NamedTuple):
    entry: int  # 0 for the players
    day: int
    deeds: list[Deed]
    undone: bool
    names: dict[str, str]


class Remark(NamedTuple):
    """What the reader of a file had to say of it."""

    text: str


Notice = StoppedEarly | MisspeltStat | PhraseAdded | PhraseMissing | EntryMasked | Remark


@dataclass
class WriteResult:
    """`basis` names the record before the command. `entry` is its own last, unless it was dry.

    `public` is the players' twin of it. Plain play has none, since each step is filtered as told.
    """

    state: GameState
    basis: str = ""
    entry: int | None = None
    steps: deque[PlayedStep] = field(default_factory=lambda: deque(maxlen=MOST_STEPS_TOLD))
    steps_played: int = 0
    corrections: Corrections | None = None
    undos: list[Corrections] = field(default_factory=list)  # and redos
    missing: list[Missing] = field(default_factory=list)
    waiting: list[Step] = field(default_factory=list)  # in a dry run, those that miss faces
    doubt: dict[str, Doubt] = field(default_factory=dict)
    reused: list[Reused] = field(default_factory=list)
    replaced: list[Reused] = field(default_factory=list)  # dice that a typed face takes over from
    notices: list[Notice] = field(default_factory=list)
    commitment: str | None = None
    revealed: KeyRevealed | None = None
    seal: Seal | None = None
    rule_changes: list[RulesChanged] = field(default_factory=list)
    stat_blocks: list[Any] = field(default_factory=list)
    script_line: str = ""  # where a script had got to
    public: "WriteResult | None" = None

    @property
    def replacements(self) -> list[RulesChanged]:
        return [change for change in self.rule_changes if change.confirms]

    @property
    def hides_its_own_steps(self) -> bool:
        """Whether a `hide` in a script may reach back over the script's earlier lines."""
        return len(self.steps) > 1 and any(type(one.step.deed) is Hid for one in self.steps)


class Interrupted(Exception):
    """The work cannot go on until somebody answers. It is then done again from the start.

    With no face missing, the question is whether to play on.
    """

    def __init__(self, so_far: WriteResult) -> None:
        super().__init__()  # or else the whole state would be its text
        self.so_far = so_far
