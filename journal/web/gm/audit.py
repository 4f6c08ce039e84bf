"""What settles a dispute: a roll, a fate, the audit, the test of the dice, and the seal."""

from typing import Any

from starlette.responses import Response

from journal.api import Refused
from journal.web.gm import refusals
from journal.web.gm.visit import Visit
from journal.web.prose import Linker
from projections.wording import audits, fates

_LATEST_BOUTS = 10
_LATEST_DAYS = 100


def roll(visit: Visit) -> Response:
    explained = visit.campaign.explain(visit.text("id"), players=visit.players)
    return _document(visit, "roll", audits.of_roll(explained), roll=explained)


def why(visit: Visit) -> Response:
    in_full = "all" in visit.fields
    fate = visit.campaign.why(visit.text("who"), all=in_full, players=visit.players)
    card = next(c for c in visit.status["characters"] if c["name"] == fate["character"])
    most = None if in_full else _LATEST_BOUTS + 1  # one more, to tell if there are others
    found = visit.campaign.history(card["name"], last=most, players=visit.players)
    bouts = found if in_full else found[-_LATEST_BOUTS:]
    return _document(
        visit,
        "why",
        fates.of_fate(fate),
        fate=fate,
        card=card,
        bouts=bouts,
        has_earlier_bouts=len(found) > len(bouts),
        dates=visit.dates(day for bout in bouts for day in (bout["began"], bout["ended"])),
    )


def findings(visit: Visit) -> Response:
    days = _latest_days(visit)
    found = visit.campaign.audit(days=days, players=visit.players)
    rolls_named = (str(one.get("roll")).rpartition(":")[2] for one in found)
    linked = Linker(visit.names, rolls_named)
    return _document(visit, "audit", audits.of_suspicions(found), linked=linked, days=days)


def dice(visit: Visit) -> Response:
    days = _latest_days(visit)
    tests = visit.campaign.audit_dice(days=days, players=visit.players)
    return visit.page("dice", tests=tests, days=days)


def verify(visit: Visit) -> Response:
    """The record is checked only on request, since a long one takes a while."""
    verdict = problem = None
    try:
        if "seal" in visit.fields:
            verdict = visit.campaign.verify(visit.text("seal") or None)
    except Refused as refusal:
        problem = refusals.problem(refusal)
    if verdict and not verdict["ok"]:
        problem = refusals.problem(Refused(verdict["problem"] or "", verdict["hint"] or ""))
    return visit.page(
        "verify",
        400 if problem else 200,
        problem=problem,
        verdict=verdict,
        seal=None if visit.players else visit.campaign.seal(),
    )


def _latest_days(visit: Visit) -> str | None:
    """None for the whole campaign. A long one is read whole only on request."""
    today = visit.status["day"]
    first = today - _LATEST_DAYS + 1
    return (
        None if "all" in visit.fields or first <= visit.about["first_day"] else f"{first}-{today}"
    )


def _document(visit: Visit, template: str, document: audits.Document, **values: Any) -> Response:
    return visit.page(template, document=document, markdown=audits.as_markdown(document), **values)
