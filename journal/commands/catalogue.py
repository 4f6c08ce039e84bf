"""Every writing command, by name. A command loads only its own module."""

from functools import cache
from importlib import import_module
from typing import NamedTuple

from journal.commands.base import Command


class Group(NamedTuple):
    module: str
    title: str
    kinds: tuple[str, ...]


GROUPS = (
    Group("party", "The party", ("add", "set", "rename", "join", "leave")),
    Group("time", "Travel and time", ("travel", "camp", "rest", "dusk", "dawn", "day", "wait")),
    Group("care", "Hurt and care", ("damage", "heal", "dress", "wound", "mend", "boost")),
    Group(
        "disease",
        "Disease",
        ("expose", "dose", "bless", "treat", "recover", "recuperate", "postpone", "hide", "reveal"),
    ),
    Group("sessions", "At the table", ("note", "session start", "session end", "dice", "phrase")),
    Group("overruling", "The GM overrules", ("infect", "cure", "stage", "kill", "revive")),
    Group(
        "past",
        "Changing the past",
        ("undo", "redo", "amend", "retract", "fix-roll", "reroll", "insert-day", "remove-day"),
    ),
    Group("rules", "Rules", ("rules set", "rules add", "rules update", "rules import")),
    Group("calendar", "The calendar", ("calendar set",)),
    Group("files", "Files", ("run", "import party", "import map", "hex")),
)
GROUP_OF = {kind: group for group in GROUPS for kind in group.kinds}


@cache
def command_class(kind: str) -> type[Command]:
    module = import_module(f"journal.commands.{GROUP_OF[kind].module}")
    classes = (member for member in vars(module).values() if isinstance(member, type))
    return next(
        cls for cls in classes if issubclass(cls, Command) and vars(cls).get("kind") == kind
    )


def every_command() -> list[type[Command]]:
    return [command_class(kind) for kind in GROUP_OF]
