"""Deeds by which the GM sets the dice aside."""

from journal.aggregates import clock
from journal.dice import notation
from journal.errors import Impossible
from journal.events import deeds, outcomes
from journal.rules import bouts, care, catching, effects, party
from journal.rules.medicine import bout_of
from journal.rules.schema import Disease
from journal.rules.turn import Turn, need
from journal.text import spaced


def infect(turn: Turn, deed: deeds.InfectionRuled) -> None:
    who, disease = turn[deed.who], turn.rules.disease(deed.disease)
    key = name = str(deed.disease)
    if disease.per_wound:
        if not deed.wound and len(who.wounds) != 1:
            raise Impossible(
                f"{spaced(name).capitalize()} needs a wound.", "Name one with --wound."
            )
        key += "/" + care.wound_of(who, deed.wound or who.wounds[0].label).label
    for bout in who.bouts:
        if bout.key == key or (not disease.per_wound and bout.track == (disease.track or name)):
            raise Impossible(
                f"{who.name} has {spaced(bout.disease)} already.", "Change it with `ague stage`."
            )
    if deed.since is None:
        bouts.infect(turn, who.id, key, catching.usual_stage(disease.catch), secret=deed.secret)
    else:
        _infect_since(turn, deed, key, deed.since)


def cure(turn: Turn, deed: deeds.CureRuled) -> None:
    bouts.end(turn, deed.who, bout_of(turn, deed), "ruling")


def stage(turn: Turn, deed: deeds.StageRuled) -> None:
    bout = bout_of(turn, deed)
    disease = turn.rules.diseases[bout.disease]
    first = min(1, catching.usual_stage(disease.catch))
    last = _last_stage(disease)
    if not first <= deed.stage <= last:
        raise Impossible(
            f"{spaced(bout.disease).capitalize()} has no stage {deed.stage}.",
            f"Choose from {first} to {last}, or end the bout with `ague cure`.",
        )
    if bout.pending:
        bouts.take_hold(turn, deed.who, bout.key, deed.stage)
        return
    bouts.enter(turn, deed.who, bout.key, deed.stage)
    if disease.course and disease.course.at == "timer":
        bouts.schedule(turn, deed.who, bout.key)


def kill(turn: Turn, deed: deeds.Killed) -> None:
    bouts.kill(turn, deed.who, None)


def revive(turn: Turn, deed: deeds.Revived) -> None:
    who = turn.before.characters[deed.who]
    if not who.dead:
        raise Impossible(f"{who.name} is not dead.", "Restore HP with `ague heal`.")
    need(who, "hp")
    sheet = {"hp": deed.hp}
    if turn.rules.draining:  # they may have died drained
        sheet["max_hp"] = effects.whole_max_hp(who)
    party.write(turn, deed.who, sheet)


def _infect_since(turn: Turn, deed: deeds.InfectionRuled, key: str, since: int) -> None:
    """Puts the bout where the days since would have brought it, with no roll and no loss."""
    who, name, now = deed.who, str(deed.disease), turn.state.clock
    disease, days = turn.rules.diseases[name], turn.state.day - since
    if days < 0:
        raise Impossible(
            f"Day {since} has not come: it is day {turn.state.day}.",
            "Give the day on which the bout began.",
            field="since",
        )
    first_stage, onset = catching.usual_stage(disease.catch), _middling(disease.onset)
    takes_hold = now - days * clock.DAY + onset
    pending = first_stage if takes_hold > now else 0
    turn.emit(
        outcomes.Infected(
            who=who, bout=key, track=disease.track or name, secret=deed.secret, pending=pending,
            began=since if days else None,
        )
    )  # fmt: skip
    if pending:
        bouts.set_timer(turn, who, key, "due", takes_hold)
        return
    if disease.longest:
        _set_end(turn, who, key, takes_hold + _middling(disease.longest))
    first_save = bouts.counted_from(turn, disease) - days * clock.DAY + onset
    if first_stage:
        reached_on = _stages_since(disease, first_stage, since, turn.state.day)
        _, reached = reached_on[-1]
        bouts.set_stage(turn, who, turn[who].bouts[-1], reached, reached_on)
        effects.follow_drain(turn, turn[who], key)
        if effects.is_fatal(turn.rules, turn[who], disease.fatal):
            bouts.kill(turn, who, key)
            return
        if not (interval := disease.course and disease.interval(reached)):
            return
        first_save += _middling(interval)
    next_dawn = clock.dawn_of(turn.state.day + 1)
    bouts.set_timer(turn, who, key, "due", first_save if first_save > now else next_dawn)


def _set_end(turn: Turn, who: str, key: str, ends: int) -> None:
    if ends <= turn.state.clock:
        raise Impossible(
            f"That bout would have run out by {clock.moment(ends)}.",
            "Give a later day.",
            field="since",
        )
    bouts.set_timer(turn, who, key, "ends", ends)


def _stages_since(
    disease: Disease, first: int, began: int, today: int
) -> tuple[tuple[int, int], ...]:
    """Each day on which the bout reached a stage by itself, with that stage."""
    reached = [(min(today, began + _middling(disease.onset) // clock.DAY), first)]
    if every := disease.worsens_every:
        days = range(began + 1 + every, today + 1, every)
        reached += zip(days, range(first + 1, _last_stage(disease) + 1), strict=False)
    return tuple(reached)


def _last_stage(disease: Disease) -> int:
    return 1000 if disease.beyond == "stack" else len(disease.stages)


def _middling(duration: str | None) -> int:
    """In seconds. One that would be rolled is taken at its average, rounded down."""
    if duration is None:
        return 0
    length = notation.duration(duration)
    return max(0, (length.shortest + length.longest) // length.unit // 2 * length.unit)
