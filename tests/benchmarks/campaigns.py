"""Seeded campaigns of any size, in which the party keeps falling ill and nobody dies."""

import random
from functools import cache
from pathlib import Path

import journal
from journal.api import Campaign
from tests.support.chance import DISEASES, seeded_die
from tests.support.game import sql

DEMO = Path(journal.__file__).with_name("demo")
SHEET = "hp=900000 pp=4 aspect={} might=6 fortitude=40 con=30 fatigue=9"


def start(path, party=6, books=("fever",)):
    campaign = Campaign.new(path, rules=books, die=seeded_die(1))
    lines = [f"add C{n} {SHEET.format(2 + n % 3)}" for n in range(party)]
    campaign.run_text("\n".join([*lines, "travel marsh" if "fever" in books else "note Off"]))
    return campaign


def script(days, party=6, book="fever"):
    """Ten days to a stretch: a note, some hurt, and for a disease that needs it, an infection."""
    rng, lines = random.Random(days), []
    for day in range(0, days, 10):
        lines += [f"note 'Herons, on day {day}.'", f"damage C{rng.randrange(party)} 1"]
        lines += [f"expose C{rng.randrange(party)} {name}" for name in DISEASES[book]]
        lines.append(f"day {min(10, days - day)}" + " --camp netting" * ("fever" in book))
    return "\n".join(lines)


@cache
def begun():
    return start("begun.ague")


def plain(days, party=6, book="fever"):
    return _plain(days, party, book)  # the cache tells a default from the same value given


@cache
def _plain(days, party, book):
    campaign = start(f"plain-{days}-{party}-{book}.ague", party, [book])
    campaign.run_text(script(days, party, book))
    return campaign


@cache
def corrected(days):
    """With a correction of the last month, every ten days."""
    campaign, rng = start(f"corrected-{days}.ague"), random.Random(days)
    for today in range(11, days + 2, 10):
        campaign.run_text(script(10))
        campaign.damage("C0", 1, on=max(1, today - rng.randrange(30)), why="x", yes=True)
    return campaign


@cache
def with_secrets(days):
    """It has a map and a calendar, and every ten days a session with a secret note.

    In every fifth session, someone has rashes that the players are never told of.
    """
    campaign = start(f"secrets-{days}.ague", books=("fever", "diseases"))
    campaign.import_map(DEMO / "sallow-map.csv")
    campaign.set_calendar(DEMO / "sallow-calendar.toml", today="4 Mistmoon 1123")
    lines = []
    for session in range(1, days // 10 + 1):
        lines += ["session start", "note 'The guide is a spy.' --secret"]
        lines += [f"note 'Herons, {session}.'", f"damage C{session % 6} 1"]
        if session % 5 == 0:
            lines += [f"expose C{session % 6} rashes --secret --roll C{session % 6}:catch/rashes=1"]
        lines += ["day 10 --camp netting", "session end"]
    campaign.run_text("\n".join(lines))
    return campaign


@cache
def landmarks(days):
    """What questions name: a day, session and roll in the middle, where a bout is hidden."""
    campaign, day = with_secrets(days), days // 2 - 5
    roll = campaign.rolls("C0", day=day, players=True)[-1]
    return {
        "day": day,
        "days": f"{day - 4}-{day + 5}",
        "session": days // 20,
        "roll": f"{roll['day']}:C0:{roll['roll']}",
    }


def events(campaign):
    return sql(campaign, "SELECT count(*) FROM stored_events")[0][0]
