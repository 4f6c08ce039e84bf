"""Every way that one character's day can go, found by playing `decide` down each branch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from journal.aggregates import clock
from journal.aggregates.bout import TIMERS, Bout
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character, Whereabouts
from journal.dice import notation
from journal.dice.slots import Call, Face
from journal.errors import Refused
from journal.events import deeds, outcomes
from journal.events.base import Deed
from journal.rules import passing
from journal.rules.decide import Decision, decide
from journal.rules.in_force import Rules
from journal.rules.schema import Catch, Course

NEGLIGIBLE = 1e-16
"""Stages of a round can repeat without limit. Paths rarer than a float can hold are dropped."""

_TODAY = 2000
_PLENTY = 10**9
_MOST_DECISIONS = 60_000
_DUSK, _DAWN = deeds.DuskFell(), deeds.DawnBroke()


class Node(NamedTuple):
    """A state, with HP apart, since most steps go the same way at any HP."""

    core: int
    hp: int | None


class Branch(NamedTuple):
    """`stage` is the worst reached on the way, and -1 for none. `caught` is a new bout."""

    to: Node
    stage: int
    caught: bool


Branches = list[tuple[Branch, float]]


class _EveryFace:
    """Dice that take one path through the rolls, and note the turnings not taken."""

    def __init__(
        self, path: tuple[int, ...], chance: float, untaken: list[tuple[tuple[int, ...], float]]
    ) -> None:
        self.path, self.chance, self._untaken, self._at = path, chance, untaken, 0

    def roll(self, call: Call) -> Face:
        if self._at == len(self.path):
            *others, (face, share) = _distinct_faces(call)
            self._untaken += [((*self.path, other), self.chance * p) for other, p in others]
            self.path, self.chance = (*self.path, face), self.chance * share
        self._at += 1
        return Face(0, call.roll, self.path[self._at - 1], None, "guess")


def _distinct_faces(call: Call) -> list[tuple[int, float]]:
    """Faces with the same result lead the same way, so one stands for them all."""
    if call.stakes is None:
        return list(notation.chances(call.die).items())
    classes: dict[str, tuple[int, float]] = {}
    for face, chance in notation.chances(call.die).items():
        first, total = classes.get(call.stakes.results[face], (face, 0.0))
        classes[call.stakes.results[face]] = (first, total + chance)
    return list(classes.values())


class Explorer:
    """Works out each state's step once. Characters who roll alike share the work."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.cores: list[tuple[int, Character]] = []
        self._ids: dict[object, int] = {}
        self._steps: dict[object, Branches] = {}
        self.decisions = 0
        self._stats = rules.stats() - {"hp"}
        self._heals = "hp" in {save.stat for save in rules.checks()} or any(
            a.do == "gain" for a in rules.actions()
        )
        self._survival = any(t.catch.survivor_bonus for ts in rules.triggers.values() for t in ts)
        self._place_matters_at_dawn = any(
            isinstance(save, Catch | Course) and save.target == "place" and save.at != "dusk"
            for save in rules.checks()
        )
        self._ceiling = {name: _ceiling(rules, name) for name in rules.diseases}
        self.last_stage = min([n + 1 for n in self._ceiling.values() if n], default=20)
        """The last stage whose chance can be told, since stages past a ceiling are merged."""

    def node(self, who: Character, now: int) -> Node:
        """The character on a standard day, less all that cannot change what happens."""
        shift = clock.dawn_of(_TODAY) - clock.dawn_of(clock.day_of(now))
        days, stats = shift // clock.DAY, who.stats
        kept = self._stats | ({"max_hp", "max_pp"} if self._heals else set())
        dying = who.dying and who.dying._replace(since=0, dies_on=(who.dying.dies_on or 0) + days)
        core = Character(
            id="them",
            name=who.name,
            set_by={},
            away=who.away,
            gone=who.gone,
            dead=who.dead,
            dying=dying,
            stats={name: value for name, value in stats.items() if name in kept},
            bouts=tuple([self._standard(bout, shift) for bout in who.bouts]),
            wounds=tuple([wound._replace(depth=0) for wound in who.wounds]),
            marks=tuple([mark._replace(deed=0) for mark in who.marks]),
            survived=(*who.survived, *who.survived_unseen) if self._survival else (),
            immune=tuple([(name, until + shift) for name, until in who.immune if until > now]),
        )
        key = (now + shift, tuple(core.stats.items()), core[4:])
        if (id := self._ids.get(key)) is None:
            id = self._ids[key] = len(self.cores)
            self.cores.append((now + shift, core))
        return Node(id, stats.get("hp"))

    def day(self, start: Node, where: Whereabouts, camp: Sequence[Deed]) -> Branches:
        """From here to just after the next dawn."""
        night = clock.is_night(self.cores[start.core][0])
        first = Branch(start, -1, False)
        for deed in () if night else camp:
            first = self.step(first.to, deed, where)[0][0]
        waiting: dict[int, dict[Branch, float]] = {self.cores[first.to.core][0]: {first: 1.0}}
        times, done = list(waiting), defaultdict[Branch, float](float)
        while times:
            for (node, stage, caught), chance in waiting.pop(heappop(times)).items():
                deed = self._next_deed(node)
                for branch, share in self.step(node, deed, where):
                    if stage > branch.stage or caught:
                        branch = Branch(
                            branch.to, max(stage, branch.stage), caught or branch.caught
                        )
                    if deed is _DAWN:
                        done[branch] += chance * share
                    elif chance * share > NEGLIGIBLE:
                        if (then := self.cores[branch.to.core][0]) not in waiting:
                            waiting[then] = defaultdict(float)
                            heappush(times, then)
                        waiting[then][branch] += chance * share
        return list(done.items())

    def step(self, node: Node, deed: Deed, where: Whereabouts) -> Branches:
        """Decided once with HP to spare, and again only for HP that the step could use up."""
        if node.hp is None or self._heals:
            return self._known(node, deed, where)
        lowered = []
        for (to, stage, caught), chance in self._known(Node(node.core, _PLENTY), deed, where):
            lost = _PLENTY - (to.hp or 0)
            if lost and lost >= node.hp and self.rules.dying:
                return self._known(node, deed, where)
            lowered.append((Branch(Node(to.core, max(0, node.hp - lost)), stage, caught), chance))
        return lowered

    def _known(self, node: Node, deed: Deed, where: Whereabouts) -> Branches:
        placed = deed is _DUSK or self._place_matters_at_dawn
        key = (node, deed.kind if deed is _DUSK or deed is _DAWN else deed, placed and where)
        if key not in self._steps:
            merged: dict[Branch, float] = defaultdict(float)
            for (events, after), chance in self._play(node, deed, where):
                stage = max([e.stage for e in events if isinstance(e, outcomes.Staged)], default=-1)
                caught = any(isinstance(event, outcomes.Infected) for event in events)
                to = self.node(after.characters["them"], after.clock)
                merged[Branch(to, stage, caught)] += chance
            self._steps[key] = list(merged.items())
        return self._steps[key]

    def _play(self, node: Node, deed: Deed, where: Whereabouts) -> Iterator[tuple[Decision, float]]:
        now, who = self.cores[node.core]
        if node.hp is not None:
            who = who._replace(stats=who.stats | {"hp": node.hp})
        state = GameState({"them": who}, clock=now, where=where)
        untaken: list[tuple[tuple[int, ...], float]] = [((), 1.0)]
        while untaken:
            self.decisions += 1
            if self.decisions > _MOST_DECISIONS:
                raise Refused(
                    f"{who.name}'s illnesses can go too many ways to count them all.",
                    "Ask about fewer days, or about the others by name.",
                )
            dice = _EveryFace(*untaken.pop(), untaken)
            yield decide(state, deed, 0, self.rules, dice), dice.chance

    def _next_deed(self, node: Node) -> Deed:
        now, who = self.cores[node.core]
        timer = passing.next_timer(self.rules, who) if who.bouts and self.rules.timed else None
        if timer and (at := max(timer[0], now + 1)) < clock.next_turn(now):
            return deeds.Waited(seconds=at - now)
        return _DAWN if clock.is_night(now) else _DUSK

    def _standard(self, bout: Bout, shift: int) -> Bout:
        disease = self.rules.diseases[bout.disease]
        timers = {name: at + shift for name in TIMERS if (at := getattr(bout, name)) is not None}
        ages = passing.worsens_on(bout._replace(pending=0), disease, 0) is not None
        began = bout.began + shift // clock.DAY if ages else _TODAY
        bout = bout._replace(
            began=began, secret=False, aid=bout.aid and bout.aid._replace(deed=0), **timers
        )
        if (ceiling := self._ceiling[bout.disease]) and bout.stage >= ceiling:
            bout = bout._replace(stage=ceiling, effects=())
        return bout


def _ceiling(rules: Rules, name: str) -> int | None:
    """The stage past which an endless stack changes nothing that the odds count, if any."""
    disease = rules.diseases[name]
    felt = {e for d in rules.diseases.values() for e in (*d.fatal, *d.check.penalties)}
    eases = any(action.do == "shift" and (action.by or 0) < 0 for action in disease.actions())
    inert = not eases and not felt & set(disease.stages[-1].effects)
    return max(len(disease.stages), 4) if disease.beyond == "stack" and inert else None
