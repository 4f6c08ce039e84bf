"""The GM's routes, and what each request goes through."""

from base64 import b64encode
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict, UploadFile
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from journal.api import Refused
from journal.web.gm import campaign, deed_pages, front_door, history, odds, refusals, table
from journal.web.gm.context import HERE, GmMemory, GmPage
from journal.web.pages import assets
from journal.web.prose import url
from journal.web.site import Site

Handler = Callable[[GmPage], Response]

# These follow the switch for the players' view.
VIEWS: dict[str, Handler] = {
    "": table.show,
    "pulse": table.pulse,
    "past": history.chart,
    "day": history.day,
    "replay": history.replay,
    "rolls": history.find_rolls,
    "roll": history.roll,
    "why": history.why,
    "audit": history.findings,
    "dice": history.dice,
    "verify": history.verify,
    "odds": odds.show,
    "map": odds.hex_map,
    "rules": campaign.rules,
    "exports": campaign.exports,
    "discord": campaign.discord,
    "download": campaign.download,
    "links": campaign.links,
}
# In the players' view, these lead back to the table.
GM_VIEWS: dict[str, Handler] = {
    "deed": deed_pages.blank,
    "change": deed_pages.change,
    "campaign": campaign.overview,
    "campaigns": front_door.show,
    "phone": campaign.own_link,
    "rebuild": campaign.offer_rebuild,
}
WRITES: dict[str, Handler] = {
    "do": deed_pages.submit,
    "turn": table.play_turn,
    "camp": table.set_camp,
    "call": campaign.call,
    "share": campaign.share,
    "renew": campaign.renew,
    "campaigns": front_door.enter,
    "rebuild": campaign.rebuild,
}
_SEARCH_FIELDS = ("q", "kind")
_MOST_FIELDS = 20_000
_LARGEST_FIELD = 30_000_000


def routes(site: Site) -> list[Route]:
    memory = GmMemory()

    def route(path: str, handler: Handler, method: str) -> Route:
        return Route(f"/{path}", _endpoint(site, memory, handler), methods=[method])

    return [
        *(route(path, _without_gms_search(handler), "GET") for path, handler in VIEWS.items()),
        *(route(path, _gm_only(handler), "GET") for path, handler in GM_VIEWS.items()),
        *(route(path, _gm_only(_kept(handler)), "POST") for path, handler in WRITES.items()),
        route("answer", _gm_only(_answer), "GET"),
        route("switch", table.switch, "POST"),
        # The GM's link is new at each start, so these cannot outlast their release.
        *assets(HERE / "static", "screen", {"Cache-Control": "private, max-age=86400"}),
    ]


def _gm_only(handler: Handler) -> Handler:
    return lambda page: page.go_to() if page.players else handler(page)


def _without_gms_search(handler: Handler) -> Handler:
    """In the players' view, drops from the address any words that the GM looked for.

    The switch, Back and other tabs all bring such addresses. A form in the players' view says so.
    """

    def view(page: GmPage) -> Response:
        fields = page.fields.multi_items()
        kept = [(name, value) for name, value in fields if name not in _SEARCH_FIELDS]
        if not page.players or kept == fields or "by_players" in page.fields:
            return handler(page)
        return page.go_to(url(page.address.partition("?")[0], **dict(kept)))

    return view


def _kept(handler: Handler) -> Handler:
    """Wraps a form's handler so that its answer is kept at an address, for Back and reload."""

    def checked(page: GmPage) -> Response:
        _check_same_campaign(page)
        return handler(page)

    def write(page: GmPage) -> Response:
        with page.site.writing:
            response, answers = _respond(checked, page), page.memory.answers
        action = f"{handler.__name__} {page.field('command')}"
        if isinstance(response, RedirectResponse):
            answers.forget_seen(action)  # it is done, so its questions are out of date
            return response
        return page.go_to(f"answer?id={answers.keep(response, action)}")

    return write


def _check_same_campaign(page: GmPage) -> None:
    """A form names its campaign, since another tab may have opened another."""
    is_open = page.site.identity or ""
    if page.fields.get("campaign", is_open) != is_open:
        raise Refused(
            f"The campaign that is open now is {page.about['title']}, so nothing was recorded.",
            "Your other campaigns are under Campaign.",
        )


def _answer(page: GmPage) -> Response:
    return page.memory.answers.find(page.field("id")) or page.go_to()


def _endpoint(
    site: Site, memory: GmMemory, handler: Handler
) -> Callable[[Request], Awaitable[Response]]:
    def respond(page: GmPage) -> Response:
        with suppress(Refused):  # the handler will say what is wrong with the file, or mend it
            site.follow_file()
        return _respond(handler, page)

    async def endpoint(request: Request) -> Response:
        page = await _page_for(site, memory, request)
        return await run_in_threadpool(respond, page)

    return endpoint


async def _page_for(site: Site, memory: GmMemory, request: Request) -> GmPage:
    players = request.cookies.get(table.PLAYERS_COOKIE) == "players"
    if request.method != "POST":
        view = request.url.path.removeprefix(site.gm_root)
        address = f"{view}?{request.url.query}" if request.url.query else view
        return GmPage(site, memory, address, request.query_params, players)
    pairs = []
    async with request.form(max_fields=_MOST_FIELDS, max_part_size=_LARGEST_FIELD) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                pairs.append((name, value.replace("\r\n", "\n")))
            elif value.filename:
                # As plain fields, a file can be carried through a preview or a refusal.
                content = b64encode(await value.read()).decode()
                pairs += [(f"{name}.filename", value.filename), (f"{name}.content", content)]
    return GmPage(site, memory, "", ImmutableMultiDict(pairs), players)


def _respond(handler: Handler, page: GmPage) -> Response:
    try:
        return handler(page)
    except Refused as refusal:
        return _refused(page.afresh(), refusal)


def _refused(page: GmPage, refusal: Refused) -> Response:
    """The refusal beside the present state, or alone if the campaign cannot be read."""
    try:
        is_looking = bool(page.address)  # a posted form has no address
        if page.players and is_looking:
            # Go home in silence: even to say that a roll is hidden would give it away.
            return page.go_to()
        return table.show(page, refusal)
    except Refused:
        return page.render_bare("base", 400, problem=refusals.problem(refusal))
