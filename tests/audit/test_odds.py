"""The odds, against cases worked on paper and against real play."""

from collections import Counter
from pathlib import Path

import pytest

from tests.support.chance import seeded_die
from tests.support.game import tables


def first(game, **asked):
    return game.odds(**asked)["characters"][0]


def test_two_days_in_the_swamp_on_paper(given):
    # Aspect 1: the check fails on 1-6, and the Morning Save on 1-5.
    # Ill after one day: .6 * .5 = .3. After two: .3 * .5 + .7 * .3 = .36.
    mara = first(given("add Mara hp=8 aspect=1"), route="high:2")
    assert [day["ill"] for day in mara["by_day"]] == pytest.approx([0.3, 0.36])
    assert (mara["falls_ill"], mara["mean_hp"]) == pytest.approx((1 - 0.4**2, 8))
    assert {one["measure"]: one["falls_ill"] for one in mara["worth"]}["netting"] == pytest.approx(
        1 - 0.5**2
    )


def test_a_death_on_paper(given):
    # At stage 2 with Aspect 1, a save fails 8 times in 10, and with a dose 6. The first failure
    # takes her last HP, and the d5 then has to show 1.
    game = given("add Mara hp=1 aspect=1; infect Mara fever --why a; stage Mara fever 2 --why b")
    mara = first(game, days=2)
    assert (mara["dead"], mara["dying"], mara["mean_hp"]) == pytest.approx(
        (0.8 * 0.2, 0.8 * 0.8 * 0.8, 0.2)
    )
    assert (mara["worth"][-1]["measure"], mara["worth"][-1]["dead"]) == (
        "dose",
        pytest.approx(0.6 * 0.2),
    )


def test_four_outcomes_on_paper(given):
    # Might 0 against 11: 1-6 is two stages, 7-10 one, and 16-20 a cure.
    mara = first(given("add Mara hp=8 might=0; infect Mara rashes --why a", "diseases"), days=3)
    assert (mara["well"], mara["stages"]) == (
        pytest.approx(0.25),
        pytest.approx({"1": 0.5, "2": 0.3}),
    )


CASES = {
    "fever": ("hp=3 aspect=0", "damage {0} 1; boost {0} check 2", "high:6,low:8"),
    "named-fevers": ("hp=2 aspect=-1", "infect {0} bloody-flux --why a", "moderate:12"),
    "fever diseases": (
        "hp=4 aspect=0 might=2",
        "wound {0} arm minor; infect {0} rashes --why a",
        "moderate:11",
    ),
    "pf2e": (
        "hp=20 fortitude=6",
        "infect {0} grey-sweat --why a; infect {0} quick --why b",
        "none:4",
    ),
    "dnd5e": (
        "hp=9 con=-2",
        "infect {0} sewer-plague --why a; boost {0} course/sewer-plague --advantage",
        "none:12",
    ),
}


@pytest.mark.parametrize("books", CASES)
def test_the_odds_agree_with_real_play(given, books):
    sheet, deeds, route = CASES[books]
    Path("quick.txt").write_text(
        "Quick (disease) Saving Throw DC 15 Fortitude; Stage 1 sickened 1 (1 round); Stage 2 1d4 poison damage (1 day)"
    )
    names = [f"C{n}" for n in range(600)]
    script = ";".join(
        ["rules import quick.txt", *(f"add {name} {sheet}; {deeds.format(name)}" for name in names)]
    )
    game = given(script, books, dice="journal", setting={"die": lambda _: 2})
    expected = first(game, name="C0", route=route)
    game = type(game)(game.path, die=seeded_die(books))
    for leg in route.split(","):
        game.day(int(leg.split(":")[1]), miasma=leg.split(":")[0])
    cards = game.status()["characters"]
    counts = Counter(card["condition"] for card in cards)
    for condition in ("well", "ill", "dying", "dead"):
        chance = expected[condition]
        assert counts[condition] / 600 == pytest.approx(
            chance, abs=4 * (chance * (1 - chance) / 600) ** 0.5 + 1e-9
        )
    assert sum(card["hp"] for card in cards) / 600 == pytest.approx(expected["mean_hp"], rel=0.12)
    assert sum(
        expected[condition] for condition in ("well", "ill", "dying", "dead")
    ) == pytest.approx(1)


def test_odds_write_nothing_and_ignore_kept_faces(given):
    game = given("add Mara hp=8 aspect=1; travel high")
    blind = game.odds(days=3)
    game.when("dusk; undo", "check=10")
    before = tables(game)
    assert (game.odds(days=3), tables(game)) == (blind, before)


def test_those_apart_stay_where_they_are_and_make_no_camp(given):
    game = given("add Mara hp=8 aspect=1; travel low --who Mara")
    assert first(game, route="high:1", camp=["netting"])["falls_ill"] == pytest.approx(0.2)


@pytest.mark.parametrize(
    "asked", ["--days 366", "--days 0", "--route high", "--route hgih:2", "--camp nets"]
)
def test_a_bad_road_is_refused(given, ague, asked):
    given("add Mara hp=8 aspect=1")
    ran = ague(f"odds {asked}")
    assert (ran.code, "Hint:" in ran.err) == (1, True)
