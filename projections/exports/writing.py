"""The five exports, and where they are written."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from journal.errors import Misused, Refused
from journal.files.tables import write_rows
from journal.files.text import FilePath, cannot, check_free, drafted
from journal.shapes import Exported
from journal.store import jsonl
from journal.store.index import NOW
from journal.text import brief, visible
from projections.view import Moment, Part, View
from projections.wording import outcomes

Output = FilePath | IO[bytes] | None
_CSV = (
    "day",
    "character",
    "roll",
    "face",
    "die",
    "modifiers",
    "total",
    "target",
    "result",
    "origin",
)


def export(
    view: View,
    format: str,
    which: tuple[Moment, Moment, str | None],
    output: Output,
    folder: FilePath | None,
    force: bool,
) -> Exported:
    done = Exported(format=format, files=[], secrets=True)
    if format not in ("md", "html", "csv", "jsonl", "script"):
        raise Misused(f"{brief(format)} is not a format.", "Choose md, html, csv, jsonl or script.")
    if folder is not None and (format != "md" or output is not None):
        raise Misused("A folder takes Markdown notes only.", "Use --format md, without -o.")
    if format in ("jsonl", "script"):
        if view.players or view.through != NOW or any(choice is not None for choice in which):
            raise Refused(
                f"The {format} export is the whole campaign, secrets included.",
                "For a part, or for the players, use md, html or csv.",
            )
        return _whole(view, done, output, force)
    from projections.chronicle import pages, story

    part = view.part(*which)
    if format == "csv":
        done["secrets"] = not view.players and story.holds_secrets(view.walk(part), view.present)
        return _write(_csv(view, part, done["secrets"]), done, output, force)
    told = story.tell(view.walk(part), view.present, part.who, view.seal, view.players)
    done["secrets"] = told.secrets
    if folder is not None:
        return _write_notes(pages.notes(told), done, Path(folder), force)
    return _write(
        pages.html(told) if format == "html" else pages.markdown(told), done, output, force
    )


def _whole(view: View, done: Exported, output: Output, force: bool) -> Exported:
    if done["format"] == "script":
        from projections.exports.script import script

        return _write(script(view), done, output, force)
    sound, damage = jsonl.sound_part(view.store, view.last_event)
    if sound:
        _write(jsonl.lines(view.store, sound), done, output, force)
    if damage:
        saved = f"The {sound:,} events of the whole entries before it were exported"
        damage.hint = (
            f"{saved}: `ague restore` makes a campaign of them."
            if sound
            else "Go back to a backup."
        )
        raise damage
    return done


def _csv(view: View, part: Part, secrets: bool) -> Iterator[str]:
    """Names are those of the day, so that the sheet serves the script that was played."""
    public = (
        {roll.id for step in view.player_filter(part.first).steps for roll in step.rolls}
        if secrets
        else None
    )
    yield "\ufeff"  # by this Excel knows UTF-8
    yield from write_rows([(*_CSV, *["secret"] * secrets)])
    for step, after in view.walk(part):
        for read in step.rolls:
            if part.who in (None, read.who):
                roll = outcomes.as_roll(read.id, read, {read.who: after.characters[read.who].name})
                added = ", ".join(f"{m['source']} {m['value']:+}" for m in roll["modifiers"])
                row = {**roll, "modifiers": added, "face": roll["face"] or roll["result"]}
                cells = [visible(c, "\n") if isinstance(c := row[key], str) else c for key in _CSV]
                flag = [] if public is None else ["" if read.id in public else "secret"]
                yield from write_rows([cells + flag])


def _write(chunks: Iterable[str], done: Exported, output: Output, force: bool) -> Exported:
    if isinstance(output, str | os.PathLike):
        with drafted(output, force) as draft, draft.open("wb") as file:
            file.writelines(chunk.encode() for chunk in chunks)
        done["files"].append(str(output))
    elif output is None:
        text = io.StringIO(newline="")
        text.writelines(chunks)
        done["content"] = text.getvalue()
    else:
        output.writelines(chunk.encode() for chunk in chunks)
    return done


def _write_notes(notes: dict[str, str], done: Exported, folder: Path, force: bool) -> Exported:
    try:
        for name in notes:
            check_free(folder / name, force)
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot("write", folder, error) from None
    for name, text in notes.items():
        _write([text], done, folder / name, force)
    return done
