"""A command's words, read off its model, for the parser, the help and the page's forms."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from journal.commands.base import IS_PATH, Argument, Command, Option, Options, PathText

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


@cache
def own_words(command: type[Command]) -> list[Word]:
    return [_word(name, field) for name, field in command.model_fields.items()]


@cache
def shared_words(command: type[Command]) -> list[Word]:
    """The shared options that it takes. A command's own `--why` serves for both."""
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
