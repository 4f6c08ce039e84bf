"""Commands for the table: notes, sessions and whose dice are rolled."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from journal.commands.base import Argument, Command, DeedCommand, Option, Several
from journal.events import deeds


class Note(DeedCommand):
    """Write a note. The chronicle tells its story from these."""

    kind = "note"
    example = 'note "The ferryman will go no further." --who Odo'
    records = deeds.Noted
    text: Annotated[str, Argument()]
    who: Annotated[Several, Option("Whom it is about. Repeatable.", "NAME")] = ()
    secret: Annotated[bool, Option("Keep it from the players.")] = False


class StartSession(DeedCommand):
    """Start a session."""

    kind = "session start"
    example = 'session start "Up the Sallow"'
    records = deeds.SessionStarted
    title: Annotated[str | None, AfterValidator(lambda title: title or None), Argument()] = None


class EndSession(DeedCommand):
    """End the session, print a seal, and reveal the secret of any sealed dice."""

    kind = "session end"
    example = "session end"
    records = deeds.SessionEnded


class ChooseDice(DeedCommand):
    """Choose whose dice are rolled from here on: journal, table or sealed."""

    kind = "dice"
    example = "dice table --who Mara"
    records = deeds.DiceChosen
    source: Annotated[Literal["journal", "table", "sealed"], Argument()]
    who: Annotated[Several, Option("Only for this character. Repeatable.", "NAME")] = ()


class Phrase(Command):
    """Add the players' phrase to sealed dice, after they have seen the commitment."""

    kind = "phrase"
    example = 'phrase "purple herons"'
    text: Annotated[str, Argument()]
