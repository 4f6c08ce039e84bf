"""The page's guards and forms, without a browser."""

import html
import os
import re
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from journal.api import Campaign
from journal.commands.catalogue import GROUP_OF
from journal.web import app, forms, server
from journal.web.site import Site
from tests.support.game import game_of
from tests.support.page import Page

HOME = "http://127.0.0.1:8642"


def open_page(path, shared=False):
    site = Site(path, "gm-token", "players-token", shared, f"{HOME}/players/players-token/")
    return Page(f"{HOME}/gm/gm-token/", TestClient(app.application(site)))


@pytest.fixture
def page(demo):
    return open_page(demo.path)


VIEWS = [
    "",
    "past?q=bell",
    "day?n=17",
    "replay?session=2&at=3",
    "replay?session=1&as-played",
    "roll?id=3:Mara:check",
    "change?id=92&day=4",
    "why?who=Odo",
    "audit",
    "odds?where=high&days=3&camp=netting",
    "chronicle",
    "chronicle?format=md&secrets",
    "pulse",
]


def test_every_view_shows_and_none_writes(page, demo):
    demo.dice("table")
    before = demo.path.read_bytes()
    deeds = [f"deed?command={name}&who=Kit" for name in GROUP_OF if name not in forms.READ_FILES]
    for view in VIEWS + deeds:
        assert page.get(view).status_code == 200, view
    assert "<title>Day 23 · The Sallow Expedition</title>" in page.get().text
    assert demo.path.read_bytes() == before


@pytest.mark.parametrize(
    "view",
    [
        "day?n=99",
        "roll?id=x",
        "why?who=",
        "deed?command=run",
        "odds?where=x&days=1",
        "change?id=1&day=0",
        "replay?session=9",
    ],
)
def test_a_bad_address_gets_a_sentence(page, view):
    response = page.get(view)
    assert (response.status_code, 'role="alert"' in response.text) == (400, True)


@pytest.mark.parametrize(
    "root", ["/", "/gm/", "/gm/players-token/", "/players/gm-token/", "/gm/gm-tokem/"]
)
def test_without_its_token_nothing_shows(page, root):
    response = page.client.get(HOME + root)
    assert (response.status_code, "Sallow" in response.text) == (403, False)


def test_the_players_token_writes_nothing_and_sees_no_secret(page, demo):
    players, before, entry = (
        Page(f"{HOME}/players/players-token/", page.client),
        game_of(demo),
        page.expect(),
    )
    for view in [*VIEWS, "?players=false", "%2e%2e/%2e%2e/gm/"]:
        assert not re.search("rashes|abbot|gm-token", players.get(view).text), view
    for path in ("", "do", "turn", "new"):
        assert players.post(path, command="undo", expect=entry).status_code == 403
    assert ("Kit" in players.get().text, game_of(demo)) == (True, before)


def test_a_secret_deed_leaves_the_players_page_as_it_was(page, demo):
    players = Page(f"{HOME}/players/players-token/", page.client)
    before = players.get().text
    page.post("do", command="infect", who="Brún", disease="rashes", why="x", secret="on")
    assert (players.get().text, len(demo.history("Brún"))) == (before, 2)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:9"},
        {"host": "evil.example:8642"},
    ],
)
def test_another_site_can_neither_post_nor_read(demo, headers, shared):
    page = open_page(demo.path, shared)
    assert page.get(headers=headers).status_code == page.post("turn", headers).status_code == 403


def test_only_a_shared_page_answers_to_a_network_address_and_shows_its_code(demo):
    header = {"host": "192.168.1.9:8642"}
    assert open_page(demo.path).get(headers=header).status_code == 403
    assert 'alt="QR code' in open_page(demo.path, shared=True).get("?share", headers=header).text


@pytest.mark.parametrize(("share", "address"), [(False, "127.0.0.1"), (True, "0.0.0.0")])
def test_it_listens_on_the_loopback_address_unless_shared(monkeypatch, share, address):
    def refuse(where):
        assert where == (address, 0)
        raise OSError(98, "in use")

    monkeypatch.setattr(server.socket, "create_server", refuse)
    pytest.raises(server.Refused, server.serve, None, 0, share, False, print)


def test_a_form_sent_twice_plays_once_and_shows_the_present(page, demo):
    entry = page.expect()
    first, second = (page.post("turn", expect=entry, camp="netting") for _ in range(2))
    assert (first.status_code, second.status_code, "Day 23, night" in second.text) == (
        200,
        409,
        True,
    )
    assert page.post("turn", expect="").status_code == 409
    assert demo.status()["phase"] == "night"


def test_a_correction_is_previewed_before_anything_is_written(page, demo):
    before = game_of(demo)
    asked = page.post("do", command="bless", who="Odo", on="9", why="She came back")
    assert ("Odo's death on day 20 is in doubt" in html.unescape(asked.text), game_of(demo)) == (
        True,
        before,
    )
    assert (
        "The dice, please"
        in page.post("do", command="bless", who="Odo", on="9", why="x", yes="on").text
    )


def submit(page, shown, **more):
    """Posts the last form of a page, with its hidden fields."""
    form = shown.text.rpartition("<form")[2]
    fields = {}
    for name, value in re.findall(r'type="hidden" name="(.+?)" value="(.*?)"', form):
        fields.setdefault(name, []).append(html.unescape(value))
    return page.post(re.search(r'action=".*/(\w+)"', form)[1], **fields | more)


@pytest.mark.parametrize("command", ["fix-roll", "reroll"])
def test_a_roll_is_changed_from_its_audit(page, demo, command):
    preview = submit(page, page.get("roll?id=1:Mara:check"), command=command, face="9", why="x")
    assert demo.rolls()[0]["face"] == 10
    assert (submit(page, preview).status_code, demo.rolls()[0]["face"]) == (200, 9)


def test_a_refused_amendment_keeps_what_was_typed(page, demo):
    refused = submit(
        page, page.get("change?id=92&day=4"), command="amend", deed="damage Bron 5", why="two bites"
    )
    assert (refused.status_code, 'value="two bites"' in refused.text) == (400, True)
    submit(page, submit(page, refused, id="92", deed="damage Brún 5", why="two bites"))
    assert demo.status()["characters"][2]["hp"] == 10


def test_a_mistyped_face_costs_only_that_face(given):
    game = given("add Mara hp=8 aspect=1; add Odo hp=8 aspect=1; travel low")
    page = open_page(game.path)
    again = submit(page, page.post("do", command="day"), typed=["33", "8"])
    assert ("cannot show" in again.text, again.text.count('name="typed"')) == (True, 1)
    submit(page, again, typed="9")
    assert [roll["face"] for roll in game.rolls()] == [9, 8]


def test_the_page_reads_none_of_the_servers_files(page, demo):
    Path("mine.toml").write_text('extends = "fever"')
    assert page.post("do", command="rules add", rulebook="mine.toml").status_code == 400
    assert page.post("do", command="dusk", rolls="mine.toml").status_code == 200


def test_only_what_applies_is_offered(page):
    offered = set(re.findall(r'aria-label="(\w+ \w+)"', page.get().text))
    assert {"dose Mara", "revive Odo", "heal Brún", "reveal Kit"} <= offered
    assert not {"dose Brún", "damage Odo", "heal Mara", "reveal Mara"} & offered


def test_in_an_empty_folder_it_makes_a_campaign_and_adds_the_party():
    page = open_page(None)
    assert "A new campaign" in page.get().text
    page.post("new", title="../The <b>Fens</b>", rules="fever", dice="table", expect="")
    shown = page.post("do", command="add", name="<script>x</script>", stats="hp=8 aspect=1").text
    assert (os.listdir(), "<script>x" in shown, "<b>Fens" in shown) == (
        ["the-b-fens-b.ague"],
        False,
        False,
    )
    assert Campaign("the-b-fens-b.ague").status()["characters"][0]["hp"] == 8
