"""The lossless export: a header, then each event's exact bytes on a line."""

import json
from collections.abc import Iterator
from pathlib import Path

from journal.errors import Broken, Refused
from journal.events.catalogue import TOPICS
from journal.events.record import Closed
from journal.files.text import MB, FilePath, cannot
from journal.store import chain
from journal.store.application import Recorded
from journal.store.file import FORMAT
from journal.store.store import Store

_LONGEST_LINE = 150 * MB
_AGAIN = "Export it again, with `ague export --format jsonl`."


def sound_part(store: Store, last: int) -> tuple[int, Broken | None]:
    """The last event of the last whole entry before any damage, and that damage."""
    sound, closed = 0, TOPICS[Closed]
    try:
        for id, topic, _ in chain.checked(store.rows(1, last)):
            sound = id if topic == closed else sound
    except Broken as damage:
        return sound, damage
    return sound, None


def lines(store: Store, last: int) -> Iterator[str]:
    note = "The whole record: it holds every secret."
    yield json.dumps({"ague": FORMAT, "events": last, "note": note}) + "\n"
    for id, topic, state in store.rows(1, last):
        yield json.dumps({"id": id, "topic": topic, "state": state.decode()}) + "\n"


def restore(path: FilePath, store: Store) -> None:
    """Appends the export's events to an empty store, checking the chain as it goes."""
    batch: list[Recorded] = []
    try:
        for row in chain.checked(_rows(path)):
            batch.append(Recorded(*row))
            if len(batch) == 5000:
                store.put(batch)
                batch = []
    except Broken as damage:
        raise Refused(f"{path}: {damage.message}", _AGAIN) from None
    store.put(batch)


def _rows(path: FilePath) -> Iterator[chain.Row]:
    expected, count, number = None, 0, 0
    try:
        with Path(path).open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):  # noqa: B007
                if line.isspace():
                    continue
                row = json.loads(line)
                if expected is None:
                    expected = _header(row, path)
                else:
                    count += 1
                    yield row["id"] + 0, row["topic"].encode().decode(), row["state"].encode()
    except OSError as error:
        raise cannot("read", path, error) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Refused(
            f"{path}, line {number}: this is no line of an Ague export.", _AGAIN
        ) from None
    if count != expected:
        raise Refused(f"{path} has {count:,} events, and should have {expected or 'some'}.", _AGAIN)


def _header(row: dict[str, int], path: FilePath) -> int:
    if row["ague"] != FORMAT:
        raise Refused(f"{path} was made by a newer release.", "Upgrade Ague.")
    return row["events"]
