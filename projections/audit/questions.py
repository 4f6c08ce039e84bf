"""Puts the audits to a point of view, so that the players' audit knows only what they know."""

from journal import shapes
from journal.aggregates.steps import fold_before
from journal.events.record import Corrected
from journal.store import finding
from journal.store.finding import Found
from projections import listings
from projections.view import Part, View
from projections.wording.rolls import slot


def explain(view: View, name: int | str) -> shapes.Explanation:
    from projections.audit.explain import explain

    found = (
        _public(view, name)
        if view.players
        else finding.find_roll(view.store, view.present, name, view.as_of)
    )
    before = view.present
    if step := found.step:
        before = fold_before(*view.since(found.die.day), step.position)
    return explain(view.store, found, before, view.names, view.as_of, view.shows)


def suspicions(view: View) -> list[shapes.Suspicion]:
    from projections.audit import suspicions

    rolls = listings.roll_list(view, None, True)
    found = [
        *suspicions.in_play(view.store, view.walk(Part()), view.names, view.as_of),
        *suspicions.undone(view.store, view.names, view.as_of, view.shows),
        *suspicions.spare((r for r in rolls if not r["used"]), (r for r in rolls if r["used"])),
    ]
    return sorted((s for s in found if s["day"] <= view.through), key=lambda s: s["day"])


def fairness(view: View) -> shapes.Fairness:
    from projections.audit.fairness import fairness

    rolls = listings.roll_list(view, None, True)
    in_use = {slot(roll) for roll in rolls if roll["used"]}
    # A typed face that another replaced was a slip, and no die showed it.
    return fairness(
        r for r in rolls if r["used"] or r["origin"] != "table" or slot(r) not in in_use
    )


def fate(view: View, name: str) -> shapes.Fate:
    from projections.audit.fate import fate

    def correction(entry: int) -> Corrected | None:
        return finding.correction_in(view.store, entry, view.shows)

    return fate(view.walk(Part()), view.state, view.state.find(name), correction)


def _public(view: View, name: int | str) -> Found:
    """A hidden roll is refused in just the words of one that never was."""
    if named := finding.parse_slot(str(name), view.present):
        found = finding.roll_in(view.since(named[0])[1], view.store, *named)
    else:
        id, die, *_ = finding.find_roll(view.store, view.present, name, view.as_of)
        found = finding.use_of(view.since(die.day)[1], id, die)
    if found is None:
        raise finding.no_such_roll(name)
    return found
