"""A session in a real browser. With AGUE_REQUIRE_BROWSER set, a missing one is a failure."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.page import serving

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("AGUE_REQUIRE_BROWSER"),
    reason="the browser tests need chromium on PATH",
)


def test_a_session_with_typed_dice_a_correction_and_a_secret(given):
    game = given(
        "add Mara hp=8 aspect=1 might=0; add Odo hp=8 aspect=0; travel high", "fever diseases"
    )
    with serving() as links, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM or "chromium", args=["--disable-background-networking"]
        )
        gm, phone = browser.new_page(), browser.new_page(viewport={"width": 360, "height": 700})
        faults = []
        for page, link in ((gm, links["gm"]), (phone, links["players"])):
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda message: faults.append(message.text))
            page.goto(link)

        def type_faces(first, keys):
            gm.wait_for_load_state()
            expect(gm.get_by_label(first)).to_be_focused()
            gm.keyboard.type(keys)
            gm.keyboard.press("Enter")

        type_faces("Mara, check", "610")
        expect(gm.get_by_role("heading", level=1)).to_have_text("Day 1, night")
        expect(phone.get_by_role("article", name="Mara")).to_contain_text("stage 1")
        type_faces("Mara, morning", "1 ")
        expect(gm.get_by_role("heading", level=1)).to_have_text("Day 2")
        assert [roll["face"] for roll in game.rolls()] == [6, 10, 1]

        gm.get_by_label("More for Mara").click()
        gm.get_by_label("expose Mara").click()
        gm.get_by_label("Disease").select_option("rashes")
        gm.get_by_label("Secret").check()
        gm.get_by_role("button", name="Record it").click()
        type_faces("Mara, catch/rashes", "3")
        expect(gm.get_by_role("article", name="Mara")).to_contain_text("Rashes")

        gm.get_by_role("link", name="Past").click()
        gm.get_by_role("link", name="Day 1", exact=True).click()
        gm.get_by_role("button", name="Add it to this day").click()
        gm.get_by_label("netting").check()
        gm.get_by_label("Reason").fill("The nets were up")
        gm.get_by_role("button", name="Preview").click()
        expect(gm.get_by_role("main")).to_contain_text("No longer: Mara catches fever.")
        assert game.stages() == {"fever": 1, "rashes": 0}
        gm.get_by_role("button", name="Make the correction").click()

        expect(phone.get_by_role("main")).to_contain_text("The nets were up")
        expect(phone.get_by_role("article", name="Mara")).to_contain_text("well")
        assert (game.stages(), "rashes" in phone.content().lower()) == ({"rashes": 0}, False)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360

        game.note("From the command line")
        expect(gm.get_by_role("main")).to_contain_text("From the command line")
        gm.get_by_role("button", name="Undo").click()
        expect(gm.get_by_role("status")).to_contain_text("Undid entry")
        assert faults == []
