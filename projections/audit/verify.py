"""`verify`: the chain, the dice, the judging, and all that is derived from the events."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice import sources
from journal.errors import Broken, Refused
from journal.events.record import KeyRevealed, Rolled
from journal.rules import decide
from journal.rules.rejudging import disagreements
from journal.shapes import Progress, Verdict
from journal.store import chain, comparing, folding, index
from journal.store.chain import Seal
from journal.store.file import REBUILD, scratch
from journal.store.store import Store
from journal.text import counted
from projections import projector
from projections.audit import checks
from projections.audit.checks import UNTRUSTED


def verify(db: sqlite3.Connection, seal: str | None, progress: Progress | None) -> Verdict:
    wanted = None if seal is None else Seal.parse(seal)
    with closing(scratch()) as derived:
        store = Store(db, derived)
        verdict = Verdict(
            ok=True, events=store.head, event=None, problem=None, hint=None, notices=[]
        )
        try:
            _check_chain(store, wanted)
            present = folding.derive(store, projector.Projector(derived), progress)
            _check_engines(store)
            verdict["notices"] += _check_dice(store)
            verdict["notices"] += _check_judging(store)
            _check_derived(store, derived, present)
        except Refused as fault:
            verdict["ok"], verdict["problem"], verdict["hint"] = False, fault.message, fault.hint
            verdict["event"] = fault.event if isinstance(fault, Broken) else None
    return verdict


def _check_chain(store: Store, seal: Seal | None) -> None:
    for hash in chain.hashes(store.stream.rows()):
        if seal and Seal.of(seal.day, hash) == seal:
            seal = None
    if stray := store.stream.recorder.first_stray():
        raise Broken(stray, "has been altered")
    if seal:
        raise Refused(
            f"The seal of day {seal.day} is not in this record: since it was made, the past has "
            "been rewritten, cut short or restored from an older backup.",
            "Check that the seal is this campaign's, and was copied whole.",
        )


def _check_engines(store: Store) -> None:
    if entry := store.index.entry_of_unknown_engine(decide.ENGINE):
        problem = f"claims revision {entry.engine} of the engine, which this release has not had"
        raise Broken(entry.first, problem, UNTRUSTED)


def _check_dice(store: Store) -> Iterator[str]:
    keys = {id: store.event(id) for id in store.index.key_ids()}
    revealed = {key.secret: id for id, key in keys.items() if isinstance(key, KeyRevealed)}
    sealed_faces = Counter[str]()
    for id, die in store.events(only=Rolled):
        checks.check_face(id, die)
        if die.origin == "sealed":
            sealed_faces[checks.sealing_key(id, die, keys, revealed).secret] += 1
    for secret in revealed:
        faces = counted(sealed_faces[secret], "sealed face")
        yield f"The secret with the commitment {sources.commitment(secret)} gives its {faces}."


def _check_judging(store: Store) -> Iterator[str]:
    state, steps = store.since(0)
    for step, before, problem in disagreements(
        state, _with_their_dice(store, steps), store.rules_cache
    ):
        entry = store.index.entry(step.decided)
        if entry is None or entry.engine == decide.ENGINE:
            what = f"({step.deed.kind}, day {step.day}) is wrong: {problem.removesuffix('.')}"
            raise Broken(step.id, what, UNTRUSTED)
        checks.check_results(step, store.rules_cache.rules(before))
        deed = f"Day {step.day}, {step.deed.kind}"
        yield f"{deed}: another release decided this otherwise, and it stands."


def _with_their_dice(store: Store, steps: Iterator[Step]) -> Iterator[Step]:
    for step in steps:
        for read in step.rolls:
            checks.check_reading(read, store.event(read.id))
        yield step


def _check_derived(store: Store, derived: sqlite3.Connection, present: GameState) -> None:
    tables = [*index.TABLES, *projector.TABLES]
    if table := comparing.first_differing_table(store.db, derived, tables):
        raise Refused(f"The table {table} does not match the events.", REBUILD)
    if not comparing.snapshot_matches(store, present):
        raise Refused("The snapshot does not match the events.", REBUILD)
