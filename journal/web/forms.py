"""A form for any command, from the same grammar as the command line."""

from typing import Any, NamedTuple

from starlette.datastructures import ImmutableMultiDict

from journal.api import Misused, rulebooks
from journal.commands.base import Command
from journal.commands.catalogue import GROUP_OF, command_class
from journal.commands.words import Word, own_words, words_of
from journal.shapes import Status
from journal.text import brief, capital, spaced

Fields = ImmutableMultiDict[str, str]
READ_FILES = ("run", "rules import", "import party", "import map")
_LABELS = {
    "from_": "Caught from",
    "by": "Healer",
    "pp": "Costs PP",
    "hp": "HP",
    "why": "Reason",
    "new": "New name",
    "save": "Roll",
    "stats": "Sheet",
}
_OF_THE_ILL = ("dose", "bless", "treat", "recover", "postpone", "hide", "cure", "stage")


class Control(NamedTuple):
    """`kind` is `text`, `long`, `number`, `select`, `boxes` or `flag`."""

    word: Word
    label: str
    kind: str
    choices: list[str]
    example: str = ""


def command_named(name: str) -> type[Command]:
    """A page never reads the server's files."""
    if name not in GROUP_OF or name in READ_FILES:
        raise Misused(f"The page has no deed {brief(name)}.", "Choose one from the table.")
    return command_class(name)


def controls(
    command: type[Command], status: Status, choices: dict[str, list[str]]
) -> list[Control]:
    names = [card["name"] for card in status["characters"]]
    diseases = (
        "held"
        if command.kind in _OF_THE_ILL
        else {"expose": "exposure", "reveal": "hidden"}.get(command.kind)
    )
    lists = {
        "who": names,
        "by": names,
        "from_": names,
        "measures": choices["measures"],
        "camp": choices["measures"],
        "disease": choices.get(diseases or "") or choices["disease"],
        "save": choices["save"],
        "wound": choices["wound"],
        "label": choices["wound"] if command.kind != "wound" else [],
        "rulebook": rulebooks.names(),
    }
    hints = {"where": choices["where"], "miasma": choices["where"], "options": choices["options"]}
    sheet = " ".join(["hp=8", *(f"{stat}=1" for stat in choices["stats"])])
    found = []
    for word in own_words(command):
        label = _LABELS.get(word.name) or capital(spaced(word.name))
        if listed := list(word.choices) or lists.get(word.name):
            found.append(
                Control(word, label, "boxes" if word.shape == "many" else "select", listed)
            )
        elif word.name != "whole" and (
            word.name != "wound" and (word.name != "label" or word.required)
        ):
            kind = (
                "flag"
                if word.shape == "flag"
                else "number"
                if word.is_number and word.shape == "one"
                else "text"
            )
            kind = "long" if command.kind == "note" and word.name == "text" else kind
            found.append(
                Control(word, label, kind, hints.get(word.name, []), sheet * (word.name == "stats"))
            )
    return found


def given(command: type[Command], fields: Fields) -> dict[str, Any]:
    """The form's fields, as the grammar would have parsed them from a line."""
    values: dict[str, Any] = {}
    for word in words_of(command):
        typed = [value for value in fields.getlist(word.name) if value.strip()]
        if typed and word.name not in ("roll", "rolls", "whole", "dry_run"):
            shapes = {
                "flag": True,
                "many": typed,
                "pairs": " ".join(typed).replace(",", " ").split(),
            }
            values[word.name] = shapes.get(word.shape, typed[-1])
    if command.kind == "rules add":
        rulebooks.source(values.get("rulebook", ""))
    return values


def faces(fields: Fields) -> list[str]:
    """Those of earlier rounds of asking, then those just typed."""
    typed = zip(fields.getlist("slot"), fields.getlist("typed"), strict=False)
    if fields.get("command") == "reroll" and fields.get("face") and not fields.get("roll"):
        return [f"{fields.get('rerolled')}={fields.get('face')}"]
    return fields.getlist("roll") + [
        f"{slot}={face.strip()}" for slot, face in typed if face.strip()
    ]
