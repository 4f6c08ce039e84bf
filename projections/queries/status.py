"""How the party stands: each character's card, and the words that commands now accept."""

from collections.abc import Iterator

from journal.aggregates import clock
from journal.aggregates.bout import Bout
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character, Wound, severity_of
from journal.aggregates.secrecy import has_secret_prospects, is_of_hidden_bout, without_hidden_bouts
from journal.dice import notation
from journal.errors import Impossible
from journal.files import editions
from journal.rules import catching, effects, forecast, time
from journal.rules.bouts import HELD_OFF
from journal.rules.care import save_names
from journal.rules.forecast import Coming
from journal.rules.in_force import Rules
from journal.rules.schema import Disease
from journal.sentences import DayNumber, is_secret, joined, say
from journal.shapes import Card, Due, Illness, Injury, Pace, Spread, Status
from journal.text import listed, setting, spaced
from projections.wording.outcomes import as_due
from projections.wording.rolls import marked
from projections.wording.scenes import pace_of

_TIMERS = {
    "recovers": "cured by Recovery Project at",
    "ends": "runs out at",
    "calm": "held off until",
    "recuperates": "recuperating until",
    "advantage": "saves with advantage until",
}


def party_status(state: GameState, rules: Rules) -> Status:
    camp = (measure for who in state.party() for measure in who.camp)
    dates, contagions = state.dates, list(catching.contagions(state, rules))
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
        pace=_pace(state.party()),
        rules=[book.name for book in rules.books],
        new_editions=[book["name"] for book in rules.adopted if editions.has_new_edition(book)],
        old_books=[book["name"] for book in rules.adopted if editions.rests_on_old_edition(book)],
        dice=state.dice,
        characters=[_card(state, rules, who, contagions) for who in state.characters.values()],
    )


def _pace(party: list[Character]) -> Pace:
    pace = pace_of(party)
    if pace != pace_of(map(without_hidden_bouts, party)):
        pace["secret"] = True
    return pace


def _card(
    state: GameState, rules: Rules, who: Character, contagions: list[catching.Contagion]
) -> Card:
    courses: dict[str, Coming | None] = {}
    risks: list[Coming] = []
    lacks = None
    try:
        courses = {b.key: forecast.next_course(state, rules, who, b) for b in who.bouts}
        if who.playing:
            risks += forecast.risks_at_dusk(state, rules, who, contagions)
    except Impossible as refusal:
        said = joined(" ", [refusal.message, refusal.hint])
        lacks = marked(said, {"secret": is_secret(said)})
    risk = next((coming for coming in risks if not coming.call.cover), None)
    cover = next((coming for coming in risks if coming.call.cover), None)
    ahead = filter(None, (risk, *courses.values()))
    soonest = min(ahead, key=lambda coming: (coming.on_a_rest, coming.at), default=None)
    stats, where, felt = who.stats, state.where_is(who), effects.felt(rules, who)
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
        mp=stats.get("mp"),
        max_mp=stats.get("max_mp"),
        fatigue=stats.get("fatigue"),
        dr=max(0, stats["dr"] + felt.get("dr", 0)) if "dr" in stats else None,
        dies_on=who.dying.dies_on if who.dying else None,
        illnesses=illnesses,
        effects=felt,
        restrictions=who.restrictions,
        remnants=[
            {"effect": one.effect, "size": one.size, "disease": one.disease, "secret": one.secret}
            for one in who.remnants
        ],
        wounds=[_injury(wound) for wound in who.wounds],
        stats=stats,
        changed=dict(who.as_written),
        skills=list(who.skills),
        miasma=where.miasma,
        place=where.place,
        with_party=who.with_party,
        own_camp=_own_camp(state, who),
        gone_since=None if who.paused is None else clock.day_of(who.paused),
        waiting=list(dict.fromkeys(mark.kind for mark in who.marks)),
        next_save=_due(soonest, state, who),
        cover_save=_due(cover, state, who),
        risks_at_dusk=[due for coming in risks if (due := _due(coming, state, who))],
        lacks=lacks,
        dice=state.dice_of(who.id),
        deeds=forecast.on_offer(rules, who),
        secret=has_secret_prospects(who),
    )


def _own_camp(state: GameState, who: Character) -> dict[str, bool]:
    own = dict(who.own_camp) if who.playing else {}
    if who.playing and who.with_party and not state.night:  # the revived have had no share
        own |= {measure: False for measure in state.camp if measure not in who.camp}
    return own


def _injury(wound: Wound) -> Injury:
    severity, overkill = severity_of(wound.depth)
    return Injury(label=wound.label, severity=severity, overkill=overkill, treated=wound.treated)


def _due(coming: Coming | None, state: GameState, who: Character) -> Due | None:
    if coming is None:
        return None
    due = as_due(coming.call, {who.id: who.name})
    hidden = {bout.key for bout in who.bouts if bout.secret} | {
        one.origin for one in who.remnants if one.secret
    }
    if not coming.call.secret and any(is_of_hidden_bout(m, hidden) for m in coming.call.modifiers):
        due["secret_modifier"] = True
    is_next_turning = coming.at % clock.HALF == 0 and coming.at <= clock.dawn_of(state.day + 1)
    if coming.on_a_rest:
        due["when"] = "the next rest"
    else:
        due["when"] = (
            clock.time_of(coming.at) if is_next_turning else say("{}", clock.moment(coming.at))
        )
        if state.clock < coming.at < clock.next_turning(state.clock):
            due["in_seconds"] = coming.at - state.clock
            due["in_words"] = notation.spoken(due["in_seconds"])
    if kept := coming.if_camp_kept:
        due["if_camp_kept"] = due | as_due(kept, {who.id: who.name})
    return due


def _illness(
    state: GameState, rules: Rules, who: Character, bout: Bout, due: Due | None
) -> Illness:
    disease = rules.diseases[bout.disease]
    worsens = None if who.gone else time.worsens_on(bout, disease, state.day)
    return Illness(
        disease=bout.disease,
        wound=bout.wound,
        stage=bout.stage,
        incubating=forecast.is_incubating(state, who, bout, disease),
        spread=_spread(rules, bout) if who.playing and bout in who.felt_bouts else None,
        days=who.today(state.day) - bout.day_zero,
        symptoms=disease.symptoms,
        note=disease.stage(bout.stage).note if bout.stage else "",
        outlook=[] if who.gone else _outlook(state, who, bout, disease, worsens),
        worsens_on=worsens,
        next_save=due,
        remedies=forecast.remedies_for(rules, bout),
        secret=bout.secret,
        may_surface=bout.secret and rules.can_catch(bout.track),
    )


def _spread(rules: Rules, bout: Bout) -> Spread | None:
    catches = rules.diseases[bout.disease].catch
    by_touch = [name for name, catch in catches.items() if catch.at == "contact"]
    if not by_touch:
        return None
    return Spread(
        calls_for_saves=any(catches[name].active for name in by_touch),
        option=rules.option_for(bout.disease, by_touch[0]),
        by_exposure=any(trigger.name == bout.disease for trigger in rules.triggers["exposure"]),
    )


def _course_ahead(state: GameState, who: Character, bout: Bout, disease: Disease) -> Iterator[str]:
    """What the course does, apart from a save."""
    toll, course = disease.stage(bout.stage).toll if bout.stage else 0, disease.course
    if course is None or not (toll or course.always):
        return
    from projections.wording import actions

    always = [actions.in_words(course.always)] if course.always else []
    tolls = [f"loses {toll} HP"] if toll else []
    if any(one.do in ("shift", "worsen") and one.by != 0 for one in course.always):
        tolls = ["pays the new stage's toll"] if any(one.toll for one in disease.stages) else []
    if course.save:
        yield from (f"before each save: {words}" for words in always)
        yield from (f"{words} with {actions.toll_occasion(course)}" for words in tolls)
    elif (at := forecast.course_falls_due(state, who, bout, disease)) is not None:
        when = "the next rest" if course.at == "rest" else clock.moment(at)
        yield say("at {}: {}", when, listed(always + tolls))


def _outlook(
    state: GameState, who: Character, bout: Bout, disease: Disease, worsens: int | None
) -> list[str]:
    outlook = list(_course_ahead(state, who, bout, disease))
    if worsens and not (who.dying and who.dying.dies_on and who.dying.dies_on <= worsens):
        outlook.append(say("worsens at dawn on {}", DayNumber(worsens)))
    if bout.pending and bout.due is not None:
        outlook.append(say("reaches stage {} at {}", bout.pending, clock.moment(bout.due)))
    for timer, words in _TIMERS.items():
        if (at := getattr(bout, timer)) is not None:
            outlook.append(say("{} {}", words, clock.moment(at)))
    for name, value in bout.counts:
        if name == HELD_OFF:
            outlook.append(f"its doses so far cover {notation.spoken(value)}")
        else:
            outlook.append(f"{spaced(name)} so far: {value}")
    return outlook


def choices(rules: Rules, who: Character | None) -> dict[str, list[str]]:
    return {
        "where": [word for name, place in rules.places.items() for word in (name, *place.terrain)],
        "measures": list(rules.camp.measures),
        "disease": list(rules.diseases),
        "exposure": [trigger.name for trigger in rules.triggers["exposure"]],
        "held": list(dict.fromkeys(bout.disease for bout in who.bouts)) if who else [],
        "hidden": list(who.secrets) if who else [],
        "wound": [wound.label for wound in who.wounds] if who else [],
        "save": save_names(rules, who) if who else [],
        "stats": sorted(rules.stats()),
        "sheet": _sheet(rules),
        "needed": _needed(rules),
        "lasting": list(rules.lasting),
        "hexes": [hex for hex, _, _ in rules.hexes.values()],
        "options": [f"{key}={setting(value)}" for key, value in rules.options().items()],
    }


def _needed(rules: Rules) -> list[str]:
    """The stats without which a character could not make their own saves, or suffer a disease."""
    stats: set[str | None] = {action.stat for action in rules.actions()}
    stats |= {action.stat or "hp" for action in rules.actions() if action.do == "lose"}
    for disease in rules.diseases.values():
        stats.update(*map(disease.stats_for, disease.own_saves()))
        stats |= {"hp" for stage in disease.stages if stage.toll}
    if rules.draining:
        stats.add("level")
    return sorted(filter(None, stats - {*rules.lasting}))


def _sheet(rules: Rules) -> list[str]:
    """Every stat that these rules have a use for."""
    stages = [stage for disease in rules.diseases.values() for stage in disease.stages]
    used = {
        "hp": True,
        **dict.fromkeys(rules.rest.pools if rules.rest.die else (), True),
        **dict.fromkeys(sorted(rules.stats()), True),
        rules.rest.hp_per_level or "hp": True,
        "level": bool(
            rules.rest.hp_per_level or (rules.rest.die and rules.rest.adds_level) or rules.draining
        ),
        "fatigue": rules.rest.fatigue,
        "dr": any("dr" in stage.effects for stage in stages),
    }
    return [stat for stat, is_used in used.items() if is_used]
