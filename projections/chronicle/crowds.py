"""When many fall ill in a few days, their bouts are told as wholes and not turn by turn."""

from collections import defaultdict

from journal.aggregates.campaign import GameState
from projections.bouts import BoutRecord
from projections.chronicle import facts as f

CROWD = 4
"""A stretch of days is crowded once this many bouts begin in it."""
_SHORT_BOUT = 5
_FEWEST_IN_A_SPELL = 3
_FEWEST_TURNS_SUMMED = 3


def thinned(facts: list[f.Fact], states: dict[int, GameState]) -> list[f.Fact]:
    if sum(isinstance(fact, f.Caught) for fact in facts) < CROWD:
        return facts
    facts, wounds = _without_festering(facts)
    facts, spells = _without_spells(facts, states)
    facts = _told_whole(facts)
    behind: list[f.Spell | f.Festering] = [*spells, *wounds]
    if behind:
        first, last = min(fact.day for fact in behind), max(fact.last for fact in behind)
        facts.append(f.Overview(day=last, first=first, spells=spells, wounds=wounds))
    return facts


def _threads(facts: list[f.Fact]) -> dict[BoutRecord, list[f.Fact]]:
    threads: dict[BoutRecord, list[f.Fact]] = defaultdict(list)
    for fact in facts:
        if isinstance(fact, f.OfBout | f.Tended | f.Suffering) and fact.bout:
            threads[fact.bout].append(fact)
    return threads


def _without_festering(facts: list[f.Fact]) -> tuple[list[f.Fact], list[f.Festering]]:
    """A wound that festers, clears and festers again is told once."""
    doomed = {fact.who for fact in facts if isinstance(fact, f.Dying | f.Died)}
    turns: dict[tuple[str, str], list[f.OfBout]] = defaultdict(list)
    for fact in facts:
        if isinstance(fact, f.OfBout) and fact.bout.wound and fact.who not in doomed:
            turns[fact.who, fact.bout.wound].append(fact)
    replaced: dict[f.Fact, f.Fact | None] = {}
    wounds = []
    for (who, label), told in turns.items():
        if len(told) >= _FEWEST_TURNS_SUMMED and not any(fact.ruling for fact in told):
            depths = [fact.depth for fact in told if isinstance(fact, f.Staged) and fact.depth]
            replaced |= dict.fromkeys(told)
            wounds.append(
                f.Festering(
                    day=told[0].day,
                    last=told[-1].day,
                    who=who,
                    label=label,
                    on_and_off=any(isinstance(fact, f.Caught) for fact in told[1:]),
                    depth=max(depths, default=None),
                    is_clean=isinstance(told[-1], f.Recovered),
                )
            )
    return f.with_some(replaced, facts), wounds


def _without_spells(
    facts: list[f.Fact], states: dict[int, GameState]
) -> tuple[list[f.Fact], list[f.Spell]]:
    threads = _threads(facts)
    slight: dict[str, list[BoutRecord]] = defaultdict(list)
    for bout, told in threads.items():
        if _is_slight(told) or _goes_round_again(told, states):
            slight[bout.key].append(bout)
    replaced: dict[f.Fact, f.Fact | None] = {}
    spells = []
    for bouts in slight.values():
        if len(bouts) >= _FEWEST_IN_A_SPELL:
            told = [fact for bout in bouts for fact in threads[bout]]
            replaced |= dict.fromkeys(told)
            spells.append(_spell(bouts, told, states))
    return f.with_some(replaced, facts), spells


def _is_slight(told: list[f.Fact]) -> bool:
    """Caught from the air, and no worse since. It is soon shaken off, or too new to say."""
    first, *rest = told
    if not isinstance(first, f.Caught) or first.clock is None or first.stage != 1:
        return False
    if first.by or first.secret or first.festered is not None:
        return False
    if rest and isinstance(last := rest[-1], f.Recovered):
        if last.bout.ended_by != "save" or last.days > _SHORT_BOUT or not _is_unbroken(first, last):
            return False
        rest.pop()
    return all(isinstance(fact, f.Tended) and fact.how == "dose" for fact in rest)


def _goes_round_again(told: list[f.Fact], states: dict[int, GameState]) -> bool:
    """Passed on to someone who has had it before, and never past its first stage."""
    first, *rest = told
    if not isinstance(first, f.Caught) or not first.by or first.secret or first.stage > 1:
        return False
    if first.bout.disease not in states[first.day].characters[first.who].survived:
        return False
    if rest and isinstance(last := rest[-1], f.Recovered):
        if last.bout.ended_by != "save" or not _is_unbroken(first, last):
            return False
        rest.pop()
    return all(isinstance(turn, f.Staged) and turn.stage == 1 and not turn.ruling for turn in rest)


def _spell(bouts: list[BoutRecord], told: list[f.Fact], states: dict[int, GameState]) -> f.Spell:
    first, last = bouts[0].began, max(fact.day for fact in told)
    over = {fact.bout for fact in told if isinstance(fact, f.Recovered)}
    nurses = [fact.by for fact in told if isinstance(fact, f.Tended) and fact.by != fact.who]
    well_each_day = [
        {who.id for who in states[day].party() if who.condition == "well"}
        for day in range(first, last + 1)
    ]
    spared = set.intersection(*well_each_day) - {bout.who for bout in bouts}
    return f.Spell(
        day=first,
        last=last,
        key=bouts[0].key,
        sufferers=[bout.who for bout in bouts],
        still_ill=[
            bout.who
            for bout in bouts
            if bout not in over and not states[last].characters[bout.who].gone
        ],
        nurses=[who for who in dict.fromkeys(nurses) if who],
        spared=[who for who in states[last].characters if who in spared],
    )


def _told_whole(facts: list[f.Fact]) -> list[f.Fact]:
    """A bout that is never grave is told as it begins. Of another, only the turns that tell."""
    replaced: dict[f.Fact, f.Fact | None] = {}
    for bout, told in _threads(facts).items():
        first, last = told[0], told[-1]
        turns = [fact for fact in told if isinstance(fact, f.Staged)]
        plain = [turn for turn in turns if turn.festered is None and not turn.ruling]
        is_mild = plain == turns and bout.peak_stage <= 2 and bout.ended_by == "save"
        is_mild = is_mild and not any(isinstance(fact, f.Dying) for fact in told)
        losses = [fact for fact in told if isinstance(fact, f.Wasted)]
        is_mild = is_mild and all(loss.stat == "hp" for loss in losses)
        if (
            is_mild
            and isinstance(first, f.Caught)
            and isinstance(last, f.Recovered)
            and _is_unbroken(first, last)
        ):
            last.hp_lost = sum(loss.lost for loss in losses)
            first.outcome = last
            replaced |= dict.fromkeys(fact for fact in told[1:] if not _is_tending_by_another(fact))
        elif turns and not bout.wound:
            worst = max(turns, key=lambda turn: turn.stage)
            replaced |= dict.fromkeys(t for t in plain if t is not worst and not t.restrictions)
    return f.with_some(replaced, facts)


def _is_unbroken(caught: f.Caught, recovered: f.Recovered) -> bool:
    """Not a bout that began before it was recorded, or that stood still for an absence."""
    return recovered.day - caught.day == recovered.days


def _is_tending_by_another(fact: f.Fact) -> bool:
    return isinstance(fact, f.Tended) and fact.by not in (None, fact.who)
