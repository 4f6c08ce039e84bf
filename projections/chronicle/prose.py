"""A day's events as a paragraph: what a storyteller would keep, with like events told together."""

from collections.abc import Iterator, Mapping

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.events import deeds as d
from journal.events import outcomes as o
from journal.text import capital, listed
from projections.wording import outcomes, party
from projections.wording.deeds import Names
from projections.wording.scenes import headline

_ROUTINE = (
    d.Began,
    d.RulesAdopted,
    d.Mapped,
    d.DiceChosen,
    d.SessionStarted,
    d.SessionEnded,
    d.DuskFell,
    d.DawnBroke,
    d.Waited,
    d.Camped,
    d.Rested,
    d.SheetChanged,
    d.Boosted,
    d.Added,
)
_TURNING = {d.DuskFell: "At dusk", d.DawnBroke: "At dawn"}
_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def sentences(step: Step, after: GameState, names: Names, only: str | None) -> Iterator[str]:
    deed, named = step.deed, step.deed.named()
    if not isinstance(deed, _ROUTINE) and (only is None or not named or only in named):
        text = headline(step, after, names)
        yield from [text] if text else []
    events = [
        e for e in step.outcomes if isinstance(e, o.CharacterOutcome) and only in (None, e.who)
    ]
    told = list(_consequences(events, names, isinstance(deed, d.OVERRULINGS)))
    if told and (turning := _TURNING.get(type(deed))):
        told[0] = f"{turning}, {told[0]}"
    if isinstance(deed, d.Exposed) and events and not told:
        told = ["Nothing comes of it."]
    yield from told


def arrivals(names: list[str], first: bool) -> str:
    s = "s" * (len(names) == 1)
    return f"{listed(names)} set{s} out." if first else f"{listed(names)} join{s} the party."


def quiet(days: int, state: GameState, ill: list[str], lost: Mapping[str, int]) -> str:
    """Days on which nothing changed, in a sentence."""
    number = _NUMBERS[days] if days < len(_NUMBERS) else f"{days:,}"
    where = f" at {state.where.place}" if state.where.place else ""
    text = f"{capital(number)} days pass{where}" if days > 1 else f"A day passes{where}"
    costs = listed(f"{name} loses {hp} HP" for name, hp in lost.items())
    if ill:
        text += f", with {listed(ill)} still ill"
    return f"{text}. {costs}." if costs else f"{text}." if ill else f"{text}, and nobody falls ill."


def _consequences(events: list[o.CharacterOutcome], names: Names, ruled: bool) -> Iterator[str]:
    together: dict[tuple[str, str], list[str]] = {}
    rest = []
    caught = {(event.who, event.bout) for event in events if isinstance(event, o.Infected)}
    for event in events:
        what, who = party.ailment(event.bout or ""), names[event.who]
        if isinstance(event, o.Infected) and not event.from_:
            together.setdefault(("catch", what), []).extend([] if ruled else [who])
        elif isinstance(event, o.Staged) and event.stage > event.was and not ruled:
            if (event.who, event.bout) not in caught or event.stage > 1:
                together.setdefault((str(event.stage), what), []).append(who)
        elif isinstance(
            event,
            o.Infected | o.Ended | o.BeganDying | o.Rallied | o.Died | o.Deepened | o.Immunised,
        ):
            rest += [said[0]] if not ruled and (said := outcomes.sentence(event, names)) else []
    for (change, what), people in together.items():
        several = len(people) > 1
        if people and change == "catch":
            yield f"{listed(people)} {'come' if several else 'comes'} down with {what}."
        elif people:
            yield f"{listed(people)} {'sink' if several else 'sinks'} to stage {change} of {what}."
    yield from rest
