"""The road ahead: the map, and the odds of one route, or of two side by side."""

from typing import NamedTuple

from starlette.responses import Response

from journal.api import Refused
from journal.shapes import Comparison, Odds
from journal.web.gm import refusals
from journal.web.gm.context import GmPage
from journal.web.gm.forms import menus

ROUTES = ("a", "b")
_A_WEEK = "7"


class TypedLeg(NamedTuple):
    where: str
    days: str


def show(page: GmPage) -> Response:
    routes = {route: _legs(page, route) for route in ROUTES}
    asked = "asked" in page.fields
    ahead: dict[str, Odds] = {}
    comparison, problem = None, None
    try:
        if asked and page.has_miasma:
            written = {name: _written(name, legs) for name, legs in routes.items() if legs}
            comparison = _compare(page, list(written.values()))
            ahead = dict(zip(written, comparison["routes"], strict=True))
        elif asked:
            ahead = {"a": _staying_put(page)}
    except Refused as refusal:
        problem = refusals.problem(refusal)
    if not asked and not routes["a"]:
        routes["a"] = [TypedLeg(page.status["miasma"], _A_WEEK)]
    return page.render(
        "odds",
        problem=problem,
        routes=routes,
        camp=page.fields.getlist("camp") if asked else page.status["party_camp"],
        places=menus.places(page),
        ahead=ahead,
        comparison=comparison,
    )


def hex_map(page: GmPage) -> Response:
    if page.players:
        return page.render("map", drawn=page.reader.map())
    travel, explore = "deed?command=travel&where.hex=", "deed?command=hex&go=on&hex="
    return page.render("map", drawn=page.reader.map(link=travel, explore=explore))


def _legs(page: GmPage, route: str) -> list[TypedLeg]:
    places, days = (page.fields.getlist(f"{route}-{part}") for part in TypedLeg._fields)
    legs = [
        TypedLeg(where.strip(), count.strip()) for where, count in zip(places, days, strict=False)
    ]
    return [leg for leg in legs if leg.where or leg.days]


def _staying_put(page: GmPage) -> Odds:
    if not page.number("days", 0):
        raise Refused("How many days ahead?", "Give a number of days.")
    return page.reader.odds(days=page.number("days", 0))


def _compare(page: GmPage, routes: list[str]) -> Comparison:
    if not routes:
        raise Refused("Where does the road go?", "Choose a place, and the days spent there.")
    return page.reader.compare_routes(routes, camp=page.fields.getlist("camp"))


def _written(name: str, legs: list[TypedLeg]) -> str:
    """Half a leg is asked about, and never guessed."""
    for where, days in legs:
        if not where:
            raise Refused(f"Where are the {days} days of route {name.upper()} spent?", "")
        if not (days.isascii() and days.isdigit()):
            raise Refused(f"How many days does route {name.upper()} spend in {where}?", "")
    return ",".join(f"{where}:{days}" for where, days in legs)
