"""Turns away other sites, and anyone without a token, before a route is even chosen."""

import re
from ipaddress import ip_address
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from journal.web.site import Site

_LARGEST_FORM = 30_000_000  # the GM sends files
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self' data:; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app, self.site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "http":
            problem = self._problem(scope)
            await (PlainTextResponse(problem, 403) if problem else self.app)(
                scope, receive, guarded
            )

    def _problem(self, scope: Scope) -> str | None:
        headers, writes = Headers(scope=scope), scope["method"] not in ("GET", "HEAD")
        host = headers.get("host", "")
        if not self._is_ours(host) or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This page answers only at its own address."
        if writes and headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
            return "This page takes forms only from itself."
        length = headers.get("content-length", "")
        if writes and not (length.isdigit() and int(length) <= _LARGEST_FORM):
            return "That form is too large."
        path = f"{scope['path']}/".encode(errors="replace")
        roots = [self.site.gm_root] + [self.site.players_root] * (not writes)
        if not any(compare_digest(path[: len(root)], root.encode()) for root in roots):
            return "Use the link that `ague serve` printed."
        return None

    def _is_ours(self, host: str) -> bool:
        """A name could be rebound to this machine by another site, so only numbers will do."""
        name = re.sub(r":\d+$", "", host)
        try:
            return name == "localhost" or ip_address(name).is_loopback or self.site.shared
        except ValueError:
            return False
