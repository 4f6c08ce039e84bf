"""Sheets of rolls with a column for each character."""

from pathlib import Path

import pytest

from journal.api import Refused
from tests.support.game import FAULTS

MARSH = "add Wren hp=8 aspect=0; add Ivo hp=8 aspect=0; travel marsh"
PLAYED = {
    (1, "Wren", "check"): 7, (1, "Ivo", "check"): 3,
    (2, "Ivo", "morning"): 8, (2, "Wren", "check"): 9, (2, "Ivo", "check"): 7,
}  # fmt: skip


def faces(game):
    return {(roll["day"], roll["character"], roll["roll"]): roll["face"] for roll in game.rolls()}


@pytest.mark.parametrize("commands", [["day 2"], ["day", "day"], ["dusk", "dawn", "dusk"]])
def test_a_cell_holds_the_days_faces_in_order_however_the_day_is_played(given, commands):
    game = given(MARSH)
    for command in commands:
        game.run_text(command, rolls=FAULTS / "rolls-a-column-each.csv")
    assert faces(game) == PLAYED


@pytest.mark.parametrize(
    "content",
    [
        'Our dice\nDAY;wren;Ivo;Weather\nDay 1;7;3;rain\nDay 2;9;"8, 7";\n',
        "day,Wren,Ivo\n1,7,3\n2,-,8\n2,9,7\n",
        "day,roll,Wren,Ivo\n1,check,7,3\n2,check,9,7\n2,morning,,8\n",
        "| Day | Wren | Ivo |\n|---|---|---|\n| 1 | 7 | 3 |\n| 2 | 9 | 8/7 |\n",
    ],
)
def test_it_reads_however_it_was_kept(given, content):
    Path("sheet").write_text(content)
    game = given(MARSH)
    game.day(2, rolls="sheet")
    assert faces(game) == PLAYED


def test_a_column_that_is_nobodys_is_named(given):
    Path("sheet").write_text("day,Wren,Ivo,Wern\n1,7,7,3")
    assert given(MARSH).day(rolls="sheet")["notices"] == [
        "sheet: 1 face not needed. None was taken from the column for Wern."
    ]


def test_a_correction_takes_its_new_faces_from_their_places(given):
    game = given(MARSH)
    Path("sheet").write_text("day,Wren,Ivo\n1,7,7\n2,9,7")
    game.day(2, rolls="sheet")
    Path("sheet").write_text("day,Wren,Ivo\n1,7,3\n2,9,8 7")
    game.run_text("fix-roll 1:Ivo:check 3 --why misread", rolls="sheet", yes=True)
    assert faces(game) == PLAYED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("day,Wren,Ivo\n1,7,3\n2,9,eight", "line 3: expected a face"),
        ("day,Wren,Ivo\n,7,3", "line 2: no day"),
        ("day,Wren,Ivo\n1,7,13", "line 2: a d10 cannot show"),
        ("day,Wren,wren\n1,7,3", "more than one column is wren"),
        ("day,character,face\n1,Wren,3", "no column for roll"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_place(given, content, cause):
    Path("sheet").write_text(content)
    with pytest.raises(Refused, match=cause):
        given(MARSH).day(rolls="sheet")
