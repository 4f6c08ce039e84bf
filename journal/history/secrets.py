"""The one filter that makes the players' view. All that they see is built from what it lets by."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from typing import Any, TypeVar

from journal.aggregates.bout import disease_of
from journal.aggregates.campaign import Campaign
from journal.aggregates.character import Character
from journal.dice.slots import with_ordinal, without_ordinal
from journal.events import deeds
from journal.events import outcomes as o
from journal.events.base import Deed, Event, Outcome
from journal.events.record import Corrected, Rolled
from journal.history.steps import Step

T = TypeVar("T")
E = TypeVar("E", bound=Event)
UNNAMED = "something unseen"
_SHOW_WITHOUT_CAUSE = (o.Adjusted, o.Died, o.Sank, o.Rallied, o.WoundChanged)


class Unseen(Deed):
    """Stands in for a secret deed that had public consequences. It is never stored."""

    kind = "unseen"


@dataclass
class _Veil:
    """Over one bout or exposure. `hide` and `reveal` draw it over its past as well."""

    drawn: bool


class Screen:
    """Takes a state and every step from there to the present, and gives the players' twin."""

    def __init__(
        self, start: Campaign, steps: Iterable[Step], known: Set[tuple[str, str]] = frozenset()
    ) -> None:
        """`known` are characters and diseases that were made secret after these steps."""
        self._running: dict[tuple[str, str], _Veil] = {}
        self._all: dict[tuple[str, str], list[_Veil]] = {}
        self._hidden_rolls: dict[tuple[int, str, str], list[int]] = {}
        for who in start.characters.values():
            for disease in who.secrets:
                self._veil(who.id, disease, True)
            for bout in who.bouts:
                self._running[who.id, bout.key] = self._veil(who.id, bout.disease, bout.secret)
        at_start = dict(self._running)
        tagged = [self._tag(step) for step in steps]
        for key in known:
            for veil in self._all.get(key, ()):
                veil.drawn = True
        self.secrets = {key for key, veils in self._all.items() if any(v.drawn for v in veils)}
        self.secrets |= known
        people = (self._character(who, at_start) for who in start.characters.values())
        self.start = start.having(*people)
        self.steps = [shown for parts in tagged if (shown := self._step(*parts))]

    def shows_deed(self, deed: Deed) -> bool:
        """For a deed outside play, undone or lapsed, whose bout can no longer be told."""
        if isinstance(deed, deeds.Boosted):
            return not self._names_a_secret(deed.who, deed.save)
        if isinstance(deed, Corrected):
            touched = {(who, disease) for who in deed.who for disease in deed.about}
            return not deed.secret and not touched & self.secrets
        return not isinstance(deed, deeds.Medical) and not getattr(deed, "secret", False)

    def shows_die(self, die: Rolled) -> bool:
        """For a die that is not in use."""
        return not die.secret and (die.who, die.about) not in self.secrets

    def die(self, die: Rolled) -> Rolled:
        """An unused die has no ordinal for the players, since it might count a secret one."""
        return die.model_copy(update={"roll": without_ordinal(die.roll)})

    def _veil(self, who: str, disease: str, drawn: bool) -> _Veil:
        veil = _Veil(drawn)
        self._all.setdefault((who, disease), []).append(veil)
        return veil

    def _tag(
        self, step: Step
    ) -> tuple[Step, _Veil | None, list[_Veil | None], dict[tuple[str, str], _Veil]]:
        """The veils over the deed and each outcome, and over the bouts that it could mention."""
        deed, own = step.deed, None
        if step.state == "standing" and isinstance(deed, deeds.Medical):
            own = self._tag_deed(deed)
        veils: list[_Veil | None] = []
        mentioned = dict(self._running)
        for event in step.outcomes:
            key = (event.who, event.bout) if isinstance(event, o.Befell) and event.bout else None
            if key and isinstance(event, o.Infected):
                veil = own or self._veil(event.who, disease_of(event.bout), False)
                self._running[key] = mentioned[key] = veil
                for index, earlier in enumerate(step.outcomes[: len(veils)]):
                    if isinstance(earlier, o.Befell) and (earlier.who, earlier.bout) == key:
                        veils[index] = veils[index] or veil
            veils.append(self._running.get(key, own) if key else None)
            if key and isinstance(event, o.Ended):
                self._running.pop(key, None)
        return step, own, veils, mentioned

    def _tag_deed(self, deed: deeds.Medical) -> _Veil | None:
        who, disease = deed.who, str(deed.disease)
        if isinstance(deed, deeds.Exposed | deeds.InfectionRuled):
            return self._veil(who, disease, deed.secret)
        if isinstance(deed, deeds.Revealed):
            for veil in self._all.get((who, disease), ()):
                veil.drawn = False
        held = [
            v for (w, key), v in self._running.items() if w == who and disease_of(key) == disease
        ]
        if isinstance(deed, deeds.Hid):
            for veil in held:
                veil.drawn = True
        return held[0] if len(held) == 1 else None

    def _step(
        self,
        step: Step,
        own: _Veil | None,
        veils: list[_Veil | None],
        bouts: dict[tuple[str, str], _Veil],
    ) -> Step | None:
        deed, drawn = step.deed, [veil.drawn for veil in veils if veil]
        if step.state == "standing" and isinstance(deed, deeds.Medical):
            hidden = own.drawn if own else all(drawn)
            hidden = hidden or isinstance(deed, deeds.Hid | deeds.Revealed)
        else:
            hidden = not self.shows_deed(deed)
        unseen = {key for key, veil in bouts.items() if veil.drawn}
        outcomes = list(self._outcomes(step, veils, hidden, unseen))
        if hidden:
            return step._replace(deed=Unseen(), outcomes=outcomes) if outcomes else None
        return step._replace(deed=self._scrubbed(deed, unseen), outcomes=outcomes, reason="")

    def _outcomes(
        self, step: Step, veils: list[_Veil | None], hidden: bool, unseen: set[tuple[str, str]]
    ) -> Iterator[Outcome]:
        for event, veil in zip(step.outcomes, veils, strict=True):
            covered = hidden or bool(veil and veil.drawn)
            if isinstance(event, o.Read):
                base, _, ordinal = event.roll.partition("#")
                earlier = self._hidden_rolls.setdefault((event.day, event.who, base), [])
                if covered or base == "dying":
                    earlier.append(int(ordinal or 1))
                else:
                    yield _roll(event, sum(n < int(ordinal or 1) for n in earlier), unseen)
            elif isinstance(event, o.Sank):
                yield o.Sank(who=event.who, bout=None if covered else event.bout, dies_on=None)
            elif not covered:
                yield self._scrubbed(event, unseen)
            elif isinstance(event, _SHOW_WITHOUT_CAUSE):
                yield event.model_copy(update={"bout": None})

    def _scrubbed(self, event: E, unseen: set[tuple[str, str]]) -> E:
        changes: dict[str, object] = {}
        if isinstance(event, deeds.Exposed | o.Infected):
            disease = event.disease if isinstance(event, deeds.Exposed) else event.bout
            changes = {"secret": False} | (
                {"from_": None} if (event.from_, disease) in unseen else {}
            )
        elif isinstance(event, deeds.InfectionRuled):
            changes = {"secret": False}
        elif isinstance(event, Corrected):
            changes = {"changes": ()}
        else:
            return event
        return event.model_copy(update=changes)

    def _character(self, who: Character, veils: dict[tuple[str, str], _Veil]) -> Character:
        bouts = tuple(b._replace(secret=False) for b in who.bouts if not veils[who.id, b.key].drawn)
        dying = who.dying
        if dying:
            seen = any(bout.key == dying.bout for bout in bouts)
            dying = dying._replace(dies_on=None, bout=dying.bout if seen else None)
        return who._replace(
            bouts=bouts,
            dying=dying,
            secrets=(),
            survived=tuple(track for track in who.survived if not track.startswith("?")),
            immune=tuple(pair for pair in who.immune if (who.id, pair[0]) not in self.secrets),
            marks=tuple(mark for mark in who.marks if not self._names_a_secret(who.id, mark.name)),
        )

    def _names_a_secret(self, who: str, roll: str) -> bool:
        return any((who, part) in self.secrets for part in roll.split("/")[1:2])


def _roll(event: o.Read, skipped: int, unseen: set[tuple[str, str]]) -> o.Read:
    changes: dict[str, object] = {}
    if skipped:
        ordinal = int(event.roll.partition("#")[2]) - skipped
        changes["roll"] = with_ordinal(without_ordinal(event.roll), ordinal)
    if isinstance(event, o.Judged):
        modifiers = tuple(
            (UNNAMED, value, "unseen")
            if key[0] == "?" or (key.startswith("bout:") and (event.who, key[5:]) in unseen)
            else (source, value, key)
            for source, value, key in event.modifiers
        )
        if modifiers != event.modifiers:
            changes["modifiers"] = modifiers
    return event.model_copy(update=changes) if changes else event


def unnumbered(value: T) -> T:
    """A result without ids or entry numbers, whose gaps would count the secrets."""
    plain: Any = value
    if isinstance(value, dict):
        counts = [key for key in ("id", "entry") if isinstance(value.get(key), int)]
        plain = {key: None if key in counts else unnumbered(item) for key, item in value.items()}
    elif isinstance(value, list):
        plain = [unnumbered(item) for item in value]
    return plain  # type: ignore[no-any-return]
