"""Carries out a request from the GM's screen, or asks what must be answered first.

Nothing is recorded meanwhile: each question carries the form that led to it.
"""

from hashlib import sha256
from typing import Any

from starlette.responses import Response

from journal.api import NeedsConfirmation, NeedsFaces, Stale
from journal.commands.base import Request
from journal.commands.characters import ForEach
from journal.commands.time import Day
from journal.errors import ImpossibleFace, UnneededFaces
from journal.shapes import Report, TypedFace
from journal.web.gm import refusals
from journal.web.gm.context import GmPage, LastWrite
from journal.web.gm.faces import FIELDS, FaceBox, Faces

_LATE_ROLLS = 8


def carry_out(page: GmPage, action: str, request: Request, onward: str = "") -> Response:
    """`action` is where a question sends its answer, and `onward` where to go when all is done."""
    # Each form names the record that its page showed, so that it counts once, and only there.
    if page.field("expect") != page.basis:
        raise Stale("The campaign has moved on.", "")
    faces, slip = Faces.read(page.fields), None
    # A slip costs only its own face: that one is asked for again, and the rest are carried on.
    while True:
        try:
            return _Attempt(page, action, request, faces, slip).answer(onward)
        except ImpossibleFace as refusal:
            if not (wrong := faces.among([refusal.roll])):
                raise
            faces, slip = faces.without(wrong), refusals.problem(refusal)
        except UnneededFaces as refusal:
            if not (spare := faces.among(refusal.rolls)):
                raise
            faces = faces.without(spare)
            faces.unused.update(spare)


def dry_run(page: GmPage, request: Request) -> Report:
    return page.site.campaign.execute(_with(request, dry_run=True))


def boxes(page: GmPage, dry_run: Report, on_record: list[TypedFace]) -> list[FaceBox]:
    """A box for each of those faces, and each that the table has yet to give, in party order."""
    by_hand = {card["name"] for card in page.status["characters"] if card["dice"] == "table"}
    missing = [FaceBox(due) for due in dry_run["missing"] if due["character"] in by_hand]
    order = {name: place for place, name in enumerate(page.names)}
    return sorted(
        [FaceBox(one["due"], one["face"], one["by"]) for one in on_record] + missing,
        key=lambda box: (box.due["day"], order.get(box.due["character"], 0)),
    )


def form_fields(page: GmPage) -> list[tuple[str, str]]:
    """The form that led to a question, without its faces."""
    pairs = page.fields.multi_items()
    return [pair for pair in pairs if pair[0].partition(".")[0] not in (*FIELDS, "edit")]


class _Attempt:
    """One try at a request, with the faces so far. `slip` says what was wrong with another."""

    def __init__(
        self,
        page: GmPage,
        action: str,
        request: Request,
        faces: Faces,
        slip: refusals.Problem | None,
    ) -> None:
        self._page, self._action, self._faces, self._slip = page, action, faces, slip
        self._request = _with(request, roll=(*request.options.roll, *faces.given))

    def answer(self, onward: str) -> Response:
        page, before = self._page, self._page.status
        if question := self._about_faces_on_record():
            return question
        try:
            request = _with(self._request, expect=page.basis, yes="yes" in page.fields)
            report = page.site.campaign.execute(request)
        except NeedsConfirmation as needs:
            return self._question("preview", preview=needs.preview)
        except NeedsFaces as needs:
            so_far = dry_run(page, self._request)
            if isinstance(request.command, ForEach) and not request.corrects:
                return self._ask(boxes(page, so_far, []), so_far)  # they all roll at once
            return self._ask([FaceBox(due) for due in needs.due], so_far)
        report["notices"] += self._faces.notices(before["characters"])
        page.memory.last = LastWrite(report, before["day"], page.fields)
        return page.go_to(onward)

    def _about_faces_on_record(self) -> Response | None:
        """Asks before a face is replaced, or one of the GM's own is used again unseen."""
        if "roll" not in self._request.command.takes or self._request.corrects:
            return None
        faces, looked = self._faces, dry_run(self._page, self._request)
        if clashes := [one for one in looked.get("typed_over", []) if not faces.may_replace(one)]:
            return self._question("clash", clashes=clashes, typed=faces.typed)
        unseen = [one for one in looked.get("typed_before", []) if not faces.has_seen(one)]
        if to_show := [one for one in unseen if one["by"] == "gm" or self._slip]:
            return self._ask(boxes(self._page, looked, to_show), looked | {"scenes": []})
        return None

    def _ask(self, wanted: list[FaceBox], so_far: Report) -> Response:
        corrects = self._request.corrects
        played = [scene for scene in so_far["scenes"] if scene["deed"] != "camp"]
        return self._question(
            "faces",
            boxes=wanted,
            scope=self._name_of_correction() if corrects else "",
            purpose=self._purpose(so_far),
            so_far=[] if corrects else played[-2:],
            late_rolls=so_far["preview"]["new_rolls"][-_LATE_ROLLS:] if "preview" in so_far else [],
        )

    def _purpose(self, so_far: Report) -> list[str]:
        """What the dice are for."""
        if "preview" in so_far:
            return so_far["preview"]["corrections"]
        return so_far.get("waiting", []) if not isinstance(self._request.command, Day) else []

    def _name_of_correction(self) -> str:
        """A correction may renumber the days, so its slots are not those of any other action."""
        command, options = self._request
        return sha256(repr((command, options.on, options.night)).encode()).hexdigest()[:12]

    def _question(self, template: str, **values: Any) -> Response:
        return self._page.render(
            template,
            is_question=True,
            action=self._action,
            carried=form_fields(self._page) + self._faces.carried,
            problem=self._slip,
            **values,
        )


def _with(request: Request, **options: object) -> Request:
    return Request(request.command, request.options.model_copy(update=options))
