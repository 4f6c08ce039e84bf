"""The Miasma procedure: each rule, ruling and option."""

import pytest

from tests.support.game import failing, modifiers

MARA = "add Mara hp=30 pp=4 aspect=1"
FEVERED = f"{MARA}; dusk; infect Mara fever --why test"


@pytest.mark.parametrize(
    ("where", "target"),
    [
        ("low", 4),
        ("thawing bog", 4),
        ("Marsh", 6),
        ("portage-flats", 6),
        ("high", 8),
        ("warm slough", 8),
    ],
)
def test_the_check_meets_or_beats_the_miasma(given, where, target):
    game = given(f"{MARA}; add Odo hp=5 aspect=1; travel {where}")
    game.when("dusk", f"check={target - 1}", f"Odo:check={target - 2}")
    assert (game.stages(), game.stages("Odo")) == ({}, {"fever": 1})


def test_clean_air_calls_for_no_save(given):
    game = given(f"{MARA}; damage Mara 2")
    game.when("day 3")
    assert game.rolls() == []


@pytest.mark.parametrize(("everywhere", "result"), [(True, "failure"), (False, "success")])
def test_a_natural_one_fails_the_check_and_by_option_the_other_saves(given, everywhere, result):
    game = given(
        "add Mara hp=9 aspect=20; travel low; damage Mara 1", natural_one_on_every_save=everywhere
    )
    game.when("day", "check=1", "wound=1", "morning=1")
    assert [roll["result"] for roll in game.rolls()] == ["failure", result, result]


def test_camp_gives_two_at_most_and_lasts_one_dusk(given):
    game = given(f"{MARA}; travel high; camp netting dry-camp smudge-fire; camp netting")
    game.when("day 2", "check=9", "check=9")
    assert [roll["total"] for roll in game.rolls()] == [12, 10]


def test_camp_is_refused_at_night(given):
    given(f"{MARA}; dusk").refuses("camp netting", "too late")


@pytest.mark.parametrize(("helps", "total"), [(False, 10), (True, 11)])
def test_camp_helps_the_wound_save_only_by_option(given, helps, total):
    game = given(f"{MARA}; travel high; camp netting; damage Mara 1", camp_helps_wounds=helps)
    game.when("dusk", "check=9", "wound=9")
    assert game.last_roll()["total"] == total


def test_a_survivor_has_one_standing_bonus_outside_the_cap(given):
    twice = "infect Mara fever --why a; bless Mara; " * 2
    game = given(f"{MARA}; {twice} travel high; camp netting dry-camp", survivor_bonus=1)
    game.when("dusk", "check=9")
    assert modifiers(game.last_roll()) == {"Aspect": 1, "netting": 1, "dry-camp": 1, "survivor": 1}


def test_where_one_is_at_dusk_decides_the_wound_save(given):
    game = given(f"{MARA}; damage Mara 1; travel low")
    game.when("dusk", "check=9", "wound=9")
    assert game.last_roll()["target"] == 4


@pytest.mark.parametrize(
    ("care", "bonus"), [("dress Mara", 2), ("dress Mara; damage Mara 1", None)]
)
def test_a_dressing_helps_until_there_is_fresh_damage(given, care, bonus):
    game = given(f"{MARA}; travel low; damage Mara 1; {care}")
    game.when("dusk", "check=9", "wound=9")
    assert modifiers(game.last_roll()).get("dressed") == bonus


def test_someone_who_just_failed_the_check_festers_at_minus_one(given):
    game = given(f"{MARA}; travel high; damage Mara 1")
    game.when("dusk", "check=2", "wound=7")
    assert (modifiers(game.last_roll())["fever"], game.stages()) == (-1, {"fever": 2})


def test_a_festered_stage_leaves_the_day_count_alone(given):
    game = given(f"{MARA}; travel high; damage Mara 1")
    game.when("dusk; travel none; day 5", "check=2", "wound=2", *failing(5))
    assert game.stages() == {"fever": 2}
    game.when("day", *failing(1))
    assert game.stages() == {"fever": 3}


@pytest.mark.parametrize(
    ("days", "stage", "target", "lost", "restrictions"),
    [
        (1, 1, 6, 0, 2),
        (5, 1, 6, 0, 2),
        (6, 2, 8, 1, 3),
        (11, 3, 9, 7, 4),
        (16, 4, 10, 18, 5),
        (19, 4, 10, 27, 5),
    ],
)
def test_stages_replace_their_numbers_and_gather_restrictions(
    given, days, stage, target, lost, restrictions
):
    game = given(FEVERED)
    game.when(f"day {days}", *failing(days))
    card = game.card()
    assert (card["illnesses"][0]["days"], card["effects"]) == (days, {"rolls": -stage})
    assert (game.last_roll()["target"], card["hp"], len(card["restrictions"])) == (
        target,
        30 - lost,
        restrictions,
    )


def test_a_passed_morning_save_costs_nothing_and_gives_nothing_back(given):
    game = given(f"{FEVERED}; stage Mara fever 2 --why test")
    game.when("day 2", "morning=2", "morning=9")
    assert (game.card()["condition"], game.card()["hp"]) == ("well", 29)


@pytest.mark.parametrize(("applies", "total"), [(True, 5), (False, 6)])
def test_the_penalty_applies_to_the_morning_save_by_option(given, applies, total):
    game = given(FEVERED, penalty_on_morning_save=applies)
    game.when("dawn", "morning=5")
    assert game.last_roll()["total"] == total


def test_status_says_when_a_save_cannot_succeed(given, ague):
    game = given(f"{FEVERED}; stage Mara fever 3 --why test")
    assert (game.card()["next_save"]["needs"], game.card()["next_save"]["chance"]) == (None, 0)
    assert "cannot succeed" in ague("status").out


def test_the_next_save_allows_for_the_stage_that_dawn_will_bring(given):
    game = given(FEVERED)
    game.when("day 5", *failing(5))
    assert (game.card()["next_save"]["target"], game.card()["next_save"]["needs"]) == (8, 9)


@pytest.fixture
def dying(given):
    game = given(f"{FEVERED}; stage Mara fever 2 --why test; damage Mara 30")
    assert game.card()["condition"] == "ill"
    game.when("dawn", "morning=2", "dying=2")
    assert (game.card()["condition"], game.card()["dies_on"]) == ("dying", 4)
    return game


def test_the_dying_still_save_and_die_before_the_last_save(dying):
    dying.when("day 2", *failing(1))
    assert (dying.card()["condition"], dying.card()["illnesses"], dying.card()["dies_on"]) == (
        "dead",
        [],
        None,
    )
    assert dying.history()[0]["ended_by"] == "death"
    dying.refuses("heal Mara 1", "is dead")


@pytest.mark.parametrize(
    ("rescue", "faces"),
    [
        ("heal Mara 1", []),
        ("bless Mara", []),
        ("set Mara hp=2", []),
        ("rest", ["rest=1"]),
        ("day", ["morning=10"]),
    ],
)
def test_the_countdown_ends_with_the_bout_or_with_any_hp(dying, rescue, faces):
    dying.when(rescue, *faces)
    assert dying.card()["dies_on"] is None


def test_from_stage_three_only_magic_heals(given):
    game = given(f"{FEVERED}; stage Mara fever 3 --why test; damage Mara 9")
    game.refuses("heal Mara 2", "magic")
    game.when("heal Mara 2 --magic; rest", "rest=5")
    assert (game.card()["hp"], game.stages()) == (23, {"fever": 3})


@pytest.mark.parametrize("bonus", [2, 3])
def test_a_dose_helps_one_morning_save(given, bonus):
    game = given(f"{FEVERED}; dose Mara", dose_bonus=bonus)
    game.refuses("dose Mara", "dose waiting")
    game.when("day 2", "morning=2", "morning=2")
    assert [modifiers(roll).get("dose") for roll in game.rolls()] == [bonus, None]


@pytest.mark.parametrize("care", ["dose Mara", "bless Mara", "dress Mara"])
def test_care_is_refused_for_someone_who_needs_none(given, care):
    given(MARA).refuses(care, "Mara")


def test_a_named_healer_needs_the_skill(given):
    game = given(f"{MARA}; add Odo hp=5; add Kit hp=5 --skill Heal; damage Mara 1")
    game.refuses("dress Mara --by Odo", "skill heal")
    game.when("dress Mara --by Kit")
    assert "dressed" in game.card()["waiting"]


def test_rest_adds_the_level_and_fever_bars_pp_but_takes_no_penalty(given):
    game = given(f"{FEVERED}; set Mara level=2 pp=0 hp=1")
    game.when("rest", "rest=3")
    assert (game.card()["hp"], game.card()["pp"], game.last_roll()["total"]) == (6, 0, None)


def test_a_house_rule_holds_from_here_on(given):
    game = given(f"{FEVERED}; dose Mara")
    game.when("day; rules set fever.dose_bonus=3; dose Mara; day", "morning=2", "morning=2")
    assert [modifiers(roll)["dose"] for roll in game.rolls()] == [2, 3]
    game.refuses("rules set fever.dose_bonus=true", "whole number")
    game.refuses("rules set fever.dose_bonsu=1", "Did you mean fever.dose_bonus")
