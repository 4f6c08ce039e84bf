"""Files as people really save them."""

import io
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from journal.api import Refused

CLEAN = 'name,hp,aspect,skills\nBrún,8,1,"heal, swim"\nZoë,6,-1,\n'
PARTY = [
    ("Brún", {"hp": 8, "max_hp": 8, "aspect": 1}, ["heal", "swim"]),
    ("Zoë", {"hp": 6, "max_hp": 6, "aspect": -1}, []),
]


def workbook(*rows):
    book, data = Workbook(), io.BytesIO()
    book.active.append(["Notes on the first sheet"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data)
    return data.getvalue()


SAVED = {
    "clean": CLEAN.encode(),
    "excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "mac": CLEAN.replace("\n", "\r").encode("mac_roman"),
    "unicode text": "name\thp\taspect\tskills\nBrún\t8\t1\theal;swim\nZoë\t6\t-1\t\n".encode(
        "utf-16"
    ),
    "semicolons": '"Name";"HP";"Aspect";"Skills"\n"Brún";"8,0";"+1";"heal, swim"\n"Zoë";"6";"-1";""\n'.encode(),
    "untidy": "Character\n\n NAME , Hp,Player,ASPECT ,Skills,Player\n\n Brún ,8.0,Jo,+1,Heal/Swim\n,,,\nZoë,6,,−1\n".encode(),
    "workbook": workbook(
        ["The party"],
        [],
        ["Name", "HP", "Aspect", "Skills"],
        ["Brún", 8.0, "+1", "heal, swim"],
        [],
        ["Zoë", 6, -1],
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_party_reads_the_same_however_it_was_saved(given, how):
    Path("party").write_bytes(SAVED[how])
    game = given()
    done = game.import_party("party")
    assert [(c["name"], c["stats"], c["skills"]) for c in game.status()["characters"]] == PARTY
    assert done["notices"] == ["party: skipped the columns Player."] * (how == "untidy")
    game.undo()
    assert game.status()["characters"] == []


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (
            "Party\nname,hp\nA,eight\nB,3\n,4\nb,1.5\nC,1,000\nD,-1\n",
            ["line 3", "line 5", "line 6", "line 6", "line 7", "line 8"],
        ),
        ('name,hp,notes\nA,8,"6 ft\nB,7,x\n', ["line 2"]),
    ],
)
def test_every_bad_row_is_reported_and_nothing_is_imported(given, content, lines):
    Path("party.csv").write_text(content)
    game = given()
    with pytest.raises(Refused) as caught:
        game.import_party("party.csv")
    assert [
        fault.removeprefix("party.csv, ").split(":")[0]
        for fault in caught.value.faults or [caught.value.message]
    ] == lines
    assert game.about()["entry"] == 1


@pytest.mark.parametrize(
    "content",
    [
        b"Hex;Terrain;Name\n910;Fen;Eelmere\n0911;high;\n",
        workbook(["hex", "miasma", "name"], [910.0, "fen", "Eelmere"]),
    ],
)
def test_travel_finds_a_hex_that_lost_its_leading_zero(given, content):
    Path("map").write_bytes(content)
    status = given("import map map; travel 0910").status()
    assert (status["miasma"], status["place"]) == ("moderate", "Eelmere")


def test_a_row_of_totals_is_nobody(given):
    Path("party.csv").write_text("```\nname,hp\nA,3\nB,4\nTotal,7\n```\n")
    game = given()
    assert game.import_party("party.csv")["notices"] == ["party.csv: skipped the totals on line 5."]
    assert len(game.status()["characters"]) == 2


def test_a_map_reports_unknown_terrain_and_clashes(given):
    Path("map.csv").write_text("hex,terrain\n0101,marhs\n0102,fen\n102,upland\n")
    given().refuses("import map map.csv", r"(?s)line 2.*Did you mean marsh.*line 4.*line 3")


def test_scripts_and_rulebooks_survive_notepad(given):
    Path("book.toml").write_bytes(
        'extends = "fever"\r\nplaces.high.terrain = ["forêt"]\r\n'.encode("utf-8-sig")
    )
    Path("script.txt").write_bytes(
        "rules add book.toml\r\nadd Brún hp=3 # a comment\r\ntravel forêt\r\n".encode("utf-16")
    )
    game = given()
    game.run("script.txt")
    assert (game.card("Brún")["miasma"], game.card("Brún")["hp"]) == ("high", 3)


def test_a_workbook_is_limited_by_its_unpacked_size(given):
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("xl/sharedStrings.xml", b" " * 51_000_000)
    given().refuses("import party bomb.xlsx", "50 MB")


@pytest.mark.parametrize("content", [b"", b"PK\3\4junk", bytes(range(256)), b"name,hp\n"])
def test_what_is_no_table_is_refused(given, content):
    Path("party").write_bytes(content)
    given().refuses("import party party", "party")
