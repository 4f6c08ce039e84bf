"""Turns away other sites, and anyone without a token, before a route is even chosen."""

import re
from base64 import b64encode
from hashlib import sha256
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from journal.web.site import Site, same

_STYLE = """
body { max-width: 26rem; margin: 18vh auto 0; padding: 0 1.5rem; font: 1.1rem/1.5 Georgia, serif;
  background: #f6f0e1; color: #26221a; }
h1 { font-size: 1.6rem; line-height: 1.2; }
@media (prefers-color-scheme: dark) { body { background: #171a15; color: #e8e1cd; } }
"""
_PAGE = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="refresh" content="20">
<title>This link no longer works</title>
<link rel="icon" href="data:,">
<style>{_STYLE}</style>
<h1>This link no longer works</h1>
<p>Ask your GM to show you your QR code, and scan it again.</p>
<p>They may have made new links, or be running another campaign. Nothing of yours is lost.</p>
</html>
"""
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src data:"


def dead_link() -> Response:
    return HTMLResponse(_PAGE, 403, {"Content-Security-Policy": _POLICY})


# In bytes. The GM sends files, a character's player sends one face, and nobody else sends anything.
_LARGEST_FORM = {"gm": 30_000_000, "character": 2_000}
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
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "http":
            await (self._refusal(scope) or self.app)(scope, receive, guarded)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._is_ours(host) or headers.get("origin", f"http://{host}") != f"http://{host}":
            return _forbidden("This page answers only at its own address.")
        side, _, rest = scope["path"].removeprefix("/").partition("/")
        if not self._admits(side, rest.partition("/")[0]):
            if side == "gm":
                return _forbidden(
                    "This link has ended. Use the one that Ague gave when it last started."
                )
            return dead_link()
        if scope["method"] in ("GET", "HEAD"):
            return None
        if side not in _LARGEST_FORM:
            return _forbidden("This link only reads.")
        if headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
            return _forbidden("This page takes forms only from itself.")
        length = headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _LARGEST_FORM[side]:
            return _forbidden("That form is too large.")
        return None

    def _admits(self, side: str, token: str) -> bool:
        match side:
            case "gm":
                return same(token, self.site.gm_token)
            case "players":
                return self.site.tokens.is_the_tables(token)
            case "character":
                return self.site.tokens.is_a_characters(token)
        return False

    def _is_ours(self, host: str) -> bool:
        """Whether to answer at this host. Another site could rebind any name but localhost."""
        name = re.sub(r":\d+$", "", host)
        try:
            return name == "localhost" or ip_address(name).is_loopback or self.site.shared
        except ValueError:
            return False


def _forbidden(why: str) -> Response:
    return PlainTextResponse(why, 403)
