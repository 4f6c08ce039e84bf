"""Every fault in a rulebook: its key, what was expected and what was found."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

from pydantic import ValidationError

from journal.dice import notation
from journal.rules import schema
from journal.rules.in_force import BookData, option_fields
from journal.rules.schema import Disease, Rulebook
from journal.text import brief, slug

Key = tuple[str | int, ...]
_EXPECTED = {
    "missing": "a value",
    "tuple_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
    "too_short": "at least one",
    "recursion_loop": "less nesting",
}


class Fault(NamedTuple):
    key: Key
    expected: str
    found: str | int | None


def check(book: BookData, own_options: list[str]) -> Iterator[Fault]:
    try:
        Rulebook.model_validate(book)
    except ValidationError as error:
        yield from _from_pydantic(error, book)
    playable = {}
    for name, raw in _items(book, "diseases"):
        with suppress(ValidationError):  # told above
            playable[name] = Disease.model_validate(raw, extra="ignore")
    for name, disease in playable.items():
        for key, expected, found in _senseless(disease, book):
            yield Fault(("diseases", name, *key), expected, found)
    yield from _shared_terrain(book)
    with suppress(ValidationError):
        whole = Rulebook.model_validate(book, extra="ignore").model_dump(mode="json")
        for name in set(own_options) & set(whole["options"]):
            if len({type(table[key]) for table, key in option_fields(whole, name)}) != 1:
                paths = ", ".join(whole["options"][name]["sets"])
                yield Fault(("options", name, "sets"), "paths to fields of one type", paths)


def _items(book: BookData, key: str) -> list[tuple[str, Any]]:
    return list(book[key].items()) if isinstance(book.get(key), dict) else []


def _shared_terrain(book: BookData) -> Iterator[Fault]:
    seen: dict[str, str] = {}
    for name, raw in _items(book, "places"):
        with suppress(ValidationError):
            for word in schema.Place.model_validate(raw).terrain:
                if (first := seen.setdefault(slug(word), name)) != name:
                    yield Fault(("places", name, "terrain"), f"no word that {first} has too", word)


def explain(fault: Fault, text: str) -> str:
    key = ".".join(str(part + 1) if isinstance(part, int) else part for part in fault.key)
    found = "nothing" if fault.found is None else brief(fault.found)
    return f"{_line(fault.key, text)}{key}: expected {fault.expected}; found {found}"


def _senseless(disease: Disease, book: BookData) -> Iterator[tuple[Key, str, str | int | None]]:
    """What is well formed and still cannot be played."""
    faces = notation.amount(disease.check.die).faces
    for face in disease.check.naturals:
        if face not in faces:
            yield ("check", "naturals"), f"a face of the {disease.check.die}", face
    saves: dict[Key, schema.Save | None] = {("catch", k): c for k, c in disease.catch.items()}
    by_stage = all(stage.target is not None for stage in disease.stages)
    for key, save in (saves | {("course",): disease.course, ("treat",): disease.treat}).items():
        if save and save.target == "place" and not book.get("places"):
            yield (*key, "target"), "a number, since the rulebook has no places", "place"
        unset = save and save.target is None and disease.target is None
        if unset and not (by_stage and key == ("course",)):
            yield (*key, "target"), "a target here or on the disease", None
        for ruling in save.rulings if save else ():
            if ruling not in dict(_items(book, "rulings")):
                yield (*key, "rulings"), "a name from the table of rulings", ruling
    for action in disease.actions():
        if (action.stage or 0) > len(disease.stages) and disease.beyond == "clamp":
            yield ("catch",), f"a stage up to {len(disease.stages)} to infect at", action.stage
    timed = disease.course and disease.course.at == "timer"
    for index, stage in enumerate(disease.stages):
        final = any(action.do in ("kill", "cure") for action in stage.enter)
        if timed and not final and not disease.interval(index + 1):
            yield ("stages", index, "every"), "an interval here or on the course", None
        for action in schema.with_nested(stage.enter):
            if action.do in ("shift", "infect"):
                yield ("stages", index, "enter"), "no change of stage on entering one", action.do


def _from_pydantic(error: ValidationError, book: BookData) -> Iterator[Fault]:
    seen: set[Key] = set()
    for fault in error.errors():
        key, kind = _real_key(fault["loc"], book, fault["type"] == "missing"), fault["type"]
        echo = kind == "too_short" and any(other[: len(key)] == key for other in seen)
        if key in seen or echo:  # a union fails once for each of its members
            continue
        seen.add(key)
        if kind == "extra_forbidden":
            yield Fault(key, _known_key(str(key[-1])), str(key[-1]))
        else:
            message = re.sub(r"^(Value error, |\w+ should (be|have) )", "", fault["msg"])
            found = None if kind == "missing" else str(fault["input"])
            yield Fault(key, _EXPECTED.get(kind, message.partition(", unable")[0]), found)


def _real_key(location: Key, value: object, missing: bool) -> Key:
    """Pydantic's location, less the names of union members that it adds."""
    for depth, part in enumerate(location):
        try:
            value = value[part]  # type: ignore[index]
        except (LookupError, TypeError):
            return location[: depth + missing]
    return location


def _known_key(key: str) -> str:
    parts = (part for part in vars(schema).values() if isinstance(part, type))
    known = {name for part in parts if issubclass(part, schema.Part) for name in part.model_fields}
    near = get_close_matches(key[:100], sorted(known - {key}), n=1)
    return (
        f"a key that belongs here (did you mean {near[0]}?)" if near else "a key that belongs here"
    )


def _line(key: Key, text: str) -> str:
    """The line on which the key's parts, taken in turn, lead to its last."""
    at = 0
    for index, part in enumerate(key):
        if isinstance(part, int):
            headers = re.finditer(rf"\[\[.*{re.escape(str(key[index - 1]))}\]\]", text)
            later = [header.end() for header in headers if header.end() >= at]
            at = later[part] if part < len(later) else at
        elif found := re.compile(rf"(?<![\w-]){re.escape(part)}\"?\s*[.=\]]").search(text, at):
            at = found.start()
        elif index < len(key) - 1:
            return ""
    return f"line {text.count(chr(10), 0, at) + 1}, " if text else ""
