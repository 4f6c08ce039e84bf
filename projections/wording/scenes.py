"""A step as the table hears it: the deed, then each roll and consequence."""

from collections.abc import Iterator

from journal.aggregates import clock
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.aggregates.steps import Step
from journal.events import deeds as d
from journal.events import outcomes as o
from journal.events.record import Corrected
from journal.shapes import Line, Scene
from journal.text import listed
from projections.pace import pace_of
from projections.wording import deeds, outcomes, party, rolls
from projections.wording.deeds import Names


def headline(step: Step, after: GameState, names: Names) -> str:
    """The deed's sentence, with what only its place in play can add."""
    deed = step.deed
    match deed:
        case d.DuskFell():
            where = "" if after.where == ("none", None) else f", {party.whereabouts(*after.where)}"
            return f"Dusk of day {step.day}{where}"
        case d.DawnBroke():
            return f"Dawn of day {step.day}"
        case d.Waited():
            return f"{deeds.sentence(deed, names)} It is {clock.moment(after.clock)}."
        case d.SessionStarted():
            return f"Session {after.session} begins" + (f": {deed.title}" if deed.title else ".")
        case d.SessionEnded():
            return f"Session {after.session} ends."
        case d.Travelled() if step.outcomes and isinstance(moved := step.outcomes[0], o.Moved):
            people = listed(deeds.name(who, names) for who in deed.who) or "The party"
            verb = "travel" if len(deed.who) > 1 else "travels"
            where = party.whereabouts(moved.miasma, moved.place)
            if not moved.place:
                where = "clean air" if moved.miasma == "none" else where
            way = "to" if moved.place else "into"
            return f"{people} {verb}{' apart' if deed.who else ''} {way} {where}."
    return deeds.sentence(deed, names)


def scene(step: Step, after: GameState, names: Names | None = None) -> Scene:
    names = after.names if names is None else names
    told = Scene(
        id=step.id,
        day=step.day,
        deed=step.deed.kind,
        text=headline(step, after, names),
        lines=list(lines(step, names)),
    )
    if isinstance(step.deed, Corrected) and step.deed.let_stand:
        told["let_stand"] = True
    if isinstance(step.deed, d.Travelled) and step.state == "standing":
        travellers = [after.characters[who] for who in step.deed.who] or after.party()
        if hindrance := party.pace(pace_of(travellers)):
            line = Line(kind="pace", character=None, text=hindrance, tone="bad")
            if hindrance != party.pace(pace_of(map(_less_secrets, travellers))):
                line["secret"] = True
            told["lines"].append(line)
    return told


def _less_secrets(who: Character) -> Character:
    return who._replace(bouts=tuple(bout for bout in who.bouts if not bout.secret))


def lines(step: Step, names: Names) -> Iterator[Line]:
    for event, following in zip(step.outcomes, [*step.outcomes[1:], None], strict=False):
        if isinstance(event, o.Ticked):
            if isinstance(following, o.CharacterOutcome):
                text = f"At {clock.moment(event.clock)}:"
                yield Line(kind=event.kind, character=None, text=text, tone="plain")
        elif isinstance(event, o.Read):
            roll = outcomes.as_roll(event, names)
            text, tone = rolls.told(roll), rolls.tone(roll)
            yield Line(kind="roll", character=roll["character"], text=text, tone=tone, roll=roll)
        elif isinstance(event, o.CharacterOutcome) and (said := outcomes.sentence(event, names)):
            who, (text, tone) = deeds.name(event.who, names), said
            yield Line(kind=event.kind, character=who, text=text, tone=tone)
