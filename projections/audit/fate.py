"""`why NAME`: the chain behind a character's state."""

from collections.abc import Callable, Iterable
from math import prod

from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.aggregates.steps import Step
from journal.dice.slots import PASSED
from journal.events.outcomes import Infected, Judged
from journal.events.record import Corrected
from journal.shapes import Fate, Scene
from projections.wording import deeds, outcomes, scenes


def fate(
    walk: Iterable[tuple[Step, GameState]],
    now: GameState,
    id: str,
    correction: Callable[[int], Corrected | None],
) -> Fate:
    """It starts where they were last well and unhurt, and the odds where they last fell ill."""
    chain: list[tuple[Step, Scene]] = []
    run: list[Judged] = []
    was, names = None, now.names
    for step, after in walk:
        who = after.characters.get(id)
        if was and who and step.state == "standing" and not (_whole(was) and _whole(who)):
            if _whole(was):
                chain = []
            caught = any(isinstance(e, Infected) and e.who == id for e in step.outcomes)
            ill = caught or bool(was.bouts)
            if ill:
                saves = [r for r in step.rolls if r.who == id and isinstance(r, Judged)]
                run = (run if was.bouts else []) + saves
            scene = scenes.scene(step, after, names)
            scene["lines"] = [line for line in scene["lines"] if line["character"] == names[id]]
            felt = any(ill or line["kind"] != "roll" for line in scene["lines"])
            if felt or id in step.deed.named():
                chain.append((step, scene))
        was = who
    touched = filter(None, map(correction, sorted({step.decided for step, _ in chain})))
    chances = [r.chance if r.result in PASSED else 1 - r.chance for r in run if r.face is not None]
    return Fate(
        character=names[id],
        standing=outcomes.standing(now.characters[id]),
        scenes=[scene for step, scene in chain if not isinstance(step.deed, Corrected)],
        corrections=[deeds.sentence(mark, names) for mark in touched],
        saves=len(chances),
        chance=prod(chances) if chances else None,
    )


def _whole(who: Character) -> bool:
    return who.condition == "well" and who.stats.get("hp") == who.stats.get("max_hp")
