"""The command that runs the page."""

import gc
import json
from typing import Annotated

from typer import Option

from journal.api import Campaign
from journal.cli.locating import find_campaign
from journal.cli.registry import Registry
from journal.cli.terminal import raw, wants_json
from journal.web import server


def register(registry: Registry) -> None:
    registry.add("serve", "Starting", serve, "serve --share")


def serve(
    file_given: str | None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")
    ] = 8642,
    share: Annotated[
        bool, Option("--share", help="Open it to the local network, for the players.")
    ] = False,
    no_open: Annotated[bool, Option("--no-open", help="Do not open a browser.")] = False,
) -> None:
    """Run the session from a page in the browser."""

    def ready(links: server.Links) -> None:
        if wants_json():
            print(json.dumps({"gm": links.gm, "players": links.players}), flush=True)
            return
        raw(f"The GM's screen:   {links.gm}")
        raw(f"The players' page: {links.players}")
        if share:
            server.print_code(links.players)
        print("Keep the first link to yourself. Ctrl-C stops the page.", flush=True)

    gc.enable()
    path = find_campaign(file_given)
    if path:
        Campaign(path).about()
    server.serve(path, port, share, not no_open, ready)
