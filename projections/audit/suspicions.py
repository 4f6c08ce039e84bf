"""`audit`: all that a suspicious player would ask about."""

from collections.abc import Iterator

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step, advance, fold_before
from journal.events import deeds as d
from journal.events.outcomes import Spent
from journal.events.record import Consequence, Corrected
from journal.shapes import Suspicion
from journal.store.folding import CHECKPOINT_DAYS
from journal.store.index import NOW
from projections.audit import hidden_rolls, spare_dice
from projections.audit.findings import finding
from projections.audit.notable import Notable
from projections.audit.rolls_in_use import RollAuditor
from projections.players.outcomes import BOOSTS
from projections.stretches import stretches_of
from projections.view import Part, View
from projections.wording import deeds, party
from projections.wording.deeds import Names

_KIND_OF_CORRECTION = {"fix-roll": "replaced-face", "reroll": "reroll"}
_MOST_CONSEQUENCES = 12
_CONSEQUENCES = {
    "infected": "catches {bout}",
    "staged": "reaches stage {stage} of {bout}",
    "ended": "sees the end of {bout}",
    "dying": "starts dying",
    "rallied": "stops dying",
    "died": "dies",
    "deepened": "has a wound deepen",
}


def suspicions(view: View, part: Part) -> list[Suspicion]:
    first, last = part.first, min(part.last, view.through)
    found = [*_in_play(view, first, last), *_undone(view), *spare_dice.findings(view, first, last)]
    if view.players:
        found += hidden_rolls.findings(view, first, last)
    return sorted((one for one in found if first <= one["day"] <= last), key=lambda one: one["day"])


def _in_play(view: View, first: int, last: int) -> Iterator[Suspicion]:
    auditor = RollAuditor(view)
    # A dawn may roll for the night before.
    for start, end in _stretches(view, first, min(last + 1, NOW)):
        state, steps = view.since(start)
        for step in steps:
            if step.day > end:
                break
            before, state = state, advance(state, step)
            if kind := _kind(step, before):
                # Today's names would not say whose name was changed.
                yield _about_deed(kind, step, before.names if kind == "rename" else view.names)
            yield from auditor.findings(step, before, state)
            if view.players:
                yield from _secret_boosts(view, step, before)


def _secret_boosts(view: View, step: Step, known: GameState) -> Iterator[Suspicion]:
    """The free ones that a public save has used. `known` is the players' state before the step."""
    for spent in (event for event in step.outcomes if isinstance(event, Spent)):
        true = fold_before(*view.store.since(step.day, view.as_of), step.position)
        secret = set(true.characters[spent.who].marks) - set(known.characters[spent.who].marks)
        for id in sorted({m.deed for m in secret if m.kind in BOOSTS and m.name == spent.save}):
            if isinstance(boost := view.store.event(id), d.Boosted) and not boost.pp:
                text = f"{deeds.sentence(boost, view.names)} It was given in secret."
                found = finding("free-boost", step.day, text)
                found["character"] = deeds.subject(boost, view.names)
                yield found


def _stretches(view: View, first: int, last: int) -> list[tuple[int, int]]:
    """The notable days, joined where it is quicker to read on than to start again."""
    if view.as_of != NOW:
        return [(first, last)]
    return stretches_of(Notable(view.store.db).days(first, last), CHECKPOINT_DAYS // 2)


def _kind(step: Step, before: GameState) -> str | None:
    match step.deed:
        case Corrected(let_stand=True):
            return "let-stand"
        case Corrected(how=how):
            return _KIND_OF_CORRECTION.get(how, "correction")
        case d.OptionSet() | d.RulesAdopted() if step.entry > 1:
            return "rule-change"
        case d.DiceChosen() as deed if step.state == "standing" and _gets_round_a_seal(
            deed, before
        ):
            return "unsealed"
        case d.Boosted(pp=False) if step.state == "standing":
            return "free-boost"
        case d.Renamed() if step.state == "standing":  # past rolls go by the new name too
            return "rename"
        case d.Left(for_good=True):
            return "overruling"
    return "overruling" if isinstance(step.deed, d.OVERRULINGS) else None


def _gets_round_a_seal(deed: d.DiceChosen, before: GameState) -> bool:
    """Sealing again does too, since a new secret changes every sealed face to come."""
    people = before.characters if deed.source == "sealed" or not deed.who else deed.who
    own_dice = (before.characters[who].dice for who in people)
    return "sealed" in (before.dice, *own_dice)


def _about_deed(kind: str, step: Step, names: Names) -> Suspicion:
    deed, text = step.deed, deeds.sentence(step.deed, names)
    if isinstance(deed, d.DiceChosen) and deed.source == "sealed":
        text += " They were sealed already, so a new secret changed the faces to come."
    if isinstance(deed, Corrected):
        meant = [
            *deed.would_bring_in_words,
            *(_consequence(one, names) for one in deed.would_bring),
        ]
        text += "".join(f"\nIt would have meant: {one}" for one in meant[:_MOST_CONSEQUENCES])
    if step.state != "standing":
        text += f" ({step.state})"
    found = finding(kind, step.day, text, step.entry)
    found["id"], found["character"] = step.id, deeds.subject(deed, names)
    return found


def _consequence(one: Consequence, names: Names) -> str:
    does = _CONSEQUENCES[one.kind].format(bout=party.ailment(one.bout or ""), stage=one.stage)
    when = "now" if one.gained else "no longer"
    return f"Day {one.day}, {deeds.name(one.who, names)} {when} {does}."


def _undone(view: View) -> Iterator[Suspicion]:
    for entry in view.store.index.undone_entries(view.as_of):
        if said := view.deeds_of(entry):
            day = view.renumbered(entry.day, entry.entry)
            text = f"Undone: {deeds.entry_sentence(said, day, view.names)}"
            yield finding("undone", day, text, entry.entry)
