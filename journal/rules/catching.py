"""Saves against catching a disease, whatever calls for them."""

from collections.abc import Iterator

from journal.aggregates.character import Character
from journal.dice.slots import PASSED
from journal.rules import bouts, saves
from journal.rules.in_force import Trigger
from journal.rules.saves import DueSave
from journal.rules.schema import Catch
from journal.rules.turn import Turn


def is_immune(who: Character, disease: str, clock: int) -> bool:
    return any(name == disease and clock < until for name, until in who.immune)


def tests_due(who: Character, trigger: Trigger, clock: int) -> Iterator[DueSave]:
    """The saves that a trigger asks of a character: none, one, or one for each wound."""
    name, disease, catch, track = trigger
    if who.immune and is_immune(who, name, clock):
        return
    if catch.needs == "wound":
        for wound in who.wounds:
            key = f"{name}/{wound.label}"
            if (catch.treated_wounds or not wound.treated) and not who.bout(key):
                yield DueSave(disease, catch, key)
    elif catch.needs is None or (who.marks and who.marked("damage")):
        held = (
            next((bout for bout in who.bouts if bout.track == track), None) if who.bouts else None
        )
        if held is None:
            yield DueSave(disease, catch, name)
        elif catch.again is not None:
            yield DueSave(disease, catch, held.key, held)


def risk(turn: Turn, who: str, test: DueSave, source: str | None = None) -> None:
    result = saves.make(turn, who, test)
    if result is None:
        return
    if test.bout and isinstance(test.save, Catch):
        if result not in PASSED:
            bouts.act(turn, who, test.key, test.save.again or (), "save")
        return
    for action in test.save.actions(result):
        if action.do != "infect":
            bouts.act(turn, who, test.key, (action,), "save")
        elif turn[who].playing and not turn[who].bout(test.key):
            stage = 1 if action.stage is None else action.stage
            bouts.infect(turn, who, test.key, stage, source, test.secret)


def usual_stage(catches: dict[str, Catch]) -> int:
    """The stage at which a plain failure starts a bout."""
    infections = (a for catch in catches.values() for a in catch.failure if a.do == "infect")
    return next((action.stage for action in infections if action.stage is not None), 1)
