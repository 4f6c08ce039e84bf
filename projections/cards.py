"""Each character's card: how they stand, and what is coming."""

from journal.aggregates import clock
from journal.aggregates.bout import Bout
from journal.aggregates.campaign import GameState
from journal.aggregates.character import SEVERITIES, Character
from journal.errors import Impossible
from journal.rules import applicable, forecast, passing
from journal.rules.forecast import Coming
from journal.rules.in_force import Rules
from journal.shapes import Card, Due, Illness, Injury, Status
from journal.text import spaced
from projections.wording.outcomes import as_due

_TIMERS = {
    "recovers": "cured by Recovery Project at",
    "ends": "runs out at",
    "calm": "held off until",
}


def status(state: GameState, rules: Rules) -> Status:
    camp = (mark.name for who in state.party() for mark in who.marked("camp"))
    dates = state.dates
    return Status(
        day=state.day,
        date=dates.shown(state.day) if dates else None,
        phase="night" if state.night else "day",
        time=clock.time_of(state.clock),
        miasma=state.where.miasma,
        place=state.where.place,
        camp=list(dict.fromkeys(camp)),
        party_camp=list(state.camp),
        measures=list(rules.camp.measures),
        session=state.session if state.in_session else None,
        rules=[book.name for book in rules.books],
        dice=state.dice,
        characters=[card(state, rules, who) for who in state.characters.values()],
    )


def card(state: GameState, rules: Rules, who: Character) -> Card:
    courses: dict[str, Coming | None] = {}
    risk = lacks = None
    try:
        courses = {b.key: forecast.next_course(state, rules, who, b) for b in who.bouts}
        risk = forecast.next_risk(state, rules, who) if who.playing else None
    except Impossible as refusal:
        lacks = f"{refusal.message} {refusal.hint}"
    soonest = min(filter(None, (risk, *courses.values())), key=lambda c: c.at, default=None)
    stats, where, effects = who.stats, state.where_is(who), who.effects
    illnesses = [
        _illness(state, rules, who, b, _due(courses.get(b.key), state, who)) for b in who.bouts
    ]
    return Card(
        name=who.name,
        condition=who.condition,
        hp=stats.get("hp"),
        max_hp=stats.get("max_hp"),
        pp=stats.get("pp"),
        max_pp=stats.get("max_pp"),
        fatigue=stats.get("fatigue"),
        dr=stats["dr"] + effects.get("dr", 0) if "dr" in stats else None,
        dies_on=who.dying.dies_on if who.dying else None,
        illnesses=illnesses,
        effects=effects,
        restrictions=who.restrictions,
        wounds=[
            Injury(
                label=label,
                severity=SEVERITIES[min(depth, 2)],
                overkill=max(0, depth - 2),
                treated=treated,
            )
            for label, depth, treated in who.wounds
        ],
        stats=stats,
        skills=list(who.skills),
        miasma=where.miasma,
        place=where.place,
        with_party=who.with_party,
        waiting=list(dict.fromkeys(mark.kind for mark in who.marks)),
        next_save=_due(soonest, state, who),
        lacks=lacks,
        dice=state.dice_of(who.id),
        deeds=applicable.deeds_for(rules, who),
    )


def _due(coming: Coming | None, state: GameState, who: Character) -> Due | None:
    if coming is None:
        return None
    due = as_due(coming.call, {who.id: who.name})
    is_next_turning = coming.at % clock.HALF == 0 and coming.at <= clock.dawn_of(state.day + 1)
    if coming.on_a_rest:
        due["when"] = "the next rest"
    else:
        due["when"] = clock.time_of(coming.at) if is_next_turning else clock.moment(coming.at)
        if state.clock < coming.at < clock.next_turn(state.clock):
            due["in_seconds"] = coming.at - state.clock
    return due


def _illness(
    state: GameState, rules: Rules, who: Character, bout: Bout, due: Due | None
) -> Illness:
    disease = rules.diseases[bout.disease]
    stage, worsens = disease.stage(bout.stage), passing.worsens_on(bout, disease, state.day)
    outlook = []
    if bout.stage and stage.toll:
        outlook.append(f"loses {stage.toll} HP with each failed save")
    if worsens and not (who.dying and who.dying.dies_on and who.dying.dies_on <= worsens):
        outlook.append(f"worsens at dawn on day {worsens}")
    if bout.pending and bout.due is not None:
        outlook.append(f"reaches stage {bout.pending} at {clock.moment(bout.due)}")
    for timer, words in _TIMERS.items():
        if (at := getattr(bout, timer)) is not None:
            outlook.append(f"{words} {clock.moment(at)}")
    outlook += [f"{spaced(name)} so far: {value}" for name, value in bout.counts]
    return Illness(
        disease=bout.disease,
        wound=bout.wound,
        stage=bout.stage,
        days=state.day - bout.began,
        symptoms=disease.symptoms,
        note=stage.note if bout.stage else "",
        outlook=outlook,
        worsens_on=worsens,
        next_save=due,
        remedies=applicable.remedies_for(rules, bout),
        secret=bout.secret,
    )
