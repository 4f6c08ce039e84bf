"""What the two sides of one running page share."""

from dataclasses import dataclass
from pathlib import Path

from journal.api import Campaign, Refused


@dataclass
class Site:
    path: Path | None
    gm_token: str
    players_token: str
    shared: bool
    players_link: str = ""

    @property
    def gm_root(self) -> str:
        return f"/gm/{self.gm_token}/"

    @property
    def players_root(self) -> str:
        return f"/players/{self.players_token}/"

    @property
    def campaign(self) -> Campaign:
        """A new one for each request. It holds no file open."""
        if self.path is None:
            raise Refused("There is no campaign yet.", "Make one first.")
        return Campaign(self.path)
