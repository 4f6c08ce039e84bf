"""What a GM does at the table, slips included, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE
from tests.support.game import modifiers

MARA = "add Mara hp=8 aspect=1; travel low"
THREE = "add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; add Kit hp=8 aspect=1; travel low"
NAMES = ["Mara", "Odo", "Brún", "Ysolde", "Kit", "Brother Anselm", "Tamsin of the Fens"]
SEVEN = "".join(f'add "{name}" hp=9 pp=3 aspect=-9; ' for name in NAMES) + "travel high"


def faces_of(game):
    return [roll["face"] for roll in game.rolls()]


def test_a_carried_over_tick_that_is_taken_off_stays_off(given, screen):
    game = given(f"{MARA}; camp netting; dusk")
    screen.start(game)
    screen.press("Dawn")
    assert screen.ticked() == ["netting"]
    expect(screen.card("Mara")).to_contain_text("+1 netting")
    screen.tick("netting")
    screen.follow("Note")
    screen.fill(Note="The nets are torn.")
    screen.press("Record it")
    assert (screen.ticked(), "netting" in screen.card("Mara").inner_text()) == ([], False)
    screen.type("5\n")
    assert modifiers(game.last_roll()) == {"Aspect": 1}


def test_a_tick_and_a_typed_face_outlast_a_deed(given, screen):
    game = given(THREE)
    screen.start(game)
    screen.start_typing("7 2")
    screen.tick("netting")
    screen.follow("Damage: Kit")
    screen.type("3\n")
    assert (screen.ticked(), screen.faces()) == (["netting"], ["7", "2", "", ""])
    expect(screen.tab.get_by_label("Kit Disease Check")).to_have_accessible_name(
        re.compile("netting")
    )
    screen.type("9\n8\n")
    assert faces_of(game) == [7, 2, 9, 8]
    assert modifiers(game.rolls()[0])["netting"] == 1


def test_a_tick_outlasts_a_restart_and_counts_on_each_of_several_days(given, screen):
    game = given(MARA)
    screen.start(game)
    screen.tick("netting")
    screen.start(game)
    assert screen.ticked() == ["netting"]
    screen.follow("Several days")
    for keys in ("2\n", "9\n", "9\n"):
        screen.type(keys)
    assert [modifiers(roll).get("netting") for roll in game.rolls()] == [1, 1]
    assert screen.ticked() == ["netting"]


@pytest.mark.parametrize("keys", ["7\n2\n9\n", "7 2 9 \n", "7\t2\t9\n", "7.2,9.\n"])
def test_faces_are_recorded_in_the_order_typed(given, screen, keys):
    game = given(THREE)
    screen.start(game)
    screen.type(keys)
    assert faces_of(game) == [7, 2, 9]


def test_a_face_that_the_die_lacks_keeps_the_cursor(given, screen):
    game = given(THREE)
    screen.start(game)
    screen.start_typing("pass 11\n")
    expect(screen.tab.get_by_label("Odo Disease Check")).to_be_focused()
    screen.tab.keyboard.press("Backspace")
    screen.type("0\nf\n")
    assert [(roll["face"], roll["result"]) for roll in game.rolls()] == [
        (None, "success"),
        (10, "success"),
        (None, "failure"),
    ]


def test_after_an_undo_the_faces_are_filled_in_and_open_to_change(given, screen):
    game = given(THREE)
    screen.start(game)
    screen.type("7\n2\n9\n")
    screen.undo()
    assert screen.faces() == ["7", "2", "9"]
    screen.type("\n8\n\n")
    assert faces_of(game) == [7, 8, 9]
    assert [found["kind"] for found in game.audit() if found["character"] == "Odo"] == [
        "replaced-face"
    ]


@pytest.mark.parametrize("gap", [0, 250])
def test_a_double_click_on_dawn_plays_one_dawn(given, screen, gap):
    game = given(f"{MARA}; dusk; dice journal")
    screen.start(game)
    place = screen.tab.get_by_role("button", name="Dawn").bounding_box()
    x, y = place["x"] + 20, place["y"] + 20
    screen.tab.mouse.click(x, y)
    screen.tab.wait_for_timeout(gap)
    screen.tab.mouse.move(x, y)
    screen.tab.mouse.down(click_count=2)
    screen.tab.mouse.up(click_count=2)
    screen.tab.get_by_role("link", name="Past").click()
    assert (game.status()["day"], game.status()["phase"]) == (2, "day")


def test_a_reroll_takes_a_good_face_after_a_bad_one(given, screen):
    game = given(MARA)
    game.when("dusk", "check=2")
    screen.start(game, "roll?id=1:Mara:check")
    screen.follow("Roll it again")
    screen.fill(The_new_face=11, Reason="It was cocked")
    screen.press("Preview")
    screen.shows("The new face: A d10 cannot show")
    screen.fill(The_new_face=9)
    screen.press("Preview")
    screen.press("Make the correction")
    assert (faces_of(game), game.stages()) == ([9], {})


def test_the_odds_ask_for_the_days_of_a_leg_that_has_none(given, screen):
    screen.start(given(f"{MARA}; travel high"), "odds")
    screen.field("Route A, leg 1: where").select_option("low")
    screen.field("Route A, leg 1: days").fill("")
    screen.press("Work out the odds")
    screen.shows("How many days does route A spend in low?")
    assert "%" not in screen.tab.get_by_role("main").inner_text()


def test_skills_are_parted_at_commas_and_a_missing_stat_is_flagged(given, screen):
    game = given(f"{MARA}; damage Mara 2")
    screen.start(game, "deed?command=add")
    screen.fill(Name="Odo", HP=7, Skills="heal, herbs")
    screen.press("Record it")
    expect(screen.card("Odo")).to_contain_text("Odo has no Aspect")
    screen.follow("Dress: Mara")
    screen.field("Healer").select_option("Odo")
    screen.press("Record it")
    assert (game.card("Odo")["skills"], "dressed" in game.card()["waiting"]) == (
        ["heal", "herbs"],
        True,
    )


def test_one_switch_hides_the_secrets_on_every_page_even_going_back(demo, screen):
    screen.start(demo, "day?n=7", PHONE)
    screen.shows("abbot's ring")
    screen.open("replay?session=2&whole=1")
    screen.tab.evaluate("scrollTo(0, 3000)")
    expect(screen.tab.get_by_role("switch")).to_be_in_viewport()
    screen.press("Players' view", "switch")
    screen.shows("Session 2")
    assert "abbot" not in screen.tab.content()
    screen.back()
    screen.back()
    screen.shows("Day 7")
    assert "abbot" not in screen.tab.content()
    for view in ("audit", "roll?id=7:Kit:catch/rashes", "day?n=7"):
        screen.open(view)
        assert "rashes" not in screen.tab.content()
    screen.press("Players' view", "switch")
    screen.shows("abbot's ring")


def test_the_switch_takes_hold_in_other_tabs_and_no_search_outlasts_it(demo, screen):
    screen.start(demo, "past?q=rashes")
    screen.shows("Kit catches rashes")
    screen.open("rolls?who=Kit&kind=save+against+rashes")
    screen.shows("save against rashes")
    secret_roll = next(roll for roll in demo.rolls("Kit") if roll.get("secret"))
    for view, secret in (("day?n=7", "abbot"), (f"roll?id={secret_roll['id']}", "rashes")):
        with screen.tab.expect_popup() as opened:
            screen.tab.evaluate("(view) => void window.open(view)", view)
        expect(opened.value.get_by_role("main")).to_contain_text(secret)
        assert secret not in opened.value.title()

    screen.press("Players' view", "switch")
    for tab in screen.tab.context.pages:
        expect(tab.get_by_role("switch")).to_be_checked()
        assert not re.findall("abbot|rashes", tab.url + tab.content())
        if tab != screen.tab:
            tab.close()
    expect(screen.tab.locator("[name=who]")).to_have_value("Kit")
    for _ in range(2):
        screen.back()
        assert "rashes" not in screen.tab.url + screen.tab.content()

    screen.open("past")
    screen.fill(**{"Words in a note, place or reason": "fever"})
    screen.press("Search")
    screen.shows("Kit catches fever")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_what_happened_is_in_view_beside_the_button(given, screen, size):
    def all_in_view():
        news = screen.tab.get_by_role("region", name="Just now").bounding_box()
        assert news["y"] + news["height"] <= size["height"] - (48 if size is PHONE else 0)
        expect(screen.tab.locator(".great")).to_be_in_viewport(ratio=1)
        assert screen.tab.evaluate("document.documentElement.scrollWidth") <= size["width"]

    screen.start(given(SEVEN, dice="journal"), size=size)
    screen.press("Dusk")
    screen.shows("Tamsin of the Fens catches fever")
    all_in_view()
    screen.follow("Damage: Tamsin of the Fens")
    screen.type("2\n")
    all_in_view()
    screen.follow("Several days")
    screen.type("6\n")
    screen.shows("From day 1 to day 7")
    all_in_view()


def test_a_poison_is_played_round_by_round_from_the_keyboard(given, screen):
    game = given("add Val hp=30 fortitude=7 level=3", "pf2e")
    screen.start(game, "deed?command=rules+import")
    screen.field("Or paste it here").fill(
        "Sting (poison) Saving Throw DC 17 Fortitude; Stage 1 clumsy 1 (1 round)"
    )
    screen.press("Preview")
    screen.press("Bring it in")
    game.expose("Val", "sting", roll=["Val:catch/sting=3"])
    screen.open()
    expect(screen.tab.get_by_role("button", name="Let 1 round pass")).to_be_focused()
    screen.type("\n")
    screen.type("15\n")
    assert (game.status()["time"], game.card("Val")["condition"]) == ("06:00:06", "well")


def test_a_replays_controls_stay_put(demo, screen):
    def places():
        return [button.bounding_box() for button in screen.tab.locator(".stepper .button").all()]

    screen.start(demo, "replay?session=1", PHONE)
    first = places()
    screen.leading_on(lambda: screen.tab.keyboard.press("ArrowRight"))
    assert places() == first
    screen.open("replay?session=1&at=999")
    assert places() == first


def test_the_table_follows_the_command_line_even_in_the_middle_of_a_face(given, screen):
    game = given(THREE)
    screen.start(game)
    screen.start_typing("7 1")
    game.note("From the command line")
    screen.shows("From the command line")
    screen.type("0 9\n")
    assert faces_of(game) == [7, 10, 9]


def test_on_the_map_a_click_travels_and_a_few_make_a_route(given, screen):
    game = given(f"{MARA}; hex 0101 fen; hex 0102 high; hex 0201 none")
    screen.start(game, "map")
    screen.leading_on(screen.tab.locator('[data-hex="0102"]').click)
    assert (game.status()["place"], game.status()["miasma"]) == ("hex 0102", "high")
    screen.follow("Map")
    screen.field("plots route A").check()
    for hex in ("0101", "0201"):
        screen.tab.locator(f'[data-hex="{hex}"]').click()
    screen.press("Work out the odds")
    screen.shows("1 day in 0101, then 1 in 0201")
    screen.shows("40%")


def test_back_and_reload_work_while_dice_are_asked_for_and_afterwards(given, screen):
    game = given(MARA)
    screen.start(game)
    screen.follow("Several days")
    screen.type("2\n")
    screen.type("8\n")
    screen.reload()
    screen.shows("Rolls due on day 2")
    screen.back()
    screen.shows("Rolls due on day 1")
    screen.type("10\n")
    screen.type("9\n")
    assert faces_of(game) == [10, 9]
    screen.back()
    screen.shows("Day 3")
