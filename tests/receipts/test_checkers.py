"""`verify --receipt` and the checker for browsers, on the same receipts."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from journal.api import receipts
from projections.receipts.checker import check_receipt
from projections.wording import rolls
from tests.receipts.vectors import HONEST, SEALS, VECTORS
from tests.support.browser import PHONE, launched
from tests.support.page import open_page, phone_of
from tests.support.shell import run_ague

each_vector = pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector.name)


@each_vector
def test_ague_gives_each_its_verdict(vector):
    verdict = check_receipt(vector.receipt, vector.seal)
    assert verdict["ok"] == (vector.problem is None)
    assert (vector.problem or "") in (verdict["problem"] or "")


def test_editing_any_face_names_its_roll():
    faces = list(
        re.finditer(
            r'"slot":"[^"]*:([^:"]+):\w+","day":(\d+),"character":"(\w+)","face":(\w+)', HONEST
        )
    )
    assert len(faces) == HONEST.count('"face":') - HONEST.count('{"face":')
    for found in faces:
        edited = (
            HONEST[: found.start(4)] + ("6" if found[4] != "6" else "7") + HONEST[found.end() :]
        )
        assert check_receipt(edited, None)["roll"] == f"{found[2]}:{found[3]}:{found[1]}"


def test_the_command_needs_no_campaign(ague):
    Path("receipt.json").write_text(HONEST, encoding="utf-16")
    said = ague(f"verify --receipt receipt.json --seal {SEALS[1]}")
    assert (said.code, "The nets were up" in said.out, "cocked" in said.out) == (0, True, False)
    forged = ague("verify --receipt - --json", stdin=HONEST.replace('"face":2,', '"face":3,'))
    assert (forged.code, forged.json["roll"]) == (1, "2:Brún:check")
    assert ague("verify --receipt nowhere.json").code == 1


def test_a_campaign_exports_its_receipt_whole_and_for_everyone(demo, ague):
    done = ague("export --format receipt -o receipt.json --json")
    assert (done.json["secrets"], done.err) == (False, "")
    assert ague(f"verify --receipt receipt.json --seal {demo.session_seal()}").code == 0
    assert ague("export --format receipt --players").out == Path("receipt.json").read_text("utf-8")
    assert "in part" in ague("export --format receipt --who Mara").err


def test_the_players_seal_is_the_last_sessions_in_every_export(given):
    def seals():
        exports = (game.export(form, players=True) for form in ("md", "html", "discord"))
        return {seal for one in exports for seal in re.findall(r"ague-day[\w-]+", one["content"])}

    game = given("add Mara hp=8 aspect=0; session start; note Rain")
    assert seals() == set()
    seal = game.end_session()["seal"]
    game.when("note Hush --secret")
    assert seals() == {seal}


def test_both_pages_give_the_receipt_and_the_players_get_the_checker(demo):
    screen = open_page(demo.path)
    phone, receipt = phone_of(screen), demo.export("receipt")["content"]
    assert demo.session_seal() in phone.get("proof").text
    assert phone.get("receipt").text == receipt
    assert phone.get("checker").text == receipts.checker()
    copy = screen.get("download?format=receipt&who=Mara&session=1&secrets=on")
    assert (copy.text, "-gm" in copy.headers["content-disposition"]) == (receipt, False)


def test_before_a_session_has_ended_both_pages_say_so(given):
    screen = open_page(given("add Mara hp=8 aspect=0").path)
    assert "nothing to check yet" in phone_of(screen).get("proof").text
    assert "no receipt yet" in screen.get("download?format=receipt").text


@pytest.fixture(scope="module")
def browser():
    with launched() as one:
        yield one


@pytest.fixture(scope="module")
def checker(browser, tmp_path_factory):
    """As `ague checker` saved it, in a browser with no network."""
    saved = tmp_path_factory.mktemp("saved") / "checker.html"
    assert run_ague(["checker", saved]).code == 0
    page = browser.new_context(offline=True, viewport=PHONE).new_page()
    page.goto(saved.as_uri())
    return page


@each_vector
def test_the_browser_says_the_same(checker, vector):
    ours = check_receipt(vector.receipt, vector.seal)
    theirs = checker.evaluate(
        "([text, seal]) => verify(text, seal).catch(({message, hint}) => ({problem: message, hint}))",
        [vector.receipt, vector.seal],
    )
    assert theirs == {key: ours[key] for key in theirs}
    assert ("hint" not in theirs) == ours["ok"]


def test_the_browser_names_rolls_as_the_players_page_does(checker):
    purposes = [*rolls._CALLED, "max_hp", "long-sleep", "sap_loss", "constructor"]
    endings = ["", "#2", "/2nd", "/mire-lung", "/infected-wound/left arm#12", "/rot/$&"]
    names = [purpose + ending for purpose in purposes for ending in endings]
    assert checker.evaluate("(names) => names.map(spoken)", names) == list(map(rolls.spoken, names))


def test_a_player_checks_an_honest_and_a_forged_receipt(checker):
    Path("honest.json").write_text(HONEST, encoding="utf-8")
    Path("forged.json").write_text(HONEST.replace('"face":2,', '"face":3,'), encoding="utf-8")
    verdict = checker.get_by_role("status")
    checker.get_by_label("The receipt").set_input_files("honest.json")
    expect(verdict).to_contain_text("check it with a seal")
    checker.get_by_label("Your seal").fill(SEALS[0])
    expect(verdict).to_contain_text("The receipt is sound, and your seal holds. Read what")
    expect(checker.get_by_text("Reason: It was an <i>8</i>.")).to_be_visible()
    checker.get_by_text("Session 1:").click()
    expect(
        checker.get_by_text("Mara's Disease Check on day 1 showed 9 (rolled at the table), +1")
    ).to_be_visible()
    assert checker.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    checker.get_by_label("The receipt").set_input_files("forged.json")
    expect(verdict).to_have_text("Session 2: Brún's Disease Check on day 2 has been altered.")


def test_a_name_may_have_a_colon(given):
    game = given('add "Unit: Seven" hp=8 aspect=1; travel high; session start')
    game.day(roll=["Unit: Seven:check=9"])
    game.fix_roll("1:Unit: Seven:check", 10, why="misread", yes=True)
    seal = game.end_session()["seal"]
    receipt = game.export("receipt")["content"]
    assert check_receipt(receipt, seal)["problem"] is None
    assert "Unit: Seven's Disease Check on day 1 showed 10" in receipt
    edited = receipt.replace('"face":10', '"face":8')
    assert check_receipt(edited, seal)["roll"] == "1:Unit: Seven:check"
