"""The tokens in the players' links, and where they are kept from one week to the next.

All follow from one secret for each campaign. It lies in the user's own state folder, since the
campaign's file and folder get mailed, synced and backed up.
"""

import hashlib
import hmac
import os
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_state_path

from journal.api import Refused

_SECRET_BYTES = 32
_HANDLE = 8  # letters
_SIGNATURE = 22  # letters, of 6 bits each


@dataclass(frozen=True)
class Tokens:
    secret: bytes = field(default_factory=lambda: secrets.token_bytes(_SECRET_BYTES), repr=False)

    @property
    def players(self) -> str:
        return self._signature("players")

    def character(self, id: str) -> str:
        handle = _letters(hashlib.sha256(id.encode()).digest())[:_HANDLE]
        return handle + self._signature(f"character {handle}")

    def is_a_characters(self, token: str) -> bool:
        """A token signs its own start, so it is checked without opening the campaign."""
        return same(token[_HANDLE:], self._signature(f"character {token[:_HANDLE]}"))

    def _signature(self, text: str) -> str:
        digest = hmac.digest(self.secret, text.encode(errors="replace"), "sha256")
        return _letters(digest)[:_SIGNATURE]


def same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def file_for(campaign: str) -> Path:
    """`campaign` is its identity, so the links outlast a move or a new name."""
    name = hashlib.sha256(campaign.encode()).hexdigest()[:32]
    return user_state_path("ague", appauthor=False) / "links" / name


def load(file: Path) -> Tokens | None:
    with suppress(OSError):
        if len(secret := file.read_bytes()) == _SECRET_BYTES:
            return Tokens(secret)
    return None


def save(file: Path, tokens: Tokens) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as private:
        private.write(tokens.secret)


def cannot_replace(file: Path) -> Refused:
    return Refused(
        f"The old links are in {file}, which cannot be written.", "Delete that file, and try again."
    )


def _letters(digest: bytes) -> str:
    return urlsafe_b64encode(digest).decode()
