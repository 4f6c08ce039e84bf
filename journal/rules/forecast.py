"""What lies ahead of a character: their coming saves, and the deeds that apply to them."""

from collections.abc import Iterator
from typing import NamedTuple

from journal.aggregates import clock
from journal.aggregates.bout import Bout, Mark
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.dice import notation
from journal.dice.slots import Call
from journal.events import deeds
from journal.events.base import Deed
from journal.rules import bouts, care, catching, medicine, saves, time
from journal.rules.decide import may_be_named
from journal.rules.in_force import Rules
from journal.rules.saves import DueSave
from journal.rules.schema import Disease


class Coming(NamedTuple):
    """A save, and when on the clock it comes. One that waits for a rest has no sure time.

    `if_camp_kept` is its call should the party make tonight's camp again, if that differs.
    """

    at: int
    call: Call
    on_a_rest: bool = False
    if_camp_kept: Call | None = None


def course_falls_due(state: GameState, who: Character, bout: Bout, disease: Disease) -> int | None:
    """When on the clock a bout's course next moves it along, if it will."""
    course = disease.course
    if who.gone or course is None or bout.recovers is not None or bout.pending:
        return None
    if course.at == "timer" and bout.due is None:  # its stage has no interval
        return None
    at = max(bout.due or 0, state.clock)
    if course.at in ("dawn", "dusk"):
        at = _first_turning(course.at, max(at, state.clock + 1))
    runs_out_first = bout.ends is not None and bout.ends <= at
    return None if runs_out_first or _dies_by(who, at) else at


def next_course(state: GameState, rules: Rules, who: Character, bout: Bout) -> Coming | None:
    """A bout's next course save, if it will have one."""
    disease = rules.diseases[bout.disease]
    course, at = disease.course_save, course_falls_due(state, who, bout, disease)
    if course is None or at is None:
        return None
    who = _as_found_at(state, rules, who, at)
    due = DueSave(disease, course, bout.key, who.bout(bout.key))
    call = saves.call_for(state._replace(clock=at), rules, who, due)
    return Coming(at, call, course.at == "rest") if call else None


def risks_at_dusk(
    state: GameState, rules: Rules, who: Character, contagions: list[catching.Contagion]
) -> Iterator[Coming]:
    """The saves against catching that the coming dusk will ask of a character."""
    at = _first_turning("dusk", state.clock + 1)
    if _dies_by(who, at):
        return
    who, then = _as_found_at(state, rules, who, at), state._replace(clock=at)
    dues = [
        due
        for trigger in rules.triggers["dusk"]
        for due in catching.saves_due(who, trigger, at, covers=True)
    ]
    for contagion in contagions:
        dues += catching.contact_saves(who, contagion, at)
    for due in dues:
        if call := saves.call_for(then, rules, who, due):
            kept = None
            if state.night and (camp := state.camp_for(who)):
                kept = saves.call_for(then, rules, _encamped(rules, who, camp), due)
            yield Coming(at, call, if_camp_kept=None if kept == call else kept)


def is_incubating(state: GameState, who: Character, bout: Bout, disease: Disease) -> bool:
    """Whether its onset or gestation is surely still running. Stage 0 may outlast a gestation."""
    if bout.pending:
        return True
    if bout.stage or not disease.onset:
        return False
    began = clock.dawn_of(bout.day_zero - bout.unseen_days)
    now = state.clock if who.paused is None else who.paused
    return now < began + notation.duration(disease.onset).shortest


def _dies_by(who: Character, at: int) -> bool:
    return bool(who.dying and who.dying.dies_on and clock.dawn_of(who.dying.dies_on) <= at)


def _encamped(rules: Rules, who: Character, camp: list[str]) -> Character:
    measures = rules.camp.measures
    marks = [Mark("camp", name, measures[name], 0) for name in camp if name in measures]
    return who._replace(marks=(*who.marks, *marks))


def _first_turning(turning: str, earliest: int) -> int:
    """The clock at the first `dusk` or `dawn` from `earliest` on."""
    return earliest + ((clock.HALF if turning == "dusk" else 0) - earliest) % clock.DAY


def _as_found_at(state: GameState, rules: Rules, who: Character, at: int) -> Character:
    """The character as a save at `at` will find them. A dawn worsens bouts and clears boosts."""
    if at > clock.dawn_of(state.day + 1):
        who = who.unmarked(*time.EXPIRE_AT_DAWN)
    aged = []
    for bout in who.bouts:
        disease = rules.diseases[bout.disease]
        if (day := time.worsens_on(bout, disease, state.day)) and clock.dawn_of(day) <= at:
            bout = bout._replace(
                stage=bout.stage + 1, effects=bouts.effects_at(disease, bout.stage + 1)
            )
        if bout.advantage is not None and bout.advantage < at:
            bout = bout._replace(advantage=None)
        aged.append(bout)
    return who._replace(bouts=tuple(aged))


_REMEDIES = (
    deeds.Dosed,
    deeds.Blessed,
    deeds.Treated,
    deeds.Recovering,
    deeds.Recuperating,
    deeds.Postponed,
)


def on_offer(rules: Rules, who: Character) -> list[str]:
    """The names of the commands that apply to a character, the likeliest first."""
    remedies = {remedy for bout in who.bouts for remedy in _remedies(rules, bout)}
    applies: dict[type[Deed], bool] = {
        deeds.Revived: who.dead,
        deeds.Damaged: "hp" in who.stats,
        deeds.Healed: who.stats.get("hp") != who.stats.get("max_hp"),
        deeds.Dressed: who.has_undressed_damage or bool(care.untreated(who.wounds)),
        **{remedy: remedy in remedies for remedy in _REMEDIES},
        deeds.Joined: not who.with_party,
        deeds.Rested: not (who.has_rested or care.is_too_weak_to_rest(rules, who)),
        deeds.Boosted: True,
        deeds.Exposed: bool(rules.triggers["exposure"]),
        deeds.Wounded: rules.has_wounds,
        deeds.Mended: any(not who.infections_of(wound) for wound in who.wounds),
        deeds.Hid: any(not bout.secret for bout in who.bouts),
        **dict.fromkeys((deeds.Travelled, deeds.SheetChanged, deeds.Noted, deeds.Renamed), True),
        deeds.Revealed: bool(who.secrets),
        **dict.fromkeys((deeds.Left, deeds.InfectionRuled, deeds.Killed), True),
        **dict.fromkeys((deeds.CureRuled, deeds.StageRuled), bool(who.bouts)),
    }
    return [deed.kind for deed, does in applies.items() if does and may_be_named(who, deed)]


def remedies_for(rules: Rules, bout: Bout) -> list[str]:
    """The names of the commands that could help a bout now."""
    return [remedy.kind for remedy in _remedies(rules, bout)]


def _remedies(rules: Rules, bout: Bout) -> Iterator[type[Deed]]:
    disease = rules.diseases[bout.disease]
    for remedy, actions in disease.care.items():
        if remedy != "rest" and medicine.can_take(bout, actions):
            yield deeds.Dosed if remedy == "dose" else deeds.Blessed
    if medicine.can_be_treated(bout, disease):
        yield deeds.Treated
    if disease.recovery:
        yield deeds.Recovering
    if disease.recuperation:
        yield deeds.Recuperating
    if bout.due is not None:
        yield deeds.Postponed
