"""Commands for the table: notes, sessions, whose dice are rolled, and overruling them."""

from typing import Annotated, Literal

from pydantic import AfterValidator, InstanceOf

from journal.commands.base import (
    ROLLING,
    Argument,
    Command,
    DeedCommand,
    Group,
    Menu,
    NumberOrText,
    OnPage,
    Option,
    Reason,
    Rolling,
    Several,
    Who,
    checked_reason,
)
from journal.commands.characters import Disease, InfectedWound, Secret
from journal.events import deeds
from journal.events.base import Deed


class Note(DeedCommand):
    """Write a note. The chronicle tells its story from these."""

    kind = "note"
    example = 'note "The ferryman will go no further." --who Odo'
    group = Group.TABLE
    page = OnPage("Note", "Write a note", Menu.SHEET)
    rolling = Rolling.NEVER
    records = deeds.Noted
    text: Annotated[str, Argument()]
    who: Annotated[Several, Option("Whom it is about.", "NAME")] = ()
    secret: Annotated[bool, Option("Keep it from the players.")] = False


class StartSession(DeedCommand):
    """Start a session."""

    kind = "session start"
    example = 'session start "Up the Sallow"'
    group = Group.TABLE
    page = OnPage("Start a session", "A session begins", Menu.GAME)
    rolling = Rolling.NEVER
    records = deeds.SessionStarted
    title: Annotated[str | None, AfterValidator(lambda title: title or None), Argument()] = None


class EndSession(DeedCommand):
    """End the session, print a seal, and reveal the secret of any sealed dice."""

    kind = "session end"
    example = "session end"
    group = Group.TABLE
    page = OnPage("End the session", "The session ends", Menu.GAME)
    rolling = Rolling.NEVER
    records = deeds.SessionEnded


class ChooseDice(DeedCommand):
    """Choose whose dice are rolled from here on: journal, table or sealed."""

    kind = "dice"
    example = "dice table --who Mara"
    group = Group.TABLE
    page = OnPage("Choose who rolls", "Who rolls the dice?", Menu.GAME)
    rolling = Rolling.NEVER
    records = deeds.DiceChosen
    source: Annotated[Literal["journal", "table", "sealed"], Argument()]
    who: Annotated[Several, Option("Only for this character.", "NAME")] = ()


class Phrase(Command):
    """Add the players' phrase to sealed dice, after they have seen the commitment.

    A phrase is final: undo does not take it back.
    """

    kind = "phrase"
    example = 'phrase "purple herons"'
    group = Group.TABLE
    page = OnPage("Add the players' phrase", "The players' phrase", Menu.GAME)
    text: Annotated[str, Argument()]


class Together(Command):
    """Several commands as one entry. Only the page, where they are one action, can say this."""

    kind = "together"
    takes = ROLLING
    commands: tuple[InstanceOf[DeedCommand], ...]


class Overruling(DeedCommand):
    who: Who
    why: Reason = None

    def deeds(self) -> list[Deed]:
        checked_reason(self.why)
        return super().deeds()


class Infect(Overruling):
    """Rule that a character has a disease."""

    kind = "infect"
    example = 'infect Odo fever --why "the witch\'s curse"'
    group = Group.OVERRULING
    page = OnPage("Give a disease", "Rule that someone has a disease", Menu.RULING)
    rolling = Rolling.AS_PLAYED
    records = deeds.InfectionRuled
    disease: Disease
    wound: Annotated[str | None, Option("Which wound, for a disease of wounds.", "LABEL")] = None
    secret: Secret = False
    since: Annotated[
        NumberOrText | None,
        Option("The day it began, even before the journal did. Nothing is rolled.", "DAY"),
    ] = None


class Cure(Overruling):
    """Rule that a bout is over."""

    kind = "cure"
    example = 'cure Odo fever --why "the hermit\'s spring"'
    group = Group.OVERRULING
    page = OnPage("End a bout", "Rule that a bout is over", Menu.RULING)
    records = deeds.CureRuled
    disease: Disease
    wound: InfectedWound = None


class SetStage(Overruling):
    """Rule that a bout is at another stage."""

    kind = "stage"
    example = 'stage Odo fever 3 --why "a night in the river"'
    group = Group.OVERRULING
    page = OnPage("Change the stage", "Rule that a bout is at another stage", Menu.RULING)
    rolling = Rolling.AS_PLAYED
    records = deeds.StageRuled
    disease: Disease
    stage: Annotated[int, Argument()]
    wound: InfectedWound = None


class Kill(Overruling):
    """Rule that a character dies."""

    kind = "kill"
    example = "kill Odo --why crocodile"
    group = Group.OVERRULING
    page = OnPage("Rule a death", "Rule that someone dies", Menu.RULING)
    records = deeds.Killed


class Revive(Overruling):
    """Rule that a dead character lives again, and is well."""

    kind = "revive"
    example = 'revive Odo --why "the river god\'s bargain"'
    group = Group.OVERRULING
    page = OnPage("Bring back to life", "Rule that someone lives again", Menu.RULING)
    records = deeds.Revived
    hp: Annotated[int, Option("Their HP. By default, 1.", "N")] = 1
