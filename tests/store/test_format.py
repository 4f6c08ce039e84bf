"""A campaign of format 1 opens, whole, in every release. Its file is never made again."""

import shutil

import pytest

from journal.api import Campaign
from journal.events.catalogue import CLASSES
from tests.support.game import FIXTURES, sql

FROZEN = FIXTURES / "format-1"


@pytest.fixture
def campaign():
    return Campaign(shutil.copy(FROZEN / "campaign.ague", "."))


def test_it_uses_every_kind_of_event(campaign):
    topics = {topic for (topic,) in sql(campaign, "SELECT topic FROM stored_events")}
    assert topics == {topic for topic in CLASSES if topic.endswith(".1")}


@pytest.mark.parametrize(
    ("form", "ending"), [("jsonl", "jsonl"), ("csv", "csv"), ("md", "md"), ("script", "txt")]
)
def test_it_verifies_and_exports_the_same(campaign, form, ending):
    assert campaign.verify((FROZEN / "export.md").read_text(encoding="utf-8"))["ok"]
    assert campaign.export(form)["content"].encode() == (FROZEN / f"export.{ending}").read_bytes()


def test_it_can_be_played_on_corrected_and_restored(campaign):
    campaign.day(2)
    campaign.note("Later", on=1, why="x", yes=True)
    assert campaign.verify()["ok"]
    assert Campaign.restore(FROZEN / "export.jsonl", "again.ague").verify()["ok"]
