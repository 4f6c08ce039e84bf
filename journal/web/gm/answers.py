"""The pages that answer a form, such as a preview or a call for dice, each at an address.

A browser cannot go back to a page that came straight from a form, or reload it, without an error
or a warning. So the answer is kept for a while, and the browser is sent to fetch it.
"""

from collections import deque
from dataclasses import dataclass
from secrets import token_urlsafe
from threading import Lock

from starlette.responses import HTMLResponse, Response

_MOST_KEPT = 20


@dataclass
class _Answer:
    id: str
    page: Response
    seen: bool = False


class Answers:
    """The GM may have several devices, so requests come from several threads."""

    def __init__(self) -> None:
        self._kept: deque[_Answer] = deque(maxlen=_MOST_KEPT)
        self._lock = Lock()

    def keep(self, page: Response) -> str:
        """Returns the ID by which to find it."""
        answer = _Answer(token_urlsafe(6), page)
        with self._lock:
            self._kept.append(answer)
        return answer.id

    def find(self, id: str) -> Response | None:
        with self._lock:
            for answer in self._kept:
                if answer.id == id:
                    answer.seen = True
                    return HTMLResponse(answer.page.body, answer.page.status_code)
        return None

    def forget_seen(self) -> None:
        """One that is still on its way may be a refusal, which must not pass for success."""
        with self._lock:
            self._kept = deque((one for one in self._kept if not one.seen), _MOST_KEPT)
