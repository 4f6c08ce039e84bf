"""The controls of a form. Each kind knows what it shows, and reads what was sent back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from journal.errors import Fix, Misused, Refused
from journal.names import hex_key
from journal.text import brief, stat_name
from journal.web.gm.context import Fields
from journal.web.gm.forms.labels import Label
from journal.web.gm.forms.menus import Choice

Typed = str | bool | list[str] | None


@dataclass
class Control:
    """A field for one text. `widget` is its macro: text, long, number, face or hidden."""

    name: str
    label: Label
    fields: Fields
    widget: str = "text"
    required: bool = False

    @property
    def values(self) -> list[str]:
        return [value for value in self.fields.getlist(self.name) if value.strip()]

    @property
    def value(self) -> str:
        return self.values[-1] if self.values else ""

    def typed(self) -> Typed:
        """What the parser takes for this word."""
        return self.value or None


@dataclass
class Flag(Control):
    widget: str = "flag"

    def typed(self) -> Typed:
        return bool(self.values)


@dataclass
class Chooser(Control):
    """A choice, drawn as a `menu` or `radios`. With `reloads`, other controls depend on it."""

    widget: str = "menu"
    choices: list[Choice] = field(default_factory=list)
    reloads: bool = False
    label_of: Callable[[str], str] = str  # for a value that is not among the choices

    @property
    def offered(self) -> list[Choice]:
        """The choices, and whatever was chosen before, even if it is not on offer today."""
        known = {choice.value for choice in self.choices}
        kept = [Choice(value, self.label_of(value)) for value in self.values if value not in known]
        return self.choices + kept


@dataclass
class Ticks(Chooser):
    widget: str = "ticks"

    def typed(self) -> Typed:
        return self.values


@dataclass
class PlacePicker(Control):
    """A Miasma or terrain from the menu, or with a map, a hex."""

    widget: str = "place"
    groups: dict[str, list[Choice]] = field(default_factory=dict)
    hexes: list[str] = field(default_factory=list)

    def typed(self) -> Typed:
        hex = self.fields.get(f"{self.name}.hex", "").strip()
        if hex[:1].isdigit() and hex_key(hex) not in map(hex_key, self.hexes):
            fix = Fix("hex", {"hex": hex})
            problem = f"Hex {brief(hex)} is unexplored."
            raise Refused(problem, "Give it a terrain first.", field=self.name, fix=fix)
        if hex and self.value:
            raise Misused("That is two places.", "Choose one, or give a hex.", field=self.name)
        return hex or self.value or None


@dataclass
class CommaList(Control):
    @property
    def value(self) -> str:
        return ", ".join(self.values)

    def typed(self) -> Typed:
        return [item.strip() for item in re.split("[,;]", self.value) if item.strip()]


@dataclass
class DurationBox(Control):
    widget: str = "duration"
    units: ClassVar = ("rounds", "minutes", "hours", "days")

    def typed(self) -> Typed:
        if self.value.strip().isdigit():
            return [self.value.strip(), self.fields.get(f"{self.name}.unit", "")]
        return self.values


class PairField(NamedTuple):
    """One key of a `Pairs`. `present` is its value in the campaign now."""

    key: str
    label: str
    present: str = ""
    help: str = ""
    choices: tuple[Choice, ...] = ()
    needed: bool = False


@dataclass
class Pairs(Control):
    """A field for each key: a sheet, or the house rules. Only what was changed is sent."""

    entries: list[PairField] = field(default_factory=list)

    def field_of(self, key: str) -> str:
        return f"{self.name}.{key}"

    @property
    def shown(self) -> list[PairField]:
        """The entries, and one for any other key that the form came with."""
        prefix, known = self.field_of(""), {entry.key for entry in self.entries}
        given = (name.removeprefix(prefix) for name in self.fields if name.startswith(prefix))
        return self.entries + [PairField(key, stat_name(key)) for key in given if key not in known]

    def value_of(self, entry: PairField) -> str:
        return self.fields.get(self.field_of(entry.key), entry.present).strip()

    def was(self, entry: PairField) -> str:
        """What the form showed at first. The campaign may have moved on since."""
        return self.fields.get(f"was.{entry.key}", entry.present)

    def typed(self) -> Typed:
        changed = [
            entry for entry in self.shown if self.value_of(entry) not in ("", self.was(entry))
        ]
        return [f"{entry.key}={self.value_of(entry)}" for entry in changed] + self._another()

    def _another(self) -> list[str]:
        key, value = (self.fields.get(f"another.{part}", "").strip() for part in ("key", "value"))
        if bool(key) != bool(value):
            raise Misused("Another stat needs both a name and a number.", "", field=self.name)
        return [f"{'_'.join(key.split())}={value}"] if key else []


@dataclass
class FilePicker(Chooser):
    """One of the `choices`, an upload or pasted text. It is never a path on the server."""

    widget: str = "file"
    pasted_suffix: str = "txt"

    @property
    def uploaded(self) -> str:
        return self.fields.get(f"{self.name}.filename", "")

    @property
    def pasted(self) -> str:
        return self.fields.get(f"{self.name}.text", "")

    def typed(self) -> Typed:
        return self.value if self.value in dict(self.choices) else None
