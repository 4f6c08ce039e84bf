"""The GM's half of the players' dice: their links, and the call for a turn's rolls."""

import segno
from starlette.responses import Response

from journal.api import Stale
from journal.web.gm.visit import Visit


def links(visit: Visit) -> Response:
    """One code at a time, so that no phone picks up a neighbour's."""
    site = visit.screen.site
    characters = site.character_links()
    who = visit.text("who") if visit.text("who") in characters else None
    link = characters[who] if who else site.players_link
    image = segno.make(link).svg_data_uri(scale=7, light="#fff")
    return visit.page("links", who=who, link=link, image=image, shared=site.shared)


def call(visit: Visit) -> Response:
    """The form names its turn, so that a stale page cannot call for the next one's rolls."""
    turn = visit.text("turn")
    if turn and turn != visit.campaign.rolls_ahead()["turn"]:
        raise Stale("That turn is over.", "")
    visit.screen.site.called = turn or None
    return visit.go_to()
