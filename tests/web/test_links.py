"""Starting the page: its port, and the links that last."""

import os
import re
import socket
import stat
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import segno
from starlette.testclient import TestClient

from journal.api import Campaign, Refused
from journal.cli.server import qr_code
from journal.web import server
from journal.web.app import application
from journal.web.site import Tokens, tokens_file
from tests.support.page import HOME, Page, open_page, phone_of, serving, site_for
from tests.web.forms import form_in


@pytest.fixture
def start(monkeypatch):
    """Does all but serve, and gives the links without their host and port."""
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda *_: None)

    def started(path, **settings):
        given = []
        server.serve(Path(path), server.Settings(**{"port": 0} | settings), given.append)
        (links,) = given
        named = {"gm": links.gm, "table": links.players, **links.characters}
        return {name: urlsplit(link).path for name, link in named.items()} | {
            "lasting": links.lasting
        }

    return started


def unchanged(before, after):
    return {name for name in before if name != "lasting" and before[name] in after.values()}


def test_the_command_prints_a_link_for_each_character(demo):
    with serving() as links:
        assert list(links["characters"]) == ["Mara", "Odo", "Brún", "Ysolde", "Kit"]
        assert "· Brún</title>" in Page(links["characters"]["Brún"]).get().text


def test_the_players_links_last_until_new_ones_are_asked_for(given, start):
    game = given("add Mara hp=8; add Odo hp=8")
    first = start(game.path)
    game.run_text("rename Mara Maren\nadd Mara hp=3")
    moved = game.path.rename("elsewhere.ague")
    second = start(moved)
    assert unchanged(first, second) == {"table", "Mara", "Odo"}
    assert first["Mara"] == second["Maren"] != second["Mara"]
    third = start(moved, new_links=True)
    assert unchanged(second, third) == set()
    assert unchanged(third, start(moved)) == {"table", "Maren", "Mara", "Odo"}


def test_no_two_campaigns_share_a_link(given, start):
    assert unchanged(*(start(given("add Mara hp=8").path) for _ in range(2))) == set()


def test_the_tokens_are_private_and_leave_the_campaign_and_its_folder_alone(given, start):
    game = given("add Mara hp=8")
    before = game.path.read_bytes()
    start(game.path)
    assert (os.listdir(), game.path.read_bytes()) == ([game.path.name], before)
    assert stat.S_IMODE(tokens_file(game.identity()).stat().st_mode) == 0o600


def test_links_given_out_before_the_campaign_was_made_last_too(start):
    site = site_for(None)
    site.tokens = Tokens()
    site.open(Campaign.new("made.ague").path)
    assert start("made.ague")["table"] == site.players_root


def test_without_a_state_folder_it_serves_and_says_that_the_links_will_end(
    given, start, monkeypatch
):
    game = given()
    monkeypatch.setenv("XDG_STATE_HOME", str(game.path.resolve()))
    assert start(game.path)["lasting"] is False


def test_a_busy_port_ends_no_links(given, start):
    game = given()
    first = start(game.path)
    with socket.create_server(("127.0.0.1", 0)) as rival, pytest.raises(Refused, match="using it"):
        start(game.path, port=rival.getsockname()[1], new_links=True)
    assert start(game.path)["table"] == first["table"]


@pytest.mark.parametrize(("share", "address"), [(False, "127.0.0.1"), (True, "0.0.0.0")])
def test_it_listens_on_the_loopback_address_unless_shared(monkeypatch, share, address):
    def refuse_as_windows_does(where):
        assert where == (address, 0)
        raise OSError(10048, "Unknown error")

    monkeypatch.setattr(server.socket, "create_server", refuse_as_windows_does)
    with pytest.raises(Refused, match="another program is using it"):
        server.serve(None, server.Settings(0, share), print)


def test_the_screen_lets_phones_in_without_a_restart(given, monkeypatch):
    monkeypatch.setattr(server, "lan_address", lambda: "127.0.0.2")  # this machine's, too
    site = site_for(given("add Mara hp=8").path)
    page, started = Page(HOME + site.gm_root, TestClient(app := application(site))), []
    make = server._server
    monkeypatch.setattr(server, "_server", lambda app: started.append(make(app)) or started[0])
    with socket.create_server(("127.0.0.1", 0)) as first:
        port = first.getsockname()[1]
        site.listen_on_network = lambda: server._listen_on_network(app, port)
        assert "Let phones" in page.get("links").text
        for _ in range(2):
            assert "Let phones" not in page.post("share", then="links").text
        link = site.character_links()["Mara"]
        try:
            assert link.startswith(f"http://127.0.0.2:{port}/")
            assert "· Mara</title>" in Page(link).get().text
        finally:
            started[0].should_exit = True


def test_with_no_network_the_screen_says_so_and_stays_unshared(given, monkeypatch):
    monkeypatch.setattr(server, "lan_address", lambda: "127.0.0.1")
    site = site_for(given().path)
    site.listen_on_network = lambda: server._listen_on_network(None, 0)
    answer = Page(HOME + site.gm_root, TestClient(application(site))).post("share")
    assert ("on no network" in answer.text, site.shared) == (True, False)


def test_the_screen_ends_the_links_once_and_the_new_ones_last(given, start):
    game = given("add Mara hp=8")
    page = open_page(game.path)
    form = form_in(page, page.get("links"))
    new, again = (re.search(r"/players/[\w-]+/", form.send().text)[0] for _ in range(2))
    assert new == again == start(game.path)["table"]
    assert page.client.get(HOME + new).status_code == 200
    assert [phone_of(page, who).get().status_code for who in (None, "mara")] == [403, 403]


def test_the_terminals_code_is_dark_on_light_whatever_its_theme():
    link = "http://192.168.1.9:8642/players/abc/"
    dark = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}
    rows = []
    for line in qr_code(link):
        cells = re.fullmatch(r"\x1b\[38;5;231;48;5;16m(.+)\x1b\[0m", line)[1]
        rows += zip(*(dark[cell] for cell in cells), strict=True)
    wanted = list(segno.make(link).matrix_iter())
    assert rows[: len(wanted)] == wanted


def test_the_gms_screen_shows_one_characters_code_at_a_time(demo):
    shown = open_page(demo.path).get("links?who=Odo").text
    link = site_for(demo.path).character_links()["Odo"]
    assert set(re.findall(r'http://[^"<]+/character/[^"<]+', shown)) == {link}
    assert 'alt="QR code of the link for Odo"' in shown
