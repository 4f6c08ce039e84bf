"""The players' routes."""

from pathlib import Path

from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from journal.api import Refused
from journal.web.rendering import assets, templates_in
from journal.web.site import Site

_HERE = Path(__file__).parent
_RECENT = 12
_templates = templates_in(_HERE / "templates")


def routes(site: Site) -> list[Route]:
    return [Route("/", lambda _: _page(site)), *assets(_HERE / "static", "players")]


def _page(site: Site) -> Response:
    template = _templates.get_template("page.html")
    try:
        campaign = site.campaign
        page = template.render(
            root=site.players_root,
            title=campaign.about()["title"],
            status=campaign.status(players=True),
            scenes=campaign.replay(last=2, players=True)[::-1][:_RECENT],
            chart=campaign.chart(last=30, players=True),
        )
    except Refused:  # its words are for the GM
        page = template.render(root=site.players_root, title="Ague", status=None)
    return HTMLResponse(page)
