"""One line of the audit."""

from journal.shapes import Roll, Suspicion
from projections.wording import rolls


def finding(kind: str, day: int, text: str, entry: int | None = None) -> Suspicion:
    return Suspicion(
        kind=kind,
        id=None,
        entry=entry,
        day=day,
        character=None,
        roll=None,
        text=text,
        flipped=False,
    )


def about_roll(kind: str, roll: Roll, text: str, entry: int | None = None) -> Suspicion:
    """The text follows the roll's name."""
    found = finding(kind, roll["day"], f"{rolls.slot(roll)} {text}", entry)
    found["id"], found["character"], found["roll"] = roll["id"], roll["character"], rolls.slot(roll)
    return found
