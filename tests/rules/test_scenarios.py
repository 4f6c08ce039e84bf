"""Whole campaigns, against the results of a separate model of the rules."""

import json

import pytest

from tests.support.game import FIXTURES

ORDER = (
    "name",
    "day",
    "character",
    "roll",
    "disease",
    "wound",
    "began",
    "label",
    "ended",
    "ended_by",
    "peak_stage",
)


def assert_matches(expected, found, where):
    """Keys that are not expected do not matter, bar those of effects, nor does a list's order."""
    if isinstance(expected, dict) and not where.endswith("effects"):
        for key, value in expected.items():
            assert_matches(value, found[key], f"{where}.{key}")
    elif isinstance(expected, list):
        keys = [key for key in ORDER if all(isinstance(i, dict) and key in i for i in expected)]

        def identity(item):
            return [str(item.get(key)) for key in keys] if isinstance(item, dict) else [item]

        assert len(found) == len(expected), where
        for pair in zip(sorted(expected, key=identity), sorted(found, key=identity), strict=True):
            assert_matches(*pair, f"{where}{identity(pair[0])}")
    else:
        assert found == expected, where


@pytest.mark.parametrize(
    "folder", sorted((FIXTURES / "scenarios").iterdir()), ids=lambda path: path.name
)
def test_scenario(ague, folder):
    sheet = ["--rolls", folder / "rolls.csv"]
    assert ague(f"new game --dice table {(folder / 'new').read_text()}").code == 0
    assert ague(["run", folder / "script", *sheet]).code == 0
    if (folder / "correction").exists():
        line = (folder / "correction").read_text(encoding="utf-8")
        if (folder / "correction.csv").exists():  # it renumbers the days
            sheet = ["--rolls", folder / "correction.csv"]
        assert ague(["run", "-", "--yes", *sheet], stdin=line).code == 0
    for view, expected in json.loads(
        (folder / "expected.json").read_text(encoding="utf-8")
    ).items():
        assert_matches(expected, ague([view, "--json"]).json, view)
    assert ague("verify").code == 0
