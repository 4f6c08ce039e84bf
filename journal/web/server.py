"""Starts the page: the socket, the two tokens, and the links that carry them."""

import os
import secrets
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import uvicorn

from journal.api import Refused
from journal.web.app import application
from journal.web.site import Site


class Links(NamedTuple):
    gm: str
    players: str


def serve(
    path: Path | None, port: int, share: bool, browse: bool, ready: Callable[[Links], None]
) -> None:
    site = Site(path, secrets.token_urlsafe(24), secrets.token_urlsafe(24), share)
    try:
        listener = socket.create_server(("0.0.0.0" if share else "127.0.0.1", port))
    except OSError as error:
        raise Refused(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}.",
            "Choose another with --port N, or any that is free with --port 0.",
        ) from None
    # Or each small response would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    host = lan_address() if share else "127.0.0.1"
    links = Links(
        f"http://127.0.0.1:{port}{site.gm_root}", f"http://{host}:{port}{site.players_root}"
    )
    site.players_link = links.players
    # No access log: every path holds a token.
    config = uvicorn.Config(
        application(site),
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
    )
    ready(links)
    if browse:
        webbrowser.open(links.gm)
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def lan_address() -> str:
    """Connecting a datagram socket sends nothing. It only asks which address would be used."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return "127.0.0.1"
        return str(probe.getsockname()[0])


def print_code(link: str) -> None:
    import segno

    segno.make(link).terminal(compact=True, border=2)
