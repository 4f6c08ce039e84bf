"""Who may reach the page, and what the players' link can see."""

import re

import pytest

from journal.web import server
from tests.support.game import game_of
from tests.support.page import HOME, Page, open_page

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
    "download?format=md&secrets",
    "pulse",
]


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


def test_only_a_shared_page_answers_to_a_network_address(demo):
    header = {"host": "192.168.1.9:8642"}
    assert open_page(demo.path).get(headers=header).status_code == 403
    assert open_page(demo.path, shared=True).get(headers=header).status_code == 200


@pytest.mark.parametrize(("share", "address"), [(False, "127.0.0.1"), (True, "0.0.0.0")])
def test_it_listens_on_the_loopback_address_unless_shared(monkeypatch, share, address):
    def refuse(where):
        assert where == (address, 0)
        raise OSError(98, "in use")

    monkeypatch.setattr(server.socket, "create_server", refuse)
    pytest.raises(server.Refused, server.serve, None, 0, share, False, print)
