"""Commands that settle a dispute."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from typer import Argument, Option

from journal.api import Reader
from journal.api.reading import Seen
from journal.cli import figures
from journal.cli.registry import Days, Registry, complete_name
from journal.cli.terminal import raw, say, show, show_paged, wants_json
from projections.wording import audits, fates
from projections.wording.audits import Document

T = TypeVar("T")
Format = Annotated[Literal["text", "md"], Option("--format", help="md is for pasting into a chat.")]


def register(registry: Registry) -> None:
    for function, example in ((audit, "audit 3:Mara:check --format md"), (why, "why Odo")):
        registry.add(function.__name__, "Disputes and odds", function, example)


def audit(
    path: Path,
    seen: Seen,
    roll: Annotated[str | None, Argument(metavar="ID", help="A roll's ID, or its slot.")] = None,
    dice: Annotated[
        bool, Option("--dice", help="Test the dice, and each character's luck.")
    ] = False,
    days: Days = None,
    format: Format = "text",
) -> None:
    """Explain one roll, or list all that a suspicious player would ask about."""
    reader = Reader(path)
    if dice:
        show(reader.audit_dice(days=days, **seen), figures.fairness)
    elif roll is None:
        _publish(reader.audit(days=days, **seen), audits.of_suspicions, format)
    else:
        _publish(reader.explain(roll, **seen | {"day": None}), audits.of_roll, format)


def why(
    path: Path,
    seen: Seen,
    name: Annotated[str, Argument(metavar="NAME", autocompletion=complete_name)],
    all: Annotated[bool, Option("--all", help="Every link, and not just a screenful.")] = False,
    format: Format = "text",
) -> None:
    """Follow the chain behind a character's present state or death."""
    fate = Reader(path).why(name, all=all, **seen)
    _publish(fate, fates.of_fate, format)
    if fate["more"] and format == "text" and not wants_json():
        say("\nAdd --all for the whole chain.", "faint")


def _publish(value: T, write: Callable[[T], Document], format: str) -> None:
    def as_text(value: T) -> None:
        document = write(value)
        if format == "md":
            return raw(audits.as_markdown(document))
        say(document.title, "bold")
        say(document.lead)
        for heading, lines in document.sections.items():
            say(f"\n{heading}", "bold")
            for line in lines:
                say(line, lead="  - ")
        return None

    show_paged(value, as_text)
