"""Picks out of each step the facts that are worth telling. All else is bookkeeping."""

from collections.abc import Callable

from journal.aggregates.campaign import GameState
from journal.aggregates.character import POOLS
from journal.aggregates.steps import Step
from journal.dice.slots import PASSED
from journal.events import deeds as d
from journal.events import outcomes as o
from journal.names import hex_key
from journal.roll_name import RollName
from journal.rules.in_force import Rules
from projections.chronicle import facts as f
from projections.chronicle.grammar import RESTRICTIONS
from projections.chronicle.tracks import Occurrence, Tracks
from projections.tables.bouts import BoutRecord
from projections.wording.deeds import Names

_WOUND_SAVE = RollName("wound")
_DAYS_BETWEEN_REMINDERS = 14


class FactGatherer:
    def __init__(
        self, names: Names, tracks: Tracks, rules_in: Callable[[GameState], Rules]
    ) -> None:
        self._names, self._tracks, self._rules_in = names, tracks, rules_in
        self._damage_causes: dict[str, set[str | None]] = {}
        self._told_slowed_on: int | None = None
        self._carried: list[str] = []
        self._places_seen: set[str | None] = set()

    def add(self, before: GameState, step: Step, after: GameState) -> list[f.Fact]:
        """Takes in a standing step, and returns its facts."""
        deed, occurrences = step.deed, self._tracks.add(step, after)
        facts: list[f.Fact] = []
        if isinstance(deed, d.Noted):
            facts.append(f.GmNote(day=step.day, text=deed.text, secret=deed.secret))
        elif isinstance(deed, d.Travelled) and (journey := self._journey(before, deed, after)):
            facts.append(journey)
        elif isinstance(deed, d.Personal):
            bouts = (one.bout for one in occurrences if one.bout and isinstance(deed, d.Medical))
            if fact := self._of_deed(before, deed, after, next(bouts, None), bool(step.rolls)):
                facts.append(fact)
        for occurrence in occurrences:
            if fact := self._of_outcome(
                before, step, after, occurrence, facts[-1] if facts else None
            ):
                fact.clock = occurrence.clock if isinstance(deed, d.PASSING_TIME) else None
                facts.append(fact)
        # The first fact is what was ruled. The rest followed by the rules.
        if isinstance(deed, d.OVERRULINGS) and facts and isinstance(facts[0], f.PersonalFact):
            facts[0].ruling = deed.why
        self._remember(step)
        return facts

    def _remember(self, step: Step) -> None:
        """Keeps what did each character's damage until a wound save, or the dusk, settles it."""
        if isinstance(step.deed, d.Damaged):
            self._damage_causes.setdefault(step.deed.who, set()).add(step.deed.cause)
        for read in step.rolls:
            if read.roll.first == _WOUND_SAVE:
                self._damage_causes.pop(read.who, None)
        if isinstance(step.deed, d.DuskFell):
            self._damage_causes = {}
        elif isinstance(step.deed, d.SessionStarted):
            self._told_slowed_on, self._carried, self._places_seen = None, [], set()

    def _of_deed(
        self,
        before: GameState,
        deed: d.Personal,
        after: GameState,
        bout: BoutRecord | None,
        rolled: bool,
    ) -> f.PersonalFact | None:
        who, day = deed.who, after.day
        now = after.characters[who]
        was = before.characters.get(who, now)
        fact = f.PersonalFact(day=day, event=deed, who=who, before=was, bout=bout)
        match deed:
            case d.Added() if day == after.first_day and not after.night:
                return f.SettingOut(**vars(fact))
            case d.Damaged():
                return f.StatChange(
                    **vars(fact), amount=deed.amount, left=now.stats.get("hp"), since=day
                )
            case d.Healed() if gained := now.stats.get("hp", 0) - was.stats.get("hp", 0):
                return f.StatChange(**vars(fact), amount=gained, left=now.stats["hp"], since=day)
            case d.Exposed() if rolled and not bout and not was.bout(str(deed.disease)):
                fact.by = deed.from_  # and nothing came of it
                return fact
            case d.Remedy() | d.Treated() | d.Dressed():
                fact.by = deed.by
                return fact
            case d.Renamed() if was.name.casefold() != self._names[who].casefold():
                return fact
            case d.Added() | d.Joined() | d.Left() | d.Revived():
                return fact
            case d.Wounded() | d.Mended() | d.Recovering() | d.Recuperating():
                return fact
        return None

    def _journey(self, before: GameState, deed: d.Travelled, after: GameState) -> f.Journey | None:
        if deed.who:
            was = before.where_is(before.characters[deed.who[0]])
            now = after.where_is(after.characters[deed.who[0]])
        else:
            was, now = before.where, after.where
        if now == was and all(before.characters[who].apart for who in deed.who):
            return None
        hex = self._rules_in(after).hexes.get(hex_key(deed.where))
        is_named = bool(deed.place or (hex and hex[2]))
        journey = f.Journey(
            day=after.day,
            apart=deed.who,
            place=now.place,
            is_nameless_hex=bool(hex) and not is_named,
            miasma=now.miasma,
            miasma_before=was.miasma,
        )
        if not deed.who:
            self._add_burdens(journey, after)
            # "The marsh" may be any marsh, but a name is one place.
            journey.is_return = is_named and now.place in self._places_seen - {was.place}
            self._places_seen.add(now.place)
        return journey

    def _add_burdens(self, journey: f.Journey, state: GameState) -> None:
        """Notes who is carried or slows the party, unless that has lately been told."""
        party = state.party()
        carried = [who.id for who in party if "carried" in who.restrictions]
        slow = [
            (who.id, b.key) for who in party for b in who.felt_bouts if "slow" in b.restrictions
        ]
        if len(carried) == len(party):  # there is nobody to do the carrying
            carried = []
        told = self._told_slowed_on
        if set(carried) - set(self._carried):
            journey.carried = carried
        elif (
            slow
            and len(party) > 1
            and (told is None or journey.day - told > _DAYS_BETWEEN_REMINDERS)
        ):
            journey.slowed_by, self._told_slowed_on = slow, journey.day
        self._carried = carried

    def _of_outcome(
        self,
        before: GameState,
        step: Step,
        after: GameState,
        occurrence: Occurrence,
        last: f.Fact | None,
    ) -> f.PersonalFact | None:
        """`last` is the step's fact before this one."""
        outcome, day, bout = occurrence.outcome, occurrence.day, occurrence.bout
        now = after.characters[outcome.who]
        who = before.characters.get(outcome.who, now)
        fact = f.PersonalFact(day=day, event=outcome, who=who.id, before=who, bout=bout)
        match outcome:
            case o.Infected():
                fact.by = outcome.from_
                return self._sickening(fact, step, occurrence)
            case o.Staged() if outcome.stage != outcome.was:
                turn = self._sickening(fact, step, occurrence)
                if not _is_caught_in(last, turn, occurrence.clock):
                    return turn
                assert isinstance(last, f.Sickening)
                last.stage, last.restrictions = turn.stage, turn.restrictions
            case o.Ended() if outcome.by not in ("turned", "death", "left"):
                ended = who.bout(outcome.bout)
                origin = ended.origin if ended else (outcome.bout, step.id)
                left = [one for one in now.remnants if one.origin == origin]
                return f.Recovery(**vars(fact), remnants=left)
            case o.Adjusted() if _is_wasting(outcome, step):
                lost = outcome.before - outcome.after
                return f.StatChange(**vars(fact), amount=lost, left=outcome.after, since=day)
            case o.Deepened() | o.BeganDying() | o.Rallied() | o.Died():
                return fact
        return None

    def _sickening(self, fact: f.PersonalFact, step: Step, occurrence: Occurrence) -> f.Sickening:
        turn = f.Sickening(**vars(fact), is_from_exposure=isinstance(step.deed, d.Exposed))
        if isinstance(fact.event, o.Staged):
            now, running = fact.event.restrictions, fact.before.bout(turn.bout.key)
            lifted = set(running.restrictions if running else ()) - set(now)
            gained = set(now) - set(fact.before.restrictions)
            turn.stage, turn.restrictions = (
                fact.event.stage,
                [r for r in RESTRICTIONS if r in gained],
            )
            turn.lifts_a_restriction = not lifted.isdisjoint(RESTRICTIONS)
        save = occurrence.save
        if save and save.roll.first == _WOUND_SAVE and save.result not in PASSED:
            turn.festered = save.bout in (None, turn.bout.key)
            causes = self._damage_causes.get(fact.who, set())
            turn.cause = next(iter(causes)) if len(causes) == 1 else None
        return turn


def _is_caught_in(last: f.Fact | None, turn: f.Sickening, clock: int) -> bool:
    """Whether the turn is to a bout's first stage, in the instant that `last` has it caught."""
    if not isinstance(last, f.Sickening) or not isinstance(last.event, o.Infected):
        return False
    return last.bout is turn.bout and not last.stage and last.clock in (None, clock)


def _is_wasting(change: o.Adjusted, step: Step) -> bool:
    """Not a blow, nor a cost that was paid. A lower maximum is told by the HP that it takes."""
    if change.after >= change.before or isinstance(step.deed, d.Damaged | d.SheetChanged):
        return False
    if change.bout is None:  # the players are not told which bout took their HP
        return change.stat == "hp" and change.unseen
    return change.stat == "hp" or change.stat not in (*POOLS, "max_hp")
