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


def cut_to(shape, found):
    """`found` with only the keys that `shape` has, and its lists in one order."""
    if isinstance(shape, list) and shape and isinstance(shape[0], dict):
        widest = {key: max((item[key] for item in shape), key=bool) for key in shape[0]}
        items = [cut_to(widest, item) for item in found]
        return sorted(items, key=lambda item: [str(item.get(key)) for key in ORDER])
    if isinstance(shape, dict):
        return {
            key: found[key] if key == "effects" else cut_to(shape[key], found[key]) for key in shape
        }
    return sorted(found) if isinstance(shape, list) and shape else found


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
        assert cut_to(expected, ague([view, "--json"]).json) == cut_to(expected, expected)
    assert ague("verify").code == 0
