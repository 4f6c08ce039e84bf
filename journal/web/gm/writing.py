"""The forms' routes: showing one, opening an old deed in its own, and carrying one out."""

from starlette.responses import Response

from journal.api import Refused, Stale, UnknownTerrain, rulebooks
from journal.commands import parser
from journal.commands.base import Request
from journal.commands.words import own_words
from journal.files import scripts
from journal.web.gm import asking, turns
from journal.web.gm.forms import uploads
from journal.web.gm.forms.form import Form, fields_of, find_deed
from journal.web.gm.visit import Visit
from journal.web.prose import url

_KEEPS_THE_CAMP = ("day", "wait")


def blank(visit: Visit) -> Response:
    return Form(visit.with_fields(_presets(visit) + visit.fields.multi_items())).page()


def change(visit: Visit) -> Response:
    """An old deed in its own form. One that has no form of its own can only be taken out."""
    old = find_deed(visit, visit.text("id"))
    placed = [("of_day", str(old["day"]))]
    lines = [words for _, words in scripts.commands(old.get("command", ""), "The deed")]
    command = parser.parse(lines[0]).command if len(lines) == 1 else None
    if command is None or any(word.is_path for word in own_words(type(command))):
        fields = [("command", "retract"), ("id", str(old["id"]))]
    else:
        fields = [("command", command.kind), ("amends", str(old["id"])), *fields_of(command)]
    return Form(visit.with_fields(fields + placed)).page()


def do(visit: Visit) -> Response:
    form = Form(visit)
    if "edit" in visit.fields:
        return form.page()
    try:
        with uploads.as_files(form.controls) as paths:
            request = turns.leaving_the_camp(visit, form.request(paths))
            if paths and not form.corrects and "yes" not in visit.fields:
                return _preview_import(visit, request, paths)
            return asking.attempt(visit, "do", request, _onward(visit))
    except UnknownTerrain as question:
        return _ask_about_terrains(visit, question)
    except Refused as refusal:
        last = visit.screen.last
        if isinstance(refusal, Stale) and last and last.fields == visit.fields:
            return visit.go_to()  # the same form again, which has been recorded
        if "from_form" not in visit.fields:
            raise
        return Form(visit.afresh()).page(refusal)


def _ask_about_terrains(visit: Visit, question: UnknownTerrain) -> Response:
    asked = [(f"terrain.{terrain}", "") for terrain in (*question.terrains, "*")]
    fields = visit.fields.multi_items() + [pair for pair in asked if pair[0] not in visit.fields]
    return Form(visit.with_fields(fields)).page(
        Refused(question.message, "Choose a Miasma for each, below.")
    )


def _presets(visit: Visit) -> list[tuple[str, str]]:
    kind = visit.text("command")
    if kind == "dice" and not visit.text("source"):
        return [("source", visit.status["dice"])]
    if kind not in _KEEPS_THE_CAMP or visit.text("on") or "from_form" in visit.fields:
        return []
    return [("keep_camp", "on"), *(("camp", measure) for measure in visit.status["party_camp"])]


def _preview_import(visit: Visit, request: Request, paths: dict[str, str]) -> Response:
    report = asking.dry_run(visit, request)
    book = rulebooks.check(paths["rulebook"]) if "rulebook" in paths else None
    return visit.page("import", report=report, book=book, carried=asking.carried(visit))


def _onward(visit: Visit) -> str:
    if "another" in visit.fields:
        return url("deed", command="add", added=visit.text("name"))
    return visit.address_in("then")
