"""The pages that answer a form, such as a preview or a call for dice, each at an address.

A browser cannot go back to a page that came straight from a form, or reload it, without an error
or a warning. So the answer is kept for a while, and the browser is sent to fetch it.
"""

from collections import deque
from secrets import token_urlsafe

from starlette.responses import HTMLResponse, Response

_MOST_KEPT = 20


class Answers:
    def __init__(self) -> None:
        self._kept: deque[tuple[str, Response]] = deque(maxlen=_MOST_KEPT)

    def keep(self, page: Response) -> str:
        """Returns the ID by which to find it."""
        id = token_urlsafe(6)
        self._kept.append((id, page))
        return id

    def find(self, id: str) -> Response | None:
        page = dict(self._kept.copy()).get(id)
        return HTMLResponse(page.body, page.status_code) if page else None

    def forget(self) -> None:
        self._kept.clear()
