"""Who slows the party, and who must be carried."""

from collections.abc import Iterable

from journal.aggregates.character import Character
from journal.shapes import Pace


def pace_of(travellers: Iterable[Character]) -> Pace:
    pace = Pace(slowed_by=[], no_heavy_load=[], carried=[])
    for who in travellers:
        restrictions = who.restrictions
        if "carried" in restrictions:
            pace["carried"].append(who.name)
            continue
        if "slow" in restrictions:
            pace["slowed_by"].append(who.name)
        if "no-heavy-load" in restrictions:
            pace["no_heavy_load"].append(who.name)
    return pace
