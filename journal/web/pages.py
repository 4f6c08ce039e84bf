"""What the GM's pages and the players' share: templates, static files, and a request's fields."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from journal import text
from journal.api import Reader
from journal.sentences import is_secret
from journal.shapes import Due
from journal.web import prose
from projections.wording import odds, party, rolls
from projections.wording.speech import in_words

_SHARED = Path(__file__).parent


class PageContext:
    """One request for a page, on either side. `fields` is its query or its form."""

    fields: Mapping[str, str]

    def field(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def number(self, name: str, default: int) -> int:
        """A field that should hold a count or a day's number."""
        given = text.whole_number_in(self.field(name))
        return default if given is None or given < 0 else given


def templates_in(folder: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([folder, _SHARED / "templates"]),
        autoescape=True,
        finalize=prose.for_templates,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"party": party, "rolls": rolls, "odds": odds, "text": text}
    templates.globals |= {
        "url": prose.url,
        "linked": _linked,
        "person": prose.person,
        "slot": _slot,
    }
    templates.filters["in_words"] = templates.tests["in_words"] = in_words
    templates.tests["secret"] = is_secret
    return templates


def rendered(templates: Environment, name: str, code: int, values: Mapping[str, Any]) -> Response:
    return HTMLResponse(templates.get_template(f"{name}.html").render(values), code)


def assets(folder: Path, name: str, headers: Mapping[str, str] | None = None) -> list[Route]:
    """A folder's styles as `name.css`, after the shared ones, and its scripts as `name.js`."""
    style = Reader.stylesheet() + _joined(_SHARED / "static", "*.css") + _joined(folder, "*.css")
    script = _joined(folder, "*.js")
    return [
        Route(f"/{name}.css", lambda _: Response(style, headers=headers, media_type="text/css")),
        Route(
            f"/{name}.js", lambda _: Response(script, headers=headers, media_type="text/javascript")
        ),
    ]


def attachment(content: str | bytes, title: str, ending: str) -> Response:
    """A file to save, named for the campaign."""
    name = quote(text.file_stem(title) + ending)
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
    return Response(content, media_type="application/octet-stream", headers=headers)


@pass_context
def _linked(context: Context, sentence: str) -> str:
    return prose.linked(sentence, context.get("status"))


def _slot(roll: Due) -> str:
    """A roll as a form or an address names it, and not as people say it."""
    return str(rolls.slot(roll))


def _joined(folder: Path, pattern: str) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(folder.glob(pattern)))
