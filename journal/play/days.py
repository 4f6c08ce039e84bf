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
    camp = [deeds.Camped(measures=command.camp)] if command.camp and not command.keep_camp else []
    rest = [deeds.Rested(fatigue=command.fatigue)] if command.rest or command.fatigue else []
    with work.entry():
        if command.miasma is not None:
            work.play(deeds.Travelled(where=command.miasma))
        if command.keep_camp and not work.state.night:
            _change_camp(work, command.camp)
        for played in range(1, days + 1):
            by_day = [] if work.state.night else [*camp, DUSK]
            steps = [work.play(deed) for deed in (*by_day, *rest)]
            steps.append(_break_dawn(work, command.camp if command.keep_camp else None))
            can_ask = work.context.play_on is not None and played < days
            if can_ask and any(map(_is_alarming, steps)) and not work.plays_on():
                work.result.notices.append(StoppedEarly(played, days))
                break
            if progress and played % 50 == 0:
                progress(played, days)


def dawn(work: UnitOfWork, command: Dawn) -> None:
    with work.entry():
        _break_dawn(work, _camp_to_keep(work, command))


def wait(work: UnitOfWork, command: Wait) -> None:
    """Dusks and dawns come as they fall, so a skip equals the same time in small steps."""
    until = work.state.clock + command.seconds
    with work.entry():
        while clock.next_turning(work.state.clock) <= until:
            if work.state.night:
                _break_dawn(work, _camp_to_keep(work, command))
            else:
                work.play(DUSK)
        if work.state.clock < until:
            work.play(deeds.Waited(seconds=until - work.state.clock))


def _camp_to_keep(work: UnitOfWork, command: Dawn | Wait) -> tuple[str, ...] | None:
    """A new rulebook may have done away with a measure."""
    known = tuple(measure for measure in work.state.camp if measure in work.rules.camp.measures)
    return known if command.keep_camp else None


def _change_camp(work: UnitOfWork, measures: tuple[str, ...]) -> None:
    """Makes these the party's whole camp today, and leaves everyone's own as it is."""
    taken = tuple(measure for measure in measures if measure not in work.state.camp)
    dropped = tuple(measure for measure in work.state.camp if measure not in measures)
    if taken or dropped:
        work.play(deeds.Camped(measures=taken, without=dropped, keep_own=True))


def _break_dawn(work: UnitOfWork, party_camp: tuple[str, ...] | None) -> Step:
    """Plays the dawn. Given a camp for the party, it makes that, and everyone's own again."""
    last_night = work.state
    step = work.play(DAWN)
    if party_camp is not None and work.state.playing():
        if party_camp:
            work.play(deeds.Camped(measures=party_camp))
        for deed in own_camps(last_night, work.rules):
            if work.state.characters[deed.who[0]].playing:
                work.play(deed.renamed(last_night.names.__getitem__))
    return step


def own_camps(last_night: GameState, rules: Rules) -> Iterator[deeds.Camped]:
    """For each character with a camp of their own, the deed that makes it again."""
    for who in last_night.playing():
        own = [
            (measure, takes) for measure, takes in who.own_camp if measure in rules.camp.measures
        ]
        taken = tuple(measure for measure, takes in own if takes)
        shunned = tuple(measure for measure, takes in own if not takes and who.with_party)
        if taken or shunned:
            yield deeds.Camped(who=(who.id,), measures=taken, without=shunned)


def _is_alarming(step: Step) -> bool:
    return any(
        isinstance(event, outcomes.BeganDying)
        or (isinstance(event, outcomes.Staged) and 0 < event.was < event.stage)
        for event in step.outcomes
    )
