"""The options that many writing commands share, as `**how`."""

from collections.abc import Sequence
from typing import TypedDict

from journal.files.text import FilePath


class Writing(TypedDict, total=False):
    """Every writing command.

    Args:
        dry_run: Show what would happen, roll nothing and write nothing.
        expect (ENTRY): Refuse unless this is still the last entry.
    """

    dry_run: bool
    expect: int | None


class Rolling(Writing, total=False):
    """Commands that may need faces.

    Args:
        roll ([DAY:]NAME:ROLL=FACE): The face of one roll. Repeatable.
        rolls (SHEET): A table of faces: day, character, roll, face.
        assume (pass): Report saves against catching a disease as passed.
    """

    roll: Sequence[str]
    rolls: FilePath | None
    assume: str | None


class Correcting(Rolling, total=False):
    """Corrections.

    Args:
        yes: Make the correction without asking.
        let_stand: Record the mistake, and leave the game as played.
    """

    yes: bool
    let_stand: bool


class Placing(Correcting, total=False):
    """Deeds, which may be put in the past. `amends` is for `amend`: the old deed, and the reason.

    Args:
        on (DAY): Backdate it to just before that day's dusk, or a session's end (s2).
        night: With --on, to just before the next dawn.
        before (ID): Backdate it to just before that deed.
    """

    on: int | str | None
    night: bool
    before: int | None
    amends: tuple[int, str] | None


class Backdating(Placing, total=False):
    """Deeds that need a reason only when backdated.

    Args:
        why (TEXT): The reason for the correction.
    """

    why: str | None


DOCS = "\n".join(part.__doc__ or "" for part in (Writing, Rolling, Correcting, Placing, Backdating))
