"""`status`, apart from typer, so that it can be answered without loading that."""

from pathlib import Path

from journal.api import Reader
from journal.api.reading import Seen
from journal.cli import cards
from journal.cli.locating import campaign_path
from journal.cli.terminal import show


def status(path: Path, seen: Seen) -> None:
    """Show how each character stands, and their next save."""
    reader = Reader(path)
    show(reader.status(**seen), lambda now: cards.status(now, reader.about()["title"]))


def of_today(file_given: str | None = None) -> None:
    status(campaign_path(file_given), {})
