"""No slip at the table becomes a wrong result: what is typed is used, or refused aloud."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from journal.api import Campaign
from tests.support.browser import LAPTOP, PHONE
from tests.support.game import modifiers
from tests.support.page import application_for, tokens_kept_for

MARA = "add Mara hp=8 aspect=1; travel low"
THREE = "add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; add Kit hp=8 aspect=1; travel low"
STING = "Sting (poison) Saving Throw DC 17 Fortitude; Stage 1 2d6 poison damage (1 day)"
CALL = "Call for the players' rolls"


def faces_of(game):
    return [roll["face"] for roll in game.rolls()]


def netted(game):
    cards = game.status()["characters"]
    return [card["name"] for card in cards if "netting" in modifiers(card["next_save"])]


def enter(phone, face):
    phone.get_by_label(str(face), exact=True).check()
    phone.get_by_role("button", name=f"Enter {face}").click()


@pytest.fixture
def stung(given, screen):
    """A failed save, and the page asking for its 2d6."""
    game = given("add Val hp=30 fortitude=0 level=1", "pf2e")
    Path("sting.txt").write_text(STING)
    game.import_rules("sting.txt")
    screen.start(game, "deed?command=expose&who=Val&disease=sting")
    screen.press("Record it")
    screen.type("12\n")
    return game


@pytest.fixture
def asking_late(given, screen):
    """A correction that has had its first late roll, and asks for the second."""
    game = given("add Mara hp=8 aspect=1; day 2; note Herons")
    screen.start(game, "deed?command=travel&on=1&where=low&reason=Lost")
    screen.press("Preview")
    screen.press("Make the correction")
    screen.type("9\n")
    return game


def test_the_pages_are_tested_on_an_origin_that_is_not_secure(given, screen):
    screen.start(given())
    assert screen.tab.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_one_undo_takes_back_a_split_and_says_so_first(given, screen, size):
    game = given(THREE)
    screen.start(game, size=size)
    screen.tick("netting")
    before = game.game()
    screen.open("deed?command=travel&where=high&who=Odo")
    screen.press("Record it")
    assert netted(game) == ["Mara", "Kit"]
    screen.would_undo("Odo travels to high.")
    expect(screen.tab.locator("#undo-what")).to_be_in_viewport(ratio=1)
    screen.undo()
    assert game.game() == before
    screen.would_undo("The party makes camp: netting.")


@pytest.mark.parametrize(
    ("keys", "total"), [("5 6\n", 11), ("5\n6\n", 11), ("5, 6\n", 11), ("11\n", 11), ("5\n\n", 5)]
)
def test_two_dice_take_their_faces_or_their_total(stung, screen, keys, total):
    screen.shows("Val is exposed to sting.")
    screen.shows("After the save against catching sting: 12, fails.")
    screen.type(keys)
    assert (faces_of(stung), stung.card("Val")["hp"]) == ([12, total], 30 - total)


def test_each_of_two_dice_says_which_it_is(given, screen):
    game = given("add Mara hp=8 might=0", "diseases")
    screen.start(game, "deed?command=expose&who=Mara&disease=rashes&advantage=on")
    screen.press("Record it")
    screen.shows("The first of two dice.")
    screen.start_typing("4")
    screen.press("Go on")
    screen.shows("The second of two dice. The first showed 4.")


def test_the_whole_party_is_exposed_from_one_form_and_one_question(given, screen):
    game = given("add Mara hp=8 might=0; add Odo hp=8 might=0; add Kit hp=8 might=0", "diseases")
    entry = game.about()["entry"]
    screen.start(game, "deed?command=expose&disease=rashes")
    screen.tab.get_by_role("button", name="The whole party").click()
    screen.press("Record it")
    screen.type("18 19 20\n")
    assert (faces_of(game), game.about()["entry"]) == ([18, 19, 20], entry + 1)


def test_the_gms_face_goes_into_the_box_that_the_players_left_empty(given, screen, phone):
    game = given(THREE)
    screen.start(game)
    screen.press(CALL)
    enter(phone("mara"), 7)
    enter(phone("odo"), 8)
    expect(screen.box("Odo Disease Check")).to_have_value("8")
    screen.type("9\n")
    assert (faces_of(game), game.audit()) == ([7, 8, 9], [])


@pytest.mark.parametrize(
    ("choice", "face"), [("9, which its player", 9), ("3, which you typed", 3)]
)
def test_with_two_faces_for_one_roll_the_gm_is_asked(given, screen, phone, choice, face):
    game = given(MARA)
    screen.start(game)
    screen.press(CALL)
    screen.start_typing("3")
    enter(phone("mara"), 9)
    screen.shows("Its player entered 9.")
    screen.press("Dusk")
    assert game.status()["phase"] == "day"
    screen.tab.get_by_label(choice).check()
    screen.press("Go on")
    assert faces_of(game) == [face]


def test_undo_takes_back_the_last_face_before_any_entry(given, screen):
    game = given(THREE)
    before = game.about()
    screen.start(game)
    screen.start_typing("7 2 ")
    screen.would_undo("Your 2 for Odo's Disease Check")
    screen.tab.get_by_role("button", name="Undo").click()
    assert (screen.faces(), game.about()) == (["7", "", ""], before)
    screen.type("8 9\n")
    assert faces_of(game) == [7, 8, 9]


def test_late_faces_outlast_back_and_a_note_and_the_question_has_no_undo(asking_late, screen):
    expect(screen.tab.get_by_role("button", name="Undo")).to_have_count(0)
    screen.start_typing("8")
    screen.back()
    assert screen.faces() == ["9"]
    screen.type("\n")
    assert screen.faces() == ["8"]
    asking_late.note("From another tab")
    screen.type("\n")
    screen.shows("The 2 faces that you typed will be used.")
    screen.press("Preview")
    screen.press("Make the correction")
    assert faces_of(asking_late) == [9, 8]


def test_back_from_a_preview_finds_the_form_as_it_was_filled_in(given, screen):
    screen.start(given(f"{MARA}; day"), "deed?command=damage&on=1")
    screen.tab.get_by_label("Mara").check()
    screen.fill(HP_lost=3, Reason_for_the_correction="A leech")
    screen.press("Preview")
    screen.back()
    screen.press("Preview")
    screen.shows("Added to day 1: Mara takes 3 damage.")


@pytest.mark.parametrize("pause", [0, 800])
def test_one_face_too_many_plays_nothing(asking_late, screen, pause):
    screen.start_typing("8\n")
    screen.tab.wait_for_timeout(pause)
    screen.tab.keyboard.type("10\n")
    expect(screen.tab.get_by_role("region", name="Just now")).to_contain_text("Added to day 1")
    screen.says("“10” was not used")
    assert (faces_of(asking_late), screen.faces()) == ([9, 8], [""])
    screen.tab.keyboard.press("Tab")
    screen.type("7\n")
    assert faces_of(asking_late) == [9, 8, 7]


def test_more_faces_than_boxes_are_refused_and_play_nothing(given, screen):
    game = given(THREE)
    screen.start(game)
    screen.start_typing("7 2 9 4\n")
    screen.says("“4” was not used")
    assert (screen.faces(), game.rolls()) == (["7", "2", "9"], [])


def test_a_face_whose_roll_is_not_needed_is_told_of(given, screen):
    game = given(f"{MARA}; damage Mara 1")
    screen.start(game)
    screen.start_typing("1 9 ")
    game.travel("none")
    screen.says("No longer due, and so not used: 1 for Mara's Disease Check, 9 for Mara's wound")
    game.undo()
    expect(screen.box("Mara wound save")).to_have_value("9")


@pytest.mark.parametrize("lost", ["requests", "answers"])
def test_the_gms_faces_outlast_a_dropped_connection_and_count_once(given, screen, host, lost):
    game = given(THREE)
    screen.start(game)
    with host.losing(lost):
        screen.start_typing("7 8 9\n")
        screen.says("Ague did not answer")
        assert screen.faces() == ["7", "8", "9"]
    if lost == "requests":
        screen.tab.evaluate("quietUntil = 0")
        screen.press("Dusk")
    screen.shows("Day 1, night")
    assert faces_of(game) == [7, 8, 9]


def test_a_tick_that_was_not_recorded_does_not_stay_in_sight(given, screen, host):
    screen.start(given(MARA))
    with host.losing("requests"):
        screen.tab.get_by_role("checkbox", name="netting").click()
        screen.says("that tick may not be recorded")
    assert screen.ticked() == []


def test_quick_ticks_all_count_and_a_quick_second_undo_says_why_it_does_not(given, screen):
    game = given(MARA)
    screen.start(game)
    ticks = "document.querySelectorAll('[name=camp]').forEach((tick) => tick.click())"
    screen.leading_on(lambda: screen.tab.evaluate(ticks))
    assert len(screen.ticked()) == len(game.status()["party_camp"]) == 3
    screen.leading_on(screen.tab.get_by_role("button", name="Undo").dblclick)
    screen.says("did not count")
    assert len(screen.ticked()) == len(game.status()["party_camp"]) == 2


def test_own_camps_stand_through_the_partys_ticks_and_every_way_of_passing_time(given, screen):
    game = given(THREE, dice="journal", setting={"die": lambda sides: sides})
    screen.start(game, "deed?command=camp&who=Odo")
    screen.field("Netting").select_option("Has their own")
    screen.press("Record it")
    screen.tick("netting")
    screen.tick("netting")
    assert netted(game) == ["Odo"]
    screen.tick("netting")
    screen.open("deed?command=camp&who=Kit")
    screen.field("Netting").select_option("Goes without")
    screen.press("Record it")
    expect(screen.card("Kit")).to_contain_text("Camp: no netting")
    for form in (
        "travel&who=Odo&where=fen",
        "day&days=2",
        "wait&duration=1 day",
        "travel&who=Odo&where=low",
    ):
        screen.open(f"deed?command={form}")
        screen.press("Record it")
    screen.press("Dusk")
    screen.press("Dawn")
    checks = [roll for roll in game.rolls() if roll["roll"] == "check"]
    assert all(("netting" in modifiers(one)) == (one["character"] != "Kit") for one in checks)
    assert [game.card(name)["own_camp"] for name in ("Odo", "Kit")] == [
        {"netting": True},
        {"netting": False},
    ]
    assert screen.ticked() == ["netting"]


def test_the_commitment_the_last_secret_and_a_missing_phrase_are_there_next_week(
    given, screen, phone
):
    game = given(f"{MARA}; dice sealed; phrase herons; session start")
    ended = game.end_session()
    game.note("A week passes")
    screen.start(game)
    screen.shows("The sealed dice have no phrase yet")
    screen.open("verify")
    for words in (ended["commitment"], ended["revealed"]["secret"], ended["seal"], "herons"):
        screen.shows(words)
        expect(phone("mara", "proof").get_by_role("main")).to_contain_text(words)
    screen.follow("Add the players' phrase")
    screen.shows("A phrase is final")
    screen.type("purple herns\n")
    screen.would_undo("Undo, but not the phrase: A week passes")
    expect(screen.tab.get_by_role("main")).not_to_contain_text("no phrase yet")


def test_a_roll_on_the_dawn_of_a_death_is_warned_of_and_explained(given, screen, phone):
    game = given(f"{MARA}; infect Mara fever --why x; stage Mara fever 4 --why x")
    game.when("travel none; damage Mara 7; dusk; dawn; dusk", "morning=1", "dying=1")
    screen.start(game)
    screen.shows("Mara dies at this dawn, before any roll.")
    screen.press(CALL)
    mara = phone("mara")
    assert "dies" not in mara.content()
    enter(mara, 10)
    screen.shows("entered by the player")
    screen.press("Dawn")
    expect(mara.get_by_role("region", name="Just now")).to_contain_text(
        "Mara's 10 for the Morning Save was not used: death came first."
    )


@pytest.mark.parametrize("lost", ["requests", "answers"])
def test_a_players_face_outlasts_a_dropped_connection_and_a_restart(
    given, screen, host, phone, lost
):
    game = given(MARA)
    tokens_kept_for(game.path)
    screen.start(game)
    screen.press(CALL)
    mara = phone("mara")
    with host.losing(lost):
        enter(mara, 7)
        expect(mara.locator("#said")).to_contain_text("has not reached the GM yet")
        host.app = application_for(game.path)
    expect(mara.locator(".made .die")).to_contain_text("7")
    expect(mara.locator("#said")).to_be_hidden()
    screen.shows("All are in.")
    screen.press("Dusk")
    assert [roll["face"] for roll in game.rolls(all=True)] == [7]


def test_a_player_is_told_of_a_second_tap_and_of_a_face_that_came_too_late(given, screen, phone):
    game = given(f"{MARA}; damage Mara 1")
    screen.start(game)
    screen.press(CALL)
    mara = phone("mara")
    mara.get_by_label("9", exact=True).check()
    mara.evaluate("for (const _ of [1, 2]) document.querySelector('.great').click()")
    expect(mara.get_by_role("main")).to_contain_text(
        "After the Disease Check: 9, which looks like a pass."
    )
    expect(mara.locator("#said")).to_contain_text("only the first counted")
    mara.get_by_label("4", exact=True).check()
    game.dusk(roll=["Mara:wound=8"])
    expect(mara.locator("#said")).to_contain_text("Your 4 was not entered")


def test_copy_works_with_no_clipboard_api(demo, screen):
    screen.start(demo, "discord")
    screen.tab.evaluate("addEventListener('copy', ({target}) => (window.copied = target.value))")
    screen.tab.get_by_role("button", name="Copy").first.click()
    expect(screen.tab.get_by_role("button", name="Copied")).to_be_visible()
    assert screen.tab.evaluate("copied") == demo.export("discord")["messages"][0]


def test_the_map_opens_on_the_party_and_goes_into_the_unexplored_in_one_entry(given, screen):
    game = given(f"{MARA}; hex 0101 fen; hex 3020 high; travel 3020")
    before = game.game(), game.choices()["hexes"]
    screen.start(game, "map", PHONE)
    expect(screen.tab.locator(".here")).to_be_in_viewport(ratio=0.9)
    unexplored = screen.tab.get_by_role("link", name="Hex 3121, unexplored")
    screen.leading_on(unexplored.locator("path").click)
    screen.shows("What lies in hex 3121?")
    screen.field("Terrain").select_option("low")
    screen.press("Record it")
    assert (game.status()["place"], game.status()["miasma"]) == ("hex 3121", "low")
    screen.undo()
    assert (game.game(), game.choices()["hexes"]) == before


def test_a_route_outlasts_back_and_a_reload(given, screen):
    game = given(f"{MARA}; hex 1,1 fen; hex 1,2 high; hex 2,1 none")
    before = game.about()
    screen.start(game, "map")
    screen.field("plots route A").check()
    screen.tab.locator('[data-hex="1,1"]').click()
    screen.press("Work out the odds")
    screen.shows("1 day in 1,1")
    screen.back()
    screen.reload()
    screen.tab.locator('[data-hex="1,2"]').click()
    screen.shows("Route A: 1,1 → 1,2.")
    screen.tab.get_by_role("link", name="Hex 2,2, unexplored").click()
    screen.says("Hex 2,2 has no terrain yet")
    assert game.about() == before


def test_a_rulebook_that_was_mended_on_disk_is_the_one_previewed(given, screen):
    book = Path("mine.toml")
    book.write_text('name = "mine"\nextends = "diseeases"')
    screen.start(given(), "deed?command=rules add")
    screen.field("Choose a file").set_input_files(book)
    screen.press("Preview")
    book.write_text('name = "mine"\nextends = "diseases"')
    screen.press("Preview")
    screen.shows("There is nothing to bring in yet")
    screen.field("Choose a file").set_input_files(book)
    screen.press("Preview")
    screen.shows("Rashes")


def test_the_sample_leads_on_to_ones_own_campaign_with_only_the_rules_ticked(screen):
    screen.start(None)
    screen.press("Look around a sample campaign instead")
    screen.follow("Start your own")
    screen.fill(Title="Otari")
    screen.tab.get_by_label("Pathfinder").check()
    screen.press("Begin")
    assert (sorted(os.listdir()), Campaign("otari.ague").status()["rules"]) == (
        ["otari.ague", "sallow.ague"],
        ["pf2e"],
    )
    screen.open("campaigns")
    screen.press("Open: The Sallow Expedition")
    screen.shows("Day 23")


def test_a_replay_stays_on_its_scene_when_the_view_is_switched(demo, screen):
    scenes = demo.replay(session=2)
    first_secret = next(at for at, one in enumerate(scenes) if one.get("secret"))
    at = next(
        at for at, one in enumerate(scenes) if at > first_secret + 9 and one["deed"] == "note"
    )
    screen.start(demo, f"replay?session=2&at={at}")
    for _ in range(2):
        screen.press("Players' view", "switch")
        screen.shows(scenes[at]["text"])
    screen.follow("As first played")
    screen.shows(scenes[at]["text"])


def test_a_face_that_its_player_enters_too_stays_with_that_player(given, screen, phone):
    game = given(THREE)
    screen.start(game)
    screen.press(CALL)
    screen.start_typing("9\n")
    enter(phone("odo"), 2)
    screen.says("A player entered 2 for Odo's Disease Check")
    screen.type("2\n10\n")
    assert faces_of(game) == [9, 2, 10]


def test_enter_passes_over_the_faces_that_are_typed_already(given, screen):
    game = given(THREE)
    screen.start(game)
    screen.start_typing("8 7 6 ")
    game.damage(["Mara", "Odo"], 1)
    screen.open()
    screen.type("9\n10\n")
    assert faces_of(game) == [8, 9, 7, 10, 6]


def test_keys_typed_while_a_form_is_on_its_way_go_into_it(given, screen, host):
    game = given(MARA)
    screen.start(game)
    with host.holding_back():
        screen.tab.get_by_role("link", name="Damage: Mara").click()
        screen.tab.keyboard.type("1")
    expect(screen.field("HP lost")).to_have_value("1")
    with host.holding_back():
        screen.tab.keyboard.type("2\n1")
    screen.says("“1” was not used")
    screen.tab.keyboard.type("0\n")
    assert (game.log(deeds=True)[-1]["command"], screen.faces()) == ("damage Mara 12", ["", ""])


def test_a_double_click_on_passed_answers_for_one(given, screen):
    screen.start(given(THREE))
    screen.tab.get_by_role("button", name="Passed").dblclick()
    screen.says("did not count")
    assert screen.faces() == ["pass", "", ""]


def test_several_days_show_the_dawn_before_the_next_question(given, screen):
    screen.start(
        given(f"{MARA}; infect Mara fever --why x; camp netting; camp dry-camp --who Mara; dusk")
    )
    screen.follow("Several days")
    screen.type("2\n")
    screen.type("10\n")
    screen.shows("Mara shakes off fever")


def test_a_die_that_was_left_out_joins_the_others_in_their_box(given, screen):
    game = given("add Val hp=30 fortitude=0 level=1; add Kit hp=30 fortitude=0 level=1", "pf2e")
    Path("sting.txt").write_text(STING.replace("2d6", "3d6"))
    game.import_rules("sting.txt")
    screen.start(game, "deed?command=expose&who=Val&who=Kit&disease=sting")
    screen.press("Record it")
    screen.type("12 13\n")
    screen.start_typing("3.4.")
    screen.tab.get_by_role("button", name="Go on").click()
    screen.reload()
    screen.type("5.11\n")
    assert faces_of(game) == [12, 12, 13, 11]
