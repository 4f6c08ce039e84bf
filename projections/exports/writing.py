"""The five exports, and where they are written."""

from pathlib import Path

from journal.errors import Misused, Refused
from journal.files.drafts import check_free
from journal.files.text import FilePath, cannot
from journal.shapes import Exported
from journal.store.index import NOW
from journal.text import brief
from projections.chronicle import pages, story
from projections.exports import record, rolls, script
from projections.exports.destination import Destination
from projections.view import Moment, View


def export(
    view: View,
    format: str,
    which: tuple[Moment, Moment, str | None],
    to: Destination,
    folder: FilePath | None,
) -> Exported:
    done = Exported(format=format, files=[], secrets=True)
    if format not in ("md", "html", "csv", "jsonl", "script"):
        raise Misused(f"{brief(format)} is not a format.", "Choose md, html, csv, jsonl or script.")
    if folder is not None and (format != "md" or to.output is not None):
        raise Misused("A folder takes Markdown notes only.", "Use --format md, without -o.")
    if format in ("jsonl", "script"):
        if view.players or view.through != NOW or any(choice is not None for choice in which):
            raise Refused(
                f"The {format} export is the whole campaign, secrets included.",
                "For a part, or for the players, use md, html or csv.",
            )
        if format == "jsonl":
            return record.export(view.store.db, to, view.last_event)
        return to.write(script.script(view), done)
    part = view.part(*which)
    if format == "csv":
        done["secrets"] = not view.players and story.holds_secrets(view.walk(part), view.present)
        return to.write(rolls.as_csv(view, part, done["secrets"]), done)
    told = story.tell(view.walk(part), view.present, part.who, view.seal, view.players)
    done["secrets"] = told.secrets
    if folder is not None:
        return _write_notes(pages.notes(told), done, Path(folder), to)
    return to.write(pages.html(told) if format == "html" else pages.markdown(told), done)


def _write_notes(notes: dict[str, str], done: Exported, folder: Path, to: Destination) -> Exported:
    try:
        for name in notes:
            check_free(folder / name, to.force)
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot("write", folder, error) from None
    for name, text in notes.items():
        to._replace(output=folder / name).write([text], done)
    return done
