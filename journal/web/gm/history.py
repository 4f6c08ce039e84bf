"""Looking back: the chart, a day, a session, a roll, a fate, the audit and the seal."""

from collections import Counter
from typing import Any

from starlette.responses import Response

from journal.api import Refused
from journal.commands.base import Command
from journal.commands.catalogue import COMMANDS
from journal.commands.parser import own_words
from journal.roll_name import RollName
from journal.shapes import Roll, Scene, Status
from journal.web.gm import deeds, refusals
from journal.web.gm.context import GmPage
from journal.web.prose import url
from projections.wording import audits, rolls

_CHART_DAYS = 90
_DAYS_OF_ROLLS = 30
_MOST_FOUND = 200
_LATEST_BOUTS = 10
_DAYS_TESTED = 100


def chart(page: GmPage, problem: refusals.Problem | None = None) -> Response:
    today = page.status["day"]
    until = min(page.number("until", today), today)
    words = page.field("q")
    return page.render(
        "past",
        problem=problem,
        chart=page.reader.chart(last=_CHART_DAYS, day=until, link="day?n="),
        earlier=until - _CHART_DAYS if until - _CHART_DAYS >= page.about["first_day"] else None,
        later=min(today, until + _CHART_DAYS) if until < today else None,
        sessions=page.reader.sessions(),
        words=words,
        found=page.reader.search(words)[-_MOST_FOUND:] if words else [],
    )


def day(page: GmPage) -> Response:
    try:
        then = page.reader.status(day=page.field("n") or None)
    except Refused as refusal:
        return chart(page, refusals.problem(refusal))
    logged = page.reader.log(deeds=True, days=then["day"])
    return page.render(
        "day",
        then=then,
        forgettable=deeds.grouped(_forgettable(page, then), page.has_miasma),
        scenes=page.reader.replay(days=then["day"]),
        fallen=[row for row in logged if row["state"] != "standing"],
    )


def replay(page: GmPage) -> Response:
    session, as_played = page.number("session", 1), "as_played" in page.fields
    scenes = page.reader.replay(session=session, as_played=as_played)
    marks = _bookmarks(scenes)
    at = max(0, min(page.number("at", _place_of(page.field("scene"), marks)), len(scenes) - 1))
    shown = {
        "session": session,
        "as_played": 1 if as_played else None,
        "whole": 1 if "whole" in page.fields else None,
        "scene": marks[at] if scenes else None,
    }
    return page.render(
        "replay", scenes=scenes, at=at, shown=shown, same_view=url("replay", **shown)
    )


def _bookmarks(scenes: list[Scene]) -> list[str]:
    """A name for each scene that holds in every view, as in `7 damage 2`.

    A secret scene has the name of the one before it.
    """
    counts, marks = Counter[str](), [""]
    for scene in scenes:
        kind = f"{scene['day']} {scene['deed']}"
        counts[kind] += not scene.get("secret")
        marks.append(marks[-1] if scene.get("secret") else f"{kind} {counts[kind]}")
    return marks[1:]


def _place_of(mark: str, marks: list[str]) -> int:
    """Where that scene is, or if this view lacks it, the first of its day."""
    day = mark.partition(" ")[0]
    alike = [mark] if mark in marks else [one for one in marks if one.partition(" ")[0] == day]
    return marks.index(alike[0]) if alike else 0


def find_rolls(page: GmPage) -> Response:
    found, problem = [], None
    try:
        found = _rolls_of(page, page.field("who") or None, page.field("day"))
    except Refused as refusal:
        problem = refusals.problem(refusal)
    kinds = sorted({_kind(roll) for roll in found} | {page.field("kind")} - {""}, key=str.lower)
    if page.field("kind"):
        found = [roll for roll in found if _kind(roll) == page.field("kind")]
    return page.render(
        "rolls", problem=problem, kinds=kinds, count=len(found), found=found[-_MOST_FOUND:][::-1]
    )


def _forgettable(page: GmPage, then: Status) -> list[str]:
    """The kinds of deed to offer for a past day, in case the GM forgot to record one.

    They are the party's deeds, and each that applied to someone as that day began or ended.
    """
    cards = then["characters"]
    if then["day"] > page.about["first_day"]:
        cards = cards + page.reader.status(day=then["day"] - 1)["characters"]
    applied = {"heal", "dress", "rest"}.union(*(card["deeds"] for card in cards))
    return [
        command.kind
        for command in COMMANDS.values()
        if "on" in command.takes and (command.kind in applied or not _names_someone(command))
    ]


def _names_someone(command: type[Command]) -> bool:
    return any(word.name == "who" and word.required for word in own_words(command))


def _rolls_of(page: GmPage, who: str | None, day: str) -> list[Roll]:
    """The rolls to choose from. Until the GM narrows them down, only those of the last days."""
    if day:
        scenes = page.reader.replay(who, days=day)
    elif page.fields:
        return page.reader.rolls(who)
    else:
        scenes = page.reader.replay(last=_DAYS_OF_ROLLS)
    return [line["roll"] for scene in scenes for line in scene["lines"] if "roll" in line]


def _kind(roll: Roll) -> str:
    return rolls.spoken(str(RollName.parse(roll["roll"]).first))


def roll(page: GmPage) -> Response:
    explained = page.reader.explain(page.field("id"))
    return _document(page, "roll", audits.of_roll(explained), roll=explained)


def why(page: GmPage) -> Response:
    in_full = "all" in page.fields
    fate = page.reader.why(page.field("who"), all=in_full)
    card = next(c for c in page.status["characters"] if c["name"] == fate["character"])
    most = None if in_full else _LATEST_BOUTS + 1  # one more, to tell if there are others
    found = page.reader.history(card["name"], last=most)
    bouts = found if in_full else found[-_LATEST_BOUTS:]
    return _document(
        page,
        "why",
        audits.of_fate(fate),
        fate=fate,
        sidelights=audits.sidelights(fate),
        card=card,
        bouts=bouts,
        has_earlier_bouts=len(found) > len(bouts),
        dates=page.dates(day for bout in bouts for day in (bout["began"], bout["ended"])),
    )


def findings(page: GmPage) -> Response:
    """Always of the whole campaign, since tonight's correction may be of any day."""
    found = page.reader.audit(notes=True)
    return _document(page, "audit", audits.of_suspicions(found, page.status))


def dice(page: GmPage) -> Response:
    days = _latest_days(page)
    tests = page.reader.audit_dice(days=days)
    return page.render("dice", tests=tests, days=days, audits=audits)


def verify(page: GmPage) -> Response:
    """The seal, and on request the check of the record, which takes a while if it is long."""
    verdict = problem = None
    try:
        if "seal" in page.fields:
            verdict = page.reader.verify(page.field("seal") or None)
    except Refused as refusal:
        problem = refusals.problem(refusal)
    if verdict and not verdict["ok"]:
        problem = refusals.problem(Refused(verdict["problem"] or "", verdict["hint"] or ""))
    return page.render(
        "verify",
        problem=problem,
        verdict=verdict,
        seal=None if page.players else page.reader.seal(),
        session_seal=page.reader.session_seal(),
        sealed=page.reader.sealed_dice(),
    )


def _latest_days(page: GmPage) -> str | None:
    """The days of dice to test, or None for all. A long campaign is read whole on request."""
    today = page.status["day"]
    first = today - _DAYS_TESTED + 1
    return None if "all" in page.fields or first <= page.about["first_day"] else f"{first}-{today}"


def _document(page: GmPage, template: str, document: audits.Document, **values: Any) -> Response:
    return page.render(template, document=document, markdown=audits.as_markdown(document), **values)
