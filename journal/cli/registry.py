"""Adds commands to the program, and holds the options that many of them share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

from journal.errors import Refused
from journal.text import listed

_GROUP_HELP = {
    "session": ("Start and end sessions.", "At the table"),
    "rules": ("See, change, write and import rulebooks.", "Rules"),
    "import": ("Bring in a party or a map from a spreadsheet.", "Files"),
}
_COMMON = "Every command"
_VIEW = "Point of view"

File = Annotated[
    str | None,
    Option("--campaign", "-c", metavar="FILE", help="The campaign.", rich_help_panel=_COMMON),
]
Json = Annotated[bool, Option("--json", help="Print one JSON value.", rich_help_panel=_COMMON)]
Day = Annotated[
    str | None,
    Option(
        "--day",
        metavar="N",
        help="Up to the end of that day, or session (s2).",
        rich_help_panel=_VIEW,
    ),
]
AsOf = Annotated[
    str | None,
    Option(
        "--as-of",
        metavar="ENTRY",
        help="As the journal stood after that entry, or session.",
        rich_help_panel=_VIEW,
    ),
]
Players = Annotated[bool, Option("--players", help="Leave the secrets out.", rich_help_panel=_VIEW)]
Days = Annotated[str | None, Option("--days", metavar="A-B", help="One day, or a range.")]
Session = Annotated[
    str | None, Option("--session", metavar="N", help="One session: its number, title, or last.")
]
Force = Annotated[
    bool, Option("--force", help="Replace a file that is there, unless it is a campaign.")
]


class Registry:
    """With `only`, other commands are passed over, since typer builds each one that it is given."""

    def __init__(self, app: Typer, only: str | None) -> None:
        self.app, self.only = app, only
        self._groups: dict[str, Typer] = {}

    def wants(self, name: str) -> bool:
        return self.only in (None, name.split()[0])

    def add(
        self,
        name: str,
        panel: str,
        function: Callable[..., None],
        example: str,
        help: str | None = None,
    ) -> None:
        if not self.wants(name):
            return
        group, _, last = name.rpartition(" ")
        if group and group not in self._groups:
            self._groups[group] = Typer(help=_GROUP_HELP[group][0], no_args_is_help=True)
            self.app.add_typer(
                self._groups[group], name=group, rich_help_panel=_GROUP_HELP[group][1]
            )
        self._groups.get(group, self.app).command(
            last,
            help=help,
            rich_help_panel=None if group else panel,
            epilog=f"Example: ague {example}",
            # So that a negative boost is a number, and no option.
            context_settings={"ignore_unknown_options": name == "boost"},
        )(function)


def campaign_path(given: str | None) -> Path:
    if path := find_campaign(given):
        return path
    raise Refused(
        "There is no campaign in this folder.",
        "Start one with `ague new NAME`, or name one with -c FILE.",
    )


def find_campaign(given: str | None) -> Path | None:
    if chosen := given or os.environ.get("AGUE_CAMPAIGN"):
        path = Path(chosen)
        return Path(f"{chosen}.ague") if not path.suffix and not os.path.isfile(path) else path  # noqa: PTH113
    found = sorted(path for path in Path().iterdir() if path.suffix.lower() == ".ague")
    if len(found) > 1:
        raise Refused(
            f"This folder holds {listed(map(str, found[:9]))}.",
            "Choose one with -c FILE, or AGUE_CAMPAIGN.",
        )
    return found[0] if found else None


def complete_name(ctx: Context, incomplete: str) -> list[str]:
    from journal.api import Reader

    try:
        cards = Reader(campaign_path(ctx.params.get("campaign"))).status()["characters"]
    except Refused:
        return []
    return [
        c["name"] for c in cards if c["name"].startswith(incomplete) and c["name"].isprintable()
    ]
