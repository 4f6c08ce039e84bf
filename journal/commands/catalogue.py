"""Every writing command, by name, in the order of the help."""

from journal.commands import characters, files, past, table, time
from journal.commands.base import Command, Group

_DEFINED = [
    member
    for module in (characters, time, table, past, files)
    for member in vars(module).values()
    if isinstance(member, type) and issubclass(member, Command) and "kind" in vars(member)
    if member not in (files.RunText, table.Together)  # they cannot be typed
]
COMMANDS = {
    command.kind: command for group in Group for command in _DEFINED if command.group is group
}
