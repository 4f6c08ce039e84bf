"""The deeds of commands that take a date: `calendar set` and `infect --since`."""

from journal.aggregates.campaign import GameState
from journal.commands.calendar import SetCalendar
from journal.commands.overruling import Infect
from journal.errors import Refused
from journal.events.base import Deed
from journal.events.deeds import CalendarSet
from journal.files.calendars import reading
from journal.files.calendars.found import FoundCalendar
from journal.files.text import too_large
from journal.play.context import CommandContext
from journal.play.results import Remark
from journal.play.unit_of_work import UnitOfWork
from journal.text import brief


def calendar(work: UnitOfWork, command: SetCalendar) -> list[Deed]:
    read = read_calendar(work.context, command)
    work.result.notices += map(Remark, read.notices)
    try:
        found, epoch = reading.anchored(read, command.today)
    except Refused as refusal:
        refusal.field = "today"
        raise
    return [CalendarSet(calendar=found, epoch=epoch)]


def infection(work: UnitOfWork, command: Infect) -> list[Deed]:
    if command.since is not None:
        day = read_day(work.state, command.since, "since")
        command = command.model_copy(update={"since": str(day)})
    return command.deeds()


def read_day(today: GameState, text: str, field: str) -> int:
    day = today.read_day(text)
    if day is None:
        raise Refused(f"{brief(text)} is not a day.", "Give the day's number.", field=field)
    return day


def read_calendar(context: CommandContext, command: SetCalendar) -> FoundCalendar:
    if command.whole is None:
        return context.once(("calendar", command.calendar), lambda: reading.load(command.calendar))
    if len(command.whole) > reading.LARGEST:
        raise too_large("--whole", reading.LARGEST)
    try:
        deed = CalendarSet.model_validate_json(command.whole)
    except ValueError:
        raise Refused("--whole is not a calendar in JSON.", "Export the script again.") from None
    return FoundCalendar(deed.calendar, deed.epoch)
