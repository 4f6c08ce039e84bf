"""Days that lie close together, which are quicker to read through than to start anew at each."""

from collections.abc import Iterable


def stretches_of(days: Iterable[int], largest_gap: int) -> list[tuple[int, int]]:
    """The first and last day of each. Give the days in their order."""
    stretches: list[tuple[int, int]] = []
    for day in days:
        if stretches:
            first, last = stretches[-1]
            if day - last <= largest_gap:
                stretches[-1] = (first, day)
                continue
        stretches.append((day, day))
    return stretches
