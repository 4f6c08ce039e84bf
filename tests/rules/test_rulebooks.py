"""A GM's own rulebooks, and pasted stat blocks."""

import ast
from pathlib import Path

import pytest

import journal
from journal.api import Refused, rulebooks
from journal.files import statblocks

JUNGLE = """
extends = "fever"
[places.high]
target = 9
terrain = ["green hell"]
"""


def faults_of(text):
    Path("bad.toml").write_text(text)
    with pytest.raises(Refused) as caught:
        rulebooks.check("bad.toml")
    return caught.value.faults or [caught.value.message]


def test_a_reskin_takes_its_parents_place_and_the_campaign_keeps_its_copy(given):
    Path("jungle.toml").write_text(JUNGLE)
    game = given("add Mara hp=5 aspect=0; rules add jungle.toml", survivor_bonus=1)
    Path("jungle.toml").unlink()
    game.when("travel green hell; dusk", "check=9")
    assert (game.status()["rules"], game.last_roll()["target"]) == (["jungle"], 9)
    assert game.verify()["ok"]


def test_every_fault_is_reported_in_one_run():
    found = faults_of("""
[diseases.chill]
traget = 12
onset = "soonish"
check.die = "101d6"
check.bands = [{ result = "failure", most = -2 }, { result = "success", least = 0 }]
stages = [{ like = 4 }, { enter = [{ do = "lose" }] }]
[diseases.other]
stages = [{}]
""")
    expected = [
        ("line 3", "diseases.chill.traget", "did you mean target"),
        ("line 4", "diseases.chill.onset", 'found "soonish"'),
        ("line 5", "check.die", "1 to 100 dice"),
        ("line 6", "check.bands", "gap"),
        ("line 7", "stages.1.like", 'found "4"'),
        ("line 7", "stages.2.enter.1", "amount"),
        ("diseases.other.catch.exposure.target", "a target"),
    ]
    assert len(found) == len(expected)
    for parts in expected:
        assert any(all(part in fault for part in parts) for fault in found), parts


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ('extends = ["fever", "diseases"]', "extends"),
        ('extends = "fever"\noptions.x.sets = ["diseases.fever.nope"]', "options.x.sets"),
        ('extends = "fever"\nplaces.low.terrain = ["marsh"]', "terrain"),
        ('extends = "fever"\ndiseases.fever.course.rulings = ["nope"]', "rulings"),
        (
            'extends = "fever"\ndiseases.fever.catch.check.failure = [{ do = "infect", stage = 7 }]',
            "catch",
        ),
        (
            'extends = "fever"\ndiseases.fever.symptom = "x"\ndiseases.fever.check.naturals.25 = "worse"',
            "naturals",
        ),
    ],
)
def test_what_cannot_be_played_is_a_fault(text, key):
    assert f"{key}: expected" in faults_of(text)[-1]


@pytest.mark.parametrize(
    "paste",
    [
        "Fever (disease) {0}",
        "Rot (disease) {0}\nRot (disease) {0}",
        "Rot (disease) {0} Pox (disease) {0}",
    ],
)
def test_an_import_replaces_and_merges_nothing_by_accident(given, paste):
    Path("paste.txt").write_text(
        paste.format("Saving Throw DC 9 Fortitude; Stage 1 fatigued (1 day)")
    )
    given().refuses("rules import paste.txt", "name|second")


def test_a_cycle_of_extends_is_named():
    Path("other.toml").write_text('extends = "bad.toml"')
    assert "bad.toml > other.toml > bad.toml" in faults_of('extends = "other.toml"')[0]


@pytest.mark.parametrize(
    "onset", ["Instant", "3 days", "1+ week", "1d4 hours", "2d6+1 Rounds", "8h"]
)
def test_durations_read(onset):
    Path("ok.toml").write_text(f'[diseases.a]\ntarget = 1\nonset = "{onset}"\nstages = [{{}}]')
    assert f"Onset: {onset}" in rulebooks.check("ok.toml")["diseases"]["a"]


@pytest.mark.parametrize("name", rulebooks.names())
def test_a_copy_is_the_same_rulebook(name):
    rulebooks.copy(name, "copy.toml")
    assert rulebooks.check("copy.toml") == rulebooks.check(name)


def test_roll_under_with_a_rolled_duration_and_a_flat_chance(given):
    Path("old.toml").write_text("""
[diseases.rot]
check = { die = "d100", under = true, stat = "toughness" }
target = 20
longest = "1d10 days"
stages = [{}]
[diseases.lice]
check = { die = "d6" }
target = 2
stages = [{}]
""")
    game = given("add Mara toughness=30", "old.toml")
    game.when(
        "expose Mara rot; expose Mara rot; expose Mara lice",
        "catch/rot=50",
        "catch/rot=51",
        "duration/rot=2",
        "catch/lice=1",
    )
    assert game.stages() == {"rot": 1, "lice": 1}
    game.when("day 2")
    assert (game.stages(), game.verify()["ok"]) == ({"lice": 1}, True)


def test_the_schema_describes_every_table():
    schema = rulebooks.schema()
    assert {"Disease", "Stage", "Action", "Check"} <= set(schema["$defs"])
    assert "required" not in schema["$defs"]["Disease"]


def test_the_engine_names_no_disease():
    names = {name for book in rulebooks.shipped() for name in book["diseases"]}
    for layer in ("rules", "aggregates", "events", "store", "play"):
        for path in (Path(journal.__file__).parent / layer).glob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            texts = [
                n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)
            ]
            assert not [name for name in names for text in texts if name in text], path


@pytest.mark.parametrize(
    "pasted",
    [
        "Mire Lung (Disease, Virulent) It can't be cured below stage 1. Saving Throw DC 19 Fortitude; Onset 1d4 hours; "
        "Stage 1 sickened 1 (1 day), Stage 2 as stage 1; Stage 3 2d6 void damage and coughs up newts (1 week); Stage 4 dead",
        "**Mire Lung** ([disease](/t?id=1), virulent); **Saving Throw** DC 19 Fortitude; **Onset** 1d4 hours; **Stage 1** "
        "sickened 1 (1 day); **Stage 2** as stage 1; **Stage 3** 2d6 void damage and coughs up newts (1 week); **Stage 4** dead.",
        "MIRE LUNG DISEASE 4\nDISEASE VIRULENT\nA wet cough.\nSaving Throw DC 19 Fortitude; Onset 1d4\nhours; Stage 1 sickened 1\n"
        "(1 day); Stage 2 as\nstage 1; Stage 3 2d6 void damage and coughs\nup newts (1 week);\nStage 4 The creature dies",
    ],
)
def test_a_stat_block_reads_however_it_was_copied(pasted):
    first, second = statblocks.read(
        f"{pasted}\n{pasted.replace('Mire', 'Bog').replace('MIRE', 'BOG')}", "paste"
    )
    disease = first.book["diseases"]["mire-lung"]
    assert (first.dc, first.virulent, disease["onset"], second.name) == (
        19,
        True,
        "1d4 hours",
        "bog-lung",
    )
    assert [stage["effects"] for stage in disease["stages"]] == [
        {"sickened": 1},
        {"sickened": 1},
        {},
        {},
    ]
    assert [[a["do"] for a in stage["enter"]] for stage in disease["stages"]] == [
        [],
        [],
        ["lose"],
        ["kill"],
    ]
    assert "newts" in disease["stages"][2]["note"]
    assert first.assumed == ["Stage 2 gives no interval, so it lasts 1 day."]


@pytest.mark.parametrize(
    "effect",
    [
        "1d6 persistent bleed damage",
        "1d6 fire damage every hour",
        "dies if it fails again",
        "dies in 1d4 days",
        "death throes",
        "dead tissue spreads",
        "1d4 rounds",
        "if it runs, it takes 2d6 damage and is dead",
    ],
)
def test_a_maybe_stays_a_reminder(effect):
    (block,) = statblocks.read(
        f"X (disease) Saving Throw DC 9 Fortitude; Stage 1 {effect} (1 day)", "paste"
    )
    stage = block.book["diseases"]["x"]["stages"][0]
    assert (stage["enter"], stage["note"]) == ([], effect)


def test_import_prints_its_summary_and_adopts_nothing_from_a_bad_paste(ague):
    ague("new game --rules pf2e")
    good = "Wet Ear (disease) Saving Throw DC 17 Fortitude; Stage 1 deafened (1 day)\n\n"
    refused = ague("rules import -", stdin=good + "Dry Eye (disease) Stage 1 blinded (1 day)")
    assert (refused.code, "line 3" in refused.err, len(ague("rules show --json").json)) == (
        1,
        True,
        1,
    )
    (read,) = ague("rules import - --json", stdin=good).json["diseases"]
    assert [read[key] for key in ("name", "dc", "stages", "virulent")] == ["wet-ear", 17, 1, False]
