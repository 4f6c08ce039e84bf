"""Carries out a request, or shows the question that must be answered first.

Nothing is recorded meanwhile: each question carries the form that led to it.
"""

import re
from typing import NamedTuple

from starlette.responses import Response

from journal.api import NeedsConfirmation, NeedsFaces, Stale
from journal.commands.base import Request
from journal.errors import ImpossibleFace, UnneededFaces
from journal.shapes import Due, Report
from journal.web.gm import refusals
from journal.web.gm.visit import Done, Visit

Faces = dict[str, str]
"""What was typed, by slot."""

_LATE_ROLLS = 8
_NOT_CARRIED = ("roll", "slot", "typed", "recorded", "edit", "checked")


class Box(NamedTuple):
    """A box for one face. `recorded` is what was typed for it before an undo."""

    due: Due
    recorded: str = ""


def boxes(visit: Visit, dry_run: Report) -> list[Box]:
    """The rolls of a dry run that are the table's to make, in the order of the party."""
    by_hand = {card["name"] for card in visit.status["characters"] if card["dice"] == "table"}
    missing = [Box(due) for due in dry_run["missing"] if due["character"] in by_hand]
    order = {name: place for place, name in enumerate(visit.names)}
    return sorted(
        _recorded(dry_run) + missing,
        key=lambda box: (box.due["day"], order.get(box.due["character"], 0)),
    )


def attempt(visit: Visit, action: str, request: Request, onward: str = "") -> Response:
    """`action` is where a question sends its answer, and `onward` where to go when all is done."""
    faces, slip = _faces(visit), None
    # A slip costs only its own face: that one is asked for again, and the rest are carried on.
    while True:
        try:
            return _write(visit, action, request, faces, slip, onward)
        except ImpossibleFace as refusal:
            wrong = _slots_named(faces, [refusal.where])
            if not wrong:
                raise
            slip = refusals.problem(refusal)
        except UnneededFaces as refusal:
            wrong = _slots_named(faces, refusal.wheres)
            if not wrong:
                raise
        faces = {slot: face for slot, face in faces.items() if slot not in wrong}


def dry_run(visit: Visit, request: Request, faces: Faces | None = None) -> Report:
    return visit.campaign.execute(_with(request, faces or {}, dry_run=True))


def carried(visit: Visit, faces: Faces | None = None) -> list[tuple[str, str]]:
    kept = [(name, value) for name, value in visit.fields.multi_items() if name not in _NOT_CARRIED]
    return kept + [("roll", f"{slot}={face}") for slot, face in (faces or {}).items()]


def _write(
    visit: Visit,
    action: str,
    request: Request,
    faces: Faces,
    slip: refusals.Problem | None,
    onward: str,
) -> Response:
    def ask(wanted: list[Box], so_far: Report) -> Response:
        return visit.page(
            "faces",
            action=action,
            boxes=wanted,
            so_far=[] if request.corrects else so_far["scenes"][-2:],
            late_rolls=so_far["preview"]["new_rolls"][-_LATE_ROLLS:] if "preview" in so_far else [],
            carried=[*carried(visit, faces), ("checked", "on")],
            problem=slip,
        )

    expected, first_day = _expected(visit), visit.status["day"]
    may_reuse = "roll" in request.command.takes and not request.corrects
    if may_reuse and "checked" not in visit.fields:
        looked = dry_run(visit, request, faces)
        if _recorded(looked):
            return ask(boxes(visit, looked), looked | {"scenes": []})
    try:
        confirmed = request.corrects and "yes" in visit.fields
        report = visit.campaign.execute(_with(request, faces, expect=expected, yes=confirmed))
    except NeedsConfirmation as question:
        return visit.page("preview", preview=question.preview, carried=carried(visit, faces))
    except NeedsFaces as question:
        return ask([Box(due) for due in question.due], dry_run(visit, request, faces))
    visit.screen.last = Done(report, first_day, visit.fields)
    return visit.go_to(onward)


def _with(request: Request, faces: Faces, **options: object) -> Request:
    roll = (*request.options.roll, *(f"{slot}={face}" for slot, face in faces.items()))
    return Request(request.command, request.options.model_copy(update={"roll": roll, **options}))


def _expected(visit: Visit) -> int:
    """Every form carries the entry that its page showed, so that none can count twice."""
    if visit.text("expect") != str(visit.about["entry"]):
        raise Stale("The campaign has moved on.", "")
    return visit.about["entry"]


def _recorded(dry_run: Report) -> list[Box]:
    return [Box(typed["due"], typed["face"]) for typed in dry_run.get("typed_before", [])]


def _faces(visit: Visit) -> Faces:
    """Those of earlier questions, then those just typed. One left as it was needs no telling."""
    faces = {}
    for given in visit.fields.getlist("roll"):
        slot, _, face = given.rpartition("=")
        faces[slot] = face
    columns = (visit.fields.getlist(name) for name in ("slot", "typed", "recorded"))
    for slot, face, recorded in zip(*columns, strict=False):
        if face.strip() not in ("", recorded):
            faces[slot] = re.sub("[=:]", "?", face.strip()[:40])
    return faces


def _slots_named(faces: Faces, wheres: list[str]) -> set[str]:
    return {slot for slot, face in faces.items() if f"--roll {slot}={face}" in wheres}
