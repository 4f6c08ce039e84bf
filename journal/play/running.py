"""The way into the write side: prepare a command once, then attempt it until it goes through."""

from journal.commands.base import Command, Request, readable_faults
from journal.play.context import CommandContext, Surroundings
from journal.play.handlers import handler_for
from journal.play.loading import load
from journal.play.results import WriteResult
from journal.play.unit_of_work import unit_of_work

_SCRIPTS = ("run", "run text")
# What is read before the file is locked, since somebody may be pasting it: `(context, command)`.
PREPARERS = {
    **dict.fromkeys(_SCRIPTS, "scripts.prepare"),
    "rules add": "importing.read_rulebook",
    "calendar set": "dating.read_calendar",
    "rules import": "importing.read_stat_blocks",
}


def prepare(outside: Surroundings, request: Request, can_ask: bool) -> CommandContext:
    command, options = request
    context = CommandContext(outside, options, request.corrects, play_on={} if can_ask else None)
    context.given_faces(options)
    if command.kind in PREPARERS:
        load(PREPARERS[command.kind])(context, command)
    return context


def attempt(context: CommandContext, command: Command, dry: bool) -> WriteResult:
    """Raises `Interrupted` if somebody has to be asked, and `Refused` if it cannot be done."""
    if command.kind in _SCRIPTS:
        handler = load("scripts.run")
    else:
        handler = handler_for(Request(command, context.options))
    with unit_of_work(context, dry) as work, readable_faults():
        handler(work, command, context.options)
    return work.result
