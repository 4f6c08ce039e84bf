"""What may happen to a slot only if its page lists a correction for it.

The checker refuses a page that lacks one, and tells the players of each change in its own words.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from projections.receipts.format import Page, Roll, name_of


class Change(NamedTuple):
    """A correction must name the slot of a `new_face`, and reach the day of any other."""

    text: str
    new_face: bool = False


class Excuses:
    """The changes that a page's corrections cover."""

    def __init__(self, page: Page) -> None:
        corrections = page["corrections"]
        self.slots = {correction["slot"] for correction in corrections}
        self.first_day = min((correction["day"] for correction in corrections), default=None)

    def cover(self, roll: Roll, change: Change) -> bool:
        if change.new_face:
            return roll["slot"] in self.slots
        return self.first_day is not None and self.first_day <= roll["day"]


def changes_in(
    roll: Roll, told: Mapping[str, Roll], page: Page, last_page_day: int
) -> Iterator[Change]:
    """`told` has what each slot held until now."""
    earlier = told.get(roll["slot"])
    name = name_of(earlier or roll)
    if earlier and face_of(earlier) != face_of(roll):
        yield Change(f"{name} showed {_shown(earlier)}, and now shows {_shown(roll)}", True)
    elif earlier and earlier["used"]:
        if judgement_of(earlier) != judgement_of(roll):
            yield Change(f"{name} was {judgement_of(earlier)}, and is now {judgement_of(roll)}")
    elif roll["day"] < last_page_day:
        yield Change(f"{name} was added to a day that had passed")
    if roll["save"] and (edge := roll["save"]["edge"]) and edge["second"] is None:
        yield Change(f"{name} does not show its second die")
    is_new_face = earlier is None or face_of(earlier) != face_of(roll)
    if is_new_face and (sealed := roll["sealed"]):
        slot, _, attempt = sealed["text"].rpartition(":")
        if attempt != "0":
            yield Change(f"{name} is attempt {attempt} at its slot", True)
        if slot != roll["slot"]:
            yield Change(f"{name} was sealed as {slot}")
        if sealed["commitment"] not in (key["commitment"] for key in page["keys"]):
            yield Change(f"{name} comes from the secret of an earlier page")


def face_of(roll: Roll) -> tuple[object, ...]:
    return _shown(roll), roll["by"], roll["sealed"]


def judgement_of(roll: Roll) -> str:
    """It leaves out the names of modifiers, which change as a bout is hidden or revealed."""
    save = roll["save"]
    if not roll["used"]:
        return "unused"
    if save is None:
        return "in use"
    total = "reported" if save["total"] is None else save["total"]
    return f"{total} vs {save['target']} ({roll['result']})"


def _shown(roll: Roll) -> str:
    return f"{roll['result'] if roll['face'] is None else roll['face']} ({roll['origin']})"
