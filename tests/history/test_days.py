"""Putting in a day that was forgotten, and taking out one that was played twice."""

import random
import shutil

import pytest

from journal.api import Campaign
from journal.play import sessions
from tests.support.chance import Asked, seeded_die
from tests.support.game import FIXTURES, game_of, tables

TOUGH = "add Mara hp=99 aspect=9 might=0 fortitude=0"


def faces(game, **seen):
    return [
        (roll["day"], roll["roll"], roll["face"], roll["origin"]) for roll in game.rolls(**seen)
    ]


@pytest.fixture
def marsh(given):
    """Four checks, which showed 2, 3, 4 and 5. It is day 5."""
    game = given(f"{TOUGH}; travel marsh", "fever diseases")
    game.when("day 4", *(f"check={face}" for face in (2, 3, 4, 5)))
    return game


def test_later_days_keep_their_faces_and_undo_puts_all_back(marsh):
    played, entry, seal = game_of(marsh), marsh.about()["entry"], marsh.seal()
    marsh.when("insert-day --after 2 --camp netting --why forgot", "3:Mara:check=9")
    assert [(day, face) for day, _, face, _ in faces(marsh)] == [
        (1, 2),
        (2, 3),
        (3, 9),
        (4, 4),
        (5, 5),
    ]
    assert (marsh.status()["day"], marsh.explain("4:Mara:check")["face"]) == (6, 4)
    assert (game_of(marsh, as_of=entry), marsh.verify(seal)["ok"]) == (played, True)
    assert [one["kind"] for one in marsh.audit(players=True)] == ["correction"]
    marsh.undo()
    assert game_of(marsh) == played


def test_a_day_put_in_again_finds_its_faces(given):
    game = given(f"{TOUGH}; travel marsh; day 3", dice="journal")
    game.when("insert-day --after 1 --why a")
    first = faces(game, all=True)
    game.when(
        "remove-day 2 --why b; insert-day --after 1 --why c; undo; insert-day --after 1 --why d"
    )
    assert faces(game, all=True) == first


def test_a_removed_days_faces_are_unused_and_listed(marsh):
    marsh.when("remove-day 2 --days 2 --why twice")
    assert [(day, face) for day, _, face, _ in faces(marsh)] == [(1, 2), (2, 5)]
    assert [(one["kind"], one["day"]) for one in marsh.audit()] == [
        ("correction", 1),
        ("unused-roll", 1),
        ("unused-roll", 1),
    ]


def test_an_exposure_in_a_removed_day_keeps_its_face_under_a_new_ordinal(given):
    game = given(f"{TOUGH}; day", "diseases")
    game.when(
        "expose Mara rashes; day; expose Mara rashes; day", "catch/rashes=15", "catch/rashes=16"
    )
    game.when("remove-day 3 --why twice")
    assert faces(game) == [(2, "catch/rashes", 15, "table"), (2, "catch/rashes#2", 16, "table")]
    game.when("fix-roll 2:Mara:catch/rashes#2 3 --why misread; note x --on 1 --why y")
    assert (faces(game)[1], game.history()[0]["began"]) == ((2, "catch/rashes#2", 3, "table"), 2)
    assert game.verify()["ok"]


def test_a_deed_that_lapses_in_the_move_finds_its_face_again(given):
    game = given(f"{TOUGH}; day 2", "diseases")
    game.when("expose Mara rashes; day; remove-day 3 --why a", "catch/rashes=15")
    game.when("kill Mara --on 2 --why b")
    game.retract(game.id_of("kill"), why="c", yes=True)
    assert faces(game) == [(2, "catch/rashes", 15, "table")]


def test_sessions_notes_and_earlier_corrections_follow(given):
    game = given(
        f"{TOUGH}; session start; dusk; session end; dawn; session start; note Herons; day 2"
    )
    game.when("damage Mara 1 --on 3 --why bitten; insert-day --after 1 --days 2 --why forgot")
    assert [(s["first_day"], s["last_day"]) for s in game.sessions()] == [(1, 1), (4, None)]
    assert [row["day"] for row in game.search("herons") + game.search("bitten")] == [4, 5]
    assert "Added to day 5" in game.search("bitten")[0]["text"]
    game.when("remove-day 4 --why twice")
    assert [(s["first_day"], s["last_day"]) for s in game.sessions()] == [(1, 1), (3, None)]
    assert game.search("herons")[0]["day"] == 3
    assert game.replay(session=2, as_played=True)[1]["text"] == "Herons"
    assert [row["day"] for row in game.log(kind="note")] == [3]


def test_a_secret_bout_stays_secret(given):
    game, twin = (given(f"{TOUGH}; day 2", "diseases") for _ in range(2))
    game.when("expose Mara rashes --secret", "catch/rashes=2")
    for one in (game, twin):
        one.when("day; insert-day --after 1 --why forgot; remove-day 4 --why twice")
    assert (game.history()[0]["began"], game.card()["illnesses"][0]["secret"]) == (3, True)
    assert game_of(game, players=True) == game_of(twin, players=True)
    assert game.audit(players=True) == twin.audit(players=True)


def test_sealed_faces_past_and_future_stay_as_they_were(given, monkeypatch):
    monkeypatch.setattr(sessions, "urandom", random.Random(0).randbytes)  # a fever skips a check
    game = given(f"{TOUGH}; travel marsh; dice sealed; phrase herons; day 6")
    game.backup("untouched.ague")
    untouched = Campaign("untouched.ague")
    game.when("remove-day 2 --why twice; insert-day --after 3 --days 3 --why forgot")
    for one in (game, untouched):
        one.day(12)

    def sealed(one):
        return {
            one.explain(roll["id"])["sealed"]: roll["face"]
            for roll in one.rolls(all=True)
            if roll["roll"] == "check"
        }

    ours, theirs = sealed(game), sealed(untouched)
    assert {text: ours[text] for text in theirs} == theirs
    assert {text.split(":")[0] for text in ours.keys() - theirs.keys()} == {"4+1", "4+2", "4+3"}
    assert game.verify()["ok"]


def test_a_timer_in_hours_runs_through_the_new_day_and_keeps_its_rolled_length(given):
    game = given(f"{TOUGH}; dusk", "pf2e", setting={"prompter": Asked(lambda due: 2)})
    game.when(
        "expose Mara reed-cough; day 2",
        "catch/reed-cough=10",
        "onset/reed-cough=3",
        "course/reed-cough=9",
    )
    game.when("insert-day --after 1 --why forgot")
    rolls = [(day, roll.split("/")[0], face) for day, roll, face, _ in faces(game)]
    assert rolls == [
        (1, "catch", 10),
        (1, "onset", 3),
        (2, "course", 2),
        (2, "hp", 2),
        (3, "course", 9),
        (3, "hp", 2),
    ]
    assert game.verify()["ok"]


@pytest.mark.parametrize(
    ("line", "since", "now"),
    [
        ("insert-day --after 1", 3, 4),
        ("insert-day --after 2 --days 2", 3, 5),
        ("insert-day --after 3", 3, 3),
        ("insert-day --after 1", -2, -2),
        ("remove-day 2", 3, 2),
        ("remove-day 3", 3, 2),
        ("remove-day 2 --days 2", 3, 1),
        ("remove-day 4", 3, 3),
        ("remove-day 5", 5, 4),
    ],
)
def test_a_day_named_by_since_moves_with_that_day(given, line, since, now):
    game = given(f"{TOUGH}; day 4; infect Mara fever --since {since} --why a; dusk")
    game.when("dawn", "morning=1")
    played = game_of(game)
    game.when(f"{line} --why x")
    assert game.history()[0]["began"] == now
    assert f"--since {now}" in game.export("script")["content"].replace("--since=", "--since ")
    assert game.verify()["ok"]
    game.undo()
    assert game_of(game) == played


def test_the_party_goes_to_the_miasma_and_comes_back(given):
    game = given(f"{TOUGH}; travel upland --place Ridge; day 2")
    game.when("insert-day --after 1 --days 2 --miasma high --why forgot", "check=5", "check=6")
    assert [(roll["day"], roll["target"]) for roll in game.rolls()] == [(2, 8), (3, 8)]
    assert (game.status()["place"], game.status()["miasma"]) == ("Ridge", "none")


def test_either_can_be_let_stand(marsh):
    played = game_of(marsh)
    marsh.when("insert-day --after 2 --why a --let-stand; remove-day 3 --why b --let-stand")
    assert (game_of(marsh), marsh.verify()["ok"]) == (played, True)
    assert [one["kind"] for one in marsh.audit()] == ["let-stand"] * 2


def test_a_campaign_of_release_1_is_renumbered():
    game = Campaign(
        shutil.copy(FIXTURES / "format-1" / "campaign.ague", "."),
        prompter=Asked(),
        die=seeded_die(1),
    )
    played = game_of(game)
    game.insert_day(2, why="forgot")
    assert game.status()["day"] == played[0]["day"] + 1
    game.remove_day(3, why="no, it was right")
    assert game_of(game) == played
    live = tables(game)
    game.rebuild()
    assert (tables(game), game.verify()["ok"]) == (live, True)


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("insert-day --after 5 --why x", "from day 1 to day 4"),
        ("insert-day --after 0 --why x", "after day 0"),
        ("insert-day --after soon --why x", "not a day"),
        ("insert-day --after 2 --days 0 --why x", "Give 1 to"),
        ("insert-day --after 2 --camp nets --why x", "not a camp measure"),
        ("insert-day --after 2", "reason"),
        ("remove-day 1 --why x", "first day stays"),
        ("remove-day 5 --why x", "ague undo"),
        ("remove-day 3 --days 3 --why x", "Days 3 to 5"),
    ],
)
def test_a_bad_one_is_refused(marsh, line, because):
    marsh.refuses(line, because)


@pytest.mark.parametrize(
    ("renumbering", "day"), [("insert-day --after 1 --days 5", 9), ("remove-day 2 --days 2", 2)]
)
@pytest.mark.parametrize(
    "out_of_play", ["note stray --on 4 --why x; undo", "note stray --on 4 --why x --let-stand"]
)
def test_the_log_keeps_what_is_out_of_play_with_its_day(given, out_of_play, renumbering, day):
    game = given(f"{TOUGH}; day 4; day 2; undo; {out_of_play}; day 3")
    game.when(f"{renumbering} --why x")
    whole = game.log()
    assert [row["day"] for row in whole if row["text"] == "stray"] == [day]
    for one in range(1, game.status()["day"] + 1):
        told = [(row["id"], row["state"]) for row in game.log(days=one)]
        assert told == [(row["id"], row["state"]) for row in whole if row["day"] == one]


def test_a_days_log_has_the_dice_of_a_day_taken_out_where_another_was_put_in(given):
    game = given(f"{TOUGH}; day 6")
    Campaign(game.path, prompter=Asked()).travel("marsh", on=1, why="x", yes=True)
    game.when("travel none --on 2 --why x; remove-day 4 --why x; insert-day --after 3 --why x")
    whole = game.log()
    for day in range(1, game.status()["day"] + 1):
        assert game.log(days=day) == [row for row in whole if row["day"] == day]
