"""In a folder with no campaign: making one, or opening the sample."""

from pathlib import Path

from starlette.responses import Response

from journal.api import Campaign, Refused, Stale, rulebooks
from journal.text import slug
from journal.web.gm import refusals
from journal.web.gm.visit import Visit
from journal.web.prose import url


def form(visit: Visit, problem: refusals.Problem | None = None) -> Response:
    code = 400 if problem else 200
    return visit.bare_page("new", code, books=rulebooks.shipped(), problem=problem)


def found(visit: Visit) -> Response:
    site = visit.screen.site
    if site.path is not None:
        raise Stale("There is a campaign here already.", "This is how it stands.")
    if "sample" in visit.fields:
        site.adopt(Campaign.demo().path.resolve())
        return visit.go_to()
    title, books = visit.text("title"), visit.fields.getlist("rules")
    if not books:
        raise Refused("A campaign needs a rulebook.", "Tick at least one.")
    for book in books:
        rulebooks.source(book)  # refuses a path: the page reads none of the server's files
    path = Path(f"{slug(title)[:60] or 'campaign'}.ague").resolve()
    dice = "table" if visit.text("dice") == "table" else "journal"
    Campaign.new(path, title=title or None, rules=books, dice=dice)  # type: ignore[arg-type]
    site.adopt(path)
    return visit.go_to(url("deed", command="add"))
