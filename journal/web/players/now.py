"""The first page: the news, the party, and a player's own rolls."""

from starlette.responses import JSONResponse, RedirectResponse, Response

from journal.api import Refused, Stale
from journal.errors import ImpossibleFace
from journal.web.players.visit import Visit


def show(visit: Visit) -> Response:
    return visit.page("now", problem=None)


def pulse(visit: Visit) -> Response:
    return JSONResponse(visit.pulse)


def enter_face(visit: Visit) -> Response:
    """The link says whose roll it is, and the form only which."""
    called, face = visit.present.called, visit.text("face") or None
    if visit.me is None or called is None or called["turn"] != visit.text("turn"):
        return visit.page("now", 409, problem="The GM is not calling for that roll now.")
    try:
        visit.campaign.enter_face(visit.me, visit.text("roll"), face, turn=called["turn"])
    except ImpossibleFace as refusal:
        return visit.page("now", 400, problem=f"That die has no such face. {refusal.hint}")
    except Stale as refusal:
        if not _is_sent_again(visit, face):
            return visit.page("now", 409, problem=f"{refusal.message} {refusal.hint}")
    except Refused:  # its words are for the GM
        return visit.page("now", 400, problem="That was not recorded. Try again, or tell the GM.")
    return RedirectResponse("./", 303)


def _is_sent_again(visit: Visit, face: str | None) -> bool:
    return any(
        (roll["character"], roll["roll"], roll["by"]) == (visit.me, visit.text("roll"), "player")
        and face in (None, str(roll["face"]))
        for roll in visit.campaign.rolls_ahead()["rolls"]
    )
