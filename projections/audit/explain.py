"""`audit ID`: everything about one roll."""

from collections.abc import Iterator

from journal.aggregates.bout import disease_of
from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.dice.slots import Slot, without_ordinal
from journal.events.base import Deed
from journal.events.outcomes import CharacterOutcome, Judged, Read
from journal.events.record import Opened, Rolled
from journal.rules.deciding import slot_of
from journal.rules.in_force import Rules
from journal.rules.saves import roll_name
from journal.rules.schema import Course, Disease, Rulebook, Save
from journal.shapes import Basis, Cause, Explanation, Judgement
from journal.store.finding import Found, Shows, correction_in
from journal.store.store import Store
from journal.text import spaced
from projections.audit import provenance
from projections.wording import deeds, outcomes, party
from projections.wording.deeds import Names


def explain(
    store: Store, found: Found, before: GameState, names: Names, as_of: int, shows: Shows
) -> Explanation:
    """`before` is the state before the step that reads the die."""
    id, die, step, roll = found
    opened = store.opened(id, die.day)
    slot = slot_of(die)
    explained = Explanation(
        **outcomes.as_roll(id, roll or die, names),
        recorded=opened.at if isinstance(opened, Opened) else "",
        entry=opened.entry if isinstance(opened, Opened) else None,
        causes=[], target_why="", rules=[], followed=[], judgements=[],
        other_faces=[
            outcomes.as_roll(other, twin, names) | {"roll": (roll or die).roll, "used": False}
            for other, entry, twin in store.dice(die.day)
            if isinstance(twin, Rolled) and other != id and entry <= as_of
            and slot_of(twin) == slot and shows(other, die.day, twin)
        ],
        sealed=die.sealed,
    )  # fmt: skip
    if step and roll:
        state = next(then for read, then in provenance.moments(before, step) if read is roll)
        explained["followed"] = list(_followed(step, roll, names))
        explained["judgements"] = list(_judgements(store, slot, as_of, shows))
        if isinstance(roll, Judged):
            first = provenance.first_readings(store, die.day, as_of)[id]
            explained["causes"] = list(_causes(store, state, step, roll, first, names, as_of))
            rules = store.rules_cache.rules(state)
            for book, disease, save in _saves_named(rules, die):
                explained["target_why"] = _target(state, roll, disease, save)
                explained["rules"] = list(_rules(rules, book, save))
                break
    return explained


def _causes(
    store: Store,
    state: GameState,
    step: Step,
    roll: Judged,
    first: provenance.Reading,
    names: Names,
    as_of: int,
) -> Iterator[Cause]:
    who = state.characters[roll.who]
    givers = provenance.givers(who, roll, step.id)
    late = provenance.late(roll, givers, first)
    for modifier, giver in zip(roll.modifiers, givers, strict=True):
        source, value, key = modifier
        day, deed = None, giver and store.event(giver)
        if giver and isinstance(deed, Deed):
            decision = store.index.decision_of(giver, as_of)
            day, text = decision and decision.day, deeds.sentence(deed, names)
        elif key.startswith("bout:") and (bout := who.bout(key[5:])):
            text = f"Stage {bout.stage} of {party.ailment(bout.key)}, caught on day {bout.began}."
        else:
            text = {
                "cap": "Camp measures together give no more than the limit.",
                "unseen": "The GM knows the cause.",
            }.get(key, f"{who.name} has lived through a bout." if "survivor" in key else "")
        yield Cause(source=source, value=value, id=giver, day=day, text=text, late=modifier in late)


def _saves_named(rules: Rules, die: Rolled) -> Iterator[tuple[Rulebook, Disease, Save]]:
    """The disease that the die is about comes first, since several may share a roll's name."""
    roll = without_ordinal(die.roll)
    for name in sorted(rules.diseases, key=lambda name: name != die.about):
        disease = rules.diseases[name]
        for save in disease.saves():
            if f"{roll}/".startswith(f"{roll_name(save, name)}/"):
                yield rules.book_of[name], disease, save


def _target(state: GameState, roll: Judged, disease: Disease, save: Save) -> str:
    who = state.characters[roll.who]
    bout = who.bout(roll.bout or "")
    if save.target == "place":
        return f"{who.name} was in {party.whereabouts(*state.where_is(who))}."
    if isinstance(save, Course) and bout and disease.stage(bout.stage).target is not None:
        return f"The bout was at stage {bout.stage}, on its day {state.day - bout.began}."
    return f"The rulebook's target for {spaced(disease_of(roll.bout or 'the disease'))}."


def _rules(rules: Rules, book: Rulebook, save: Save) -> Iterator[Basis]:
    yield Basis(basis=save.basis, text=save.rule or f"A save from the rulebook {book.name}.")
    for name in save.rulings:
        yield Basis(basis="ruling", text=book.rulings.get(name, name))
    for full_name, value in rules.house.items():
        prefix, _, name = full_name.partition(".")
        if prefix in (book.name, *book.extends) and name in book.options:
            text = f"{full_name} is {str(value).lower()}. The option: {book.options[name].help}"
            yield Basis(basis="house", text=text)


def _followed(step: Step, roll: Read, names: Names) -> Iterator[str]:
    start = next(index for index, event in enumerate(step.outcomes) if event is roll)
    for event in step.outcomes[start + 1 :]:
        if (
            not isinstance(event, CharacterOutcome)
            or event.who != roll.who
            or isinstance(event, Judged)
        ):
            return
        if said := outcomes.sentence(event, names):
            yield said[0]


def _judgements(store: Store, slot: Slot, as_of: int, shows: Shows) -> Iterator[Judgement]:
    last = None
    for number, _, read in provenance.readings(store, slot.day, as_of):
        if slot_of(read) != slot:
            continue
        entry, correction = store.index.entry(number), correction_in(store, number, shows)
        undone = not store.index.is_live(number, as_of)
        if (read, undone) != last:
            shown = outcomes.as_roll(read.id, read, {})
            yield Judgement(
                entry=number, at=entry.at if entry else "", face=read.face, undone=undone,
                total=shown["total"], target=shown["target"],
                result=shown["result"],
                why=correction.why if correction else None,
            )  # fmt: skip
        last = (read, undone)
