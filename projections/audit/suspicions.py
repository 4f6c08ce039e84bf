"""`audit`: all that a suspicious player would ask about."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice.slots import PASSED
from journal.events import deeds as d
from journal.events.modifiers import Modifier
from journal.events.outcomes import Judged
from journal.events.record import Consequence, Corrected
from journal.rules.allocating import slot_of
from journal.rules.saves import margin_of
from journal.shapes import Roll, Suspicion
from journal.store.finding import deeds_of
from journal.store.store import Store
from journal.text import listed
from projections.audit import provenance
from projections.view import View
from projections.wording import deeds, outcomes, party, rolls
from projections.wording.deeds import Names
from projections.wording.modifiers import source_of

_TAKEN = ("camp", "boost", "aid", "dressed")
_CONSEQUENCES = {
    "infected": "catches {bout}",
    "staged": "reaches stage {stage} of {bout}",
    "ended": "sees the end of {bout}",
    "dying": "starts dying",
    "rallied": "stops dying",
    "died": "dies",
    "deepened": "has a wound deepen",
}
_KINDS = {"fix-roll": "replaced-face", "reroll": "reroll"}


def in_play(
    store: Store, walk: Iterable[tuple[Step, GameState]], names: Names, as_of: int
) -> Iterator[Suspicion]:
    firsts = lru_cache(2)(lambda day_id: provenance.first_readings(store, day_id, as_of))
    for (_, before), (step, after) in pairwise(walk):
        if kind := _kind(step, before):
            yield _deed(kind, step, names)
        yield from _unsealed(step, after, names)
        if step.decided != step.entry or any(roll.id < step.id for roll in step.rolls):
            for roll, state in provenance.moments(before, step) if step.rolls else ():
                if isinstance(roll, Judged):
                    yield from _after_the_face(
                        state, step, roll, firsts(slot_of(roll).day_id)[roll.id], names
                    )


def _deed(kind: str, step: Step, names: Names) -> Suspicion:
    who, text = deeds.subject(step.deed, names), deeds.sentence(step.deed, names)
    if isinstance(step.deed, Corrected) and step.deed.let_stand:
        meant = [
            *step.deed.would_bring_in_words,
            *(_consequence(one, names) for one in step.deed.would_bring),
        ]
        text += "".join(f"\nIt would have meant: {change}" for change in meant[:12])
    if step.state != "standing":
        text += f" ({step.state})"
    return _found(kind, step.id, step.entry, step.day, who, text)


def _consequence(one: Consequence, names: Names) -> str:
    does = _CONSEQUENCES[one.kind].format(bout=party.ailment(one.bout or ""), stage=one.stage)
    when = "now" if one.gained else "no longer"
    return f"Day {one.day}, {deeds.name(one.who, names)} {when} {does}."


def _unsealed(step: Step, after: GameState, names: Names) -> Iterator[Suspicion]:
    for roll in step.rolls:
        typed = roll.origin in ("table", "reported")
        if typed and after.dice_of(roll.who) == "sealed":
            shown = outcomes.as_roll(roll, names)
            text = f"{rolls.slot(shown)} was typed in while dice were sealed: {rolls.told(shown)}."
            yield _found("unsealed", roll.id, step.decided, roll.day, shown["character"], text)


def undone(view: View) -> Iterator[Suspicion]:
    for entry in view.store.index.undone_entries(view.as_of):
        said = deeds_of(view.store, entry)
        if said and all(view.shows(entry.first, entry.day, deed) for deed in said):
            text = f"Undone: {deeds.entry_sentence(said, entry.day, view.names)}"
            yield _found("undone", None, entry.entry, entry.day, None, text)


def spare(unused: Iterable[Roll], used: Iterable[Roll]) -> Iterator[Suspicion]:
    in_use = {rolls.slot(roll): roll for roll in used}
    for roll in unused:
        text = f"{rolls.slot(roll)} showed {roll['face'] or roll['result']} ({roll['origin']})"
        successor = in_use.get(rolls.slot(roll))
        text += (
            f"; {successor['face'] or successor['result']} took its place."
            if successor
            else ", and is not in use."
        )
        kind = "replaced-face" if successor else "unused-roll"
        yield _found(kind, roll["id"], None, roll["day"], roll["character"], text)


def _kind(step: Step, before: GameState) -> str | None:
    deed = step.deed
    if isinstance(deed, Corrected):
        return "let-stand" if deed.let_stand else _KINDS.get(deed.how, "correction")
    if isinstance(deed, d.OptionSet | d.RulesAdopted) and step.entry > 1:
        return "rule-change"
    if isinstance(deed, d.DiceChosen) and deed.source != "sealed" and step.state == "standing":
        sources = [before.characters[who].dice for who in deed.who or before.characters]
        return "unsealed" if "sealed" in (before.dice, *sources) else None
    return "overruling" if isinstance(deed, d.OVERRULINGS) else None


def _after_the_face(
    state: GameState, step: Step, roll: Judged, reading: provenance.Reading, names: Names
) -> Iterator[Suspicion]:
    who, first = state.characters[roll.who], reading.read
    late = provenance.late(roll, provenance.givers(who, roll, step.id), reading)
    shown = outcomes.as_roll(roll, names)
    changes = [f"{m.value:+} {source_of(m, roll.face)}" for m in late]
    flipped = _decisive(roll, late)
    if isinstance(first, Judged) and first.result != roll.result:
        moved = first.target != roll.target and not who.bout(roll.bout or "")
        changes += [f"a target of {roll.target}, not {first.target}"] * (moved and not late)
        gone = (m for m in first.modifiers if m not in roll.modifiers and m.kind in _TAKEN)
        changes += [f"{-m.value:+} for losing {source_of(m, roll.face)}" for m in gone]
        flipped = True
    if changes:
        text = (
            f"{rolls.slot(shown)} got {listed(changes)} after its face was "
            f"seen: {rolls.reckoning(shown)}, {rolls.verdict(shown)}."
        )
        text += " That flipped the result." * flipped
        found = _found("late-modifier", roll.id, step.decided, roll.day, shown["character"], text)
        yield found | {"flipped": flipped}


def _decisive(roll: Judged, late: list[Modifier]) -> bool:
    if roll.total is None or roll.natural:
        return False
    margin = margin_of(roll.total, roll.target, roll.under)
    return (margin - sum(modifier.value for modifier in late) >= 0) != (roll.result in PASSED)


def _found(
    kind: str, id: int | None, entry: int | None, day: int, who: str | None, text: str
) -> Suspicion:
    return Suspicion(
        kind=kind, id=id, entry=entry, day=day, character=who, text=text, flipped=False
    )
