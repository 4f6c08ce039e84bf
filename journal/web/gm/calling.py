"""The GM's half of the players' dice: their links, and the call for a turn's rolls."""

import segno
from starlette.responses import Response

from journal.api import Refused, Stale
from journal.web.gm import refusals
from journal.web.gm.visit import Visit


def links(visit: Visit, problem: refusals.Problem | None = None) -> Response:
    """One code at a time, so that no phone picks up a neighbour's."""
    site = visit.screen.site
    characters = site.character_links()
    who = visit.text("who") if visit.text("who") in characters else None
    link = characters[who] if who else site.players_link
    code = 400 if problem else 200
    return visit.page("links", code, problem=problem, who=who, link=link, image=_qr_code(link))


def own_link(visit: Visit) -> Response:
    """For the GM's phone. It is on a page of its own, away from the codes that players scan."""
    site = visit.screen.site
    return visit.page("own-link", image=_qr_code(site.address + site.gm_root))


def share(visit: Visit) -> Response:
    try:
        visit.screen.site.share()
    except Refused as refusal:
        return links(visit, refusals.problem(refusal))
    return visit.go_to(visit.address_in("then"))


def renew(visit: Visit) -> Response:
    """The form names the links that it ends, so that sent again it does not end the new ones."""
    site = visit.screen.site
    if visit.text("old") == site.tokens.players:
        site.renew_links()
    return visit.go_to("links?renewed")


def call(visit: Visit) -> Response:
    """The form names its turn, so that a stale page cannot call for the next one's rolls."""
    turn = visit.text("turn")
    if turn and turn != visit.campaign.rolls_ahead()["turn"]:
        raise Stale("That turn is over.", "")
    visit.screen.site.called = turn or None
    return visit.go_to()


def _qr_code(link: str) -> str:
    return segno.make(link).svg_data_uri(scale=7, light="#fff")
