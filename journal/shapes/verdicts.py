"""What checking a record or a receipt finds."""

from typing import TypedDict


class ReceiptCorrection(TypedDict):
    """`day` is the earliest that it reaches, and `slot` is one that it gives another face."""

    session: int
    kind: str
    day: int
    slot: str | None
    text: str


class ReceiptVerdict(TypedDict):
    """`roll` is the first that fails, where one can be named.

    `summary` says what a receipt that passes comes to, and what the player should do next.
    `corrections` are what the GM's pages list since the seal, and `changes` what the check found.
    """

    ok: bool
    problem: str | None
    hint: str | None
    roll: str | None
    summary: str | None
    notices: list[str]
    corrections: list[ReceiptCorrection]
    changes: list[str]


class RevealedKey(TypedDict):
    commitment: str
    secret: str
    phrase: str


class SealedDice(TypedDict):
    """The `commitment` to the secret in use, with its `phrase` so far, and the last one told."""

    commitment: str | None
    phrase: str
    revealed: RevealedKey | None


class Verdict(TypedDict):
    """`event` is the first bad one, where one can be named."""

    ok: bool
    events: int
    event: int | None
    problem: str | None
    hint: str | None
    notices: list[str]
