"""Deeds as the commands that would record them again."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import journal.api.campaign  # noqa: F401 (registers the commands)
from journal.api.grammar import COMMANDS
from journal.dice.notation import spoken
from journal.dice.slots import without_ordinal
from journal.events import deeds as d
from journal.events.base import Deed
from journal.events.outcomes import Judged, Read
from journal.events.record import Corrected
from journal.files import rulebooks as library
from journal.files.scripts import quoted
from projections.view import Part, View
from projections.wording import deeds
from projections.wording.deeds import Names


def command_line(deed: Deed, names: Names) -> str:
    """For a deed that one short line can hold, else nothing."""
    if isinstance(deed, d.Began | d.RulesAdopted) or (
        isinstance(deed, d.Mapped) and len(deed.hexes) > 1
    ):
        return ""
    return next(_lines(deed, names, ()))


def script(view: View) -> Iterator[str]:
    """The corrected campaign. Faces carry no day, so that days can be put in or taken out."""
    names: Names = {}
    new = ["ague", "new", "FILE"]
    for step, after in view.walk(Part()):
        deed = step.deed
        if step.entry == 1:
            new += _option_of_new(deed) if step.state == "standing" else []
        elif step.state == "standing" and not isinstance(deed, Corrected):
            if new:
                yield f"# Run this in a campaign made with: {quoted(new)}\n"
                yield "# It is the GM's copy, and holds any secrets.\n"
                new = []
            if isinstance(deed, d.DawnBroke):
                yield f"\n# Day {step.day}\n"
            faces = [_face(roll, names) for roll in step.rolls]
            yield from (f"{line}\n" for line in _lines(deed, names, faces))
        names = after.names if isinstance(deed, d.Added | d.Renamed) else names


def _option_of_new(deed: Deed) -> list[str]:
    match deed:
        case d.Began():
            return ["--title", deed.title, *["--day", str(deed.day)] * (deed.day != 1)]
        case d.RulesAdopted():
            return ["--rules", deed.book["name"]]
        case d.OptionSet():
            return ["--set", f"{deed.option}={str(deed.value).lower()}"]
    return ["--dice", deed.source] if isinstance(deed, d.DiceChosen) else []


def _face(roll: Read, names: Names) -> str:
    face = roll.result if isinstance(roll, Judged) and roll.face is None else roll.face
    return f"{deeds.name(roll.who, names)}:{without_ordinal(roll.roll)}={face}"


def _lines(deed: Deed, names: Names, faces: Sequence[str]) -> Iterator[str]:
    for values in _values(deed.renamed(lambda who: deeds.name(who, names))):
        yield quoted(COMMANDS[deed.kind].spell(values | {"roll": faces}))


def _values(deed: Deed) -> list[dict[str, Any]]:
    match deed:
        case d.Waited():
            return [{"duration": spoken(deed.seconds).split()}]
        case d.OptionSet():
            return [{"options": {deed.option: deed.value}}]
        case d.Mapped():
            return [{"hex": id, "where": where, "name": name} for id, where, name in deed.hexes]
        case d.RulesAdopted():
            name = deed.book["name"]
            shipped = name in library.shipped() and library.load(name) == deed.book
            return [{"rulebook": name, "whole": None if shipped else json.dumps(deed.book)}]
    return [dict(deed)]
