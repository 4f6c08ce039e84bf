"""Amounts such as `2d6+1`, and durations such as `1d4 hours`."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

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
        """In seconds."""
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
    unit = UNITS.get(_SHORT.get(word) or _SHORT.get(stem := word.removesuffix("s"), stem))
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
    dice, sides, _ = read = amount(die)
    ways = [1]
    for _ in range(dice):
        sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
    throws = sides**dice
    return {face: count / throws for face, count in zip(read.faces, ways, strict=True)}
