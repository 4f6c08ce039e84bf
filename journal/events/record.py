"""Events about the record itself: entries, dice, keys, undo and correction."""

from typing import Literal

from journal.events.base import Deed, Event, Text
from journal.shapes import DeedState, Origin, Result

EntryKind = Literal["new", "play", "correction", "undo", "redo", "key", "kept"]
CorrectionKind = Literal["backdate", "amend", "retract", "fix-roll", "reroll"]


class Opened(Event):
    """Starts an entry. One that only keeps faces (`kept`) borrows the next entry's number."""

    kind = "opened"
    entry: int
    purpose: EntryKind
    day: int
    engine: int
    at: str
    salt: str


class Closed(Event):
    """`rows` has 16 bits of each row's CRC: no proof, but enough to name a row that was altered."""

    kind = "closed"
    hash: str
    rows: str


class Rolled(Event):
    """A face in a slot. One that is `chosen` counts only while a correction points to it.

    A sealed face names the event of its `key`, and the text that was `sealed` under it.
    """

    kind = "rolled"
    day: int
    who: str
    roll: str
    die: str
    face: int | None
    origin: Origin
    reported: Result | None = None
    attempt: int = 0
    chosen: bool = False
    late: bool = False
    about: str | None = None
    secret: bool = False
    key: int | None = None
    sealed: str | None = None


class Masked(Event):
    """Undo, or with `undone` false, redo."""

    kind = "masked"
    entries: tuple[int, ...]
    undone: bool


class Redecided(Event):
    """Voids a deed's earlier outcomes. The outcomes that follow replace them.

    `held` names the slots that the deed keeps while it rolls nothing.
    """

    kind = "redecided"
    deed: int
    day: int
    place: str
    entry: int
    state: DeedState
    reason: str = ""
    held: tuple[str, ...] = ()


class Corrected(Deed):
    """A correction, pinned in the order of play beside what it changed.

    `old` and `new` are the ids of the deeds or dice. `about` lists the diseases that it touches,
    and `secret` says that it touches a secret deed.
    """

    kind = "correction"
    how: CorrectionKind
    why: Text
    day: int
    place: str
    what: str
    old: int | None = None
    new: int | None = None
    who: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    secret: bool = False
    let_stand: bool = False
    changes: tuple[str, ...] = ()


class KeyMade(Event):
    """The key for sealed dice from here on. Adding the phrase records it again."""

    kind = "key-made"
    secret: str
    phrase: str = ""


class KeyRevealed(Event):
    kind = "key-revealed"
    secret: str
    phrase: str = ""
