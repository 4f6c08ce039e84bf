"""`verify`: the chain, the dice, the judging, and all that is derived from the events."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import zip_longest

from pydantic import ValidationError

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice import notation, sources
from journal.dice.slots import without_ordinal
from journal.errors import Broken, Refused
from journal.events.catalogue import TOPICS
from journal.events.record import Closed, KeyMade, KeyRevealed, Rolled
from journal.rules.decide import ENGINE
from journal.rules.deciding import disagreements, face_of, slot_of
from journal.shapes import Progress, Verdict
from journal.store import chain, folding, index
from journal.store.application import STREAM, states
from journal.store.chain import Seal
from journal.store.file import REBUILD, scratch
from journal.store.folding import Views
from journal.store.store import ROWS, Store
from journal.text import counted

_UNTRUSTED = "Compare it with a backup. The record was changed by something other than Ague."


def verify(
    db: sqlite3.Connection,
    views: Callable[[sqlite3.Connection], Views],
    tables: Iterable[str],
    seal: Seal | None,
    progress: Progress | None,
) -> Verdict:
    with closing(scratch()) as derived:
        store = Store(db, derived)
        verdict = Verdict(
            ok=True, events=store.head, event=None, problem=None, hint=None, notices=[]
        )
        try:
            _check_chain(store, seal)
            present = folding.rebuild(store, views(derived), progress)
            verdict["notices"] += _check_sealed_dice(store)
            verdict["notices"] += _check_judging(store)
            _check_derived(db, derived, [*index.TABLES, *tables])
            _check_snapshot(db, present)
        except Refused as fault:
            verdict["ok"], verdict["problem"], verdict["hint"] = False, fault.message, fault.hint
            verdict["event"] = fault.event if isinstance(fault, Broken) else None
    return verdict


def _check_chain(store: Store, seal: Seal | None) -> None:
    closed = TOPICS[Closed]
    for row in chain.checked(store.db.execute(f"{ROWS} ORDER BY 1")):
        if seal and row[1] == closed and Seal.of(seal.day, chain.hash_in(row)) == seal:
            seal = None
    strays = "SELECT originator_version FROM stored_events WHERE originator_id IS NOT ? LIMIT 1"
    for (id,) in store.db.execute(strays, (STREAM,)):
        raise Broken(id, "has been altered")
    if seal:
        raise Refused(
            f"The seal of day {seal.day} is not in this record: since it was made, the past has "
            "been rewritten, cut short or restored from an older backup.",
            "Check that the seal is this campaign's, and was copied whole.",
        )


def _check_sealed_dice(store: Store) -> Iterator[str]:
    keys = {id: store.event(id) for (id,) in store.index.query("SELECT id FROM _keys").fetchall()}
    revealed = {key.secret: id for id, key in keys.items() if isinstance(key, KeyRevealed)}
    checked = dict.fromkeys(revealed, 0)
    for id, die in store.all_dice():
        if die.face is not None and die.face not in notation.amount(die.die).faces:
            raise Broken(id, f"is a face that a {die.die} does not have", _UNTRUSTED)
        if die.origin == "sealed":
            key = keys.get(die.key)
            if (
                not isinstance(key, KeyMade)
                or revealed.get(key.secret, id) < id
                or die.face != _sealed(die, key)
            ):
                raise Broken(id, "is not the face that its sealed secret gives", _UNTRUSTED)
            if key.secret in checked:
                checked[key.secret] += 1
    for secret, count in checked.items():
        yield (
            f"The secret with the commitment {sources.commitment(secret)} "
            f"gives its {counted(count, 'sealed face')}."
        )


def _sealed(die: Rolled, key: KeyMade) -> int | None:
    """The face that the die's text gives, if that text is its slot's.

    Only the ordinal may differ.
    """
    text = sources.sealed_text(slot_of(die)._replace(roll=without_ordinal(die.roll)), die.attempt)
    if die.sealed is None or re.sub(r"#[0-9]+(?=:[^:]+:[0-9]+$)", "", die.sealed) != text:
        return None
    return sources.throw(die.die, sources.sealed_die(key.secret, key.phrase, die.sealed))


def _check_judging(store: Store) -> Iterator[str]:
    state, steps = store.since(0)
    for step, problem in disagreements(state, _with_their_dice(store, steps), store.rules_cache):
        entry = store.index.entry(step.decided)
        if entry is None or entry.engine == ENGINE:
            raise Broken(
                step.id, f"({step.deed.kind}, day {step.day}) is wrong: {problem[:-1]}", _UNTRUSTED
            )
        yield (
            f"Day {step.day}, {step.deed.kind}: another release "
            "decided this otherwise, and it stands."
        )


def _with_their_dice(store: Store, steps: Iterable[Step]) -> Iterator[Step]:
    """Passes the steps through, checking each roll against its die, and its arithmetic."""
    for step in steps:
        for roll in step.rolls:
            die, face = store.event(roll.id), face_of(roll)
            recorded = isinstance(die, Rolled) and (
                die.day,
                die.who,
                die.roll,
                die.die,
                die.face,
                die.reported,
                die.origin,
            )
            if (
                recorded != (*slot_of(roll), face.value, face.reported, face.origin)
                or not roll.adds_up
            ):
                raise Broken(roll.id, "is a die that its outcome misreads", _UNTRUSTED)
        yield step


def _check_derived(db: sqlite3.Connection, derived: sqlite3.Connection, tables: list[str]) -> None:
    for table in (*tables, "temp.words"):
        try:
            if table == "temp.words":
                for each in (db, derived):
                    each.execute(
                        "CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, timeline_fts, row)"
                    )
            stored, fresh = (each.execute(f"SELECT * FROM {table}") for each in (db, derived))
            same = all(ours == theirs for ours, theirs in zip_longest(stored, fresh))
        except sqlite3.DatabaseError:
            same = False
        if not same:
            name = table.replace("temp.words", "timeline_fts")
            raise Refused(f"The table {name} does not match the events.", REBUILD)


def _check_snapshot(db: sqlite3.Connection, present: GameState) -> None:
    try:
        snapshots = db.execute("SELECT state FROM stored_snapshots").fetchall()
        same = all(states().validate_json(state) == present for (state,) in snapshots)
    except (ValidationError, sqlite3.DatabaseError):
        same = False
    if not same:
        raise Refused("The snapshot does not match the events.", REBUILD)
