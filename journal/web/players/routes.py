"""The players' pages. The table's link and each character's lead to the same ones."""

from collections.abc import Awaitable, Callable, Mapping
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from journal.api import Refused, Stale, receipts
from journal.errors import ImpossibleFace
from journal.sentences import say
from journal.web.guard import dead_link
from journal.web.pages import assets, attachment, rendered
from journal.web.players.context import HERE, TEMPLATES, DayRange, PlayerPage, PresentCache
from journal.web.site import Site
from projections.wording import audits


def now(page: PlayerPage) -> Response:
    return page.render("now", problem=None)


def pulse(page: PlayerPage) -> Response:
    return JSONResponse(page.pulse)


def enter_face(page: PlayerPage) -> Response:
    """The link says whose roll it is, and the form only which."""
    called, face = page.present.called, page.field("face") or None
    if page.me is None or called is None or called["turn"] != page.field("turn"):
        return page.render("now", 409, problem="The GM is not calling for that roll now.")
    try:
        with page.site.writing:
            page.site.campaign.enter_face(page.me, page.field("roll"), face, turn=called["turn"])
    except ImpossibleFace as refusal:
        return page.render("now", 400, problem=say("That die has no such face. {}", refusal.hint))
    except Stale as refusal:
        if not _is_sent_again(page, face):
            return page.render("now", 409, problem=say("{} {}", refusal.message, refusal.hint))
    except Refused:  # its words are for the GM
        return page.render("now", 400, problem="That was not recorded. Try again, or tell the GM.")
    return RedirectResponse("./", 303)


def _is_sent_again(page: PlayerPage, face: str | None) -> bool:
    return any(
        (roll["character"], roll["roll"], roll["by"]) == (page.me, page.field("roll"), "player")
        and face in (None, str(roll["face"]))
        for roll in page.reader.rolls_ahead()["rolls"]
    )


_CHART_DAYS = 15
_DAYS_TO_READ = 7
_RECAP_DAYS = 30
_MAP_DAYS = 60
_ROWS = 10


def overview(page: PlayerPage, problem: str = "") -> Response:
    days, skip = page.days_to(_CHART_DAYS), page.number("skip", 0)
    sessions = page.reader.sessions()[::-1][skip:]
    return page.render(
        "past",
        404 if problem else 200,
        problem=problem,
        days=days,
        chart=page.reader.chart(str(days), link="day?n="),
        has_map=bool(page.reader.choices()["hexes"]),
        sessions=sessions[:_ROWS],
        more=skip + _ROWS if len(sessions) > _ROWS else None,
    )


def journey(page: PlayerPage) -> Response:
    days = page.days_to(_MAP_DAYS)
    return page.render("map", days=days, drawn=page.reader.map(days=str(days)))


def day(page: PlayerPage) -> Response:
    """`n` is its number or its date."""
    try:
        then = page.reader.status(day=page.field("n") or page.today)
    except Refused:
        first, today = page.present.first_day, page.today
        return overview(page, f"There is no such day. Choose from {first} to {today}.")
    scenes = page.reader.replay(days=then["day"])
    return page.render("day", then=then, scenes=scenes)


def days(page: PlayerPage) -> Response:
    shown = page.days_from(_DAYS_TO_READ)
    scenes = page.reader.replay(days=str(shown))
    dates = page.reader.dates(range(shown.first, shown.last + 1))
    return page.render("days", days=shown, scenes=scenes, dates=dates)


def recap(page: PlayerPage) -> Response:
    number = page.number("n", 0)
    sessions = page.reader.sessions()
    session = next((one for one in sessions if one["number"] == number), None)
    if session is None:
        raise Refused("There is no such session.", "")
    end = session["last_day"] or page.today
    first = max(session["first_day"], min(page.number("from", 0), end))
    shown = DayRange(first, min(first + _RECAP_DAYS - 1, end), _RECAP_DAYS)
    return page.render(
        "session",
        session=session,
        end=end,
        is_last=session is sessions[-1],
        days=shown,
        scenes=page.reader.replay(session=number, days=str(shown)),
        dates=page.reader.dates(range(shown.first, shown.last + 1)),
    )


def character(page: PlayerPage) -> Response:
    cards = page.present.status["characters"]
    card = next((one for one in cards if one["name"] == page.field("who")), None)
    if card is None:
        raise Refused("There is no such character.", "")
    name, shown, skip = card["name"], page.days_to(_DAYS_TO_READ), page.number("skip", 0)
    bouts = page.reader.history(name, last=skip + _ROWS + 1)[::-1][skip:]
    return page.render(
        "character",
        card=card,
        bouts=bouts[:_ROWS],
        more=skip + _ROWS if len(bouts) > _ROWS else None,
        days=shown,
        scenes=page.reader.replay(name, days=str(shown)),
    )


def chronicle(page: PlayerPage) -> Response:
    session = page.field("session") or None
    is_markdown = page.field("format") == "md"
    exported = page.reader.export("md" if is_markdown else "html", session=session)
    name = f"session-{page.number('session', 0)}" if session else "chronicle"
    suffix = "md" if is_markdown else "html"
    return attachment(exported["content"], page.present.title, f"-{name}.{suffix}")


_TESTED_DAYS = 100


def roll(page: PlayerPage) -> Response:
    if ":" not in page.field("id"):  # by trying IDs, one could count the secrets between them
        raise Refused("A roll is named by its slot here.", "")
    explained = page.reader.explain(page.field("id"))
    return page.render("roll", roll=explained, document=audits.of_roll(explained))


def findings(page: PlayerPage) -> Response:
    """Always of the whole campaign, since tonight's correction may be of any day."""
    document = audits.of_suspicions(page.reader.audit(notes=True), page.present.status)
    return page.render("audit", document=document)


def dice(page: PlayerPage) -> Response:
    days = page.days_to(page.today if "all" in page.fields else _TESTED_DAYS)
    tests = page.reader.audit_dice(days=None if "all" in page.fields else str(days))
    return page.render("dice", days=days, tests=tests, audits=audits)


def proof(page: PlayerPage) -> Response:
    return page.render("proof", seal=page.reader.session_seal(), sealed=page.reader.sealed_dice())


def receipt(page: PlayerPage) -> Response:
    return attachment(page.reader.export("receipt")["content"], page.present.title, "-receipt.json")


def checker(page: PlayerPage) -> Response:
    """It is saved and not shown, since browsers give no hashing to a plain-HTTP page."""
    return attachment(receipts.checker(), page.present.title, "-receipt-checker.html")


Handler = Callable[[PlayerPage], Response]

VIEWS: dict[str, Handler] = {
    "": now,
    "pulse": pulse,
    "past": overview,
    "map": journey,
    "day": day,
    "days": days,
    "session": recap,
    "why": character,
    "chronicle": chronicle,
    "roll": roll,
    "audit": findings,
    "dice": dice,
    "proof": proof,
    "receipt": receipt,
    "checker": checker,
}


def routes(site: Site) -> list[Route]:
    watcher = PresentCache(site)

    def respond(handler: Handler, link: Mapping[str, str], fields: Mapping[str, str]) -> Response:
        """Checks the link before and after, since another campaign may replace the file."""
        (token,) = link.values()
        try:
            if site.still_admits(token):
                response = page_for(handler, link.get("token"), fields)
                if site.still_admits(token):
                    return response
        except Refused:
            return rendered(TEMPLATES, "waiting", 503 if site.path else 200, {})
        return dead_link()

    def page_for(handler: Handler, token: str | None, fields: Mapping[str, str]) -> Response:
        """A refusal's own words are never shown: they are meant for the GM."""
        present = watcher.present()
        names = {site.tokens.character(id): name for id, name in present.cast.items()}
        if token and token not in names:
            return dead_link()
        page = PlayerPage(site, present, names[token] if token else None, fields)
        try:
            return handler(page)
        except Refused:
            return page.render("missing", 404)

    def endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            fields: Mapping[str, str] = request.query_params
            if request.method == "POST":
                fields = dict(parse_qsl((await request.body()).decode(errors="replace")))
            return await run_in_threadpool(respond, handler, request.path_params, fields)

        return answer

    return [
        *(Route(f"/{path}", endpoint(handler)) for path, handler in VIEWS.items()),
        Route("/", endpoint(enter_face), methods=["POST"]),
        *assets(HERE / "static", "players"),
    ]
