"""One command's form: for a deed now, for one that was forgotten, or to change an old one."""

from functools import cached_property
from typing import Any

from starlette.responses import Response

from journal.api import Misused, Refused
from journal.commands import parser
from journal.commands.base import Command, Correction, Request
from journal.commands.catalogue import GROUP_OF, command_class
from journal.commands.words import own_words, shared_words
from journal.errors import ImpossibleFace
from journal.files.scripts import quoted
from journal.shapes import Card, Explanation, Logged
from journal.text import brief, listed, spaced
from journal.web.gm import deeds, refusals
from journal.web.gm.forms import building, labels
from journal.web.gm.forms.controls import Control, File, Flag
from journal.web.gm.forms.labels import Label
from journal.web.gm.forms.menus import Subject
from journal.web.gm.visit import Visit
from projections.wording import rolls

_NOT_SENT_AGAIN = ("expect", "roll", "slot", "typed", "recorded", "checked", "yes", "then")


def command_named(kind: str) -> type[Command]:
    if kind not in GROUP_OF or kind in deeds.WITHOUT_A_FORM:
        raise Misused(f"The page has no deed {brief(kind)}.", "Choose one from the table.")
    return command_class(kind)


class Form:
    """Its field `on` is the day of a forgotten deed, and `amends` the ID of the deed to change."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.command = command_named(visit.text("command"))
        self.kind = self.command.kind
        self.on, self.amends = visit.text("on"), visit.text("amends")

    @property
    def corrects(self) -> bool:
        backdated = self.on or self.amends or self.visit.text("from_start")
        return bool(backdated) or issubclass(self.command, Correction)

    @property
    def previews(self) -> bool:
        return self.corrects or any(isinstance(control, File) for control in self.own)

    @cached_property
    def card(self) -> Card | None:
        """Whom it is about, as they stood on its day."""
        day = self.on or self.visit.text("of_day")
        status = self.visit.campaign.status(day=day) if day else self.visit.status
        named = self.visit.fields.getlist("who")
        return next((card for card in status["characters"] if [card["name"]] == named), None)

    @cached_property
    def own(self) -> list[Control]:
        day = str(self.old_deed["day"]) if self.amends and self.old_deed else self.on
        subject = Subject(self.card, day)
        words = own_words(self.command)
        built = (building.control(self.visit, self.kind, word, subject) for word in words)
        return sorted(filter(None, built), key=lambda control: control.name == "why")

    @cached_property
    def controls(self) -> list[Control]:
        return self._new_face() + self.own + self._shared_camp() + self._correcting()

    @cached_property
    def roll(self) -> Explanation | None:
        if self.kind in ("fix-roll", "reroll"):
            return self.visit.campaign.explain(self.visit.text("id"))
        return None

    @cached_property
    def old_deed(self) -> Logged | None:
        if self.amends or self.kind == "retract":
            return find_deed(self.visit, self.amends or self.visit.text("id"))
        return None

    def request(self, paths: dict[str, str]) -> Request:
        """`paths` has a file for each upload."""
        typed: dict[str, Any] = {control.name: control.typed() for control in self.controls} | paths
        for word in own_words(self.command):
            if word.shape == "many" and isinstance(typed.get(word.name), str):
                typed[word.name] = [typed[word.name]]
        if self.roll and typed.get("new_face"):
            typed["roll"] = [f"{rolls.slot(self.roll)}={typed['new_face']}"]
        if not self.amends:
            placing = {"why": typed.get("reason"), "on": self.on or None}
            return parser.read(self.command, placing | typed)
        deed = quoted(parser.spell(parser.read(self.command, typed).command))
        amendment = {"id": self.amends, "deed": deed, "why": typed["reason"]}
        return parser.read(command_class("amend"), typed | amendment)

    def page(self, refusal: Refused | None = None) -> Response:
        problem = self._problem(refusal) if refusal else None
        cards = self.visit.status["characters"]
        return self.visit.page(
            "form",
            400 if refusal else 200,
            form=self,
            title=deeds.wording(self.kind).title,
            introduction=labels.introduction(self.kind, self.command.__doc__ or "", self.corrects),
            problem=problem,
            focus=problem.field if problem else self._first_to_fill(),
            added=next((card for card in cards if card["name"] == self.visit.text("added")), None),
        )

    def _first_to_fill(self) -> str | None:
        typed_in = ("text", "long", "number", "face", "duration", "place")
        for control in self.controls:
            is_open = control.required and not control.values and control.widget == "menu"
            if control.widget == "sheet":
                return None
            if self.kind in ("insert-day", "remove-day") and control.name != "why":
                continue  # the day's page has filled in all that is needed
            if control.widget in typed_in or is_open:
                return control.name
        return None

    def _problem(self, refusal: Refused) -> refusals.Problem:
        named = {control.name: control.label.text for control in self.controls}
        if refusal.field == "why" and "reason" in named:
            refusal.field = "reason"
        if isinstance(refusal, ImpossibleFace):
            refusal.field = "new_face" if "new_face" in named else "face"
        sent = [pair for pair in self.visit.fields.multi_items() if pair[0] not in _NOT_SENT_AGAIN]
        return refusals.problem(refusal, named, sent)

    def _new_face(self) -> list[Control]:
        if self.roll and self.kind == "reroll" and self.roll["origin"] in ("table", "reported"):
            face = Label("The new face", "Leave it empty to roll after the preview.")
            return [Control("new_face", face, self.visit.fields, "face")]
        return []

    def _shared_camp(self) -> list[Control]:
        status = self.visit.status
        if self.kind != "travel" or self.corrects or status["phase"] != "day":
            return []
        camp = listed(map(spaced, status["party_camp"]))
        label = Label(f"Any who go apart still have {camp} tonight", "")
        return [Flag("shares_camp", label, self.visit.fields)] if camp else []

    def _correcting(self) -> list[Control]:
        """What a correction needs, beyond the deed's own words."""
        if not self.corrects:
            return []
        fields, found = self.visit.fields, list[Control]()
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


def find_deed(visit: Visit, id: str) -> Logged:
    for row in visit.campaign.log(deeds=True, days=visit.text("of_day") or None):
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
