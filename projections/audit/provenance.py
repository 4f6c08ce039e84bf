"""Which deed gave a modifier, and each time that a slot has been judged."""

from collections.abc import Iterator
from typing import NamedTuple

from journal.aggregates import campaign
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.aggregates.steps import Step
from journal.events.outcomes import Judged, Read
from journal.shapes import Modifier
from journal.store.index import Decision
from journal.store.store import Store


def moments(before: GameState, step: Step) -> Iterator[tuple[Read, GameState]]:
    """Each of the step's rolls, with the state in which it was made."""
    state = campaign.begin(before, step.deed, step.id)
    for event in step.outcomes:
        if isinstance(event, Read):
            yield event, state
        state = campaign.evolve(state, event, step.id)


def givers(who: Character, roll: Judged, deed: int) -> list[int | None]:
    """For each modifier, the id of the deed that gave it, if one did."""
    marks = list(who.marks)
    found: list[int | None] = []
    for _, _, key in roll.modifiers:
        kind, _, name = key.partition(":")
        mark = next((m for m in marks if m.kind == kind and name in (m.name, "")), None)
        if mark:
            marks.remove(mark)
            found.append(mark.deed)
        elif kind == "aid" and (bout := who.bout(name)) and bout.aid:
            found.append(bout.aid.deed)
        else:
            found.append(
                who.set_by.get(name)
                if kind == "stat"
                else deed
                if kind in ("self", "edge")
                else None
            )
    return found


class Reading(NamedTuple):
    """A die as it was once judged, by the decision that starts at event `at`."""

    entry: int
    at: int
    read: Read


def readings(store: Store, day: int, as_of: int) -> Iterator[Reading]:
    """Every reading of that day's dice, voided and undone ones too, oldest first."""
    rows = store.index.query(
        "SELECT * FROM _decisions WHERE day BETWEEN ? AND ? AND entry <= ? ORDER BY first",
        day, day + 1, as_of,
    ).fetchall()  # fmt: skip
    for decision in map(Decision._make, rows):
        reads = (read for read in store.step(decision).rolls if read.day == day)
        yield from (Reading(decision.entry, decision.first, read) for read in reads)


def first_readings(store: Store, day: int, as_of: int) -> dict[int, Reading]:
    """By die."""
    return {one.read.id: one for one in reversed(list(readings(store, day, as_of)))}


def late(roll: Judged, deeds: list[int | None], first: Reading) -> list[Modifier]:
    """The modifiers recorded after the face, unless it had been judged with the same before."""
    had = first.read.modifiers if isinstance(first.read, Judged) else ()
    return [
        modifier
        for modifier, deed in zip(roll.modifiers, deeds, strict=True)
        if deed and deed > roll.id and not (deed > first.at and modifier in had)
    ]
