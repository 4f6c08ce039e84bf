"""The life of a bout: caught, staged, saved against and ended, by the rulebook's actions."""

from journal.aggregates import clock
from journal.aggregates.bout import Bout, disease_of
from journal.dice import notation
from journal.errors import Impossible
from journal.events import outcomes
from journal.rules import effects, saves
from journal.rules.modifiers import DueSave
from journal.rules.schema import Action, Actions, Disease
from journal.rules.turn import Turn
from journal.shapes import EndedBy
from journal.text import spaced

HELD_OFF = "seconds-held-off"
"""The count of a bout that ends once it has been held off for long enough in all."""


def infect(
    turn: Turn, who: str, key: str, stage: int, source: str | None = None, secret: bool = False
) -> None:
    """Starts a bout. Stage 0 is a gestation that ends in a save; any other follows the onset."""
    name = disease_of(key)
    disease = turn.rules.diseases[name]
    turn.emit(
        outcomes.Infected(
            who=who, bout=key, track=disease.track or name, from_=source, secret=secret,
            pending=stage if disease.onset else 0,
        )
    )  # fmt: skip
    onset = turn.seconds(who, "onset", disease.onset, key) if disease.onset else 0
    if not stage:
        _limit(turn, who, key, disease)
        set_timer(turn, who, key, "due", counted_from(turn, disease) + onset)
    elif onset:
        set_timer(turn, who, key, "due", turn.state.clock + onset)
    else:
        take_hold(turn, who, key, stage)


def take_hold(turn: Turn, who: str, key: str, stage: int) -> None:
    """The onset is over."""
    _limit(turn, who, key, turn.rules.diseases[disease_of(key)])
    enter(turn, who, key, stage)
    schedule(turn, who, key)


def enter(turn: Turn, who: str, key: str, wanted: int) -> None:
    bout, disease = turn[who].bout(key), turn.rules.diseases[disease_of(key)]
    if bout is None:
        return
    last = len(disease.stages)
    number = wanted if disease.beyond == "stack" else min(wanted, last)
    if number == bout.stage and disease.beyond != "repeat":
        return
    was = turn[who]
    set_stage(turn, who, bout, number)
    effects.follow_drain(turn, was, key)
    stacked = disease.beyond == "stack"
    first_reached = bout.stage + 1 if stacked else max(number, 1)
    for reached in range(first_reached, number + 1):
        act(turn, who, key, disease.stage(reached).enter, "save")
    if disease.fatal and effects.is_fatal(turn.rules, turn[who], disease.fatal):
        kill(turn, who, key)


def set_stage(
    turn: Turn, who: str, bout: Bout, number: int, reached_on: tuple[tuple[int, int], ...] = ()
) -> None:
    disease = turn.rules.diseases[bout.disease]
    stage = disease.stage(number)
    turn.emit(
        outcomes.Staged(
            who=who, bout=bout.key, stage=number, was=bout.stage,
            note=stage.note if number else "", effects=effects_at(disease, number),
            restrictions=stage.restrictions if number else (), reached_on=reached_on,
        )
    )  # fmt: skip


def effects_at(disease: Disease, stage: int) -> tuple[tuple[str, int], ...]:
    """None in gestation. Past the last stage, its effects are added again for each step."""
    scale = max(1, stage - len(disease.stages) + 1)
    return tuple([(name, n * scale) for name, n in disease.stage(stage).effects.items() if stage])


def schedule(turn: Turn, who: str, key: str) -> None:
    """Sets the next save one interval from now."""
    bout, disease = turn[who].bout(key), turn.rules.diseases[disease_of(key)]
    if bout is None:
        return
    if every := disease.course and disease.interval(bout.stage):
        due = counted_from(turn, disease) + turn.seconds(who, "interval", every, key)
        set_timer(turn, who, key, "due", due)
    elif bout.due is not None:
        set_timer(turn, who, key, "due", None)


def run_course(turn: Turn, who: str, bout: Bout) -> None:
    """The course save, what its result does, and the stage's toll."""
    disease = turn.rules.diseases[bout.disease]
    if disease.course is None:
        return
    turn.count_step(who, bout.key)
    if result := saves.make(turn, who, DueSave(disease, disease.course, bout.key, bout)):
        before = len(turn.outcomes)
        act(turn, who, bout.key, disease.course.actions(result), "save")
        _take_toll(turn, who, bout.key, disease)
        if any(
            isinstance(e, outcomes.Scheduled) and e.timer == "due" for e in turn.outcomes[before:]
        ):
            return
    schedule(turn, who, bout.key)


def end(turn: Turn, who: str, bout: Bout, by: EndedBy) -> None:
    was = turn[who]
    turn.emit(outcomes.Ended(who=who, bout=bout.key, by=by, days=turn.state.day - bout.day_zero))
    effects.follow_drain(turn, was, bout.key)
    dying = turn[who].dying
    if dying and dying.bout == bout.key:
        turn.emit(outcomes.Rallied(who=who))


def kill(turn: Turn, who: str, key: str | None) -> None:
    if not turn[who].dead:
        turn.emit(outcomes.Died(who=who, bout=key))
        for bout in turn[who].bouts:
            end(turn, who, bout, "death")


def set_timer(turn: Turn, who: str, key: str, timer: str, at: int | None) -> None:
    was = turn[who]
    turn.emit(outcomes.Scheduled(who=who, bout=key, timer=timer, clock=at))
    if timer == "calm":
        effects.follow_drain(turn, was, key)


def act(turn: Turn, who: str, key: str, actions: Actions, by: EndedBy, aid: str = "aid") -> None:
    """Carries out a rulebook's actions. A cure among them is put down to `by`."""
    for action in actions:
        if turn[who].dead:
            return
        match action.do:
            case "kill":
                kill(turn, who, key)
            case "lose" | "gain":
                stat = action.stat or "hp"
                size = turn.measure(who, f"{stat}/{key}", notation.amount(str(action.amount)), key)
                turn.adjust(who, stat, size if action.do == "gain" else -size, key)
                if effects.is_at_fatal_floor(turn.rules, turn[who], stat):
                    kill(turn, who, key)
            case "immunise":
                until = turn.state.clock + turn.seconds(who, "immunity", str(action.lasts), key)
                turn.emit(
                    outcomes.Immunised(who=who, bout=key, disease=disease_of(key), until=until)
                )
            case _ if bout := turn[who].bout(key):
                _act_on_bout(turn, who, bout, action, by, aid)


def _act_on_bout(turn: Turn, who: str, bout: Bout, action: Action, by: EndedBy, aid: str) -> None:
    key, name = bout.key, str(action.name)
    match action.do:
        case "cure":
            end(turn, who, bout, by)
        case "shift":
            wanted = (bout.stage or bout.pending) + (action.by or 0)
            if wanted < 1 and (action.by or 0) < 0:
                end(turn, who, bout, by)
            elif bout.pending:
                take_hold(turn, who, key, wanted)
            else:
                enter(turn, who, key, wanted)
        case "worsen" if bout.pending:
            pending = max(1, bout.pending + (action.by or 0))
            turn.emit(outcomes.Intensified(who=who, bout=key, pending=pending))
        case "worsen":
            enter(turn, who, key, max(1, bout.stage + (action.by or 0)))
            schedule(turn, who, key)
        case "aid":
            if by != "save":
                check_no_aid(turn, who, bout)
            turn.emit(outcomes.Aided(who=who, bout=key, source=aid, value=action.by or 0))
        case "count":
            value, reaches = dict(bout.counts).get(name, 0) + 1, action.reaches or 1
            turn.emit(outcomes.Counted(who=who, bout=key, name=name, value=value, of=reaches))
            if value >= reaches:
                turn.emit(outcomes.Counted(who=who, bout=key, name=name, value=0))
            act(
                turn,
                who,
                key,
                (action.then if value >= reaches else action.otherwise) or (),
                by,
                aid,
            )
        case "reset" if name in dict(bout.counts):
            turn.emit(outcomes.Counted(who=who, bout=key, name=name, value=0))
        case "suppress":
            _suppress(turn, who, bout, action)
        case "advantage":
            lasts = turn.seconds(who, "advantage", str(action.lasts), key)
            set_timer(turn, who, key, "advantage", turn.state.clock + lasts)
        case "postpone":
            lasts = turn.seconds(who, "postpone", str(action.lasts), key)
            set_timer(turn, who, key, "due", max(turn.state.clock, bout.due or 0) + lasts)
        case "deepen" if wound := turn[who].wound(bout.wound or ""):
            label, depth, treated = wound
            turn.emit(
                outcomes.Deepened(who=who, bout=key, label=label, depth=depth + 1, treated=treated)
            )


def check_no_aid(turn: Turn, who: str, bout: Bout) -> None:
    """Only one dose, treatment or blessing at a time may wait for the next save."""
    if bout.aid:
        raise Impossible(
            f"{turn[who].name} has a {bout.aid.name} waiting for the next save against "
            f"{spaced(bout.disease)}.",
            "Give another after that save.",
        )


def _suppress(turn: Turn, who: str, bout: Bout, action: Action) -> None:
    """Two doses that overlap count once toward the total."""
    now, key = turn.state.clock, bout.key
    until = now + turn.seconds(who, "suppress", str(action.lasts), key)
    set_timer(turn, who, key, "calm", until)
    if action.total is None:
        return
    held_off = dict(bout.counts).get(HELD_OFF, 0) + until - max(now, bout.calm or now)
    turn.emit(outcomes.Counted(who=who, bout=key, name=HELD_OFF, value=held_off))
    spare = held_off - notation.duration(action.total).shortest
    if spare >= 0 and (bout.ends is None or until - spare < bout.ends):
        set_timer(turn, who, key, "ends", until - spare)


def _take_toll(turn: Turn, who: str, key: str, disease: Disease) -> None:
    bout = turn[who].bout(key)
    if bout is None or not bout.stage or not (toll := disease.stage(bout.stage).toll):
        return
    turn.adjust(who, "hp", -toll, key)
    if disease.dying and turn[who].stats["hp"] == 0 and not turn[who].dying:
        # The face gives away the day of death, which players never see.
        days = turn.measure(who, "dying", notation.amount(disease.dying), key, secret=True)
        turn.emit(outcomes.BeganDying(who=who, bout=key, dies_on=turn.state.day + days))


def _limit(turn: Turn, who: str, key: str, disease: Disease) -> None:
    if disease.longest:
        ends = turn.state.clock + turn.seconds(who, "duration", disease.longest, key)
        set_timer(turn, who, key, "ends", ends)


def counted_from(turn: Turn, disease: Disease) -> int:
    """A timer runs from now. Saves at dusk or dawn count whole days."""
    return clock.dawn_of(turn.state.day) if disease.counts_days else turn.state.clock
