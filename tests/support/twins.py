"""Two campaigns played side by side. Only the real one gets the secret deeds."""

import json
import re
import shutil
from contextlib import suppress
from difflib import unified_diff
from urllib.parse import urlencode

from journal.api import Refused
from journal.web.players import routes
from tests.support import chance
from tests.support.game import Game
from tests.support.page import open_page, phone_of

MAP = "hex,col,row,terrain\nA,1,1,marsh\nB,1,2,upland\nC,2,1,fen\n"
_SEAL = r"ague-day\d+-[\w-]+"


def face(due):
    """A secret roll takes an ordinal in the real campaign, so the face must not depend on it."""
    return chance.by_slot(due | {"roll": re.sub(r"#\d+", "", due["roll"])})


class Twins:
    def __init__(self, books, script=""):
        self.tables = [chance.Asked(face), chance.Asked(face)]
        self.real, self.twin = (
            Game.given(
                "", books, setting={"prompter": table, "now": lambda: "2027-01-01T20:00:00Z"}
            )
            for table in self.tables
        )
        self.both(script)

    def both(self, script):
        for game in (self.real, self.twin):
            if script:
                game.when(script)

    def secretly(self, script):
        self.real.when(script)

    def save(self):
        for game in (self.real, self.twin):
            shutil.copy(game.path, f"{game.path}.saved")

    def go_back(self):
        for game in (self.real, self.twin):
            shutil.copy(f"{game.path}.saved", game.path)

    def assert_alike(self, pages=True):
        ours, theirs = all_they_see(self.real, pages), all_they_see(self.twin, pages)
        for view in theirs:
            differences = list(unified_diff(theirs[view], ours[view], "twin", "real", lineterm=""))
            assert not differences, "\n".join([view, *differences[:40]])


def all_they_see(game, pages=True):
    """Every view that a player can reach, as lines of text. A seal's digest is opaque."""
    seen = _views(game) | (_pages(game) if pages else {})
    return {
        view: re.sub(_SEAL, "SEAL", _as_text(value)).splitlines() for view, value in seen.items()
    }


def _as_text(value):
    return value if isinstance(value, str) else json.dumps(value, indent=0)


def _slots(game):
    rolls = game.rolls(players=True)
    return [f"{r['day']}:{r['character']}:{r['roll']}" for r in rolls[:: len(rolls) // 8 + 1]]


def _views(game):
    status, they = game.status(players=True), {"players": True}
    names, days = [card["name"] for card in status["characters"]], range(1, status["day"] + 1)
    views = {
        **{f"status {day}": game.status(day=day, **they) for day in days},
        "history": game.history(**they),
        "timeline": game.timeline(**they),
        "rolls": game.rolls(all=True, **they),
        "log": game.log(**they),
        "deeds": game.log(deeds=True, **they),
        "replay": game.replay(**they),
        "as played": game.replay(as_played=True, **they),
        "search": [game.search(word, **they) for word in ("hush", "catches", "heron", "secretly")],
        "audit": game.audit(**they),
        "dice": game.audit_dice(**they),
        "why": [game.why(name, all=all, **they) for name in names for all in (False, True)],
        "explain": [game.explain(slot, **they) for slot in _slots(game)],
        "rules": game.rules(**they),
        "chart": game.chart(**they),
        "map": game.map(**they),
        "news": game.news(),
        "rolls ahead": game.rolls_ahead(),
    }
    for form in ("md", "html", "csv", "discord"):
        views[form] = game.export(form, **they)["content"]
    with suppress(Refused):  # nobody is left
        views["odds"] = game.odds(days=3, **they)
    with suppress(Refused):  # no session has ended
        views["receipt"] = game.export("receipt")["content"]
    for session in game.sessions():
        views[f"as of s{session['number']}"] = game.replay(as_of=f"s{session['number']}", **they)
    return views


def _pages(game):
    asked = {"n": 1, "who": "Mara", "id": next(iter(_slots(game)), "")}
    phone = phone_of(open_page(game.path), "mara")
    answers = {view: phone.get(f"{view}?{urlencode(asked)}") for view in routes.VIEWS}
    return {f"page {view}": f"{one.status_code} {one.text}" for view, one in answers.items()}
