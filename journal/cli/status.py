"""`status`, apart from the other reading commands, so that it loads none of their code."""

from pathlib import Path

from journal.api import Reader
from journal.api.reading import Seen
from journal.cli import cards
from journal.cli.registry import Registry
from journal.cli.terminal import show


def register(registry: Registry) -> None:
    registry.add("status", "Reading", status, "status --day 8")


def status(path: Path, seen: Seen) -> None:
    """Show how each character stands, and their next save."""
    reader = Reader(path)
    show(reader.status(**seen), lambda now: cards.status(now, reader.about()["title"]))
