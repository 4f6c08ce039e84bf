"""The fever chart: day by character, with the Miasma along the top."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.aggregates.steps import Step
from journal.events.deeds import DuskFell
from projections.wording import party

DAYS_A_STRIP = 30
_HEIGHTS = ("none", "low", "moderate", "high")


class Shade(NamedTuple):
    """`style` picks the ink, `mark` says the same without colour, and `says` in words."""

    style: str
    mark: str
    says: str


class Strip(NamedTuple):
    """Each row is a name and its runs: a shade, and for how many days."""

    days: list[int]
    width: int
    air: list[Shade]
    rows: list[tuple[str, list[tuple[Shade, int]]]]


_ABSENT, _WELL = Shade("absent", "", "not with the campaign"), Shade("well", "", "well")


@dataclass
class Tracks:
    """Each day as it ended: the air at dusk, and each character's shade and HP."""

    air: dict[int, str] = field(default_factory=dict)
    shades: dict[str, dict[int, Shade]] = field(default_factory=dict)
    hp: dict[str, dict[int, int]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    _last: tuple[int, GameState] | None = None
    _dusk: int = 0

    @classmethod
    def of(cls, walk: Iterable[tuple[Step, GameState]]) -> "Tracks":
        tracks = cls()
        for step, after in walk:
            tracks.add(step, after)
        return tracks.closed()

    def add(self, step: Step, after: GameState) -> None:
        if self._last and self._last[0] != step.day:
            self.closed()
        if self._dusk != step.day:
            self.air[step.day] = after.where.miasma
        if isinstance(step.deed, DuskFell):
            self._dusk = step.day
        self._last = (step.day, after)

    def closed(self) -> "Tracks":
        if self._last:
            day, state = self._last
            for id, who in state.characters.items():
                self.names[id] = who.name
                self.shades.setdefault(id, {})[day] = _shade(who)
                if "hp" in who.stats:
                    self.hp.setdefault(id, {})[day] = who.stats["hp"]
        return self


def strips(tracks: Tracks, only: str | None = None) -> Iterator[Strip]:
    days = list(tracks.air)
    for start in range(0, len(days), DAYS_A_STRIP):
        span = days[start : start + DAYS_A_STRIP]
        air = [tracks.air[day] for day in span]
        yield Strip(
            span,
            min(len(days), DAYS_A_STRIP),
            [_air(name) for name in air],
            [
                (
                    tracks.names[id],
                    [
                        (s, len(list(run)))
                        for s, run in groupby(by_day.get(d, _ABSENT) for d in span)
                    ],
                )
                for id, by_day in tracks.shades.items()
                if only in (None, id)
            ],
        )


def _air(miasma: str) -> Shade:
    """A Miasma of a GM's own has no height on the chart, and shows its initial."""
    style, mark = (miasma, "") if miasma in _HEIGHTS else ("other", miasma[0])
    return Shade(f"air-{style}", mark, party.whereabouts(miasma, None))


def _shade(who: Character) -> Shade:
    if not who.playing:
        return Shade("dead", "†", "dead") if who.dead else _ABSENT
    if who.dying:
        return Shade("dying", f"{max((b.stage for b in who.bouts), default='')}!", "dying")
    if not who.bouts:
        return _WELL
    bout = max(who.bouts, key=lambda bout: bout.stage)
    says = f"{party.ailment(bout.key)}, {party.staged(bout.stage)}"
    return Shade(f"stage{min(bout.stage, 4)}", str(bout.stage or "·"), says)
