"""Names as people type them, adjusting a stat, and a stat that is missing."""

from pathlib import Path

import pytest

from journal.api import Refused
from journal.errors import MissingStat
from tests.support.game import FAULTS

PARTY = """add "Brother Anselm" hp=8 aspect=0 herbs=3 --skill heal
add "Brother Ta'vi" hp=8 aspect=0
travel marsh"""


def test_either_apostrophe_names_one_character(given):
    game = given()
    game.run(FAULTS / "script-apostrophe.txt")
    assert [(c["name"], c["stats"]["hp"]) for c in game.status()["characters"]] == [("Ta'vi", 7)]
    game.refuses("add Ta’vi hp=3", "Someone is called Ta'vi already")
    game.when("add Odo")
    game.refuses("rename Odo ta’vi", "Someone is called Ta'vi already")
    game.when("rename Ta’vi Ta’vi")
    assert game.card("Ta’vi")


def test_a_word_that_one_name_has_will_do(given):
    game = given(PARTY)
    game.when("damage ta'vi 2; dress Ta'vi --by anselm")
    assert game.card("Brother Ta'vi")["stats"]["hp"] == 6
    game.refuses("damage Brother 1", "could be Brother Anselm or Brother Ta'vi")
    game.refuses("damage Ans 1", "Nobody is called")


def test_a_whole_name_beats_a_word(given):
    game = given(PARTY + "; add Anselm hp=5 aspect=0; damage Anselm 1")
    assert game.card("Anselm")["stats"]["hp"] == 4
    game.when("dusk", "Anselm:check=7", "Brother Anselm:check=8", "Ta’vi:check=9", "Anselm:wound=6")
    assert [roll["face"] for roll in game.rolls("Anselm")] == [7, 6]


@pytest.mark.parametrize(
    "sheet",
    [
        "day,character,roll,face\n1,Anselm,check,7\n1,Brother Ta’vi,check,8",
        "Day,anselm,Ta’vi\n1,7,8",
    ],
)
def test_sheets_and_slots_take_such_names(given, sheet):
    game = given(PARTY)
    Path("dice.csv").write_text(sheet, encoding="utf-8")
    game.dusk(rolls="dice.csv")
    game.when("fix-roll 1:Ta’vi:check 9 --why misread")
    assert [roll["face"] for roll in game.rolls()] == [7, 9]


def test_history_takes_a_word(given, ague):
    game = given(PARTY)
    game.when("dusk", "Anselm:check=1", "Ta'vi:check=1")
    assert "Ta'vi" not in ague(["-c", game.path, "history", "anselm"]).out


def test_set_adjusts(given):
    game = given(PARTY)
    game.when("set Anselm herbs-=1 aspect+=2 hp-=20 level=+2")
    stats = {"hp": 0, "max_hp": 8, "aspect": 2, "herbs": 2, "level": 2}
    assert game.card("Brother Anselm")["stats"] == stats
    game.refuses("set Ta’vi herbs-=1", "no Herbs")
    game.refuses("add Odo herbs-=1", "nothing for")


def test_an_adjustment_follows_a_correction(given):
    game = given(PARTY + "; day; set Anselm herbs-=1")
    game.when("set Anselm herbs=10 --on 1 --why bought")
    assert game.card("Brother Anselm")["stats"]["herbs"] == 9
    game.export(format="script", output="again.txt")
    assert "herbs-=1" in Path("again.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize("dice", ["table", "journal"])
def test_a_missing_stat_is_refused_before_any_face_is_asked_for(given, dice, dry_run):
    game = given(PARTY + "; add Odo hp=4", dice=dice)
    with pytest.raises(Refused, match="Odo's sheet has no Aspect") as caught:
        game.day(3, dry_run=dry_run)
    assert isinstance(caught.value, MissingStat)
    assert game.rolls() == []


@pytest.mark.parametrize("name", ["Anslem", "Brother", "Brother Anselmo"])
def test_a_misspelt_name_in_a_sheet_is_refused_before_a_die_is_drawn(given, name):
    game = given(PARTY, dice="journal")
    Path("dice.csv").write_text(f"day,character,roll,face\n1,{name},check,7", encoding="utf-8")
    with pytest.raises(Refused, match=r"(?s)line 2: .*Did you mean Brother Anselm"):
        game.dusk(rolls="dice.csv")
    assert game.rolls(all=True) == []


def test_a_script_from_a_word_processor(given):
    game = given("add “Old Nan” hp=8; add “Bo” hp=8")
    assert [card["name"] for card in game.status()["characters"]] == ["Old Nan", "Bo"]
    with pytest.raises(Refused, match="starts with a dash"):
        game.when("day –camp netting")
