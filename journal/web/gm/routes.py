"""The GM's routes, and what each request goes through."""

from base64 import b64encode
from collections.abc import Awaitable, Callable

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict, UploadFile
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from journal.api import Refused
from journal.web.gm import (
    audit,
    calling,
    founding,
    keeping,
    odds,
    past,
    refusals,
    table,
    turns,
    writing,
)
from journal.web.gm.visit import HERE, Screen, Visit
from journal.web.rendering import assets
from journal.web.site import Site

Handler = Callable[[Visit], Response]

# Each of these passes `players` to all that it reads.
VIEWS: dict[str, Handler] = {
    "": table.show,
    "pulse": table.pulse,
    "past": past.chart,
    "day": past.day,
    "replay": past.replay,
    "rolls": past.find_rolls,
    "roll": audit.roll,
    "why": audit.why,
    "audit": audit.findings,
    "dice": audit.dice,
    "verify": audit.verify,
    "odds": odds.show,
    "map": odds.hex_map,
    "rules": keeping.rules,
    "exports": keeping.exports,
    "discord": keeping.discord,
    "download": keeping.download,
    "links": calling.links,
}
# In the players' view, these lead back to the table.
GM_VIEWS: dict[str, Handler] = {
    "deed": writing.blank,
    "change": writing.change,
    "campaign": keeping.overview,
    "phone": calling.own_link,
    "rebuild": keeping.offer_rebuild,
}
WRITES: dict[str, Handler] = {
    "do": writing.do,
    "turn": turns.play,
    "camp": turns.camp,
    "call": calling.call,
    "share": calling.share,
    "renew": calling.renew,
    "new": founding.found,
    "rebuild": keeping.rebuild,
}
_MOST_FIELDS = 20_000
_LARGEST_FIELD = 30_000_000


def routes(site: Site) -> list[Route]:
    screen = Screen(site)

    def route(path: str, handler: Handler, method: str) -> Route:
        return Route(f"/{path}", _endpoint(screen, handler), methods=[method])

    return [
        *(route(path, handler, "GET") for path, handler in VIEWS.items()),
        *(route(path, _gm_only(handler), "GET") for path, handler in GM_VIEWS.items()),
        *(route(path, _gm_only(_kept(handler)), "POST") for path, handler in WRITES.items()),
        route("answer", _gm_only(_answer), "GET"),
        route("switch", table.switch, "POST"),
        *assets(HERE / "static", "screen"),
    ]


def _gm_only(handler: Handler) -> Handler:
    return lambda visit: visit.go_to() if visit.players else handler(visit)


def _kept(handler: Handler) -> Handler:
    """A form's answer gets an address, for Back and reload."""

    def write(visit: Visit) -> Response:
        response, answers = _respond(handler, visit), visit.screen.answers
        if isinstance(response, RedirectResponse):
            answers.forget_seen()  # the deed is done, so its questions are out of date
            return response
        return visit.go_to(f"answer?id={answers.keep(response)}")

    return write


def _answer(visit: Visit) -> Response:
    return visit.screen.answers.find(visit.text("id")) or visit.go_to()


def _endpoint(screen: Screen, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(_respond, handler, await _visit(screen, request))

    return endpoint


async def _visit(screen: Screen, request: Request) -> Visit:
    players = request.cookies.get(table.PLAYERS_COOKIE) == "players"
    if request.method != "POST":
        view = request.url.path.removeprefix(screen.site.gm_root)
        address = f"{view}?{request.url.query}" if request.url.query else view
        return Visit(screen, address, request.query_params, players)
    pairs = []
    async with request.form(max_fields=_MOST_FIELDS, max_part_size=_LARGEST_FIELD) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                pairs.append((name, value.replace("\r\n", "\n")))
            elif value.filename:
                # As plain fields, a file can be carried through a preview or a refusal.
                content = b64encode(await value.read()).decode()
                pairs += [(f"{name}.filename", value.filename), (f"{name}.content", content)]
    return Visit(screen, "", ImmutableMultiDict(pairs), players)


def _respond(handler: Handler, visit: Visit) -> Response:
    try:
        return handler(visit)
    except Refused as refusal:
        return _refused(visit.afresh(), refusal)


def _refused(visit: Visit, refusal: Refused) -> Response:
    """The refusal beside the present state, or alone if the campaign cannot be read."""
    try:
        # Even to say that a roll is hidden would tell the players that there is one.
        return visit.go_to() if visit.players and visit.address else table.show(visit, refusal)
    except Refused:
        return visit.bare_page("base", 400, problem=refusals.problem(refusal))
