"""One request to the players' page."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from starlette.responses import HTMLResponse, Response

from journal.api import Campaign
from journal.shapes import Card, RollAhead
from journal.text import whole_number_in
from journal.web import prose
from journal.web.players import telling
from journal.web.players.present import Present, digest
from journal.web.rendering import templates_in
from projections.wording import party

HERE = Path(__file__).parent
_templates = templates_in(HERE / "templates")
_templates.globals |= {"telling": telling}
_templates.filters["named"] = party.named
_templates.tests["worth_recalling"] = telling.is_worth_recalling


class Stretch(NamedTuple):
    """The days on one page. No page reads more than its `most`, however long the campaign is."""

    first: int
    last: int
    most: int

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"


@dataclass
class Visit:
    """`me` names the character whose link this is. The whole table's link has none."""

    campaign: Campaign
    present: Present
    me: str | None
    fields: Mapping[str, str]

    @property
    def today(self) -> int:
        return self.present.status["day"]

    @property
    def my_card(self) -> Card | None:
        cards = self.present.status["characters"]
        return next((card for card in cards if card["name"] == self.me), None)

    @property
    def my_rolls(self) -> list[RollAhead]:
        called = self.present.called
        return [roll for roll in called["rolls"] if roll["character"] == self.me] if called else []

    @property
    def pulse(self) -> dict[str, str]:
        """What the script compares: all that is shown, and the news alone."""
        return {"all": digest(self.present), "news": digest(self.present.news[:1])}

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def number(self, name: str, default: int) -> int:
        given = whole_number_in(self.text(name))
        return default if given is None else given

    def days_to(self, most: int) -> Stretch:
        """Those that end with the day `to`, or with today."""
        last = self._in_campaign(self.number("to", self.today))
        return Stretch(self._in_campaign(last - most + 1), last, most)

    def days_from(self, most: int) -> Stretch:
        first = self._in_campaign(self.number("from", self.present.first_day))
        return Stretch(first, self._in_campaign(first + most - 1), most)

    def page(self, template: str, code: int = 200, **values: Any) -> Response:
        linked = prose.Linker(self.present.cast.values())
        shared = {"visit": self, "status": self.present.status, "me": self.me, "linked": linked}
        return render(template, code, **shared | values)

    def _in_campaign(self, day: int) -> int:
        return max(self.present.first_day, min(day, self.today))


def render(template: str, code: int, **values: Any) -> Response:
    return HTMLResponse(_templates.get_template(f"{template}.html").render(values), code)
