import gc
import os
import shutil

import pytest
from hypothesis import settings

from journal.api import Campaign
from tests.support.game import Game
from tests.support.shell import run_ague

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("AGUE_FUZZ", "150")),
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # replays make many short-lived objects, and few cycles


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", f"{tmp_path}-state")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AGUE_CAMPAIGN", raising=False)


@pytest.fixture
def given():
    """Plays a script in a new campaign with table dice."""
    return Game.given


@pytest.fixture
def ague():
    return run_ague


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "sallow.ague"
    return Campaign.demo(path, now=_evening).path


@pytest.fixture
def demo(demo_file):
    shutil.copy(demo_file, "sallow.ague")
    return Campaign("sallow.ague", now=_evening)


def _evening():
    return "2027-01-01T20:00:00Z"
