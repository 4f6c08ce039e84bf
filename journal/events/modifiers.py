"""What is added to a save, as a fact: the wording makes its name from the kind and the key."""

from typing import Literal, NamedTuple

ModifierKind = Literal[
    "stat",  # key: the stat
    "healer",  # key: the healer's stat
    "bout",  # key: the bout whose penalty it is
    "aid",  # key: a dose, a treatment or a blessing
    "boost",
    "camp",  # key: the measure
    "camp-limit",
    "dressed",
    "survivor",
    "hidden-survivor",  # of a bout that the players never saw
    "advantage",  # value: what keeping the second die adds to the first
    "disadvantage",
    "unseen",  # the players' stand-in for any that is secret
]
EDGES = ("advantage", "disadvantage")


class Modifier(NamedTuple):
    kind: ModifierKind
    key: str
    value: int


_KINDS_OF_V1 = {"self": "healer", "cap": "camp-limit", "?survivor": "hidden-survivor"}


def from_v1(words: str, value: int, reference: str) -> tuple[str, str, int]:
    """Format 1 gave a modifier's name in English, and a reference such as `camp:netting`."""
    kind, _, key = reference.partition(":")
    if kind == "edge":
        kind = words.split()[0]
    elif kind in ("self", "aid"):
        key = words.lower().replace(" ", "_")
    elif kind == "boost":
        key = ""
    return _KINDS_OF_V1.get(kind, kind), key, value
