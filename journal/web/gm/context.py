"""One request to the GM's screen, and the little that the screen remembers between requests."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from secrets import token_urlsafe
from threading import Lock
from typing import Any, NamedTuple

from starlette.datastructures import ImmutableMultiDict
from starlette.responses import HTMLResponse, RedirectResponse, Response

from journal.api import Reader
from journal.shapes import About, Report, Status, Undoable
from journal.text import stat_name
from journal.web.gm import deeds, refusals
from journal.web.pages import PageContext, rendered, templates_in
from journal.web.site import Site

Fields = ImmutableMultiDict[str, str]
HERE = Path(__file__).parent
SAMPLE = Path("sallow.ague")
_MOST_KEPT = 20

_templates = templates_in(HERE / "templates")
_templates.filters["stat_name"] = stat_name
_templates.globals |= {"deeds": deeds, "advice": refusals.advice}


@dataclass
class _Answer:
    id: str
    page: Response
    action: str
    seen: bool = False


class Answers:
    """The pages that answer a form, such as a preview or a call for dice, each at an address.

    A browser cannot go back to a page that came straight from a form, or reload it, without a
    warning. So the answer is kept for a while, and the browser is sent to fetch it.
    """

    def __init__(self) -> None:
        self._kept: deque[_Answer] = deque(maxlen=_MOST_KEPT)
        self._lock = Lock()  # the GM may have several devices

    def keep(self, page: Response, action: str) -> str:
        """Keeps a page, and returns the ID by which to find it."""
        answer = _Answer(token_urlsafe(6), page, action)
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

    def forget_seen(self, action: str) -> None:
        """Drops that action's answers. One still on its way may be a refusal, so it stays."""
        with self._lock:
            kept = (one for one in self._kept if not (one.seen and one.action == action))
            self._kept = deque(kept, _MOST_KEPT)


class LastWrite(NamedTuple):
    """The last thing done from the screen, the day on which it began, and the form that did it."""

    report: Report
    first_day: int
    fields: Fields


@dataclass
class GmMemory:
    """What the screen keeps between requests. It chooses what is shown, and never a result."""

    last: LastWrite | None = None
    undoable: dict[str, Undoable] = field(default_factory=dict)  # by the latest basis
    answers: Answers = field(default_factory=Answers)


@dataclass
class GmPage(PageContext):
    """One request to the GM's screen. With `players`, it is switched to the players' view."""

    site: Site
    memory: GmMemory
    address: str
    fields: Fields
    players: bool

    @cached_property
    def reader(self) -> Reader:
        return self.site.reader(players=self.players)

    @cached_property
    def about(self) -> About:
        """The title and last entry. Read first, so that no form is newer than its page."""
        return self.reader.about()

    @cached_property
    def basis(self) -> str:
        """The record that the page's forms expect. A secret changes it, so the players get none."""
        return "" if self.players else self.site.campaign.basis(self.about["entry"])

    @cached_property
    def status(self) -> Status:
        """The party at the entry that the page's forms expect."""
        return self.reader.status(as_of=self.about["entry"])

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        return self.reader.choices()

    @property
    def undoable(self) -> Undoable:
        """It is remembered until the record moves on, since an entry may hold many days."""
        known = self.memory.undoable
        if self.basis not in known:
            known = self.memory.undoable = {self.basis: self.reader.undoable()}
        return known[self.basis]

    @property
    def turn(self) -> str:
        """Names the coming dusk or dawn, in this campaign, for the script."""
        return f"{self.site.identity} {self.status['day']} {self.status['phase']}"

    @property
    def is_the_sample(self) -> bool:
        return self.site.campaign.path.resolve() == SAMPLE.resolve()

    @property
    def names(self) -> list[str]:
        return [card["name"] for card in self.status["characters"]]

    @property
    def has_miasma(self) -> bool:
        return any(place != "none" for place in self.choices["where"])

    @property
    def views(self) -> list[tuple[str, str]]:
        """The addresses and names in the bar."""
        views = [("./", "Table"), ("past", "Past"), ("odds", "Odds"), ("audit", "Audit")]
        if self.choices["hexes"]:
            views.insert(1, ("map", "Map"))
        return [*views, ("rules" if self.players else "campaign", "Campaign")]

    def dates(self, days: Iterable[int | None]) -> dict[int, str]:
        """The short date of each of those days, or nothing if there is no calendar."""
        if not self.status["date"]:
            return {}
        return self.reader.dates({day for day in days if day is not None}, short=True)

    def afresh(self) -> "GmPage":
        """The same request, with nothing yet read of the campaign."""
        return replace(self)

    def with_fields(self, fields: list[tuple[str, str]]) -> "GmPage":
        return replace(self, fields=ImmutableMultiDict(fields))

    def address_in(self, name: str) -> str:
        """The address in that field, if it is a view of this screen, or else ""."""
        return self.field(name) if re.fullmatch(r"[a-z]*(\?.*)?", self.field(name)) else ""

    def render(self, template: str, code: int | None = None, **values: Any) -> Response:
        shared = {"about": self.about, "status": self.status}
        return self.render_bare(template, code, **shared | values)

    def render_bare(self, template: str, code: int | None = None, **values: Any) -> Response:
        """A page that reads nothing of the campaign, for when there is none or it is damaged."""
        shared: dict[str, Any] = {
            "page": self,
            "players": self.players,
            "about": None,
            "problem": None,
            "is_question": False,
            "same_view": self.address,
        }
        code = code or (400 if values.get("problem") else 200)
        return rendered(_templates, template, code, shared | values)

    def go_to(self, address: str = "") -> Response:
        return RedirectResponse(self.site.gm_root + address, 303)
