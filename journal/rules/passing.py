"""The passing of time: dusk, dawn, and the timers that fall due between them."""

from journal.aggregates.bout import Bout
from journal.aggregates.character import Character
from journal.aggregates.clock import moment, next_turn
from journal.errors import Impossible
from journal.events import deeds, outcomes
from journal.rules import bouts, catching, saves
from journal.rules.in_force import Rules, Trigger
from journal.rules.modifiers import DueSave
from journal.rules.schema import Disease
from journal.rules.turn import Turn

_EXPIRE_AT_DUSK = ("camp", "damage", "dressed")
_EXPIRE_AT_DAWN = ("boost", "edge", "rested")


def dusk(turn: Turn, deed: deeds.DuskFell) -> None:
    if turn.before.night:
        raise Impossible("It is night already.", "Open the next day with `ague dawn`.")
    turn.covers = deed.covers
    _settle(turn, turn.state.clock - 1)
    contagions = list(catching.contagions(turn.state, turn.rules))
    for who in turn.state.playing():
        run_risks(turn, who.id, turn.rules.triggers["dusk"])
        if who.bouts:
            run_bouts(turn, who, "dusk")
        for contagion in contagions:
            _risk_contact(turn, who, contagion)
    _settle(turn, turn.state.clock)
    _expire(turn, deed, _EXPIRE_AT_DUSK)


def dawn(turn: Turn, deed: deeds.DawnBroke) -> None:
    if not turn.before.night:
        raise Impossible("It is day already.", "Close it first with `ague dusk`.")
    turn.covers = deed.covers
    _settle(turn, turn.state.clock - 1)
    for who in turn.state.playing():
        if who.dying and who.dying.dies_on == turn.state.day:
            bouts.kill(turn, who.id, who.dying.bout)
        elif who.bouts:
            run_bouts(turn, who, "dawn")
        if turn.rules.triggers["dawn"]:
            run_risks(turn, who.id, turn.rules.triggers["dawn"])
    _settle(turn, turn.state.clock)
    _expire(turn, deed, _EXPIRE_AT_DAWN)


def wait(turn: Turn, _: deeds.Waited) -> None:
    if turn.state.clock >= (turning := next_turn(turn.before.clock)):
        raise Impossible(f"That wait would run past {moment(turning)}.", "Make it shorter.")
    _settle(turn, turn.state.clock)


def run_risks(turn: Turn, who: str, triggers: list[Trigger]) -> None:
    for trigger in triggers:
        for due in catching.saves_due(turn[who], trigger, turn.state.clock, turn.covers):
            if not turn[who].dead:
                catching.risk(turn, who, due)


def run_bouts(turn: Turn, who: Character, at: str) -> None:
    """What a dusk, a dawn or a rest does to the bouts that they had as it began."""
    for held in sorted(who.bouts, key=lambda bout: turn.rules.rank[bout.disease]):
        disease = turn.rules.diseases[held.disease]
        if at == "dawn" and (bout := turn[who.id].bout(held.key)):
            _age(turn, who.id, bout, disease)
        bout, course = turn[who.id].bout(held.key), disease.course
        if bout and course and course.at == at and saves_now(bout, turn.state.clock):
            bouts.run_course(turn, who.id, bout)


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
    zero = bout.day_zero - bout.unseen_days
    return zero + 1 + every * max(1, (after - zero - 1) // every + 1)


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
            ("advantage", bout.advantage),
            ("recuperates", bout.recuperates),
        ):
            if at is not None and (first is None or at < first[0]):
                first = (at, timer, bout)
    return first


def _risk_contact(turn: Turn, as_dusk_fell: Character, contagion: catching.Contagion) -> None:
    """Someone who had it as dusk fell, and has been cured since, makes no save."""
    who, clock = as_dusk_fell.id, turn.state.clock
    if turn[who].dead or not any(catching.contact_saves(as_dusk_fell, contagion, clock)):
        return
    for due in catching.contact_saves(turn[who], contagion, clock):
        if due.secret:
            turn.emit(outcomes.SecretContact(who=who, bout=contagion.trigger.name))
        catching.risk(turn, who, due, contagion.carrier)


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
    if not turn.rules.timed:
        return
    now, earliest = turn.state.clock, turn.before.clock
    while True:
        ill = [who for who in turn.state.characters.values() if who.bouts and not who.gone]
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
    elif timer in ("calm", "advantage"):
        bouts.set_timer(turn, who, bout.key, timer, None)
    elif timer == "recuperates":
        _end_recuperation(turn, who, bout)
    elif bout.pending:
        bouts.take_hold(turn, who, bout.key, bout.pending)
    else:
        bouts.run_course(turn, who, bout)


def _end_recuperation(turn: Turn, who: str, bout: Bout) -> None:
    bouts.set_timer(turn, who, bout.key, "recuperates", None)
    disease = turn.rules.diseases[bout.disease]
    if save := disease.recuperation:
        result = saves.make(turn, who, DueSave(disease, save, bout.key, bout))
        bouts.act(turn, who, bout.key, save.actions(result) if result else (), "recovery")
