"""Carries one correction through the days since, and appends only what it changes."""

from collections.abc import Iterator, Sequence
from heapq import merge
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step, advance, position_after
from journal.dice.slots import Call, Face, Slot
from journal.errors import Impossible, Refused
from journal.events import deeds as d
from journal.events.record import Corrected, CorrectionKind, Redecided, Rolled
from journal.play.desk import Amended, Desk
from journal.rules.decide import ENGINE
from journal.rules.deciding import Referee, Source, disagreements, slots_held
from projections import preview as changes
from projections.players import veils
from projections.preview import Pair

_MOST_KEPT = 200


class Edit(NamedTuple):
    """`subject` is the first step that it touches, and `then` the state just before that."""

    how: CorrectionKind
    why: str
    let_stand: bool
    what: str
    subject: Step
    then: GameState
    added: Sequence[Step] = ()
    old: int | None = None
    new: int | None = None
    die: tuple[Slot, Source] | None = None


def correct(desk: Desk, edit: Edit) -> None:
    """Call within a correction's entry."""
    amended = desk.telling.amended or Amended(desk.state, desk.state, edit.let_stand)
    if amended.let_stand != edit.let_stand:
        raise Refused(
            "Corrections are confirmed together, so all or none of them must be let stand.",
            "Put those with --let-stand in a script of their own.",
        )
    amended.by_engine += _engine_differences(desk, edit.subject.day)
    with desk.tray.in_the_past(pretending=edit.let_stand):
        run = _Run(desk, edit)
        pairs = list(run.changed_steps())
        desk.store.append(_mark(desk, edit._replace(new=run.chosen or edit.new), pairs, run.state))
        amended.missing += desk.tray.missing
        amended.doubt = desk.tray.doubt | amended.doubt
    for old, new in pairs:
        amended.changed[new.id] = (amended.changed.get(new.id, (old,))[0], new)
    amended.what.append(edit.what)
    amended.after = run.state
    desk.telling.amended, desk.stale_from = amended, edit.subject.day


class _Run:
    def __init__(self, desk: Desk, edit: Edit) -> None:
        self.desk, self.edit, self.state = desk, edit, edit.then
        self.referee = Referee(desk.store.rules_cache, self._face)
        self.chosen: int | None = None

    def changed_steps(self) -> Iterator[Pair]:
        desk, edit, referee = self.desk, self.edit, self.referee
        added = {step.id for step in edit.added}
        recorded = desk.store.steps(edit.subject.day - 1, as_of=desk.store.entry)
        for step in referee.by_day(merge(recorded, edit.added, key=lambda step: step.position)):
            if step.position < edit.subject.position:
                referee.note(step)
            elif step.state != "retracted":
                new = self._decide(step, step.id in added)
                desk.stop_for_faces()
                if step.id in added or (new.state, [*new.outcomes]) != (
                    step.state,
                    [*step.outcomes],
                ):
                    self._append(step, new)
                    yield (None if step.id in added else step), new

    def _decide(self, step: Step, is_new: bool) -> Step:
        edit, tray = self.edit, self.desk.tray
        if edit.die:
            self.referee.in_use.pop(edit.die[0], None)
        elif step.id == edit.old:
            self.referee.release(step)
            return step._replace(state="retracted", outcomes=())
        tray.at(self.state, self.desk.state, (step.day, step.position))
        try:
            new, self.state = self.referee.judge(self.state, step)
        except Impossible as refusal:
            if is_new:
                raise Refused(f"On day {step.day}: {refusal.message}", refusal.hint) from None
            if not isinstance(step.deed, d.DuskFell | d.DawnBroke):
                return step._replace(state="lapsed", outcomes=(), reason=refusal.message)
            if not tray.missing:
                turning = f"the {step.deed.kind} of day {step.day}"
                raise Refused(
                    f"That would break {turning}: {refusal.message}", refusal.hint
                ) from None
            new = step._replace(outcomes=())  # it may yet stand, once the missing faces are known
            self.state = advance(self.state, new)
        return new

    def _face(self, call: Call, slot: Slot) -> Face:
        if self.edit.die and slot == self.edit.die[0]:
            face = self.edit.die[1](call, slot)
            self.chosen = face.id
            return face
        return self.desk.tray.face(call, slot)

    def _append(self, old: Step, new: Step) -> None:
        if not self.edit.let_stand:
            held = () if new.rolls else slots_held(old)
            self.desk.store.append(
                Redecided(
                    deed=new.id,
                    day=new.day,
                    place=new.position,
                    entry=new.entry,
                    state=new.state,
                    reason=new.reason,
                    held=held,
                )
            )
            self.desk.store.append_outcomes(new.outcomes)


def _mark(desk: Desk, edit: Edit, pairs: list[Pair], after: GameState) -> Corrected:
    names, doubt = desk.state.names | after.names, desk.tray.doubt
    found = changes.deaths(pairs, doubt, names) + changes.changes(pairs, doubt, names)
    said = [f"Day {c['day']}, {c['character'] or 'the party'}: {c['text']}" for c in found]
    old = desk.store.event(edit.old) if edit.old else None
    subjects = [old] if isinstance(old, Rolled) else [s.deed for s in (edit.subject, *edit.added)]
    who, about, secret = veils.touched(subjects, edit.then)
    last = edit.added[-1] if edit.added else edit.subject
    return Corrected(
        how=edit.how,
        why=edit.why,
        day=last.day,
        place=position_after(last.position, desk.store.head + 1),
        what=edit.what,
        old=edit.old,
        new=edit.new,
        who=tuple(who),
        about=tuple(about),
        secret=secret,
        let_stand=edit.let_stand,
        changes=tuple(said[:_MOST_KEPT]),
    )


def _engine_differences(desk: Desk, day: int) -> list[str]:
    """What deciding again would change even with no correction, since the engine has been fixed."""
    store = desk.store
    older = store.index.query("SELECT 1 FROM _entries WHERE engine < ? LIMIT 1", ENGINE).fetchone()
    found = disagreements(*store.since(day), store.rules_cache) if older else ()
    return [f"Day {step.day}, {step.deed.kind}: {problem}" for step, problem in found]
