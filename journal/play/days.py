"""Commands that are short for several deeds: `day`, `wait`, and a dawn with its camp."""

from collections.abc import Iterator

from journal.aggregates import clock
from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.commands.time import Dawn, Day, Wait, checked_days
from journal.events import deeds, outcomes
from journal.play.results import StoppedEarly
from journal.play.unit_of_work import UnitOfWork
from journal.rules.in_force import Rules

DUSK, DAWN = deeds.DuskFell(), deeds.DawnBroke()


def play_days(work: UnitOfWork, command: Day) -> None:
    days = checked_days(command.days)
    progress = None if work.in_script else work.context.surroundings.progress
    rest = [deeds.Rested(fatigue=command.fatigue)] if command.rest or command.fatigue else []
    with work.entry():
        if command.miasma is not None:
            work.play(deeds.Travelled(where=command.miasma))
        for played in range(1, days + 1):
            by_day = [] if work.state.night else [*_camp_for_the_day(work.state, command), DUSK]
            steps = [work.play(deed) for deed in (*by_day, *rest)]
            kept = command.camp if command.keep_camp else ()
            steps.append(_break_dawn(work, kept, command.keep_own))
            can_ask = work.context.play_on is not None and played < days
            if can_ask and any(map(_is_alarming, steps)) and not work.plays_on():
                work.result.notices.append(StoppedEarly(played, days))
                break
            if progress and played % 50 == 0:
                progress(played, days)


def dawn(work: UnitOfWork, command: Dawn) -> None:
    with work.entry():
        _break_dawn(work, _camp_to_keep(work, command), command.keep_own)


def wait(work: UnitOfWork, command: Wait) -> None:
    """Dusks and dawns come as they fall, so a skip equals the same time in small steps."""
    until = work.state.clock + command.seconds
    with work.entry():
        while clock.next_turning(work.state.clock) <= until:
            if work.state.night:
                _break_dawn(work, _camp_to_keep(work, command), command.keep_own)
            else:
                work.play(DUSK)
        if work.state.clock < until:
            work.play(deeds.Waited(seconds=until - work.state.clock))


def _camp_for_the_day(state: GameState, command: Day) -> Iterator[deeds.Camped]:
    """The deed that gives the party the command's camp, unless that would change nothing."""
    taken, dropped = command.camp, tuple[str, ...]()
    if command.keep_camp:
        dropped = tuple(measure for measure in state.camp if measure not in command.camp)
        is_overruling = not command.keep_own and any(who.own_camp for who in state.party())
        taken = tuple(measure for measure in taken if is_overruling or measure not in state.camp)
    if taken or dropped:
        yield deeds.Camped(measures=taken, without=dropped, keep_own=command.keep_own)


def _camp_to_keep(work: UnitOfWork, command: Dawn | Wait) -> tuple[str, ...]:
    """A new rulebook may have done away with a measure."""
    last = work.state.camp if command.keep_camp else ()
    return tuple(measure for measure in last if measure in work.rules.camp.measures)


def _break_dawn(work: UnitOfWork, party_camp: tuple[str, ...], keep_own: bool) -> Step:
    """Plays the dawn, and makes the camps that are kept through it."""
    own = list(own_camps(work.state, work.rules)) if keep_own else []
    step = work.play(DAWN)
    if party_camp and work.state.playing():
        work.play(deeds.Camped(measures=party_camp))
    for deed in own:
        if work.state.characters[deed.who[0]].playing:
            work.play(deed.renamed(work.state.names.__getitem__))
    return step


def own_camps(last_night: GameState, rules: Rules) -> Iterator[deeds.Camped]:
    """For each character with a camp of their own, the deed that makes it again."""
    for who in last_night.playing():
        own = [
            (measure, takes) for measure, takes in who.own_camp if measure in rules.camp.measures
        ]
        taken = tuple(measure for measure, takes in own if takes)
        shunned = tuple(measure for measure, takes in own if not takes)
        if taken or shunned:
            yield deeds.Camped(who=(who.id,), measures=taken, without=shunned)


def _is_alarming(step: Step) -> bool:
    return any(
        isinstance(event, outcomes.BeganDying)
        or (isinstance(event, outcomes.Staged) and 0 < event.was < event.stage)
        for event in step.outcomes
    )
