"""The players' routes. The table's link and each character's lead to the same ones."""

from collections.abc import Awaitable, Callable, Mapping
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from journal.api import Refused
from journal.web.players import disputes, now, past
from journal.web.players.dead_link import dead_link
from journal.web.players.present import Watcher
from journal.web.players.visit import HERE, Visit, render
from journal.web.rendering import assets
from journal.web.site import Site

Handler = Callable[[Visit], Response]

VIEWS: dict[str, Handler] = {
    "": now.show,
    "pulse": now.pulse,
    "past": past.overview,
    "map": past.journey,
    "day": past.day,
    "days": past.days,
    "session": past.recap,
    "why": past.character,
    "chronicle": past.chronicle,
    "roll": disputes.roll,
    "audit": disputes.findings,
    "dice": disputes.dice,
    "proof": disputes.proof,
    "receipt": disputes.receipt,
    "checker": disputes.checker,
}


def routes(site: Site) -> list[Route]:
    watcher = Watcher(site)

    def respond(handler: Handler, token: str | None, fields: Mapping[str, str]) -> Response:
        """A refusal's own words are never shown: they are meant for the GM."""
        try:
            present = watcher.present()
        except Refused:
            return render("waiting", 503 if site.path else 200)
        names = {site.tokens.character(id): name for id, name in present.cast.items()}
        if token and token not in names:
            return dead_link()
        visit = Visit(site.campaign, present, names[token] if token else None, fields)
        try:
            return handler(visit)
        except Refused:
            return visit.page("missing", 404)

    def endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            fields: Mapping[str, str] = request.query_params
            if request.method == "POST":
                fields = dict(parse_qsl((await request.body()).decode(errors="replace")))
            token = request.path_params.get("token")
            return await run_in_threadpool(respond, handler, token, fields)

        return answer

    return [
        *(Route(f"/{path}", endpoint(handler)) for path, handler in VIEWS.items()),
        Route("/", endpoint(now.enter_face), methods=["POST"]),
        *assets(HERE / "static", "players"),
    ]
