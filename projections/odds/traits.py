"""What the rulebooks in force can and cannot do, which says how far states may be merged."""

from typing import NamedTuple

from journal.rules.in_force import Rules
from journal.rules.schema import Catch, Course, Disease, Recuperation, Save

_STAGES_TOLD, _STACKED_STAGES_TOLD = 20, 5


class DiseaseTraits(NamedTuple):
    felt: bool
    """Its effects can change a save, cost HP, or kill."""
    eases: bool
    """Its stage can fall."""
    flat: bool
    """Its stages stack, and it goes the same way at each, so it is always played at stage 1."""
    restless: bool
    """Any dusk or dawn can change it, whatever its timers say."""
    saves_daily: bool
    """Its course save comes at a dusk or a dawn."""
    clockless: bool
    """Its timers count from the instant when they are set."""
    any_order: bool
    """Its place among a character's bouts changes nothing."""


class Traits:
    def __init__(self, rules: Rules) -> None:
        self.of = {name: _traits_of(rules, name) for name in rules.diseases}
        saves = [save for disease in rules.diseases.values() for save in disease.saves()]
        self.survival_counts = any(isinstance(s, Catch) and s.survivor_bonus for s in saves)
        self.place_matters_only_at_dusk = not any(
            save.target == "place" and _may_fall_outside_dusk(save) for save in saves
        )
        self.hp_only_falls = _hp_only_falls(rules)
        """Then a step goes the same way at any HP that it does not use up."""
        self.no_hp_matters = rules.dying is not None
        """Whether anything follows from running out of HP."""
        any_flat = any(traits.flat for traits in self.of.values())
        self.last_stage_told = _STACKED_STAGES_TOLD if any_flat else _STAGES_TOLD


def _may_fall_outside_dusk(save: Save) -> bool:
    if isinstance(save, Catch | Course):
        return save.at not in ("dusk", "contact")
    return isinstance(save, Recuperation)


def _hp_only_falls(rules: Rules) -> bool:
    """It never rises, and neither it nor its maximum is rolled on or limited."""
    gains_hp = any(a.do == "gain" and a.stat in (None, "hp") for a in rules.actions())
    rolls_on_hp = any(save.stat == "hp" for save in rules.checks())
    return not (gains_hp or rolls_on_hp or "hp" in rules.limits or "max_hp" in rules.stats())


def _traits_of(rules: Rules, name: str) -> DiseaseTraits:
    disease = rules.diseases[name]
    actions = disease.actions()
    felt = _is_felt(rules, disease)
    eases = any(action.do in ("shift", "worsen") and (action.by or 0) < 0 for action in actions)
    stacks_alike = disease.beyond == "stack" and len(disease.stages) == 1
    takes_toll = any(stage.toll for stage in disease.stages)
    harms = any(action.do in ("lose", "gain", "kill") for action in actions)
    caught_again = any(
        trigger.catch.again is not None and trigger.track == (disease.track or name)
        for trigger in (
            *rules.triggers["dusk"],
            *rules.triggers["contact"],
            *rules.triggers["dawn"],
        )
    )
    restless = caught_again or disease.worsens_every is not None
    saves_at = disease.course.at if disease.course else "timer"
    saves_daily = saves_at in ("dusk", "dawn")
    immunises = any(action.do == "immunise" for action in actions)
    return DiseaseTraits(
        felt=felt,
        eases=eases,
        flat=stacks_alike and saves_daily and not (felt or eases or takes_toll),
        restless=restless,
        saves_daily=saves_daily,
        clockless=saves_at == "timer" and not restless and not immunises,
        any_order=saves_daily and not (felt or takes_toll or harms),
    )


def _is_felt(rules: Rules, disease: Disease) -> bool:
    heeded = set(rules.draining)
    for other in rules.diseases.values():
        heeded.update(other.fatal, other.check.penalties, *other.check.worst_of.values())
    return any(heeded & {*stage.effects, *stage.restrictions} for stage in disease.stages)
