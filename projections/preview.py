"""What a correction changes, in a GM's words."""

from collections.abc import Iterable, Iterator, Mapping

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice.slots import Slot
from journal.events import outcomes as o
from journal.play.consequences import Dated, certain_sides, differences, new_rolls
from journal.play.doubt import is_in_doubt
from journal.play.results import ChangedStep, Corrections, Doubt
from journal.rules.allocating import slot_of
from journal.shapes import Change, Preview, Roll, Scene, Shift, Tone
from journal.text import counted, listed, stat_name
from projections import preview_summary
from projections.preview_summary import as_change
from projections.reports import as_dues
from projections.wording import deeds, outcomes, party, rolls, scenes
from projections.wording.deeds import Names

Doubts = Mapping[str, Doubt]
_OPPOSITE: dict[Tone, Tone] = {"good": "bad", "bad": "good", "grave": "good", "plain": "plain"}
_STANDING = ""


def preview(basis: int, corrections: Corrections) -> Preview:
    changed = sorted(corrections.changed.values(), key=lambda change: change.new.position)
    doubt, names = corrections.doubt, corrections.before.names | corrections.after.names
    deaths = preview_summary.deaths(corrections, names)
    illnesses = preview_summary.illnesses(changed, corrections, names)
    fixed = {one.new for one in corrections.made if one.how == "fix-roll"}
    firsts = (events[0] for _, events in _new_rolls(corrections, doubt))
    reads = [read for read in firsts if isinstance(read, o.Read) and read.id not in fixed]
    return Preview(
        basis=basis,
        corrections=[
            deeds.what_was_corrected(one, corrections.before.names) for one in corrections.made
        ],
        deaths=deaths,
        summary=illnesses,
        notes=preview_summary.outdated_notes(corrections.notes.values(), deaths + illnesses, names),
        new_rolls=[outcomes.as_roll(read, names) for read in reads],
        changes=_changes(changed, doubt, names),
        party=_shifts(corrections.before, corrections.after, doubt),
        uncertain=as_dues([missing for missing in corrections.missing if missing.is_first], names),
        engine=[
            f"Day {one.step.day}, {one.step.deed.kind}: {one.problem}"
            for one in corrections.by_engine
        ],
        let_stand=corrections.let_stand,
    )


def _changes(changed: Iterable[ChangedStep], doubt: Doubts, names: Names) -> list[Change]:
    """By character, then by day. Nothing is said past a character's first missing roll."""
    found: list[Change] = []
    for change in changed:
        old, new = certain_sides(change, doubt)
        found += _roll_changes(old, new, names)
        found += _consequences(old, new, names)
        is_certain = not any(
            who in doubt and is_in_doubt(doubt[who], change.new.position)
            for who in change.new.deed.involved()
        )
        if change.old and change.old.state != change.new.state != "retracted" and is_certain:
            found.append(_lapse(change, names))
    order = {name: rank for rank, name in enumerate(names.values())}
    return sorted(found, key=lambda change: order.get(change["character"] or "", -1))


def late_scenes(corrections: Corrections, doubt: Doubts, told: set[Slot]) -> list[Scene]:
    """Each new roll so far and what followed from it, bar those `told`, to which it adds them."""
    found = []
    for step, events in _new_rolls(corrections, doubt):
        read = events[0]
        if isinstance(read, o.Read) and read.late and slot_of(read) not in told:
            told.add(slot_of(read))
            lines = list(scenes.lines(step.with_outcomes(events), corrections.before.names))
            found.append(Scene(id=step.id, day=read.day, deed=step.deed.kind, text="", lines=lines))
    return found


def _new_rolls(
    corrections: Corrections, doubt: Doubts
) -> Iterator[tuple[Step, list[o.CharacterOutcome]]]:
    for change in sorted(corrections.changed.values(), key=lambda change: change.new.position):
        for events in new_rolls(change, doubt):
            yield change.new, events


def _shifts(before: GameState, after: GameState, doubt: Doubts) -> list[Shift]:
    found = []
    for who, name in (before.names | after.names).items():
        was, now = _facts(before, who), _facts(after, who)
        told = [_STANDING]
        if was[_STANDING] == now[_STANDING]:  # where they stand otherwise, that says enough
            told += [key for key in was | now if was.get(key) != now.get(key)]
        old, new = (", ".join(facts[key] for key in told if key in facts) for facts in (was, now))
        found.append(Shift(character=name, before=old, after=None if who in doubt else new))
    return found


def _facts(state: GameState, id: str) -> dict[str, str]:
    """How they stand, and under other keys, what is worth telling only if it differs."""
    who = state.characters.get(id)
    if who is None:
        return {_STANDING: "absent"}
    waiting = {mark.name or mark.kind for mark in who.marks}
    waiting |= {bout.aid.name for bout in who.bouts if bout.aid}
    # Counted from today, since a correction may renumber every day.
    ages = listed(
        f"{party.ailment(bout.key)} for {counted(who.today(state.day) - bout.day_zero, 'day')}"
        for bout in who.bouts
    )
    days_left = (who.dying.dies_on or 0) - who.today(state.day) if who.dying else 0
    facts = {
        f"stat {stat}": f"{stat_name(stat)} {value}"
        for stat, value in who.stats.items()
        if stat not in ("hp", "max_hp", "fatigue")
    }
    return facts | {
        _STANDING: outcomes.standing(who),
        "name": f"called {who.name}",
        "place": f"in {party.whereabouts(*state.where_is(who))}",
        "skills": f"skills: {listed(who.skills) or 'none'}",
        "waiting": f"toward the next save: {listed(sorted(waiting)) or 'nothing'}",
        "death": f"dies in {counted(days_left, 'day')}" if who.dying else "no countdown",
        "began": ages or "no bout",
    }


def _roll_changes(old: list[Dated], new: list[Dated], names: Names) -> Iterator[Change]:
    were, are = (
        {slot_of(event): (day, event) for day, event in side if isinstance(event, o.Read)}
        for side in (old, new)
    )
    for slot, (day, _) in (were | are).items():
        was, now = (
            outcomes.as_roll(side[slot][1], names) if slot in side else None for side in (were, are)
        )
        if said := _roll_change(was, now):
            yield as_change(day, deeds.name(slot.who, names), *said)


def _roll_change(old: Roll | None, new: Roll | None) -> tuple[str, str, Tone] | None:
    """The kind of change, its sentence and its tone."""
    if new is None:
        if old is None:
            return None
        return "unused", f"The {rolls.spoken(old['roll'])} is no longer needed.", "plain"
    name = rolls.spoken(new["roll"])
    if new["origin"] == "guess":
        return "needed", f"A {name} is needed: {rolls.asked(new)}.", "plain"
    if old is None:
        return "needed", f"Now needed, {rolls.told(new, name)}.", rolls.tone(new)
    if old["result"] != new["result"]:
        text = f"{rolls.told(new, name)} (was {rolls.reckoning(old)}, {rolls.verdict(old)})."
        return "flipped", f"Flips, {text}", rolls.tone(new)
    if new["face"] is None and rolls.asked(old) != rolls.asked(new):
        text = f"The {name} was reported without a face, and keeps its result"
        return "reported", f"{text}, though it is now {rolls.asked(new)}.", "plain"
    if old["face"] != new["face"]:
        return "replaced", f"The {rolls.told(new, name)} (the face was {old['face']}).", "plain"
    return None


def _consequences(old: list[Dated], new: list[Dated], names: Names) -> Iterator[Change]:
    for day, event, gained in differences(old, new):
        if isinstance(event, o.Ended):
            event = event.model_copy(update={"days": 0})
        if said := outcomes.sentence(event, names):
            who, (text, tone) = deeds.name(event.who, names), said
            if gained:
                yield as_change(day, who, f"{event.kind}-gained", f"Now: {text}", tone)
            else:
                yield as_change(
                    day, who, f"{event.kind}-lost", f"No longer: {text}", _OPPOSITE[tone]
                )


def _lapse(change: ChangedStep, names: Names) -> Change:
    step = change.new
    who, text = deeds.subject(step.deed, names), deeds.sentence(step.deed, names)
    if step.state == "lapsed":
        return as_change(step.day, who, "lapsed", f"Lapses: {text} ({change.lapse})", "plain")
    return as_change(step.day, who, "stands", f"Stands again: {text}", "plain")
