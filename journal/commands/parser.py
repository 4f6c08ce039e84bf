"""The one parser. A command's words are read off its model, for the help and the forms too.

The shell and scripts `split` their words first, and a form starts at `read`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from journal.commands.base import (
    IS_PATH,
    Argument,
    Command,
    Option,
    Options,
    PathText,
    Request,
    readable_faults,
)
from journal.commands.time import Day
from journal.errors import TRUTHS, Misused, Refused, refuse_a_value, suggest
from journal.sentences import ByInterface, OptionName, say, terminal_only
from journal.text import brief, setting

Shape = Literal["one", "many", "pairs", "flag"]


class Word(NamedTuple):
    """An argument, or with a `flag`, an option. `name` is its field's."""

    name: str
    flag: str | None
    shape: Shape
    is_number: bool = False
    required: bool = False
    metavar: str = ""
    help: str = ""
    choices: tuple[str, ...] = ()
    is_path: bool = False

    @property
    def names_a_character(self) -> bool:
        """Whether it takes the name of someone in the campaign, and not a new name to give."""
        return self.metavar == "NAME" and self.name not in ("name", "as_")


@cache
def own_words(command: type[Command]) -> list[Word]:
    return [_word(name, field) for name, field in command.model_fields.items()]


@cache
def shared_words(command: type[Command]) -> list[Word]:
    """The shared options that a command takes, less any that it has itself, such as `--why`."""
    names = (name for name in command.takes if name not in command.model_fields)
    return [_word(name, Options.model_fields[name]) for name in names]


@cache
def words_of(command: type[Command]) -> list[Word]:
    return own_words(command) + shared_words(command)


def _word(name: str, field: FieldInfo) -> Word:
    marker = next(item for item in field.metadata if isinstance(item, Argument))
    kind = _bare(field.annotation)
    shape = _shape(kind)
    spelt = name.strip("_")
    return Word(
        name=name,
        flag=f"--{spelt.replace('_', '-')}" if isinstance(marker, Option) else None,
        shape=shape,
        is_number=kind is int or (shape == "pairs" and get_args(kind)[1] is int),
        required=field.is_required(),
        metavar="" if shape == "flag" else marker.metavar or spelt.upper(),
        help=marker.help,
        choices=get_args(kind) if get_origin(kind) is Literal else (),
        is_path=IS_PATH in field.metadata or PathText in get_args(field.annotation),
    )


def _bare(kind: Any) -> Any:
    """The type without its `| None` and its validators."""
    if get_origin(kind) in (Union, UnionType):
        kind = next(member for member in get_args(kind) if member is not NoneType)
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def _shape(kind: Any) -> Shape:
    if kind is bool:
        return "flag"
    if get_origin(kind) is dict:
        return "pairs"
    return "many" if get_origin(kind) is tuple else "one"


Typed = Mapping[str, Any]
"""By field: a text, a list of texts, or True for a flag."""

_NO_OPTIONS = Options.model_construct()


def parse(words: Sequence[str]) -> Request:
    """The request that a whole line makes, starting with the command's name."""
    command, rest = named_by(words)
    return read(command, split(command, rest))


def named_by(words: Sequence[str]) -> tuple[type[Command], Sequence[str]]:
    """The command that the words start with, and the words that follow its name."""
    if words and words[0] == Day.kind:  # making every command's class would slow the commonest
        return Day, words[1:]
    from journal.commands.catalogue import COMMANDS

    for length in (2, 1):
        if (kind := " ".join(words[:length]).lower()) in COMMANDS:
            return COMMANDS[kind], words[length:]
    first = words[0] if words else ""
    hint = suggest(first, COMMANDS, terminal_only("See `ague --help`."))
    if first == "ague":
        hint = "Leave out the word ague."
    raise Misused(f"{brief(first)} is not a command that writes.", hint)


def split(
    command: type[Command], words: Sequence[str], extra: Mapping[str, Word] | None = None
) -> dict[str, Any]:
    """Gives each word to its field. `extra` has more options, by flag, that an interface adds.

    Apart from those, only `--` starts an option, so `-2` and `-5 degrees` are plain words.
    """
    options = {word.flag: word for word in words_of(command) if word.flag} | dict(extra or {})
    typed: dict[str, Any] = {}
    loose: list[str] = []
    rest = iter(words)
    previous = ""
    for text in rest:
        if text == "--":
            loose += rest
        elif text.startswith("--") or text in options:
            _take_option(command, options, text, rest, typed)
        else:
            if previous in options and options[previous].shape == "flag":
                refuse_a_value(previous, text)
            loose.append(text)
        previous = text
    arguments = [word for word in own_words(command) if not word.flag]
    for place, word in enumerate(arguments, 1):
        if loose and word.shape == "one":
            typed[word.name] = loose.pop(0)
        elif loose:  # it takes all that the later arguments leave
            count = max(1, len(loose) - len(arguments[place:]))
            typed[word.name], loose = loose[:count], loose[count:]
    if loose:
        if dashed := next((text for text in words if re.match("[–—]-?[a-z]+", text)), None):
            raise Misused(
                f"{brief(dashed)} starts with a dash.", "Start an option with two hyphens."
            )
        raise Misused(
            say("{} did not expect {}.", command.named(), brief(loose[0])), command.usage()
        )
    return typed


def read(command: type[Command], typed: Typed) -> Request:
    """The request that these texts make. A word that is absent or empty takes its default."""
    values: dict[str, Any] = {}
    for word in words_of(command):
        text = typed.get(word.name)
        if text not in (None, False, [], ()):
            values[word.name] = _value(command, word, text)
        elif word.required:
            raise command.lacks(word.name, OptionName(word.name) if word.flag else word.metavar)
    return build(command, values)


def build(command: type[Command], values: Mapping[str, Any]) -> Request:
    """The request from Python values: the command's own, and any shared options."""
    fields = command.model_fields
    own = {name: value for name, value in values.items() if name in fields}
    shared = {
        name: value for name, value in values.items() if name not in fields and value is not None
    }
    with readable_faults():
        return Request(command.model_validate(own), Options(**shared) if shared else _NO_OPTIONS)


def texts_of(command: Command) -> dict[str, Any]:
    """The texts, by field, from which `read` would make this command."""
    typed: dict[str, Any] = {}
    for word in own_words(type(command)):
        value = getattr(command, word.name)
        if value is None or value is False:
            continue
        if word.shape == "pairs":
            typed[word.name] = [f"{key}={setting(item)}" for key, item in value.items()]
        elif word.shape == "many":
            typed[word.name] = list(value)
        else:
            typed[word.name] = True if word.shape == "flag" else str(value)
    return typed


def spell(command: Command, faces: Sequence[str] = ()) -> list[str]:
    """The words that `parse` would read as this command, with a `--roll` for each face."""
    typed = texts_of(command) | {"roll": list(faces)}
    loose: list[str] = []
    options: list[str] = []
    for word in words_of(type(command)):
        value = typed.get(word.name, [])
        for text in value if isinstance(value, list) else [value]:
            if word.flag is None:
                loose.append(text)
            else:
                options += [word.flag] if word.shape == "flag" else [word.flag, text]
    if any(text.startswith("--") for text in loose):
        return [*command.kind.split(), *options, "--", *loose]
    return [*command.kind.split(), *loose, *options]


def pairs(texts: Sequence[str], hint: str) -> dict[str, bool | int | str]:
    """Reads `KEY=VALUE` words. A value becomes a number, true or false if it spells one."""
    return {key: _option_value(value) for key, value in _halves(texts, hint)}


def _take_option(
    command: type[Command],
    options: Mapping[str, Word],
    text: str,
    rest: Iterator[str],
    typed: dict[str, Any],
) -> None:
    """Puts one option into `typed`. Its value follows an `=`, or is the next of `rest`."""
    flag, equals, inline = text.partition("=")
    word = options.get(flag)
    if word is None:
        hint = suggest(flag, options, command.usage())
        raise Misused(say("{} has no option {}.", command.named(), brief(flag)), hint)
    if word.shape == "flag":
        if equals:
            raise Misused(
                say("{} takes no value.", OptionName(word.name)), "Give it alone, or leave it out."
            )
        typed[word.name] = True
        return
    value = inline if equals else next(rest, None)
    if value is None:
        option = OptionName(word.name) if flag == word.flag else flag  # or the shell's own `-c`
        raise Misused(say("{} takes {}.", option, word.metavar), command.usage())
    if word.shape == "one":
        typed[word.name] = value
    else:
        typed.setdefault(word.name, []).append(value)


def _value(command: type[Command], word: Word, text: Any) -> Any:
    if word.shape == "pairs" and word.is_number:
        halves = _halves(text, command.usage())
        return {key: _number(command, word, value) for key, value in halves}
    if word.shape == "pairs":
        return pairs(text, command.usage())
    if word.choices:
        if text.lower() not in word.choices:
            problem = f"{brief(text)} is not a {word.name}."
            raise Misused(problem, suggest(text, word.choices), field=word.name)
        return text.lower()
    return _number(command, word, text) if word.is_number else text


def _halves(texts: Sequence[str], hint: str) -> Iterator[tuple[str, str]]:
    for text in texts:
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise Misused(
                say(
                    "{} is not {}.", brief(text), ByInterface("KEY=VALUE", "a name with its value")
                ),
                hint,
            )
        yield key, value


def _number(command: type[Command], word: Word, text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]+", text.strip()):
        raise Misused(f"{brief(text)} is not a whole number.", command.usage(), field=word.name)
    if len(text) > 18:
        raise Refused(
            f"{brief(text)} is too large.", "Numbers go up to a million.", field=word.name
        )
    return int(text)


def _option_value(text: str) -> bool | int | str:
    if re.fullmatch(r"[+-]?[0-9]{1,15}", text):
        return int(text)
    return TRUTHS.get(text.lower(), text)
