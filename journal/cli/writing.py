"""The writing commands, each made from the API's method of the same name."""

from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from journal.api import Campaign
from journal.api.grammar import COMMANDS, Command, Word
from journal.cli import prompts, reports, terminal
from journal.cli.registry import Registry, complete_name, with_signature
from journal.errors import Abandoned
from journal.shapes import Report

_ORDER = (
    "The party", "Travel and time", "Hurt and care", "Disease", "At the table", "The GM overrules",
    "Changing the past", "Rules", "Files",
)  # fmt: skip
_PANELS = {
    "roll": "Dice",
    "rolls": "Dice",
    "assume": "Dice",
    "dry_run": "Writing",
    "expect": "Writing",
}


def has(first_word: str) -> bool:
    return any(name.split()[0] == first_word for name in COMMANDS)


def register(registry: Registry) -> None:
    for name, command in sorted(COMMANDS.items(), key=lambda pair: _ORDER.index(pair[1].group)):
        if registry.wants(name):
            registry.add(name, command.group, _function(command), command.example, command.help)


def _function(command: Command) -> Callable[..., None]:
    def function(path: Path, **given: Any) -> None:
        prompter = prompts.prompter()
        try:
            with terminal.progress_bar() as progress:
                done: Report = command.call(
                    Campaign(path, prompter=prompter, progress=progress), given
                )
        except Abandoned:
            raise prompts.stopped(
                "Any faces rolled so far are kept, and will turn up again."
            ) from None
        if prompter and prompter.previewed and not terminal.wants_json():
            if prompter.previewed["uncertain"] and not prompter.previewed["let_stand"]:
                terminal.say("\nWith the new rolls, this is what has changed.")
            else:
                del done["preview"]  # the GM has just read it
        lacks_faces = command.name == "run" and done.get("missing")
        terminal.show(done, reports.sheet if lacks_faces else reports.report)

    parameters = [_parameter(word, None) for word in command.own]
    parameters += [
        _parameter(word, _PANELS.get(word.name, "Correcting")) for word in command.shared
    ]
    return with_signature(function, [*parameters, Parameter("path", Parameter.KEYWORD_ONLY)])


def _parameter(word: Word, panel: str | None) -> Parameter:
    """Everything arrives as text, which the grammar reads as it does a script's."""
    kind: Any = {"flag": bool, "one": str | None}.get(word.shape, list[str] | None)
    complete = (
        complete_name
        if word.metavar == "NAME"
        else (lambda: word.choices)
        if word.choices
        else None
    )
    described: dict[str, Any] = {
        "metavar": word.metavar or None,
        "help": word.help,
        "show_default": False,
        "autocompletion": complete,
    }
    info = (
        Option(word.flag, rich_help_panel=panel, **described)
        if word.flag
        else Argument(**described)
    )
    default = Parameter.empty if word.required else False if word.shape == "flag" else None
    return Parameter(
        word.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
    )
