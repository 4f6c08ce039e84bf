"""All that writes. Every form carries the entry that its page showed, so none can count twice."""

import re
from collections.abc import Callable
from pathlib import Path

from starlette.responses import RedirectResponse, Response

from journal.api import Campaign, NeedsConfirmation, NeedsFaces, Refused, Stale, rulebooks
from journal.commands import parser
from journal.errors import ImpossibleFace
from journal.shapes import Report
from journal.text import slug
from journal.web import forms, table
from journal.web.forms import Fields
from journal.web.site import Site


def form(site: Site, fields: Fields, refusal: Refused | None = None) -> Response:
    command, campaign = forms.command_named(fields.get("command", "")), site.campaign
    about, status = campaign.about(), campaign.status()
    named = (
        fields.get("who")
        if fields.get("who") in [c["name"] for c in status["characters"]]
        else None
    )
    return site.page(
        "deed",
        400 if refusal else 200,
        about=about,
        command=command,
        fields=fields,
        refusal=refusal,
        controls=forms.controls(command, status, campaign.choices(named)),
    )


def do(site: Site, fields: Fields) -> Response:
    command = forms.command_named(fields.get("command", ""))

    def write(expect: int, faces: list[str]) -> Report:
        given = forms.given(command, fields) | {"roll": faces, "expect": str(expect)}
        return site.campaign.execute(parser.read(command, given))

    try:
        return _attempt(site, "do", fields, write)
    except Refused as refusal:
        if isinstance(refusal, Stale) or "from-form" not in fields:
            raise
        return form(site, fields, refusal)


def turn(site: Site, fields: Fields) -> Response:
    def write(expect: int, faces: list[str]) -> Report:
        status, camp = site.campaign.status(), fields.getlist("camp")
        done = site.campaign.run_text(table.turn_script(status, camp), roll=faces, expect=expect)
        site.camp = camp if status["phase"] == "day" else site.camp
        return done

    return _attempt(site, "turn", fields, write)


def new(site: Site, fields: Fields) -> Response:
    if site.path is not None:
        raise Stale("There is a campaign here already.", "This is how it stands.")
    title, books = fields.get("title", "").strip(), fields.getlist("rules") or ["fever"]
    for book in books:
        rulebooks.source(book)
    path = Path(f"{slug(title)[:60] or 'campaign'}.ague").resolve()
    Campaign.new(
        path,
        title=title or None,
        rules=books,
        dice="table" if fields.get("dice") == "table" else "journal",
    )
    site.path = path
    return RedirectResponse(f"{site.gm_root}deed?command=add", 303)


def _attempt(
    site: Site, action: str, fields: Fields, write: Callable[[int, list[str]], Report]
) -> Response:
    """Writes, or shows the question that has to be answered first, with the form inside it."""
    if not re.fullmatch("[0-9]{1,15}", expect := fields.get("expect", "")):
        raise Stale("That form does not say which page it came from.", "This is how things stand.")
    faces, slip = forms.faces(fields), None
    # A slip costs only its own face: that one is asked for again, and the rest are carried on.
    while True:
        carried = [
            pair for pair in fields.multi_items() if pair[0] not in ("roll", "slot", "typed")
        ]
        asking = {"carried": carried + [("roll", face) for face in faces], "refusal": slip}
        try:
            site.last = write(int(expect), faces)
        except NeedsConfirmation as question:
            about = site.campaign.about()
            return site.page("preview", 200, about=about, preview=question.preview, **asking)
        except NeedsFaces as question:
            about = site.campaign.about()
            return site.page("faces", 200, about=about, due=question.due, action=action, **asking)
        except Refused as refusal:
            wrong = (
                refusal.where.removeprefix("--roll ") if isinstance(refusal, ImpossibleFace) else ""
            )
            refusal.message = re.sub(r"^(The script, line \d+: |--roll )+", "", refusal.message)
            if wrong not in faces:
                raise
            faces.remove(wrong)
            slip = refusal
        else:
            onward = "deed?command=add" if "another" in fields else ""
            return RedirectResponse(site.gm_root + onward, 303)
