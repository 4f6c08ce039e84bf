"""The five corrections: what each changes, and where in the order of play."""

from collections.abc import Sequence

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import (
    Step,
    fold_before,
    position_after,
    position_before,
    position_last,
)
from journal.dice.slots import Call, Face, Slot, read_face
from journal.errors import Impossible, Refused
from journal.events import deeds as d
from journal.events.base import Deed
from journal.events.record import CorrectionKind, Rolled
from journal.play.desk import Desk, resolved
from journal.play.redeciding import Edit, correct
from journal.play.tray import with_face
from journal.rules.deciding import Source, slot_of, slots_held
from journal.store.finding import find_deed, find_roll
from projections.wording import deeds, rolls
from projections.wording.outcomes import as_roll

_FIXED = (d.Began, d.DuskFell, d.DawnBroke)


def backdate(
    desk: Desk, told: Sequence[Deed], anchor: Step | None, why: str, let_stand: bool
) -> None:
    """Puts deeds just before `anchor`, or with none, last."""
    day = anchor.day - isinstance(anchor.deed, d.DawnBroke) if anchor else desk.state.day
    then = _state_before(desk, day, anchor.position) if anchor else desk.state
    with desk.entry("correction") as entry:
        added = []
        for deed in told:
            deed = resolved(deed, then, desk.state)
            id = desk.store.append(deed)
            place = position_before(anchor.position, id) if anchor else position_last(id)
            added.append(Step(id, day, place, entry, entry, deed))
        what = f"Added to day {day}: {_sentences(added, desk)}"
        edit = Edit("backdate", why, let_stand, what, added[0], then, added, new=added[0].id)
        correct(desk, edit)


def anchor_on(desk: Desk, day: int, night: bool) -> Step | None:
    """The dusk of that day, or the dawn that ends its night, if it has come."""
    today = desk.state
    if (day, night) > (today.day, today.night):
        raise Refused(
            f"{'The night of day' if night else 'Day'} {day} has not come: it is day {today.day}.",
            "A correction can only reach the past.",
        )
    if day < today.first_day:
        raise Refused(
            f"The campaign begins on day {today.first_day}.", "Choose that day or a later one."
        )
    turning = d.DawnBroke if night else d.DuskFell
    steps = desk.store.steps(day + night, day + night)
    return next((step for step in steps if isinstance(step.deed, turning)), None)


def anchor_before(desk: Desk, id: int) -> Step:
    step = find_deed(desk.store, id)
    if isinstance(step.deed, d.Began):
        raise Refused("Nothing comes before the campaign's beginning.", "Choose a later deed.")
    return step


def amend(desk: Desk, id: int, told: Sequence[Deed], why: str, let_stand: bool) -> None:
    old = _changeable(desk, id)
    then = _state_before(desk, old.day, old.position)
    with desk.entry("correction") as entry:
        added = []
        for deed in told:
            deed = resolved(deed, then, desk.state)
            if isinstance(deed, d.Added) and isinstance(old.deed, d.Added):
                deed = deed.model_copy(update={"who": old.deed.who})
            new = desk.store.append(deed)
            place = position_after(old.position, new)
            added.append(Step(new, old.day, place, entry, entry, deed, held=slots_held(old)))
        what = f'On day {old.day}, "{_sentences([old], desk)}" became "{_sentences(added, desk)}"'
        correct(desk, Edit("amend", why, let_stand, what, old, then, added, old.id, added[0].id))


def retract(desk: Desk, id: int, why: str, let_stand: bool) -> None:
    old = _changeable(desk, id)
    then = _state_before(desk, old.day, old.position)
    what = f"Taken out of day {old.day}: {_sentences([old], desk)}"
    with desk.entry("correction"):
        correct(desk, Edit("retract", why, let_stand, what, old, then, old=old.id))


def fix_roll(desk: Desk, name: int | str, text: int | str, why: str, let_stand: bool) -> None:
    edit, die, slot = _roll_edit(desk, "fix-roll", name, why, let_stand)
    was = die.face or die.reported
    if die.origin in ("journal", "sealed"):
        raise Refused(
            f"The journal rolled {slot}, so its face cannot have been mistyped.",
            "If the table agrees on a new attempt, use `ague reroll`.",
        )

    def fixed(call: Call, _: Slot) -> Face:
        face = read_face(text, call.die, call.bands, slot)
        if face == was:
            raise Refused(f"{slot} shows {was} already.", "Give the face that it should show.")
        return desk.tray.record(with_face(die, face).model_copy(update={"chosen": True}))

    _replace_die(desk, edit, die, fixed, f"The roll {slot} showed {text}, not {was}.")


def reroll(desk: Desk, name: int | str, why: str, let_stand: bool) -> None:
    edit, die, slot = _roll_edit(desk, "reroll", name, why, let_stand)
    what = f"The roll {slot}, which showed {die.face or die.reported}, was rolled again."
    _replace_die(desk, edit, die, lambda call, at: desk.tray.face(call, at, die.attempt + 1), what)


def _roll_edit(
    desk: Desk, how: CorrectionKind, name: int | str, why: str, let_stand: bool
) -> tuple[Edit, Rolled, str]:
    """The start of a correction to a roll in use, its die, and its slot in words."""
    id, die, step, read = find_roll(desk.store, desk.state, name)
    if step is None or read is None:
        raise Refused(f"The roll {name} is not in use.", "See those that are with `ague rolls`.")
    edit = Edit(how, why, let_stand, "", step, _state_before(desk, step.day, step.position), old=id)
    return edit, die, rolls.slot(as_roll(id, read, desk.state.names))


def _replace_die(desk: Desk, edit: Edit, die: Rolled, source: Source, what: str) -> None:
    with desk.entry("correction"):
        correct(desk, edit._replace(what=what, die=(slot_of(die), source)))


def _changeable(desk: Desk, id: int) -> Step:
    step = find_deed(desk.store, id)
    if isinstance(step.deed, _FIXED):
        raise Impossible(
            f"Deed {id} is `{step.deed.kind}`, which cannot be amended or taken out.",
            "Use `ague undo`, or edit and run `ague export --format script`.",
        )
    if step.state == "retracted":
        raise Refused(f"Deed {id} has been retracted already.", "Backdate a new one with --before.")
    return step


def _state_before(desk: Desk, day: int, place: str) -> GameState:
    return fold_before(*desk.store.since(day), place)


def _sentences(steps: Sequence[Step], desk: Desk) -> str:
    more = f" (and {len(steps) - 1} more)" * (len(steps) > 1)
    return deeds.sentence(steps[0].deed, desk.state.names)[:500] + more
