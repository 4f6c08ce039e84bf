"""What a hidden bout does to a sheet without an outcome of its own, and how it comes to light.

The outcomes made here are the players' alone, and are never stored.
"""

from collections.abc import Collection, Iterator

from journal.aggregates.bout import TIMERS, Bout
from journal.aggregates.character import Character
from journal.aggregates.steps import Step
from journal.events import deeds
from journal.events import outcomes as o
from journal.rules.resting import BARRED_BY, FATIGUE_RECOVERY

Keys = Collection[str]
"""Those of a character's bouts that are hidden."""

_SHOWN_WITH_PENALTY = ("dr",)


def penalties(who: Character, hidden: Keys) -> dict[str, int]:
    """What the hidden bouts take off the numbers on a card."""
    secret = _only(who, hidden)
    return {stat: _sum_of(stat, secret) for stat in _SHOWN_WITH_PENALTY if stat in who.stats}


def changed_penalties(
    step: Step, who: str, was: dict[str, int], now: dict[str, int], stats: dict[str, int]
) -> Iterator[o.Burdened]:
    """The players' sheet has the true `stats` with these penalties already taken off."""
    for stat, penalty in now.items():
        applied = 0 if _sets(step, who, stat) else was.get(stat, 0)
        if applied != penalty:
            before, after = stats[stat] + applied, stats[stat] + penalty
            yield o.Burdened(who=who, stat=stat, before=before, after=after, unseen=True)


def withheld_by_rest(step: Step, who: Character, hidden: Keys) -> Iterator[o.Withheld]:
    """`who` has the bouts that they rested with, and the sheet as the rest left it."""
    if not isinstance(step.deed, deeds.Rested) or not _rests(step, who.id):
        return
    secret = _only(who, hidden)
    known = _only(who, [bout.key for bout in who.bouts if bout.key not in hidden])
    for stat, bars in BARRED_BY.items():
        is_short = who.stats.get(stat, 0) < who.stats.get(f"max_{stat}", 0)
        if is_short and bars.isdisjoint(known.restrictions) and bars & set(secret.restrictions):
            yield o.Withheld(who=who.id, stat=stat)
    expected = step.deed.fatigue + _sum_of(FATIGUE_RECOVERY, known)
    if expected > 0 and who.stats.get("fatigue") and _sum_of(FATIGUE_RECOVERY, secret) < 0:
        yield o.Withheld(who=who.id, stat="fatigue")


def as_caught_now(who: str, bout: Bout, today: int) -> Iterator[o.CharacterOutcome]:
    """A bout that comes to light: all that its future depends on, and nothing of its past."""
    key, unseen_days = bout.key, today - bout.day_zero
    yield o.Infected(
        who=who, bout=key, track=bout.track, pending=bout.pending, unseen_days=unseen_days
    )
    if bout.stage:
        yield o.Staged(
            who=who, bout=key, stage=bout.stage, was=0, effects=bout.effects,
            restrictions=bout.restrictions,
        )  # fmt: skip
    for timer in TIMERS:
        if (at := getattr(bout, timer)) is not None:
            yield o.Scheduled(who=who, bout=key, timer=timer, clock=at)
    for name, value in bout.counts:
        yield o.Counted(who=who, bout=key, name=name, value=value)
    if bout.aid:
        yield o.Aided(who=who, bout=key, source=bout.aid.name, value=bout.aid.value)


def _only(who: Character, keys: Keys) -> Character:
    return who._replace(bouts=tuple(bout for bout in who.bouts if bout.key in keys))


def _sum_of(effect: str, who: Character) -> int:
    return sum(dict(bout.effects).get(effect, 0) for bout in who.bouts if bout.calm is None)


def _rests(step: Step, who: str) -> bool:
    marks = (event for event in step.outcomes if isinstance(event, o.Marked))
    return any(mark.mark == "rested" and who in mark.party for mark in marks)


def _sets(step: Step, who: str, stat: str) -> bool:
    """Whether an outcome puts the true number on the players' sheet."""
    for event in step.outcomes:
        if isinstance(event, o.SheetWritten) and event.who == who and stat in event.stats:
            return True
        if isinstance(event, o.Adjusted) and (event.who, event.stat) == (who, stat):
            return True
    return False
