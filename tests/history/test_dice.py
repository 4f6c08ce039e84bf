"""Where faces come from, and that nobody can fish for a better one."""

from pathlib import Path

import pytest

from journal.api import NeedsFaces, Refused, Stale
from tests.support.chance import Asked
from tests.support.game import Game

SWAMP = "add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; travel high"


def faces(game, **options):
    return [(r["character"], r["face"], r["origin"], r["used"]) for r in game.rolls(**options)]


def test_a_typed_face_beats_the_sheet_which_beats_assuming(given):
    game = given(f"{SWAMP}; add Kit hp=1 aspect=0")
    Path("s.csv").write_text(
        "day,character,roll,face\n1,mara,check,2\n1,ODO,check,9\n7,Odo,check,1\n"
    )
    done = game.dusk(roll=["Mara:check=0"], rolls="s.csv", assume="pass")
    assert faces(game, all=True) == [
        ("Mara", 10, "table", True),
        ("Odo", 9, "table", True),
        ("Kit", None, "reported", True),
    ]
    assert done["notices"] == ["s.csv: 2 rows not needed."]


def test_with_nobody_to_ask_it_says_which_faces_it_needs(given):
    with pytest.raises(NeedsFaces) as caught:
        given(f"{SWAMP}; damage Odo 1").day(3, roll=["Mara:check=9"])
    assert [fault.split()[0] for fault in caught.value.faults] == ["1:Odo:check", "1:Odo:wound"]


@pytest.mark.parametrize(
    ("face", "because"),
    [("check=11", "cannot show"), ("check=breakthrough", "cannot show"), ("check", "cannot read")],
)
def test_an_impossible_face_is_refused(given, face, because):
    game = given(SWAMP)
    game.refuses("dusk", because, face, "Odo:check=9")
    assert game.rolls(all=True) == []


def test_a_face_that_is_not_needed_is_refused(given):
    given(SWAMP).refuses("dusk", "does not need", "check=9", "Odo:check=9", "morning=3")


def test_the_journals_faces_outlast_a_refusal_and_an_undo(given):
    game = given(f"{SWAMP}; add Kit hp=1", dice="journal")
    with pytest.raises(Refused, match="Aspect"):
        game.dusk()
    kept = [face for _, face, *_ in faces(game, all=True)]
    assert (len(kept), game.rolls()) == (2, [])
    game.set("Kit", {"aspect": 0})
    assert "Reused" in game.dusk()["notices"][0]
    game.undo()
    game.dusk()
    assert [face for _, face, *_ in faces(game)][:2] == kept
    assert len(game.rolls(all=True)) == 3


def test_only_a_typed_face_can_be_typed_over(given):
    game = given(f"{SWAMP}; dice journal --who Odo", setting={"die": lambda sides: 9})
    game.when("dusk; undo; dusk --roll Mara:check=8; undo", "check=3")
    game.refuses("dusk", "reroll", "Odo:check=10")
    game.when("dusk")
    assert sorted(faces(game, all=True)) == [
        ("Mara", 3, "table", False),
        ("Mara", 8, "table", True),
        ("Odo", 9, "journal", True),
    ]


def test_a_name_added_again_finds_its_faces(given):
    game = given(
        "travel high; add Mara hp=1 aspect=0; dusk; undo 2; add MARA hp=9 aspect=0; dusk",
        dice="journal",
    )
    assert len(game.rolls(all=True)) == 1


def test_faces_typed_before_an_interruption_are_kept(given):
    def first_only(due):
        if due["character"] == "Odo":
            raise KeyboardInterrupt
        return 7

    game = given(SWAMP, setting={"prompter": Asked(first_only)})
    with pytest.raises(KeyboardInterrupt):
        game.dusk()
    assert (game.status()["phase"], faces(game, all=True)) == ("day", [("Mara", 7, "table", False)])


@pytest.mark.parametrize(
    ("rival", "lands"), [("note Meanwhile", True), ("dusk --assume pass", False)]
)
def test_no_prompt_holds_the_lock_or_plays_a_day_twice(given, rival, lands):
    def meanwhile(due):
        if due["character"] == "Mara":
            Game(game.path).when(rival)
        return 9

    game = given(SWAMP, setting={"prompter": Asked(meanwhile)})
    if lands:
        game.day()
    else:
        pytest.raises(Stale, game.day)
    assert game.status()["day"] == 1 + lands


def test_day_offers_to_stop_when_someone_worsens(given):
    table = Asked()
    table.carry_on = lambda: False
    game = given(SWAMP, dice="journal", setting={"prompter": table, "die": lambda sides: 2})
    assert game.day(20)["notices"] == ["Stopped after 6 of 20 days."]
    assert (game.stages(), len(table.told)) == ({"fever": 2}, 12)


def test_a_dry_run_draws_nothing_and_prints_a_sheet(given, ague):
    game = given(SWAMP, dice="journal")
    ran = ague("run - --dry-run", stdin="day 2\n")
    assert [line.split(",")[:4] for line in ran.out.splitlines()[1:]] == [
        ["1", "Mara", "check", ""],
        ["1", "Odo", "check", ""],
    ]
    assert game.rolls(all=True) == []


def test_a_script_is_all_or_nothing_and_names_the_line(given):
    given(SWAMP).refuses("damage Mara 1; # a comment; damage Nobody 1", "line 3")
