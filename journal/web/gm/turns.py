"""The table's button, and its ticks for the camp.

A tick is recorded as it is made, and a dawn records the last camp again. So the ticks, the cards
and the rolls all show the one camp that the campaign holds.
"""

from typing import NamedTuple

from starlette.responses import Response

from journal.api import Refused, Stale
from journal.commands import parser
from journal.commands.base import Request, RunText
from journal.commands.time import Camp, Dawn, Dusk, Travel
from journal.files.scripts import quoted
from journal.shapes import Due
from journal.web.gm import asking
from journal.web.gm.visit import Visit
from projections.wording import party

_HOUR = 3600


class Timer(NamedTuple):
    """The first saves that fall due before the turn. In a `fight`, they come within the hour."""

    wait: str
    dues: list[Due]
    fight: bool


def timer(visit: Visit) -> Timer | None:
    dues = [
        due
        for card in visit.status["characters"]
        for due in party.coming_saves(card)
        if "in_seconds" in due
    ]
    if not dues:
        return None
    seconds = min(due["in_seconds"] for due in dues)
    first = [due for due in dues if due["in_seconds"] == seconds]
    return Timer(first[0]["in_words"], first, seconds < _HOUR)


def boxes(visit: Visit) -> list[asking.Box]:
    try:
        return asking.boxes(visit, asking.dry_run(visit, coming(visit)))
    except Refused:  # pressing the button will say why
        return []


def coming(visit: Visit) -> Request:
    if visit.status["phase"] == "day":
        return parser.read(Dusk, {})
    return parser.read(Dawn, {"keep_camp": True})


def play(visit: Visit) -> Response:
    return asking.attempt(visit, "turn", coming(visit))


def leaving_the_camp(visit: Visit, request: Request) -> Request:
    """The camp is recorded from dawn on, so whoever then splits off must be taken out of it."""
    travel, status = request.command, visit.status
    if not isinstance(travel, Travel) or not travel.who or request.corrects:
        return request
    if status["phase"] != "day" or not status["party_camp"] or "shares_camp" in visit.fields:
        return request
    without = Camp(without=tuple(status["party_camp"]), who=travel.who)
    script = "\n".join(quoted(parser.spell(command)) for command in (travel, without))
    return Request(RunText(script=script), request.options)


def camp(visit: Visit) -> Response:
    """Makes the camp what is ticked. Sent twice, it changes nothing more."""
    entry, status = visit.about["entry"], visit.status
    if visit.number("day", 0) != status["day"] or status["phase"] != "day":
        raise Stale("That day is over.", "")
    ticked = visit.fields.getlist("camp")
    taken = [measure for measure in ticked if measure not in status["party_camp"]]
    dropped = [measure for measure in status["party_camp"] if measure not in ticked]
    if taken or dropped:
        report = visit.campaign.camp(*taken, without=dropped, expect=entry)
        last = visit.screen.last
        if last and last.report["entry"] == entry:
            last.report["entry"] = report["entry"]  # the news stays: the tick speaks for itself
    return visit.go_to()
