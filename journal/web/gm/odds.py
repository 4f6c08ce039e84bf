"""The road ahead: the map, and the odds of one route, or of two side by side."""

from typing import NamedTuple

from starlette.responses import Response

from journal.api import Refused
from journal.shapes import Odds
from journal.web.gm import refusals
from journal.web.gm.forms import menus
from journal.web.gm.visit import Visit

ROUTES = ("a", "b")
_A_WEEK = "7"


class Leg(NamedTuple):
    where: str
    days: str


def show(visit: Visit) -> Response:
    routes = {route: _legs(visit, route) for route in ROUTES}
    asked = "asked" in visit.fields
    ahead, problem = {}, None
    try:
        ahead = _work_out(visit, routes) if asked else {}
    except Refused as refusal:
        problem = refusals.problem(refusal)
    if not asked and not routes["a"]:
        routes["a"] = [Leg(visit.status["miasma"], _A_WEEK)]
    return visit.page(
        "odds",
        400 if problem else 200,
        problem=problem,
        routes=routes,
        camp=visit.fields.getlist("camp") if asked else visit.status["party_camp"],
        places=menus.places(visit),
        ahead=ahead,
    )


def hex_map(visit: Visit) -> Response:
    link = None if visit.players else "deed?command=travel&where.hex="
    return visit.page("map", drawn=visit.campaign.map(link=link, players=visit.players))


def _legs(visit: Visit, route: str) -> list[Leg]:
    places, days = (visit.fields.getlist(f"{route}-{part}") for part in Leg._fields)
    legs = [Leg(where.strip(), count.strip()) for where, count in zip(places, days, strict=False)]
    return [leg for leg in legs if leg.where or leg.days]


def _work_out(visit: Visit, routes: dict[str, list[Leg]]) -> dict[str, Odds]:
    campaign, camp = visit.campaign, visit.fields.getlist("camp")
    if not visit.has_miasma:
        if not visit.number("days", 0):
            raise Refused("How many days ahead?", "Give a number of days.")
        return {"a": campaign.odds(days=visit.number("days", 0), players=visit.players)}
    written = {name: _written(name, legs) for name, legs in routes.items() if legs}
    if not written:
        raise Refused("Where does the road go?", "Choose a place, and the days spent there.")
    compared = campaign.compare_routes(list(written.values()), camp=camp, players=visit.players)
    return dict(zip(written, compared["routes"], strict=True))


def _written(name: str, legs: list[Leg]) -> str:
    """Half a leg is asked about, and never guessed."""
    for where, days in legs:
        if not where:
            raise Refused(f"Where are the {days} days of route {name.upper()} spent?", "")
        if not (days.isascii() and days.isdigit()):
            raise Refused(f"How many days does route {name.upper()} spend in {where}?", "")
    return ",".join(f"{where}:{days}" for where, days in legs)
