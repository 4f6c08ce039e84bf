"""Which function carries out each command."""

from collections.abc import Callable
from typing import Any

from journal.commands.base import Options, Request
from journal.errors import Misused
from journal.play.loading import load
from journal.play.recording import record_deeds
from journal.play.unit_of_work import UnitOfWork

Handler = Callable[[UnitOfWork, Any, Options], None]

# A command that is not here just records its deeds.
HANDLERS = {
    "dawn": "days.dawn",
    "day": "days.play_days",
    "wait": "days.wait",
    "session end": "sessions.end_session",
    "dice": "sessions.choose_dice",
    "phrase": "sessions.add_phrase",
    "rules update": "updating.update_rules",
    "undo": "undo.undo",
    "redo": "undo.redo",
    "amend": "corrections.amend",
    "retract": "corrections.retract",
    "fix-roll": "corrections.fix_roll",
    "reroll": "corrections.reroll",
    "insert-day": "renumbering.insert_day",
    "remove-day": "renumbering.remove_day",
}


def handler_for(request: Request) -> Handler:
    command, options = request
    if options.backdates:
        if "on" not in command.takes:
            raise Misused(f"`{command.kind}` cannot be backdated.", "Leave out --on and --before.")
        return load("corrections.backdate")
    if "on" in command.takes:
        for option in ("why", "night", "let_stand"):
            if getattr(options, option):
                flag = "--" + option.replace("_", "-")
                raise Misused(f"{flag} belongs to a correction.", "Add --on DAY or --before ID.")
    return load(HANDLERS[command.kind]) if command.kind in HANDLERS else record_deeds
