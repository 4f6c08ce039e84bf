"""Describes the writing commands to typer, for its help and the shell's completion."""

from collections.abc import Callable
from inspect import Parameter, cleandoc
from typing import Annotated, Any

from typer import Argument, Option

from journal.cli.registry import Registry, complete_name, with_signature
from journal.commands.base import ROLLING, WRITING, Command
from journal.commands.catalogue import GROUP_OF, command_class
from journal.commands.words import Word, own_words, shared_words
from journal.errors import Misused


def register(registry: Registry) -> None:
    for kind, group in GROUP_OF.items():
        if registry.wants(kind):
            command = command_class(kind)
            help = cleandoc(command.__doc__ or "")
            registry.add(kind, group.title, _described(command), command.example, help)


def _described(command: type[Command]) -> Callable[..., None]:
    def never_run(**_: Any) -> None:
        raise Misused("The command's name must come first.", f"Write `ague {command.example}`.")

    parameters = [_parameter(word, None) for word in own_words(command)]
    parameters += [_parameter(word, _panel(word)) for word in shared_words(command)]
    return with_signature(never_run, [*parameters, Parameter("file_given", Parameter.KEYWORD_ONLY)])


def _panel(word: Word) -> str:
    if word.name in WRITING:
        return "Writing"
    return "Dice" if word.name in ROLLING else "Correcting"


def _parameter(word: Word, panel: str | None) -> Parameter:
    kind: Any = {"flag": bool, "one": str | None}.get(word.shape, list[str] | None)
    described: dict[str, Any] = {
        "metavar": word.metavar or None,
        "help": word.help,
        "show_default": False,
        "autocompletion": _completer(word),
    }
    info = (
        Option(word.flag, rich_help_panel=panel, **described)
        if word.flag
        else Argument(**described)
    )
    default: object = False if word.shape == "flag" else None
    return Parameter(
        word.name,
        Parameter.KEYWORD_ONLY,
        default=Parameter.empty if word.required else default,
        annotation=Annotated[kind, info],
    )


def _completer(word: Word) -> Callable[..., Any] | None:
    if word.choices:
        return lambda: word.choices
    return complete_name if word.metavar == "NAME" else None
