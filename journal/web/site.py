"""What the two sides of one running server share, and the tokens in the players' links.

All the tokens follow from one secret for each campaign. It lies in the user's own state folder,
since the campaign's file and folder get mailed, synced and backed up.
"""

import hashlib
import hmac
import os
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from platformdirs import user_state_path

from journal.api import Campaign, Reader, Refused
from journal.shapes import RollsAhead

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

    def is_the_tables(self, token: str) -> bool:
        return same(token, self.players)

    def is_a_characters(self, token: str) -> bool:
        """Whether a token is a character's. It signs its own start, so no campaign is opened."""
        return same(token[_HANDLE:], self._signature(f"character {token[:_HANDLE]}"))

    def _signature(self, text: str) -> str:
        digest = hmac.digest(self.secret, text.encode(errors="replace"), "sha256")
        return _letters(digest)[:_SIGNATURE]


def same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def tokens_file(campaign: str) -> Path:
    """Where a campaign's tokens are kept. It goes by its identity, so links outlast a move."""
    name = hashlib.sha256(campaign.encode()).hexdigest()[:32]
    return user_state_path("ague", appauthor=False) / "links" / name


def _call_file(campaign: str) -> Path:
    return tokens_file(campaign).with_suffix(".call")


def load_tokens(file: Path) -> Tokens | None:
    with suppress(OSError):
        if len(secret := file.read_bytes()) == _SECRET_BYTES:
            return Tokens(secret)
    return None


def save_tokens(file: Path, tokens: Tokens) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as private:
        private.write(tokens.secret)


def tokens_of(campaign: str, *, renew: bool = False) -> tuple[Tokens, bool]:
    """The tokens of the campaign with that identity, and whether they are kept for the next start.

    Old ones end only once the new are kept, or a restart would bring them back.
    """
    file, new = tokens_file(campaign), Tokens()
    old = load_tokens(file)
    if old and not renew:
        return old, True
    try:
        save_tokens(file, new)
    except OSError:
        if old:
            problem = f"The old links are in {file}, which cannot be written."
            raise Refused(problem, "Delete that file, and try again.") from None
        return new, False
    return new, True


def _letters(digest: bytes) -> str:
    return urlsafe_b64encode(digest).decode()


@dataclass
class Site:
    """One running server: its campaign, its links, and the turn whose rolls are `called` for.

    `identity` says whose `tokens` these are, and `address` is where the players reach it.
    Whoever looks at the campaign and then writes to it holds `writing` meanwhile.
    `listen_on_network` starts to answer other devices too, and gives the address for them.
    """

    path: Path | None
    identity: str | None
    gm_token: str
    tokens: Tokens
    shared: bool
    address: str
    listen_on_network: Callable[[], str]
    called: str | None = None
    writing: Lock = field(default_factory=Lock)
    _lock: Lock = field(default_factory=Lock)

    def __post_init__(self) -> None:
        """A call outlasts a restart."""
        if self.identity:
            with suppress(OSError, ValueError):
                self.called = _call_file(self.identity).read_text(encoding="utf-8") or None

    @property
    def gm_root(self) -> str:
        return f"/gm/{self.gm_token}/"

    @property
    def players_root(self) -> str:
        return f"/players/{self.tokens.players}/"

    @property
    def players_link(self) -> str:
        return self.address + self.players_root

    def character_links(self) -> dict[str, str]:
        """Each character's link, by name."""
        cast = self.campaign.cast() if self.path else {}
        return {
            name: f"{self.address}/character/{self.tokens.character(id)}/"
            for id, name in cast.items()
        }

    @property
    def campaign(self) -> Campaign:
        """The campaign, to write to. Like a reader, it holds no file open."""
        return Campaign(self._file())

    def reader(self, *, players: bool) -> Reader:
        """The campaign from one side. Whatever a page shows, it reads through this."""
        return Reader(self._file(), players=players)

    def _file(self) -> Path:
        if self.path is None:
            raise Refused("There is no campaign yet.", "Make one first.")
        return self.path

    def open(self, path: Path) -> None:
        """Serves that campaign. Links given out before there was any go to the first new one."""
        identity = Campaign(path).identity()
        if self.path is None and load_tokens(tokens_file(identity)) is None:
            self.identity = identity
            with suppress(OSError):  # the next start says that they cannot be kept
                save_tokens(tokens_file(identity), self.tokens)
        self.path = path.resolve()
        self.follow_file()

    def call(self, turn: str | None) -> None:
        """Calls for the players' rolls of that turn, or ends the call."""
        self.called = turn
        if self.identity:
            with suppress(OSError):  # it then lasts only until the server stops
                _call_file(self.identity).write_text(turn or "", encoding="utf-8")

    def follow_file(self) -> None:
        """Takes up the links of another campaign, if one has replaced the file. Any call ends."""
        if self.path is None:
            return
        identity = self.campaign.identity()
        with self._lock:
            if identity != self.identity:
                self.tokens, _ = tokens_of(identity)
                self.identity, self.called = identity, None

    def still_admits(self, token: str) -> bool:
        """Whether a player's token belongs to the campaign that is in the file at this moment."""
        self.follow_file()
        return self.tokens.is_the_tables(token) or self.tokens.is_a_characters(token)

    def share(self) -> None:
        if not self.shared:
            self.address, self.shared = self.listen_on_network(), True

    def renew_links(self) -> None:
        self.tokens, _ = tokens_of(self.campaign.identity(), renew=True)

    def called_rolls(self) -> RollsAhead | None:
        """The rolls that the GM has called for. A call ends with its turn, however it closed."""
        called = self.called
        if called is None:
            return None
        ahead = self.campaign.rolls_ahead()
        if ahead["turn"] == called:
            return ahead
        if self.called == called:
            self.call(None)
        return None
