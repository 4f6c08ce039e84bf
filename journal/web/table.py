"""The table, as the GM and as the players see it."""

from contextlib import suppress

import segno
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import PlainTextResponse, Response

from journal.api import Campaign, Refused, Stale, rulebooks
from journal.files.scripts import quoted
from journal.shapes import Due, Scene, Status
from journal.web.forms import Fields
from journal.web.site import Site, render

_RECENT = 12


def table(site: Site, fields: Fields, refusal: Refused | None = None) -> Response:
    code = 200 if refusal is None else 409 if isinstance(refusal, Stale) else 400
    if site.path is None:
        return site.page("new", code, refusal=refusal, books=rulebooks.shipped())
    campaign = site.campaign
    about, status = campaign.about(), campaign.status()
    wanted = fields.getlist("camp") if "camp-chosen" in fields else site.camp
    camp = [measure for measure in status["measures"] if measure in wanted]
    return site.page(
        "table",
        code,
        about=about,
        status=status,
        refusal=refusal,
        camp=camp,
        due=_due(campaign, status, camp),
        scenes=_recent(campaign, players=False),
        last=site.last if site.last and site.last["entry"] == about["entry"] else None,
        players_link=site.players_link,
        code_image=segno.make(site.players_link).svg_data_uri(light="#fff", scale=4)
        if site.shared and "share" in fields
        else None,
        shared=site.shared,
    )


def refused(site: Site, refusal: Refused) -> Response:
    """The refusal above the present state, or alone if the campaign cannot be read."""
    try:
        return table(site, ImmutableMultiDict(), refusal)
    except Refused:
        return site.page("base", 400, refusal=refusal)


def pulse(site: Site, _: Fields) -> Response:
    return PlainTextResponse(str(site.campaign.about()["entry"]))


def players(site: Site) -> Response:
    try:
        campaign = site.campaign
        title, status = campaign.about()["title"], campaign.status(players=True)
        scenes = _recent(campaign, players=True)
        chart = campaign.chart(last=30, players=True)
    except Refused:  # its words are for the GM
        return render("players", root=site.players_root, title="Ague", status=None)
    return render(
        "players", root=site.players_root, title=title, status=status, scenes=scenes, chart=chart
    )


def turn_script(status: Status, camp: list[str]) -> str:
    """The coming dawn, or the coming dusk with its camp."""
    if status["phase"] == "night":
        return "dawn"
    new = [measure for measure in camp if measure not in status["camp"]]
    return f"{quoted(['camp', *new])}\ndusk" if new else "dusk"


def _due(campaign: Campaign, status: Status, camp: list[str]) -> list[Due]:
    by_hand = {card["name"] for card in status["characters"] if card["dice"] == "table"}
    with suppress(Refused):  # pressing the button will say why
        missing = (
            campaign.run_text(turn_script(status, camp), dry_run=True)["missing"] if by_hand else []
        )
        return [due for due in missing if due["character"] in by_hand]
    return []


def _recent(campaign: Campaign, players: bool) -> list[Scene]:
    """Newest first."""
    return campaign.replay(last=2, players=players)[::-1][:_RECENT]
