"""What the rules ask of the dice, and what comes back."""

import re
from typing import NamedTuple, Protocol

from journal.dice.notation import amount
from journal.errors import ImpossibleFace
from journal.shapes import Modifier, Origin, Result
from journal.text import brief, listed

PASSED = ("success", "breakthrough")
_REPORTED: dict[str, Result] = {
    "pass": "success",
    "success": "success",
    "fail": "failure",
    "failure": "failure",
    "breakthrough": "breakthrough",
    "critical success": "breakthrough",
    "catastrophic": "catastrophic",
    "critical failure": "catastrophic",
}


class Slot(NamedTuple):
    """Where a face belongs. Never a modifier or a log position, so a correction cannot move it."""

    day: int
    who: str
    roll: str
    die: str


class Face(NamedTuple):
    """A recorded die, under the name of its slot (`check`, `catch/rashes#2`)."""

    id: int
    roll: str
    value: int | None
    reported: Result | None
    origin: Origin
    late: bool = False


class Stakes(NamedTuple):
    """A save, worked out for every face before any is seen."""

    target: int
    under: bool
    results: dict[int, Result]
    bands: tuple[Result, ...]
    needs: int | None
    chance: float


class Call(NamedTuple):
    """The rules call for a roll. An amount has no stakes."""

    day: int
    who: str
    roll: str
    die: str
    about: str | None = None
    secret: bool = False
    stakes: Stakes | None = None
    modifiers: tuple[Modifier, ...] = ()
    catching: bool = False
    second: bool = False
    edge: int = 0

    @property
    def bands(self) -> tuple[Result, ...]:
        """The results that may be reported in place of a face."""
        return self.stakes.bands if self.stakes and not self.second else ()


class Dice(Protocol):
    def roll(self, call: Call) -> Face: ...


def without_ordinal(roll: str) -> str:
    return roll.partition("#")[0]


def ordinal_of(roll: str) -> int:
    return int(roll.partition("#")[2] or 1)


def with_ordinal(roll: str, ordinal: int) -> str:
    return roll if ordinal == 1 else f"{roll}#{ordinal}"


def parse_face(text: str | int) -> int | Result | None:
    """A number or a reported result, or None if it is neither."""
    word = str(text).strip().lower()
    if number := re.fullmatch(r"\+?([0-9]{1,7})(?:[.,]0+)?", word):
        return int(number[1])
    return _REPORTED.get(word.replace("-", " "))


def read_face(text: str | int, die: str, bands: tuple[Result, ...], where: str) -> int | Result:
    """A face that this die has, or a result that this save has."""
    face, faces = parse_face(text), amount(die).faces
    if face == 0 and die in ("d10", "d100"):
        face = faces[-1]
    if face is None or (face not in faces and face not in bands):
        words = f", or the result: {listed(bands, 'or')}" if bands else ""
        raise ImpossibleFace(
            where,
            f"a {die} cannot show {brief(text)}.",
            f"Give a number from {faces[0]} to {faces[-1]}{words}.",
        )
    return face
