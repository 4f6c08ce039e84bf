"""Whatever the GM does, a slot's face and odds stay the same, or the players' audit says why not."""

import pytest

from journal.api import Campaign

SWAMP = "add Mara hp=8 pp=4 aspect=0 might=0; travel high"
REFUSED = "heal Nobody 1"


def kinds(game):
    return {one["kind"] for one in game.audit(players=True)}


@pytest.mark.parametrize(
    "peek",
    [
        f"dice journal; dusk; {REFUSED}",
        f"dice sealed; dusk; {REFUSED}",
        f"session end; dusk; {REFUSED}",
        f"phrase other; dusk; {REFUSED}",
    ],
)
def test_a_refused_script_gets_round_no_sealed_face(given, peek):
    game = given(f"{SWAMP}; session start; dice sealed")
    game.backup("honest.ague")
    game.refuses(peek, "Nobody")
    for one in (game, Campaign("honest.ague")):
        one.dusk()
    assert game.rolls(players=True) == Campaign("honest.ague").rolls(players=True)
    assert kinds(game) == {"replaced-face"}


def test_a_secret_exposure_that_is_undone_gets_round_no_sealed_face(given):
    game = given(f"{SWAMP}; dice sealed", "fever diseases")
    game.backup("honest.ague")
    game.when("expose Mara rashes --secret; undo")
    for one in (game, Campaign("honest.ague")):
        one.expose("Mara", "rashes")
    assert game.rolls(players=True) == Campaign("honest.ague").rolls(players=True)
    assert (game.last_roll()["origin"], game.last_roll()["roll"], game.verify()["ok"]) == (
        "sealed",
        "catch/rashes",
        True,
    )


def test_sealing_again_is_listed(given):
    game = given(f"{SWAMP}; dice sealed")
    assert kinds(game) == set()
    game.when("dice sealed")
    assert kinds(game) == {"unsealed"}


def test_a_roll_made_in_secret_under_sealed_dice_is_listed_once_it_is_revealed(given):
    game = given(f"{SWAMP}; dice sealed", "fever diseases")
    game.when("expose Mara rashes --secret")
    assert (kinds(game), game.audit()) == (set(), [])
    game.when("reveal Mara rashes")
    assert kinds(game) == {"unsealed"}


def test_odds_that_change_after_a_refused_command_showed_the_face_are_listed(given):
    game = given(SWAMP, dice="journal", setting={"die": lambda sides: 5})
    game.refuses("dusk", "does not need", "Nobody:check=1")
    assert (len(game.rolls(all=True)), game.rolls(all=True, players=True), kinds(game)) == (
        1,
        [],
        set(),
    )
    game.when("travel low; dusk")
    (found,) = game.audit(players=True)
    assert (found["kind"], found["flipped"], found["roll"]) == (
        "late-modifier",
        True,
        "1:Mara:check",
    )


def test_a_kept_face_that_the_party_then_walks_away_from_is_listed(given):
    game = given(SWAMP, dice="journal")
    game.refuses(f"dusk; {REFUSED}", "Nobody")
    game.when("travel none; day")
    assert kinds(game) == {"unused-roll"}


def test_a_secret_does_not_take_a_public_die(given):
    faces = iter([2, 3])
    game = given(SWAMP, "fever diseases", dice="journal", setting={"die": lambda _: next(faces)})
    game.when(
        "expose Mara rashes; undo; expose Mara rashes --secret; cure Mara rashes --why x; expose Mara rashes"
    )
    assert [(roll["roll"], roll["face"]) for roll in game.rolls(players=True)] == [
        ("catch/rashes", 2)
    ]
    assert game.verify()["ok"]


@pytest.mark.parametrize(
    ("line", "listed"),
    [
        ("dusk --roll Mara:check=9", {"typed-face"}),
        ("dusk --assume pass", {"typed-face"}),
        ("boost Mara check 3", {"free-boost"}),
        ("boost Mara check --advantage", {"free-boost"}),
        ("boost Mara check 3 --pp", set()),
        ("leave Mara --for-good", {"overruling"}),
        ("leave Mara", set()),
    ],
)
def test_what_the_gm_simply_grants_is_listed(given, line, listed):
    game = given(SWAMP, dice="journal")
    game.when(line)
    assert kinds(game) == listed


@pytest.mark.parametrize("line", ["rolls", "export --format md", "export --format html"])
def test_a_typed_face_is_marked_and_a_rolled_one_is_not(given, ague, line):
    game = given(SWAMP, dice="journal", setting={"die": lambda sides: 10})
    game.when("day 2", "2:Mara:check=9")
    typed = [row for row in ague(f"{line} --players").out.splitlines() if "(typed)" in row]
    assert ["9 +0 Aspect" in row for row in typed] == [True]


def test_a_fix_that_is_undone_is_not_told_backwards(given):
    game = given(SWAMP)
    game.when("dusk; fix-roll 1:Mara:check 10 --why x; undo", "check=7")
    (found,) = (one for one in game.audit(players=True) if one["kind"] == "replaced-face")
    assert (
        found["text"]
        == "1:Mara:check was changed to 10 (table), and that was taken back: 7 stands."
    )


@pytest.mark.parametrize(
    ("afterwards", "listed"),
    [
        ("day", set()),
        ("reroll 1:Mara:catch/rashes --why x", {"hidden-roll"}),
        ("cure Mara rashes --why x; expose Mara rashes", {"hidden-roll"}),
        ("retract {expose} --why x", {"hidden-roll"}),
        ("set Mara might=15 --before {expose} --why x", {"hidden-roll", "correction"}),
    ],
)
def test_a_public_roll_cannot_be_hidden_and_changed_unseen(given, afterwards, listed):
    faces = iter([2, 19])
    setting = {"die": lambda sides: next(faces)}
    game = given("add Mara hp=8 might=0", "diseases", dice="journal", setting=setting)
    game.when("expose Mara rashes; hide Mara rashes")
    game.when(afterwards.format(expose=game.id_of("expose")))
    assert kinds(game) == listed


@pytest.mark.parametrize(
    ("trick", "listed"),
    [
        ("dusk", set()),
        ("dusk --roll Mara:check=9", {"replaced-face"}),
        ("travel low; dusk", {"late-modifier"}),
        ("camp netting; dusk", {"late-modifier"}),
        ("travel none; day", {"unused-roll"}),
    ],
)
def test_a_face_that_a_player_gave_ahead_of_the_turn_is_watched_too(given, trick, listed):
    game = given(SWAMP)
    game.enter_face("Mara", "check", 5, turn=game.rolls_ahead()["turn"])
    game.when(trick)
    assert kinds(game) == listed


@pytest.mark.parametrize(("sooner", "listed"), [(True, set()), (False, {"late-modifier"})])
def test_advantage_is_late_only_if_it_came_after_the_players_face(given, sooner, listed):
    game = given(SWAMP)
    boost = "boost Mara check --advantage"
    game.when(boost if sooner else "note Waiting")
    game.enter_face("Mara", "check", 5, turn=game.rolls_ahead()["turn"])
    game.when("dusk" if sooner else f"{boost}; dusk", "check/2nd=9")
    assert kinds(game) - {"free-boost"} == listed


def test_advantage_given_to_an_exposure_whose_face_was_seen_is_listed(given):
    game = given(SWAMP, "fever diseases", dice="journal")
    game.refuses(f"expose Mara rashes; {REFUSED}", "Nobody")
    game.when("expose Mara rashes --advantage")
    assert kinds(game) == {"late-modifier"}


def test_a_secret_penalty_that_comes_after_the_players_face_is_listed(given):
    game = given(f"{SWAMP}; damage Mara 1")
    for roll in ("check", "wound"):
        game.enter_face("Mara", roll, 9, turn=game.rolls_ahead()["turn"])
    game.when("infect Mara fever --secret --why x; dusk")
    assert "1:Mara:wound" in [one["roll"] for one in game.audit(players=True)]


def test_a_reroll_that_was_refused_is_listed_as_that(given):
    game = given(SWAMP, dice="journal", setting={"die": lambda sides: 9})
    game.dusk()
    game.refuses(f"reroll 1:Mara:check --why x; {REFUSED}", "Nobody")
    assert ["was refused" in one["text"] for one in game.audit(players=True)] == [True]


def test_the_audit_of_some_days_is_that_part_of_the_whole(demo):
    whole = demo.audit()
    assert demo.audit(days="4-6") == [one for one in whole if 4 <= one["day"] <= 6] != []
    assert demo.audit(as_of=demo.about()["entry"]) == whole


@pytest.mark.parametrize(
    ("afterwards", "listed"),
    [("day", set()), ("cure Mara rashes --why x; expose Mara rashes", {"hidden-roll"})],
)
def test_amending_a_roll_into_a_secret_is_watched_as_a_hide_is(given, afterwards, listed):
    faces = iter([2, 19])
    game = given(SWAMP, "fever diseases", dice="journal", setting={"die": lambda _: next(faces)})
    game.when("travel none; expose Mara rashes")
    game.when(f"amend {game.id_of('expose')} 'expose Mara rashes --secret' --why x; {afterwards}")
    assert kinds(game) == listed
    assert game.audit(players=True, as_of=game.about()["entry"] - 1) == []


def test_a_players_face_for_the_dawn_cannot_be_hidden_and_rolled_again_unseen(given):
    game = given(SWAMP, dice="journal", setting={"die": lambda _: 1})
    game.dusk()
    game.enter_face("Mara", "morning", None, turn=game.rolls_ahead()["turn"])
    game.when("hide Mara fever; dawn")
    assert kinds(game) == set()
    game.when("reroll 2:Mara:morning --why x")
    assert kinds(game) == {"hidden-roll"}


def test_a_receipt_lists_a_leaving_that_closes_bouts(given):
    game = given(f"{SWAMP}; session start; leave Mara --for-good; session end")
    assert "Mara leaves the campaign." in game.export("receipt")["content"]


@pytest.mark.parametrize(
    ("script", "listed"),
    [
        (
            "infect Mara fever --secret --why x; day; undo 2; day; reroll 2:Mara:morning --why x",
            {"undone", "reroll", "replaced-face"},
        ),
        (
            "expose Mara rashes --secret; reroll 1:Mara:catch/rashes --why x; "
            "amend {expose} 'expose Mara rashes' --why x",
            {"correction", "replaced-face"},
        ),
    ],
)
def test_a_die_first_thrown_in_secret_is_not_rolled_again_unseen(given, script, listed):
    game = given(SWAMP, "fever diseases", dice="journal", setting={"die": lambda _: 1})
    for line in script.split(";"):
        game.when(line.format(**{row["deed"]: row["id"] for row in game.log(deeds=True)}))
    assert kinds(game) == listed


@pytest.mark.parametrize(
    ("dice", "swap"), [("table", "fix-roll 1:Mara:check 10"), ("journal", "reroll 1:Mara:check")]
)
def test_a_hide_covers_no_change_to_a_roll_from_before_the_bout(given, dice, swap):
    faces = iter([2, 10])
    game = given(SWAMP, dice=dice, setting={"die": lambda _: next(faces)})
    game.when(f"dusk; {swap} --why x", *["check=2"] * (dice == "table"))
    honest = game.audit(players=True)
    game.when("infect Mara fever --why hush; hide Mara fever")
    assert game.audit(players=True) == honest != []
