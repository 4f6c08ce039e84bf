"""Each outcome as a sentence, and rolls and their modifiers as plain data."""

from collections.abc import Iterable
from typing import NamedTuple

from journal.aggregates import clock
from journal.aggregates.bout import disease_of, remnant_in
from journal.aggregates.character import POOLS, Character, severity_of
from journal.dice.slots import Call
from journal.events import outcomes as o
from journal.events.base import EDGES, Modifier, Outcome
from journal.events.record import Rolled
from journal.sentences import DayNumber, Person, say
from journal.shapes import Bonus, Due, Roll, Tone
from journal.text import capital, counted, listed, spaced, stat_name
from projections.wording import party
from projections.wording.deeds import Names, name
from projections.wording.rolls import EdgeSource

_UNSEEN = "something unseen"
_NAMES = {"camp-limit": "camp limit", "hidden-survivor": "survivor", "unseen": _UNSEEN}
_CURES = {"save": "shakes off", "recovery": "recovers from", "ruling": "is free of"}

Said = tuple[str, Tone]


def as_bonuses(modifiers: Iterable[Modifier], face: int | None = None) -> list[Bonus]:
    return [Bonus(source=source_of(modifier, face), value=modifier.value) for modifier in modifiers]


def source_of(modifier: Modifier, face: int | None) -> str:
    """A modifier's name. `face` is that of the first die, which tells what an advantage kept."""
    kind, key, value = modifier
    if kind in ("stat", "healer"):
        return stat_name(key)
    if kind == "bout":
        return spaced(disease_of(key))
    if kind == "remnant":
        effect, (bout, _) = remnant_in(key)
        return f"{spaced(effect)} from {spaced(disease_of(bout))}"
    if kind in EDGES:
        source = EdgeSource(f"{kind} (keeps {(face or 0) + value})")
        source.edge = kind
        return source
    return key or _NAMES.get(kind, kind)


def sentence(event: Outcome, names: Names) -> Said | None:
    """An outcome's words and tone, or None for a roll or for bookkeeping that nobody would tell."""
    if not isinstance(event, o.CharacterOutcome):
        return None
    who, what = name(event.who, names), party.ailment(event.bout) if event.bout else ""
    match event:
        case o.Infected(began=int(began)):
            return say("{} has had {} since {}.", who, what, DayNumber(began)), "bad"
        case o.Infected(brought_on_by=str(cause)):
            return say("{} brings on {}.", party.theirs(who, cause), what), "bad"
        case o.Infected():
            source = say(" from {}", name(event.from_, names)) if event.from_ else ""
            return say("{} catches {}{}.", who, what, source), "bad"
        case o.Intensified():
            bout = party.theirs(who, event.bout)
            return say("{} will begin at stage {}.", bout, event.pending), "bad"
        case o.Disturbed():
            return say("That breaks off {}'s recuperation from {}.", who, what), "bad"
        case o.Returned():
            return say("Time stood still for {} for {}.", who, counted(event.days, "day")), "plain"
        case o.Staged():
            return _staged(event, who)
        case o.Surfaced():
            return say("{} comes to light.", party.theirs(who, event.bout)), "bad"
        case o.Ended() if event.by not in ("death", "left"):  # those are told already
            after = f" after {counted(event.days, 'day')}" if event.days else ""
            if event.by == "turned":
                return say("{} runs its course{}.", party.theirs(who, event.bout), after), "plain"
            if event.by == "bless":
                return say("The blessing ends {}'s {}{}.", who, what, after), "good"
            return say("{} {} {}{}.", who, _CURES[event.by], what, after), "good"
        case o.Adjusted():
            return _adjusted(event, who, what)
        case o.Lingered():
            if event.in_play:
                left = party.burden(event.effect, event.size)
                return say("{} leaves {} with {}.", capital(what), who, left), "bad"
        case o.EffectMoved() if event.was != event.now:
            return _effect_moved(event, who)
        case o.Imposed():
            imposed = party.burden(event.effect, event.size)
            return say("{} still gives {} {}.", capital(what), who, imposed), "plain"
        case o.Unrested():
            return say("{} is at 0 HP, and cannot begin a rest.", who), "bad"
        case o.Assumed():
            stat = stat_name(event.stat)
            return say("{}'s sheet has no {}, so the rest takes it as 1.", who, stat), "plain"
        case o.Withheld():
            less = "restores no" if event.stat in POOLS else "removes no"
            less = "lifts less" if event.stat == "fatigue" else less
            stat = stat_name(event.stat)
            return say("Because of {}, {}'s rest {} {}.", _UNSEEN, who, less, stat), "bad"
        case o.SheetWritten() if event.capped:
            held = (f"{stat_name(stat)} at {event.stats[stat]}" for stat in event.capped)
            return say("The maximum holds {}'s {}.", who, listed(held)), "plain"
        case o.SheetWritten() if event.adjusted:
            now = (f"{stat_name(stat)} {event.stats[stat]}" for stat in event.adjusted)
            return say("{} now has {}.", who, listed(now)), "plain"
        case o.BeganDying(dies_on=int(day)):
            return say("{} is dying, and will die at dawn on {}.", who, DayNumber(day)), "grave"
        case o.BeganDying():
            return say("{} is dying.", who), "grave"
        case o.Rallied():
            return say("{} is no longer dying.", who), "good"
        case o.Died():
            return say("{} dies{}.", who, f" of {what}" if what else ""), "grave"
        case o.Deepened():
            return say("{}'s {} deepens to {}.", who, event.label, _depth(event.depth)), "bad"
        case o.Spared(rolled=True):
            return say("{} proves to be immune.", who), "good"
        case o.Spared():
            reason = "is immune" if event.immune else "is ill already"
            return say("{} {}: no roll.", who, reason), "plain"
        case o.Immunised():
            until = DayNumber(clock.day_of(event.until))
            return say("{} is immune to {} until {}.", who, spaced(event.disease), until), "good"
        case o.Counted() if event.of:
            count = f"{event.value} of {event.of} {spaced(event.name)}"
            return say("{}'s {}: {}.", who, what, count), "plain"
        case o.Aided() if event.source:
            aid = f"{event.value:+}"
            return say("{} has {} on the next save against {}.", who, aid, what), "plain"
        case o.Scheduled():
            return _scheduled(event, who, what)
    return None


def _depth(steps: int) -> str:
    severity, overkill = severity_of(steps)
    return f"{severity}, Overkill {overkill}" if overkill else severity


class Standing(NamedTuple):
    """What a few words tell of a character who is in play."""

    is_dying: bool
    stages: list[tuple[str, int]]  # of each bout
    pools: list[tuple[str, int, int]]  # HP, and any other that is not full, with the most of each
    fatigue: int
    depths: list[tuple[str, int]]  # of each wound
    remnants: list[tuple[str, int]]  # of each effect that a bout has left, their own points


def standing_of(who: Character) -> Standing:
    stats = who.stats
    pools = [
        (pool, stats[pool], stats[f"max_{pool}"])
        for pool in POOLS
        if {pool, f"max_{pool}"} <= stats.keys()
    ]
    return Standing(
        is_dying=bool(who.dying),
        stages=[(bout.key, bout.stage) for bout in who.bouts],
        pools=[(pool, now, most) for pool, now, most in pools if pool == "hp" or now < most],
        fatigue=stats.get("fatigue", 0),
        depths=[(wound.label, wound.depth) for wound in who.wounds],
        remnants=sorted({(one.effect, who.own(one.effect, one.adds)) for one in who.remnants}),
    )


def standing(who: Character) -> str:
    """A character in a few words: `fever stage 2, 7/8 HP`."""
    if not who.playing:
        return who.condition
    is_dying, _, pools, fatigue, depths, remnants = standing_of(who)
    words = ["dying"] if is_dying else ["down"] if who.is_down else []
    for bout in who.bouts:
        words.append(f"{party.ailment(bout.key)} {party.staged(bout.stage, bout.pending > 0)}")
    words = words or ["well"]
    words += [f"{now}/{most} {pool.upper()}" for pool, now, most in pools]
    words += party.burdens(dict(remnants), [])
    if fatigue:
        words.append(f"Fatigue {fatigue}")
    return ", ".join(words + [f"{label} {_depth(steps)}" for label, steps in depths])


def as_due(call: Call, names: Names) -> Due:
    stakes = call.stakes
    due = Due(
        day=call.day,
        character=name(call.who, names),
        roll=str(call.roll),
        die=call.die,
        modifiers=as_bonuses(call.modifiers),
        target=stakes.target if stakes else None,
        under=bool(stakes and stakes.under),
        needs=stakes.needs if stakes else None,
        chance=stakes.chance if stakes else None,
        results=list(call.bands),
        edge=call.edge,
    )
    if call.cover:
        due["cover"] = True
    if call.secret:
        due["secret"] = True
    if call.second:
        due["second_die"] = True
    if call.after and not any(one.is_a_guess for one in call.after):
        before, face, result = call.after[-1]
        due["after"] = {"roll": str(before.roll.first), "face": face, "result": result}
    return due


def as_roll(read: o.Read, names: Names) -> Roll:
    roll = _die_as_roll(read.id, read, read.day, names)
    if isinstance(read, o.Judged):
        roll["modifiers"], roll["total"] = as_bonuses(read.modifiers, read.face), read.total
        roll["target"], roll["result"], roll["needs"] = read.target, read.result, read.needs
        roll["chance"], roll["under"], roll["natural"] = read.chance, read.under, read.natural
        if read.cover:
            roll["cover"] = True
    return roll


def as_unused_roll(id: int, die: Rolled, day: int, names: Names) -> Roll:
    """A die that no outcome reads."""
    roll = _die_as_roll(id, die, day, names)
    roll["used"], roll["result"] = False, die.reported
    return roll


def _die_as_roll(id: int, event: o.Read | Rolled, day: int, names: Names) -> Roll:
    roll = Roll(
        id=id,
        day=day,
        character=name(event.who, names),
        roll=str(event.roll),
        die=event.die,
        face=event.face,
        origin=event.origin,
        used=True,
        late=event.late,
        modifiers=[],
        total=None,
        target=None,
        result=None,
        needs=None,
        chance=None,
        under=False,
        natural=False,
    )
    if event.entered_by == "player":
        roll["by"] = "player"
    return roll


def _staged(event: o.Staged, who: Person) -> Said:
    felt = party.burdens(dict(event.effects), list(event.restrictions))
    detail = "; ".join(filter(None, (", ".join(felt), event.note)))
    verb = "stays at"
    if event.stage != event.was:
        verb = "reaches" if event.stage > event.was else "eases to"
    stage = f"stage {event.stage}: {detail}" if detail else f"stage {event.stage}"
    tone: Tone = "good" if event.stage < event.was else "bad"
    return say("{} {} {}.", party.theirs(who, event.bout), verb, stage), tone


def _adjusted(event: o.Adjusted, who: Person, ailment: str) -> Said:
    change, stat = event.after - event.before, stat_name(event.stat)
    if change > 0:
        what = f"gains {change} {stat}" + (f" from {_UNSEEN}" if event.unseen else "")
    else:
        cause = _UNSEEN if event.unseen else ailment
        what = f"loses {-change} {stat}" + (f" to {cause}" if cause and change else "")
    is_good = change <= 0 if event.stat == "fatigue" else change > 0
    return say("{} {} (now {}).", who, what, event.after), "good" if is_good else "bad"


def _effect_moved(event: o.EffectMoved, who: Person) -> Said:
    effect, is_worse = spaced(event.effect), event.now > event.was
    cause = _UNSEEN if event.unseen else party.ailment(event.bout or "")
    change = f"{'rises' if is_worse else 'falls'} to {event.now}" if event.now else "ends"
    why = f", because of {cause}" if cause and (is_worse or event.unseen) else ""
    return say("{}'s {} {}{}.", who, effect, change, why), "bad" if is_worse else "good"


def _scheduled(event: o.Scheduled, who: Person, what: str) -> Said | None:
    bout = party.theirs(who, event.bout)
    if event.clock is None:
        return (say("{} returns.", bout), "bad") if event.timer == "calm" else None
    until = clock.moment(event.clock)
    match event.timer:
        case "calm":
            return say("{} is held off until {}.", bout, until), "good"
        case "recuperates":
            return say("{}'s recuperation from {} lasts until {}.", who, what, until), "plain"
        case "advantage":
            return say("{} has advantage against {} until {}.", who, what, until), "good"
        case "recovers":
            day = DayNumber(clock.day_of(event.clock))
            return say("{} will be cured at dawn on {}.", who, day), "good"
    return None
