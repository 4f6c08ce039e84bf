"""Whatever the GM is shown untagged, the players may see. A relay gets nothing else."""

import json
import os
import re
import shlex
import shutil
from functools import partial

import pytest

from journal.api import Campaign, NeedsConfirmation, NeedsFaces, Refused
from journal.cli import reports, terminal
from journal.commands import parser
from journal.sentences import is_secret
from tests.history.test_twin import (
    diseases_of,
    is_accepted,
    is_felt,
    is_secret_boost,
    public_line,
    secret_deeds,
    secret_line,
    start,
)
from tests.support import chance
from tests.support.page import open_page

SEEDS = range(24 if os.environ.get("AGUE_SOAK") else 1)
FEVER_AND_DISEASES = 7  # the seed that starts with those books, and no house rule
TAG = "[secret]"
SPENT_BOOST = "It was given in secret."  # which the audit must say, once a public save has used it
NUMBERS = ("id", "entry", "change", "basis", "cover", "seal")


def answer(path, line, **setting):
    """What comes of a line, on a copy of the campaign: a report, a question or a refusal."""
    shutil.copy(path, "copy.ague")
    game = Campaign("copy.ague", **setting)
    try:
        return game.execute(parser.parse(shlex.split(line)))
    except Refused as refusal:
        told = {
            "text": refusal.message,
            "faults": refusal.faults,
            "for_gm": [*refusal.for_gm.faults],
        }
        if not is_secret(refusal.for_gm.message) and not isinstance(refusal, NeedsFaces):
            told["for_gm"].append(refusal.for_gm.message)
        if isinstance(refusal, NeedsFaces):
            told["due"] = refusal.due
        if isinstance(refusal, NeedsConfirmation):
            told["preview"] = refusal.preview
        return told


def facts(value, key=""):
    """Each row and sentence that bears no tag, less its numbers and the rows within it."""
    if isinstance(value, list):
        for one in value:
            yield from facts(one, key)
    elif isinstance(value, dict):
        is_tagged = value.get("secret") or value.get("secret_modifier")
        if not is_tagged and not (
            key in ("typed_before", "typed_over") and value["due"].get("secret")
        ):
            plain = {k: v for k, v in value.items() if not isinstance(v, list | dict)}
            yield from facts(json.dumps({k: plain[k] for k in plain if k not in NUMBERS}), key)
        for name, inner in value.items():
            if name == "deeds":  # which are only the IDs of its scenes
                continue
            if isinstance(inner, list | dict) and (name == "lines" or not is_tagged):
                yield from facts(inner, name)
    elif TAG not in str(value):
        # A secret roll takes an ordinal, and an undo gives its entry's number.
        yield key, re.sub(r"#\d+|, no\. \d+| entry \d+", "", str(value))


def assert_only_tagged_is_withheld(gms, theirs, what):
    withheld = set(facts(gms)) - set(facts(theirs))
    untagged = {fact for fact in withheld if "Tell them: " not in fact[1]}
    assert not untagged, what
    told = json.dumps(theirs).replace(SPENT_BOOST, "")
    assert not re.findall('.{0,80}(?:hush|"cover"|secret[^ ]|secretly)', told), what


def variants(rng, line):
    """The line as a question, and as a dry run or a mistake let stand."""
    line = line.splitlines()[0]
    is_correction = "slip" in line or "--on" in line or line.startswith(("fix-roll", "retract"))
    return [
        line,
        f"{line} {rng.choice(['--dry-run', '--let-stand', '--yes'][: 1 + 2 * is_correction])}",
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_players_get_all_that_is_untagged_in_a_report_question_or_refusal(seed):
    rng, books, twins = start(seed)
    game = twins.real
    for _ in range(12):
        hide = f"hide {rng.choice(chance.NAMES)} {rng.choice(diseases_of(books))}"
        other = rng.choice([hide, hide, "day 2", "undo", "undo 3", "redo"])
        for line in (secret_line(rng, books, game), public_line(rng, books, game), other):
            for asked in variants(rng, line):
                gms, theirs = answer(game.path, asked), answer(game.path, asked, players=True)
                assert_only_tagged_is_withheld(gms, theirs, asked)
            if is_accepted(game, line):
                print(line)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_relay_is_told_what_it_would_be_if_there_were_no_secrets(seed):
    rng, books, twins = start(seed)
    for _ in range(12):
        twins.save()
        secret, line = secret_line(rng, books, twins.real), public_line(rng, books, twins.twin)
        is_accepted(twins.real, secret)
        hidden, asked = secret_deeds(twins.real), rng.choice(variants(rng, line))
        real, twin = (answer(game.path, asked, players=True) for game in (twins.real, twins.twin))
        # A secret face that is missing holds everything up, and that cannot be hidden.
        dry = answer(twins.real.path, f"{line.splitlines()[0]} --dry-run")
        waits = any(due.get("secret") for due in dry.get("missing", []))
        is_played = is_accepted(twins.twin, line) and is_accepted(twins.real, line)
        is_public = is_played and not is_secret_boost(twins.real, line)
        if not is_public or not hidden <= secret_deeds(twins.real) or is_felt(twins):
            twins.go_back()
            continue
        print(secret, line, sep="\n")
        if not waits:
            assert real | {"seal": ""} == twin | {"seal": ""}, asked


def played(seed, secret_books=None):
    """With `secret_books`, their diseases are only ever secret, and the others never."""
    rng, books, twins = start(FEVER_AND_DISEASES if secret_books else seed)
    rng.seed(seed)
    game, public_books = twins.real, [book for book in books if book not in (secret_books or ())]
    for _ in range(20):
        lines = [
            secret_line(rng, secret_books or books, game),
            public_line(rng, public_books, game),
        ]
        if not secret_books and rng.random() < 0.4:
            lines.append(f"hide {rng.choice(chance.NAMES)} {rng.choice(diseases_of(books))}")
        for line in lines:
            if is_accepted(game, line):
                print(line)
    return game


@pytest.mark.parametrize("seed", SEEDS)
def test_the_players_get_all_that_is_untagged_in_a_replay_a_roll_or_the_audit(seed):
    game = played(seed)
    for ask in (game.replay, game.audit, partial(game.rolls, all=True)):
        assert_only_tagged_is_withheld(ask(), ask(players=True), ask)
    for roll in game.rolls()[::3]:
        gms = game.explain(roll["id"])
        assert ("secret" in gms) == ("secret" in roll)
        if "secret" not in gms:
            assert_only_tagged_is_withheld(gms, game.explain(roll["id"], players=True), roll)


@pytest.mark.parametrize("seed", SEEDS)
def test_where_nothing_is_secret_nothing_is_tagged(seed):
    rng, books, twins = start(seed)
    game, told = twins.twin, []
    for _ in range(12):
        line = public_line(rng, books, game)
        told += [answer(game.path, asked) for asked in variants(rng, line)]
        is_accepted(game, line)
    told += [game.audit(notes=True), game.replay(), game.log(), *map(game.why, chance.NAMES)]
    told += [game.explain(roll["id"]) for roll in game.rolls(all=True)[::4]]
    if "dying" not in (text := json.dumps(told)):  # for how long is always a secret
        assert not re.findall(r'.{0,300}(?:"secret\w*": true|\[secret)', text)


def test_the_samples_secret_roll_is_tagged_on_its_page_and_in_the_audit(demo, ague):
    demo.fix_roll("7:Kit:catch/rashes", 2, why="the crypt", yes=True)
    page, id = open_page(demo.path), demo.explain("7:Kit:catch/rashes")["id"]
    assert '<h1><span class="tag secret">' in page.get(f"roll?id={id}").text
    assert ague(f"audit {id}").out.startswith("[secret] Kit's save")
    assert {row["day"]: "secret" in row for row in demo.audit() if not row["roll"]} == {
        3: False,
        7: True,
    }
    assert "the crypt" not in "".join(untagged_blocks(page.get("audit").text))
    assert "[secret] Dies at dawn on day 20" in ague("status --day 18").out
    assert "Dies at dawn" not in "".join(untagged_blocks(page.get("day?n=18").text))
    assert demo.odds(days=1)["secret"] and "secret" not in demo.odds(days=1, players=True)


def test_a_public_note_that_rests_on_an_earlier_day_is_not_tagged(given):
    game = given("add Mara hp=20 aspect=1; travel low; note Hush --secret; set Mara aspect=9")
    game.run_text("day 2\nset Mara aspect=1", assume="pass")
    [note] = game.audit(notes=True)
    assert (note["day"], note.get("secret")) == (3, None)
    assert [one["text"] for one in game.audit(notes=True, players=True)] == [note["text"]]


def test_a_past_day_is_tagged_for_a_bout_that_was_hidden_afterwards(given):
    game = given("add Mara hp=8 aspect=1; infect Mara fever --why x; travel none")
    game.when("day; hide Mara fever", "morning=1")
    then = game.status(day=1)
    [card] = then["characters"]
    assert card["secret"] and card["illnesses"][0]["secret"] and card["next_save"]["secret"]
    assert then["pace"]["secret"]
    travel = next(scene for scene in game.replay() if scene["deed"] == "travel")
    assert travel["lines"][0]["secret"] and travel["party"]["Mara"].startswith(TAG)


def untagged_blocks(page):
    """The text of each paragraph, row or heading that has no tag, and is not in a secret scene."""
    page = re.sub(r'(?s)<li class="scene[^"]* secret">.*?</li>|<select.*?</select>', "", page)
    blocks = re.split(r"<(?:p|li|dd|h\d|label|tr|title)\b|\n *- |\n\*\*", page.replace("\\", ""))
    untagged = (block for block in blocks if "tag secret" not in block and TAG not in block)
    return [re.sub("(?s)^[^<]*?>|<.*?>", "", block) for block in untagged]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_untagged_line_in_the_terminal_or_on_a_page_names_a_secret(seed, ague, monkeypatch):
    game = played(seed, secret_books=["diseases"])
    secret = re.compile("(?i)hush|rashes|digestive|dies at dawn|will die")
    monkeypatch.setattr(terminal, "width", lambda: 10_000)
    monkeypatch.setattr(reports, "width", terminal.width)
    monkeypatch.setenv("AGUE_CAMPAIGN", str(game.path))
    commands = ["status", "status --day 1", "history", "rolls --all", "log", "replay", "audit"]
    commands += [f"why {name} --all" for name in chance.NAMES]
    commands += ["undo 9 --dry-run", "day --dry-run", "insert-day --after 1 --dry-run --details"]
    told = [line for command in commands for line in ague(command).out.splitlines()]
    views = ["", "day?n=1", "rolls?who=", "audit", "replay?session=1&at=3"]
    page = open_page(game.path)
    for view in (*views, *(f"why?who={name}" for name in chance.NAMES)):
        told += untagged_blocks(page.get(view).text)
    assert any(TAG in line for line in told)
    untagged = [line for line in told if secret.search(line) and TAG not in line]
    assert not untagged, "\n".join(f"+ {line!r}" for line in untagged)
