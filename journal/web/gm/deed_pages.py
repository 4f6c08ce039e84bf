"""A deed's form: showing it, blank or filled in with an old deed, and sending it."""

from starlette.responses import Response

from journal.api import Refused, Stale, UnknownTerrain, rulebooks
from journal.commands import parser
from journal.commands.base import Request
from journal.commands.parser import own_words
from journal.files import scripts
from journal.web.gm import questions
from journal.web.gm.context import GmPage
from journal.web.gm.forms.form import Form, fields_of, find_deed, uploads_as_files
from journal.web.prose import url


def blank(page: GmPage) -> Response:
    return Form(page.with_fields(_presets(page) + page.fields.multi_items())).render()


def change(page: GmPage) -> Response:
    """An old deed in its own form. One that has no form of its own can only be taken out."""
    old = find_deed(page, page.field("id"))
    placed = [("of_day", str(old["day"]))]
    lines = [words for _, words in scripts.commands(old.get("command", ""), "The deed")]
    command = parser.parse(lines[0]).command if len(lines) == 1 else None
    if command is None or any(word.is_path for word in own_words(type(command))):
        fields = [("command", "retract"), ("id", str(old["id"]))]
    else:
        fields = [("command", command.kind), ("amends", str(old["id"])), *fields_of(command)]
    return Form(page.with_fields(fields + placed)).render()


def submit(page: GmPage) -> Response:
    form = Form(page)
    if "edit" in page.fields:
        return form.render()
    try:
        with uploads_as_files(form.controls) as paths:
            request = form.request(paths)
            if paths and not form.corrects and "yes" not in page.fields:
                return _preview_import(page, request, paths)
            return questions.carry_out(page, "do", request, _onward(page))
    except UnknownTerrain as question:
        return _ask_about_terrains(page, question)
    except Refused as refusal:
        last = page.memory.last
        if isinstance(refusal, Stale) and last and last.fields == page.fields:
            return page.go_to()  # the same form again, which has been recorded
        if "from_form" not in page.fields:
            raise
        return Form(page.afresh()).render(refusal)


def _ask_about_terrains(page: GmPage, question: UnknownTerrain) -> Response:
    asked = [(f"terrain.{terrain}", "") for terrain in (*question.terrains, "*")]
    fields = page.fields.multi_items() + [pair for pair in asked if pair[0] not in page.fields]
    return Form(page.with_fields(fields)).render(
        Refused(question.message, "Choose a Miasma for each, below.")
    )


def _presets(page: GmPage) -> list[tuple[str, str]]:
    kind = page.field("command")
    if kind == "dice" and not page.field("source"):
        return [("source", page.status["dice"])]
    if kind not in ("day", "insert-day") or "from_form" in page.fields:
        return []
    then = page.reader.status(day=page.field("after")) if page.field("after") else page.status
    return [("camp", measure) for measure in then["party_camp"]]


def _preview_import(page: GmPage, request: Request, paths: dict[str, str]) -> Response:
    report = questions.dry_run(page, request)
    book = rulebooks.check(paths["rulebook"]) if "rulebook" in paths else None
    carried = questions.form_fields(page)
    return page.render("import", is_question=True, report=report, book=book, carried=carried)


def _onward(page: GmPage) -> str:
    if "another" in page.fields:
        return url("deed", command="add", added=page.field("name"))
    return page.address_in("then")
