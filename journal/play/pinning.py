"""The event that pins a correction in the order of play, and says what it changed."""

from itertools import islice

from journal.aggregates.secrecy import touched_by
from journal.aggregates.steps import position_after, position_before
from journal.dice.slots import Face
from journal.events.base import Deed
from journal.events.record import Corrected, Rolled
from journal.play.consequences import consequences
from journal.play.edits import Edit
from journal.play.results import ChangedStep
from journal.play.unit_of_work import UnitOfWork

_MOST_CONSEQUENCES = 200


def corrected_event(
    work: UnitOfWork, edit: Edit, chosen: Face | None, changes: list[ChangedStep]
) -> Corrected:
    how, why, let_stand = edit.justification
    subjects: list[Deed | Rolled] = [step.deed for step in (edit.first, *edit.added)]
    if edit.swap:
        subjects = [edit.swap.die]
    people, diseases, secret = touched_by(subjects, edit.then)
    id, last = work.store.head + 1, edit.added[-1] if edit.added else edit.first
    day, position = last.day, position_after(last.position, id)
    if edit.renumbering:  # it goes in the night before, which stays as it is
        day, position = edit.renumbering.last_unchanged, position_before(edit.first.position, id)
    would_bring = consequences(changes, work.faces.doubt) if let_stand else iter(())
    corrected = Corrected(
        how=how,
        why=why,
        day=day,
        position=position,
        who=tuple(people),
        about=tuple(diseases or ()),
        secret=secret,
        let_stand=let_stand,
        would_bring=tuple(islice(would_bring, _MOST_CONSEQUENCES)),
    )
    return corrected.model_copy(update=_what_changed(edit, chosen))


def _what_changed(edit: Edit, chosen: Face | None) -> dict[str, object]:
    """The fields of a correction that say what went and what came."""
    if edit.renumbering:
        return {"count": abs(edit.renumbering.shift)}
    fields: dict[str, object] = {}
    if edit.swap:
        id, die, day, _ = edit.swap
        fields |= {"old": id, "old_event": die, "roll_day": day, "die_day_id": die.day_id}
    if chosen:
        fields["new"] = chosen.id or None
        if edit.justification.how == "fix-roll":
            fields["face"] = chosen.value or chosen.reported
    if edit.removed:
        fields |= {"old": edit.first.id, "old_event": edit.first.deed}
    if edit.added:
        fields |= {
            "new": edit.added[0].id,
            "new_event": edit.added[0].deed,
            "count": len(edit.added),
        }
    return fields
