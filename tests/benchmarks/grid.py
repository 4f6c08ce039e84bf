"""Every kind of command, through each interface, on campaigns of each size and rulebook."""

import os
import re
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError

from journal.api import Campaign
from journal.commands.catalogue import every_command as commands
from tests.benchmarks import campaigns
from tests.benchmarks.targets import ague, events, timed
from tests.support.page import Page, serving

AT_THE_TABLE = [
    "status",
    "status --players",
    "status --day {half}",
    "day",
    "damage C0 1",
    "undo",
    "audit {roll}",
    "note x --on {today} --why x --yes",
    "odds C0 --days 7",
    "search herons",
    "history",
    "seal",
]
WHOLE_CAMPAIGN = [
    "rolls",
    "log",
    "replay",
    "audit",
    "audit --dice",
    "why C0",
    "verify",
    "rebuild",
    "backup work.bak",
    *(f"export --format {form}" for form in ("md", "html", "csv", "jsonl", "script")),
]
_MOST_EVENTS = 500_000


def sizes(full):
    for book in campaigns.BOOKS:
        for party in (6, 200):
            for days in (10, 1000, 10_000):
                for corrections in (0, days // 10):
                    if full or book == "fever" or (party, days, corrections) == (6, 1000, 0):
                        yield book, party, days, corrections


def grid(full=False):
    """Whole-campaign commands are left out past half a million events, unless `full`."""
    for book, party, days, corrections in sizes(full):
        if not full and party * days > 10**6 and corrections:
            continue
        campaign = campaigns.build("grid.ague", days, party, book, corrections)
        today, count = campaign.status()["day"], events(campaign)
        rolls = [
            line["roll"]
            for scene in campaign.replay(last=11)
            for line in scene["lines"]
            if "roll" in line
        ]
        known = {"half": today // 2, "today": today - 1, "roll": rolls[-1]["id"]}
        print(
            f"\n{book}, party of {party}, {days:,} days, {corrections} corrections, {count:,} events (ms)"
        )
        lines = AT_THE_TABLE + WHOLE_CAMPAIGN * (full or count < _MOST_EVENTS)
        shutil.copy("grid.ague", "work.ague")
        os.sync()  # or the first write would pay for the copy
        _row(
            "CLI", {re.sub("{.*?}", "N", line): ague(line.format(**known), None) for line in lines}
        )
        api = Campaign("grid.ague")
        _row(
            "Python",
            {
                name: partial(timed, getattr(api, name))
                for name in ("status", "day", "undo", "history")
            },
        )
        with serving("-c", "grid.ague") as links:
            _row("Page", _page(Page(links["gm"]), Page(links["players"])))
        for path in (*Path().glob("work*"), Path("grid.ague")):
            path.unlink()


def _page(gm, players):
    views = {
        "table": gm.get,
        "players": players.get,
        "past": lambda: gm.get("past"),
        "day": lambda: gm.get("day"),
    }
    for view in views.values():
        view()
    entry = gm.expect()
    views["dusk"] = lambda: gm.post("turn", expect=entry)
    return {name: partial(timed, view) for name, view in views.items()}


def _row(interface, work):
    print(
        f"  {interface}:",
        ", ".join(f"{name} {run() * 1000:,.0f}" for name, run in work.items()),
        flush=True,
    )


def every_command():
    """Each writing command's own example. Most are refused in this campaign, which costs as much."""
    campaigns.build("each.ague", 1000).rename("C0", "Mara")
    print("\nEach writing command's example, at 1,000 days (ms)")

    def attempt(example):
        with suppress(CalledProcessError):
            ague(example.replace('"', "").split(" --")[0], "each.ague")()

    _row(
        "CLI",
        {
            command.kind: lambda c=command: timed(lambda: attempt(c.example))
            for command in commands()
        },
    )
