"""Undo and redo. They mask and unmask whole entries, and run no rules."""

from journal.errors import Refused
from journal.events.record import Masked
from journal.play.desk import Desk
from journal.store.finding import deeds_of, describe
from journal.store.index import Entry
from journal.store.store import Store


def undo(desk: Desk, count: int) -> None:
    _mask(desk, desk.store.index.standing_entries(count), count, undone=True)


def redo(desk: Desk, count: int) -> None:
    _mask(desk, redo_path(desk.store)[:count], count, undone=False)


def redo_path(store: Store) -> list[Entry]:
    """What has been undone since the last entry of any other kind, oldest first."""
    index = store.index
    other = index.query(
        "SELECT entry FROM _entries WHERE purpose NOT IN ('undo', 'redo') ORDER BY 1 DESC LIMIT 1"
    ).fetchone()[0]
    undone: set[int] = set()
    for _, event in store.events(entry.last + 1 if (entry := index.entry(other)) else 1):
        if isinstance(event, Masked):
            undone = undone | {*event.entries} if event.undone else undone - {*event.entries}
    return list(filter(None, map(index.entry, sorted(undone))))


def _mask(desk: Desk, entries: list[Entry], count: int, *, undone: bool) -> None:
    verb = "undo" if undone else "redo"
    if len(entries) < count:
        hint = "See `ague log`." if undone else "Any other entry after an undo ends the redo path."
        left = f"are only {len(entries)} entries" if len(entries) > 1 else "is only 1 entry"
        raise Refused(f"There {left if entries else 'is nothing'} to {verb}.", hint)
    names = desk.state.names
    with desk.entry("undo" if undone else "redo"):
        desk.store.append(Masked(entries=tuple(entry.entry for entry in entries), undone=undone))
    desk.refold(min(entry.day for entry in entries))
    for entry in entries[:20]:
        said = describe(entry, deeds_of(desk.store, entry), names | desk.state.names)
        desk.telling.notices.append(f"{'Undid' if undone else 'Redid'} entry {entry.entry}: {said}")
