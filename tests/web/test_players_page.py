"""The players' page, without a browser."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from journal.web.players import routes
from tests.support.page import open_page, phone_of

PAIR = "add Mara hp=8 aspect=1 might=0; add Odo hp=8 aspect=0 might=0; travel high"
DUSK = "dusk of day 1"


def words(response, part="<main"):
    """The text of a page, from a part of it on."""
    markup = response.text[response.text.index(part) :].partition(">")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def just_now(phone):
    shown = phone.get()
    return words(shown, 'id="news"').removesuffix(words(shown, 'id="mine"'))


def enter(phone, face="", roll="check", turn=DUSK, **more):
    return phone.post("", expect="", turn=turn, roll=roll, face=face, **more)


def all_that_can_be_fetched(page):
    query = "?n=1&who=Mara&id=1:Mara:check"
    phones = (phone_of(page), phone_of(page, "mara"))
    answers = ((view, phone.get(view + query)) for phone in phones for view in routes.VIEWS)
    return [(view, one.status_code, dict(one.headers), one.text) for view, one in answers]


def test_the_news_comes_first_and_ones_own_character_next(given):
    game = given(f"{PAIR}; add Kit hp=5 aspect=0")
    game.when("dusk", "check=10", "Odo:check=2", "Kit:check=9")
    shown = phone_of(open_page(game.path), "kit").get().text
    parts = ("Odo catches fever", '<article class="card well" aria-label="Kit"', "The others")
    assert sorted(parts, key=shown.index) == list(parts)


def test_every_one_of_several_days_can_be_read(given):
    game = given(f"{PAIR}; dice journal; day 20")
    phone = phone_of(open_page(game.path))
    assert "20 days pass" in just_now(phone)
    address, read = re.search(r'href="([^"]+)">Read them', phone.get().text), set()
    while address:
        shown = phone.get(address[1]).text
        read |= set(re.findall(r'href="roll\?id=(.+?)"', shown))
        address = re.search(r'rel="next" href="(.+?)"', shown)
    assert len(read) == len(game.rolls())


def test_a_correction_an_undo_and_a_reveal_are_announced(given):
    game = given(f"{PAIR}; infect Odo rashes --secret --why abbot; damage Mara 2", "fever diseases")
    phone = phone_of(open_page(game.path))
    game.amend(game.id_of("damage"), "damage Mara 3", why="I misheard", yes=True)
    assert re.search("A correction.*Reason: I misheard", just_now(phone))
    game.damage("Odo", 5)
    game.undo()
    assert re.fullmatch("Just now The GM took this back Odo takes 5 damage. *", just_now(phone))
    game.redo()
    assert "The GM put this back Odo takes 5" in just_now(phone)
    game.reveal("Odo", "rashes")
    assert "hidden about Odo and rashes" in just_now(phone)
    game.undo()
    assert "rashes" not in phone.get().text


@pytest.mark.parametrize(
    "script",
    [
        "note 'the abbot lies' --secret",
        "infect Mara rashes --secret --why abbot",
        "infect Mara fever --secret --why abbot",
        "expose Mara rashes --secret --roll Mara:catch/rashes=1",
        "note 'the abbot lies' --secret --on 1 --why abbot",
        "infect Mara rashes --secret --why abbot; undo; redo; cure Mara rashes --why abbot",
    ],
)
def test_a_secret_deed_changes_nothing_that_a_player_can_fetch(given, script):
    game = given(f"{PAIR}; session start; day; session end; session start", "fever diseases")
    page = open_page(game.path)
    page.post("call", turn="dusk of day 2")
    enter(phone_of(page, "odo"), 9, turn="dusk of day 2")
    before = all_that_can_be_fetched(page)
    game.when(script)
    assert all_that_can_be_fetched(page) == before


def test_a_roll_cannot_be_looked_up_by_its_id(page, demo):
    phone = phone_of(page)
    assert phone.get(f"roll?id={demo.rolls()[0]['id']}").status_code == 404
    assert "+1 netting" in words(phone.get("roll?id=3:Mara:check"))


@pytest.mark.parametrize("value", ["", "x", "-1", "0", "9" * 30, "%00", "1:x:y", "s9"])
def test_a_bad_address_gets_a_page_in_a_players_words(page, value):
    query = "&".join(
        f"{name}={value}" for name in ("n", "to", "from", "skip", "who", "id", "session")
    )
    for view in routes.VIEWS:
        answer = phone_of(page).get(f"{view}?{query}")
        assert answer.status_code == 200 or re.search(
            "There is no(thing| such day)", answer.text
        ), view


def test_names_and_notes_stay_text(given):
    game = given("add '<i>Mara</i>' hp=8 aspect=0; session start <i>One; travel high; note <i>Hm")
    page = open_page(game.path)
    page.post("call", turn=DUSK)
    phone = phone_of(page, next(iter(game.cast())))
    shown = [phone.get(view).text for view in ("", "past", "day", "days", "session?n=1")]
    shown += [page.get(view).text for view in ("links", "")]
    assert all("&lt;i&gt;" in one and "<i>Mara" not in one and "<i>Hm" not in one for one in shown)


def test_before_there_is_a_campaign_the_page_waits():
    assert "Waiting for the GM" in phone_of(open_page(None)).get().text


def test_a_face_is_taken_only_while_its_roll_is_called_for(given):
    game = given(f"{PAIR}; dice journal")
    page = open_page(game.path)
    mara, before = phone_of(page, "mara"), game.revision()
    assert ("<form" in mara.get().text, enter(mara).status_code) == (False, 409)
    page.post("call", turn=DUSK)
    page.post("call")
    assert (enter(mara).status_code, game.revision()) == (409, before)
    page.post("call", turn=DUSK)
    assert "That is all of yours" in words(enter(mara))
    assert "rolled by Ague for the player" in page.get().text
    page.post("turn")
    assert page.post("call", turn=DUSK).status_code == 409
    assert enter(mara, roll="morning", turn="dawn of day 2").status_code == 409
    game.undo()
    assert "<form" not in phone_of(page, "odo").get().text


def test_a_link_enters_its_own_characters_face_once(given):
    game = given(PAIR)
    page = open_page(game.path)
    page.post("call", turn=DUSK)
    mara = phone_of(page, "mara")
    assert "d10 +1 Aspect vs 8" in words(mara.get(), 'id="rolling"')
    assert "Give a number from 1 to 10" in words(enter(mara, 11))
    assert [enter(mara, 9, who="Odo", name="Odo").status_code for _ in range(2)] == [200, 200]
    assert "has its face already: 9" in words(enter(mara, 10))
    page.post("turn", roll="1:Odo:check=10", checked="on")
    made = [(roll["character"], roll["face"], roll.get("by")) for roll in game.rolls(all=True)]
    assert made == [("Mara", 9, "player"), ("Odo", 10, None)]


def test_a_face_that_was_drawn_early_is_not_shown_before_its_roll_is_called_for(given):
    game = given(f"{PAIR}; dice journal --who Mara")
    page = open_page(game.path)
    before = all_that_can_be_fetched(page)
    game.refuses("dusk", "needs 1 face")
    assert len(game.rolls(all=True)) == 1
    assert all_that_can_be_fetched(page) == before


def test_the_map_shows_only_where_the_party_has_been(given):
    game = given("add Mara hp=8; hex 0101 none --name Ford; hex 0505 high --name Lair; travel 0101")
    phone = phone_of(open_page(game.path))
    assert 'href="map"' in phone.get("past").text
    assert ("Ford" in phone.get("map").text, "Lair" in phone.get("map").text) == (True, False)


def test_a_typed_face_is_marked_and_one_that_ague_rolled_is_not(given):
    game = given(
        "add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; travel high; dice journal --who Odo"
    )
    game.dusk(roll=["Mara:check=9"])
    shown = words(phone_of(open_page(game.path)).get("day?n=1"))
    assert "9, typed in Mara" in shown and shown.count(", typed in") == 1


def test_six_phones_at_once_lose_nothing(given):
    faces = {"ada": 5, "bo": 6, "cy": 7, "di": 8, "ed": 9, "fen": 10}
    game = given("".join(f"add {name} hp=8 aspect=0; " for name in faces) + "travel high")
    page = open_page(game.path)
    page.post("call", turn=DUSK)
    with ThreadPoolExecutor(len(faces)) as phones:
        sent = list(phones.map(lambda name: enter(phone_of(page, name), faces[name]), faces))
    page.post("turn", checked="on")
    assert {answer.status_code for answer in sent} == {200}
    assert {roll["character"]: roll["face"] for roll in game.rolls()} == faces
