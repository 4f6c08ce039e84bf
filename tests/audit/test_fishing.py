"""Whatever the GM does, a slot's face and odds stay the same, or the players' audit says why not."""

import os
import random
import shutil
from contextlib import suppress

import pytest

from journal.api import Campaign, Refused
from journal.play import sessions
from journal.store import file
from journal.store.store import Store
from tests.support import chance
from tests.support.game import Game

SWAMP = "add Mara hp=8 pp=4 aspect=0 might=0; travel high"
BOOKS = ["fever", "fever diseases", "named-fevers diseases", "fever pf2e", "fever dnd5e"]
REFUSED = "heal Nobody 1"


def kinds(game):
    return {one["kind"] for one in game.audit(players=True)}


@pytest.mark.parametrize(
    "peek",
    [
        f"dice journal; dusk; {REFUSED}",
        f"dice sealed; dusk; {REFUSED}",
        f"session end; dusk; {REFUSED}",
        f"phrase other; dusk; {REFUSED}",
    ],
)
def test_a_refused_script_gets_round_no_sealed_face(given, peek):
    game = given(f"{SWAMP}; session start; dice sealed")
    game.backup("honest.ague")
    game.refuses(peek, "Nobody")
    for one in (game, Campaign("honest.ague")):
        one.dusk()
    assert game.rolls(players=True) == Campaign("honest.ague").rolls(players=True)
    assert kinds(game) == {"replaced-face"}


def test_a_secret_exposure_that_is_undone_gets_round_no_sealed_face(given):
    game = given(f"{SWAMP}; dice sealed", "fever diseases")
    game.backup("honest.ague")
    game.when("expose Mara rashes --secret; undo")
    for one in (game, Campaign("honest.ague")):
        one.expose("Mara", "rashes")
    assert game.rolls(players=True) == Campaign("honest.ague").rolls(players=True)
    assert (game.last_roll()["origin"], game.last_roll()["roll"], game.verify()["ok"]) == (
        "sealed",
        "catch/rashes",
        True,
    )


def test_sealing_again_is_listed(given):
    game = given(f"{SWAMP}; dice sealed")
    assert kinds(game) == set()
    game.when("dice sealed")
    assert kinds(game) == {"unsealed"}


def test_a_roll_made_in_secret_under_sealed_dice_is_listed_once_it_is_revealed(given):
    game = given(f"{SWAMP}; dice sealed", "fever diseases")
    game.when("expose Mara rashes --secret")
    assert (kinds(game), game.audit()) == (set(), [])
    game.when("reveal Mara rashes")
    assert kinds(game) == {"unsealed"}


def test_odds_that_change_after_a_refused_command_showed_the_face_are_listed(given):
    game = given(SWAMP, dice="journal", setting={"die": lambda sides: 5})
    game.refuses("dusk", "does not need", "Nobody:check=1")
    assert (len(game.rolls(all=True)), game.rolls(all=True, players=True), kinds(game)) == (
        1,
        [],
        set(),
    )
    game.when("travel low; dusk")
    (found,) = game.audit(players=True)
    assert (found["kind"], found["flipped"], found["roll"]) == (
        "late-modifier",
        True,
        "1:Mara:check",
    )


def test_a_kept_face_that_the_party_then_walks_away_from_is_listed(given):
    game = given(SWAMP, dice="journal")
    game.refuses(f"dusk; {REFUSED}", "Nobody")
    game.when("travel none; day")
    assert kinds(game) == {"unused-roll"}


def test_a_secret_does_not_take_a_public_die(given):
    faces = iter([2, 3])
    game = given(SWAMP, "fever diseases", dice="journal", setting={"die": lambda _: next(faces)})
    game.when(
        "expose Mara rashes; undo; expose Mara rashes --secret; cure Mara rashes --why x; expose Mara rashes"
    )
    assert [(roll["roll"], roll["face"]) for roll in game.rolls(players=True)] == [
        ("catch/rashes", 2)
    ]
    assert game.verify()["ok"]


@pytest.mark.parametrize(
    ("line", "listed"),
    [
        ("dusk --roll Mara:check=9", {"typed-face"}),
        ("dusk --assume pass", {"typed-face"}),
        ("boost Mara check 3", {"free-boost"}),
        ("boost Mara check --advantage", {"free-boost"}),
        ("boost Mara check 3 --pp", set()),
        ("leave Mara --for-good", {"overruling"}),
        ("leave Mara", set()),
    ],
)
def test_what_the_gm_simply_grants_is_listed(given, line, listed):
    game = given(SWAMP, dice="journal")
    game.when(line)
    assert kinds(game) == listed


@pytest.mark.parametrize("line", ["rolls", "export --format md", "export --format html"])
def test_a_typed_face_is_marked_and_a_rolled_one_is_not(given, ague, line):
    game = given(SWAMP, dice="journal", setting={"die": lambda sides: 10})
    game.when("day 2", "2:Mara:check=9")
    typed = [row for row in ague(f"{line} --players").out.splitlines() if "(typed)" in row]
    assert ["9 +0 Aspect" in row for row in typed] == [True]


def test_a_fix_that_is_undone_is_not_told_backwards(given):
    game = given(SWAMP)
    game.when("dusk; fix-roll 1:Mara:check 10 --why x; undo", "check=7")
    (found,) = (one for one in game.audit(players=True) if one["kind"] == "replaced-face")
    assert (
        found["text"]
        == "1:Mara:check was changed to 10 (table), and that was taken back: 7 stands."
    )


@pytest.mark.parametrize(
    ("afterwards", "listed"),
    [
        ("day", set()),
        ("reroll 1:Mara:catch/rashes --why x", {"hidden-roll"}),
        ("cure Mara rashes --why x; expose Mara rashes", {"hidden-roll"}),
        ("set Mara might=15 --before {expose} --why x", {"hidden-roll", "correction"}),
    ],
)
def test_a_public_roll_cannot_be_hidden_and_changed_unseen(given, afterwards, listed):
    faces = iter([2, 19])
    setting = {"die": lambda sides: next(faces)}
    game = given("add Mara hp=8 might=0", "diseases", dice="journal", setting=setting)
    game.when("expose Mara rashes; hide Mara rashes")
    game.when(afterwards.format(expose=game.id_of("expose")))
    assert kinds(game) == listed


@pytest.mark.parametrize(
    ("trick", "listed"),
    [
        ("dusk", set()),
        ("dusk --roll Mara:check=9", {"replaced-face"}),
        ("travel low; dusk", {"late-modifier"}),
        ("camp netting; dusk", {"late-modifier"}),
        ("travel none; day", {"unused-roll"}),
    ],
)
def test_a_face_that_a_player_gave_ahead_of_the_turn_is_watched_too(given, trick, listed):
    game = given(SWAMP)
    game.enter_face("Mara", "check", 5, turn=game.rolls_ahead()["turn"])
    game.when(trick)
    assert kinds(game) == listed


@pytest.mark.parametrize(("sooner", "listed"), [(True, set()), (False, {"late-modifier"})])
def test_advantage_is_late_only_if_it_came_after_the_players_face(given, sooner, listed):
    game = given(SWAMP)
    boost = "boost Mara check --advantage"
    game.when(boost if sooner else "note Waiting")
    game.enter_face("Mara", "check", 5, turn=game.rolls_ahead()["turn"])
    game.when("dusk" if sooner else f"{boost}; dusk", "check/2nd=9")
    assert kinds(game) - {"free-boost"} == listed


def test_advantage_given_to_an_exposure_whose_face_was_seen_is_listed(given):
    game = given(SWAMP, "fever diseases", dice="journal")
    game.refuses(f"expose Mara rashes; {REFUSED}", "Nobody")
    game.when("expose Mara rashes --advantage")
    assert kinds(game) == {"late-modifier"}


def test_a_reroll_that_was_refused_is_listed_as_that(given):
    game = given(SWAMP, dice="journal", setting={"die": lambda sides: 9})
    game.dusk()
    game.refuses(f"reroll 1:Mara:check --why x; {REFUSED}", "Nobody")
    assert ["was refused" in one["text"] for one in game.audit(players=True)] == [True]


@pytest.mark.parametrize("seed", range(100 if os.environ.get("AGUE_SOAK") else 5))
def test_an_honest_gm_is_accused_of_nothing(seed, monkeypatch):
    monkeypatch.setattr(sessions, "urandom", random.Random(seed).randbytes)
    rng, books = random.Random(seed), BOOKS[seed % len(BOOKS)]
    setting = {"die": chance.seeded_die(seed), "prompter": chance.Asked()}
    game = Game.given("", books, dice="journal", setting=setting)
    game.when(";".join([*chance.party(hp=30), "dice table --who Kit", "travel moderate"]))
    if seed % 2:
        game.when("dice sealed --who Odo")
    for _ in range(12):
        for line in (chance.deed(rng, books.split()) for _ in range(3)):
            if "--why" not in line and not line.startswith("boost"):
                with suppress(Refused):
                    game.run_text(line)
        while (ahead := game.rolls_ahead()) and (due := due_rolls(ahead)) and rng.random() < 0.9:
            face = chance.by_slot(due[0]) if due[0]["dice"] == "table" else None
            game.enter_face(due[0]["character"], due[0]["roll"], face, turn=ahead["turn"])
        game.run_text(ahead["turn"].split()[0])
    assert [one["text"] for one in game.audit(players=True)] == []


def due_rolls(ahead):
    return [roll for roll in ahead["rolls"] if roll["state"] == "due"]


def test_the_audit_of_some_days_is_that_part_of_the_whole(demo):
    whole = demo.audit()
    assert demo.audit(days="4-6") == [one for one in whole if 4 <= one["day"] <= 6] != []
    assert demo.audit(as_of=demo.about()["entry"]) == whole


TRICKS = [
    "dusk", "dawn", "day", "rest", "undo", "undo", "undo 2", "redo",
    "travel low", "travel high", "travel none --who {who}", "join {who}", "camp netting",
    "set {who} aspect=3", "set {who} might=4", "damage {who} 1", "dress {who}", "dose {who}",
    "bless {who}", "boost {who} check 2 --pp", "boost {who} morning --advantage", "leave {who}",
    "expose {who} rashes", "expose {who} rashes", "expose {who} rashes --secret",
    "expose {who} rashes --advantage", "infect {who} fever --secret --why x",
    "infect {who} rashes --secret --on {day} --why x", "infect {who} fever --secret --on {day} --why x",
    "cure {who} rashes --why x", "cure {who} fever --why x", "reveal {who} rashes",
    "dice journal", "dice sealed", "dice table --who {who}", "phrase herons", "session start",
    "session end", "dusk --roll {who}:check=9", "dusk --roll Nobody:check=9", "dusk --assume pass",
    "reroll {day}:{who}:check --why x", "fix-roll {day}:{who}:check 9 --why x",
    "camp netting --on {day} --why x", "travel low --on {day} --why x",
    "rules set fever.survivor_bonus=2", "hide {who} fever", "hide {who} rashes", "reveal {who} fever",
    "reroll {day}:{who}:catch/rashes --why x", "retract {deed} --why x",
    "amend {deed} 'expose {who} rashes --secret' --why x", "amend {deed} 'travel low' --why x",
    "leave {who} --for-good", "join {who} --on {day} --why x", "leave {who} --on {day} --why x",
    "infect {who} fever --since {day} --why x", "infect {who} rashes --secret --since {day} --why x",
    "dose {who} --by Odo --using herbs", "rules set diseases.rashes_spread=true",
    "insert-day --after {day} --why x", "remove-day {day} --why x",
]  # fmt: skip


class CheatingGM:
    """Notes every public face that the GM can come to know, with the odds that it then had."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        setting = {"die": chance.seeded_die(seed), "prompter": chance.Asked()}
        script = ";".join([*chance.party(hp=50), "set Odo herbs=3", "travel moderate"])
        self.game = Game.given(script, "fever diseases", dice="journal", setting=setting)
        if seed % 2:
            self.game.when("dice sealed")
        self.seen = {}

    def try_something(self):
        rng, today = self.rng, self.game.status()["day"]
        lines = [rng.choice(TRICKS) for _ in range(rng.choice((1, 1, 2, 3)))]
        deed = rng.choice(self.game.log(deeds=True)[-6:])["id"]
        who, day = rng.choice(chance.NAMES), rng.randint(1, today)
        script = "\n".join(lines).format(who=who, day=day, deed=deed)
        if rng.random() < 0.2:
            self.hear_a_player()
        if rng.random() < 0.3:
            self.peek(script)
        else:
            with suppress(Refused):
                self.game.run_text(script, yes=True)
        self.note(self.game, self.game.rolls(players=True))

    def note(self, game, rolls):
        for slot, roll in by_slot(game, rolls).items():
            self.seen.setdefault(slot, roll)

    def hear_a_player(self):
        """A player gives the face of a roll that is due, or has the journal roll it."""
        ahead = self.game.rolls_ahead()
        if due := due_rolls(ahead):
            roll = self.rng.choice(due)
            face = self.rng.randint(1, 4) if roll["dice"] == "table" else None
            with suppress(Refused):
                self.game.enter_face(roll["character"], roll["roll"], face, turn=ahead["turn"])
            made = [one for one in self.game.rolls_ahead()["rolls"] if one["by"] == "player"]
            self.note(self.game, made)

    def peek(self, script):
        """Has it refused at its last line, then finds out on a copy what its dice would have done."""
        with suppress(Refused):
            self.game.run_text(f"{script}\n{REFUSED}", yes=True)
        kept = {roll["id"] for roll in self.game.rolls(all=True) if not roll["used"]}
        copy = Game(shutil.copy(self.game.path, "copy.ague"), prompter=chance.Asked())
        with suppress(Refused):
            copy.run_text(script, yes=True)
            known = [(r["day"], r["character"], r["face"]) for r in copy.rolls() if r["id"] in kept]
            public = copy.rolls(players=True)
            self.note(copy, [r for r in public if (r["day"], r["character"], r["face"]) in known])


def by_slot(game, rolls):
    """A slot has its day's ID, which stays the same when days are put in or taken out."""
    days = day_ids(game)
    return {(days[roll["day"]], roll["character"], roll["roll"]): roll for roll in rolls}


def face_of(roll):
    """Without its ordinal, which the GM and the players count differently."""
    return roll["day"], roll["character"], roll["roll"].partition("#")[0], roll["face"]


def day_ids(game):
    with file.transaction(game.path) as db:
        store = Store(db)
        present = store.present()
        return {day: store.day_id(day, present) for day in range(1, present.day + 2)}


@pytest.mark.parametrize("seed", range(400 if os.environ.get("AGUE_SOAK") else 8))
def test_no_face_or_odds_change_unseen(seed, monkeypatch):
    monkeypatch.setattr(sessions, "urandom", random.Random(seed).randbytes)  # the sealed secrets
    gm = CheatingGM(seed)
    for _ in range(35):
        gm.try_something()
    game = gm.game
    game.day(max((roll["day"] for roll in gm.seen.values()), default=1))  # past every kept die
    found, now = game.audit(players=True), by_slot(game, game.rolls(players=True))
    hidden = {face_of(roll) for roll in game.rolls(all=True) if roll.get("secret")}
    numbers = {id: day for day, id in day_ids(game).items()}
    listed = {one["roll"].partition("#")[0] for one in found if one["roll"]}
    corrections = [one["day"] for one in found if "correction" in one["text"]]
    for slot, first in gm.seen.items():
        day, who, name = slot
        if day not in numbers:  # the day was taken out, or its putting in was undone
            assert any(one["kind"] == "unused-roll" for one in found), slot
        elif f"{numbers[day]}:{who}:{name.partition('#')[0]}" in listed:
            continue
        elif slot in now:
            was_corrected = min(corrections, default=10**9) <= numbers[day]
            assert now[slot]["face"] == first["face"], slot
            # The second die of a save with advantage has no chance of its own.
            assert now[slot]["chance"] in (first["chance"], None) or was_corrected, slot
        else:
            assert face_of(first | {"day": numbers[day]}) in hidden, slot
    assert game.audit(players=True, as_of=game.about()["entry"]) == found
    assert game.verify()["ok"]
