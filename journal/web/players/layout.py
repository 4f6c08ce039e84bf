"""How the news and the scenes are arranged for a small screen."""

from typing import NamedTuple

from journal.roll_name import RollName
from journal.sentences import people_in
from journal.shapes import Line, NewsItem, Roll, RollAhead, Scene
from journal.text import capital
from projections.wording import rolls
from projections.wording.rolls import TURNINGS

_ROUTINE = (*TURNINGS, "camp", "rest", "wait", "session start", "session end")
_MOST_FRESH = 3
_MOST_HIGHLIGHTS = 4
_MOST_KEYS = 20


class RollGroup(NamedTuple):
    """All of a scene's rolls of one name."""

    name: str
    rolls: list[Roll]


def fresh(news: list[NewsItem]) -> list[NewsItem]:
    """What just happened: the last dusk, dawn or announcement, and the few deeds since."""
    for count, item in enumerate(news[:_MOST_FRESH], 1):
        if item["kind"] != "play" or any(one["deed"] in TURNINGS for one in item["scenes"]):
            return news[:count]
    return news[:_MOST_FRESH]


def without_kept_camps(scenes: list[Scene]) -> list[Scene]:
    """The camps that a dawn makes again are no news."""
    has_dawn = any(scene["deed"] == "dawn" for scene in scenes)
    return [scene for scene in scenes if not (has_dawn and scene["deed"] == "camp")]


def is_several_days(item: NewsItem) -> bool:
    return item["day"] - item["first_day"] > 1


def is_worth_recalling(scene: Scene) -> bool:
    return scene["deed"] not in _ROUTINE or bool(consequences(scene))


def about(name: str, scenes: list[Scene]) -> list[Scene]:
    """Without what the whole party did, unless something came of it for this character."""
    return [scene for scene in scenes if scene["lines"] or name in people_in(scene["text"])]


def roll_groups(scene: Scene, apart_from: str | None) -> list[RollGroup]:
    by_name: dict[str, list[Roll]] = {}
    for line in scene["lines"]:
        if "roll" in line and line["character"] != apart_from:
            name = capital(rolls.spoken(str(RollName.parse(line["roll"]["roll"]).first)))
            by_name.setdefault(name, []).append(line["roll"])
    return [RollGroup(name, made) for name, made in by_name.items()]


def consequences(scene: Scene) -> list[Line]:
    return [line for line in scene["lines"] if "roll" not in line and line["character"]]


def in_brief(scene: Scene, me: str | None) -> list[Line]:
    """The reader's own consequences first. Of another's new bout, the first stage goes unsaid."""
    lines = consequences(scene)
    caught = {line["character"] for line in lines if line["kind"] == "infected"}
    mine = [line for line in lines if line["character"] == me]
    return mine + [
        line
        for line in lines
        if line["character"] != me
        and not (line["kind"] == "staged" and line["character"] in caught)
    ]


def highlights(item: NewsItem, me: str | None) -> list[tuple[int, Line]]:
    """The few things that matter most, with their days: the grave, the reader's own, the last."""
    befell = [
        (scene["day"], line)
        for scene in item["scenes"]
        for line in in_brief(scene, None)
        if line["tone"] != "plain" and line["kind"] != "adjusted"
    ]
    ranked = sorted(befell, key=lambda one: (one[1]["tone"] == "grave", one[1]["character"] == me))
    return sorted(ranked[-_MOST_HIGHLIGHTS:], key=befell.index)


def keys(roll: RollAhead) -> range:
    """The faces to choose from, or none if they are too many for a key each."""
    count, _, sides = roll["die"].partition("d")
    dice = int(count or 1)
    faces = range(dice, dice * int(sides) + 1)
    return faces if len(faces) <= _MOST_KEYS else range(0)


def passes(roll: RollAhead, face: int) -> bool:
    if roll["needs"] is None:
        return False
    return face <= roll["needs"] if roll["under"] else face >= roll["needs"]
