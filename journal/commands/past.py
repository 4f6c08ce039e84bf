"""Commands that change the past."""

from typing import Annotated

from journal.commands.base import (
    Argument,
    Command,
    Correction,
    Group,
    NumberOrText,
    OnPage,
    Option,
    Reason,
)
from journal.commands.time import KeepOwn, Measures

Entries = Annotated[int, Argument("How many.", "N")]
Days = Annotated[int, Option("How many days. By default, 1.", "N")]
DeedId = Annotated[int, Argument("From `log --deeds`.")]
RollId = Annotated[NumberOrText, Argument("From `rolls`, or a slot.")]


class Undo(Command):
    """Take back whole entries. Their faces are kept, and turn up again."""

    kind = "undo"
    example = "undo 2"
    group = Group.PAST
    page = OnPage("Undo", "Take back the last thing done")
    count: Entries = 1


class Redo(Command):
    """Bring back what was just undone."""

    kind = "redo"
    example = "redo"
    group = Group.PAST
    page = OnPage("Redo", "Bring back what was undone")
    count: Entries = 1


class Amend(Correction):
    """Replace a deed in its place, and work out all that follows."""

    kind = "amend"
    example = 'amend 17 "damage Mara 5" --why "misheard the roll"'
    group = Group.PAST
    page = None  # it uses the old deed's own form
    id: DeedId
    deed: Annotated[str, Argument("The command as it should have been, in quotes.")]
    why: Reason = None


class Retract(Correction):
    """Take out one deed, and work out all that follows."""

    kind = "retract"
    example = 'retract 17 --why "that was Odo\'s damage"'
    group = Group.PAST
    page = OnPage("Take it out", "Take out a deed")
    id: DeedId
    why: Reason = None


class FixRoll(Correction):
    """Put right a face that was typed wrongly."""

    kind = "fix-roll"
    example = 'fix-roll 3:Mara:check 9 --why "a 9, not a 6"'
    group = Group.PAST
    page = OnPage("Correct the face", "The face was typed wrongly")
    id: RollId
    face: Annotated[NumberOrText, Argument()]
    why: Reason = None


class Reroll(Correction):
    """Make a new attempt at a roll. Both stay on record."""

    kind = "reroll"
    example = 'reroll 3:Mara:check --why "the die was cocked"'
    group = Group.PAST
    page = OnPage("Roll it again", "Make a new attempt")
    id: RollId
    why: Reason = None


class InsertDay(Correction):
    """Put in a day that was forgotten. Later days are renumbered, and keep their faces."""

    kind = "insert-day"
    example = 'insert-day --after 3 --miasma marsh --why "the ferry took a day"'
    group = Group.PAST
    page = OnPage("Put in a day", "A day was left out")
    after: Annotated[NumberOrText, Option("The day that it follows.", "DAY")]
    days: Days = 1
    miasma: Annotated[str | None, Option("The party spends it there, and comes back.", "WHERE")] = (
        None
    )
    camp: Annotated[Measures, Option("Take this measure each day.", "MEASURE")] = ()
    keep_own: KeepOwn = False
    why: Reason = None


class RemoveDay(Correction):
    """Take out a day's dawn, dusk, camps and rests. Its other deeds go in the night before."""

    kind = "remove-day"
    example = 'remove-day 3 --why "played twice"'
    group = Group.PAST
    page = OnPage("Take out a day", "A day was played by mistake")
    day: Annotated[NumberOrText, Argument()]
    days: Days = 1
    why: Reason = None
