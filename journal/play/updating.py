"""`rules update`: adopting the new editions of the shipped rulebooks."""

from collections.abc import Iterable

from journal.aggregates.steps import Step, position_after
from journal.commands.base import Options
from journal.commands.rules import UpdateRules
from journal.errors import Misused, Refused
from journal.events.deeds import RulesAdopted
from journal.files import rulebooks
from journal.files.editions import has_new_edition
from journal.play.corrections import justification, state_before
from journal.play.edits import Edit
from journal.play.redeciding import correct
from journal.play.unit_of_work import UnitOfWork
from journal.rules.in_force import BookData
from journal.store.finding import find_deed


def update_rules(work: UnitOfWork, command: UpdateRules, options: Options) -> None:
    if command.from_start:
        _update_from_start(work, options)
        return
    if options.let_stand:
        raise Misused("--let-stand belongs to a correction.", "Add --from-start.")
    told = _new_editions(work.rules.adopted)
    with work.entry():
        for deed in told:
            work.play(deed)


def _update_from_start(work: UnitOfWork, options: Options) -> None:
    """Each new edition takes the place of the deed that adopted the old."""
    why = justification(work, "amend", "the rules have a new edition", options)
    old_books = {
        id: law.book
        for id, law in zip(work.state.laws, work.rules.laws, strict=True)
        if isinstance(law, RulesAdopted) and has_new_edition(law.book)
    }
    told = _new_editions(old_books.values())
    old_steps = [find_deed(work.store, id) for id in old_books]
    first = old_steps[0]
    then = state_before(work, first.day, first.position)
    with work.entry("correction") as entry:
        added = []
        for old, deed in zip(old_steps, told, strict=True):
            id = work.store.append(deed)
            added.append(Step(id, old.day, position_after(old.position, id), entry, entry, deed))
        correct(work, Edit(why, first, then, added=added, removed=frozenset(old_books)))
    work.refold(first.day)


def _new_editions(books: Iterable[BookData]) -> list[RulesAdopted]:
    names = [book["name"] for book in books if has_new_edition(book)]
    if not names:
        raise Refused(
            "No rulebook that came with Ague has a newer edition than this campaign's.",
            "A rulebook of your own is brought up to date with `ague rules add FILE`.",
        )
    return [RulesAdopted(book=rulebooks.load(name)) for name in names]
