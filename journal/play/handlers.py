"""Which function carries out each command, and the two that undo and redo.

Corrections, scripts and the readers of files load on first use, since most commands need none.
"""

from journal.commands.base import Command, DeedCommand, Options, Request
from journal.commands.files import AddRules, ImportRules, Run, RunText, SetCalendar, UpdateRules
from journal.commands.past import Amend, FixRoll, InsertDay, Redo, RemoveDay, Reroll, Retract, Undo
from journal.commands.table import ChooseDice, EndSession, Phrase, StartSession, Together
from journal.commands.time import Dawn, Day, Wait
from journal.errors import Refused
from journal.events.record import Masked
from journal.play import days, sessions
from journal.play.command_deeds import deeds_for
from journal.play.consequences import compare
from journal.play.results import EntryMasked
from journal.play.unit_of_work import CommandContext, UnitOfWork
from journal.sentences import CommandName, say
from journal.store.index import Entry
from journal.store.lookup import deeds_of

_MOST_ENTRIES_TOLD = 20


def read_files(context: CommandContext, command: Command) -> None:
    """Reads what the command brings before the campaign is locked, since it may be pasted in."""
    match command:
        case Run() | RunText():
            from journal.play import scripts

            scripts.prepare(context, command)
        case AddRules() | ImportRules() | SetCalendar():
            from journal.play import file_deeds

            file_deeds.prepare(context, command)


def handle(work: UnitOfWork, command: Command, options: Options) -> None:
    """Runs the command's handler. Most commands just record their deeds."""
    if Request(command, options).corrects:
        _handle_correction(work, command, options)
        return
    match command:
        case Day():
            days.play_days(work, command)
        case Dawn():
            days.dawn(work, command)
        case Wait():
            days.wait(work, command)
        case StartSession():
            sessions.start_session(work, command)
        case EndSession():
            sessions.end_session(work, command)
        case ChooseDice():
            sessions.choose_dice(work, command)
        case Phrase():
            sessions.add_phrase(work, command)
        case Undo():
            _undo(work, command)
        case Redo():
            _redo(work, command)
        case UpdateRules():
            from journal.play import file_deeds

            file_deeds.update_rules(work, options)
        case Run() | RunText():
            from journal.play import scripts

            scripts.run(work, command, options, handle)
        case Together():
            work.play_entry(
                deed for one in command.commands for deed in deeds_for(work, one, work.state)
            )
        case DeedCommand():
            if deeds := deeds_for(work, command, work.state):
                work.play_entry(deeds)
        case _:
            raise TypeError(f"{command.kind} has no handler")


def _handle_correction(work: UnitOfWork, command: Command, options: Options) -> None:
    from journal.play import corrections

    match command:
        case DeedCommand():
            corrections.backdate(work, command, options)
        case Amend():
            corrections.amend(work, command, options)
        case Retract():
            corrections.retract(work, command, options)
        case FixRoll():
            corrections.fix_roll(work, command, options)
        case Reroll():
            corrections.reroll(work, command, options)
        case InsertDay():
            corrections.insert_day(work, command, options)
        case RemoveDay():
            corrections.remove_day(work, command, options)
        case UpdateRules():
            corrections.update_from_start(work, options)
        case _:
            raise TypeError(f"{command.kind} has no handler")


def _undo(work: UnitOfWork, command: Undo) -> None:
    entries = work.store.index.standing_entries(_checked_count(command.count))
    if len(entries) < command.count:
        raise _too_few(entries, "undo", say("See {}.", CommandName("log")))
    _mask(work, entries, undone=True)


def _redo(work: UnitOfWork, command: Redo) -> None:
    entries = work.store.index.redo_path()[: _checked_count(command.count)]
    if len(entries) < command.count:
        raise _too_few(entries, "redo", "Any other entry after an undo ends the redo path.")
    _mask(work, entries, undone=False)


def _mask(work: UnitOfWork, entries: list[Entry], *, undone: bool) -> None:
    """Undo and redo only mask and unmask whole entries. They run no rules."""
    store, before, basis = work.store, work.state, work.store.entry
    with work.entry("undo" if undone else "redo"):
        store.append(Masked(entries=tuple(entry.entry for entry in entries), undone=undone))
    day = min(entry.day for entry in entries)
    work.refold(day)
    old, new = store.steps(day, as_of=basis), store.steps(day)
    work.result.undos.append(compare(before, old, work.state, new))
    names = before.names | work.state.names
    for entry in entries[:_MOST_ENTRIES_TOLD]:
        said = list(deeds_of(store, entry).values())
        work.result.notices.append(EntryMasked(entry.entry, entry.day, said, undone, names))


def _checked_count(count: int) -> int:
    if not 1 <= count <= 1_000_000:
        raise Refused(f"Cannot count {count} entries.", "Give 1 or more, up to a million.")
    return count


def _too_few(entries: list[Entry], verb: str, hint: str) -> Refused:
    if len(entries) > 1:
        return Refused(f"There are only {len(entries)} entries to {verb}.", hint)
    return Refused(f"There is {'only 1 entry' if entries else 'nothing'} to {verb}.", hint)
