"""Makes the standard streams safe to use, however the command was started."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# Windows gives EINVAL for a pipe that has been closed.
_NOBODY_READS = (errno.EPIPE, errno.EINVAL, errno.EBADF)


class _Redirected(io.FileIO):
    """A file or a pipe. A command's work stands whether or not anyone reads of it."""

    def isatty(self) -> bool:
        return False

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _NOBODY_READS:
                raise
            return memoryview(data).nbytes


def prepare() -> None:
    sys.stdin = _input(sys.stdin)
    sys.stdout, sys.stderr = _output(sys.stdout), _output(sys.stderr)


def _input(stream: Any) -> TextIO:
    if stream is not None and _is_a_terminal(stream):
        return sys.stdin
    return io.TextIOWrapper(io.BufferedReader(_redirected(stream, "r")), encoding="utf-8")


def _output(stream: Any) -> TextIO:
    if stream is None or not _is_a_terminal(stream):
        is_prompt = stream is not None and (stream.line_buffering or stream.write_through)
        buffer = io.BufferedWriter(_redirected(stream, "w"))
        stream = io.TextIOWrapper(buffer, encoding="utf-8", line_buffering=is_prompt)
    stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    ready: TextIO = stream
    return ready


def _redirected(stream: TextIO | None, mode: str) -> _Redirected:
    """Python has None for a stream that was closed before it started."""
    if stream is None:
        return _Redirected(os.devnull, mode)
    return _Redirected(stream.fileno(), mode, closefd=False)


def _is_a_terminal(stream: Any) -> bool:
    """Windows says that NUL is one too. But there, Python opens no console as a plain file."""
    raw = getattr(stream.buffer, "raw", stream.buffer)
    return stream.isatty() and not (sys.platform == "win32" and isinstance(raw, io.FileIO))
