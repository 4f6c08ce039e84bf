"""The players' side: their news, and their rolls of the coming dusk or dawn."""

from typing import Literal, TypedDict

from journal.shapes.reading import Due, EnteredBy, Origin, Result, Scene

NewsKind = Literal["play", "correction", "let-stand", "undo", "redo", "reveal"]


class NewsItem(TypedDict):
    """One entry, as the players are told of it.

    Play runs from `first_day` to `day`, and `scenes` holds at most its last week.
    """

    kind: NewsKind
    first_day: int
    day: int
    text: str
    why: str | None
    character: str | None
    scenes: list[Scene]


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
