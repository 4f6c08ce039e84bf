"""An honest GM has a clean audit, however the faces came in."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from journal.api import Campaign, Refused
from journal.play import sessions
from tests.audit.test_cheating import BOOKS, due_rolls
from tests.support import chance
from tests.support.game import Game
from tests.support.page import open_page
from tests.web.forms import form_in

TURNS = [
    "dusk", "dawn", "day", "day --camp netting", "day 2 --camp netting --camp dry-camp",
    "day 3 --rest --camp smudge-fire", "day 2 --miasma high --camp netting --keep-camp", "wait 20h",
    "boost {who} check 2 --pp; day", "set {who} aspect=2; damage {who} 1; dress {who}; day 2",
    "boost {who} morning 1 --pp; camp netting; day --rest",
]  # fmt: skip


class HonestGM:
    """Corrects and overrules nothing, and changes nothing between a face and its roll."""

    def __init__(self, seed):
        self.rng, self.books = random.Random(seed), BOOKS[seed % len(BOOKS)].split()
        self.die = chance.seeded_die(seed)
        setting = {"die": self.die, "prompter": chance.Asked()}
        self.game = Game.given("", " ".join(self.books), setting=setting)
        hp = self.rng.choice((3, 30))
        self.game.when(";".join([*chance.party(hp=hp), "travel moderate", "session start"]))
        self.game.when(("note Table", "dice journal --who Odo", "dice sealed --who Odo")[seed % 3])
        self.page = open_page(self.game.path)

    def play(self):
        rng = self.rng
        for line in (chance.deed(rng, self.books) for _ in range(2)):
            if "--why" not in line:
                line += " --pp" * line.startswith("boost")
                line += " --secret" * (line.startswith("expose") and rng.random() < 0.3)
                with suppress(Refused):
                    self.game.run_text(line)
        ways = (self.prompt, self.typed, self.sheet, self.form, self.phones, self.after_a_slip)
        script = rng.choice(TURNS).format(who=rng.choice(chance.NAMES)).replace(";", "\n")
        if self.faces_for(script) is not None:
            rng.choice(ways)(script)

    def faces_for(self, script):
        """The table's faces, as far as a dry run is sure of them. None if it would be refused."""
        try:
            dues = self.game.run_text(script, dry_run=True).get("missing", [])
        except Refused:
            return None
        return [(due, chance.by_slot(due)) for due in dues if due["character"] != "Odo"]

    def prompt(self, script):
        with suppress(Refused):
            self.game.run_text(script)

    def typed(self, script):
        faces = self.faces_for(script)
        self.try_with(script, roll=[f"{slot(due)}={face}" for due, face in faces])

    def sheet(self, script):
        rows = [f"{slot(due).replace(':', ',')},{face}" for due, face in self.faces_for(script)]
        Path("rolls.csv").write_text("\n".join(["day,character,roll,face", *rows]))
        self.try_with(script, rolls="rolls.csv" if rows else None)

    def try_with(self, script, **faces):
        try:
            self.game.run_text(script, **faces)
        except Refused:  # one of them was not needed after all
            self.prompt(script)

    def form(self, _):
        """Ticks a camp, and fills in the page's boxes for as long as it has any."""
        turn = re.search('data-turn="(.*?)"', self.page.get().text)[1]
        self.page.post("camp", camp=["netting"], turn=turn)
        slots = re.findall(r'data-die="(\w+)" data-slot="([^"]*)"', self.page.get().text)
        boxes = {"slot": [name for _, name in slots], "recorded": [""] * len(slots)}
        shown = self.page.post("turn", **boxes, typed=[self.throw(die) for die, _ in slots])
        while 'id="asking"' in shown.text:
            dice = re.findall(r'data-die="(\w+)"', shown.text)
            shown = form_in(self.page, shown).send(typed=[self.throw(die) for die in dice])

    def throw(self, die):
        return chance.by_slot({"die": die, "day": self.rng.random(), "character": "", "roll": ""})

    def phones(self, _):
        game = self.game
        while (due := due_rolls(ahead := game.rolls_ahead())) and self.rng.random() < 0.9:
            face = chance.by_slot(due[0]) if due[0]["dice"] == "table" else None
            game.enter_face(due[0]["character"], due[0]["roll"], face, turn=ahead["turn"])
        assert game.audit() == []
        self.prompt(ahead["turn"].split()[0])

    def after_a_slip(self, script):
        """It is refused, for a missing face or a misspelt name, and then given again."""
        with pytest.raises(Refused):
            Campaign(self.game.path, die=self.die).run_text(f"{script}\nheal Nobody 1")
        assert self.game.audit() == []
        self.prompt(script)


def slot(due):
    return f"{due['day']}:{due['character']}:{due['roll']}"


@pytest.mark.parametrize("seed", range(150 if os.environ.get("AGUE_SOAK") else 2))
def test_an_honest_gm_has_a_clean_audit(seed, monkeypatch):
    monkeypatch.setattr(sessions, "urandom", random.Random(seed).randbytes)
    gm = HonestGM(seed)
    gm.prompt("day --camp netting")
    for _ in range(8):
        gm.play()
    assert gm.game.rolls()
    assert [one["text"] for one in gm.game.audit() + gm.game.audit(players=True)] == []


def test_a_camp_that_comes_with_the_day_is_not_late_for_faces_typed_at_the_prompt(given):
    game = given("add Mara hp=8 aspect=1; travel marsh", setting={"prompter": chance.Asked()})
    game.day(3, camp=["netting"])
    assert game.audit() == []
    assert [cause["late"] for cause in game.explain("1:Mara:check")["causes"]] == [False, False]


def test_a_die_that_was_only_kept_is_not_said_to_have_been_seen(given):
    game = given("add Mara hp=8 aspect=1; travel marsh", dice="journal")
    game.refuses("dusk; heal Nobody 1", "Nobody")
    game.when("camp netting; dusk")
    (found,) = game.audit()
    assert "+1 netting after an unfinished command had rolled its die" in found["text"]


def test_a_players_face_for_the_dawn_of_their_death_is_no_charge_against_the_gm(given):
    game = given("add Mara hp=1 aspect=0; infect Mara fever --why fate")
    game.when("day 6; dusk", *["morning=1"] * 6, "dying=1")
    before = game.audit(players=True)
    game.enter_face("Mara", "morning", 10, turn=game.rolls_ahead()["turn"])
    game.dawn()
    assert (game.card()["condition"], game.audit(players=True)) == ("dead", before)
