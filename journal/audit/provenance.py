"""Which deed gave a modifier, and each time that a slot has been judged."""

from collections.abc import Iterator

from journal.aggregates import campaign
from journal.aggregates.campaign import Campaign
from journal.aggregates.character import Character
from journal.events.outcomes import Judged, Read
from journal.history.deciding import slot_of
from journal.history.steps import Step
from journal.shapes import Modifier
from journal.store.store import Store


def state_at(before: Campaign, step: Step, roll: Read) -> Campaign:
    """The state in which that roll was made."""
    state = campaign.begin(before, step.deed, step.id)
    for event in step.outcomes:
        if event is roll:
            break
        state = campaign.evolve(state, event, step.id)
    return state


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


def judgements(store: Store, roll: Read, as_of: int) -> Iterator[tuple[int, Read]]:
    """The entry and the outcome of every reading of this slot, voided and undone ones too."""
    slot = slot_of(roll)
    decisions = store.index.query(
        "SELECT * FROM _decisions WHERE day BETWEEN ? AND ? AND entry <= ? AND last > first ORDER BY first",
        roll.day, roll.day + 1, as_of,
    ).fetchall()  # fmt: skip
    for step in map(store.step, decisions):
        yield from ((step.decided, read) for read in step.rolls if slot_of(read) == slot)


def late(roll: Judged, deeds: list[int | None], first: Read | None) -> list[Modifier]:
    """The modifiers recorded after the face, unless it was first judged with the same."""
    had = first.modifiers if isinstance(first, Judged) and first != roll else ()
    return [
        modifier
        for modifier, deed in zip(roll.modifiers, deeds, strict=True)
        if deed and deed > roll.id and modifier not in had
    ]


def first_judgement(store: Store, roll: Read, as_of: int) -> Read | None:
    return next((read for _, read in judgements(store, roll, as_of) if read.id == roll.id), None)
