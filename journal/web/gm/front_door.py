"""The campaigns in the server's folder: opening one, making one, and the sample."""

from pathlib import Path

from starlette.responses import Response

from journal.api import Campaign, Refused, rulebooks
from journal.files.disk import campaigns_here
from journal.text import file_stem
from journal.web.gm import refusals
from journal.web.gm.context import SAMPLE, GmPage
from journal.web.prose import url


def show(page: GmPage, problem: refusals.Problem | None = None) -> Response:
    titles = {path.name: _title_of(path) for path in campaigns_here()}
    return page.render_bare("new", campaigns=titles, books=rulebooks.shipped(), problem=problem)


def enter(page: GmPage) -> Response:
    try:
        return _open(page) if "file" in page.fields else _create(page)
    except Refused as refusal:
        return show(page, refusals.problem(refusal))


def _open(page: GmPage) -> Response:
    path = Path(page.field("file"))
    if path not in campaigns_here():
        if path != SAMPLE:
            raise Refused("That campaign is no longer here.", "Choose one from the list.")
        Campaign.demo(SAMPLE)
    page.site.open(path)
    return page.go_to()


def _create(page: GmPage) -> Response:
    title, books = page.field("title"), page.fields.getlist("rules")
    if not books:
        raise Refused("A campaign needs a rulebook.", "Tick at least one.")
    for book in books:
        rulebooks.source(book)  # refuses a path: the page reads none of the server's files
    path = Path(f"{file_stem(title)}.ague")
    if path.exists():
        raise Refused(
            "There is a campaign of that name already.", "Open it, or give another title."
        )
    dice = "table" if page.field("dice") == "table" else "journal"
    Campaign.new(path, title=title or None, rules=books, dice=dice)  # type: ignore[arg-type]
    page.site.open(path)
    return page.go_to(url("deed", command="add"))


def _title_of(path: Path) -> str:
    """A file that cannot be read goes by its name. To open it is to be told why."""
    try:
        return Campaign(path).about()["title"]
    except Refused:
        return path.name
