"""The entry point, and the one place where the command line loads lazily."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from journal.cli import streams, terminal
from journal.errors import Misused, Refused

if TYPE_CHECKING:
    from typer import Typer

# The commands that are not writing commands, by the module that gives them to typer.
_MODULE_OF = {
    name: module
    for module, names in {
        "starting": ("new", "demo"),
        "serving": ("serve",),
        "status": ("status",),
        "reading": ("history", "rolls", "log", "replay", "search"),
        "auditing": ("audit", "why"),
        "proving": ("verify", "seal", "checker"),
        "odds": ("odds",),
        "keeping": ("export", "backup", "restore", "rebuild"),
    }.items()
    for name in names
}
_IN_ORDER_OF_HELP = (
    "starting",
    "serving",
    "writing_help",
    "status",
    "reading",
    "auditing",
    "proving",
    "odds",
    "rulebooks",
    "keeping",
)


def main() -> None:
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    gc.disable()  # a command is short-lived, and makes few cycles
    streams.prepare()
    code = run(sys.argv[1:])
    # Every file is closed by now. Taking the modules apart would cost as much as playing a day.
    sys.stderr.flush()
    os._exit(code)


def run(args: Sequence[str]) -> int:
    words = _command_first(list(args))
    terminal.begin(as_json="--json" in _before_the_dashes(words))
    try:
        try:
            _dispatch(words)
        finally:
            sys.stdout.flush()
    except OSError as error:  # the output's disk is full, say
        hint = "Hint: The command may have been carried out: see `ague log`."
        print(f"The system said: {error.strerror}.\n{hint}", file=sys.stderr)
        return 1
    except Refused as refusal:
        _load("refusals").refuse(refusal)
        return refusal.exit_code
    except KeyboardInterrupt:
        return 130
    except SystemExit as exit:
        if exit.code == Misused.exit_code:  # typer has explained it on standard error
            terminal.refuse_in_json(Misused("Wrong usage.", "See `ague --help`."))
        return exit.code if isinstance(exit.code, int) else 0
    return 0


def _dispatch(words: list[str]) -> None:
    if words in (["--version"], ["--version", "--json"]):
        terminal.show(import_module("importlib.metadata").version("ague-journal"), terminal.raw)
    elif _writes(words):
        _load("writing").run(words)
    else:
        build(words)(words, prog_name="ague")


def build(words: Sequence[str] = ()) -> "Typer":
    """The one command that the words name, or for help and completion, all of them."""
    wanted = words[0] if words and words[0] in _MODULE_OF else None
    registry = _load("registry").Registry(wanted)
    for module in [_MODULE_OF[wanted]] if wanted else _IN_ORDER_OF_HELP:
        _load(module).register(registry)
    app: Typer = registry.app
    return app


def _writes(words: list[str]) -> bool:
    if not words or words[0] in _MODULE_OF or "--help" in _before_the_dashes(words):
        return False
    kinds = import_module("journal.commands.catalogue").GROUP_OF
    return words[0] in kinds or " ".join(words[:2]) in kinds


def _load(module: str) -> ModuleType:
    return import_module(f"journal.cli.{module}")


def _before_the_dashes(words: list[str]) -> list[str]:
    """After `--`, nothing is an option."""
    return words[: words.index("--")] if "--" in words else words


def _command_first(words: list[str]) -> list[str]:
    """`ague -c FILE status` is `ague status -c FILE`."""
    shared: list[str] = []
    while words and words[0].startswith(("-c", "--campaign", "--json")):
        count = 2 if words[0] in ("-c", "--campaign") else 1
        shared, words = shared + words[:count], words[count:]
    at = len(_before_the_dashes(words))
    return words[:at] + shared + words[at:]
