"""A seeded walk over the GM's forms, with Undo, Back, reloads and double clicks.

Each action makes at most one entry, and one Undo then restores the game exactly.
"""

import os
import random
from collections import Counter
from urllib.parse import urlencode

import pytest

from journal.commands.catalogue import COMMANDS
from tests.support import chance

WALKS = 3
SEEDS = range(60 if os.environ.get("AGUE_SOAK") else WALKS)
FORMS = [
    kind for kind, command in COMMANDS.items() if command.page and kind not in ("undo", "redo")
]
START = [
    *chance.party(hp=12),
    "set Odo herbs=3 --skill heal --skill cleric",
    "hex 0101 fen",
    "travel low",
    "camp netting",
    "wound Kit arm minor",
    "infect Mara rashes --why fate",
    "infect Kit fever --secret --why fate",
    "day 2",
    "damage Odo 1",
    "dice table --who Mara --who Odo",
]
FILES = {
    "import party": "name,hp,aspect,might\nNan,4,1,0\nPip,5,0,1",
    "import map": "hex,terrain\n0102,high\n0201,none",
    "rules import": "Sting (poison) Saving Throw DC 17 Fortitude; Stage 1 2d6 poison damage (1 day)",
    "calendar set": 'name = "Reeds"\n[months]\nThaw = 30',
}
TEXTS = {"today": "3 Thaw 9", "hex": "0202", "where.hex": "", "since": "", "another.key": ""}
# Fills in the form or the question that is in sight, by the random numbers that it is given.
FILL_IN = """([numbers, texts]) => {
    const any = (count) => Math.floor(numbers.pop() * count);
    const form = document.querySelector("main form");
    for (const field of form.elements) {
        const [, dice, sides] = field.dataset.die?.match(/(\\d*)d(\\d+)/) ?? [];
        if (sides) field.value ||= (Number(dice) || 1) * (1 + any(sides));
        else if (field.name in texts) field.value = texts[field.name];
        else if (field.type === "radio") field.checked = !form.elements[field.name].value || !any(2);
        else if (field.type === "checkbox") field.checked ||= !any(4);
        else if (field.type === "select-one" && !field.value && !/rulebook|calendar/.test(field.name)) {
            field.selectedIndex = 1 + any(field.length - 1);
        } else if (field.type === "select-one" && field.name.includes(".")) field.selectedIndex = any(field.length);
        else if (field.name.includes(".") && field.type !== "number") continue;
        else if (field.type === "number" || field.inputMode) {
            if (field.name !== "another.value" && (field.required || !any(3))) field.value = 1 + any(2);
        } else if (field.required) field.value ||= `Reed ${any(99)}`;
        if (sides) field.dispatchEvent(new Event("input", {bubbles: true}));
    }
    return form.checkValidity();
}"""


def state_of(game):
    deeds = [(row["id"], row["state"]) for row in game.log(deeds=True)]
    return game.game(), game.choices(), deeds


class Walk:
    def __init__(self, game, screen, seed):
        self.game, self.screen, self.tab = game, screen, screen.tab
        self.rng, self.met = random.Random(seed), Counter()

    def check(self, name, action):
        game = self.game
        before, entry = state_of(game), game.about()["entry"]
        action()
        made = game.about()["entry"] - entry
        assert made <= 1, name
        if not made:
            assert state_of(game) == before, name
            return
        self.met["recorded"] += 1
        if name == "phrase":  # which is final, as its form says
            return
        after = state_of(game)
        if not self.tab.locator("#undo").count():
            self.screen.open()
        self.press(self.tab.locator("#undo"))
        assert (game.about()["entry"], state_of(game)) == (entry + 2, before), name
        if self.rng.random() < 0.8 and name not in ("kill", "rules drop"):
            self.press(self.tab.get_by_role("button", name="Redo"))
            assert state_of(game) == after, name

    def press(self, button):
        is_double = self.rng.random() < 0.3
        self.met["double click"] += is_double
        self.screen.leading_on(button.dblclick if is_double else button.click)

    def form(self, kind):
        self.screen.open(self.address_of(kind))
        if self.tab.locator(".deed-form").count():
            self.see_through(
                TEXTS | dict.fromkeys(("file.text", "calendar.text"), FILES.get(kind, ""))
            )

    def address_of(self, kind):
        game, rng, today = self.game, self.rng, self.game.status()["day"]
        cards = [card for card in game.status()["characters"] if kind in card["deeds"]]
        fields = {"command": kind, "who": rng.choice(cards)["name"] if cards else "Odo"}
        if kind in ("fix-roll", "reroll"):
            fields["id"] = rng.choice(game.rolls()[-6:])["id"]
        elif kind == "retract":
            deed = rng.choice([row for row in game.log(deeds=True)[6:] if row["character"]])
            return f"change?id={deed['id']}&of_day={deed['day']}"
        elif "on" in COMMANDS[kind].takes and rng.random() < 0.25:
            fields["on"] = rng.randint(1, today)
        return "deed?" + urlencode(fields | {"rulebook": "named-fevers"})

    def see_through(self, texts):
        """Sends the form, and answers each question, with a slip now and then."""
        for _ in range(40):
            if not self.tab.evaluate(FILL_IN, [[self.rng.random() for _ in range(200)], texts]):
                return
            self.press(self.tab.locator("main form :is(.main, .great)").first)
            if "/answer" not in self.tab.url or self.tab.locator("#problem").count():
                break
            slip = self.rng.choice(["back", "reload", "", ""])
            self.met[slip] += 1
            if slip:
                getattr(self.screen, slip)()
        else:
            raise AssertionError("It is still asking.")
        if self.rng.random() < 0.3:
            self.screen.reload()

    def turn(self):
        self.screen.open()
        self.see_through({})

    def tick(self):
        self.screen.open()
        if ticks := self.tab.locator("[name=camp]").all():
            self.screen.leading_on(self.rng.choice(ticks).click)
            assert set(self.screen.ticked()) == set(self.game.status()["party_camp"])


@pytest.mark.parametrize("seed", SEEDS)
def test_each_action_makes_at_most_one_entry_and_undo_takes_it_back(given, screen, seed):
    """Between them, each few walks try every form."""
    setting = {"die": chance.seeded_die(seed)}
    game = given("; ".join(START), "fever diseases", dice="journal", setting=setting)
    screen.start(game)
    walk = Walk(game, screen, seed)
    forms = random.Random(seed // WALKS).sample(FORMS, len(FORMS))[seed % WALKS :: WALKS]
    for count, kind in enumerate(forms):
        walk.check(kind, lambda kind=kind: walk.form(kind))
        if count % 4 == 0:
            walk.check("tick", walk.tick)
            walk.check("turn", walk.turn)
    assert game.verify()["ok"]
    assert walk.met["recorded"] >= 6 and walk.met["double click"]
