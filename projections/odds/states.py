"""Merging states: a character is taken apart, so that those who will fare alike are the same.

The parts are the HP, a sleeper for each bout that waits on a timer, and the core, which is the
rest. What cannot change the odds is wiped, and every day is moved to one standard day. `Traits`
says how far the rulebooks in force allow that.
"""

from dataclasses import dataclass
from functools import cache
from operator import add
from typing import NamedTuple

from journal.aggregates import clock
from journal.aggregates.bout import TIMERS, Bout
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.rules import catching, time
from journal.rules.in_force import Rules
from journal.rules.schema import Catch, Course, Recuperation, Save
from journal.shapes import Condition

_STAGES_TOLD, _STACKED_STAGES_TOLD = 20, 5

THEM = "them"
TODAY = 2000
NEVER = 10**15
PLENTY = 10**9
"""Of HP."""


class DiseaseTraits(NamedTuple):
    felt: bool
    """Its effects can change a save, cost HP, or kill."""
    eases: bool
    """Its stage can fall."""
    flat: bool
    """Its stages stack, and it goes the same way at each, so it is always played at stage 1."""
    restless: bool
    """Any dusk or dawn can change it, whatever its timers say."""
    saves_daily: bool
    """Its course save comes at a dusk or a dawn."""
    clockless: bool
    """Its timers count from the instant when they are set."""
    any_order: bool
    """Its place among a character's bouts changes nothing."""


class Traits:
    def __init__(self, rules: Rules) -> None:
        heeded, diseases = _heeded(rules), rules.diseases.values()
        brought_on = {rules.track_of(name) for disease in diseases for name in disease.brings_on}
        self.of = {name: _traits_of(rules, name, heeded, brought_on) for name in rules.diseases}
        saves = [save for disease in diseases for save in disease.saves()]
        self.survival_counts = any(isinstance(s, Catch) and s.survivor_bonus for s in saves)
        self.place_matters_only_at_dusk = not any(
            save.target == "place" and _may_fall_outside_dusk(save) for save in saves
        )
        self.hp_only_falls = _hp_only_falls(rules)
        """Then a step goes the same way at any HP that it does not use up."""
        self.no_hp_matters = rules.dying is not None
        """Whether anything follows from running out of HP."""
        any_flat = any(traits.flat for traits in self.of.values())
        self.last_stage_told = _STACKED_STAGES_TOLD if any_flat else _STAGES_TOLD


def _may_fall_outside_dusk(save: Save) -> bool:
    if isinstance(save, Catch | Course):
        return save.at not in ("dusk", "contact")
    return isinstance(save, Recuperation)


def _hp_only_falls(rules: Rules) -> bool:
    """It never rises, and neither it nor its maximum is rolled on or limited."""
    gains_hp = any(a.do == "gain" and a.stat in (None, "hp") for a in rules.actions())
    rolls_on_hp = any("hp" in d.stats_for(s) for d in rules.diseases.values() for s in d.saves())
    return not (gains_hp or rolls_on_hp or "hp" in rules.limits or "max_hp" in rules.stats())


def _traits_of(rules: Rules, name: str, heeded: set[str], brought_on: set[str]) -> DiseaseTraits:
    """`brought_on` has the track of each disease that another can bring on."""
    disease = rules.diseases[name]
    actions = disease.actions()
    felt = any(heeded & {*stage.effects, *stage.restrictions} for stage in disease.stages)
    eases = any(action.do in ("shift", "worsen") and (action.by or 0) < 0 for action in actions)
    stacks_alike = disease.beyond == "stack" and len(disease.stages) == 1
    takes_toll = any(stage.toll for stage in disease.stages)
    harms = any(action.do in ("lose", "gain", "kill") or action.disease for action in actions)
    caught_again = any(
        trigger.catch.again is not None and trigger.track == (disease.track or name)
        for trigger in (
            *rules.triggers["dusk"],
            *rules.triggers["contact"],
            *rules.triggers["dawn"],
        )
    )
    restless = caught_again or disease.worsens_every is not None
    saves_at = disease.course.at if disease.course else "timer"
    saves_daily = saves_at in ("dusk", "dawn")
    # An immunity, and a bout that is brought on, count from the true time of day.
    reads_the_clock = any(action.do == "immunise" or action.disease for action in actions)
    is_brought_on = rules.track_of(name) in brought_on
    return DiseaseTraits(
        felt=felt,
        eases=eases,
        flat=stacks_alike and saves_daily and not (felt or eases or takes_toll),
        restless=restless,
        saves_daily=saves_daily,
        clockless=saves_at == "timer" and not restless and not reads_the_clock,
        any_order=saves_daily and not (felt or takes_toll or harms or is_brought_on),
    )


def _heeded(rules: Rules) -> set[str]:
    """The effects and restrictions that can change a save, cost HP, or kill."""
    heeded = {*rules.draining, *rules.lasting}
    for other in rules.diseases.values():
        heeded.update(other.fatal, filter(None, [other.lasts_while]))
        for check in map(other.check_for, other.saves()):
            heeded.update(check.penalties, *check.worst_of.values())
    return heeded


class Germ(NamedTuple):
    """A disease that can be passed on by contact."""

    disease: str
    secret: bool


Germs = tuple[Germ, ...]


@dataclass(frozen=True, eq=False)
class Core:
    """A character on the standard day. A sleeping bout is there, but has nothing due."""

    who: Character
    condition: Condition
    passes_on: Germs


@dataclass(frozen=True, eq=False)
class WaitingBout:
    """A bout whose timers count from the instant when it wakes, and `day_zero` from that day.

    One that is `clockless` fares the same at any time of day.
    """

    bout: Bout
    clockless: bool


class Sleeper(NamedTuple):
    """A bout that no rule will touch until `wakes`, in seconds."""

    wakes: int
    key: str
    waiting: WaitingBout


Sleepers = tuple[Sleeper, ...]
"""In the order in which they wake."""


def later_by(seconds: int, sleepers: Sleepers) -> Sleepers:
    return tuple([Sleeper(wakes + seconds, key, waiting) for wakes, key, waiting in sleepers])


def split_at(until: int, sleepers: Sleepers) -> tuple[Sleepers, Sleepers]:
    """Those that have woken by then, and those that sleep on."""
    count = sum(sleeper.wakes <= until for sleeper in sleepers)
    return sleepers[:count], sleepers[count:]


class Merger:
    """Takes characters apart and puts them together. Equal parts are one and the same object."""

    def __init__(self, rules: Rules, traits: Traits) -> None:
        self._rules, self._traits = rules, traits
        self._cores: dict[object, Core] = {}
        self._waiting = cache(WaitingBout)

    def take_apart(self, who: Character, now: int) -> tuple[Core, Sleepers]:
        """The core, and the sleepers with their waking counted from `now`."""
        bouts, sleepers = [], []
        for bout in who.bouts:
            if bout.due == NEVER and bout.day_zero == NEVER:  # it slept through this step
                bouts.append(bout)
                continue
            bout = self._plain(bout)
            if any(getattr(bout, timer) is not None for timer in TIMERS):
                sleepers.append(self._sleeper(who, bout, now))
                bouts.append(self._asleep(bout))
            else:
                bouts.append(bout._replace(day_zero=TODAY - self._age(bout, now)))
        return self._core(who, bouts, now), tuple(sorted(sleepers))

    def put_together(self, core: Core, woken: tuple[WaitingBout, ...], now: int) -> Character:
        """The character, less the HP, at the instant when these bouts wake."""
        if not woken:
            return core.who
        waking = {waiting.bout.key: waiting.bout for waiting in woken}
        bouts = []
        for held in core.who.bouts:
            if bout := waking.get(held.key):
                # A failed cover save may have made it public while it slept.
                bout = bout._replace(day_zero=clock.day_of(now) + bout.day_zero, secret=held.secret)
                bouts.append(_timers_moved(bout, now))
            else:
                bouts.append(held)
        return core.who._replace(bouts=tuple(bouts))

    def without_next_save(self, sleeper: Sleeper) -> Sleepers:
        """The bout, left to run out if it has a longest duration, or else to last."""
        bout = sleeper.waiting.bout
        if bout.ends is None:
            return ()
        left = _timers_moved(bout._replace(due=None), -bout.ends)
        waiting = self._waiting(left, sleeper.waiting.clockless)
        return (Sleeper(sleeper.wakes + bout.ends, bout.key, waiting),)

    def _core(self, who: Character, bouts: list[Bout], now: int) -> Core:
        days = TODAY - clock.day_of(now)
        dying = who.dying
        if dying and dying.dies_on is not None:
            dying = dying._replace(since=0, dies_on=dying.dies_on + days)
        immune = [(name, until + days * clock.DAY) for name, until in who.immune if until > now]
        stats = {stat: value for stat, value in who.stats.items() if stat != "hp"}
        running = {bout.origin for bout in who.bouts}
        remnants = [one for one in who.remnants if one.origin in running]
        for one in set(who.remnants) - set(remnants):  # it goes the same way as the sheet's own
            stats[one.effect] = (add if one.adds else max)(
                max(0, stats.get(one.effect, 0)), one.size
            )
        as_written = tuple([pair for pair in who.as_written if pair[0] == "max_hp"])
        if self._traits.hp_only_falls and "max_hp" in stats:  # then the maximum never binds
            stats["max_hp"], as_written = 2 * PLENTY, ()
        plain = who._replace(
            id=THEM,
            stats=stats,
            set_by={},
            travelled_to=None,
            own_camp=(),
            as_written=as_written,
            dying=dying,
            bouts=tuple(sorted(bouts, key=self._place_in_order)),
            wounds=tuple([wound._replace(depth=0) for wound in who.wounds]),
            marks=tuple([mark._replace(deed=0) for mark in who.marks]),
            survived=who.survived if self._traits.survival_counts else (),
            survived_unseen=who.survived_unseen if self._traits.survival_counts else (),
            immune=tuple(immune),
            remnants=tuple(sorted([one._replace(origin=(one.origin[0], 0)) for one in remnants])),
        )
        key = tuple([tuple(part.items()) if isinstance(part, dict) else part for part in plain])
        if key not in self._cores:
            contagions = catching.contagions(GameState({THEM: plain}), self._rules)
            germs = tuple([Germ(found.trigger.name, found.secret) for found in contagions])
            self._cores[key] = Core(plain, plain.condition, germs)
        return self._cores[key]

    def _place_in_order(self, bout: Bout) -> str:
        """Most bouts keep the order in which they were caught."""
        return bout.key if self._traits.of[bout.disease].any_order else ""

    def _plain(self, bout: Bout) -> Bout:
        traits = self._traits.of[bout.disease]
        if bout.days_away or bout.unseen_days:
            bout = bout._replace(
                day_zero=bout.day_zero - bout.unseen_days, days_away=0, unseen_days=0
            )
        if bout.deed:
            bout = bout._replace(deed=0)
        if bout.aid:
            bout = bout._replace(aid=bout.aid._replace(deed=0))
        if traits.flat and not bout.pending:
            bout = bout._replace(stage=1)
        if not traits.felt:
            bout = bout._replace(effects=(), restrictions=())
        return bout

    def _age(self, bout: Bout, now: int) -> int:
        """In days, and 0 once its age can no longer worsen it."""
        if self._traits.of[bout.disease].eases:
            bout = bout._replace(stage=0)
        disease = self._rules.diseases[bout.disease]
        if time.worsens_on(bout._replace(pending=0), disease, 0) is None:
            return 0
        return clock.day_of(now) - bout.day_zero

    def _sleeper(self, who: Character, bout: Bout, now: int) -> Sleeper:
        traits = self._traits.of[bout.disease]
        timers = [at for timer in TIMERS if (at := getattr(bout, timer)) is not None]
        alarms = [at for at in timers if at > now]
        overdue = len(alarms) < len(timers)
        if overdue and (timer := time.next_timer(self._rules, who._replace(bouts=(bout,)))):
            alarms.append(max(timer.at, now + 1))
        if overdue or traits.restless or (traits.saves_daily and time.saves_now(bout, now)):
            alarms.append(clock.next_turning(now))
        wakes = min(alarms)
        waiting = bout._replace(day_zero=-self._age(bout, wakes), secret=False)
        clockless = traits.clockless and not overdue and bout.recovers is None
        return Sleeper(
            wakes - now, bout.key, self._waiting(_timers_moved(waiting, -wakes), clockless)
        )

    def _asleep(self, bout: Bout) -> Bout:
        """All that the rules can see of a bout while it sleeps."""
        return bout._replace(
            day_zero=NEVER,
            stage=0,
            counts=(),
            aid=None,
            due=NEVER,
            ends=None,
            recovers=None,
            recuperates=None,
            advantage=None,
            calm=None if bout.calm is None else NEVER,
        )


def carrier(id: str, germs: Germs, rules: Rules) -> Character:
    """A stand-in for a companion. It has these diseases, and the rules ask nothing of it."""
    bouts = [Bout(disease, disease, NEVER, secret=secret, due=NEVER) for disease, secret in germs]
    immune = [(disease, NEVER) for disease in rules.diseases]
    return Character(id, id, {}, {}, bouts=tuple(bouts), immune=tuple(immune))


def _timers_moved(bout: Bout, seconds: int) -> Bout:
    moved = {timer: at + seconds for timer in TIMERS if (at := getattr(bout, timer)) is not None}
    return bout._replace(**moved)
