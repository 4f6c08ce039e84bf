"""The coming dusk or dawn, as the players may see it."""

from typing import Literal

from journal.play.ahead import ComingTurning, Foreseen, PlayersKnowledge
from journal.shapes import RollAhead, RollsAhead
from projections.view import Part, View
from projections.wording.outcomes import as_due


def known(view: View) -> PlayersKnowledge:
    today = [step for step, _ in view.walk(Part(first=view.state.day))]
    return PlayersKnowledge(view.state, today, view.shows)


def rolls_ahead(view: View) -> RollsAhead:
    turn = ComingTurning(view.store, known(view))
    rolls = turn.rolls()
    due = {one.call.who: one for one in reversed(rolls) if one.die is None}
    shown = [_as_roll_ahead(one, due.get(one.call.who) is one, view) for one in rolls]
    return RollsAhead(turn=turn.name, rolls=shown)


def _as_roll_ahead(one: Foreseen, is_due: bool, view: View) -> RollAhead:
    call, die = one.call, one.die
    to_come: Literal["due", "later"] = "due" if is_due else "later"
    return RollAhead(
        **as_due(call, view.names),
        state="made" if die else to_come,
        dice=view.state.dice_of(call.who),
        face=die.face if die else None,
        reported=die.reported if die else None,
        origin=die.origin if die else None,
        by=die.entered_by if die else None,
    )
