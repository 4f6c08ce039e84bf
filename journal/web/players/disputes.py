"""What settles a dispute: one roll, the audit, the test of the dice, and the proof."""

from starlette.responses import Response

from journal.api import Refused, receipts
from journal.web.players.visit import Visit
from journal.web.prose import Linker
from journal.web.rendering import attachment
from projections.wording import audits

_AUDIT_DAYS = 30
_TESTED_DAYS = 100


def roll(visit: Visit) -> Response:
    if ":" not in visit.text("id"):  # by trying IDs, one could count the secrets between them
        raise Refused("A roll is named by its slot here.", "")
    explained = visit.campaign.explain(visit.text("id"), players=True)
    return visit.page("roll", roll=explained, document=audits.of_roll(explained))


def findings(visit: Visit) -> Response:
    days = visit.days_to(_AUDIT_DAYS)
    found = visit.campaign.audit(days=str(days), players=True)
    rolls_named = (str(one.get("roll")).rpartition(":")[2] for one in found)
    linked = Linker(visit.present.cast.values(), rolls_named)
    return visit.page("audit", days=days, document=audits.of_suspicions(found), linked=linked)


def dice(visit: Visit) -> Response:
    days = visit.days_to(visit.today if "all" in visit.fields else _TESTED_DAYS)
    tests = visit.campaign.audit_dice(
        days=None if "all" in visit.fields else str(days), players=True
    )
    return visit.page("dice", days=days, tests=tests)


def proof(visit: Visit) -> Response:
    return visit.page("proof", seal=visit.campaign.session_seal())


def receipt(visit: Visit) -> Response:
    return attachment(
        visit.campaign.export("receipt")["content"], visit.present.title, "-receipt.json"
    )


def checker(visit: Visit) -> Response:
    """It is saved and not shown, since browsers give no hashing to a plain-HTTP page."""
    return attachment(receipts.checker(), visit.present.title, "-receipt-checker.html")
