"""Dice as people write them: `2d6+1`, `1d4 hours`, a face, or `3:Mara:check`."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from journal.calendars.dates import Dates
from journal.errors import ImpossibleFace
from journal.roll_name import RollName
from journal.shapes import Result
from journal.text import brief, listed

MOST_DICE, MOST_SIDES, MOST = 100, 1000, 1_000_000
UNITS = {
    "year": 365 * 86400,
    "month": 30 * 86400,
    "week": 7 * 86400,
    "day": 86400,
    "hour": 3600,
    "minute": 60,
    "round": 6,
    "second": 1,
}
_SHORT = {name[0]: name for name in UNITS} | {"min": "minute", "hr": "hour", "sec": "second"}
_AMOUNT = re.compile(
    r"(?P<dice>[0-9]{0,7}) ?d(?P<sides>[0-9]{1,7}|%)"
    r"(?: ?(?P<signs>[-+−–](?: ?[-+−–])?) ?(?P<plus>[0-9]{1,7}))?"
    r"|(?P<flat>[0-9]{1,7})"
)
_DURATION = re.compile(r"(.{1,30}?)\+? ?([a-z]{1,8})")


class Amount(NamedTuple):
    dice: int
    sides: int
    plus: int

    @property
    def die(self) -> str:
        """What is thrown, without what is added: `d10`, `4d6`."""
        return f"{self.dice if self.dice > 1 else ''}d{self.sides}"

    @property
    def faces(self) -> range:
        return range(self.dice, self.dice * self.sides + 1)


class Duration(NamedTuple):
    amount: Amount
    unit: int

    @property
    def shortest(self) -> int:
        """The least that it can last, in seconds."""
        return (self.amount.dice + self.amount.plus) * self.unit

    @property
    def longest(self) -> int:
        return (self.amount.dice * self.amount.sides + self.amount.plus) * self.unit


@lru_cache(maxsize=1024)
def amount(text: str) -> Amount:
    found = _AMOUNT.fullmatch(" ".join(text.lower().split()))
    if not found:
        raise ValueError("a number, or dice such as d10 or 2d6+1")
    if found["flat"]:
        read = Amount(0, 0, int(found["flat"]))
    else:
        plus = int(found["plus"] or 0)
        if len(re.findall("[-−–]", found["signs"] or "")) == 1:  # `+ -1` takes away, `- -1` adds
            plus = -plus
        read = Amount(int(found["dice"] or 1), int(found["sides"].replace("%", "100")), plus)
        if not (1 <= read.dice <= MOST_DICE and 2 <= read.sides <= MOST_SIDES):
            raise ValueError(f"1 to {MOST_DICE} dice of 2 to {MOST_SIDES:,} sides")
    if abs(read.plus) > MOST:
        raise ValueError(f"a number up to {MOST:,}")
    return read


@lru_cache(maxsize=1024)
def duration(text: str) -> Duration:
    words = " ".join(text.lower().split())
    if words in ("instant", "instantaneous", "immediate", "none"):
        return Duration(Amount(0, 0, 0), 1)
    found = _DURATION.fullmatch(words)
    word = found[2] if found else ""
    singular = word.removesuffix("s")
    unit = UNITS.get(_SHORT.get(word) or _SHORT.get(singular, singular))
    if not found or not unit or not _AMOUNT.fullmatch(found[1]):
        raise ValueError('a duration such as "instant", "3 days", "1+ week" or "1d4 hours"')
    return Duration(amount(found[1]), unit)


def spoken(seconds: int) -> str:
    """A length of time in words: `1 day 2 hours`."""
    parts = []
    for name in ("day", "hour", "minute", "round", "second"):
        number, seconds = divmod(seconds, UNITS[name])
        if number:
            parts.append(f"{number} {name}" if number == 1 else f"{number} {name}s")
    return " ".join(parts) or "no time"


@lru_cache(maxsize=64)
def chances(die: str) -> dict[int, float]:
    """The chance of each total that the dice can show."""
    dice, sides, _ = amount(die)
    ways = [1]  # to throw each total with the dice so far, from the lowest
    for _ in range(dice):
        sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
    throws = sides**dice
    return {face: count / throws for face, count in zip(amount(die).faces, ways, strict=True)}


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


class TypedRoll(NamedTuple):
    """A roll typed as `[DAY:]NAME:ROLL`. `day_and_name` is for a character called `3:Mara`."""

    day: int | None
    name: str
    roll: RollName
    day_and_name: str

    def with_date_read(self, dates: Dates | None, first: int, today: int) -> "TypedRoll":
        """The same roll, with any date at its start turned into a day's number."""
        date, _, name = self.name.partition(":")
        if dates and name and self.day is None and dates.is_date(date):
            return self._replace(day=dates.day(date, first, today), name=name)
        return self


def parse_roll(text: str) -> TypedRoll | None:
    found = re.fullmatch(r"((?:([0-9]{1,9}):)?(.+)):([^:]+)", text, re.DOTALL)
    if found is None:
        return None
    day_and_name, day, name, roll = found.groups()
    return TypedRoll(int(day) if day else None, name, folded_roll(roll), day_and_name)


def folded_roll(roll: str) -> RollName:
    """One spelling for a roll, whatever its letter case and with or without its `#1`."""
    return RollName.parse(roll.strip()).folded()


def parse_face(text: str | int) -> int | Result | None:
    """Reads a face as a number or a reported result, or gives None if it is neither."""
    word = str(text).strip().lower()
    if number := re.fullmatch(r"\+?([0-9]{1,7})(?:[.,]0+)?", word):
        return int(number[1])
    return _REPORTED.get(word.replace("-", " "))


def _sum_of_each(text: str, dice: Amount) -> int | None:
    """The total of `5 6` or `5+6`, if that is one face for each of the dice."""
    each = re.split(r"[\s+,.]+", text.strip())
    if len(each) != dice.dice or not all(re.fullmatch("[0-9]{1,4}", one) for one in each):
        return None
    faces = [int(one) or (dice.sides if dice.sides in (10, 100) else 0) for one in each]
    return sum(faces) if all(1 <= face <= dice.sides for face in faces) else None


def read_face(text: str | int, die: str, bands: tuple[Result, ...], where: str) -> int | Result:
    """Reads a face, and refuses it unless the die has it, or it is a result among `bands`."""
    face, faces = parse_face(text), amount(die).faces
    if face is None:
        face = _sum_of_each(str(text), amount(die))
    if face == 0 and die in ("d10", "d100"):  # these dice show their highest face as 0
        face = faces[-1]
    if face is None or (face not in faces and face not in bands):
        words = f", or the result: {listed(bands, 'or')}" if bands else ""
        if (dice := amount(die).dice) > 1:
            words = f", or all {dice} faces{words}"
        raise ImpossibleFace(
            where,
            f"a {die} cannot show {brief(text)}.",
            f"Give a number from {faces[0]} to {faces[-1]}{words}.",
        )
    return face
