"""The campaign as a whole: its rules and links, and copies of it to take away."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile

from starlette.responses import Response

from journal.api import Misused
from journal.web.gm.visit import Visit
from journal.web.rendering import attachment


class Export(NamedTuple):
    """One that is `whole` holds the entire campaign, and has no players' copy."""

    label: str
    help: str
    suffix: str
    whole: bool = False


EXPORTS = {
    "html": Export("A web page", "The chronicle with its chart, to read or print.", "html"),
    "md": Export("Markdown", "The chronicle in one file, for a forum or a wiki.", "md"),
    "notes": Export("Linked notes", "A note for each character and session, for Obsidian.", "zip"),
    "csv": Export("The rolls", "A spreadsheet of every roll.", "csv"),
    "receipt": Export(
        "The receipt", "The players' proof of their rolls. It is always whole.", "json"
    ),
    "backup": Export("A backup", "The campaign's own file, ready to open.", "ague", whole=True),
    "jsonl": Export("Every event", "The whole record as text, to archive.", "jsonl", whole=True),
    "script": Export("A script", "Every deed and face, to play again.", "txt", whole=True),
}


def overview(visit: Visit) -> Response:
    return visit.page("campaign", books=visit.campaign.rules(players=visit.players))


def rules(visit: Visit) -> Response:
    return visit.page("rules", books=visit.campaign.rules(players=visit.players))


def exports(visit: Visit) -> Response:
    return visit.page("exports", exports=EXPORTS, sessions=visit.campaign.sessions())


def discord(visit: Visit) -> Response:
    """A session's recap, a message at a time. It is always the players' copy."""
    told = visit.campaign.export("discord", session=visit.text("session") or None)
    return visit.page("discord", messages=told["messages"])


def download(visit: Visit) -> Response:
    """It is the players' copy, unless the GM's is asked for."""
    format = visit.text("format")
    export = EXPORTS.get(format)
    if export is None or (export.whole and visit.players):
        raise Misused("There is no such copy to take.", "Choose one from the list.")
    secrets = "secrets" in visit.fields and not visit.players and format != "receipt"
    with TemporaryDirectory() as folder:
        file = Path(folder, "export")
        if format == "backup":
            visit.campaign.backup(file)
        elif export.whole or format == "receipt":
            visit.campaign.export(format, file)  # type: ignore[arg-type]
        else:
            _write_part(visit, format, file, secrets)
        content = _zipped(file) if file.is_dir() else file.read_bytes()
    whose = "-gm" if secrets and not export.whole else ""
    return attachment(content, visit.about["title"], f"{whose}.{export.suffix}")


def offer_rebuild(visit: Visit) -> Response:
    return visit.bare_page("rebuild")


def rebuild(visit: Visit) -> Response:
    visit.campaign.rebuild()
    return visit.go_to()


def _write_part(visit: Visit, format: str, file: Path, secrets: bool) -> None:
    as_notes = format == "notes"
    visit.campaign.export(
        "md" if as_notes else format,  # type: ignore[arg-type]
        None if as_notes else file,
        folder=file if as_notes else None,
        name=visit.text("who") or None,
        session=visit.text("session") or None,
        rolls="no_rolls" not in visit.fields,
        players=not secrets,
    )


def _zipped(folder: Path) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for note in sorted(folder.rglob("*")):
            archive.write(note, note.relative_to(folder))
    return packed.getvalue()
