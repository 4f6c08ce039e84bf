"""The deeds of commands that read a file."""

import json

from journal.commands.files import ImportMap, ImportParty
from journal.commands.rules import AddRules, ImportRules
from journal.errors import Refused
from journal.events.base import Deed
from journal.events.deeds import RulesAdopted
from journal.files import maps, rosters, rulebooks, statblocks
from journal.files.text import MB, read_document, source_name, too_large
from journal.play.context import CommandContext
from journal.play.results import Remark, RulesReplaced
from journal.play.unit_of_work import UnitOfWork
from journal.rules.in_force import BookData

_LARGEST_WHOLE = 10 * MB


def party(work: UnitOfWork, command: ImportParty) -> list[Deed]:
    added, remarks = work.context.once(
        ("party", command.file), lambda: rosters.party(command.file, work.state, work.rules)
    )
    work.result.notices += map(Remark, remarks)
    return list(added)


def hexes(work: UnitOfWork, command: ImportMap) -> list[Deed]:
    mapped, remarks = work.context.once(
        ("map", command.file, command.terrain),
        lambda: maps.hexes(command.file, work.rules, command.answers()),
    )
    work.result.notices += map(Remark, remarks)
    return [mapped]


def rulebook(work: UnitOfWork, command: AddRules) -> list[Deed]:
    book, remarks = read_rulebook(work.context, command)
    work.result.notices += map(Remark, remarks)
    replaced = [name for name in book["diseases"] if name in work.rules.diseases]
    if replaced and command.whole is None:
        work.result.notices.append(RulesReplaced(replaced))
    return [RulesAdopted(book=book)]


def stat_blocks(work: UnitOfWork, command: ImportRules) -> list[Deed]:
    (blocks, remarks), rules = read_stat_blocks(work.context, command), work.rules
    work.result.notices += map(Remark, remarks)
    for name in (block.name for block in blocks):
        book = rules.book_of.get(name) or next((b for b in rules.books if b.name == name), None)
        if book and (book.name != name or book.title):
            problem = f"The rulebook {book.name} has the name {name} already."
            raise Refused(problem, "Rename the block.")
    work.result.stat_blocks += blocks
    new = [block for block in blocks if block.book not in rules.adopted] or blocks
    return [RulesAdopted(book=block.book) for block in new]


def read_rulebook(context: CommandContext, command: AddRules) -> tuple[BookData, list[str]]:
    if command.whole is None:
        return context.once(("book", command.rulebook), lambda: rulebooks.read(command.rulebook))
    if len(command.whole) > _LARGEST_WHOLE:
        raise too_large("--whole", _LARGEST_WHOLE)
    try:
        whole = dict(json.loads(command.whole))
    except (ValueError, TypeError, RecursionError):
        raise Refused("--whole is not a rulebook in JSON.", "Export the script again.") from None
    return rulebooks.complete(whole, command.rulebook), []


def read_stat_blocks(
    context: CommandContext, command: ImportRules
) -> tuple[list[statblocks.Block], list[str]]:
    def read() -> tuple[list[statblocks.Block], list[str]]:
        text, remarks = read_document(command.file, MB)
        return statblocks.read(text, source_name(command.file)), remarks

    return context.once(("blocks", command.file), read)
