"""What a writing command did, as the API reports it."""

from collections.abc import Iterator

from journal.aggregates.campaign import GameState
from journal.aggregates.secrecy import has_unseen_modifier
from journal.aggregates.steps import Step
from journal.dice.slots import BY_HAND, Call
from journal.errors import NeedsFaces
from journal.events.base import Outcome
from journal.events.deeds import Turning
from journal.events.outcomes import (
    Adjusted,
    BeganDying,
    Died,
    EffectMoved,
    Infected,
    Staged,
    Surfaced,
    Withheld,
)
from journal.events.record import Corrected
from journal.play import results
from journal.play.results import Missing, Reused, WriteResult
from journal.rules.slot_allocator import slot_of
from journal.sentences import ByInterface, Part, RollOf, say, terminal_only
from journal.shapes import Due, Line, RecordedDeed, Report, Scene, TypedFace
from journal.text import counted, listed
from projections.players.filter import Filtered, filtered_as_played
from projections.wording import deeds, rolls, scenes
from projections.wording.deeds import Names
from projections.wording.outcomes import as_due

_MOST_REUSED_NAMED = 8


def report(result: WriteResult, already_told: int, is_dry: bool) -> Report:
    """What a command did. `already_told` counts the steps that a prompter has been told of."""
    state, public = result.state, result.public or result
    done = Report(
        entry=result.entry,
        day=state.day,
        phase="night" if state.night else "day",
        scenes=scenes_of(result, already_told),
        notices=_notices(result, already_told),
    )
    if result.undos:
        from projections.reports.summary import summary_of_undos

        done["summary"] = summary_of_undos(result)
    if result.commitment:
        done["commitment"] = result.commitment
    if result.revealed:
        done["revealed"] = {"secret": result.revealed.secret, "phrase": result.revealed.phrase}
    if is_dry:
        done["missing"] = as_dues(result.missing, public.missing, state.names)
        if result.waiting:
            done["waiting"] = _waiting(result.waiting, public.waiting, state.names)
        if typed := _typed_faces(result.reused, public.reused, state.names):
            done["typed_before"] = typed
        if typed := _typed_faces(result.replaced, public.replaced, state.names):
            done["typed_over"] = typed
    elif recorded := _recorded_deeds(result):
        done["deeds"] = recorded
    if result.seal:
        done["seal"] = str(result.seal)
    return done


def _waiting(steps: list[Step], public: list[Step], names: Names) -> list[str]:
    known = {deeds.sentence(step.deed, names) for step in public}
    said = (deeds.sentence(step.deed, names) for step in steps)
    return [rolls.marked(text, {"secret": text not in known}) for text in said]


def _typed_faces(dice: list[Reused], public: list[Reused], names: Names) -> list[TypedFace]:
    known = {one.id: one.call for one in public}
    return [
        TypedFace(due=_due(call, known.get(id), names), face=str(die.shown), by=die.entered_by)
        for id, call, die in dice
        if die.origin in BY_HAND
    ]


def _recorded_deeds(result: WriteResult) -> list[RecordedDeed]:
    """The new deeds that `amend` and `retract` take, which dusks and dawns are not."""
    steps = [one.step for one in result.steps]
    if result.corrections and not result.corrections.let_stand:
        steps += [one.new for one in result.corrections.in_order_of_play() if one.old is None]
    return [
        RecordedDeed(id=id, deed=deed.kind, character=deeds.subject(deed, result.state.names))
        for id, deed in {step.id: step.deed for step in steps}.items()
        if not isinstance(deed, Turning | Corrected)
    ]


def scenes_of(result: WriteResult, already_told: int) -> list[Scene]:
    first_kept = result.steps_played - len(result.steps)
    untold = list(result.steps)[max(0, already_told - first_kept) :]
    filtered = [filtered_as_played(*one) for one in untold]
    if result.public and result.hides_its_own_steps:
        known = {step.id: step for step, _, _ in result.public.steps}
        filtered = [one._replace(public=known.get(one.step.id)) for one in filtered]
    return list(map(_scene_as_played, filtered, (one.before for one in untold)))


def _scene_as_played(filtered: Filtered, before: GameState) -> Scene:
    """The scene of a step that has just been played, and what to tell the players instead."""
    step, after, _ = filtered
    names = after.names | before.names
    scene = scenes.scene(step, after, names, filtered.secrets())
    if filtered.public and filtered.public is not step:
        scene["lines"] += _to_tell_instead(step, filtered.public, names)
    return scene


def _to_tell_instead(step: Step, public: Step, names: Names) -> Iterator[Line]:
    """The lines that only the players get, which they need to keep their sheets right."""
    surfaced = {(event.who, event.bout) for event in step.outcomes if isinstance(event, Surfaced)}
    in_the_open = [event for event in public.outcomes if event in step.outcomes]
    restaged = {(event.who, event.bout) for event in in_the_open if isinstance(event, Staged)}
    felt: list[Outcome] = []
    for event in public.outcomes:
        is_unseen = isinstance(event, Withheld) or (isinstance(event, Adjusted) and event.unseen)
        is_told_with_less = (
            isinstance(event, BeganDying | Died | EffectMoved) and event not in step.outcomes
        )
        if is_unseen or is_told_with_less or has_unseen_modifier(event):
            felt.append(event)
        elif isinstance(event, Infected | Staged) and event not in step.outcomes:
            is_outdated = isinstance(event, Staged) and (event.who, event.bout) in restaged
            if (event.who, event.bout) in surfaced and not is_outdated:
                felt.append(event)
    for line in scenes.lines(public.with_outcomes(felt), names):
        if roll := line.pop("roll", None):  # which must not count as a second roll
            line |= {
                "kind": "unseen-modifier",
                "text": say("{}, {}", roll["character"], line["text"]),
            }
        yield line | {"text": say("Tell them: {}", line["text"])}


def needs_faces(so_far: WriteResult) -> NeedsFaces:
    names, public = so_far.state.names, so_far.public or so_far
    dues = as_dues(so_far.missing, public.missing, names)
    if not dues:  # they are all secret, and this is the players' copy
        return NeedsFaces("This waits on the GM.", "Ask them to give the same command.", [], [])
    no_terminal = ByInterface(", and there is no terminal to ask on")
    return NeedsFaces(
        say("{}This needs {}{}.", so_far.script_line, counted(len(dues), "face"), no_terminal),
        terminal_only("Give each as --roll DAY:NAME:ROLL=FACE, or in a sheet with --rolls."),
        [rolls.marked(say("{} ({})", rolls.slot(due), rolls.asked(due)), due) for due in dues],
        as_dues([one for one in so_far.missing if one.is_first], public.missing, names),
    )


def as_dues(missing: list[Missing], public: list[Missing], names: Names) -> list[Due]:
    """The missing rolls, each once, though several corrections of a script may miss it.

    `public` has those that the players know of.
    """
    once = {(one.call.day, one.call.who, one.call.roll): one for one in missing}
    known = {slot_of(one.blank): one.call for one in public}
    return [_due(one.call, known.get(slot_of(one.blank)), names) for one in once.values()]


def _due(call: Call, public: Call | None, names: Names) -> Due:
    from projections.players.tags import tag_roll

    due = as_due(call, names)
    tag_roll(due, public and as_due(public, names))
    if "after" in due and public and call.after[-1] not in public.after:
        due["after"]["secret"] = True
    return due


def _notices(result: WriteResult, already_told: int) -> list[str]:
    public = result.public or result
    said = [_notice(notice, public.notices) for notice in result.notices]
    if (untold := result.steps_played - len(result.steps) - already_told) > 0:
        said.append(
            terminal_only(f"{counted(untold, 'earlier deed')} not shown: see `ague replay`.")
        )
    in_the_open = {one.id for one in public.reused}
    reused = [one for one in result.reused if one.die.entered_by != "player"]
    for is_secret in (False, True):
        if calls := [one.call for one in reused if (one.id not in in_the_open) == is_secret]:
            said.append(rolls.marked(_reused(calls, result.state.names), {"secret": is_secret}))
    return said


def _is_known(masked: results.EntryMasked, public: list[results.Notice]) -> bool:
    """Whether the players are told of an undone or redone entry in the same words."""
    theirs = (one for one in public if isinstance(one, results.EntryMasked))
    ours, *known = (deeds.entry_sentence(m.deeds, m.day, m.names) for m in (masked, *theirs))
    return ours in known


def _reused(calls: list[Call], names: Names) -> str:
    slots: list[Part] = [RollOf(one.day, deeds.name(one.who, names), one.roll) for one in calls]
    if len(slots) > _MOST_REUSED_NAMED:
        slots[_MOST_REUSED_NAMED:] = [f"{len(slots) - _MOST_REUSED_NAMED} more"]
    return say("Reused the faces already recorded for {}.", listed(slots))


def _notice(notice: results.Notice, public: list[results.Notice]) -> str:
    match notice:
        case results.StoppedEarly():
            return f"Stopped after {notice.played} of {notice.asked} days."
        case results.MisspeltStat():
            return f"No rule reads the stat {notice.stat}. Did you mean {notice.nearest}?"
        case results.PhraseAdded():
            return f"From here on, sealed dice also depend on the phrase: {notice.phrase}"
        case results.PhraseMissing():
            return terminal_only(
                "The sealed dice have no phrase yet. Show the players `ague commitment`, "
                "and add their words with `ague phrase`."
            )
        case results.EntryMasked():
            said = deeds.entry_sentence(notice.deeds, notice.day, notice.names)
            entry = ByInterface(f" entry {notice.entry}" if notice.entry else "")
            text = say("{}{}: {}", "Undid" if notice.undone else "Redid", entry, said)
            return rolls.marked(text, {"secret": not _is_known(notice, public)})
        case results.Remark():
            return notice.text
