"""What a command did or would do, whom it asks, and what the players are told of it."""

from collections.abc import Callable
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from journal.shapes.party import Due, EnteredBy, Origin, Result, Roll, Scene, Tone


class Change(TypedDict):
    day: int
    character: str | None
    kind: str
    text: str
    tone: Tone
    secret: NotRequired[bool]


class Shift(TypedDict):
    """A character today, before and after. `after` is None while it waits on a roll."""

    character: str
    before: str
    after: str | None
    secret: NotRequired[bool]


class OutdatedNote(TypedDict):
    """A note that names a character whose fate has changed."""

    id: int | None
    day: int
    character: str
    text: str
    secret: NotRequired[bool]


class Preview(TypedDict):
    """What a correction changes. `basis` names the record that it is of, for `expect`.

    `deaths`, `summary` and `party` are the short of it, and `changes` the detail, roll by roll.
    `summary` has the days that move, dying, illness, and the deeds that lapse or count again.
    """

    basis: str
    corrections: list[str]
    deaths: list[Change]
    summary: list[Change]
    changes: list[Change]
    notes: list[OutdatedNote]
    new_rolls: list[Roll]
    party: list[Shift]
    uncertain: list[Due]
    engine: list[str]
    let_stand: bool


class TypedFace(TypedDict):
    """A face that was typed for a roll and is on record, as after an undo."""

    due: Due
    face: str
    by: EnteredBy


class RecordedDeed(TypedDict):
    """`id` is what `amend` and `retract` take."""

    id: int
    deed: str
    character: str | None


class Undoable(TypedDict):
    """What an undo would take back, and a redo bring back, in words.

    If an undo `passes_the_phrase`, the players' phrase was the last thing recorded, and stays.
    """

    undo: str | None
    redo: str | None
    passes_the_phrase: bool


class Report(TypedDict):
    """What a writing command did. A dry run has `missing`, and no `entry`: nor have the players.

    It tells which deeds are `waiting` for those faces, other than dusks and dawns.
    It lists the faces on record that it would use as `typed_before`, or replace as `typed_over`.
    After an undo or a redo, `summary` is what a preview's `deaths` and `summary` would say.
    """

    entry: int | None
    day: int
    phase: Literal["day", "night"]
    scenes: list[Scene]
    notices: list[str]
    preview: NotRequired[Preview]
    summary: NotRequired[list[Change]]
    missing: NotRequired[list[Due]]
    waiting: NotRequired[list[str]]
    typed_before: NotRequired[list[TypedFace]]
    typed_over: NotRequired[list[TypedFace]]
    deeds: NotRequired[list[RecordedDeed]]
    seal: NotRequired[str]
    commitment: NotRequired[str]
    revealed: NotRequired[dict[str, str]]
    diseases: NotRequired[list[dict[str, Any]]]


Progress = Callable[[int, int], None]
"""Told how much of long work is done, and how much there is."""


class Prompter(Protocol):
    """Somebody to ask. The campaign's file is never locked while they think."""

    def tell(self, scenes: list[Scene]) -> None:
        """What has happened up to the question."""

    def face(self, due: Due, problem: str | None) -> str:
        """The face of a die. `problem` says what was wrong with the last answer."""

    def confirm(self, preview: Preview) -> bool:
        """Whether to make a correction."""

    def carry_on(self) -> bool:
        """Whether to go on with `day`, now that someone is worse."""


NewsKind = Literal["play", "correction", "let-stand", "undo", "redo", "reveal"]


class NewsItem(TypedDict):
    """One entry, as the players are told of it.

    Play runs from `first_day` to `day`, and `scenes` holds at most its last week.
    `summary` is what came of a correction, an undo or a redo.
    """

    kind: NewsKind
    first_day: int
    day: int
    text: str
    why: str | None
    character: str | None
    scenes: list[Scene]
    summary: list[Change]


class RollAhead(Due):
    """A character's rolls are made in order, so only one of theirs is `due` at a time.

    `dice` is whose dice they roll. `face`, `reported`, `origin` and `by` are None until it is made.
    """

    state: Literal["made", "due", "later"]
    dice: str
    face: int | None
    reported: Result | None
    origin: Origin | None
    by: EnteredBy | None


class RollsAhead(TypedDict):
    """`turn` names the dusk or dawn, as in `dusk of day 5`."""

    turn: str
    rolls: list[RollAhead]
