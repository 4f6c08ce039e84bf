"""The chances along a road, for each character and for the party.

A question calls for several journeys: the road as asked, and with each precaution. Each is weighed
exactly wherever that fits the work allowed, and is otherwise sampled.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from statistics import stdev
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.aggregates.secrecy import has_secret_prospects
from journal.dice import notation
from journal.dice.choices import Choose, ChosenDice, at_random, every_way
from journal.errors import Impossible, Refused
from journal.events import deeds
from journal.rules.decide import decide
from journal.rules.schema import with_brought_on
from journal.sentences import CommandName, Person, say
from journal.shapes import Absence, Aftermath, Chances, Odds, PartyOdds, Prospects, Worth
from projections.odds.journeys import GroupJourney, tidy
from projections.odds.routes import Road, setting_out
from projections.odds.stretches import Spread, Stretches
from projections.odds.work import TooMuchWork, Work, allowance

_Possibilities = list[tuple[Character, float]]

SHARE_FOR_EXACT = 0.9
SHARE_FOR_ONE_PLAN = 0.6
SHARE_AFTER_A_FAILURE = 0.1
"""Once something has to be sampled, most of the work is kept for that."""

FEWEST_SAMPLES, ENOUGH_SAMPLES, MOST_SAMPLES = 100, 600, 2500
"""For margins of 10 points, of 4 and of 2. The fewest are taken, whatever work that is."""

_SEED = 1


def odds(state: GameState, stretches: Stretches, name: str | None, road: Road) -> Odds:
    """The odds of the character of that name, or of everyone."""
    state = setting_out(state, stretches.stepper.rules, road)
    everyone = list(state.characters.values())
    asked_about = everyone if name is None else [state.characters[state.find(name)]]
    people = [who for who in asked_about if not who.gone]
    if name is not None and not people:
        raise Refused(
            say("{} has left.", Person(asked_about[0].name)),
            say("Bring them back with {}.", CommandName("join")),
        )

    planner = _Planner(state, stretches, road)
    plans = [planner.whole_plan(group) for group in planner.groups(people)]
    sampling = _work_out(plans, stretches.stepper.work, allowance(len(road.days)))
    prospects = _prospects_of(people, plans, sampling)
    found = Odds(
        days=len(road.days),
        route=road.route,
        at_night=state.night,
        exact=not sampling.plans,
        party=_party(state, plans, prospects),
        characters=list(prospects.values()),
        not_travelling=[_absence(who) for who in asked_about if who not in state.party()],
    )
    if sampling.plans:
        found["margin"] = sampling.margin
        found["samples"] = sampling.samples
    if any(map(has_secret_prospects, state.playing())):
        found["secret"] = True
    return found


def aftermath(
    state: GameState, stretches: Stretches, name: str | None, road: Road, allowed: float
) -> Aftermath:
    """What comes of the road and its `days_after`, for the traveller of that name or for all."""
    state = setting_out(state, stretches.stepper.rules, road)
    people = [who for who in state.party() if name is None or who.id == state.find(name)]
    planner = _Planner(state, stretches, road)
    plans = [planner.bare_plan(group) for group in planner.groups(people)]
    sampling = _work_out(plans, stretches.stepper.work, allowed)
    party = _party(state, plans, _prospects_of(people, plans, sampling))
    found = Aftermath(
        days=len(road.days) + road.days_after,
        dead=party["dead"],
        dead_margin=0.0,
        days_ill=party["days_ill"],
        days_ill_margin=0.0,
        worse_by=None,
    )
    if sampling.plans:
        found["dead_margin"] = sampling.margin_of(party["dead"])
        found["days_ill_margin"] = sampling.margin_of_days_ill(people)
    return found


class _Precaution(NamedTuple):
    """A camp measure or a dose, the ids of those who take it, and how their journey then goes."""

    measure: str
    takers: list[str]
    journey: GroupJourney


class _Plan(NamedTuple):
    """The journeys of one group: characters whose fates are tied, or one alone."""

    people: list[Character]
    as_asked: GroupJourney
    precautions: list[_Precaution]

    def journeys(self) -> list[GroupJourney]:
        others = [precaution.journey for precaution in self.precautions]
        return list(dict.fromkeys([self.as_asked, *others]))


class _Planner:
    def __init__(self, state: GameState, stretches: Stretches, road: Road) -> None:
        self._state, self._stretches, self._road = state, stretches, road
        self._rules = stretches.stepper.rules

    def groups(self, people: list[Character]) -> list[list[Character]]:
        """Groups that cover these people, and any others on whom their odds depend."""
        party = self._state.party()
        if not self._can_infect_each_other(party) or not any(who in party for who in people):
            return [[who] for who in people]
        return [party, *([who] for who in people if who not in party)]

    def whole_plan(self, people: list[Character]) -> _Plan:
        starts = [self._spread(self._possibilities(who), tell_stages=True) for who in people]
        as_asked = GroupJourney(self._stretches, starts, self._road, self._state.night)
        return _Plan(people, as_asked, [*self._camp_measures(people), *self._doses(people)])

    def bare_plan(self, people: list[Character]) -> _Plan:
        """A plan without the precautions or the stages reached, which is far less work."""
        starts = [self._possibilities(who) for who in people]
        return _Plan(people, self._variation(starts, self._road), [])

    def _can_infect_each_other(self, party: list[Character]) -> bool:
        """Whether a disease that spreads is among them, or can be caught on the road."""
        triggers = self._rules.triggers
        at_hand = {bout.disease for who in party for bout in who.bouts}
        at_hand |= {trigger.name for trigger in (*triggers["dusk"], *triggers["dawn"])}
        at_hand = with_brought_on(at_hand, self._rules.diseases)
        return any(trigger.name in at_hand for trigger in triggers["contact"])

    def _camp_measures(self, people: list[Character]) -> Iterator[_Precaution]:
        takers = [who.id for who in self._state.party() if who in people]
        if not takers:
            return
        starts = [self._possibilities(who) for who in people]
        taken_today = {measure for who in people for measure in who.camp}
        # Measures with the same bonus come to the same, unless one has been taken already.
        journeys: dict[int | str, GroupJourney] = {}
        for measure, bonus in self._rules.camp.measures.items():
            if measure not in self._road.camp:
                kind = measure if measure in taken_today else bonus
                if kind not in journeys:
                    road = self._road._replace(camp=(*self._road.camp, measure))
                    journeys[kind] = self._variation(starts, road)
                yield _Precaution(measure, takers, journeys[kind])

    def _doses(self, people: list[Character]) -> Iterator[_Precaution]:
        """A dose now, for each of them who can take one."""
        starts, takers = [], []
        for who in people:
            possibilities = self._possibilities(who)
            try:
                starts.append(self._dosed(possibilities))
                takers.append(who.id)
            except Impossible:
                starts.append(possibilities)
        if takers:
            yield _Precaution("dose", takers, self._variation(starts, self._road))

    def _dosed(self, possibilities: _Possibilities) -> _Possibilities:
        return [
            (dosed, chance * share)
            for who, chance in possibilities
            for dosed, share in every_way(partial(self._dose, who))
        ]

    def _dose(self, who: Character, choose: Choose) -> Character:
        deed, dice = deeds.Dosed(who=who.id), ChosenDice(who.id, choose)
        return decide(self._state.having(who), deed, 0, self._rules, dice).state.characters[who.id]

    def _variation(self, starts: list[_Possibilities], road: Road) -> GroupJourney:
        spreads = [self._spread(possibilities, tell_stages=False) for possibilities in starts]
        return GroupJourney(self._stretches, spreads, road, self._state.night)

    def _possibilities(self, who: Character) -> _Possibilities:
        """The players do not know the day of death, so it is any that the die could give."""
        dying = who.dying
        if dying is None or dying.dies_on is not None or self._rules.dying is None:
            return [(who, 1.0)]
        days = {dying.since + face: p for face, p in notation.chances(self._rules.dying).items()}
        tomorrow = self._state.day + 1
        ahead = {day: p for day, p in days.items() if day >= tomorrow} or {tomorrow: 1.0}
        total = sum(ahead.values())
        return [
            (who._replace(dying=dying._replace(dies_on=day)), chance / total)
            for day, chance in ahead.items()
        ]

    def _spread(self, possibilities: _Possibilities, tell_stages: bool) -> Spread:
        travellers, now = self._stretches.travellers, self._state.clock
        spread: Spread = defaultdict(float)
        for who, chance in possibilities:
            spread[travellers.setting_out(who, now, tell_stages)] += chance
        return spread


class _Sampling(NamedTuple):
    """The plans that were sampled, how often, and whether their precautions were too."""

    plans: list[_Plan]
    samples: int = 0
    precautions: bool = False

    @property
    def margin(self) -> float:
        """At 95%, for a chance of one half. That of any other chance is narrower."""
        return round(1.96 * math.sqrt(0.25 / self.samples), 4)

    def margin_of(self, chance: float) -> float:
        """At 95%. Two hits and two misses are added, since no sample shows a chance to be 0."""
        samples = self.samples + 4
        chance = (chance * self.samples + 2) / samples
        return round(1.96 * math.sqrt(chance * (1 - chance) / samples), 4)

    def margin_of_days_ill(self, people: list[Character]) -> float:
        """At 95%, for these people's days ill in all."""
        counts = [
            tally.sampled_days_ill
            for plan in self.plans
            for who, tally in zip(plan.people, plan.as_asked.tally.characters, strict=True)
            if who in people
        ]
        totals = map(sum, zip(*counts, strict=True))
        return round(1.96 * stdev(totals) / math.sqrt(self.samples), 4)


def _work_out(plans: list[_Plan], work: Work, allowed: float) -> _Sampling:
    """Fills in the tally of each journey."""
    work.start_again()
    too_large = _weigh(plans, work, allowed)
    return _sample(too_large, work, allowed) if too_large else _Sampling([])


def _weigh(plans: list[_Plan], work: Work, allowed: float) -> list[_Plan]:
    """Works out what it can exactly, the easiest first. Returns the plans that were too large."""
    too_large = []
    limit = allowed * SHARE_FOR_EXACT
    for number, plan in enumerate(sorted(plans, key=_ailments)):
        # Some need more than others, so each may use up to twice an even share of what is left.
        share = min(2 / (len(plans) - number + 1), SHARE_FOR_ONE_PLAN)
        work.limit = work.done + (limit - work.done) * share
        try:
            for journey in plan.journeys():
                journey.weigh()
        except TooMuchWork:
            too_large.append(plan)
            limit = min(limit, work.done + allowed * SHARE_AFTER_A_FAILURE)
    work.limit = math.inf
    return too_large


def _ailments(plan: _Plan) -> int:
    """A rough guide to how much work the plan will be."""
    return sum(1 + len(who.bouts) + len(who.wounds) for who in plan.people)


def _sample(plans: list[_Plan], work: Work, allowed: float) -> _Sampling:
    """The road as asked comes first. The precautions are left out if they cannot catch up."""
    choose = at_random(_SEED)

    def sample(journeys: list[GroupJourney], most: int, fewest: int = 1) -> int:
        """Samples each journey equally often, until the work is used up. Returns how often."""
        for samples in range(1, most + 1):
            for journey in journeys:
                journey.sample(choose)
            if work.done >= allowed and samples >= fewest:
                return samples
        return most

    everything = [journey for plan in plans for journey in plan.journeys()]
    for journey in everything:
        journey.forget()
    as_asked = [plan.as_asked for plan in plans]
    others = [journey for journey in everything if journey not in as_asked]

    samples = sample(as_asked, ENOUGH_SAMPLES, FEWEST_SAMPLES)
    if work.done >= allowed or sample(others, samples) < samples:
        return _Sampling(plans, samples, precautions=False)
    samples += sample(everything, MOST_SAMPLES - samples)
    return _Sampling(plans, samples, precautions=True)


def _prospects_of(
    people: list[Character], plans: list[_Plan], sampling: _Sampling
) -> dict[str, Prospects]:
    plan_of = {who.id: plan for plan in plans for who in plan.people}
    return {who.id: _prospects(who, plan_of[who.id], sampling) for who in people}


def _prospects(who: Character, plan: _Plan, sampling: _Sampling) -> Prospects:
    exact = plan not in sampling.plans
    precautions = plan.precautions if exact or sampling.precautions else []
    number = plan.people.index(who)
    tally = plan.as_asked.tally.characters[number]
    by_day = tally.by_day()
    at_the_end = by_day[-1]
    found = Prospects(
        name=who.name,
        condition=who.condition,
        exact=exact,
        days_ill=_days_ill(by_day),
        well=at_the_end["well"],
        ill=at_the_end["ill"],
        dying=at_the_end["dying"],
        dead=at_the_end["dead"],
        mean_hp=at_the_end["mean_hp"],
        falls_ill=tally.falls_ill(),
        stages=tally.stages(),
        endless=tally.endless(),
        by_day=by_day,
        worth=[_worth(taken, number) for taken in precautions if who.id in taken.takers],
    )
    if not exact:
        found["margin"] = sampling.margin
    return found


def _worth(precaution: _Precaution, number: int) -> Worth:
    tally = precaution.journey.tally.characters[number]
    by_day = tally.by_day()
    return Worth(
        measure=precaution.measure,
        falls_ill=tally.falls_ill(),
        days_ill=_days_ill(by_day),
        dead=by_day[-1]["dead"],
        mean_hp=by_day[-1]["mean_hp"],
    )


def _days_ill(by_day: list[Chances]) -> float:
    return round(sum(day["ill"] + day["dying"] for day in by_day), 9)


def _party(state: GameState, plans: list[_Plan], prospects: dict[str, Prospects]) -> PartyOdds:
    """The figures of those who were asked about and travel."""
    travelling = {who.id: prospects[who.id] for who in state.party() if who.id in prospects}
    if len(travelling) == 1:
        (only,) = travelling.values()
        falls_ill, dead = only["falls_ill"], only["dead"]
    else:
        tallies = [plan.as_asked.tally for plan in plans if plan.people[0].id in travelling]
        falls_ill = 1 - math.prod(1 - tally.anyone_falls_ill() for tally in tallies)
        dead = 1 - math.prod(1 - tally.anyone_dies() for tally in tallies)
    return PartyOdds(
        size=len(travelling),
        falls_ill=tidy(falls_ill),
        dead=tidy(dead),
        days_ill=round(sum(who["days_ill"] for who in travelling.values()), 9),
    )


def _absence(who: Character) -> Absence:
    if who.apart and who.playing:
        return Absence(name=who.name, why="apart", miasma=who.apart.miasma)
    return Absence(name=who.name, why="dead" if who.dead else "away", miasma=None)
