"""The command line, in this process for speed, or in its own."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from journal.cli import main
from journal.files.scripts import commands

AGUE = [sys.executable, "-m", "journal.cli"]


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_ague(line, stdin=""):
    words = line if isinstance(line, list) else next(commands(line, "line"))[1]
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="") for _ in range(2))
    typed = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    with redirect_stdout(out), redirect_stderr(err), patch.object(sys, "stdin", typed):
        code = main.run([str(word) for word in words])
    out.flush()
    err.flush()
    return Ran(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
