"""The table, and the switch that turns the whole screen to the players' view."""

from starlette.responses import PlainTextResponse, Response

from journal.api import Refused, Stale
from journal.web.gm import founding, news, refusals, turns
from journal.web.gm.visit import Visit

PLAYERS_COOKIE = "players-view"


def show(visit: Visit, refusal: Refused | None = None) -> Response:
    problem = refusals.problem(refusal) if refusal else None
    if visit.screen.site.path is None:
        return founding.form(visit, problem)
    code = 200
    if refusal:
        code = 409 if isinstance(refusal, Stale) else 400
    timer = None if visit.players else turns.timer(visit)
    return visit.page(
        "table",
        code,
        pulse=_pulse(visit),
        problem=problem,
        news=news.gather(visit),
        pace_is_public=_pace_is_public(visit),
        timer=timer,
        # In a fight, a face typed for the next round must not play the day out.
        boxes=[] if visit.players or (timer and timer.fight) else turns.boxes(visit),
        ahead=visit.campaign.rolls_ahead(),
    )


def pulse(visit: Visit) -> Response:
    return PlainTextResponse(_pulse(visit))


def switch(visit: Visit) -> Response:
    """A cookie holds it, so that the Back button and other tabs show no secret either."""
    response = visit.go_to(visit.address_in("back"))
    root = visit.screen.site.gm_root
    response.set_cookie(PLAYERS_COOKIE, visit.text("to"), path=root, httponly=True)
    return response


def _pace_is_public(visit: Visit) -> bool:
    bouts = (bout for card in visit.status["characters"] for bout in card["illnesses"])
    if not any(bout["secret"] for bout in bouts):
        return True
    return visit.campaign.status(players=True)["pace"] == visit.status["pace"]


def _pulse(visit: Visit) -> str:
    """It changes when the table would look otherwise."""
    return f"{visit.campaign.revision()} {visit.screen.site.called} {visit.players}"
