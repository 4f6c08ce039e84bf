"""Which campaign a command is about."""

import os
from pathlib import Path

from journal.errors import Refused
from journal.files.disk import campaigns_here
from journal.sentences import CommandName, FileName, say
from journal.text import listed


def campaign_path(given: str | None) -> Path:
    if path := find_campaign(given):
        return path
    if found := campaigns_here():
        raise Refused(
            say("This folder holds {}.", listed(map(FileName, found[:9]))),
            "Choose one with -c FILE, or AGUE_CAMPAIGN.",
        )
    raise Refused(
        "There is no campaign in this folder.",
        say("Start one with {}, or name one with -c FILE.", CommandName("new", "NAME")),
    )


def find_campaign(given: str | None) -> Path | None:
    """The file that was given, else the one in AGUE_CAMPAIGN, else the only one in this folder."""
    if chosen := given or os.environ.get("AGUE_CAMPAIGN"):
        path = Path(chosen)
        if path.suffix or os.path.isfile(path):  # noqa: PTH113
            return path
        return Path(f"{chosen}.ague")
    found = campaigns_here()
    return found[0] if len(found) == 1 else None
