"""How far a preview can be sure. Doubt starts at a missing face, and follows each tie."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.events import deeds
from journal.play.results import Doubt
from journal.rules.in_force import Rules


class Tried(NamedTuple):
    """A step as the preview decided it, guesses and all."""

    step: Step
    before: GameState
    rules: Rules


def is_in_doubt(since: Doubt, position: str) -> bool:
    """Whether all of the step at that position lies in the doubt."""
    return since.position < position or (since.position == position and since.caught)


def spread(doubt: dict[str, Doubt], tried: Tried, rules_after: Rules) -> None:
    """Puts in doubt everyone whom this step ties to someone who is."""
    step = tried.step
    for who in list(_tied(doubt, tried, rules_after)):
        if who not in doubt or doubt[who].position >= step.position:
            doubt[who] = Doubt(step.day, step.position, caught=True)


def _tied(doubt: Mapping[str, Doubt], tried: Tried, rules_after: Rules) -> Iterator[str]:
    step, before, rules = tried
    earlier = [who for who, since in doubt.items() if since.position < step.position]
    if isinstance(step.deed, deeds.DuskFell) and rules.contagious:
        # A timer in this very step may settle who is a carrier as dusk falls.
        just_now = [who for who, since in doubt.items() if since.position == step.position]
        carriers = earlier + just_now if rules.timed else earlier
        yield from _others([who.id for who in before.party()], carriers)
    elif isinstance(step.deed, deeds.RulesAdopted):
        # It lapses if it leaves out a disease that someone has.
        if earlier and (step.state == "lapsed" or set(rules.diseases) - set(rules_after.diseases)):
            yield from before.characters
    else:
        yield from _others(step.deed.affected(), [w for w in step.deed.involved() if w in earlier])


def _others(people: Sequence[str], sources: Sequence[str]) -> Iterator[str]:
    return (who for who in people if any(source != who for source in sources))
