"""What a correction changes, in a GM's words."""

from collections import Counter
from collections.abc import Iterable, Iterator

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.events import outcomes as o
from journal.rules.deciding import slot_of
from journal.shapes import Change, Shift, Tone
from journal.text import listed, stat_name
from projections.wording import deeds, outcomes, party, rolls
from projections.wording.deeds import Names

Pair = tuple[Step | None, Step]
Doubt = dict[str, tuple[int, str]]
"""For each character with a missing roll, the day and place at which certainty ends."""

_WORTH_TELLING = (o.Infected, o.Staged, o.Ended, o.BeganDying, o.Rallied, o.Died, o.Deepened)
_OPPOSITE: dict[Tone, Tone] = {"good": "bad", "bad": "good", "grave": "good", "plain": "plain"}


def changes(pairs: Iterable[Pair], doubt: Doubt, names: Names) -> list[Change]:
    """By character, then by day. Nothing is said past a character's first missing roll."""
    found: list[Change] = []
    for old, new in sorted(pairs, key=lambda pair: pair[1][1:3]):
        unsure = {who for who, since in doubt.items() if since < new[1:3]}
        doubted = {who for who, since in doubt.items() if since == new[1:3]}
        before = [(d, e) for d, e in _personal(old) if e.who not in unsure]
        after = [(d, e) for d, e in _personal(new) if e.who not in unsure]
        before, after = _short_of_doubt(before, after, doubted)
        found += _rolls(before, after, names)
        found += _consequences(before, after, names)
        if old and old.state != new.state != "retracted" and not unsure & {*new.deed.named()}:
            found.append(_lapse(new, names))
    order = {name: rank for rank, name in enumerate(names.values())}
    return sorted(found, key=lambda change: order.get(change["character"] or "", -1))


def deaths(pairs: Iterable[Pair], doubt: Doubt, names: Names) -> list[Change]:
    """Every death that is gained, lost, moved or put in doubt."""
    lost: dict[str, list[int]] = {}
    gained: dict[str, list[int]] = {}
    for old, new in pairs:
        was, now = (
            {(d, e.who) for d, e in _personal(s) if isinstance(e, o.Died)} for s in (old, new)
        )
        for day, who in was - now:
            lost.setdefault(who, []).append(day)
        for day, who in now - was:
            if who not in doubt or new[1:3] < doubt[who]:
                gained.setdefault(who, []).append(day)
    found = []
    for who in dict.fromkeys([*gained, *lost]):
        name = deeds.name(who, names)
        for day in gained.get(who, ()):
            instead = f", not day {lost[who].pop(0)}" if lost.get(who) else ""
            found.append(
                _change(
                    day, name, "death-gained", f"{name} now dies on day {day}{instead}.", "grave"
                )
            )
        for day in lost.get(who, ()):
            if who in doubt and doubt[who][0] <= day:
                text = (
                    f"{name}'s death on day {day} is in doubt: it "
                    "now rests on rolls yet to be made."
                )
                found.append(_change(day, name, "death-in-doubt", text, "grave"))
            else:
                found.append(
                    _change(day, name, "death-lost", f"{name} no longer dies on day {day}.", "good")
                )
    return found


def shifts(before: GameState, after: GameState, doubt: Doubt) -> list[Shift]:
    found = []
    for who, name in (before.names | after.names).items():
        was, now = _facts(before, who), _facts(after, who)
        # Where they stand otherwise, that says enough.
        differ = [k for k in was | now if was.get(k) != now.get(k)] if was[""] == now[""] else []
        old, new = (
            ", ".join(facts[key] for key in ("", *differ) if key in facts) for facts in (was, now)
        )
        found.append(Shift(character=name, before=old, after=None if who in doubt else new))
    return found


def _facts(state: GameState, id: str) -> dict[str, str]:
    """How they stand, and under other keys, what is worth telling only if it differs."""
    if (who := state.characters.get(id)) is None:
        return {"": "absent"}
    sheet = {
        s: f"{stat_name(s)} {n}"
        for s, n in who.stats.items()
        if s not in ("hp", "max_hp", "fatigue")
    }
    waiting = sorted(
        {mark.name or mark.kind for mark in who.marks} | {b.aid.name for b in who.bouts if b.aid}
    )
    return sheet | {
        "": outcomes.standing(who),
        " name": f"called {who.name}",
        " place": f"in {party.whereabouts(*state.where_is(who))}",
        " skills": f"skills: {listed(who.skills) or 'none'}",
        " waiting": f"toward the next save: {listed(waiting) or 'nothing'}",
        " death": f"dies on day {who.dying.dies_on}" if who.dying else "no countdown",
        " ages": f"ill since day {listed(str(bout.began) for bout in who.bouts)}"
        if who.bouts
        else "no bout",
    }


Dated = list[tuple[int, o.CharacterOutcome]]


def _personal(step: Step | None) -> Dated:
    return (
        [(day, e) for day, e in step.dated() if isinstance(e, o.CharacterOutcome)] if step else []
    )


def _short_of_doubt(before: Dated, after: Dated, doubted: set[str]) -> tuple[Dated, Dated]:
    """Within the deed where certainty ends, keeps only what comes before the missing roll."""
    if not doubted:
        return before, after
    kept: Dated = []
    ended: set[str] = set()
    for day, event in after:
        if event.who not in ended:
            kept.append((day, event))
        if isinstance(event, o.Read) and event.origin == "guess":
            ended.add(event.who)
    slots = {slot_of(event) for _, event in kept if isinstance(event, o.Read)}
    known = [
        (day, event)
        for day, event in before
        if event.who not in doubted
        or (day, event) in kept
        or (isinstance(event, o.Read) and slot_of(event) in slots)
    ]
    return known, kept


def _rolls(before: Dated, after: Dated, names: Names) -> Iterator[Change]:
    old, new = (
        {slot_of(e): e for _, e in side if isinstance(e, o.Read)} for side in (before, after)
    )
    for slot in old | new:
        was, now = old.get(slot), new.get(slot)
        if was != now and (said := _roll_change(was, now, names)):
            yield _change(slot.day, deeds.name(slot.who, names), *said)


def _roll_change(
    was: o.Read | None, now: o.Read | None, names: Names
) -> tuple[str, str, Tone] | None:
    old, new = (outcomes.as_roll(e.id, e, names) if e else None for e in (was, now))
    if new is None:
        return ("unused", f"The {old['roll']} roll is no longer needed.", "plain") if old else None
    if new["origin"] == "guess":
        return "needed", f"A {new['roll']} roll is needed: {rolls.asked(new)}.", "plain"
    if old is None:
        return "needed", f"Now needed, {rolls.told(new)}.", rolls.tone(new)
    if old["result"] != new["result"]:
        text = f"{rolls.told(new)} (was {rolls.reckoning(old)}, {rolls.verdict(old)})."
        return "flipped", f"Flips, {text}", rolls.tone(new)
    if new["face"] is None and (old["modifiers"], old["target"]) != (
        new["modifiers"],
        new["target"],
    ):
        text = f"The {new['roll']} roll was reported without a face, and keeps its result"
        return "reported", f"{text}, though it is now {rolls.asked(new)}.", "plain"
    if old["face"] != new["face"]:
        return "replaced", f"{rolls.told(new)} (the face was {old['face']}).", "plain"
    return None


def _consequences(before: Dated, after: Dated, names: Names) -> Iterator[Change]:
    def told(side: Dated) -> Counter[tuple[int, str, str, str, Tone]]:
        return Counter(
            (day, event.who, event.kind, *said)
            for day, event in side
            if isinstance(event, _WORTH_TELLING)
            and not (isinstance(event, o.Staged) and event.was == 0 and event.stage == 1)
            and (said := outcomes.sentence(_undated(event), names))
        )

    old, new = told(before), told(after)
    for day, who, kind, text, tone in old - new:
        yield _change(
            day, deeds.name(who, names), f"{kind}-lost", f"No longer: {text}", _OPPOSITE[tone]
        )
    for day, who, kind, text, tone in new - old:
        yield _change(day, deeds.name(who, names), f"{kind}-gained", f"Now: {text}", tone)


def _undated(event: o.CharacterOutcome) -> o.CharacterOutcome:
    """A bout that ends at the same moment has not changed for being a day shorter."""
    return event.model_copy(update={"days": 0}) if isinstance(event, o.Ended) else event


def _lapse(step: Step, names: Names) -> Change:
    who, text = deeds.subject(step.deed, names), deeds.sentence(step.deed, names)
    if step.state == "lapsed":
        return _change(step.day, who, "lapsed", f"Lapses: {text} ({step.reason})", "plain")
    return _change(step.day, who, "stands", f"Stands again: {text}", "plain")


def _change(day: int, character: str | None, kind: str, text: str, tone: Tone) -> Change:
    return Change(day=day, character=character, kind=kind, text=text, tone=tone)
