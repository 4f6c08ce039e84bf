"""The entry point. Start-up is most of a command's time, so each loads only its own module.

Nothing of ours is imported at the top, so that all of it loads with the garbage collector off.
"""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typer import Typer

    from journal.cli.registry import Registry


def main() -> None:
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    gc.disable()  # a command is short-lived, and makes few cycles
    from journal.cli import terminal

    terminal.prepare_streams()
    code = run(sys.argv[1:])
    # Every file is closed by now. Taking the modules apart would cost as much as playing a day.
    sys.stderr.flush()
    os._exit(code)


def run(args: Sequence[str]) -> int:
    from journal.cli import terminal
    from journal.errors import Misused, Refused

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
        terminal.refuse(refusal)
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
        from importlib.metadata import version

        from journal.cli import terminal

        terminal.show(version("ague-journal"), terminal.raw)
    elif _writes(words):
        from journal.cli import writer

        writer.run(words)
    else:
        build(words)(words, prog_name="ague")


def build(words: Sequence[str] = ()) -> "Typer":
    """A typer app with the one command that the words name, or for help and completion, all."""
    from journal.cli.registry import Registry

    if words and (register := _register_for(words[0])):
        registry = Registry(only=words[0])
        register(registry)
    else:
        registry = Registry(only=None)
        _register_all(registry)
    return registry.app


def _register_for(name: str) -> "Callable[[Registry], None] | None":
    """The function that gives this command to typer, unless it is a writing command."""
    match name:
        case "new" | "demo":
            from journal.cli.new import register
        case "serve":
            from journal.cli.server import register
        case "status":
            from journal.cli.status import register
        case "history" | "rolls" | "log" | "replay" | "search":
            from journal.cli.listings import register
        case "audit" | "why":
            from journal.cli.disputes import register
        case "verify" | "seal" | "commitment" | "checker":
            from journal.cli.proofs import register
        case "odds":
            from journal.cli.odds import register
        case "export" | "backup" | "restore" | "rebuild":
            from journal.cli.files import register
        case _:
            return None
    return register


def _register_all(registry: "Registry") -> None:
    """Gives typer every command, in the order of the help."""
    from journal.cli import (
        disputes,
        files,
        listings,
        new,
        odds,
        proofs,
        rulebooks,
        server,
        status,
        writer_help,
    )

    for module in (
        new,
        server,
        writer_help,
        status,
        listings,
        disputes,
        proofs,
        odds,
        rulebooks,
        files,
    ):
        module.register(registry)


def _writes(words: list[str]) -> bool:
    if not words or "--help" in _before_the_dashes(words) or _register_for(words[0]):
        return False
    from journal.commands.parser import named_by
    from journal.errors import Misused

    try:
        named_by(words)
    except Misused:  # typer will explain it, unless it is a command of its own
        return False
    return True


def _before_the_dashes(words: list[str]) -> list[str]:
    """The words before `--`, after which nothing is an option."""
    return words[: words.index("--")] if "--" in words else words


def _command_first(words: list[str]) -> list[str]:
    """Moves leading options after the command: `-c FILE status` becomes `status -c FILE`."""
    shared: list[str] = []
    while words and words[0].startswith(("-c", "--campaign", "--json")):
        count = 2 if words[0] in ("-c", "--campaign") else 1
        shared, words = shared + words[:count], words[count:]
    at = len(_before_the_dashes(words))
    return words[:at] + shared + words[at:]
