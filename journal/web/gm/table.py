"""The table: the latest news, the button for dusk or dawn, the camp, and the players' view."""

from typing import NamedTuple

from starlette.responses import PlainTextResponse, Response

from journal.api import Refused, Stale
from journal.commands import parser
from journal.commands.base import Request
from journal.commands.time import Dawn, Dusk
from journal.sentences import people_in
from journal.shapes import BoutRow, Card, Due, Report, Scene, SealedDice
from journal.web.gm import front_door, questions, refusals
from journal.web.gm.context import GmPage, LastWrite
from journal.web.gm.faces import FaceBox
from projections.wording import party
from projections.wording.rolls import TURNINGS

PLAYERS_COOKIE = "players-view"
_HOUR = 3600
_EARLIER = 14
_MOST_AT_ONCE = 10


class CharacterBouts(NamedTuple):
    """One character over several days: the bouts of those days, and how they stand now."""

    card: Card
    bouts: list[BoutRow]


class SeveralDays(NamedTuple):
    first_day: int
    characters: list[CharacterBouts]


class News(NamedTuple):
    """What has just happened, and what came before it, newest first.

    If the last action played several days, their summary takes the place of `latest`.
    """

    report: Report | None
    latest: list[Scene]
    several_days: SeveralDays | None
    earlier: list[Scene]

    @property
    def newcomers(self) -> set[str]:
        """The names of those whom the last action added."""
        scenes = self.report["scenes"] if self.report else []
        return {name for one in scenes if one["deed"] == "add" for name in people_in(one["text"])}


def latest_news(page: GmPage) -> News:
    # The camps are made again each dawn, and are in sight on the ticks and the cards.
    recent = [scene for scene in page.reader.replay(last=2)[::-1] if scene["deed"] != "camp"]
    done = page.memory.last
    if page.players or done is None or done.report["entry"] != page.about["entry"]:
        latest = _since_the_turn(recent)
        return News(None, latest, None, recent[len(latest) :][:_EARLIER])
    report = done.report
    turns = [scene for scene in report["scenes"] if scene["deed"] in TURNINGS]
    if len(turns) > 1:
        return News(report, [], _several_days(page, done), recent[:_EARLIER])
    if "preview" in report:  # it tells of the correction, and so stands for its scene
        return News(report, [], None, recent[:_EARLIER])
    told = {scene["id"] for scene in report["scenes"]}
    earlier = [scene for scene in recent if scene["id"] not in told]
    return News(report, turns or report["scenes"][-_MOST_AT_ONCE:], None, earlier[:_EARLIER])


def _since_the_turn(recent: list[Scene]) -> list[Scene]:
    """The last dusk or dawn if little has happened since, or else the last deed."""
    for count, scene in enumerate(recent[:3], 1):
        if scene["deed"] in TURNINGS:
            return recent[:count]
    return recent[:1]


def _several_days(page: GmPage, done: LastWrite) -> SeveralDays:
    bouts = [
        bout
        for bout in page.reader.history(since=done.first_day)
        if bout["ended"] is None
        or bout["ended"] > done.first_day
        or bout["began"] >= done.first_day
    ]
    everyone = [
        CharacterBouts(card, [bout for bout in bouts if bout["character"] == card["name"]])
        for card in page.status["characters"]
    ]
    present = [
        one for one in everyone if one.bouts or one.card["condition"] not in ("dead", "gone")
    ]
    return SeveralDays(done.first_day, present)


class NextSaves(NamedTuple):
    """The first saves that fall due before the turn. In a `fight`, they come within the hour."""

    wait: str
    dues: list[Due]
    fight: bool


def _next_saves(page: GmPage) -> NextSaves | None:
    dues = [
        due
        for card in page.status["characters"]
        for due in party.coming_saves(card)
        if "in_seconds" in due
    ]
    if not dues:
        return None
    seconds = min(due["in_seconds"] for due in dues)
    first = [due for due in dues if due["in_seconds"] == seconds]
    return NextSaves(first[0]["in_words"], first, seconds < _HOUR)


def _boxes_for_the_turn(page: GmPage) -> list[FaceBox]:
    try:
        looked = questions.dry_run(page, _coming_turn(page))
    except Refused:  # pressing the button will say why
        return []
    return questions.boxes(page, looked, looked.get("typed_before", []))


def _sealed_dice(page: GmPage) -> SealedDice | None:
    sources = {page.status["dice"], *(card["dice"] for card in page.status["characters"])}
    return page.reader.sealed_dice() if "sealed" in sources else None


def _coming_turn(page: GmPage) -> Request:
    if page.status["phase"] == "day":
        return parser.read(Dusk, {})
    return parser.read(Dawn, {"keep_camp": True, "keep_own": True})


def play_turn(page: GmPage) -> Response:
    return questions.carry_out(page, "turn", _coming_turn(page))


def set_camp(page: GmPage) -> Response:
    """Makes the party's camp what is ticked. Sent twice, it changes nothing more.

    A tick is recorded as it is made, and a dawn records the last camp again. So the ticks, the
    cards and the rolls all show the one camp that the campaign holds.
    """
    entry, status = page.about["entry"], page.status
    if page.field("turn") != page.turn:
        raise Stale("That day is over.", "")
    ticked = page.fields.getlist("camp")
    taken = [measure for measure in ticked if measure not in status["party_camp"]]
    dropped = [measure for measure in status["party_camp"] if measure not in ticked]
    if taken or dropped:
        report = page.site.campaign.camp(*taken, without=dropped, keep_own=True, expect=page.basis)
        last = page.memory.last
        if last and last.report["entry"] == entry:
            last.report["entry"] = report["entry"]  # the news stays: the tick speaks for itself
    return page.go_to()


def show(page: GmPage, refusal: Refused | None = None) -> Response:
    problem = refusals.problem(refusal) if refusal else None
    if page.site.path is None:
        return front_door.show(page, problem)
    timer = None if page.players else _next_saves(page)
    return page.render(
        "table",
        409 if isinstance(refusal, Stale) else None,
        pulse=_pulse(page),
        problem=problem,
        news=latest_news(page),
        timer=timer,
        # In a fight, a face typed for the next round must not play the day out.
        boxes=[] if page.players or (timer and timer.fight) else _boxes_for_the_turn(page),
        ahead=page.reader.rolls_ahead(),
        sealed=_sealed_dice(page),
    )


def pulse(page: GmPage) -> Response:
    return PlainTextResponse(_pulse(page))


def switch(page: GmPage) -> Response:
    """A cookie holds it, so that Back shows no secret either. The script in other tabs reads it."""
    response = page.go_to(page.address_in("back"))
    root = page.site.gm_root
    response.set_cookie(PLAYERS_COOKIE, page.field("to"), path=root)
    return response


def _pulse(page: GmPage) -> str:
    """It changes when the table would look otherwise."""
    return f"{page.site.campaign.revision()} {page.site.called} {page.players}"
