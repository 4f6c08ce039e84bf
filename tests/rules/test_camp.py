"""Taking a measure back, and keeping the camp from day to day."""

from tests.support.game import modifiers

PAIR = "add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; travel low"


def camps(game, name="Mara"):
    return [set(modifiers(roll)) - {"Aspect"} for roll in game.rolls(name)]


def test_a_measure_is_taken_back_for_one_or_for_all(given):
    game = given(
        f"{PAIR}; camp netting dry-camp; camp --without netting --who Odo; camp --without dry-camp; dusk"
    )
    assert (camps(game), camps(game, "Odo")) == ([{"netting"}], [set()])
    assert game.status()["party_camp"] == ["netting"]


def test_a_measure_cannot_be_both_taken_and_taken_back(given):
    given(PAIR).refuses("camp netting --without netting", "cannot both")


def test_a_dawn_keeps_the_partys_camp_and_one_undo_takes_back_both(given):
    game = given(f"{PAIR}; camp netting; camp dry-camp --who Mara; dusk; dawn --keep-camp")
    assert game.status()["camp"] == ["netting"]
    game.undo()
    assert game.status()["phase"] == "night"
    game.dawn()
    assert game.status()["camp"] == []


def test_days_and_waits_keep_the_camp(given):
    game = given(f"{PAIR}; camp netting; day --camp dry-camp --keep-camp; wait 2 days --keep-camp")
    assert camps(game) == [{"dry-camp"}] * 3
    assert game.status()["camp"] == ["dry-camp"]
