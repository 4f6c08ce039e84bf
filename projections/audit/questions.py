"""Puts the audits to a point of view, so that the players' audit knows only what they know."""

from journal import shapes
from journal.store import finding
from journal.store.finding import Found
from projections import listings
from projections.audit import explain as explaining
from projections.audit import fairness as testing
from projections.audit import suspicions as suspecting
from projections.view import Part, View
from projections.wording.rolls import slot


def explain(view: View, name: int | str) -> shapes.Explanation:
    if view.players:
        return explaining.explain(view, _public_roll(view, name))
    return explaining.explain(view, finding.find_roll(view.store, view.present, name, view.as_of))


def suspicions(view: View) -> list[shapes.Suspicion]:
    rolls = listings.roll_list(view, None, True)
    found = [
        *suspecting.in_play(view.store, view.walk(Part()), view.names, view.as_of),
        *suspecting.undone(view),
        *suspecting.spare((r for r in rolls if not r["used"]), (r for r in rolls if r["used"])),
    ]
    return sorted((s for s in found if s["day"] <= view.through), key=lambda s: s["day"])


def fairness(view: View) -> shapes.Fairness:
    rolls = listings.roll_list(view, None, True)
    in_use = {slot(roll) for roll in rolls if roll["used"]}
    # A typed face that another replaced was a slip, and no die showed it.
    return testing.fairness(
        r for r in rolls if r["used"] or r["origin"] != "table" or slot(r) not in in_use
    )


def _public_roll(view: View, name: int | str) -> Found:
    """A hidden roll is refused in just the words of one that never was."""
    if wanted := finding.wanted_roll(str(name), view.present):
        _, steps = view.since(wanted.day)
        found = finding.roll_in(steps, view.store, wanted)
    else:
        gms = finding.find_roll(view.store, view.present, name, view.as_of)
        _, steps = view.since(gms.day)
        found = finding.use_of(steps, gms.id, gms.die)
    if found is None:
        raise finding.no_such_roll(name)
    return found
