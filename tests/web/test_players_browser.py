"""Three players at the table, each with a phone."""

import asyncio

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from journal.web import app
from journal.web.site import Tokens
from tests.support.page import application_for, players_root, site_for

PARTY = (
    "add Mara hp=8 aspect=1; add Odo hp=8 aspect=0; add Kit hp=5 aspect=0; add Pip hp=5 aspect=0"
)


def test_three_players_play_a_dusk_look_up_a_roll_and_follow_a_correction(given, screen, phone):
    game = given(f"{PARTY}; travel high; dice sealed --who Kit")
    screen.start(game)
    mara, odo, kit = phone("mara"), phone("odo"), phone("kit", "past")
    screen.press("Call for the players' rolls")
    screen.tab.get_by_label("Pip Disease Check").fill("10")

    kit.get_by_role("link", name="The GM calls for your Disease Check").click()
    mara.get_by_label("6", exact=True).check()
    odo.get_by_label("9", exact=True).check()
    for tab in (odo, kit):
        tab.evaluate("document.querySelector('.great').click()")
    screen.shows("rolled by Ague for the player")
    mara.get_by_role("button", name="Enter 6").dblclick()
    expect(screen.tab.get_by_label("Mara Disease Check")).to_have_value("6")
    expect(screen.tab.get_by_label("Odo Disease Check")).to_have_value("9")
    kits_face = int(kit.locator(".made .die").inner_text())
    screen.press("Dusk")
    made = [(roll["face"], roll["origin"], roll.get("by")) for roll in game.rolls(all=True)]
    assert made == [
        (6, "table", "player"),
        (9, "table", "player"),
        (kits_face, "sealed", "player"),
        (10, "table", None),
    ]

    expect(mara.get_by_role("article", name="Mara")).to_contain_text("stage 1")
    odo.get_by_role("link", name="Past").click()
    odo.get_by_label("Go to a day").fill("1")
    odo.keyboard.press("Enter")
    odo.get_by_role("link", name="Mara Disease Check").click()
    expect(odo.get_by_role("main")).to_contain_text("6 +1 Aspect = 7 vs 8")

    game.camp("netting", on=1, why="The nets were up", yes=True)
    expect(mara.get_by_role("region", name="Just now")).to_contain_text("Reason: The nets were up")
    expect(mara.get_by_role("article", name="Mara")).to_contain_text("well")
    expect(odo.get_by_role("main")).to_contain_text("+1 netting = 8 vs 8")
    odo.get_by_role("link", name="Something has happened").click()
    expect(odo.get_by_role("region", name="Just now")).to_contain_text("A correction")


def test_a_phone_notices_a_server_that_hangs_and_a_link_that_has_died(given, host, phone):
    game = given(PARTY)
    host.app = answering = application_for(game.path)
    mara = phone("mara")
    released = False

    async def hanging(scope, receive, send):
        while not released:
            await asyncio.sleep(0.05)
        await answering(scope, receive, send)

    host.app = hanging
    try:
        expect(mara.get_by_role("alert")).to_contain_text("Out of touch", timeout=30_000)
    finally:
        released = True
    game.note("Back again")
    expect(mara.get_by_role("main")).to_contain_text("Back again")
    expect(mara.get_by_role("alert")).to_be_hidden()

    site = site_for(game.path)
    site.tokens = Tokens()
    host.app = app.application(site)
    expect(mara.locator("body")).to_contain_text("This link no longer works")


def test_a_phone_that_slept_says_so_until_it_has_caught_up(given, host, phone):
    host.app = application_for(given(PARTY).path)
    mara = phone("mara")
    mara.wait_for_function(
        """() => {
            const woke = Date.now() + 3_600_000;
            Date.now = () => woke;
            document.dispatchEvent(new Event("visibilitychange"));
            return !document.getElementById("out-of-touch").hidden;
        }"""
    )
    expect(mara.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault_and_nothing_is_wider_than_a_small_phone(demo, host, phone, scheme):
    demo.run_text("dice table\nadd 'Isolde Varnhagen-Thorne' hp=8 aspect=0\ntravel high")
    site = site_for(demo.path)
    site.called, host.app = "dusk of day 23", app.application(site)
    tab, found = phone("brún", "players.js"), {}
    tab.set_viewport_size({"width": 360, "height": 640})
    tab.emulate_media(color_scheme=scheme)
    views = ["", "why?who=Odo"]
    if scheme == "light":  # the other views bring no more colours
        views += ["past", "day?n=17", "session?n=1", "roll?id=3:Mara:check", "audit", "dice"]
        views += ["proof"]
    for view in views:
        tab.goto(host.address + players_root("brún") + view)
        tab.evaluate(AXE_SCRIPT)
        faults = tab.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        found[view] = [f"{fault['id']}: {fault['nodes'][0]['html']}" for fault in faults]
        if tab.evaluate("document.documentElement.scrollWidth") > 360:
            found[view].append("too wide")
    assert {view: faults for view, faults in found.items() if faults} == {}
