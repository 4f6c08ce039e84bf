"""The writing commands' words, read off the API's own signatures and docstrings.

Scripts, the command line, the page's forms and the script export all use this one description.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from journal.api.options import DOCS
from journal.errors import Misused, Refused, suggest
from journal.text import brief

Method = TypeVar("Method", bound=Callable[..., Any])
Shape = Literal["one", "many", "pairs", "flag"]


class Word(NamedTuple):
    """An argument, or with a `flag`, an option."""

    name: str
    flag: str | None
    shape: Shape
    number: bool
    required: bool
    metavar: str
    help: str
    choices: tuple[str, ...] = ()


class Command:
    def __init__(self, name: str, group: str, method: Callable[..., Any]) -> None:
        self.name, self.group, self.method = name, group, method
        self.doc = inspect.cleandoc(method.__doc__ or "")

    @property
    def help(self) -> str:
        return re.split(r"\n\n(?:Args|Example):", self.doc)[0]

    @property
    def example(self) -> str:
        return self.doc.partition("Example:")[2].strip()

    @cached_property
    def own(self) -> list[Word]:
        return [
            _word(
                p.name,
                p.annotation,
                self.doc,
                p.kind is p.KEYWORD_ONLY,
                p.default is p.empty,
                p.kind is p.VAR_POSITIONAL,
            )
            for p in self._parameters
            if p.kind is not p.VAR_KEYWORD
        ]

    @cached_property
    def shared(self) -> list[Word]:
        """The options that come from `**how`."""
        options = get_args(self._parameters[-1].annotation)[0]
        kinds = options.__annotations__.items()
        return [
            _word(name, kind, DOCS, True, False, False) for name, kind in kinds if name != "amends"
        ]

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.method).parameters.values())[1:]

    @cached_property
    def _flags(self) -> dict[str, Word]:
        return {word.flag: word for word in self.own + self.shared if word.flag}

    def call(self, campaign: object, given: Mapping[str, Any], **ready: Any) -> Any:
        """Calls the method with words as they were typed. Empty ones are left out."""
        args: list[Any] = []
        named: dict[str, Any] = {}
        for word in self.own + self.shared:
            value = given.get(word.name)
            if value is None or value is False or value in ([], ()):
                if word.required:
                    raise Misused(f"`{self.name}` needs {word.flag or word.metavar}.", self._hint)
                named |= {"why": ""} if word.name == "why" and word in self.own else {}
            elif word.flag or not (word.required or word.shape == "many"):
                named[word.name] = self._value(word, value)
            else:
                args += (
                    self._value(word, value) if word.shape == "many" else [self._value(word, value)]
                )
        return self.method(campaign, *args, **(named | ready))

    def parse(self, words: Sequence[str]) -> dict[str, Any]:
        given: dict[str, Any] = {}
        loose, rest = [], iter(words)
        for text in rest:
            if text == "--":
                loose += list(rest)
            elif text.startswith("--"):
                self._parse_option(text, rest, given)
            else:
                loose.append(text)
        for word in self.own:
            if loose and not word.flag:
                given[word.name], loose = (
                    (loose[0], loose[1:]) if word.shape == "one" else (loose, [])
                )
        if loose:
            raise Misused(f"`{self.name}` did not expect {brief(loose[0])}.", self._hint)
        return given

    def spell(self, values: Mapping[str, Any]) -> list[str]:
        """The words that `parse` would read as these values."""
        loose, options = [], []
        for word in self.own + self.shared:
            value = values.get(word.name)
            if value is None or value is False or (value == 0 and word.name == "fatigue"):
                continue
            if word.shape == "pairs":
                value = [
                    f"{key}={str(item).lower() if isinstance(item, bool) else item}"
                    for key, item in value.items()
                ]
            for item in value if isinstance(value, list | tuple) else [value]:
                if word.flag:
                    options += [word.flag] if word.shape == "flag" else [word.flag, str(item)]
                else:
                    loose.append(str(item))
        if any(text.startswith("--") for text in loose):
            return [*self.name.split(), *options, "--", *loose]
        return [*self.name.split(), *loose, *options]

    @property
    def _hint(self) -> str:
        return f"Write it as in `{self.example.splitlines()[0]}`."

    def _parse_option(self, text: str, rest: Iterator[str], given: dict[str, Any]) -> None:
        flag, equals, inline = text.partition("=")
        if (word := self._flags.get(flag)) is None:
            raise Misused(
                f"`{self.name}` has no option {brief(flag)}.",
                suggest(flag, self._flags, self._hint),
            )
        value = True if word.shape == "flag" else inline if equals else next(rest, None)
        if value is None or (equals and word.shape == "flag"):
            raise Misused(f"{flag} takes {word.metavar or 'no value'}.", self._hint)
        if word.shape == "many":
            given.setdefault(word.name, []).append(value)
        else:
            given[word.name] = value

    def _value(self, word: Word, value: Any) -> Any:
        if word.shape == "pairs":
            return pairs(value, word.number, self._hint)
        if word.choices:
            if value.lower() not in word.choices:
                raise Misused(f"{brief(value)} is not a {word.name}.", suggest(value, word.choices))
            return value.lower()
        return _number(value, self._hint) if word.number else value


COMMANDS: dict[str, Command] = {}


def command(group: str, name: str = "") -> Callable[[Method], Method]:
    def register(method: Method) -> Method:
        spelt = name or method.__name__.replace("_", "-")
        COMMANDS[spelt] = Command(spelt, group, method)
        return method

    return register


def lookup(words: Sequence[str]) -> tuple[Command, dict[str, Any]]:
    for length in (2, 1):
        if found := COMMANDS.get(" ".join(words[:length]).lower()):
            return found, found.parse(words[length:])
    first = words[0] if words else ""
    hint = (
        "Leave out the word ague."
        if first == "ague"
        else suggest(" ".join(words[:1]), COMMANDS, "See `ague --help`.")
    )
    raise Misused(f"{brief(first)} is not a command that writes.", hint)


def pairs(words: Sequence[str], numbers: bool, hint: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for text in words:
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise Misused(f"{brief(text)} is not KEY=VALUE.", hint)
        found[key] = _number(value, hint) if numbers else _setting(value)
    return found


def _setting(text: str) -> bool | int | str:
    truth = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,15}", text) else truth.get(text.lower(), text)


def _number(text: object, hint: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]+", str(text).strip()):
        raise Misused(f"{brief(text)} is not a whole number.", hint)
    if len(str(text)) > 18:
        raise Refused(f"{brief(text)} is too large.", "Numbers go up to a million.")
    return int(str(text))


def _word(name: str, kind: Any, doc: str, option: bool, required: bool, many: bool) -> Word:
    inner = [arg for arg in get_args(kind) if arg is not type(None)]
    origin = get_origin(kind)
    if len(inner) == 1 and get_origin(inner[0]) is Mapping:
        origin, inner = Mapping, list(get_args(inner[0]))
    shape: Shape = (
        "flag"
        if kind is bool
        else "pairs"
        if origin is Mapping
        else "many"
        if many or origin is Sequence
        else "one"
    )
    found = re.search(rf"^ +{name}(?: \((.+?)\))?: (.+)", doc, re.MULTILINE)
    metavar = (found and found[1]) or ("NAME" if name == "who" else name.strip("_").upper())
    return Word(
        name=name,
        flag=f"--{name.strip('_').replace('_', '-')}" if option else None,
        shape=shape,
        number=kind is int or inner == [int] or (origin is Mapping and inner[1] is int),
        required=required and name != "why",  # a missing reason gets a refusal of its own
        metavar="" if shape == "flag" else metavar,
        help=found[2] if found else "",
        choices=get_args(kind) if origin is Literal else (),
    )
