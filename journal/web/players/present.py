"""The present as the players know it, read once for all the phones that ask."""

import json
from hashlib import sha256
from threading import Lock
from typing import NamedTuple

from journal.shapes import NewsItem, RollsAhead, Status
from journal.web.site import Site


class Present(NamedTuple):
    """`called` holds the rolls of the coming turn, once the GM has called for them."""

    title: str
    first_day: int
    cast: dict[str, str]
    status: Status
    news: list[NewsItem]
    called: RollsAhead | None


class Watcher:
    """Reads the campaign again only when something has been recorded, or called for."""

    def __init__(self, site: Site) -> None:
        self._site, self._lock = site, Lock()
        self._last: tuple[tuple[str, str | None], Present] | None = None

    def present(self) -> Present:
        with self._lock:
            moment = (self._site.campaign.revision(), self._site.called)
            if self._last is None or self._last[0] != moment:
                self._last = (moment, self._read())
            return self._last[1]

    def _read(self) -> Present:
        campaign = self._site.campaign
        about = campaign.about()
        return Present(
            title=about["title"],
            first_day=about["first_day"],
            cast=campaign.cast(),
            status=campaign.status(players=True),
            news=campaign.news(),
            called=self._site.called_rolls(),
        )


def digest(shown: object) -> str:
    """It is made from what the players can see, so a secret deed does not change it."""
    return sha256(json.dumps(shown).encode()).hexdigest()[:20]
