"""Taking a measure back, and keeping the camp from day to day."""

from pathlib import Path

import pytest

from tests.support.game import modifiers

KEEP = "--keep-camp --keep-own"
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


def test_a_dawn_keeps_every_camp_and_one_undo_takes_back_both(given):
    game = given(f"{PAIR}; camp netting; camp dry-camp --who Mara; dusk; dawn {KEEP}")
    assert (game.status()["party_camp"], game.card()["own_camp"]) == (
        ["netting"],
        {"dry-camp": True},
    )
    game.undo()
    assert game.status()["phase"] == "night"
    game.dawn()
    assert game.status()["camp"] == []


def test_days_and_waits_keep_the_camp(given):
    game = given(f"{PAIR}; camp netting; day --camp dry-camp --keep-camp; wait 2 days --keep-camp")
    assert camps(game) == [{"dry-camp"}] * 3
    assert game.status()["camp"] == ["dry-camp"]


OWN = f"{PAIR}; add Kit hp=8 aspect=1; camp dry-camp; camp netting --who Odo"
NIGHTS = ["dusk; dawn", "day --camp dry-camp", "wait 1 day"]


@pytest.mark.parametrize("night", NIGHTS)
def test_own_camps_are_kept_by_every_way_of_passing_time(given, night):
    game = given(
        f"{OWN}; camp --without dry-camp --who Kit; {night} {KEEP}; {night} {KEEP}; {night} {KEEP}"
    )
    assert [camps(game, name) for name in ("Mara", "Odo", "Kit")] == [
        [{"dry-camp"}] * 3,
        [{"dry-camp", "netting"}] * 3,
        [set()] * 3,
    ]


def test_without_keep_camp_every_camp_lasts_one_dusk(given):
    game = given(f"{OWN}; day 2")
    assert (camps(game, "Odo"), game.card("Odo")["own_camp"]) == (
        [{"dry-camp", "netting"}, set()],
        {},
    )


@pytest.mark.parametrize(
    ("option", "odos", "kits"), [("--keep-own", True, False), ("", False, True)]
)
def test_the_partys_camp_overrules_own_camps_unless_told_to_keep_them(given, option, odos, kits):
    game = given(f"{OWN}; camp --without dry-camp --who Kit")
    game.when(f"camp netting dry-camp {option}; camp --without netting {option}")
    game.run_text(f"dusk\ndawn {KEEP}\ndusk", assume="pass")
    assert ["netting" in camp for camp in camps(game, "Odo")] == [odos] * 2
    assert ["dry-camp" in camp for camp in camps(game, "Kit")] == [kits] * 2


def test_a_character_goes_back_to_the_partys_camp(given):
    game = given(f"{OWN}; camp --without dry-camp --who Odo")
    game.when("camp --who Odo --as-party netting --as-party dry-camp")
    game.run_text("dusk", assume="pass")
    assert (camps(game, "Odo"), game.card("Odo")["own_camp"]) == ([{"dry-camp"}], {})
    game.refuses("dawn; camp --as-party netting", "Only a character")


def test_someone_apart_keeps_their_own_camp_wherever_they_go(given):
    away = "travel marsh --who Odo --leave-camp"
    game = given(f"{OWN}; camp netting --keep-own; {away}; {away}; wait 2 days {KEEP}; {away}")
    assert camps(game, "Odo") == [{"netting"}] * 2
    game.when("join Odo")
    assert set(modifiers(game.card("Odo")["next_save"])) == {"Aspect", "netting", "dry-camp"}


def test_at_night_a_card_gives_the_odds_with_its_own_camp_kept(given):
    game = given(f"{OWN}; camp --without dry-camp --who Odo; dusk")
    assert modifiers(game.card("Odo")["next_save"]["if_camp_kept"]) == {"Aspect": 1, "netting": 1}


def test_a_day_that_is_put_in_can_keep_own_camps(given):
    game = given(f"{OWN}; day 2; insert-day --after 1 --keep-own --why ferry")
    assert camps(game, "Odo") == [{"dry-camp", "netting"}, {"netting"}, set()]


def test_keep_camp_alone_keeps_only_the_partys_camp(given):
    game = given(f"{OWN}; camp --without dry-camp --who Kit; day 2 --camp dry-camp --keep-camp")
    assert camps(game, "Odo") == [{"dry-camp", "netting"}, {"dry-camp"}]
    assert camps(game, "Kit") == [{"dry-camp"}] * 2


@pytest.mark.parametrize("away", ["leave Odo", "travel high --who Odo --leave-camp"])
def test_own_choices_can_outlast_an_absence(given, away):
    game = given(f"{OWN}; camp --without dry-camp --who Odo; {away}; wait 2 days {KEEP}")
    game.when("join Odo --keep-own")
    assert set(modifiers(game.card("Odo")["next_save"])) == {"Aspect", "netting"}
    game.when("undo; join Odo")
    assert "dry-camp" in modifiers(game.card("Odo")["next_save"])


def test_an_own_camp_comes_back_under_rules_that_share_none(given):
    Path("mean.toml").write_text('name = "mean"\nextends = "fever"\n[camp]\nshared = false')
    game = given(f"{OWN}; leave Odo; join Odo --keep-own", "mean.toml")
    assert set(modifiers(game.card("Odo")["next_save"])) == {"Aspect", "netting"}
