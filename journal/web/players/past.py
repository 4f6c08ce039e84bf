"""Looking back: the chart, days, sessions, a character's illnesses, and the chronicle."""

from starlette.responses import Response

from journal.api import Refused
from journal.web.players.visit import Stretch, Visit
from journal.web.rendering import attachment

_CHART_DAYS = 15
_DAYS_TO_READ = 7
_RECAP_DAYS = 30
_MAP_DAYS = 60
_ROWS = 10


def overview(visit: Visit) -> Response:
    days, skip = visit.days_to(_CHART_DAYS), visit.number("skip", 0)
    sessions = visit.campaign.sessions()[::-1][skip:]
    return visit.page(
        "past",
        days=days,
        chart=visit.campaign.chart(str(days), link="day?n=", players=True),
        has_map=bool(visit.campaign.choices()["hexes"]),
        sessions=sessions[:_ROWS],
        more=skip + _ROWS if len(sessions) > _ROWS else None,
    )


def journey(visit: Visit) -> Response:
    days = visit.days_to(_MAP_DAYS)
    return visit.page("map", days=days, drawn=visit.campaign.map(days=str(days), players=True))


def day(visit: Visit) -> Response:
    """`n` is its number or its date."""
    then = visit.campaign.status(day=visit.text("n") or visit.today, players=True)
    scenes = visit.campaign.replay(days=then["day"], players=True)
    return visit.page("day", then=then, scenes=scenes)


def days(visit: Visit) -> Response:
    shown = visit.days_from(_DAYS_TO_READ)
    scenes = visit.campaign.replay(days=str(shown), players=True)
    dates = visit.campaign.dates(range(shown.first, shown.last + 1))
    return visit.page("days", days=shown, scenes=scenes, dates=dates)


def recap(visit: Visit) -> Response:
    number = visit.number("n", 0)
    sessions = visit.campaign.sessions()
    session = next((one for one in sessions if one["number"] == number), None)
    if session is None:
        raise Refused("There is no such session.", "")
    end = session["last_day"] or visit.today
    first = max(session["first_day"], min(visit.number("from", 0), end))
    shown = Stretch(first, min(first + _RECAP_DAYS - 1, end), _RECAP_DAYS)
    return visit.page(
        "session",
        session=session,
        end=end,
        is_last=session is sessions[-1],
        days=shown,
        scenes=visit.campaign.replay(session=number, days=str(shown), players=True),
        dates=visit.campaign.dates(range(shown.first, shown.last + 1)),
    )


def character(visit: Visit) -> Response:
    cards = visit.present.status["characters"]
    card = next((one for one in cards if one["name"] == visit.text("who")), None)
    if card is None:
        raise Refused("There is no such character.", "")
    name, shown, skip = card["name"], visit.days_to(_DAYS_TO_READ), visit.number("skip", 0)
    bouts = visit.campaign.history(name, last=skip + _ROWS + 1, players=True)[::-1][skip:]
    return visit.page(
        "character",
        card=card,
        bouts=bouts[:_ROWS],
        more=skip + _ROWS if len(bouts) > _ROWS else None,
        days=shown,
        scenes=visit.campaign.replay(name, days=str(shown), players=True),
    )


def chronicle(visit: Visit) -> Response:
    session = visit.text("session") or None
    is_markdown = visit.text("format") == "md"
    exported = visit.campaign.export("md" if is_markdown else "html", session=session, players=True)
    name = f"session-{visit.number('session', 0)}" if session else "chronicle"
    suffix = "md" if is_markdown else "html"
    return attachment(exported["content"], visit.present.title, f"-{name}.{suffix}")
