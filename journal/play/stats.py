"""Writing a character's sheet."""

from difflib import get_close_matches

from journal.commands.party import Add, Set
from journal.events.base import Deed
from journal.play.results import MisspeltStat
from journal.play.unit_of_work import UnitOfWork
from journal.rules.party import COMMON_STATS


def with_stats_checked(work: UnitOfWork, command: Add | Set) -> list[Deed]:
    """Any stat may be written, but one that is nearly a known one is pointed out."""
    known = {*COMMON_STATS, *work.rules.stats()}
    for stat in command.stats:
        if stat not in known and not stat.endswith(("+", "-")):
            for nearest in get_close_matches(stat, known, n=1, cutoff=0.75):
                work.result.notices.append(MisspeltStat(stat, nearest))
    return command.deeds()
