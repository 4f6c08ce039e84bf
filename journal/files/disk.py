"""Reading a user's file within a limit, and writing one whole or not at all."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from journal.errors import Refused
from journal.sentences import FileName, OptionName, Part, say
from journal.shapes import Exported

MB = 1_000_000
LARGEST = 50 * MB
FilePath = str | os.PathLike[str]
Output = FilePath | IO[bytes] | None
# Mac Roman is left out: a short file from Windows is often mistaken for it, and is far likelier.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
# SQLite takes a file of such a name, beside a database, for part of that database.
_COMPANIONS = ("-journal", "-wal", "-shm")
_APPLICATION_ID_AT = 68


class DecodedText(NamedTuple):
    """A file's text, and what the report should say of how it was read."""

    text: str
    notices: list[str]


def read_bytes(path: FilePath, limit: int = LARGEST, shown: str | None = None) -> bytes:
    """A file's content. `-` is standard input. Messages call it `shown`, or else `path`."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise cannot("read", shown or path, error) from None
    if len(data) > limit:
        raise too_large(FileName(shown or path), limit)
    return data


def decode(data: bytes, path: FilePath) -> DecodedText:
    from chardet import detect  # slow to load, and most commands read no file

    encoding = detect(data, include_encodings=_ENCODINGS, max_bytes=LARGEST)["encoding"]
    text = data.decode(encoding or "utf-8", errors="replace")
    if "\0" in text:
        raise bad_file(path, "is not a text file.", "Save it as plain text, in UTF-8.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not encoding or encoding.lower().startswith("utf") or data.isascii():
        return DecodedText(text, [])
    read_as = say("{} is not Unicode, and was read as {}.", FileName(path), encoding)
    return DecodedText(text, [say("{} If its accents come out wrong, save it as UTF-8.", read_as)])


def read_document(path: FilePath, limit: int = LARGEST, shown: str | None = None) -> DecodedText:
    return decode(read_bytes(path, limit, shown), shown or path)


PASTED = "pasted"
"""The stem of the file in which a page saves pasted text, to be read like an upload."""


def source_name(path: str) -> str:
    """What messages call the file."""
    return FileName("standard input" if path == "-" else path)


def bad_file(path: FilePath, problem: str, hint: str) -> Refused:
    """A refusal that starts with the file's name: `party.csv` and then `is empty.`"""
    return Refused(say("{} {}", FileName(path), problem), hint)


def bad_line(path: FilePath, line: int, problem: str, hint: str) -> Refused:
    return Refused(say("{}, line {}: {}", FileName(path), line, problem), hint)


def too_large(what: Part, limit: int) -> Refused:
    return Refused(say("{} holds more than {} MB, the limit.", what, limit // MB), "Split it up.")


def cannot(verb: str, path: FilePath, error: Exception) -> Refused:
    cause = getattr(error, "strerror", None) or str(error)
    return Refused(
        say("Cannot {} {}: {}.", verb, FileName(path), cause.lower()),
        "Check the path and its folder.",
    )


def _is_campaign(path: Path) -> bool:
    if path.suffix.lower() == ".ague":
        return True
    with path.open("rb") as file:
        file.seek(_APPLICATION_ID_AT)
        return file.read(4) == b"Ague"


def check_free(path: Path, force: bool) -> None:
    """Refuses a name that cannot safely be written to. With `force`, a plain file may go."""
    if path.is_dir():
        raise bad_file(path, "is a folder.", "Give the name of a file.")
    if path.name.lower().endswith(_COMPANIONS):
        raise Refused(
            say("A file called {} would be taken for part of a campaign.", FileName(path.name)),
            "Choose a name with another ending.",
        )
    if path.is_file() and _is_campaign(path):
        raise bad_file(
            path, "is there already, and a campaign is never overwritten.", "Choose another name."
        )
    if path.exists() and not (force and path.is_file()):
        raise bad_file(
            path, "is there already.", say("Choose another name, or add {}.", OptionName("force"))
        )
    for leftover in (Path(f"{path}{ending}") for ending in _COMPANIONS):
        if leftover.exists():
            raise bad_file(
                leftover,
                "is left from a campaign of that name, and would damage this file.",
                "Choose another name, or put it beside the campaign that it belongs to, renamed "
                "to match. That campaign needs it.",
            )


@contextmanager
def drafted(path: FilePath, force: bool = False, like: Path | None = None) -> Iterator[Path]:
    """Gives a draft file beside `path`, which takes that name only once it is whole.

    It is no more readable than the file that it is `like`, or than one that it replaces.
    """
    target = Path(path)
    draft = target.parent / f".ague-{os.urandom(6).hex()}.part"
    try:
        check_free(target, force)
        mode = 0o666
        for model in (like, target):
            if model and model.is_file():
                mode &= model.stat().st_mode | 0o600
        draft.touch(mode, exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())  # or a power cut could leave the name on an empty file
            check_free(target, force)
            if not force:
                target.touch(mode, exist_ok=False)  # claims the name against a rival
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot("write", path, error) from None


class Destination(NamedTuple):
    """Where an export goes. A file with secrets is no more readable than its `campaign`."""

    output: Output
    force: bool
    campaign: Path

    def write(self, chunks: Iterable[str], done: Exported) -> Exported:
        if isinstance(self.output, str | os.PathLike):
            like = self.campaign if done["secrets"] else None
            with drafted(self.output, self.force, like) as draft, draft.open("wb") as file:
                file.writelines(chunk.encode() for chunk in chunks)
            done["files"].append(str(self.output))
        elif self.output is None:
            done["content"] = "".join(chunks)
        else:
            self.output.writelines(chunk.encode() for chunk in chunks)
        return done


def campaigns_here() -> list[Path]:
    """Those in this folder. On another system's disk, macOS puts a `._` file beside each."""
    named = (path for path in Path().iterdir() if path.suffix.lower() == ".ague")
    return sorted(path for path in named if path.is_file() and not path.name.startswith("._"))
