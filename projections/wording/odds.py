"""The odds in words: of one character, of the party, and of routes side by side."""

import re
from collections.abc import Sequence
from math import hypot
from string import ascii_uppercase
from typing import NamedTuple

from journal.sentences import Person, say
from journal.shapes import Aftermath, Comparison, Odds, Prospects, Worth
from journal.text import counted, listed, percent, spaced
from projections.wording.rolls import marked


class Row(NamedTuple):
    """One figure, with a cell for each route."""

    label: str
    cells: list[str]


class Section(NamedTuple):
    title: str
    rows: list[Row]


def chance(value: float, exact: bool) -> str:
    """A sample cannot tell tenths of a percent, nor that anything is certain."""
    if exact:
        return percent(value)
    if value < 0.01:
        return "<1%"
    return ">99%" if value > 0.99 else f"{value:.0%}"


def _points(value: float, exact: bool) -> float:
    """A chance out of 100, only as finely as `chance` shows it."""
    step = 0.001 if exact else 0.01
    if not exact or 0 < value < 1 - 1e-12:
        if value < step:
            return 50 * step
        if value > 1 - step:
            return 100 - 50 * step
    return round(100 * value, 1 if exact else 0)


def heading(odds: Odds) -> str:
    return f"The next {counted(odds['days'], 'day')}, with no care given"


def route_name(odds: Odds) -> str:
    """The route `high:3,low:4` as `3 days in high, then 4 in low`."""
    names: list[str] = []
    for place, days in re.findall("(.+?):([0-9]+)(?:,|$)", odds["route"]):
        length = days if names else counted(int(days), "day")
        names.append(f"{length} in {'no Miasma' if place.casefold() == 'none' else place}")
    return ", then ".join(names)


def method(routes: Sequence[Odds]) -> str:
    """Whether the figures are exact, and if not, how far to trust them."""
    sampled = [odds for odds in routes if not odds["exact"]]
    if not sampled:
        return "These odds are exact."
    everyone = [who for odds in routes for who in odds["characters"] if who["condition"] != "dead"]
    names = list(dict.fromkeys(who["name"] for who in everyone if not who["exact"]))
    whose: str = "These odds"
    if any(who["name"] not in names for who in everyone):
        whose = say("The odds of {}", listed([*map(Person, names), "the party"]))
    samples = counted(min(odds["samples"] for odds in sampled), "trial journey")
    points = 100 * max(odds["margin"] for odds in sampled)
    return say(
        "{} are sampled from {}, since there are too many paths to count. "
        "Each chance is right to within {} points, 19 times in 20.",
        whose,
        samples,
        f"{points:.1f}",
    )


def party(odds: Odds) -> list[str]:
    """The party's figures, or nothing for a party of one."""
    figures, exact = odds["party"], odds["exact"]
    if figures["size"] < 2:
        return []
    falls_ill, dead = chance(figures["falls_ill"], exact), chance(figures["dead"], exact)
    return [
        f"Anyone falls ill: {falls_ill}. Anyone dies: {dead}.",
        f"Expect {figures['days_ill']:.1f} days ill among the {figures['size']} of them.",
    ]


def caveats(odds: Odds) -> list[str]:
    """What the figures leave out: the first dusk, at night, and whoever does not take the road."""
    lines: list[str] = []
    if odds.get("secret"):
        lines.append(marked("These figures take in what the players do not know.", odds))
    if odds["at_night"]:
        lines.append("It is night, so in these figures the first day is only the rest of tonight.")
    for who in odds["not_travelling"]:
        name = Person(who["name"])
        if who["why"] == "dead":
            lines.append(say("{} is dead.", name))
        elif who["why"] == "away":
            lines.append(say("{} is away, and time stands still for them.", name))
        else:
            miasma = "no" if who["miasma"] == "none" else str(who["miasma"])
            lines.append(say("{} is apart from the party, and stays in {} Miasma.", name, miasma))
    return lines


def summary(who: Prospects) -> list[str]:
    """One character's odds: on the road, and at its end."""
    if who["condition"] == "dead":
        return ["Dead already."]
    exact = who["exact"]
    falls_ill = "Falls ill" if who["condition"] == "well" else "Falls ill anew"
    on_the_road = f"{falls_ill}: {chance(who['falls_ill'], exact)}."
    if who["stages"]:
        stages = [f"{stage}: {chance(value, exact)}" for stage, value in who["stages"].items()]
        on_the_road += f" Reaches stage {', '.join(stages)}."
    ends = {"not ill": who["well"], "ill": who["ill"], "dying": who["dying"], "dead": who["dead"]}
    end = ", ".join(f"{name} {chance(value, exact)}" for name, value in ends.items() if value)
    lines = [on_the_road, f"At the end: {end}. Expect {_expected(who)}."]
    if who["endless"]:
        lines.append(
            f"A bout rolls without end: {chance(who['endless'], exact)}. It is counted as lasting, "
            "since play would stop there for the GM to end it."
        )
    return lines


def worth(who: Prospects) -> list[str]:
    """What each precaution is worth. Like ones are told together, and useless ones left out."""
    alike: dict[tuple[float | None, ...], list[Worth]] = {}
    for precaution in who["worth"]:
        if _makes_a_difference(precaution, who):
            alike.setdefault(_figures_shown(precaution, who), []).append(precaution)
    return [
        f"With {listed(map(_measure, same), 'or')}: {_outcome(same[0], who)}."
        for same in alike.values()
    ]


def verdict(comparison: Comparison) -> str:
    """One sentence: which route is safer and by how much, or that there is little in it."""
    first = comparison["routes"][0]
    if not first["party"]["size"]:
        if all(odds["days"] == first["days"] for odds in comparison["routes"]):
            return "These odds are the same whichever road is taken."
        return (
            "The risk is the same whichever road is taken. Any gap between the figures is only "
            "because they cover different numbers of days."
        )
    roads = dict(zip(ascii_uppercase, comparison["aftermaths"], strict=False))
    best = [letter for letter, road in roads.items() if not road["worse_by"]]
    sicklier = [letter for letter, road in roads.items() if road["worse_by"] == "days_ill"]
    deadlier = [letter for letter, road in roads.items() if road["worse_by"] == "dead"]

    dead = {letter: _dead(road) for letter, road in roads.items()}
    days = roads["A"]["days"]
    deaths = say("the chance that {} dies within {} days is", _who_travels(first), days)
    if deadlier:
        deaths = say("{} {}, against {}", deaths, _on(best + sicklier, dead), _on(deadlier, dead))
    else:
        deaths = say("{} {}", deaths, _on(best + sicklier, dead))

    if len(best) > 1:
        return say("There is little in it between routes {}: {}.", listed(best), deaths)
    safer = f"Route {best[0]} is {'safer' if len(roads) == 2 else 'the safest'}"
    if not sicklier:
        return say("{}: {}.", safer, deaths)
    ill = {letter: f"{road['days_ill']:.1f}" for letter, road in roads.items()}
    illness = f"{ill[best[0]]} days ill to expect, against {_on(sicklier, ill)}"
    return say("{}, with {}; {}.", safer, illness, deaths)


def grounds(comparison: Comparison) -> str:
    """What the verdict counts, and how far to trust it."""
    roads = comparison["aftermaths"]
    lines = [
        "Illness outlasts a road, so this looks 30 days past the end of the longest, with no "
        "Miasma or care once a road has ended. The other figures stop where each road ends."
    ]
    if comparison["routes"][0]["at_night"]:
        lines.append("The verdict counts every day of each road, after the rest of tonight.")
    if any(road["worse_by"] == "days_ill" and road["dead"] > 0.5 for road in roads):
        lines.append("On roads this deadly, fewer days ill may only mean an earlier death.")
    if margin := max(road["dead_margin"] for road in roads):
        lines.append(f"The verdict is sampled, with a margin of {100 * margin:.1f} points.")
    return " ".join(lines)


def _dead(road: Aftermath) -> str:
    return chance(road["dead"], exact=not road["dead_margin"])


def _on(letters: list[str], figures: dict[str, str]) -> str:
    """`3% on A and 4% on C`"""
    return listed(f"{figures[letter]} on {letter}" for letter in letters)


def _who_travels(odds: Odds) -> str:
    """The traveller's name if the odds are of only one, and otherwise `anyone`."""
    staying = [who["name"] for who in odds["not_travelling"]]
    names = [who["name"] for who in odds["characters"] if who["name"] not in staying]
    if len(names) == 1:
        return Person(names[0])
    return "anyone in the party" if staying else "anyone"


def side_by_side(comparison: Comparison) -> list[Section]:
    """The party's figures, and then each living character's."""
    routes = comparison["routes"]
    sections = []
    if routes[0]["party"]["size"] > 1:
        parties = [(odds["party"], odds["exact"]) for odds in routes]
        rows = [
            Row("Anyone falls ill", [chance(its["falls_ill"], exact) for its, exact in parties]),
            Row("Anyone dies", [chance(its["dead"], exact) for its, exact in parties]),
            Row("Days ill in all", [f"{its['days_ill']:.1f}" for its, _ in parties]),
        ]
        sections.append(Section("The party", rows))
    for by_route in zip(*[odds["characters"] for odds in routes], strict=True):
        if by_route[0]["condition"] != "dead":
            sections.append(_section_of(list(by_route)))
    return sections


def _section_of(by_route: list[Prospects]) -> Section:
    first = by_route[0]
    falls_ill = "Falls ill" if first["condition"] == "well" else "Falls ill anew"
    rows = [
        Row(falls_ill, [chance(who["falls_ill"], who["exact"]) for who in by_route]),
        Row("Dies", [chance(who["dead"], who["exact"]) for who in by_route]),
    ]
    if any(who["dying"] for who in by_route):  # or a road that ends just in time would seem safe
        rows.append(Row("Ends it dying", [chance(who["dying"], who["exact"]) for who in by_route]))
    rows.append(Row("Days ill", [f"{who['days_ill']:.1f}" for who in by_route]))
    if first["mean_hp"] is not None:
        rows.append(Row("HP at the end", [f"{who['mean_hp']:.1f}" for who in by_route]))
    return Section(Person(first["name"]), rows)


def _makes_a_difference(precaution: Worth, who: Prospects) -> bool:
    """Between two samples, a small difference is only luck."""
    if who["exact"]:
        return (precaution["days_ill"], precaution["dead"]) != (who["days_ill"], who["dead"])
    luck = hypot(who["margin"], who["margin"])
    return (
        who["falls_ill"] - precaution["falls_ill"] > luck
        or who["dead"] - precaution["dead"] > luck
        or who["days_ill"] - precaution["days_ill"] > luck * len(who["by_day"])
    )


def _measure(precaution: Worth) -> str:
    return "a dose now" if precaution["measure"] == "dose" else spaced(precaution["measure"])


def _figures_shown(precaution: Worth, who: Prospects) -> tuple[float | None, ...]:
    """The figures that `_outcome` tells, rounded as it rounds them."""
    exact, hp = who["exact"], precaution["mean_hp"]
    return (
        _points(precaution["falls_ill"], exact) if who["condition"] == "well" else None,
        _points(precaution["dead"], exact) if who["dead"] else None,
        round(precaution["days_ill"], 1),
        None if hp is None else round(hp, 1),
    )


def _outcome(precaution: Worth, who: Prospects) -> str:
    figures = []
    if who["condition"] == "well":
        figures.append(f"falls ill {chance(precaution['falls_ill'], who['exact'])}")
    if who["dead"]:
        figures.append(f"dead {chance(precaution['dead'], who['exact'])}")
    return ", ".join([*figures, _expected(precaution)])


def _expected(figures: Prospects | Worth) -> str:
    days_ill = f"{figures['days_ill']:.1f} days ill"
    if figures["mean_hp"] is None:
        return days_ill
    return f"{days_ill} and {figures['mean_hp']:.1f} HP"
