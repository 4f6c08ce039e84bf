"""Faces that players give ahead of a dusk or dawn."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from journal.api import Campaign, Refused, Stale

PAIR = "add Mara hp=8 aspect=1 might=0; add Odo hp=8 aspect=0 might=0; travel high"
DUSK = "dusk of day 1"


def asked(game, name="Mara"):
    rolls = game.rolls_ahead()["rolls"]
    return [(r["roll"], r["state"], r["face"]) for r in rolls if r["character"] == name]


def test_the_turn_finds_the_face_and_the_record_says_who_entered_it(given):
    game = given(PAIR)
    entry = game.about()["entry"]
    game.enter_face("mara", "check", "9", turn=DUSK)
    assert (asked(game), asked(game, "Odo")) == ([("check", "made", 9)], [("check", "due", None)])
    report = game.dusk(roll=["Odo:check=10"], expect=entry)
    assert [(r["face"], r["origin"], r.get("by")) for r in game.rolls()] == [
        (9, "table", "player"),
        (10, "table", None),
    ]
    assert (report["notices"], game.verify()["ok"]) == ([], True)


@pytest.mark.parametrize(
    ("roll", "face", "turn", "because"),
    [
        ("check", 11, DUSK, "cannot show"),
        ("check", "pass", DUSK, "cannot show"),
        ("check", None, DUSK, "rolled at the table"),
        ("morning", 5, DUSK, "not due"),
        ("check", 5, "dawn of day 2", "turn is over"),
    ],
)
def test_a_face_that_is_not_wanted_changes_nothing(given, roll, face, turn, because):
    game = given(PAIR)
    before = game.path.read_bytes()
    with pytest.raises(Refused, match=because):
        game.enter_face("Mara", roll, face, turn=turn)
    assert game.path.read_bytes() == before


def test_of_many_faces_at_once_each_slot_takes_one(given):
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
    game = given("; ".join(f"add {name} hp=8 aspect=0" for name in names) + "; travel low")

    def enter(name, face):
        try:
            Campaign(game.path).enter_face(name, "check", face, turn=DUSK)
        except Stale:
            return None
        return name, face

    with ThreadPoolExecutor(12) as phones:
        taken = list(filter(None, phones.map(enter, names * 2, [9] * 6 + [10] * 6)))
    game.dusk()
    assert sorted(taken) == [(roll["character"], roll["face"]) for roll in game.rolls(all=True)]
    assert len(taken) == 6


def test_a_roll_that_follows_from_a_face_comes_in_its_turn(given):
    game = given(f"{PAIR}; boost Mara check --advantage")
    game.enter_face("Mara", "check", 2, turn=DUSK)
    assert asked(game) == [("check", "made", 2), ("check/2nd", "due", None)]
    game.enter_face("Mara", "check/2nd", 10, turn=DUSK)
    game.dusk(roll=["Odo:check=10"])
    assert game.stages() == {}


def test_the_gms_face_replaces_a_typed_one_and_the_audit_lists_it(given):
    game = given(PAIR)
    game.enter_face("Mara", "check", 9, turn=DUSK)
    game.dusk(roll=["Mara:check=3", "Odo:check=10"])
    assert [found["kind"] for found in game.audit(players=True)] == ["replaced-face"]


@pytest.mark.parametrize("dice", ["journal", "sealed"])
def test_a_face_that_the_program_showed_a_player_stands(given, dice):
    game = given(f"{PAIR}; dice {dice}")
    with pytest.raises(Refused, match="Ague rolls these dice"):
        game.enter_face("Mara", "check", 10, turn=DUSK)
    game.enter_face("Mara", "check", None, turn=DUSK)
    ((_, _, face),) = asked(game)
    game.run_text("dice sealed\nphrase 'a new key'")
    game.refuses("dusk", "rolled that die already", f"check={face % 10 + 1}")
    game.dusk()
    first = game.rolls("Mara")[0]
    assert (first["face"], first["origin"], first["by"]) == (face, dice, "player")
    assert game.verify()["ok"]


def test_a_sealed_face_is_the_one_that_the_turn_would_have_drawn(given):
    game = given(f"{PAIR}; dice sealed")
    twin = Campaign(shutil.copy(game.path, "twin.ague"))
    for _ in range(8):
        while due := [roll for roll in game.rolls_ahead()["rolls"] if roll["state"] == "due"]:
            turn = game.rolls_ahead()["turn"]
            game.enter_face(due[-1]["character"], due[-1]["roll"], None, turn=turn)
        for campaign in (game, twin):
            campaign.dusk() if campaign.status()["phase"] == "day" else campaign.dawn()
    faces = [[(r["roll"], r["face"]) for r in one.rolls(all=True)] for one in (game, twin)]
    assert faces[0] == faces[1]
    assert {roll["by"] for roll in game.rolls()} == {"player"}


@pytest.mark.parametrize("disease", ["fever", "rashes"])
def test_a_hidden_bout_changes_nothing_that_is_asked(given, disease):
    plain, game = (given(PAIR, "fever diseases") for _ in range(2))
    game.infect("Mara", disease, secret=True, why="the abbot")
    for one in (plain, game):
        one.enter_face("Mara", "check", 10, turn=DUSK)
    assert game.rolls_ahead() == plain.rolls_ahead()
    for one in (plain, game):
        one.dusk(roll=["Odo:check=10"])
    assert game.rolls_ahead() == plain.rolls_ahead() == {"turn": "dawn of day 2", "rolls": []}
    with pytest.raises(Stale, match="not due"):
        game.enter_face("Mara", "morning", 5, turn="dawn of day 2")


def test_faces_find_their_slots_after_a_day_is_put_in(given):
    game = given(f"{PAIR}; day 2; infect Mara fever --why x")
    game.insert_day(after=1, why="forgot one", yes=True, assume="pass")
    game.when("dusk", "Odo:check=10")
    game.enter_face("Mara", "morning", 2, turn="dawn of day 5")
    game.dawn()
    assert (game.last_roll()["day"], game.last_roll()["face"]) == (5, 2)
