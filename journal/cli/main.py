"""The entry point. It loads only the command that was asked for."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typer import Typer

_GROUPS = {
    "starting": ("new", "demo", "serve"),
    "reading": ("status", "history", "rolls", "log", "replay", "search"),
    "auditing": ("audit", "why", "odds", "verify", "seal"),
    "keeping": ("export", "backup", "restore", "rebuild"),
    "rulebooks": ("rules",),
}
_HELP = """A campaign journal that runs a game's disease rules, and can correct the past.

Try `ague demo`, or start with `ague new swamp.ague`. The campaign is the file
given by -c, else by AGUE_CAMPAIGN, else the only .ague file in this folder."""


def main() -> None:
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    gc.disable()  # a command is short-lived, and makes few cycles
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    code = run(sys.argv[1:])
    # Every file is closed by now. Taking the modules apart would cost as much as playing a day.
    sys.stderr.flush()
    os._exit(code)


def run(args: Sequence[str]) -> int:
    from journal.cli import terminal
    from journal.errors import Misused, Refused

    words = _command_first(list(args))
    terminal.begin(as_json="--json" in words)
    if words == ["--version"]:
        from importlib.metadata import version

        print(version("ague-journal"), flush=True)
        return 0
    try:
        try:
            build(words[:2])(words, prog_name="ague")
        finally:
            terminal.flush()
    except OSError as error:  # the output's disk is full, say
        hint = "Hint: The command may have been carried out: see `ague log`."
        print(f"The system said: {error.strerror}.\n{hint}", file=sys.stderr)
        return 1
    except Refused as refusal:
        terminal.refuse(refusal)
        return refusal.exit_code
    except SystemExit as exit:
        if exit.code == Misused.exit_code:  # typer has explained it on standard error
            terminal.refuse_in_json(Misused("Wrong usage.", "See `ague --help`."))
        return exit.code if isinstance(exit.code, int) else 0
    return 0


def build(words: Sequence[str] = ()) -> "Typer":
    """The one command that the words name, or for help and completion, all of them."""
    from typer import Typer

    from journal.cli.registry import Registry

    wanted = words[0] if words else ""
    app = Typer(help=_HELP, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(lambda: None)
    for module, names in _GROUPS.items():
        if wanted in names and wanted != "rules":
            import_module(f"journal.cli.{module}").register(Registry(app, wanted))
            return app
    from journal.cli import writing

    registry = Registry(app, wanted if writing.has(wanted) else None)
    everything = ("starting", "writing", "reading", "auditing", "rulebooks", "keeping")
    for module in ("writing",) if registry.only not in (None, "rules") else everything:
        import_module(f"journal.cli.{module}").register(registry)
    return app


def _command_first(words: list[str]) -> list[str]:
    """`ague -c FILE status` is `ague status -c FILE`."""
    shared: list[str] = []
    while words and words[0].startswith(("-c", "--campaign", "--json")):
        count = 2 if words[0] in ("-c", "--campaign") else 1
        shared, words = shared + words[:count], words[count:]
    at = words.index("--") if "--" in words else len(words)
    return words[:at] + shared + words[at:]
