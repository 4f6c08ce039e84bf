"""The keys of sealed dice. They stand outside the order of play, so undo cannot revive one."""

from os import urandom

from journal.dice.sources import commitment
from journal.errors import Refused
from journal.events.record import KeyMade, KeyRevealed
from journal.play.desk import Desk


def renew(desk: Desk) -> None:
    """Reveals the secret in use, and commits to a fresh one if anyone rolls sealed dice."""
    if desk.tray.key:
        key = desk.tray.key[1]
        desk.store.append(KeyRevealed(secret=key.secret, phrase=key.phrase))
        desk.telling.revealed = {"secret": key.secret, "phrase": key.phrase}
        desk.tray.key = None
    if "sealed" in (desk.state.dice, *(who.dice for who in desk.state.characters.values())):
        key = _use(desk, KeyMade(secret=urandom(32).hex()))
        desk.telling.commitment = commitment(key.secret)
    if not desk.tray.draws:
        desk.telling.revealed = desk.telling.commitment = (
            None  # a dry run leaves the old secret in use
        )


def add_phrase(desk: Desk, phrase: str) -> None:
    if desk.tray.key is None:
        raise Refused("No sealed dice are in use.", "Start them with `ague dice sealed`.")
    key = desk.tray.key[1]
    if key.phrase or not phrase.strip():
        raise Refused(
            "This secret has its phrase already." if key.phrase else "The phrase is empty.",
            "Give the players' words once, all together, after each new commitment.",
        )
    with desk.entry("key"):
        _use(desk, KeyMade(secret=key.secret, phrase=phrase))
    desk.telling.notices.append(f"From here on, sealed dice also depend on the phrase: {phrase}")


def _use(desk: Desk, key: KeyMade) -> KeyMade:
    desk.tray.key = (desk.store.append(key), key)
    return key
