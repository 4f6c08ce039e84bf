"""What `--help` prints. Typer's own would put a type, such as `<bool>`, beside every word."""

from collections import defaultdict
from collections.abc import Iterable
from inspect import cleandoc
from itertools import pairwise
from typing import Any

from typer.core import TyperCommand, TyperGroup

from journal.cli.terminal import column, pad, paged, say
from journal.commands.flags import refuse_a_value

Rows = list[tuple[str, str]]

FIRST_SESSION = [
    ("new swamp", "Start a campaign. Or look at a sample: ague demo"),
    ("add Mara hp=8 aspect=1", "Add each character"),
    ("travel marsh", "Say where they are"),
    ("day", "Play a day, and make its saves"),
    ("status", "See how everyone stands"),
    ("undo", "Take back a slip"),
    ("serve", "Do all of this in a browser instead"),
]
_CAMPAIGN = (
    "The campaign is the file given by -c, else by AGUE_CAMPAIGN, else the only .ague file in "
    "this folder."
)


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        with paged():
            say(f"Usage: {ctx.command_path} {' '.join(self.collect_usage_pieces(ctx))}", "bold")
            for paragraph in cleandoc(self.help or "").split("\n\n"):
                say("\n" + " ".join(paragraph.split()))
            say(f"\n{self.epilog}")
            _panels(_parameters(self.params))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (param for param in self.params if param.param_type_name == "argument")
        return [*map(word_for, arguments), "[OPTIONS]"]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = {name for param in self.params if _is_a_flag(param) for name in param.opts}
        for word, following in pairwise(args[: args.index("--")] if "--" in args else args):
            if word in flags and not ctx.resilient_parsing:
                refuse_a_value(word, following)
        return super().parse_args(ctx, args)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        is_main = ctx.parent is None
        with paged():
            say(f"Usage: {ctx.command_path} COMMAND [OPTIONS]", "bold")
            say(f"\n{self.help}")
            if is_main:
                _panels({"A first session": [(f"ague {how}", why) for how, why in FIRST_SESSION]})
            say(f"\n`{ctx.command_path} COMMAND --help` explains a command. {_CAMPAIGN}")
            _panels(_commands(self.commands.items()))
            if is_main:
                version = ("--version", "Print Ague's version.")
                _panels({"Options": [*_parameters(self.params)["Options"], version]})


def word_for(param: Any) -> str:
    """An argument or option, as it is typed."""
    value = param.metavar or "|".join(map(str, param.type_descriptor.choices or ()))
    if param.param_type_name == "argument":
        value += "..." if param.nargs == -1 else ""
        return value if param.required else f"[{value}]"
    return f"{', '.join(param.opts)} {value}".rstrip()


def _is_a_flag(param: Any) -> bool:
    return param.param_type_name == "option" and bool(param.is_flag)


def _parameters(params: Iterable[Any]) -> dict[str, Rows]:
    panels: dict[str, Rows] = defaultdict(list)
    for param in params:
        if param.hidden or (param.param_type_name == "argument" and not param.help):
            continue
        help = param.help or ""
        if param.param_type_name == "option" and param.required:
            help += " Required."
        elif param.default:
            help += f" By default, {param.default}."
        panels[param.rich_help_panel or "Options"].append((word_for(param), help))
    return panels


def _commands(commands: Iterable[tuple[str, Any]]) -> dict[str, Rows]:
    panels: dict[str, Rows] = defaultdict(list)
    for name, command in commands:
        summary = " ".join(command.help.split("\n\n")[0].split())
        panels[command.rich_help_panel or "Commands"].append((name, summary))
    return panels


def _panels(panels: dict[str, Rows]) -> None:
    size = column([word for rows in panels.values() for word, _ in rows], 28)
    for title, rows in panels.items():
        say(f"\n{title}", "bold")
        for word, help in rows:
            if len(word) > size:
                say(word, lead="  ")
            say(help, lead=f"  {pad(word if len(word) <= size else '', size)}  ")
