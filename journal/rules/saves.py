"""One save: its modifiers, its target, and what each face would mean."""

from collections.abc import Iterator
from typing import NamedTuple

from journal.aggregates.bout import Bout, disease_of
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.aggregates.secrecy import without_hidden_bouts
from journal.dice import notation
from journal.dice.slots import PASSED, Call, Stakes
from journal.events import outcomes
from journal.events.base import Modifier
from journal.roll_name import RollName
from journal.rules.decider import Decider, need
from journal.rules.in_force import Rules
from journal.rules.schema import Catch, Check, Course, Disease, Recuperation, Save, SheetTarget
from journal.shapes import Result

_EDGE_OF_KEEPING = {"one": 0, "best": 1, "worst": -1}


class DueSave(NamedTuple):
    """A save about to be made."""

    disease: Disease
    save: Save
    key: str
    bout: Bout | None = None
    secret: bool = False
    edge: int = 0
    skill: Modifier | None = None  # a healer's, in place of all the roller's own modifiers
    healer: Character | None = None  # if their penalties apply
    covering: Bout | None = None  # the hidden bout for which this is a cover save
    spends: bool = True  # a secret save against catching leaves the boosts that players know of
    immune: bool = False  # it is a cover save for an immunity that came of a hidden bout

    @property
    def is_secret(self) -> bool:
        """Whether it is of a secret deed, or of a hidden bout's course."""
        is_of_hidden_bout = self.bout is not None and self.bout.secret
        return self.secret or (is_of_hidden_bout and not isinstance(self.save, Catch))

    @property
    def check(self) -> Check:
        return self.disease.check_for(self.save)

    @property
    def target(self) -> int | str | SheetTarget | None:
        return self.disease.target_for(self.save, self.bout.stage if self.bout else None)


def _modifiers_for(rules: Rules, who: Character, due: DueSave, roll: RollName) -> list[Modifier]:
    if due.skill:
        hindrances = _penalties(rules, due.healer, due, due.skill.key) if due.healer else []
        return [due.skill, *hindrances]
    save = due.save
    found: list[Modifier] = []
    if stat := save.stat or due.check.stat:
        found.append(Modifier("stat", stat, need(who, stat, due.is_secret)))
    if who.bouts or rules.effects:
        tested = due.target.stat if isinstance(due.target, SheetTarget) else None
        found += _penalties(rules, _as_it_counts(who, due), due, stat or tested)
    if isinstance(save, Catch):
        found += _precautions(rules, who, save)
        if save.survivor_bonus:
            track = rules.track_of(disease_of(due.key))
            if track in who.survived:
                found.append(Modifier("survivor", "", save.survivor_bonus))
            elif track in who.survived_unseen:
                found.append(Modifier("hidden-survivor", "", save.survivor_bonus))
    elif isinstance(save, Course) and due.bout and due.bout.aid:
        found.append(Modifier("aid", due.bout.aid.name, due.bout.aid.value))
    for mark in who.marks:
        if mark.kind == "boost" and mark.name == str(roll):
            found.append(Modifier("boost", "", mark.value))
    return found


def _edge_for(who: Character, due: DueSave, roll: RollName) -> int:
    """1 for advantage, -1 for disadvantage, or else 0. Any of the one cancels all of the other."""
    edges = {mark.value for mark in who.marks if mark.kind == "edge" and mark.name == str(roll)}
    if due.bout and due.bout.advantage is not None and isinstance(due.save, Course):
        edges.add(1)
    return sum(edges | {due.edge, _EDGE_OF_KEEPING[due.check.keep]})


def _as_it_counts(who: Character, due: DueSave) -> Character:
    """The character, less any bout that this save ignores, and what that has left them."""
    ignored = due.covering or (None if due.save.penalty else who.bout(due.key))
    if ignored is None:
        return who
    return who._replace(
        bouts=tuple(bout for bout in who.bouts if bout.key != ignored.key),
        remnants=tuple(one for one in who.remnants if one.origin != ignored.origin),
    )


def _penalties(rules: Rules, who: Character, due: DueSave, stat: str | None) -> list[Modifier]:
    """What the character's own effects and their bouts take off a save."""
    check = due.check
    found = list(_own_penalties(rules, check.penalties, who))
    for bout in who.felt_bouts:
        value = sum([check.penalties.get(name, 0) * size for name, size in bout.effects])
        found.append(Modifier("bout", bout.key, value))
    if per_point := check.worst_of.get(stat or ""):
        # What is hidden is named only if nothing else is as bad.
        rivals = (
            m for one in (without_hidden_bouts(who), who) for m in _each(rules, per_point, one)
        )
        found.append(min(rivals, key=lambda m: m.value, default=Modifier("bout", "", 0)))
    return [modifier for modifier in found if modifier.value]


def _own_penalties(rules: Rules, per_point: dict[str, int], who: Character) -> Iterator[Modifier]:
    """The penalty for each part of their own effects that counts: the sheet's, then remnants."""
    for name, effect in rules.effects.items():
        if name not in who.stats and not who.remnants:
            continue
        parts = [Modifier("stat", name, who.stats[name])] if who.stats.get(name, 0) > 0 else []
        left = sorted((one for one in who.remnants if one.effect == name), key=lambda r: r.secret)
        parts += [Modifier("remnant", one.key, one.size) for one in left]
        if parts and not effect.adds:
            parts = [max(parts, key=lambda part: part.value)]
        yield from (part._replace(value=part.value * per_point.get(name, 0)) for part in parts)


def _each(rules: Rules, per_point: dict[str, int], who: Character) -> Iterator[Modifier]:
    """The penalty for each of their effects, taken singly."""
    yield from _own_penalties(rules, per_point, who)
    for bout in who.felt_bouts:
        for name, size in bout.sizes.items():
            yield Modifier("bout", bout.key, per_point.get(name, 0) * size)


def _precautions(rules: Rules, who: Character, catch: Catch) -> list[Modifier]:
    """What camp measures and a dressing add to a save against catching."""
    found: list[Modifier] = []
    if catch.camp:
        found = [Modifier("camp", mark.name, mark.value) for mark in who.marked("camp")]
        cap, bonus = rules.camp.cap, sum([modifier.value for modifier in found])
        if cap is not None and bonus > cap:
            found.append(Modifier("camp-limit", "", cap - bonus))
    if catch.dressed_bonus and who.marked("dressed"):
        found.append(Modifier("dressed", "", catch.dressed_bonus))
    return found


def roll_name(save: Save, key: str) -> RollName:
    if save.roll:
        return RollName(save.roll)
    if isinstance(save, Catch):
        return RollName("contact" if save.at == "contact" else "catch", key)
    if isinstance(save, Course):
        return RollName("course", key)
    return RollName("recuperate" if isinstance(save, Recuperation) else "treat", key)


def _target_of(state: GameState, rules: Rules, who: Character, due: DueSave) -> int | None:
    """The number that a save must reach, or None where the place calls for no save."""
    target = due.target
    if isinstance(target, SheetTarget):
        return need(who, target.stat, due.is_secret) // target.divide
    if isinstance(target, str):
        place = rules.places.get(state.where_is(who).miasma)
        return place.target if place else None
    return target


def call_for(state: GameState, rules: Rules, who: Character, due: DueSave) -> Call | None:
    """The call for a save's roll, with all that is at stake, or None if no save is called for."""
    target = _target_of(state, rules, who, due)
    if target is None:
        return None
    check, save = due.check, due.save
    roll = roll_name(save, due.key)
    modifiers = _modifiers_for(rules, who, due, roll)
    bonus, edge = sum([modifier.value for modifier in modifiers]), _edge_for(who, due, roll)
    cache_key = (id(save), target, bonus, edge)
    if cache_key not in rules.stakes:
        rules.stakes[cache_key] = stakes_of(check, save, target, bonus, edge)
    return Call(
        day=state.day,
        who=who.id,
        roll=roll,
        die=check.die,
        about=disease_of(due.key),
        secret=due.is_secret,
        stakes=rules.stakes[cache_key],
        modifiers=tuple(modifiers),
        catching=isinstance(save, Catch),
        edge=edge,
        cover=due.covering is not None or due.immune,
        healer=due.healer and due.healer.id,
    )


def make(decider: Decider, id: str, due: DueSave) -> Result | None:
    """Rolls and judges the save, and spends what was waiting for it."""
    who = decider[id]
    call = call_for(decider.state, decider.rules, who, due)
    if call is None or (stakes := call.stakes) is None:
        return None
    face = decider.dice.roll(call)
    modifiers = call.modifiers
    kept = face.value  # the face that counts, or None if there is no number to judge
    total, natural = None, False
    if kept is not None and call.edge:
        edge = _roll_second_die(decider, call, due, kept)
        modifiers, kept = (edge, *modifiers), kept + edge.value
    if kept is None:
        result = face.reported or "success"
    else:
        total = total_of(kept, sum([modifier.value for modifier in call.modifiers]), stakes.under)
        result = stakes.results[kept]
        check = due.check
        # It counts as a natural only if the face changed what the total alone would give.
        natural = kept in check.naturals and result != _band(check, due.save, total, stakes.target)
    # Catching it again is a public save, even if the bout that it worsens is hidden.
    key = None if call.catching and due.bout else due.key
    decider.outcomes.append(
        outcomes.Judged(
            who=id,
            bout=key,
            id=face.id,
            day=call.day,
            roll=face.roll,
            die=call.die,
            face=face.value,
            origin=face.origin,
            late=face.late,
            entered_by=face.entered_by,
            home=face.home,
            modifiers=modifiers,
            total=total,
            target=stakes.target,
            result=result,
            needs=stakes.needs,
            chance=stakes.chance,
            under=stakes.under,
            natural=natural,
            cover=call.cover,
        )
    )
    if due.spends and _is_boosted(who, call.roll):
        decider.emit(outcomes.Spent(who=id, bout=key, save=str(call.roll)))
    if due.bout and due.bout.aid and isinstance(due.save, Course):
        decider.emit(outcomes.Aided(who=id, bout=due.key))  # with no source, it is used up
    return result


def _roll_second_die(decider: Decider, call: Call, due: DueSave, first: int) -> Modifier:
    """What advantage or disadvantage adds to the first face, by keeping one of two."""
    second_call = call._replace(roll=call.roll.second_die, second=True)
    second = decider.read(second_call, due.key).value or first
    gain = call.kept(first, second) - first
    return Modifier("advantage" if call.edge > 0 else "disadvantage", "", gain)


def _is_boosted(who: Character, roll: RollName) -> bool:
    return any(mark.name == str(roll) and mark.kind != "camp" for mark in who.marks)


def total_of(face: int, bonus: int, under: bool) -> int:
    """What is held against the target. A roll-under's bonus goes to its target instead."""
    return face if under else face + bonus


def margin_of(total: int, target: int, under: bool) -> int:
    """By how much a save passes. Below 0, it fails."""
    return target - total if under else total - target


def saves_named(rules: Rules, roll: RollName, about: str | None) -> Iterator[tuple[str, Save]]:
    """Each disease that has a save of that name, with the save. The one it is `about` is first."""
    for name in sorted(rules.diseases, key=lambda name: name != about):
        for save in rules.diseases[name].saves():
            named = roll_name(save, name)
            if named.purpose == roll.purpose and named.subject in ("", disease_of(roll.subject)):
                yield name, save


def _band(check: Check, save: Save, total: int, target: int) -> Result:
    """The result that a total gives, before any natural face changes it."""
    margin = margin_of(total, target, check.under)
    result = next(band.result for band in check.bands if band.most is None or margin <= band.most)
    return graded(save, result)


def graded(save: Save, result: Result) -> Result:
    """The result as this save has it: one that is not graded only passes or fails."""
    if save.graded:
        return result
    return "success" if result in PASSED else "failure"


def stakes_of(check: Check, save: Save, target: int, bonus: int, edge: int) -> Stakes:
    """What each face would give, and the chance of passing."""
    bands = tuple(dict.fromkeys(graded(save, band.result) for band in check.bands))
    chances = notation.chances(check.die)
    if check.under:
        target, bonus = target + bonus, 0
    results = {face: _band(check, save, face + bonus, target) for face in chances}
    for face, effect in check.naturals.items() if save.naturals else ():
        if effect == "better" or effect == "worse":
            step = bands.index(results[face]) + (1 if effect == "better" else -1)
            results[face] = bands[max(0, min(step, len(bands) - 1))]
        else:
            results[face] = graded(save, effect)
    passing = [face for face, result in results.items() if result in PASSED]
    with_one_die = sum(chances[face] for face in passing)
    chance = {0: with_one_die, 1: 1 - (1 - with_one_die) ** 2, -1: with_one_die**2}[edge]
    needs = (max if check.under else min)(passing, default=None)
    return Stakes(target, check.under, results, bands, needs, round(chance, 12))
