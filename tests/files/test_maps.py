"""Maps, from tables, Atlas and Text Mapper."""

import json
from pathlib import Path

import pytest

from journal.errors import Refused, UnknownTerrain
from journal.events.deeds import RulesAdopted
from journal.files import maps, rulebooks
from journal.rules.in_force import Rules
from tests.support.game import FAULTS
from tests.support.workbooks import workbook

RULES = Rules([RulesAdopted(book=rulebooks.load("fever"))])


def read(content, terrain=None):
    Path("map").write_bytes(content.encode() if isinstance(content, str) else content)
    deed, notices = maps.hexes("map", RULES, terrain)
    return list(deed.hexes), notices


@pytest.mark.parametrize(
    ("file", "terrain", "rows"),
    [
        ("map-dotted-hex.csv", {}, [("2.0", "fen", "Eel Flats")]),
        ("map-id-column.csv", {}, [("H+00+01", "marsh", None)]),
        (
            "map-text-mapper.txt",
            {"swamp": "high", "forest": "low"},
            [("0101", "high", None), ("0102", "low", None)],
        ),
        ("map-atlas.json", {"swamp or wetlands": "Fen"}, [("0101", "moderate", "Eel Flats")]),
        (
            "map-atlas-terrain.csv",
            {"Swamp or Wetlands": "high", "*": "none"},
            [("0101", "high", "Eel Flats"), ("0102", "none", None)],
        ),
    ],
)
def test_maps_that_are_easy_to_misread(file, terrain, rows):
    assert read((FAULTS / file).read_bytes(), terrain)[0] == rows


def test_each_unknown_terrain_is_named_once_with_its_count():
    terrains = ["Plains", "marhs", "plains", "fen", None, "Plains"]
    hexes = {f"010{row}": {"terrain": terrain} for row, terrain in enumerate(terrains, 1)}
    with pytest.raises(UnknownTerrain) as caught:
        read(json.dumps({"name": "Fen", "hexes": hexes}))
    assert caught.value.terrains == {"Plains": 3, "marhs": 1}
    assert caught.value.miasmas == ["none", "low", "moderate", "high"]
    assert caught.value.faults == [
        '"Plains": 3 hexes, from hex 0101.',
        '"marhs": 1 hex, from hex 0102. Did you mean marsh?',
    ]


def test_the_answer_for_all_others_leaves_known_and_unexplored_hexes_alone():
    rows, notices = read("hex,terrain\n1,fen\n2,moor\n3,\n4,?", {"*": "none", "heath": "low"})
    assert rows == [("1", "fen", None), ("2", "none", None)]
    assert notices == [
        "map: left 2 hexes with no terrain unexplored.",
        'map has no hex of "heath".',
    ]


def test_the_sheet_with_terrain_is_the_map_whichever_is_open():
    content = workbook(
        [["id", "name"], [1, "Mara"]], [["hex", "terrain"], ["0101", "fen"], ["0102"]]
    )
    assert read(content)[0] == [("0101", "fen", None)]


def test_text_mapper_lines_give_a_terrain_and_a_name():
    rows, _ = read(
        '# Seed: 1\ninclude gnomeyland.txt\nmarsh attributes fill="green"\n0101 dark-grey village marsh "Eel Flats" 20\n'
        '0102 water\n0103 green\n0103 standing swamp\n0104\n0101-0103 river "The Sallow"\n',
        {"water": "low"},
    )
    assert rows == [
        ("0101", "marsh", "Eel Flats"),
        ("0102", "low", None),
        ("0103", "standing swamp", None),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (910, "0000", "0910"),
        (1.1, "00.00", "01.10"),
        (2, "0.0", "2.0"),
        (102, '00"."00', "01.02"),
        (12, '"H"0', "H12"),
        (910.0, "General", "910"),
    ],
)
def test_a_hex_is_read_as_its_cell_shows_it(value, number_format, shown):
    content = workbook([["hex", "terrain"], [value, "fen"]], formats={"A2": number_format})
    assert read(content)[0] == [(shown, "fen", None)]


@pytest.mark.parametrize(
    ("content", "terrain", "cause"),
    [
        (
            "hex,terrain\n0101,marhs\n0102,fen\n102,upland\n",
            {},
            r"(?s)line 4.*line 3.*Did you mean marsh",
        ),
        ("hex,terrain\n0101,moor", {"moor": "hgih"}, "Did you mean high"),
        ("hex,terrain\n0101,", {}, "no hex with a terrain"),
        ("hex,name\n0101,Eelmere", {}, "no column for terrain"),
        ('{"version": 2, "hexes": {}}', {}, "version"),
        ('{"hexes": {"0101": {"terrain": 3}}}', {}, "hex 0101"),
        ('{"months": []}', {}, "not an Atlas map"),
        ('{"hexes": ', {}, "not JSON"),
        ("Dear diary", {}, "no map"),
    ],
)
def test_a_bad_map_is_refused_by_name(content, terrain, cause):
    with pytest.raises(Refused, match=cause):
        read(content, terrain)


@pytest.mark.parametrize("hex", ["910", "910.0"])
def test_travel_finds_a_hex_that_lost_its_leading_zero(given, hex):
    Path("map").write_text(f"ID;Hex;Terrain;Name\n1;{hex};Fen;Eelmere\n2;0911;high;\n")
    status = given("import map map; travel 0910").status()
    assert (status["miasma"], status["place"]) == ("moderate", "Eelmere")


def test_the_command_lists_unknown_terrains_and_takes_answers(ague):
    ague("new game")
    Path("map.txt").write_text("0101 swamp\n0102 swamp\n0103 moor")
    refused = ague("import map map.txt --json")
    assert (refused.code, refused.json["terrains"]) == (1, {"swamp": 2, "moor": 1})
    assert ague("import map map.txt --terrain swamp").code == 2
    assert ague("import map map.txt --terrain swamp=high --terrain '*=none'").code == 0
    ague("travel 0102")
    assert ague("status --json").json["miasma"] == "high"


def test_a_terminal_asks_about_each_terrain_once(ague, monkeypatch):
    ague("new game")
    Path("map.txt").write_text("0101 swamp\n0102 swamp\n0103 moor\n0104 heath")
    monkeypatch.setattr("journal.cli.terminal.interactive", lambda: True)
    asked = ague("import map map.txt", stdin="wet\nh\nall low\n")
    assert (asked.code, asked.err.count("moor (1 hex):"), "heath" in asked.err) == (0, 1, False)
    for hex, miasma in {"0102": "high", "0104": "low"}.items():
        ague(f"travel {hex}")
        assert ague("status --json").json["miasma"] == miasma
