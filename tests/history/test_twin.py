"""The players' view equals that of a twin campaign, in which the secret deeds never happened."""

import json
import os
import random
import re
from pathlib import Path

import pytest

from journal.api import Refused
from tests.support import chance
from tests.support.game import tables
from tests.support.twins import MAP, Twins

BOOKS = ["fever", "fever diseases", "named-fevers diseases", "fever pf2e", "dnd5e", "fever dnd5e"]
SEEDS = range(240 if os.environ.get("AGUE_SOAK") else len(BOOKS))
FELT = ("surfaced", "died", "dying", "deepened")


def start(seed):
    books = BOOKS[seed % len(BOOKS)]
    twins = Twins(books, ";".join([*chance.party(hp=20), "set Kit dr=2", "session start"]))
    if "fever" in books:
        Path("map.csv").write_text(MAP)
        twins.both("import map map.csv; travel B")
    for option in ("diseases.rashes_spread", "dnd5e.contagions_spread"):
        if option.split(".")[0] in books and seed % 4 < 2:
            twins.both(f"rules set {option}=true")
    return random.Random(seed), books.split(), twins


def diseases_of(books):
    names = [name for book in books for name in chance.DISEASES[book]]
    return names + ["fever"] * any("fever" in book for book in books)


def secret_line(rng, books, game):
    who, disease = rng.choice(chance.NAMES), rng.choice(diseases_of(books))
    day = rng.randint(1, game.status()["day"])
    lines = [
        f"expose {who} {disease} --secret",
        f"infect {who} {disease} --secret --why hush",
        f"infect {who} {disease} --secret --why hush --on {day}",
        f"expose {who} {disease} --secret --why hush --on {day}",
        f"infect {who} {disease} --secret --why hush --since {day - 3}",
        f"expose {who} {disease} --secret\nundo",
        f"note hush --who {who} --secret",
        f"note hush --secret --on {day} --why hush",
    ]
    for name, disease in hidden_bouts(game):
        lines += [
            f"stage {name} {disease} 2 --why hush",
            f"postpone {name} {disease} 1",
            f"recover {name} {disease} --medicine 9",
            f"recuperate {name} {disease}",
            f"dose {name} {disease}",
            f"treat {name} {disease} --bonus 3",
            f"cure {name} {disease} --why hush",
            f"boost {name} {'morning' if disease == 'fever' else f'course/{disease}'} 1",
        ]
    if rolls := [roll for roll in game.rolls() if roll.get("secret")]:
        lines.append(f"fix-roll {rng.choice(rolls)['id']} 4 --why hush")
    # To retract a `hide` is to reveal the bout.
    if deeds := [r for r in game.log(deeds=True) if r.get("secret") and r["deed"] != "hide"]:
        lines.append(f"retract {rng.choice(deeds)['id']} --why hush")
    return rng.choice(lines)


def hidden_bouts(game):
    cards = game.status()["characters"]
    return [(c["name"], b["disease"]) for c in cards for b in c["illnesses"] if b["secret"]]


def public_line(rng, books, twin):
    """The same words serve in both campaigns, so they name no ID."""
    day, deed = rng.randint(1, twin.status()["day"]), chance.deed(rng, books)
    why = "" if "--why" in deed else "--why slip"
    lines = [deed] * 6 + ["day", "day", "dusk", "dawn", "wait 5h", "session end\nsession start"]
    lines.append(f"{rng.choice(('leave', 'leave --for-good', 'join'))} {rng.choice(chance.NAMES)}")
    lines += [f"{deed} --on {day} {why}", f"{deed}\nundo"]
    lines.append(rng.choice([f"insert-day --after {day}", f"remove-day {day}"]) + " --why slip")
    if rolls := twin.rolls():
        roll = rng.choice(rolls)
        lines.append(f"fix-roll {roll['day']}:{roll['character']}:{roll['roll']} 3 --why slip")
    return rng.choice(lines)


def is_accepted(game, line):
    try:
        game.run_text(line, yes=True)
    except Refused:
        return False
    return True


def secret_deeds(game):
    return {row["id"] for row in game.log(deeds=True) if row.get("secret")}


def is_felt(twins):
    """Whether a secret has done something that the players must be told."""
    real, twin = (
        [row["kind"] for row in game.timeline() if row["kind"] in FELT]
        for game in (twins.real, twins.twin)
    )
    return real != twin or "something unseen" in json.dumps(twins.real.replay(players=True))


@pytest.mark.parametrize("seed", SEEDS)
def test_until_a_secret_is_felt_every_view_equals_the_twins(seed):
    rng, books, twins = start(seed)
    for _ in range(30):
        twins.save()
        secret, public = secret_line(rng, books, twins.real), public_line(rng, books, twins.twin)
        is_accepted(twins.real, secret)
        hidden = secret_deeds(twins.real)
        is_played = is_accepted(twins.twin, public) and is_accepted(twins.real, public)
        # A correction can make a bout public, and with it the care that it was given.
        is_out = "slip" in public and not hidden <= secret_deeds(twins.real)
        if not is_played or is_out or is_felt(twins):
            twins.go_back()
        else:
            print(secret, public, sep="\n")
    assert any(row.get("secret") for row in twins.real.log())
    twins.assert_alike()


def played_with_secrets(seed):
    rng, books, twins = start(seed)
    game = twins.real
    for _ in range(30):
        lines = [secret_line(rng, books, game), public_line(rng, books, game)]
        if rng.random() < 0.3:
            lines.append(f"hide {rng.choice(chance.NAMES)} {rng.choice(diseases_of(books))}")
        for line in lines:
            if is_accepted(game, line):
                print(line)
    return game, books


def sheets(game, **seen):
    keys = ("hp", "max_hp", "pp", "fatigue", "dr", "wounds")
    return [[card[key] for key in keys] for card in game.status(**seen)["characters"]]


@pytest.mark.parametrize("seed", SEEDS)
def test_felt_secrets_keep_the_sheets_right_and_reveal_tells_the_rest(seed):
    game, books = played_with_secrets(seed)
    for day in range(1, game.status()["day"] + 1):
        assert sheets(game, day=day, players=True) == sheets(game, day=day)
    told = json.dumps([game.replay(players=True), game.rolls(all=True, players=True)])
    assert not re.findall('.{0,80}(?:hush|"cover"|secret|comes to light)', told)
    assert game.replay(players=True)[-1] == game.replay(last=1, players=True)[-1]
    live = tables(game)
    game.rebuild()
    assert tables(game) == live

    for name in chance.NAMES:
        for disease in diseases_of(books):
            is_accepted(game, f"reveal {name} {disease}")
    assert game.history(players=True) == game.history()
    assert [(roll["day"], roll["face"]) for roll in game.rolls(players=True)] == [
        (roll["day"], roll["face"]) for roll in game.rolls() if roll["roll"] != "dying"
    ]
