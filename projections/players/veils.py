"""Which bouts and exposures are secret, and over which days."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from journal.aggregates.bout import disease_of
from journal.aggregates.campaign import GameState
from journal.aggregates.secrecy import subject_of
from journal.aggregates.steps import Step
from journal.events import deeds
from journal.events import outcomes as o
from journal.events.base import Deed
from journal.events.record import Rolled

Key = tuple[str, str]
_EVER = 10**9


@dataclass
class Veil:
    """Over one bout or exposure. `hide` and `reveal` reach back to its start."""

    who: str
    disease: str
    first: int
    last: int
    drawn: bool
    afterwards: bool = False


class Tagged(NamedTuple):
    """A step, with the veils over its deed, over each outcome, and over the bouts then running."""

    step: Step
    own: Veil | None
    over: list[Veil | None]
    running: dict[Key, Veil]


class Veils:
    """Takes a state and every step from there to the present."""

    def __init__(self, start: GameState, steps: Iterable[Step]) -> None:
        self._all: dict[Key, list[Veil]] = {}
        self._revealed: dict[Key, int] = {}
        self._running = {
            (who.id, bout.key): self._new(who.id, bout.disease, bout.began, _EVER, bout.secret)
            for who in start.characters.values()
            for bout in who.bouts
        }
        self.at_start = dict(self._running)
        self.tagged = [self._tag(step) for step in steps]

    def hidden_afterwards(self) -> list[Veil]:
        """Those over bouts that began in the open."""
        return [v for veils in self._all.values() for v in veils if v.drawn and v.afterwards]

    def draw(self, later: Iterable[Veil]) -> None:
        """Hides here what a later point of view has hidden."""
        for theirs in later:
            for veil in self._all.get((theirs.who, theirs.disease), ()):
                veil.drawn |= theirs.first <= veil.first <= theirs.last

    def is_revealed(self, who: str, disease: str, since: int = 0) -> bool:
        return self._revealed.get((who, disease), 0) > since

    def covers(self, id: int, day: int, event: Deed | Rolled) -> bool:
        """For what has no bout to go by: a correction, a boost, and all that is no longer in play.

        It is secret if it was when recorded and has not been revealed since, or if it falls within
        a bout that was hidden afterwards.
        """
        people, diseases, secret = subject_of(event)
        keys = [key for key in self._all if key[0] in people and diseases is None] or [
            (who, disease) for who in people for disease in diseases or ()
        ]
        if secret and not any(self.is_revealed(*key, id) for key in keys):
            return True
        veils = (veil for key in keys for veil in self._all.get(key, ()))
        return any(v.drawn and v.afterwards and v.first <= day <= v.last for v in veils)

    def _new(self, who: str, disease: str, first: int, last: int, drawn: bool) -> Veil:
        veil = Veil(who, disease, first, last, drawn)
        self._all.setdefault((who, disease), []).append(veil)
        return veil

    def _tag(self, step: Step) -> Tagged:
        own = self._tag_deed(step, step.deed) if isinstance(step.deed, deeds.Medical) else None
        over: list[Veil | None] = []
        running = dict(self._running)
        for event in step.outcomes:
            key = (
                (event.who, event.bout)
                if isinstance(event, o.CharacterOutcome) and event.bout
                else None
            )
            if key and isinstance(event, o.Infected):
                veil = own or self._new(event.who, disease_of(event.bout), step.day, _EVER, False)
                self._running[key] = running[key] = veil
                veil.last = _EVER
                for index, earlier in enumerate(step.outcomes[: len(over)]):
                    if (
                        isinstance(earlier, o.CharacterOutcome)
                        and (earlier.who, earlier.bout) == key
                    ):
                        over[index] = over[index] or veil
            over.append(self._running.get(key, own) if key else None)
            if key and isinstance(event, o.Ended) and key in self._running:
                self._running.pop(key).last = step.day
        return Tagged(step, own, over, running)

    def _tag_deed(self, step: Step, deed: deeds.Medical) -> Veil | None:
        who, disease = key = deed.who, str(deed.disease)
        held = [v for v in self._running.values() if (v.who, v.disease) == key]
        if isinstance(deed, deeds.Revealed) and step.state != "retracted":
            self._revealed[key] = step.id
            for veil in self._all.get(key, ()):
                veil.drawn = False
        elif isinstance(deed, deeds.Hid) and step.state != "retracted":
            # If a correction took the bout away, what it left on record stays hidden.
            missed = [veil for veil in self._all.get(key, [])[-1:] if veil.first == veil.last]
            for veil in held or [*missed, self._new(who, disease, 0, step.day, True)]:
                veil.drawn = veil.afterwards = True
        elif isinstance(deed, deeds.Exposed | deeds.InfectionRuled) and step.state == "standing":
            return self._new(who, disease, step.day, step.day, deed.secret)
        return held[0] if len(held) == 1 else None
