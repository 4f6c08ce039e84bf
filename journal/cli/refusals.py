"""A refusal on the terminal: its sentence, its faults and its hint."""

import sys

from journal.cli import terminal
from journal.errors import Refused
from journal.text import visible


def refuse(refusal: Refused) -> None:
    sys.stdout.flush()
    _complain(refusal.message, "bad")
    for fault in refusal.faults:
        _complain(fault, lead="  ")
    _complain(f"Hint: {refusal.hint}")
    terminal.refuse_in_json(refusal)


def _complain(text: str, style: str = "", lead: str = "") -> None:
    if sys.stderr.isatty():
        terminal.say(visible(text), style, lead, to=sys.stderr)
    else:
        print(lead + visible(text), file=sys.stderr)  # whole lines, for scripts to match
