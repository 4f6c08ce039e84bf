"""Finds the pages of the players' receipt in the record, and the seals that vouch for them."""

from collections.abc import Iterator
from typing import NamedTuple

from journal.errors import Broken
from journal.events.record import PageWritten, RollsTold
from journal.store.chain import Seal
from journal.store.index import NOW
from journal.store.store import Store


class StoredPage(NamedTuple):
    id: int
    written: PageWritten


def last_page(store: Store, last_event: int = NOW) -> StoredPage | None:
    id = store.index.last_page(last_event)
    if id is None:
        return None
    written = store.event(id)
    if not isinstance(written, PageWritten):
        raise Broken(id, "should be a page, and is not")
    return StoredPage(id, written)


def pages(store: Store, last_event: int = NOW) -> Iterator[tuple[StoredPage, list[RollsTold]]]:
    """Each page, with its rolls."""
    rolls: list[RollsTold] = []
    for id in store.index.page_events(last_event):
        event = store.event(id)
        if isinstance(event, RollsTold):
            rolls.append(event)
        elif isinstance(event, PageWritten):
            yield StoredPage(id, event), rolls
            rolls = []


def seal_at(store: Store, day: int, last_event: int) -> Seal:
    """For the record up to the event that closes an entry, and for the pages up to there."""
    seal = Seal.of(day, store.stream.hash(last_event))
    page = last_page(store, last_event)
    return seal.with_page(page.written.hash) if page else seal


def last_seal(store: Store, last_event: int = NOW) -> Seal | None:
    """The one that the last `session end` printed. Its page is the last event of its entry."""
    page = last_page(store, last_event)
    return seal_at(store, page.written.day, page.id + 1) if page else None
