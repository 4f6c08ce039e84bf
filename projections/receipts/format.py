"""What a receipt holds, and how it is hashed. `checker.html` says the same in JavaScript.

Pages are stored as they were written, so a change here needs a new `RECEIPT_FORMAT`.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Final, Literal, NamedTuple

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict  # pydantic takes no other before Python 3.12

from journal.shapes import EnteredBy, Result

RECEIPT_FORMAT: Final = "ague-receipt-1"
_ROLL_HASH_LENGTH = 8
# A character's ID may have colons of its own. The other parts have none.
_SLOT = re.compile(
    r"([0-9+]+):(.+):([^:#]+)(?:#([1-9][0-9]{0,5}))?:([1-9][0-9]{0,2})?d([1-9][0-9]{0,3})",
    re.DOTALL,
)


class Band(TypedDict):
    """The result for margins up to `most`, above the band before."""

    result: Result
    most: int | None


class Natural(TypedDict):
    face: int
    effect: Result | Literal["better", "worse"]


class Scale(TypedDict):
    """How the saves of one name are read."""

    roll: str
    under: bool
    bands: list[Band]
    naturals: list[Natural]


class Modifier(TypedDict):
    source: str
    value: int


class Edge(TypedDict):
    kind: Literal["advantage", "disadvantage"]
    second: str | None  # the slot of the other die
    kept: int


class Save(TypedDict):
    """A roll-under's modifiers are in its target already."""

    scale: int  # its place among the page's scales
    edge: Edge | None
    modifiers: list[Modifier]
    total: int | None
    target: int


class Sealing(TypedDict):
    commitment: str
    with_phrase: bool
    text: str


class Roll(TypedDict):
    """What a slot holds from here on. Its `hash` is no proof, but names a roll that was edited."""

    slot: str
    day: int
    character: str
    face: int | None
    origin: Literal["table", "reported", "journal", "sealed"]
    by: EnteredBy
    sealed: Sealing | None
    used: bool
    save: Save | None
    result: Result | None
    hash: str


class Correction(TypedDict):
    """`day` is the earliest that it reaches, and `slot` is one that it gives another face."""

    kind: str
    day: int
    slot: str | None
    text: str


class Key(TypedDict):
    commitment: str
    phrase: str
    secret: str | None


class Page(TypedDict):
    session: int
    day: int
    previous: str
    keys: list[Key]
    corrections: list[Correction]
    scales: list[Scale]
    rolls: list[Roll]
    hash: str


@with_config(ConfigDict(strict=True, extra="forbid"))
class Receipt(TypedDict):
    format: Literal["ague-receipt-1"]
    pages: list[Page]


class SlotParts(NamedTuple):
    """`4:mara:catch/rashes#2:d20`, taken apart."""

    day_id: str
    who: str
    roll: str
    ordinal: int
    dice: int
    sides: int


def parts_of(slot: str) -> SlotParts | None:
    found = _SLOT.fullmatch(slot)
    if found is None:
        return None
    day_id, who, roll, ordinal, dice, sides = found.groups()
    return SlotParts(day_id, who, roll, int(ordinal or 1), int(dice or 1), int(sides))


def as_json(value: object, sort_keys: bool = False) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys)


def hash_of(value: Mapping[str, object]) -> str:
    """Over all but its own `hash`, with the keys in order, so that its layout does not matter."""
    rest = {key: item for key, item in value.items() if key != "hash"}
    return hashlib.sha256(as_json(rest, sort_keys=True).encode()).hexdigest()


def hash_of_roll(roll: Roll) -> str:
    return hash_of(roll)[:_ROLL_HASH_LENGTH]


def name_of(roll: Roll) -> str:
    """As people name it: `3:Mara:check`."""
    return f"{roll['day']}:{roll['character']}:{roll_in(roll['slot'])}"


def roll_in(slot: str) -> str:
    """With its ordinal. It is the last part but one."""
    without_die = slot.rpartition(":")[0]
    return without_die.rpartition(":")[2]
