"""What the rules ask of the dice, what comes back, and the two ways in which the program rolls."""

import hashlib
import hmac
from collections.abc import Callable
from itertools import count
from random import SystemRandom
from typing import NamedTuple, Protocol

from journal.dice.notation import amount
from journal.events.base import Modifier
from journal.roll_name import RollName
from journal.shapes import EnteredBy, Origin, Result

PASSED = ("success", "breakthrough")
BY_THE_PROGRAM, BY_HAND = ("journal", "sealed"), ("table", "reported")
"""The origins of a face."""


class Slot(NamedTuple):
    """Where a face belongs. It holds no modifier and no day's number, so no correction moves it."""

    day_id: str
    who: str
    roll: RollName
    die: str


class Face(NamedTuple):
    """A recorded die, under the name that its roll is shown by (`check`, `catch/rashes#2`).

    `home` is its slot's day and roll, where those are not the day's number and that name.
    """

    id: int
    roll: RollName
    value: int | None
    reported: Result | None
    origin: Origin
    late: bool = False
    entered_by: EnteredBy = "gm"
    home: tuple[str, RollName] | None = None

    @property
    def is_blank(self) -> bool:
        """Whether nobody rolled it, as an `idle` call allows."""
        return self.value is None and self.reported is None


class Stakes(NamedTuple):
    """A save, worked out for every face before any is seen."""

    target: int
    under: bool
    results: dict[int, Result]
    bands: tuple[Result, ...]  # the results that this save has
    needs: int | None  # the worst face that passes
    chance: float


class RollBefore(NamedTuple):
    """A character's roll earlier in the same step. One that is only a guess has no `face`.

    An amount has no `result`, and nor has a save until both of its dice are in.
    """

    call: "Call"
    face: int | None
    result: Result | None

    @property
    def is_a_guess(self) -> bool:
        return self.face is None and self.result is None


class Call(NamedTuple):
    """A roll that the rules call for. It has `stakes` if it is a save, and not an amount."""

    day: int
    who: str
    roll: RollName
    die: str
    about: str | None = None  # the disease
    secret: bool = False
    stakes: Stakes | None = None
    modifiers: tuple[Modifier, ...] = ()
    catching: bool = False  # it is a save against catching a disease
    second: bool = False  # it is the other die of an advantage or disadvantage
    edge: int = 0  # 1 for advantage, -1 for disadvantage
    cover: bool = False
    healer: str | None = None  # whose penalties it has, if not the patient's
    idle: bool = False  # the players know that no face can do anything, so they are not asked
    after: tuple[RollBefore, ...] = ()  # it is set only where somebody is asked for the face

    def kept(self, first: int, second: int) -> int:
        """Which of two faces counts, with advantage or disadvantage."""
        keeps_higher = (self.edge > 0) != bool(self.stakes and self.stakes.under)
        return max(first, second) if keeps_higher else min(first, second)

    @property
    def bands(self) -> tuple[Result, ...]:
        """The results that may be reported in place of a face."""
        return self.stakes.bands if self.stakes and not self.second else ()


def blank_face(call: Call) -> Face:
    return Face(0, call.roll, None, None, "table")


class Dice(Protocol):
    def roll(self, call: Call) -> Face: ...


Thrower = Callable[[int], int]
"""Takes a number of sides, and gives a face."""

_system = SystemRandom()


def system_die(sides: int) -> int:
    return _system.randrange(sides) + 1


def throw(die: str, one: Thrower) -> int:
    dice, sides, _ = amount(die)
    return one(sides) if dice == 1 else sum(one(sides) for _ in range(dice))


def commitment(secret: str) -> str:
    """The hash that the players are given in advance, to hold the GM to a secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


def sealed_text(slot: Slot, attempt: int) -> str:
    """What a player types to check a sealed roll."""
    return f"{slot.day_id}:{slot.who}:{slot.roll}:{slot.die}:{attempt}"


def sealed_die(secret: str, phrase: str, text: str) -> Thrower:
    """A die whose faces follow from the key and the slot. It skips numbers that would bias it."""
    key = f"{secret}:{phrase}".encode()
    digests = (hmac.digest(key, f"{text}:{n}".encode(), "sha256") for n in count())
    numbers = (int.from_bytes(digest) for digest in digests)
    return lambda sides: next(n for n in numbers if n < 2**256 - 2**256 % sides) % sides + 1
