"""Commands that start something: a campaign, or the demo."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from journal.api import Campaign, Refused
from journal.cli import listings, status
from journal.cli.registry import Registry
from journal.cli.terminal import echo, interactive, show
from journal.cli.writer import choose
from journal.commands.parser import pairs
from journal.files.disk import campaigns_here
from journal.files.scripts import quoted
from journal.sentences import CommandName, FileName, say

_TO_TRY = {
    "history Odo": "one character's story",
    "why Odo": "how it came to that",
    "audit": "the correction, and what it flipped",
    "replay --session 2": "a session again, roll by roll",
    "odds --route high:3,low:4": "the road ahead",
    "day": "play on; `ague undo` takes it back",
    "export -o sallow.html": "the chronicle",
    "serve": "the GM's screen, in a browser",
}


def register(registry: Registry) -> None:
    for function, example in ((new, "new swamp --rules fever --dice table"), (demo, "demo")):
        registry.add(function.__name__, "Starting", function, example)


def new(
    file: Annotated[str, Argument(metavar="FILE", help=".ague is added if it has no ending.")],
    rules: Annotated[
        list[str] | None,
        Option(metavar="NAME|PATH", help="By default, fever; or none. Repeatable."),
    ] = None,
    set: Annotated[
        list[str] | None, Option(metavar="OPTION=VALUE", help="A house rule. Repeatable.")
    ] = None,
    dice: Annotated[Literal["journal", "table"] | None, Option(help="Who rolls.")] = None,
    day: Annotated[int, Option(metavar="N", help="The first day.")] = 1,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="By default, the file's name.")
    ] = None,
) -> None:
    """Start a campaign. It never overwrites a file."""
    path = Path(file if Path(file).suffix else f"{file}.ague")
    options = pairs(set or (), "Write it as in --set fever.survivor_bonus=1.")
    if dice is None and interactive() and not path.exists():
        answer = choose("Whose dice: the [j]ournal's, or the [t]able's? [J/t]", "journal", "table")
        dice = "table" if answer == "table" else "journal"
    made = Campaign.new(
        path,
        rules=rules or ["fever"],
        options=options,
        dice=dice or "journal",
        day=day,
        title=title,
    )
    told = f"Started {path}. Next, add the party, as in `ague add Mara hp=8 pp=4 aspect=1`."
    for notice in made.founding_notices:
        echo(notice, to=sys.stderr)
    show({"file": str(path), **made.about()}, lambda _: echo(told))


def demo(file: Annotated[str, Argument(metavar="FILE")] = "sallow.ague") -> None:
    """Write a sample campaign into this folder, and show it."""
    if Path(file).exists():
        raise Refused(
            say("{} is there already.", FileName(file)),
            say(
                "Look at it with {}, or name another file.",
                CommandName("status", f"-c {quoted([file])}"),
            ),
        )
    made = Campaign.demo(file)

    def as_text(_: object) -> None:
        now = made.status()
        status.show_party(now, made.about()["title"])
        echo()
        bouts = made.history()
        listings.show_bouts(
            bouts, [], now, None, made.dates(listings.days_in(bouts, []), short=True)
        )
        echo(f"\nWrote {file}. Things to try:", "bold")
        is_default = campaigns_here() == [Path(file)]
        for words, why in _TO_TRY.items():
            echo(why, "faint", f"  ague {words:<33}")
        if not is_default:
            echo(f"Add -c {quoted([file])} to each, to choose this campaign.")

    show({"file": file, **made.about()}, as_text)
