"""From an ID or a slot, as people give them, to a deed or a roll."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice.slots import ordinal_of, without_ordinal
from journal.errors import Refused
from journal.events.base import Deed, Event
from journal.events.deeds import DawnBroke
from journal.events.outcomes import Read
from journal.events.record import Corrected, Rolled
from journal.store.index import NOW, Entry
from journal.store.store import Store
from journal.text import brief, counted
from projections.wording.deeds import Names, sentence

Shows = Callable[[int, int, Deed | Rolled], bool]
"""Whether a point of view may see an event, given its id and its day."""


class Found(NamedTuple):
    """A die, and where it is read, unless it is unused."""

    id: int
    die: Rolled
    step: Step | None = None
    read: Read | None = None


def find_deed(store: Store, id: int) -> Step:
    """The deed as it now stands. An amended deed's ID leads to what replaced it."""
    hint = "Find the deed's ID with `ague log --deeds`."
    if not isinstance(event := _event(store, id), Deed) or isinstance(event, Corrected):
        raise Refused(f"There is no deed with the ID {id}.", hint)
    decision = store.index.decision_of(id, NOW)
    if decision is None:
        raise Refused(f"Deed {id} is not in play: it was undone, or let stand.", hint)
    step = store.step(decision)
    if step.state == "retracted":
        for other in store.steps(step.day, step.day):
            mark = other.deed
            if isinstance(mark, Corrected) and mark.old == id and mark.new and not mark.let_stand:
                return find_deed(store, mark.new)
    return step


def find_roll(store: Store, state: GameState, name: int | str, as_of: int = NOW) -> Found:
    if slot := parse_slot(str(name), state):
        day = slot[0]
        steps = list(store.steps(day, day + 1, as_of))
        if found := roll_in(steps, store, *slot):
            _check_players_agree(store, steps, found, name)
            return found
        dice = [
            (id, e) for id, entry, e in store.dice(day) if isinstance(e, Rolled) and entry <= as_of
        ]
        for id, die in reversed(dice):
            if (die.who, die.roll.casefold()) == slot[1:]:
                return Found(id, die)
    elif re.fullmatch("[0-9]{1,15}", str(name)):
        id, event = int(name), _event(store, int(name))
        if isinstance(event, Read):
            id, event = event.id, _event(store, event.id)
        if isinstance(event, Rolled):
            steps = list(store.steps(event.day, event.day + 1, as_of))
            return use_of(steps, id, event) or Found(id, event)
    raise no_such_roll(name)


def parse_slot(text: str, state: GameState) -> tuple[int, str, str] | None:
    found = re.fullmatch(r"([0-9]{1,9}):(.+):([^:]+)", text, re.DOTALL)
    return found and (int(found[1]), state.find(found[2]), found[3].casefold().removesuffix("#1"))


def roll_in(steps: Iterable[Step], store: Store, day: int, who: str, roll: str) -> Found | None:
    for step in steps:
        for read in step.rolls:
            if (read.day, read.who, read.roll.casefold()) == (day, who, roll):
                die = store.event(read.id)
                return Found(read.id, die, step, read) if isinstance(die, Rolled) else None
    return None


def use_of(steps: Iterable[Step], id: int, die: Rolled) -> Found | None:
    return next((Found(id, die, s, read) for s in steps for read in s.rolls if read.id == id), None)


def _check_players_agree(store: Store, steps: list[Step], found: Found, name: int | str) -> None:
    """Players do not count secret rolls, so this slot may be their name for a later one."""
    day, who, roll = found.die.day, found.die.who, without_ordinal(found.die.roll)
    alike = (
        r
        for s in steps
        for r in s.rolls
        if (r.day, r.who, without_ordinal(r.roll)) == (day, who, roll)
    )
    dice = {read.id: die for read in alike if isinstance(die := store.event(read.id), Rolled)}
    public = [id for id, die in dice.items() if not die.secret]
    theirs = public[ordinal_of(found.die.roll) - 1 :][:1]
    if len(public) < len(dice) and theirs not in ([], [found.id]):
        raise Refused(
            f"{name} is roll {found.id} to you, and roll {theirs[0]} to the players.",
            "Give the ID of the one that you mean.",
        )


def deeds_of(store: Store, entry: Entry) -> list[Deed]:
    """What an entry said. Of a correction, that is the correction itself."""
    events = store.events(entry.first, entry.last, deeds_only=True)
    said = [event for _, event in events if isinstance(event, Deed)]
    return said[-1:] if entry.purpose == "correction" else said


def correction_in(store: Store, number: int, shows: Shows) -> Corrected | None:
    entry = store.index.entry(number)
    id = entry.last - 1 if entry and entry.purpose == "correction" else None
    mark = id and store.event(id)
    return mark if id and isinstance(mark, Corrected) and shows(id, mark.day, mark) else None


def describe(entry: Entry, said: list[Deed], names: Names) -> str:
    if len(said) > 1 and (dawns := sum(isinstance(deed, DawnBroke) for deed in said)):
        return f"{counted(dawns, 'day')} from day {entry.day}."
    return sentence(said[0], names) + f" (and {len(said) - 1} more)" * (len(said) > 1)


def no_such_roll(name: int | str) -> Refused:
    return Refused(
        f"There is no roll {brief(name)}.",
        "Give an ID from `ague rolls`, or a slot such as 3:Mara:check.",
    )


def _event(store: Store, id: int) -> Event | None:
    return store.event(id) if 1 <= id <= store.head else None
