"""The manual and the transcripts are run as written. AGUE_UPDATE=1 writes their output again.

A `console` block holds commands and their output, or `...` for output that is not pinned. A block
marked `file=NAME` is saved under that name, and a `python` block is executed.
"""

import os
import re
from pathlib import Path

import pytest

from tests.support import reference
from tests.support.game import FIXTURES, sql

ROOT = FIXTURES.parent
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("tests/transcripts/*.md")),
]
VARYING = {
    r"(ague-day\d+-)[0-9a-f]{32}(-[0-9a-f]{32})?": r"\1…",
    r"\b[0-9a-f]{64}\b": "…",
    r"\d{4}-\d\d-\d\d": "2027-01-01",
    r"\d\d:\d\d(\s+)UTC": r"20:00\1UTC",
}


def check(path, expected):
    if os.environ.get("AGUE_UPDATE"):
        path.write_text(expected, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, ague):
    names = {}

    def command(found):
        ran = ague(found[1])
        assert all(len(line) <= 80 for line in ran.out.splitlines()) or "--format md" in found[1]
        if found[2] == "...\n":
            assert ran.code == 0, ran.err
            return found[0]
        output = ran.out + ran.err + f"[exit {ran.code}]\n" * bool(ran.code)
        for pattern, constant in VARYING.items():
            output = re.sub(pattern, constant, output)
        return f"$ ague {found[1]}\n{output}"

    def block(found):
        kind, body = found[1], found[2]
        if kind == "console":
            return f"```console\n{re.sub(COMMAND, command, body)}```"
        if "file=" in kind:
            Path(kind.split("file=")[1]).write_text(body, encoding="utf-8")
        elif kind == "python":
            exec(body, names)
        return found[0]

    text = page.read_text(encoding="utf-8")
    check(page, re.sub(r"(?ms)^```([^\n]+)\n(.*?)^```", block, text))
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target


COMMAND = re.compile(r"^\$ ague (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def test_the_command_reference_is_current():
    check(ROOT / "docs/commands.md", reference.commands_page())


def test_the_table_of_methods_is_current():
    page, head = ROOT / "docs/python.md", "| Method | |\n|---|---|\n"
    check(
        page,
        page.read_text(encoding="utf-8").partition(head)[0]
        + head
        + "\n".join(reference.methods())
        + "\n",
    )


def test_every_command_has_help_and_an_example(ague):
    for name, _, command in reference.leaves():
        assert command.help and command.epilog.startswith(f"Example: {name}")
    assert "Travel and time" in ague("--help").out


def test_every_table_and_column_is_documented(demo):
    page = (ROOT / "docs/file-format.md").read_text(encoding="utf-8")
    for table in ("campaign", "party", "rolls", "bouts", "timeline", "sessions"):
        (row,) = re.findall(rf"^\| `{table}` \|.*", page, re.MULTILINE)
        assert all(
            f"`{column[1]}`" in row for column in sql(demo, f"PRAGMA table_info({table})")
        ), table
