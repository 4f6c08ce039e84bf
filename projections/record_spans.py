"""The parts of the order of record that may hold the events of some days."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from journal.aggregates.day_ids import played_day
from journal.store.index import Placement
from projections.view import View


class Span(NamedTuple):
    """Events `first` to `last`. `opened` is the ID that opens the entry in which it starts."""

    first: int
    last: int
    opened: int
    day: int  # the one that it starts on


def spans_of(view: View, first_day: int, last_day: int) -> list[Span]:
    """In the order of record, and never overlapping. They hold more than those days."""
    merged: list[Span] = []
    for span in sorted(
        [*_of_deeds(view, first_day, last_day), *_of_dice(view, first_day, last_day)]
    ):
        if merged and span.first <= merged[-1].last + 1:
            merged[-1] = merged[-1]._replace(last=max(span.last, merged[-1].last))
        else:
            merged.append(span)
    return merged


def _of_deeds(view: View, first_day: int, last_day: int) -> Iterator[Span]:
    """All that was recorded while those days were played, and each correction of them."""
    index, played = view.store.index, list[Placement]()
    entry_of = cache(index.entry)
    for one in index.placements_of_deeds_on(first_day - 1, last_day + 1, view.as_of):
        entry = entry_of(one.entry)
        if entry and entry.purpose == "correction":
            yield Span(one.first, one.last, entry.first, one.day)
            if entry.first < one.deed:
                yield Span(one.deed, one.deed, entry.first, one.day)
        else:
            played.append(one)
    if played and (entry := entry_of(played[0].entry)):
        last = view.last_event if last_day >= view.present.day else played[-1].last
        yield Span(played[0].first, last, entry.first, played[0].day)


def _of_dice(view: View, first_day: int, last_day: int) -> Iterator[Span]:
    """A face may be kept long before its day, or given long after it."""
    store = view.store
    first, last = (
        played_day(store.day_id(day, view.present, view.as_of)) for day in (first_day, last_day)
    )
    for played in range(first - 1, last + 2):
        for span in store.index.dice_spans(played):
            yield Span(span.first, span.last, span.opened, first_day)
