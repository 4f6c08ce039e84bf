"""`odds`: the exact chances along a route, one character at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character, Whereabouts
from journal.dice import notation
from journal.errors import Impossible, Refused
from journal.events import deeds
from journal.events.base import Deed
from journal.rules.in_force import Rules, hex_key
from journal.shapes import Chances, Odds, Prospects, Worth
from journal.text import brief, slug
from projections.odds.branching import NEGLIGIBLE, Explorer, Node

MOST_DAYS = 365
Spread = dict[int, float]
Edge = tuple[int, float, int, bool]


class Road(NamedTuple):
    """Where the party is on each day, and the camp measures that it takes."""

    days: tuple[Whereabouts, ...]
    camp: tuple[str, ...]


def read_route(
    state: GameState, rules: Rules, route: str | None, days: int | None
) -> tuple[Whereabouts, ...]:
    hint = "Write it as in --route high:3,low:4, or give --days N."
    if route is not None and days is not None:
        raise Refused("Give a route or a number of days, not both.", hint)
    legs = [(state.where.miasma, 7 if days is None else days)]
    if route is not None:
        found = [
            re.fullmatch(r"\s*(.+?)\s*:\s*([0-9]{1,9})\s*", leg)
            for leg in route[:10_000].split(",")
        ]
        if not all(found):
            raise Refused(f"{brief(route)} is not a route.", hint)
        named = [(leg[1], int(leg[2])) for leg in found if leg]
        legs = [
            (rules.miasma(rules.hexes.get(hex_key(where), (0, where))[1]), n) for where, n in named
        ]
    if not all(n > 0 for _, n in legs) or sum(n for _, n in legs) > MOST_DAYS:
        raise Refused(
            "That is too few days, or too many.", f"Odds reach from 1 to {MOST_DAYS} days ahead."
        )
    return tuple(Whereabouts(miasma) for miasma, n in legs for _ in range(n))


def odds(
    state: GameState,
    rules: Rules,
    who: str | None,
    days: tuple[Whereabouts, ...],
    camp: Sequence[str],
) -> Odds:
    road, chain = Road(days, tuple(dict.fromkeys(map(slug, camp)))), _Chain(Explorer(rules))
    people = (
        [state.characters[who]] if who else [c for c in state.characters.values() if not c.gone]
    )
    if people and people[0].gone:
        raise Refused(f"{people[0].name} has left.", "Bring them back with `ague join`.")
    return Odds(days=len(days), characters=[_prospects(chain, state, one, road) for one in people])


class _Chain:
    """A Markov chain over numbered nodes, a day to a step."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.nodes: list[Node] = []
        self.ill: list[bool] = []
        self._numbers: dict[Node, int] = {}
        self._edges: dict[object, dict[int, list[Edge]]] = defaultdict(dict)

    def number(self, node: Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
            self.ill.append(self.explorer.cores[node.core][1].condition in ("ill", "dying"))
        return self._numbers[node]

    def run(
        self, spread: Spread, road: Road, *, until_caught: bool = False, below: int = 10**9
    ) -> Iterator[Spread]:
        """The spread after each day.

        Paths that catch something or reach `below` can be left out.
        """
        camp: list[Deed] = [deeds.Camped(measures=road.camp)] if road.camp else []
        for where in road.days:
            known, after = self._edges[where, road.camp], defaultdict[int, float](float)
            for node, chance in spread.items():
                if chance < NEGLIGIBLE:
                    continue
                if (edges := known.get(node)) is None:
                    branches = self.explorer.day(self.nodes[node], where, camp)
                    edges = known[node] = [
                        (self.number(b.to), p, b.stage, b.caught) for b, p in branches
                    ]
                for to, share, stage, caught in edges:
                    if stage < below and not (caught and until_caught):
                        after[to] += chance * share
            yield (spread := after)

    def lost(
        self, spread: Spread, road: Road, *, until_caught: bool = False, below: int = 10**9
    ) -> float:
        *_, last = self.run(spread, road, until_caught=until_caught, below=below)
        return _tidy(1 - sum(last.values()))

    def chances(self, spread: Spread) -> Chances:
        total, hp = defaultdict[str, float](float), 0.0
        nodes, cores = self.nodes, self.explorer.cores
        for number, chance in spread.items():
            node = nodes[number]
            total[cores[node.core][1].condition] += chance
            hp += chance * (node.hp or 0)
        has_hp = nodes[next(iter(spread))].hp is not None
        return Chances(
            well=_tidy(total["well"]),
            ill=_tidy(total["ill"]),
            dying=_tidy(total["dying"]),
            dead=_tidy(total["dead"]),
            mean_hp=round(hp, 12) if has_hp else None,
        )


def _prospects(chain: _Chain, state: GameState, who: Character, road: Road) -> Prospects:
    chain.explorer.decisions = 0
    start = _start(chain, state, who)
    by_day = [chain.chances(spread) for spread in chain.run(start, road)]
    stages, worst = {}, max([bout.stage for bout in who.bouts], default=0)
    for stage in count(1):
        reached = 1.0 if stage <= worst else chain.lost(start, road, below=stage)
        if not reached or stage > chain.explorer.last_stage:
            break
        stages[str(stage)] = reached
    return Prospects(
        name=who.name,
        condition=who.condition,
        days_ill=round(sum(day["ill"] + day["dying"] for day in by_day), 9),
        **by_day[-1],
        falls_ill=chain.lost(start, road, until_caught=True),
        stages=stages,
        by_day=by_day,
        worth=list(_worth(chain, state, who, start, road)),
    )


def _start(chain: _Chain, state: GameState, who: Character) -> Spread:
    """Players do not know the day of death, so for them it is any that the die could still give."""
    possible = {who.dying.dies_on: 1.0} if who.dying else {}
    if who.dying and who.dying.dies_on is None:
        since, die = who.dying.since, chain.explorer.rules.dying or "d2"
        possible = {since + n: p for n, p in notation.chances(die).items() if since + n > state.day}
    people = [
        (who._replace(dying=who.dying and who.dying._replace(dies_on=d)), p)
        for d, p in possible.items()
    ]
    total = sum(possible.values()) or 1.0
    return {
        chain.number(chain.explorer.node(one, state.clock)): p / total
        for one, p in people or [(who, 1.0)]
    }


def _worth(
    chain: _Chain, state: GameState, who: Character, start: Spread, road: Road
) -> Iterator[Worth]:
    def worth(measure: str, start: Spread, road: Road) -> Worth:
        spreads = list(chain.run(start, road))
        end, falls_ill = chain.chances(spreads[-1]), chain.lost(start, road, until_caught=True)
        days_ill = sum(p for spread in spreads for node, p in spread.items() if chain.ill[node])
        return Worth(
            measure=measure,
            falls_ill=falls_ill,
            days_ill=round(days_ill, 9),
            dead=end["dead"],
            mean_hp=end["mean_hp"],
        )

    by_bonus: dict[int, Worth] = {}
    for measure, bonus in chain.explorer.rules.camp.measures.items():
        if measure not in road.camp and who.playing and who.away is None:
            if bonus not in by_bonus or who.marked("camp"):
                by_bonus[bonus] = worth(measure, start, road._replace(camp=(*road.camp, measure)))
            yield by_bonus[bonus] | {"measure": measure}
    dosed: Spread = defaultdict(float)
    try:
        for number, chance in start.items():
            for branch, share in chain.explorer.step(
                chain.nodes[number], deeds.Dosed(who="them"), state.where
            ):
                dosed[chain.number(branch.to)] += chance * share
    except Impossible:
        return
    yield worth("dose", dosed, road)


def _tidy(chance: float) -> float:
    return min(1.0, max(0.0, round(chance, 13)))
