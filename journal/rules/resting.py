"""A rest, and what breaks a recuperation."""

from collections.abc import Iterable

from journal.aggregates.character import Character
from journal.dice import notation
from journal.errors import Impossible
from journal.events import deeds, outcomes
from journal.rules import bouts, effects, passing
from journal.rules.turn import Turn

# The restrictions and the effect that lessen a rest.
MAGIC_ONLY = "magic-healing-only"
BARRED_BY = {"hp": {MAGIC_ONLY, "no-hp-recovery"}, "pp": {"no-pp-recovery"}}
FATIGUE_RECOVERY = "fatigue_recovery"


def rest(turn: Turn, deed: deeds.Rested) -> None:
    if deed.who and turn[deed.who].has_rested:
        raise Impossible(f"{turn[deed.who].name} has rested today.", "There is one rest a day.")
    turn.covers = deed.covers
    resting = [who.id for who in turn.reached(deed.named()) if not who.has_rested]
    turn.emit(outcomes.Marked(party=tuple(resting), mark="rested"))
    for who in resting:
        _save_for_damage(turn, who)
        if turn[who].dead:
            continue
        _restore(turn, who, deed.fatigue)
        for bout in turn[who].bouts:
            care = turn.rules.diseases[bout.disease].care
            bouts.act(turn, who, bout.key, care.get("rest", ()), "recovery")
        passing.run_bouts(turn, turn[who], "rest")
        passing.run_risks(turn, who, turn.rules.triggers["rest"])


def break_recuperation(turn: Turn, people: Iterable[Character]) -> None:
    for who in people:
        for bout in who.bouts:
            if bout.recuperates is not None:
                turn.emit(outcomes.Disturbed(who=who.id, bout=bout.key))


def _save_for_damage(turn: Turn, who: str) -> None:
    """Once that save is made, only fresh damage calls for another."""
    if not turn[who].marked("damage"):
        return
    so_far = len(turn.outcomes)
    passing.run_risks(turn, who, turn.rules.before_rest)
    if len(turn.outcomes) > so_far:
        for mark in ("damage", "dressed"):
            if turn[who].marked(mark):
                turn.emit(outcomes.Unmarked(party=(who,), mark=mark, name=""))


def _restore(turn: Turn, id: str, fatigue: int) -> None:
    rules, stats = turn.rules, turn[id].stats
    amounts: dict[str, int] = {}
    if rules.rest_die:
        rolled = turn.measure(id, "rest", notation.amount(rules.rest_die), None)
        amounts = dict.fromkeys(("hp", "pp"), max(0, rolled + stats.get("level", 1)))
    if rules.rest_heals_all:
        amounts["hp"] = stats.get("max_hp", 0)
    for pool, amount in amounts.items():
        if pool in stats and BARRED_BY[pool].isdisjoint(turn[id].restrictions):
            turn.adjust(id, pool, amount)
    if rules.fatigue and "fatigue" in stats:
        lifted = fatigue + effects.felt(rules, turn[id]).get(FATIGUE_RECOVERY, 0)
        turn.adjust(id, "fatigue", -max(0, lifted))
