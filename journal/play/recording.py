"""The handler of every command that just records its deeds."""

from journal.commands.base import DeedCommand, Options
from journal.events.base import Deed
from journal.play.loading import load
from journal.play.unit_of_work import UnitOfWork

# For a command whose deeds depend on a file, or on the campaign: `(work, command) -> deeds`.
DEED_MAKERS = {
    "add": "stats.with_stats_checked",
    "set": "stats.with_stats_checked",
    "rules add": "importing.rulebook",
    "rules import": "importing.stat_blocks",
    "infect": "dating.infection",
    "calendar set": "dating.calendar",
    "import party": "importing.party",
    "import map": "importing.hexes",
}


def record_deeds(work: UnitOfWork, command: DeedCommand, _: Options) -> None:
    told = deeds_for(work, command)
    with work.entry():
        for deed in told:
            work.play(deed)


def deeds_for(work: UnitOfWork, command: DeedCommand) -> list[Deed]:
    if "why" in type(command).model_fields:
        why = work.reason_or_stand_in(getattr(command, "why", None))
        command = command.model_copy(update={"why": why})
    if command.kind not in DEED_MAKERS:
        return command.deeds()
    told: list[Deed] = load(DEED_MAKERS[command.kind])(work, command)
    return told
