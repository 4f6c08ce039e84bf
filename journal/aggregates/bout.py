"""One run of one disease."""

from typing import NamedTuple

from journal.events.outcomes import Aided, BoutChanged, Counted, Scheduled, Staged, Surfaced


class Mark(NamedTuple):
    """Something that waits for a save or a dusk, and the deed that gave it."""

    kind: str
    name: str
    value: int
    deed: int


class Bout(NamedTuple):
    key: str
    track: str
    began: int
    pending: int = 0
    secret: bool = False
    stage: int = 0
    effects: tuple[tuple[str, int], ...] = ()
    restrictions: tuple[str, ...] = ()
    counts: tuple[tuple[str, int], ...] = ()
    aid: Mark | None = None
    due: int | None = None
    ends: int | None = None
    recovers: int | None = None
    calm: int | None = None
    unseen_days: int = 0  # for the players: how long it ran before `began`, when it came to light

    @property
    def disease(self) -> str:
        return disease_of(self.key)

    @property
    def wound(self) -> str | None:
        return self.key.partition("/")[2] or None

    @property
    def can_be_postponed(self) -> bool:
        return self.due is not None


TIMERS = ("due", "ends", "recovers", "calm")


def disease_of(key: str) -> str:
    return key.partition("/")[0]


def evolve(bout: Bout, event: BoutChanged, deed: int) -> Bout:
    match event:
        case Staged():
            return bout._replace(
                stage=event.stage, pending=0, effects=event.effects, restrictions=event.restrictions
            )
        case Surfaced():
            return bout._replace(secret=False)
        case Scheduled():
            return bout._replace(**{event.timer: event.clock})  # type: ignore[arg-type]
        case Counted():
            counts = dict(bout.counts) | {event.name: event.value}
            return bout._replace(counts=tuple(pair for pair in sorted(counts.items()) if pair[1]))
        case Aided(source=str(source)):
            return bout._replace(aid=Mark("aid", source, event.value, deed))
        case _:
            return bout._replace(aid=None)
