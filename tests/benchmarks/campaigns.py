"""Seeded campaigns of any size, in which the party keeps falling ill and nobody dies."""

import random
from contextlib import suppress

from journal.api import Campaign, Refused
from tests.support.chance import DISEASES, seeded_die

SHEET = "hp=900000 pp=4 aspect={} might=6 fortitude=40 con=30 fatigue=9"
BOOKS = tuple(DISEASES)


def start(path, party=6, book="fever"):
    campaign = Campaign.new(path, rules=[book], die=seeded_die(1))
    lines = [f"add C{n} {SHEET.format(2 + n % 3)}" for n in range(party)]
    campaign.run_text("\n".join([*lines, "travel marsh" if "fever" in book else "note Off"]))
    return campaign


def script(days, party=6, book="fever"):
    """Ten days to a stretch: a note, some hurt, and for a disease that needs it, an infection."""
    rng, lines = random.Random(days), []
    for day in range(0, days, 10):
        who = f"C{rng.randrange(party)}"
        lines += [f"note 'Herons, on day {day}.'", f"damage {who} 1"]
        lines += [f"expose C{rng.randrange(party)} {name}" for name in DISEASES[book]]
        lines.append(f"day {min(10, days - day)}" + " --camp netting" * ("fever" in book))
    return "\n".join(lines)


def build(path, days, party=6, book="fever", corrections=0):
    campaign, rng = start(path, party, book), random.Random(days)
    chunks = corrections or 1
    for _ in range(chunks):
        campaign.run_text(script(days // chunks, party, book))
        today = campaign.status()["day"]
        with suppress(Refused):
            for _ in range(bool(corrections)):
                campaign.damage("C0", 1, on=max(1, today - rng.randrange(30)), why="x", yes=True)
    return campaign
