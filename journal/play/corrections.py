"""The five corrections: what each changes, and where in the order of play."""

from collections.abc import Sequence
from itertools import takewhile

from journal.aggregates.campaign import Campaign
from journal.dice.slots import Call, Face, Slot, read_face
from journal.errors import Impossible, Refused
from journal.events import deeds as d
from journal.events.base import Deed
from journal.events.outcomes import Judged, Read
from journal.history.deciding import slot_of, slots_held
from journal.history.steps import Step, fold, place_after, place_before, place_last
from journal.play.desk import Desk, resolved
from journal.play.redeciding import Edit, correct
from journal.play.tray import with_face
from journal.store.finding import Found, find_deed, find_roll
from journal.wording import deeds, rolls
from journal.wording.outcomes import as_roll

_FIXED = (d.Began, d.DuskFell, d.DawnBroke)


def backdate(
    desk: Desk, told: Sequence[Deed], anchor: Step | None, why: str, let_stand: bool
) -> None:
    """Puts deeds just before `anchor`, or with none, last."""
    day = anchor.day - isinstance(anchor.deed, d.DawnBroke) if anchor else desk.state.day
    then = _state_before(desk, day, anchor.place) if anchor else desk.state
    with desk.entry("correction") as entry:
        added = []
        for deed in told:
            deed = resolved(deed, then, desk.state)
            id = desk.store.append(deed)
            place = place_before(anchor.place, id) if anchor else place_last(id)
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
    then = _state_before(desk, old.day, old.place)
    with desk.entry("correction") as entry:
        added = []
        for deed in told:
            deed = resolved(deed, then, desk.state)
            if isinstance(deed, d.Added) and isinstance(old.deed, d.Added):
                deed = deed.model_copy(update={"who": old.deed.who})
            new = desk.store.append(deed)
            place = place_after(old.place, new)
            added.append(Step(new, old.day, place, entry, entry, deed, held=slots_held(old)))
        what = f'On day {old.day}, "{_sentences([old], desk)}" became "{_sentences(added, desk)}"'
        correct(desk, Edit("amend", why, let_stand, what, old, then, added, old.id, added[0].id))


def retract(desk: Desk, id: int, why: str, let_stand: bool) -> None:
    old = _changeable(desk, id)
    then = _state_before(desk, old.day, old.place)
    what = f"Taken out of day {old.day}: {_sentences([old], desk)}"
    with desk.entry("correction"):
        correct(desk, Edit("retract", why, let_stand, what, old, then, old=old.id))


def fix_roll(desk: Desk, name: int | str, text: int | str, why: str, let_stand: bool) -> None:
    found, step, read, slot = _in_use(desk, name)
    if found.die.origin in ("journal", "sealed"):
        raise Refused(
            f"The journal rolled {slot}, so its face cannot have been mistyped.",
            "If the table agrees on a new attempt, use `ague reroll`.",
        )
    was = found.die.face or found.die.reported

    def fixed(call: Call, _: Slot) -> Face:
        face = read_face(text, call.die, call.bands, slot)
        if face == was:
            raise Refused(f"{slot} shows {was} already.", "Give the face that it should show.")
        return desk.tray.record(with_face(found.die, face).model_copy(update={"chosen": True}))

    what = f"The roll {slot} showed {text}, not {was}."
    then = _state_before(desk, step.day, step.place)
    with desk.entry("correction"):
        correct(
            desk,
            Edit(
                "fix-roll",
                why,
                let_stand,
                what,
                step,
                then,
                old=found.id,
                die=(slot_of(read), fixed),
            ),
        )


def reroll(desk: Desk, name: int | str, why: str, let_stand: bool) -> None:
    found, step, read, slot = _in_use(desk, name)

    def again(call: Call, at: Slot) -> Face:
        return desk.tray.face(call, at, found.die.attempt + 1)

    was = read.result if isinstance(read, Judged) and read.face is None else read.face
    what = f"The roll {slot}, which showed {was}, was rolled again."
    then = _state_before(desk, step.day, step.place)
    with desk.entry("correction"):
        correct(
            desk,
            Edit(
                "reroll", why, let_stand, what, step, then, old=found.id, die=(slot_of(read), again)
            ),
        )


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


def _in_use(desk: Desk, name: int | str) -> tuple[Found, Step, Read, str]:
    found = find_roll(desk.store, desk.state, name)
    if found.step is None or found.read is None:
        raise Refused(f"The roll {name} is not in use.", "See those that are with `ague rolls`.")
    return (
        found,
        found.step,
        found.read,
        rolls.slot(as_roll(found.id, found.read, desk.state.names)),
    )


def _state_before(desk: Desk, day: int, place: str) -> Campaign:
    state, steps = desk.store.since(day)
    return fold(state, takewhile(lambda step: step.place < place, steps))


def _sentences(steps: Sequence[Step], desk: Desk) -> str:
    more = f" (and {len(steps) - 1} more)" * (len(steps) > 1)
    return deeds.sentence(steps[0].deed, desk.state.names)[:500] + more
