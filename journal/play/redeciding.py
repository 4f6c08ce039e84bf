"""Carries one correction through the days since, and appends only what it changes."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice

from journal.aggregates.secrecy import touched_by
from journal.aggregates.steps import Step, advance, position_after
from journal.dice.slots import Call, Face, Slot
from journal.errors import Impossible, Refused
from journal.events.base import Deed
from journal.events.deeds import Turning
from journal.events.record import Corrected, Redecided, Rolled
from journal.play.consequences import consequences
from journal.play.edits import Edit
from journal.play.results import ChangedStep, Corrections
from journal.play.unit_of_work import UnitOfWork
from journal.rules import decide
from journal.rules.allocating import SlotAllocator, slot_of, slots_held
from journal.rules.rejudging import disagreements

_MOST_CONSEQUENCES = 200


def correct(work: UnitOfWork, edit: Edit) -> None:
    """Call within a correction's entry, and refold once that is closed."""
    store, let_stand = work.store, edit.justification.let_stand
    gathered = work.result.corrections or Corrections(work.state, work.state, let_stand)
    if gathered.let_stand != let_stand:
        raise Refused(
            "Corrections are confirmed together, so all or none of them must be let stand.",
            "Put those with --let-stand in a script of their own.",
        )
    work.result.corrections = gathered
    if store.index.has_older_engine(decide.ENGINE):
        gathered.by_engine += disagreements(*store.since(edit.first.day), store.rules_cache)
    with work.faces.in_the_past(pretending=let_stand):
        redecider = Redecider(work, edit)
        changes = list(redecider.changes())
        mark = _mark(work, edit, redecider.chosen, changes)
        store.append(mark)
        gathered.missing += work.faces.missing
        gathered.doubt = work.faces.doubt | gathered.doubt
    for change in changes:
        first_change = gathered.changed.get(change.new.id, change)
        gathered.changed[change.new.id] = change._replace(old=first_change.old)
    gathered.marks.append(mark)
    gathered.after = redecider.state


class Redecider:
    """Decides every deed again from the edit on, with the dice on record."""

    def __init__(self, work: UnitOfWork, edit: Edit) -> None:
        self._work, self._edit, self.state = work, edit, edit.then
        self._allocator = SlotAllocator(
            work.store.rules_cache, self._face, work.faces.is_other_sides
        )
        work.faces.rolls_before = self._allocator.rolls_before
        self._swapped_slot = slot_of(edit.swap.die) if edit.swap else None
        self._added = {step.id for step in edit.added}
        self.chosen: Face | None = None

    def changes(self) -> Iterator[ChangedStep]:
        store, edit = self._work.store, self._edit
        # A dawn may roll for the night before, so that day's slots are needed too.
        recorded = store.steps(edit.first.day - 1, as_of=store.entry)
        in_order = merge(recorded, edit.added, key=lambda step: step.position)
        for step, day_id in self._allocator.by_day(in_order, str(self.state.first_day)):
            if step.position < edit.first.position:
                self._allocator.keep(step, day_id)
            elif step.state != "retracted":
                change = self._decide(step)
                self._work.stop_for_faces()
                if _has_changed(change):
                    self._append(step, change.new)
                    yield change

    def _decide(self, step: Step) -> ChangedStep:
        old = None if step.id in self._added else step
        if step.id in self._edit.removed:
            self._allocator.release(step)
            return ChangedStep(old, step._replace(state="retracted", outcomes=()))
        if self._swapped_slot:
            self._allocator.in_use.pop(self._swapped_slot, None)
        self._work.faces.stand_at(step, self.state, self._work.state)
        try:
            new, self.state = self._allocator.judge(self.state, step)
        except Impossible as refusal:
            return self._refused(old, step, refusal)
        return ChangedStep(old, new)

    def _refused(self, old: Step | None, step: Step, refusal: Impossible) -> ChangedStep:
        """An old deed lapses. A new one, a dusk or a dawn has to stand."""
        if old is None:
            refusal.message = f"On day {step.day}: {refusal.message}"
            raise refusal
        if not isinstance(step.deed, Turning):
            return ChangedStep(old, step._replace(state="lapsed", outcomes=()), refusal.message)
        if not self._work.faces.missing:
            turning = f"the {step.deed.kind} of day {step.day}"
            refusal.message = f"That would break {turning}: {refusal.message}"
            raise refusal
        new = step._replace(outcomes=())  # it may yet stand, once the missing faces are known
        self.state = advance(self.state, new)
        return ChangedStep(old, new)

    def _face(self, call: Call, slot: Slot) -> Face:
        if self._edit.swap and slot == self._swapped_slot:
            self.chosen = self._edit.swap.source(call, slot)
            return self.chosen
        return self._work.faces.face(call, slot)

    def _append(self, old: Step, new: Step) -> None:
        if self._edit.justification.let_stand:
            return
        redecided = Redecided(
            deed=new.id,
            day=new.day,
            position=new.position,
            entry=new.entry,
            state=new.state,
            held=() if new.rolls else slots_held(old),
            revised=new.revised,
        )
        self._work.store.append(redecided)
        self._work.store.stream.extend(new.outcomes)


def _has_changed(change: ChangedStep) -> bool:
    old, new = change.old, change.new
    return old is None or old.state != new.state or list(old.outcomes) != list(new.outcomes)


def _mark(
    work: UnitOfWork, edit: Edit, chosen: Face | None, changes: list[ChangedStep]
) -> Corrected:
    how, why, let_stand = edit.justification
    subjects: list[Deed | Rolled] = [step.deed for step in (edit.first, *edit.added)]
    if edit.swap:
        subjects = [edit.swap.die]
    people, diseases, secret = touched_by(subjects, edit.then)
    last = edit.added[-1] if edit.added else edit.first
    would_bring = consequences(changes, work.faces.doubt) if let_stand else iter(())
    mark = Corrected(
        how=how,
        why=why,
        day=last.day,
        position=position_after(last.position, work.store.head + 1),
        who=tuple(people),
        about=tuple(diseases or ()),
        secret=secret,
        let_stand=let_stand,
        would_bring=tuple(islice(would_bring, _MOST_CONSEQUENCES)),
    )
    return mark.model_copy(update=_what_changed(edit, chosen))


def _what_changed(edit: Edit, chosen: Face | None) -> dict[str, object]:
    """The fields of a correction that say what went and what came."""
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
