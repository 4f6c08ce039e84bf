"""The passing of time: dusk, dawn, and the timers that fall due between them."""

from journal.aggregates.bout import Bout, disease_of
from journal.aggregates.character import Character
from journal.aggregates.clock import moment, next_turn
from journal.errors import Impossible
from journal.events import deeds, outcomes
from journal.rules import bouts, catching
from journal.rules.in_force import Rules
from journal.rules.schema import Disease
from journal.rules.turn import Turn

_EXPIRE_AT_DUSK = ("camp", "damage", "dressed")
_EXPIRE_AT_DAWN = ("boost", "edge", "rested")


def dusk(turn: Turn, deed: deeds.DuskFell) -> None:
    if turn.before.night:
        raise Impossible("It is night already.", "Open the next day with `ague dawn`.")
    _arrive(turn, "dusk")
    _expire(turn, deed, _EXPIRE_AT_DUSK)


def dawn(turn: Turn, deed: deeds.DawnBroke) -> None:
    if not turn.before.night:
        raise Impossible("It is day already.", "Close it first with `ague dusk`.")
    _arrive(turn, "dawn")
    _expire(turn, deed, _EXPIRE_AT_DAWN)


def wait(turn: Turn, _: deeds.Waited) -> None:
    if turn.state.clock >= (turning := next_turn(turn.before.clock)):
        raise Impossible(f"That wait would run past {moment(turning)}.", "Make it shorter.")
    _settle(turn, turn.state.clock)


def observe(turn: Turn, who: str, at: str) -> None:
    """All that the rulebooks ask of one character at a dusk, a dawn or a rest."""
    held = turn[who].bouts
    if at == "dusk":
        _run_risks(turn, who, at)
    for bout in sorted(held, key=lambda b: turn.rules.rank[b.disease]) if len(held) > 1 else held:
        _run_bout(turn, who, bout.key, at)
    if at != "dusk":
        _run_risks(turn, who, at)


def _run_risks(turn: Turn, who: str, at: str) -> None:
    for trigger in turn.rules.triggers[at]:
        for test in catching.tests_due(turn[who], trigger, turn.state.clock):
            if not turn[who].dead:
                catching.risk(turn, who, test)


def _run_bout(turn: Turn, who: str, key: str, at: str) -> None:
    disease = turn.rules.diseases[disease_of(key)]
    if at == "dawn" and (bout := turn[who].bout(key)):
        _age(turn, who, bout, disease)
    bout = turn[who].bout(key)
    if bout and disease.course and disease.course.at == at and saves_now(bout, turn.state.clock):
        bouts.run_course(turn, who, bout)


def saves_now(bout: Bout, clock: int) -> bool:
    return not bout.pending and bout.recovers is None and (bout.due is None or bout.due <= clock)


def worsens_on(bout: Bout, disease: Disease, after: int) -> int | None:
    """The first day after `after` whose dawn raises the stage."""
    every = disease.worsens_every
    if (
        not every
        or bout.pending
        or (disease.beyond != "stack" and bout.stage >= len(disease.stages))
    ):
        return None
    began = bout.began - bout.unseen_days
    return began + 1 + every * max(1, (after - began - 1) // every + 1)


def next_timer(rules: Rules, who: Character) -> tuple[int, str, Bout] | None:
    """The character's first timer. A bout that runs out makes no save at that same instant."""
    first = None
    for bout in who.bouts:
        course = rules.diseases[bout.disease].course if bout.due is not None else None
        timed = bout.pending or (course and course.at == "timer" and bout.recovers is None)
        for timer, at in (
            ("ends", bout.ends),
            ("calm", bout.calm),
            ("due", bout.due if timed else None),
        ):
            if at is not None and (first is None or at < first[0]):
                first = (at, timer, bout)
    return first


def _arrive(turn: Turn, at: str) -> None:
    now = turn.state.clock
    if turn.rules.timed:
        _settle(turn, now - 1)
    for who in turn.state.playing():
        if at == "dawn" and who.dying and who.dying.dies_on == turn.state.day:
            bouts.kill(turn, who.id, who.dying.bout)
        elif who.bouts or turn.rules.triggers[at]:
            observe(turn, who.id, at)
    if turn.rules.timed:
        _settle(turn, now)


def _expire(turn: Turn, deed: deeds.Turning, kinds: tuple[str, ...]) -> None:
    present = {mark.kind for who in turn.state.characters.values() for mark in who.marks}
    if expiring := [kind for kind in kinds if kind in present and kind not in deed.lifts]:
        turn.emit(outcomes.Expired(marks=tuple(expiring)))


def _age(turn: Turn, who: str, bout: Bout, disease: Disease) -> None:
    today = turn.state.day
    if bout.recovers is not None and bout.recovers <= turn.state.clock:
        bouts.end(turn, who, bout, "recovery")
    elif worsens_on(bout, disease, today - 1) == today:
        bouts.enter(turn, who, bout.key, bout.stage + 1)


def _settle(turn: Turn, until: int) -> None:
    """Settles every timer up to `until`, in order, each at its own instant."""
    now, earliest = turn.state.clock, turn.before.clock
    while True:
        ill = [who for who in turn.state.characters.values() if who.bouts]
        timers = [(timer, who.id) for who in ill if (timer := next_timer(turn.rules, who))]
        first = min((timer[0] for timer, _ in timers), default=until + 1)
        if first > until:
            break
        earliest = max(first, earliest)
        if turn.state.clock != earliest:
            turn.emit(outcomes.Ticked(clock=earliest))
        for (at, name, bout), who in timers:
            if at == first:
                _ring(turn, who, name, bout)
    if turn.state.clock != now:
        turn.emit(outcomes.Ticked(clock=now))


def _ring(turn: Turn, who: str, timer: str, bout: Bout) -> None:
    if timer == "ends":
        bouts.end(turn, who, bout, "recovery")
    elif timer == "calm":
        bouts.set_timer(turn, who, bout.key, "calm", None)
    elif bout.pending:
        bouts.take_hold(turn, who, bout.key, bout.pending)
    else:
        bouts.run_course(turn, who, bout)
