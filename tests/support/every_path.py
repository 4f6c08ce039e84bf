"""The odds the slow way: the whole party down every path of `decide`, with nothing simplified."""

from collections import defaultdict

from journal.dice import notation
from journal.dice.slots import Face
from journal.events import deeds, outcomes
from journal.rules.decide import decide


class Unrolled(Exception):
    """The path has come to a roll for which it has no face yet."""


class Path:
    def __init__(self, faces):
        self.faces = list(faces)

    def roll(self, call):
        if not self.faces:
            raise Unrolled(call)
        return Face(id=0, roll=call.roll, value=self.faces.pop(0), reported=None, origin="guess")


def decisions(state, deed, rules, faces=(), chance=1.0):
    try:
        yield decide(state, deed, 0, rules, Path(faces)), chance
    except Unrolled as unrolled:
        (call,) = unrolled.args
        shares, stand_in = defaultdict(float), {}
        for face, share in notation.chances(call.die).items():
            result = call.stakes.results[face] if call.stakes else face
            shares[stand_in.setdefault(result, face)] += share
        for face, share in shares.items():
            yield from decisions(state, deed, rules, (*faces, face), chance * share)


def endings(state, rules, route, camp=()):
    """Each last state, with who caught something, each one's worst stage, and its chance.

    A `route` that is a number is so many days where they are.
    """
    worst = {id: max([b.stage for b in c.bouts], default=0) for id, c in state.characters.items()}
    paths = [(state, frozenset(), worst, 1.0)]
    for leg in [f":{route}"] if isinstance(route, int) else route.split(","):
        miasma, days = leg.split(":")
        if miasma:
            paths = after(paths, deeds.Travelled(where=miasma), rules)
        for _ in range(int(days)):
            if not paths[0][0].night:
                if camp:
                    paths = after(paths, deeds.Camped(measures=tuple(camp)), rules)
                paths = after(paths, deeds.DuskFell(), rules)
            paths = after(paths, deeds.DawnBroke(), rules)
    return paths


def after(paths, deed, rules):
    found, chances = {}, defaultdict(float)
    for state, caught_before, worst_before, chance in paths:
        for (events, new), share in decisions(state, deed, rules):
            caught = caught_before | {e.who for e in events if isinstance(e, outcomes.Infected)}
            worst = dict(worst_before)
            for event in events:
                if isinstance(event, outcomes.Staged):
                    worst[event.who] = max(worst[event.who], event.stage)
            key = repr((new.characters, sorted(caught), worst))
            found[key] = new, caught, worst
            chances[key] += chance * share
    return [(*found[key], chance) for key, chance in chances.items()]


def figures(game, route, camp=()):
    """The party's figures and each character's, under the names that `odds` gives them."""
    with game._view() as view:
        state, rules = view.state, view.rules
    party = {who.id for who in state.party()}
    totals = defaultdict(lambda: defaultdict(float))
    for end, caught, worst, chance in endings(state, rules, route, camp):
        if caught & party:
            totals["party"]["falls_ill"] += chance
        if any(end.characters[id].dead for id in party):
            totals["party"]["dead"] += chance
        for id, who in end.characters.items():
            own = totals[who.name]
            own[who.condition] += chance
            own["mean_hp"] += chance * who.stats["hp"]
            if id in caught:
                own["falls_ill"] += chance
            for stage in range(1, worst[id] + 1):
                own[str(stage)] += chance
    return totals
