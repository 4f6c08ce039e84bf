"""What the table shows beside its button: what has just happened, and what came before."""

from typing import NamedTuple

from journal.shapes import BoutRow, Card, Report, Scene
from journal.web.gm.visit import Done, Visit
from projections.wording.rolls import TURNINGS

_EARLIER = 14
_MOST_AT_ONCE = 10


class Fortune(NamedTuple):
    """One character over several days: the bouts of those days, and how they stand now."""

    card: Card
    bouts: list[BoutRow]


class Stretch(NamedTuple):
    first_day: int
    fortunes: list[Fortune]


class News(NamedTuple):
    """`earlier` is newest first. Several days at once are told as a `stretch`, in their place."""

    report: Report | None
    latest: list[Scene]
    stretch: Stretch | None
    earlier: list[Scene]


def gather(visit: Visit) -> News:
    recent = visit.campaign.replay(last=2, players=visit.players)[::-1]
    done = visit.screen.last
    if visit.players or done is None or done.report["entry"] != visit.about["entry"]:
        latest = _since_the_turn(recent)
        return News(None, latest, None, recent[len(latest) :][:_EARLIER])
    report = done.report
    turns = [scene for scene in report["scenes"] if scene["deed"] in TURNINGS]
    if len(turns) > 1:
        return News(report, [], _stretch(visit, done), recent[:_EARLIER])
    if "preview" in report:  # it tells of the correction, and so stands for its scene
        return News(report, [], None, recent[:_EARLIER])
    told = {scene["id"] for scene in report["scenes"]}
    earlier = [scene for scene in recent if scene["id"] not in told]
    # Beside a dawn, the camp that came with it is no news: its ticks are in sight.
    return News(report, turns or report["scenes"][-_MOST_AT_ONCE:], None, earlier[:_EARLIER])


def _since_the_turn(recent: list[Scene]) -> list[Scene]:
    """The last dusk or dawn if little has happened since, or else the last deed."""
    for count, scene in enumerate(recent[:3], 1):
        if scene["deed"] in TURNINGS:
            return recent[:count]
    return recent[:1]


def _stretch(visit: Visit, done: Done) -> Stretch:
    bouts = [
        bout
        for bout in visit.campaign.history(since=done.first_day)
        if bout["ended"] is None
        or bout["ended"] > done.first_day
        or bout["began"] >= done.first_day
    ]
    fortunes = [
        Fortune(card, [bout for bout in bouts if bout["character"] == card["name"]])
        for card in visit.status["characters"]
    ]
    present = [
        one for one in fortunes if one.bouts or one.card["condition"] not in ("dead", "gone")
    ]
    return Stretch(done.first_day, present)
