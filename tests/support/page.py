"""The page, served by the real command on the loopback address."""

import json
import re
import subprocess
from contextlib import contextmanager

import httpx
from starlette.testclient import TestClient

from journal.api import Campaign
from journal.web import app
from journal.web.site import Site, Tokens, save_tokens, tokens_file
from tests.support.shell import AGUE

HOME = "http://127.0.0.1:8642"
TOKENS = Tokens(b"a secret for tests".ljust(32))


@contextmanager
def serving(*options):
    words = [*AGUE, "serve", "--port", "0", "--no-open", "--json", *options]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()


class Page:
    """A browser without script: it reads the table, then posts its form."""

    def __init__(self, root, client=None):
        self.root, self.client = root, client or httpx.Client(trust_env=False, timeout=60)

    def get(self, path="", **options):
        return self.client.get(self.root + path, **options)

    def expect(self):
        return re.search(r'name="expect" value="([\w-]+)"', self.get().text)[1]

    def post(self, path, headers=None, **fields):
        fields = fields if "expect" in fields else {**fields, "expect": self.expect()}
        return self.client.post(
            self.root + path, data=fields, headers=headers, follow_redirects=True
        )


def site_for(path, shared=False):
    identity = path and Campaign(path).identity()
    return Site(path, identity, "gm-token", TOKENS, shared, HOME, lambda: HOME)


def application_for(path, shared=False):
    return app.application(site_for(path, shared))


def open_page(path, shared=False):
    """The GM's screen in this process, with no socket."""
    return Page(f"{HOME}/gm/gm-token/", TestClient(application_for(path, shared)))


def players_root(who=None):
    """The whole table's link, or that of the character with this ID."""
    return f"/character/{TOKENS.character(who)}/" if who else f"/players/{TOKENS.players}/"


def phone_of(page, who=None):
    """A players' link to the same server as the GM's `page`."""
    return Page(HOME + players_root(who), page.client)


def tokens_kept_for(path):
    """Puts the tests' links in the state folder, as a real start would."""
    save_tokens(tokens_file(Campaign(path).identity()), TOKENS)
