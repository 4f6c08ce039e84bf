"""The one filter that makes the players' view. All that they see is built from what it lets by."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.aggregates.steps import Step
from journal.dice.slots import ordinal_of, with_ordinal, without_ordinal
from journal.events import deeds
from journal.events import outcomes as o
from journal.events.base import Deed, Event, Outcome
from journal.events.modifiers import Modifier
from journal.events.record import Corrected, Rolled
from projections.players.veils import Key, Tagged, Veil, Veils

T = TypeVar("T")
E = TypeVar("E", bound=Event)
_SHOW_WITHOUT_CAUSE = (o.Adjusted, o.Died, o.BeganDying, o.Rallied, o.WoundChanged)


class Unseen(Deed):
    """Stands in for a secret deed that had public consequences. It is never stored."""

    kind = "unseen"


class PlayerFilter:
    """Takes a state and every step from there to the present, and gives the players' twin."""

    def __init__(
        self, start: GameState, steps: Iterable[Step], hidden_later: Iterable[Veil] = ()
    ) -> None:
        self.veils = Veils(start, steps)
        self.veils.draw(hidden_later)
        self._hidden_rolls: dict[tuple[int, str, str], list[int]] = {}
        # A deed that was amended into a secret one must not live on as its retracted self.
        self._withdrawn = {
            step.deed.old
            for step, *_ in self.veils.tagged
            if isinstance(step.deed, Corrected) and not self.shows(step.id, step.day, step.deed)
        }
        self.start = start.having(*map(self._character, start.characters.values()))
        self.steps = [step for tagged in self.veils.tagged if (step := self._step(tagged))]

    def shows(self, id: int, day: int, event: Deed | Rolled) -> bool:
        """For a correction, and for a deed or die that is not in play."""
        return not self.veils.covers(id, day, event)

    def die(self, die: Rolled) -> Rolled:
        """An unused die has no ordinal for the players, since it might count a secret one."""
        return die.model_copy(update={"roll": without_ordinal(die.roll)})

    def _step(self, tagged: Tagged) -> Step | None:
        step, own, over, running = tagged
        deed = step.deed
        if step.state == "standing" and isinstance(deed, deeds.Medical):
            hidden = own.drawn if own else all(veil.drawn for veil in over if veil)
            hidden = hidden or isinstance(deed, deeds.Hid | deeds.Revealed)
        else:
            withdrawn = step.state == "retracted" and step.id in self._withdrawn
            hidden = withdrawn or not self.shows(step.id, step.day, deed)
        unseen = {key for key, veil in running.items() if veil.drawn}
        outcomes = list(self._outcomes(tagged, hidden, unseen))
        if hidden:
            return step._replace(deed=Unseen(), outcomes=outcomes) if outcomes else None
        return step._replace(deed=_scrubbed(deed, unseen), outcomes=outcomes)

    def _outcomes(self, tagged: Tagged, hidden: bool, unseen: set[Key]) -> Iterator[Outcome]:
        for event, veil in zip(tagged.step.outcomes, tagged.over, strict=True):
            covered = hidden or bool(veil and veil.drawn)
            if isinstance(event, o.Read):
                base, ordinal = without_ordinal(event.roll), ordinal_of(event.roll)
                earlier = self._hidden_rolls.setdefault((event.day, event.who, base), [])
                if covered or base == "dying":
                    earlier.append(ordinal)
                else:
                    yield _roll(event, sum(n < ordinal for n in earlier), unseen)
            elif isinstance(event, o.BeganDying):
                yield o.BeganDying(
                    who=event.who, bout=None if covered else event.bout, dies_on=None
                )
            elif not covered:
                yield _scrubbed(event, unseen)
            elif isinstance(event, _SHOW_WITHOUT_CAUSE):
                yield event.model_copy(update={"bout": None})

    def _character(self, who: Character) -> Character:
        hidden = [bout.key for bout in who.bouts if self.veils.at_start[who.id, bout.key].drawn]
        secrets = [name for name in who.secrets if not self.veils.is_revealed(who.id, name)]
        dying = who.dying
        if dying:
            dying = dying._replace(dies_on=None, bout=None if dying.bout in hidden else dying.bout)
        return who._replace(
            bouts=tuple(
                bout._replace(secret=False) for bout in who.bouts if bout.key not in hidden
            ),
            dying=dying,
            secrets=(),
            survived_unseen=(),
            immune=tuple(pair for pair in who.immune if pair[0] not in secrets),
            marks=tuple(m for m in who.marks if m.name.removeprefix("course/") not in hidden),
        )


def _scrubbed(event: E, unseen: set[Key]) -> E:
    """A revealed deed is no longer called secret, and a hidden bout is nobody's source."""
    changes: dict[str, object] = {}
    if isinstance(event, deeds.Exposed | o.Infected):
        disease = event.disease if isinstance(event, deeds.Exposed) else event.bout
        changes = {"secret": False} | ({"from_": None} if (event.from_, disease) in unseen else {})
    elif isinstance(event, deeds.InfectionRuled):
        changes = {"secret": False}
    elif isinstance(event, Corrected):
        changes = {"would_bring": (), "would_bring_in_words": ()}
    return event.model_copy(update=changes) if changes else event


def _roll(event: o.Read, skipped: int, unseen: set[Key]) -> o.Read:
    changes: dict[str, object] = {}
    if skipped:
        ordinal = ordinal_of(event.roll) - skipped
        changes["roll"] = with_ordinal(without_ordinal(event.roll), ordinal)
    if isinstance(event, o.Judged):
        modifiers = tuple(_modifier(modifier, event.who, unseen) for modifier in event.modifiers)
        if modifiers != event.modifiers:
            changes["modifiers"] = modifiers
    return event.model_copy(update=changes) if changes else event


def _modifier(modifier: Modifier, who: str, unseen: set[Key]) -> Modifier:
    is_of_hidden_bout = modifier.kind == "bout" and (who, modifier.key) in unseen
    if is_of_hidden_bout or modifier.kind == "hidden-survivor":
        return Modifier("unseen", "", modifier.value)
    return modifier


def unnumbered(value: T) -> T:
    """A result without ids or entry numbers, whose gaps would count the secrets."""
    plain: Any = value
    if isinstance(value, dict):
        counts = [key for key in ("id", "entry") if isinstance(value.get(key), int)]
        plain = {key: None if key in counts else unnumbered(item) for key, item in value.items()}
    elif isinstance(value, list):
        plain = [unnumbered(item) for item in value]
    return plain  # type: ignore[no-any-return]
