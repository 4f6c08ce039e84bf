"""What one running page remembers, and how it renders."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse

from journal import text
from journal.api import Campaign, Refused
from journal.shapes import Report
from projections.wording import odds, party, rolls

HERE = Path(__file__).parent
_templates = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"party": party, "rolls": rolls, "odds": odds, "text": text}


@dataclass
class Site:
    """`camp` is the last dusk's measures, offered again. `last` is the last thing done here."""

    path: Path | None
    gm_token: str
    players_token: str
    shared: bool
    players_link: str = ""
    camp: list[str] = field(default_factory=list)
    last: Report | None = None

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

    def page(self, template: str, code: int = 200, **values: Any) -> HTMLResponse:
        """One of the GM's. The entry is read first, so a form is never newer than what it shows."""
        values.setdefault("about", None)
        return render(template, code, **{"root": self.gm_root, "refusal": None} | values)


def render(template: str, code: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{template}.html").render(values), code)
