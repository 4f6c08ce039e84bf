"""One command's form: for a deed now, for one that was forgotten, or to change an old one."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from starlette.responses import Response

from journal.api import Misused, Refused
from journal.commands import parser
from journal.commands.base import Command, Correction, Request
from journal.commands.catalogue import COMMANDS
from journal.commands.parser import own_words, shared_words
from journal.commands.past import Amend
from journal.errors import ImpossibleFace
from journal.files.disk import PASTED
from journal.files.scripts import quoted
from journal.shapes import Card, Explanation, Logged
from journal.text import brief, listed, spaced
from journal.web.gm import deeds, refusals
from journal.web.gm.context import GmPage
from journal.web.gm.faces import FIELDS, Faces
from journal.web.gm.forms import labels, present
from journal.web.gm.forms.controls import Control, FilePicker, Flag
from journal.web.gm.forms.fields import control_for, own_camp
from journal.web.gm.forms.labels import Label
from journal.web.gm.forms.menus import FormSubject
from projections.wording import rolls


@contextmanager
def uploads_as_files(controls: list[Control]) -> Iterator[dict[str, str]]:
    """Saves what was uploaded or pasted, for one request, and gives each path by its field."""
    files = [control for control in controls if isinstance(control, FilePicker)]
    if not files:
        yield {}
        return
    with TemporaryDirectory() as folder:
        try:
            yield {file.name: _saved(file, Path(folder)) for file in files}
        except Refused as refusal:
            refusal.field = refusal.field or files[0].name
            raise


def _saved(file: FilePicker, folder: Path) -> str:
    """Saves an upload or a paste and returns its path, or returns the name that was picked."""
    shipped, pasted = file.typed(), file.pasted.strip()
    if sum(map(bool, (shipped, pasted, file.uploaded))) > 1:
        raise Misused("That is two things to bring in at once.", "Give only one of them.")
    if isinstance(shipped, str):
        return shipped
    if pasted:
        path, content = folder / f"{PASTED}.{file.pasted_suffix}", file.pasted.encode()
    elif file.uploaded:
        path = folder / (re.sub(r"[^\w. -]", "_", file.uploaded)[-60:].strip(". ") or "file")
        try:
            content = b64decode(file.fields.get(f"{file.name}.content", ""), validate=True)
        except ValueError:
            raise Refused("That file did not arrive whole.", "Choose it again.") from None
    else:
        first = "Pick one from the list, choose" if file.choices else "Choose"
        raise Misused("There is nothing to bring in yet.", f"{first} a file, or paste its text.")
    path.write_bytes(content)
    return str(path)


_NOT_SENT_AGAIN = ("campaign", "expect", "yes", "then", *FIELDS)


def command_named(kind: str) -> type[Command]:
    if not deeds.has_form(kind):
        raise Misused(f"The page has no deed {brief(kind)}.", "Choose one from the table.")
    return COMMANDS[kind]


class Form:
    """A command's form. `on` is the day of a forgotten deed, and `amends` the ID of an old one."""

    def __init__(self, page: GmPage) -> None:
        self.page = page
        self.command = command_named(page.field("command"))
        self.kind = self.command.kind
        self.on, self.amends = page.field("on"), page.field("amends")

    @property
    def corrects(self) -> bool:
        backdated = self.on or self.amends or self.page.field("from_start")
        return bool(backdated) or issubclass(self.command, Correction)

    @property
    def previews(self) -> bool:
        return self.corrects or any(isinstance(control, FilePicker) for control in self.own)

    @cached_property
    def card(self) -> Card | None:
        """The card of the character whom it is about, as they stood on its day."""
        day = self.on or self.page.field("of_day")
        status = self.page.reader.status(day=day) if day else self.page.status
        named = self.page.fields.getlist("who")
        return next((card for card in status["characters"] if [card["name"]] == named), None)

    @cached_property
    def own(self) -> list[Control]:
        if self.kind == "camp" and self.card and not self.corrects:
            who = Control("who", Label(""), self.page.fields, "hidden")
            return [who, own_camp(self.page, self.card)]
        day = str(self.old_deed["day"]) if self.amends and self.old_deed else self.on
        subject = FormSubject(self.card, day)
        words = own_words(self.command)
        built = (control_for(self.page, self.kind, word, subject) for word in words)
        return sorted(filter(None, built), key=lambda control: control.name == "why")

    @cached_property
    def controls(self) -> list[Control]:
        return self._new_face() + self.own + self._on_the_road() + self._correcting()

    @cached_property
    def faces(self) -> Faces:
        """Those typed so far, if it has come back from a question."""
        return Faces.read(self.page.fields)

    @cached_property
    def roll(self) -> Explanation | None:
        if self.kind in ("fix-roll", "reroll"):
            return self.page.reader.explain(self.page.field("id"))
        return None

    @cached_property
    def old_deed(self) -> Logged | None:
        if self.amends or self.kind == "retract":
            return find_deed(self.page, self.amends or self.page.field("id"))
        return None

    def request(self, paths: dict[str, str]) -> Request:
        """The request that the filled form makes. `paths` has a file for each upload."""
        typed: dict[str, Any] = {control.name: control.typed() for control in self.controls} | paths
        for word in own_words(self.command):
            if word.shape == "many" and isinstance(typed.get(word.name), str):
                typed[word.name] = [typed[word.name]]
        if self.roll and typed.get("new_face"):
            typed["roll"] = [f"{rolls.slot(self.roll)}={typed['new_face']}"]
        if not self.amends:
            typed |= {"keep_camp": True, "keep_own": True}  # on the page, every camp stands
            if not self.corrects:
                return present.request(self.command, typed, self.page.status)
            placing = {"why": typed.get("reason"), "on": self.on or None}
            return parser.read(self.command, placing | typed)
        deed = quoted(parser.spell(parser.read(self.command, typed).command))
        amendment = {"id": self.amends, "deed": deed, "why": typed["reason"]}
        return parser.read(Amend, typed | amendment)

    def render(self, refusal: Refused | None = None) -> Response:
        problem = self._problem(refusal) if refusal else None
        cards = self.page.status["characters"]
        return self.page.render(
            "form",
            form=self,
            title=self._title(),
            introduction=labels.introduction(self.kind, self.command.__doc__ or "", self.corrects),
            problem=problem,
            focus=problem.field if problem else self._first_to_fill(),
            added=next((card for card in cards if card["name"] == self.page.field("added")), None),
        )

    def _title(self) -> str:
        if self.kind == "hex" and self.page.field("go") and self.page.field("hex"):
            return f"What lies in hex {self.page.field('hex')}?"
        return deeds.wording(self.kind).title

    def _first_to_fill(self) -> str | None:
        """The name of the control that gets the cursor, if any."""
        typed_in = ("text", "long", "number", "face", "duration", "place")
        for control in self.controls:
            is_unchosen = control.required and not control.values and control.widget == "menu"
            if control.widget == "sheet":
                return None
            if self.kind in ("insert-day", "remove-day") and control.name != "why":
                continue  # the day's page has filled in all that is needed
            if control.name == "hex" and control.values:
                continue
            if control.widget in typed_in or is_unchosen:
                return control.name
        return None

    def _problem(self, refusal: Refused) -> refusals.Problem:
        named = {control.name: control.label.text for control in self.controls}
        if refusal.field == "why" and "reason" in named:
            refusal.field = "reason"
        if isinstance(refusal, ImpossibleFace):
            refusal.field = "new_face" if "new_face" in named else "face"
        sent = [pair for pair in self.page.fields.multi_items() if pair[0] not in _NOT_SENT_AGAIN]
        return refusals.problem(refusal, named, sent)

    def _new_face(self) -> list[Control]:
        if self.roll and self.kind == "reroll" and self.roll["origin"] in ("table", "reported"):
            face = Label("The new face", "Leave it empty to roll after the preview.")
            return [Control("new_face", face, self.page.fields, "face")]
        return []

    def _on_the_road(self) -> list[Control]:
        """The ticks that make more of a journey, or of a new hex."""
        status = self.page.status
        if self.kind == "hex" and not self.corrects:
            return [Flag("go", Label("The party travels there now", ""), self.page.fields)]
        if self.kind != "travel" or self.corrects or status["phase"] != "day":
            return []
        camp = listed(map(spaced, status["party_camp"]))
        label = Label(f"Any who go apart take {camp} with them, as their own", "")
        return [Flag("shares_camp", label, self.page.fields)] if camp else []

    def _correcting(self) -> list[Control]:
        """The controls that a correction needs, beyond the deed's own words."""
        if not self.corrects:
            return []
        fields, found = self.page.fields, list[Control]()
        if self.amends or not any(control.name == "why" for control in self.own):
            reason = Label("Reason for the correction", "It goes on the record.")
            found.append(Control("reason", reason, fields, required=True))
        if self.kind == "rules update":
            return found
        wanted = ("night", "let_stand") if self.on else ("let_stand",)
        for word in shared_words(self.command):
            if word.name in wanted:
                found.append(Flag(word.name, labels.label(self.kind, word), fields))
        return found


def find_deed(page: GmPage, id: str) -> Logged:
    for row in page.reader.log(deeds=True, days=page.field("of_day") or None):
        if str(row["id"]) == id and row["state"] != "retracted":
            return row
    raise Refused("That deed is no longer in play.", "Choose it again from its day.")


def fields_of(command: Command) -> list[tuple[str, str]]:
    """The fields that a form would send for this command."""
    texts, fields = parser.texts_of(command), []
    for word in own_words(type(command)):
        value = texts.get(word.name)
        if value is None:
            continue
        if word.shape == "pairs":
            halves = (pair.partition("=") for pair in value)
            fields += [(f"{word.name}.{key}", item) for key, _, item in halves]
        elif word.name in ("where", "duration") and word.shape == "many":
            fields.append((word.name, " ".join(value)))
        elif word.shape == "many":
            fields += [(word.name, item) for item in value]
        else:
            fields.append((word.name, "on" if word.shape == "flag" else value))
    return fields
