"""One request to the GM's screen, and the little that the screen remembers between them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from starlette.datastructures import ImmutableMultiDict
from starlette.responses import HTMLResponse, RedirectResponse, Response

from journal.api import Campaign
from journal.shapes import About, Report, Status
from journal.text import stat_name
from journal.web import prose
from journal.web.gm import deeds, refusals
from journal.web.gm.answers import Answers
from journal.web.rendering import templates_in
from journal.web.site import Site

Fields = ImmutableMultiDict[str, str]
HERE = Path(__file__).parent
_templates = templates_in(HERE / "templates")
_templates.filters["stat_name"] = stat_name
_templates.globals |= {"deeds": deeds, "hint": refusals.hint, "said": refusals.said}


class Done(NamedTuple):
    """The last thing done from the screen, the day on which it began, and the form that did it."""

    report: Report
    first_day: int
    fields: Fields


@dataclass
class Screen:
    """`last` and `answers` only choose what is shown. No result depends on them."""

    site: Site
    last: Done | None = None
    answers: Answers = field(default_factory=Answers)


@dataclass
class Visit:
    """`players` is whether the screen is switched to the players' view."""

    screen: Screen
    address: str
    fields: Fields
    players: bool

    @cached_property
    def campaign(self) -> Campaign:
        return self.screen.site.campaign

    @cached_property
    def about(self) -> About:
        """Read before all else, so that a form is never newer than the page around it."""
        return self.campaign.about()

    @cached_property
    def status(self) -> Status:
        return self.campaign.status(players=self.players)

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        return self.campaign.choices()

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
        """Empty without a calendar."""
        if not self.status["date"]:
            return {}
        return self.campaign.dates({day for day in days if day is not None}, short=True)

    def afresh(self) -> "Visit":
        """The same request, with nothing yet read of the campaign."""
        return replace(self)

    def with_fields(self, fields: list[tuple[str, str]]) -> "Visit":
        return replace(self, fields=ImmutableMultiDict(fields))

    def address_in(self, name: str) -> str:
        """A field that says where to go next. Only a view of this screen will do."""
        return self.text(name) if re.fullmatch(r"[a-z]*(\?.*)?", self.text(name)) else ""

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def number(self, name: str, default: int) -> int:
        given = self.text(name)
        if given.isascii() and given.isdigit() and len(given) < 12:
            return int(given)
        return default

    def page(self, template: str, code: int = 200, **values: Any) -> Response:
        shared = {"about": self.about, "status": self.status, "linked": prose.Linker(self.names)}
        return self.bare_page(template, code, **shared | values)

    def bare_page(self, template: str, code: int = 200, **values: Any) -> Response:
        """A page that reads nothing of the campaign, for when there is none or it is damaged."""
        shared = {"visit": self, "players": self.players, "about": None, "problem": None}
        page = _templates.get_template(f"{template}.html").render(shared | values)
        return HTMLResponse(page, code)

    def go_to(self, address: str = "") -> Response:
        return RedirectResponse(self.screen.site.gm_root + address, 303)
