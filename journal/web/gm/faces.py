"""The faces that the GM has typed for one action, carried from each question to the next."""

import re
from collections.abc import Collection
from typing import NamedTuple

from journal.shapes import Card, Due, EnteredBy, TypedFace
from journal.web.gm.context import Fields
from projections.wording import rolls

_CARRIED = ("roll", "seen", "settled", "unused")  # a field for each part of `Faces`
_OF_A_BOX = ("slot", "typed", "recorded")
FIELDS = (*_CARRIED, *_OF_A_BOX)
"""A box sends its `slot`, what is `typed` in it, and the face that it showed as `recorded`."""

_LONGEST = 400


class FaceBox(NamedTuple):
    """A box for one face. `recorded` is one that is on record, from a player or before an undo."""

    due: Due
    recorded: str = ""
    by: EnteredBy = "gm"


class Faces(NamedTuple):
    """Each is a face by its slot.

    `seen` are those on record that the GM has been shown, and `settled` those that the GM chose
    where there were two. `unused` were typed for rolls that turned out not to be needed.
    """

    typed: dict[str, str]
    seen: dict[str, str]
    settled: dict[str, str]
    unused: dict[str, str]

    @classmethod
    def read(cls, fields: Fields) -> "Faces":
        """Those of earlier questions, then those just given. A box left as it was gives none."""
        faces = cls(*(_by_slot(fields, name) for name in _CARRIED))
        boxes = zip(*map(fields.getlist, _OF_A_BOX), strict=False)
        for slot, text, recorded in boxes:
            face = re.sub("[=:]", "?", text.strip().removesuffix("+")[:_LONGEST])
            if face not in ("", recorded):
                faces.typed[slot] = face
            if recorded:
                faces.seen[slot] = recorded
        faces.typed.update(faces.settled)
        return faces

    @property
    def given(self) -> list[str]:
        """As `--roll` takes them."""
        return _spelt(self.typed)

    @property
    def carried(self) -> list[tuple[str, str]]:
        """The hidden fields from which `read` would make these again."""
        return [
            (name, one) for name, faces in zip(_CARRIED, self, strict=True) for one in _spelt(faces)
        ]

    def among(self, given: Collection[str | None]) -> dict[str, str]:
        """Those of the typed faces that a refusal names."""
        return {slot: face for slot, face in self.typed.items() if f"{slot}={face}" in given}

    def without(self, slots: Collection[str]) -> "Faces":
        return Faces(*({s: face for s, face in faces.items() if s not in slots} for faces in self))

    def has_seen(self, on_record: TypedFace) -> bool:
        return self.seen.get(rolls.slot(on_record["due"])) == on_record["face"]

    def may_replace(self, on_record: TypedFace) -> bool:
        """The GM may type over a face of their own that they can see. Any other is asked about."""
        is_their_own = on_record["by"] == "gm" and self.has_seen(on_record)
        return is_their_own or rolls.slot(on_record["due"]) in self.settled

    def notices(self, cards: list[Card]) -> list[str]:
        """A sentence for each unused face. It is secret for anyone with a hidden bout."""
        hidden = {card["name"] for card in cards if any(one["secret"] for one in card["illnesses"])}
        said = []
        for slot, face in self.unused.items():
            name, _, roll = slot.partition(":")[2].rpartition(":")
            text = f"Your {face} for {name}'s {rolls.spoken(roll)} was not used: it was not needed."
            said.append(rolls.marked(text, {"secret": name in hidden}))
        return said


def _by_slot(fields: Fields, name: str) -> dict[str, str]:
    """The radio buttons of one choice have a name to themselves, as in `settled.2`."""
    given = (text for field, text in fields.multi_items() if field.partition(".")[0] == name)
    return {slot: face for slot, _, face in (text.rpartition("=") for text in given)}


def _spelt(faces: dict[str, str]) -> list[str]:
    return [f"{slot}={face}" for slot, face in faces.items()]
