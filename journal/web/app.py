"""The routes. The players' are a set apart, and none of them can name a secret."""

from collections.abc import Awaitable, Callable, Mapping

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from journal.api import Reader, Refused
from journal.web import acting, past, table
from journal.web.forms import Fields
from journal.web.guard import Guard
from journal.web.site import HERE, Site

Handler = Callable[[Site, Fields], Response]

_GM_READS: dict[str, Handler] = {
    "": table.table,
    "pulse": table.pulse,
    "deed": acting.form,
    "past": past.chart,
    "day": past.day,
    "replay": past.replay,
    "roll": past.roll,
    "change": past.change,
    "why": past.why,
    "audit": past.audit,
    "odds": past.odds,
    "chronicle": past.chronicle,
}
_GM_WRITES: dict[str, Handler] = {"do": acting.do, "turn": acting.turn, "new": acting.new}


def application(site: Site) -> ASGIApp:
    sheet = Reader.stylesheet() + (HERE / "static" / "screen.css").read_text(encoding="utf-8")
    script = (HERE / "static" / "screen.js").read_text(encoding="utf-8")
    assets = [
        Route("/screen.css", lambda _: Response(sheet, media_type="text/css")),
        Route("/screen.js", lambda _: Response(script, media_type="text/javascript")),
    ]
    gm = _routes(site, _GM_READS, "GET") + _routes(site, _GM_WRITES, "POST")
    players = [Route("/", lambda _: table.players(site))]
    mounts = [
        Mount(site.gm_root, routes=gm + assets),
        Mount(site.players_root, routes=players + assets),
    ]
    return Guard(Starlette(routes=mounts), site)


def _routes(site: Site, handlers: Mapping[str, Handler], method: str) -> list[Route]:
    return [
        Route(f"/{path}", _endpoint(site, handler), methods=[method])
        for path, handler in handlers.items()
    ]


def _endpoint(site: Site, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    def respond(fields: Fields) -> Response:
        try:
            return handler(site, fields)
        except Refused as refusal:
            return table.refused(site, refusal)

    async def endpoint(request: Request) -> Response:
        given = (
            await request.form(max_files=0, max_fields=20_000)
            if request.method == "POST"
            else request.query_params
        )
        pairs = [(key, str(value).replace("\r\n", "\n")) for key, value in given.multi_items()]
        return await run_in_threadpool(respond, ImmutableMultiDict(pairs))

    return endpoint
