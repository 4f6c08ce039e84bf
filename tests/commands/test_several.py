"""One command for several characters or several dice, and the IDs that it reports."""

import re

import pytest

from journal.api import NeedsFaces, Refused
from journal.dice.notation import read_face

PARTY = 'add Mara hp=8 might=0; add "Brother Anselm" hp=8 might=0; add Kit hp=8 might=0'


def hps(game):
    return [card["hp"] for card in game.status()["characters"]]


def test_one_damage_hurts_several_in_one_entry(given):
    game = given(PARTY)
    game.when("damage Mara Kit 3 --cause fireball")
    assert hps(game) == [5, 8, 5]
    assert "Mara takes 3 damage from fireball. Kit takes" in game.undoable()["undo"]
    game.undo()
    assert hps(game) == [8, 8, 8]


def test_the_word_party_is_those_who_are_with_it(given):
    game = given(f"{PARTY}; leave Kit", "diseases")
    game.when("expose party rashes", "catch/rashes=1", "Anselm:catch/rashes=20")
    assert [(roll["character"], roll["face"]) for roll in game.rolls()] == [
        ("Mara", 1),
        ("Brother Anselm", 20),
    ]
    game.when("add Party hp=5; damage party 1")
    assert hps(game) == [8, 8, 8, 4]


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("damage Brother Anselm 3", "is one name"),
        ("damage Mara Kit mara 3", "Mara is named twice"),
        ("damage Mara Nan 3", "Nobody is called"),
        ("damage Mara", "needs AMOUNT"),
        ("damage Mara Kit", "is not a whole number"),
    ],
)
def test_a_slip_among_the_names_hurts_nobody(given, line, because):
    given(PARTY).refuses(line, because)


def test_a_report_gives_the_ids_that_amend_and_retract_take(given, ague):
    game = given(PARTY)
    told = ague("damage Mara Kit 3").out
    _, kits = re.search(r"deeds (\d+) \(Mara\) and (\d+) \(Kit\)\.", told).groups()
    told = ague(f'amend {kits} "damage Kit 5" --why misheard --yes').out
    assert hps(game) == [5, 8, 3]
    game.retract(int(re.search(r", deed (\d+)\.", told)[1]), why="a dream", yes=True)
    assert hps(game) == [5, 8, 8]
    assert "deed" not in ague("damage Mara 1 --players").out


@pytest.mark.parametrize(
    ("typed", "die", "total"),
    [
        ("5 6", "2d6", 11),
        ("5+6", "2d6", 11),
        ("1, 2, 3", "3d6", 6),
        ("0 4", "2d10", 14),
        ("11", "2d6", 11),
    ],
)
def test_several_dice_take_their_faces_or_their_total(typed, die, total):
    assert read_face(typed, die, (), "here") == total


@pytest.mark.parametrize(
    ("typed", "die"), [("5 7", "2d6"), ("5 6", "3d6"), ("5 6", "d20"), ("0 4", "2d6")]
)
def test_faces_that_do_not_fit_the_dice_are_refused(typed, die):
    with pytest.raises(Refused, match="cannot show"):
        read_face(typed, die, (), "here")


def test_a_question_has_the_roll_before_it_but_the_players_get_no_secret_one(given):
    def asked(game):
        with pytest.raises(NeedsFaces) as caught:
            game.dawn(roll=["Mara:morning=2"])
        return caught.value

    ill = "add Mara hp=8 aspect=0 might=0; infect Mara rashes --since -9 --why x"
    game = given(f"{ill}; infect Mara fever --secret --why x", "fever diseases", dice="journal")
    game.when("dusk; dice table")
    [gms] = asked(game).due
    assert gms["after"] == {"roll": "morning", "face": 2, "result": "failure", "secret": True}
    [theirs] = asked(type(game)(game.path, players=True)).due
    assert "after" not in theirs


def test_a_secret_roll_leaves_no_gap_in_the_players_questions(given):
    def asked(secret):
        ill = "infect Mara fever --why x; infect Mara digestive-issues --since -9 --why x"
        game = given(
            f"add Mara hp=8 aspect=0 might=0; {secret}; {ill}; dusk",
            "fever diseases",
            dice="journal",
        )
        game.dice("table")
        return type(game)(game.path, players=True).dawn(dry_run=True, roll=["Mara:morning=2"])

    hidden = asked("infect Mara rashes --since -9 --secret --why x")["missing"]
    assert hidden == asked("note x")["missing"] and "after" in hidden[0]


def test_a_backdated_party_is_who_was_there_whatever_they_are_called_now(given):
    game = given(f"{PARTY}; day; rename Kit Otto; rename Mara Kit")
    game.when("damage party 1 --on 1 --why leeches")
    assert hps(game) == [7, 7, 7]
    game.refuses("damage Kit Mara 1 --on 1 --why x", "named twice")


def test_the_source_of_an_exposure_is_no_part_of_the_party(given):
    game = given(f"{PARTY}; infect Kit rashes --why x; expose party rashes --from Kit", "diseases")
    assert [roll["character"] for roll in game.rolls()] == ["Mara", "Brother Anselm"]


@pytest.mark.parametrize(("how", "is_tagged"), [("--secret", True), ("", False)])
def test_what_undo_would_take_back_is_tagged_if_it_names_a_hidden_source(given, how, is_tagged):
    ill = f"infect Kit rashes {how} --why x"
    game = given(f"{PARTY}; {ill}; expose Mara rashes --from Kit", "diseases")
    said = game.undoable()["undo"]
    assert ("by Kit" in said, "[secret]" in said) == (True, is_tagged)
