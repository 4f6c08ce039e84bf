"""Reading the road that a question is about."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.character import Whereabouts
from journal.dice.choices import NO_DICE
from journal.errors import Refused
from journal.events import deeds
from journal.names import hex_key
from journal.rules.decide import decide
from journal.rules.in_force import Rules
from journal.sentences import terminal_only
from journal.text import brief, slug

MOST_DAYS = 365
MOST_ROUTES = 4
_USUAL_DAYS = 7
_MOST_CHARACTERS = 10_000
_LEG = re.compile(r"(?P<place>[^:].*):\s*(?P<days>[0-9]{1,9})")
_HINT = terminal_only("Write it as in --route high:3,low:4, or give --days N.")


class Leg(NamedTuple):
    """`place` is as it was written: a Miasma, a terrain word or a hex."""

    place: str
    miasma: str
    days: int


class Road(NamedTuple):
    """Where the party goes, and the camp measures that it takes each day.

    It is followed for `days_after` its end, with no Miasma and no camp.
    """

    legs: tuple[Leg, ...]
    camp: tuple[str, ...]
    stays_put: bool
    days_after: int = 0

    @property
    def days(self) -> list[Whereabouts]:
        return [Whereabouts(leg.miasma) for leg in self.legs for _ in range(leg.days)]

    @property
    def route(self) -> str:
        return ",".join(f"{leg.place}:{leg.days}" for leg in self.legs)


def read_road(
    state: GameState, rules: Rules, route: str | None, days: int | None, camp: Sequence[str]
) -> Road:
    """The `route`, or else so many `days` where the party is."""
    if route is None:
        here = state.where.miasma
        legs = [Leg(here, here, _USUAL_DAYS if days is None else days)]
    elif days is not None:
        raise Refused("Give a route or a number of days, not both.", _HINT)
    elif len(route) > _MOST_CHARACTERS:
        raise Refused("That route is too long to read.", _HINT)
    else:
        legs = [_read_leg(rules, leg, route) for leg in _legs_in(route, rules)]
    if any(leg.days < 1 for leg in legs) or sum(leg.days for leg in legs) > MOST_DAYS:
        raise Refused(
            "That is too few days, or too many.", f"Odds reach from 1 to {MOST_DAYS} days ahead."
        )
    return Road(tuple(legs), _read_camp(rules, camp), stays_put=route is None)


def read_roads(
    state: GameState, rules: Rules, routes: Sequence[str], camp: Sequence[str]
) -> list[Road]:
    if isinstance(routes, str):
        routes = [routes]
    if not 1 <= len(routes) <= MOST_ROUTES:
        raise Refused(
            "That is too few routes, or too many.", f"Compare up to {MOST_ROUTES} at a time."
        )
    return [read_road(state, rules, route, None, camp) for route in routes]


def setting_out(state: GameState, rules: Rules, road: Road) -> GameState:
    """To travel is a deed, and the rules may make something of it: it ends a recuperation."""
    if road.stays_put:
        return state
    return decide(state, deeds.Travelled(where=road.legs[0].miasma), 0, rules, NO_DICE).state


def _legs_in(route: str, rules: Rules) -> Iterator[str]:
    """Its parts between commas. A hex such as `1,1` keeps its own."""
    parts = route.split(",")
    while parts:
        leg = parts.pop(0)
        if parts and hex_key(f"{leg},{parts[0]}".rpartition(":")[0].strip()) in rules.hexes:
            leg += f",{parts.pop(0)}"
        yield leg


def _read_leg(rules: Rules, text: str, route: str) -> Leg:
    found = _LEG.fullmatch(text.strip())
    if not found:
        raise Refused(f"{brief(route)} is not a route.", _HINT)
    place = terrain = found["place"].strip()
    if hex_key(place) in rules.hexes:
        _, terrain, _ = rules.hexes[hex_key(place)]
    return Leg(place, rules.miasma(terrain), int(found["days"]))


def _read_camp(rules: Rules, camp: Sequence[str]) -> tuple[str, ...]:
    if isinstance(camp, str):
        camp = [camp]
    measures = tuple(dict.fromkeys(map(slug, camp)))
    if measures:  # the rules refuse a measure that they do not know, whoever takes it
        decide(GameState({}), deeds.Camped(measures=measures), 0, rules, NO_DICE)
    return measures
