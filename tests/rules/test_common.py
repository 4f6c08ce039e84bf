"""What holds under every rulebook."""

import pytest

from tests.support.game import modifiers

PAIR = "add Mara hp=8 pp=4 aspect=1; add Odo hp=8 aspect=1"


def test_dusk_and_dawn_take_turns(given):
    game = given(PAIR)
    game.refuses("dawn", "day already")
    game.when("dusk")
    game.refuses("dusk", "night already")
    game.when("day --camp netting")
    assert (game.status()["day"], game.status()["phase"], game.rolls()) == (2, "day", [])


def test_a_day_rests_in_its_night_even_if_dusk_has_fallen(given):
    game = given("add Mara hp=8 aspect=0")
    for script in ("day --camp netting --rest", "dusk; day --camp netting --rest"):
        game.when(script, "rest=1")
    deeds = [row["deed"] for row in game.log(deeds=True)]
    assert deeds[-7:] == ["camp", "dusk", "rest", "dawn", "dusk", "rest", "dawn"]


def test_pools_stay_between_zero_and_their_maximum(given):
    game = given(f"{PAIR}; damage Mara 99; heal Odo 99")
    assert (game.card()["hp"], game.card("Odo")["hp"]) == (0, 8)
    game.when("set Odo max_hp=5")
    assert game.card("Odo")["hp"] == 5


def test_a_missing_stat_is_never_zero(given):
    game = given("add Mara hp=8; travel low")
    game.refuses("dusk", "ague set Mara aspect=N")
    assert "no Aspect" in game.card()["lacks"]


def test_party_deeds_pass_over_the_split_and_reach_a_newcomer(given):
    game = given(f"{PAIR}; travel high --who Odo; travel low; add Kit hp=3 aspect=0; camp netting")
    game.when("dusk", "check=9", "Odo:check=9", "Kit:check=9")
    assert [(r["target"], "netting" in modifiers(r)) for r in game.rolls()] == [
        (4, True),
        (8, False),
        (4, True),
    ]
    game.when("join Odo")
    assert game.card("Odo")["miasma"] == "low"
    game.refuses("join Odo", "already")


def test_leaving_for_good_closes_bouts_and_stops_rolls(given):
    game = given(f"{PAIR}; infect Odo fever --why test; leave Odo --for-good; travel low")
    game.when("day", "check=9")
    assert (game.card("Odo")["condition"], game.history()[0]["ended_by"]) == ("gone", "left")
    game.refuses("damage Odo 1", "has left")


def test_boosts_add_up_serve_one_save_and_cost_pp(given):
    game = given(
        "add Mara hp=8 pp=4 aspect=0; travel low; boost Mara check 1; boost Mara check 3 --pp"
    )
    game.refuses("boost Mara check 2 --pp", "has 1 PP")
    game.when("day 2", "check=5", "check=5")
    assert [roll["total"] for roll in game.rolls()] == [9, 5]


def test_an_unused_boost_is_gone_after_the_next_dawn(given):
    game = given("add Mara hp=8 aspect=0; boost Mara check 3; day; travel low")
    game.when("dusk", "check=5")
    assert game.last_roll()["total"] == 5


def test_one_rest_a_day_and_the_party_passes_over_the_rested(given):
    game = given(PAIR)
    game.when("rest Mara; rest", "rest=1", "Odo:rest=2")
    game.refuses("rest Mara", "rested today")
    assert [roll["character"] for roll in game.rolls()] == ["Mara", "Odo"]


def test_the_dead_can_be_noted_renamed_and_revived(given):
    game = given(
        f"{PAIR}; infect Mara fever --why a; kill Mara --why b; note Alas --who Mara; rename Mara Ghost"
    )
    game.when("revive Ghost --why c --hp 3")
    assert (game.card("Ghost")["condition"], game.card("Ghost")["hp"]) == ("well", 3)
    assert game.history()[0]["character"] == "Ghost"


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("damage Marra 1", "Did you mean Mara"),
        ("add MARA hp=1", "already"),
        ("travel marhs", "Did you mean marsh"),
        ("camp nets", "not a camp measure"),
        ("boost Mara rest 1", "not a save"),
        ("damage Mara 1000001", "1000000"),
        ("day 10001", "10,000"),
        ("kill Mara", "reason"),
        ("stage Mara fever 2 --why x", "does not have"),
        ("wound Mara arm minor", "No rulebook"),
        ("session end", "No session"),
    ],
)
def test_impossible_deeds_are_refused(given, line, because):
    given(PAIR).refuses(line, because)


def test_a_campaign_holds_a_thousand_characters(given):
    given(";".join(f"add C{n}" for n in range(1000))).refuses("add Extra", "1,000")


def test_fever_goes_first_and_weighs_on_other_saves(given):
    game = given(
        "add Mara hp=8 aspect=0 might=0; travel high; wound Mara arm minor", "diseases fever"
    )
    game.when("dusk", "check=2", "catch/infected-wound/arm=14")
    assert (game.last_roll()["total"], game.last_roll()["result"]) == (13, "failure")
