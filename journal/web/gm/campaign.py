"""The campaign as a whole: its rules, its players' links, and copies to download."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile

import segno
from starlette.responses import Response

from journal.api import Misused, Refused, Stale
from journal.web.gm import refusals
from journal.web.gm.context import GmPage
from journal.web.pages import attachment


class Download(NamedTuple):
    """A copy on offer. One that is `whole` holds the entire campaign, secrets and all."""

    label: str
    help: str
    suffix: str
    whole: bool = False


DOWNLOADS = {
    "html": Download("A web page", "The chronicle with its chart, to read or print.", "html"),
    "md": Download("Markdown", "The chronicle in one file, for a forum or a wiki.", "md"),
    "notes": Download(
        "Linked notes", "A note for each character and session, for Obsidian.", "zip"
    ),
    "csv": Download("The rolls", "A spreadsheet of every roll.", "csv"),
    "receipt": Download(
        "The receipt", "The players' proof of their rolls. It is always whole.", "json"
    ),
    "backup": Download("A backup", "The campaign's own file, ready to open.", "ague", whole=True),
    "jsonl": Download("Every event", "The whole record as text, to archive.", "jsonl", whole=True),
    "script": Download("A script", "Every deed and face, to play again.", "txt", whole=True),
}


def overview(page: GmPage) -> Response:
    return page.render("campaign", books=page.reader.rules())


def rules(page: GmPage) -> Response:
    return page.render("rules", books=page.reader.rules())


def exports(page: GmPage) -> Response:
    return page.render("exports", exports=DOWNLOADS, sessions=page.reader.sessions())


def discord(page: GmPage) -> Response:
    """A session's recap, a message at a time. It is always the players' copy."""
    told = page.reader.export("discord", session=page.field("session") or None)
    return page.render("discord", messages=told["messages"])


def download(page: GmPage) -> Response:
    """Sends a copy to save. It is the players', unless the GM's is asked for."""
    format = page.field("format")
    export = DOWNLOADS.get(format)
    if export is None or (export.whole and page.players):
        raise Misused("There is no such copy to take.", "Choose one from the list.")
    secrets = "secrets" in page.fields and not page.players and format != "receipt"
    with TemporaryDirectory() as folder:
        file = Path(folder, "export")
        if format == "backup":
            page.reader.backup(file)
        elif export.whole or format == "receipt":
            page.reader.export(format, file)  # type: ignore[arg-type]
        else:
            _write_part(page, format, file, secrets)
        content = _zipped(file) if file.is_dir() else file.read_bytes()
    whose = "-gm" if secrets and not export.whole else ""
    return attachment(content, page.about["title"], f"{whose}.{export.suffix}")


def offer_rebuild(page: GmPage) -> Response:
    return page.render_bare("rebuild")


def rebuild(page: GmPage) -> Response:
    page.site.campaign.rebuild()
    return page.go_to()


def _write_part(page: GmPage, format: str, file: Path, secrets: bool) -> None:
    as_notes = format == "notes"
    page.reader.export(
        "md" if as_notes else format,  # type: ignore[arg-type]
        None if as_notes else file,
        folder=file if as_notes else None,
        name=page.field("who") or None,
        session=page.field("session") or None,
        rolls="no_rolls" not in page.fields,
        secrets=secrets,
    )


def _zipped(folder: Path) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for note in sorted(folder.rglob("*")):
            archive.write(note, note.relative_to(folder))
    return packed.getvalue()


def links(page: GmPage, problem: refusals.Problem | None = None) -> Response:
    """Shows a link and its QR code, one at a time so that no phone picks up a neighbour's."""
    site = page.site
    characters = site.character_links()
    who = page.field("who") if page.field("who") in characters else None
    link = characters[who] if who else site.players_link
    return page.render("links", problem=problem, who=who, link=link, image=_qr_code(link))


def own_link(page: GmPage) -> Response:
    """Shows the QR code for the GM's phone, away from those that the players scan."""
    site = page.site
    return page.render("own-link", image=_qr_code(site.address + site.gm_root))


def share(page: GmPage) -> Response:
    try:
        page.site.share()
    except Refused as refusal:
        return links(page, refusals.problem(refusal))
    return page.go_to(page.address_in("then"))


def renew(page: GmPage) -> Response:
    """Makes new links. The form names the old ones, so that it does nothing if sent again."""
    site = page.site
    if page.field("old") == site.tokens.players:
        site.renew_links()
    return page.go_to("links?renewed")


def call(page: GmPage) -> Response:
    """Calls for the players' rolls. The form names its turn, so a stale page calls for none."""
    turn = page.field("turn")
    if turn and turn != page.reader.rolls_ahead()["turn"]:
        raise Stale("That turn is over.", "")
    page.site.call(turn or None)
    return page.go_to()


def _qr_code(link: str) -> str:
    return segno.make(link).svg_data_uri(scale=7, light="#fff")
