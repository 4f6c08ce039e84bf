"""What a command did or asks, as the players' filter lets it by.

It is worked out before the transaction ends, since a preview or a question is then rolled back.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from journal.aggregates.secrecy import is_of_hidden_bout
from journal.aggregates.steps import Step
from journal.dice.slots import Call
from journal.events.base import Modifier
from journal.events.record import Rolled
from journal.play.results import PlayedStep, Remark, Reused, WriteResult
from journal.store.index import NOW
from journal.store.store import Store
from projections.players.out_of_play import OutOfPlay
from projections.players.secret_spans import SecretSpans


def public_result(
    store: Store, result: WriteResult, last_before: int, is_whole: bool, in_full: bool
) -> WriteResult:
    """The players' twin of a result. It has their steps only if it is wanted `in_full`.

    `last_before` is the last entry before the command. Unless the result `is_whole`, the command
    stopped short, and the store may hold half an entry.
    """
    missing = ((one, _call(store, NOW, one.blank, one.call)) for one in result.missing)
    steps = deque(_steps(store, result) if in_full and is_whole else ())
    public = replace(
        result,
        basis="",  # it would count the entries
        steps=steps,
        steps_played=len(steps),
        missing=[one._replace(call=call) for one, call in missing if call],
        reused=_dice(store, result.reused),
        replaced=_dice(store, result.replaced),
        # A remark is about one of the GM's own files.
        notices=[notice for notice in result.notices if not isinstance(notice, Remark)],
        rule_changes=[],
        waiting=_waiting(store, result),
    )
    if result.corrections or result.undos:
        from projections.reports.public_changes import filter_changes

        filter_changes(store, public, last_before, is_whole)
    return public


def _waiting(store: Store, result: WriteResult) -> list[Step]:
    """The waiting deeds that the players may know of, less anything secret in them."""
    out_of_play = OutOfPlay(SecretSpans(store.db), store)
    return [
        step._replace(deed=out_of_play.deed(step.deed, step.day))
        for step in result.waiting
        if out_of_play.shows(step.id, step.day, step.deed)
    ]


def _dice(store: Store, dice: list[Reused]) -> list[Reused]:
    calls = ((one, _call(store, one.id, one.die, one.call)) for one in dice)
    return [one._replace(call=call) for one, call in calls if call]


def _call(store: Store, id: int, die: Rolled, call: Call) -> Call | None:
    """The players' copy of a call for that die, if they have one."""
    spans = SecretSpans(store.db)
    out_of_play = OutOfPlay(spans, store)
    if call.secret or not out_of_play.shows(id, call.day, die):
        return None
    who = call.healer or call.who
    keys = {span.bout for span in spans.covering(who, call.day, call.day)}
    hidden = keys | spans.origins_on(who, call.day)

    def as_felt(modifier: Modifier) -> Modifier:
        is_unseen = is_of_hidden_bout(modifier, hidden)
        return Modifier("unseen", "", modifier.value) if is_unseen else modifier

    modifiers = tuple(map(as_felt, call.modifiers))
    after = tuple(
        one for one in call.after if out_of_play.shows(id, call.day, _as_die_of(one.call, die))
    )
    roll = out_of_play.die(die).roll
    return call._replace(roll=roll, modifiers=modifiers, cover=False, after=after)


def _as_die_of(call: Call, die: Rolled) -> Rolled:
    """The same character's die for another roll of that day."""
    facts = {"roll": call.roll, "about": call.about, "secret": call.secret, "cover": call.cover}
    return die.model_copy(update=facts)


def _steps(store: Store, result: WriteResult) -> Iterator[PlayedStep]:
    from projections.view import Excerpt, View

    played = {one.step.id: one.step.day for one in result.steps}
    if played:
        view = View.of_players_within(store, result.state)
        for step, after in view.walk(Excerpt(first=min(played.values()))):
            if step.id in played and step.state == "standing":
                yield PlayedStep(step, after, after)
