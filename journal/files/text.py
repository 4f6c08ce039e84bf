"""Bytes to text, within a limit; and writing a file without destroying another."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from journal.errors import Refused

MB = 1_000_000
LARGEST = 50 * MB
FilePath = str | os.PathLike[str]
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def read_bytes(path: FilePath, limit: int = LARGEST) -> bytes:
    """A file's content. `-` is standard input."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise cannot("read", path, error) from None
    if len(data) > limit:
        raise too_large(path, limit)
    return data


def as_text(data: bytes, path: FilePath) -> str:
    from chardet import detect

    # A list of names is too short to tell the two old encodings apart, so the line ends say.
    old = "mac-roman" if b"\r" in data and b"\n" not in data else "cp1252"
    found = detect(
        data, include_encodings=[*_UNICODE, old], no_match_encoding=old, max_bytes=LARGEST
    )
    text = data.decode(found["encoding"] or "utf-8", errors="replace")
    if "\0" in text:
        raise Refused(f"{path} is not a text file.", "Save it as plain text, in UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: FilePath, limit: int = LARGEST) -> str:
    return as_text(read_bytes(path, limit), path)


def too_large(path: FilePath, limit: int) -> Refused:
    return Refused(f"{path} holds more than {limit // MB} MB, the limit.", "Split it up.")


def cannot(verb: str, path: FilePath, error: Exception) -> Refused:
    cause = getattr(error, "strerror", None) or str(error)
    return Refused(f"Cannot {verb} {path}: {cause.lower()}.", "Check the path and its folder.")


def is_campaign(path: Path) -> bool:
    if path.suffix.lower() == ".ague":
        return True
    with path.open("rb") as file:
        return file.read(72)[68:] == b"Ague"


def check_free(path: Path, force: bool) -> None:
    if path.is_dir():
        raise Refused(f"{path} is a folder.", "Give the name of a file.")
    if path.exists() and path.is_file() and is_campaign(path):
        raise Refused(
            f"{path} is there already, and a campaign is never overwritten.", "Choose another name."
        )
    if path.exists() and not (force and path.is_file()):
        raise Refused(f"{path} is there already.", "Choose another name, or add --force.")


@contextmanager
def drafted(path: FilePath, force: bool = False) -> Iterator[Path]:
    """A draft beside `path`, which takes that name only once it is whole."""
    target = Path(path)
    draft = target.parent / f".ague-{os.urandom(6).hex()}.part"
    try:
        check_free(target, force)
        draft.touch(exist_ok=False)
        try:
            yield draft
            check_free(target, force)
            if not force:
                target.touch(exist_ok=False)  # claims the name against a rival
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot("write", path, error) from None
