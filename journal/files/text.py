"""Bytes to text, within a limit."""

import os
import sys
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
