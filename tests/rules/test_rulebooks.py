"""A GM's own rulebooks."""

import ast
import re
from pathlib import Path

import pytest

import journal
from journal.api import Refused, rulebooks
from journal.dice import notation
from tests.support.game import FAULTS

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
    ("line", "key"),
    [
        ("diseases.fever.worsens_every = true", "worsens_every"),
        ("places.high.target = true", "places.high.target"),
        ("camp.measures.netting = false", "netting"),
        ("diseases.a = { target = 1, stages = [{ effects = { rolls = true } }] }", "effects.rolls"),
        ('diseases.fever.care.dose = [{ do = "lose", amount = true }]', "amount"),
        ("diseases.fever.note = true", "note"),
    ],
)
def test_true_is_no_number_and_no_word(line, key):
    (fault,) = faults_of(f'extends = "fever"\n{line}')
    assert re.fullmatch(rf'line 2, .*{key}: expected .*; found "(true|false)"', fault)


def test_a_templates_fault_is_told_once_whether_or_not_it_is_used():
    found = faults_of("""
[templates.spare]
onset = "soonish"
[templates.base]
traget = 3
target = 3
stages = [{}]
[diseases]
a.like = "base"
b.like = "base"
""")
    assert [fault.split(":")[0] for fault in found] == [
        "line 3, templates.spare.onset",
        "line 5, templates.base.traget",
    ]


def test_an_unused_template_must_make_sense_but_need_not_be_whole():
    (fault,) = faults_of("""
[templates.spare]
check.naturals.25 = "worse"
course.failure = [{ do = "shift", by = 1 }]
catch.bite.failure = [{ do = "infect", stage = 3 }]
""")
    assert fault.startswith("line 3, templates.spare.check.naturals: expected a face of the d20")


def test_a_parents_faults_are_filed_under_the_parent():
    Path("grandparent.toml").write_text('\n\n\n[diseases.a]\nonset = "soonish"\nlongest = "ages"')
    Path("parent.toml").write_text('extends = "grandparent.toml"\norder = "first"')
    found = faults_of(
        'extends = "parent.toml"\n[diseases.a]\nstages = [{}]\nlongest = "1 day"\ntarget = "high"'
    )
    assert [fault.split(":")[0] for fault in found] == [
        "line 5, diseases.a.target",
        "parent.toml, line 2, order",
        "grandparent.toml, line 5, diseases.a.onset",
    ]


@pytest.mark.parametrize(
    ("written", "plus"), [("1d4 + -1", -1), ("1d4+-1", -1), ("1D4 − 1", -1), ("1d4 - -1", 1)]
)
def test_an_amount_may_add_a_negative_number(written, plus):
    assert notation.amount(written) == (1, 4, plus)


def test_such_an_amount_is_played(given):
    Path("book.toml").write_bytes((FAULTS / "rulebook-plus-minus.toml").read_bytes())
    game = given("add Mara hp=9 con=0", "book.toml")
    game.when("expose Mara x", "catch/x=2", "hp/x=3")
    assert game.card()["hp"] == 7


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
