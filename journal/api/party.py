"""Commands for the party, the road and the clock."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Unpack

from journal.api.grammar import command
from journal.api.options import Backdating, Rolling
from journal.api.writer import How, Writing, is_backdated, readable_faults, several
from journal.events import deeds
from journal.events.base import Deed
from journal.play import days as clockwork
from journal.play.desk import Desk
from journal.rules.party import COMMON_STATS
from journal.shapes import Report
from journal.text import slug

PARTY, ROAD = "The party", "Travel and time"


class PartyCommands(Writing):
    @command(PARTY)
    def add(
        self,
        name: str,
        stats: Mapping[str, int] | None = None,
        *,
        skill: Sequence[str] = (),
        **how: Unpack[Backdating],
    ) -> Report:
        """Add a character. hp and pp set the maximum too.

        Args:
            stats (KEY=N): The sheet: hp, pp, level, and the stat that saves use.
            skill (SKILL): A skill, such as heal. Repeatable.

        Example:
            add Mara hp=8 pp=4 aspect=1 --skill heal
        """
        return self._write_sheet(deeds.Added, how, stats, skill, who="", name=name.strip())

    @command(PARTY)
    def set(
        self,
        who: str,
        stats: Mapping[str, int] | None = None,
        *,
        skill: Sequence[str] = (),
        **how: Unpack[Backdating],
    ) -> Report:
        """Change a character's sheet.

        Args:
            stats (KEY=N): The new values.
            skill (SKILL): A skill to add. Repeatable.

        Example:
            set Mara max_hp=10 level=2
        """
        return self._write_sheet(deeds.SheetChanged, how, stats, skill, who=who)

    @command(PARTY)
    def rename(self, who: str, new: str, **how: Unpack[Backdating]) -> Report:
        """Rename a character. Their history follows them.

        Example:
            rename Odo "Odo the Pale"
        """
        return self._tell(deeds.Renamed, how, who=who, new=new.strip())

    @command(PARTY)
    def join(self, who: str, **how: Unpack[Backdating]) -> Report:
        """Bring a character back to the party, and into its Miasma.

        Example:
            join Odo
        """
        return self._tell(deeds.Joined, how, who=who)

    @command(PARTY)
    def leave(self, who: str, **how: Unpack[Backdating]) -> Report:
        """Take a character out of the campaign until they join. Their bouts are closed.

        Example:
            leave Odo
        """
        return self._tell(deeds.Left, how, who=who)

    @command(ROAD)
    def travel(
        self,
        *where: str,
        who: Sequence[str] = (),
        place: str | None = None,
        **how: Unpack[Backdating],
    ) -> Report:
        """Travel to a Miasma, a kind of terrain or a hex of the map.

        Args:
            who: Split this character from the party. Repeatable.
            place (TEXT): What the place is called.

        Example:
            travel marsh --place "the Reed Maze"
        """
        return self._tell(
            deeds.Travelled, how, where=" ".join(where), who=several(who), place=place
        )

    @command(ROAD)
    def camp(self, *measures: str, who: Sequence[str] = (), **how: Unpack[Backdating]) -> Report:
        """Take measures against the coming dusk: dry-camp, smudge-fire, netting.

        Args:
            who: Only for this character. Repeatable.

        Example:
            camp netting smudge-fire
        """
        return self._tell(deeds.Camped, how, measures=tuple(map(slug, measures)), who=several(who))

    @command(ROAD)
    def rest(
        self, who: str | None = None, *, fatigue: int = 0, **how: Unpack[Backdating]
    ) -> Report:
        """Rest one character or the party, once a day.

        Args:
            fatigue (N): How much Fatigue the rest would lift.

        Example:
            rest Mara --fatigue 2
        """
        return self._tell(deeds.Rested, how, who=who, fatigue=fatigue)

    @command(ROAD)
    def dusk(self, **how: Unpack[Rolling]) -> Report:
        """Close the day, and make the saves against the Miasma.

        Example:
            dusk --roll Mara:check=7
        """
        return self._tell_all([clockwork.DUSK], how)

    @command(ROAD)
    def dawn(self, **how: Unpack[Rolling]) -> Report:
        """Open the next day, and make the saves of the ill.

        Example:
            dawn
        """
        return self._tell_all([clockwork.DAWN], how)

    @command(ROAD)
    def day(
        self,
        days: int = 1,
        *,
        miasma: str | None = None,
        camp: Sequence[str] = (),
        rest: bool = False,
        fatigue: int = 0,
        **how: Unpack[Rolling],
    ) -> Report:
        """Play whole days: travel once, then rest, camp, dusk and dawn each day.

        Args:
            days (N): How many, up to 10,000.
            miasma (WHERE): Travel there first.
            camp (MEASURE): Take this measure each day. Repeatable.
            rest: Rest each day.
            fatigue (N): How much Fatigue each rest would lift.

        Example:
            day 3 --miasma high --camp netting
        """
        clockwork.check_days(days)
        with readable_faults():
            travel = [deeds.Travelled(where=miasma)] if miasma is not None else []
            daily: list[Deed] = [deeds.Rested(fatigue=fatigue)] if rest or fatigue else []
            daily += [deeds.Camped(measures=tuple(map(slug, several(camp))))] if camp else []
        progress = None if self._script else self._progress
        return self._tell_all(
            travel, how, lambda desk: clockwork.play_days(desk, days, daily, progress)
        )

    @command(ROAD)
    def wait(self, *duration: str, **how: Unpack[Backdating]) -> Report:
        """Let time pass, and settle every timer, dusk and dawn that falls due.

        Example:
            wait 3 rounds
        """
        seconds = clockwork.seconds_in(" ".join(duration))
        if is_backdated(how):
            return self._tell(deeds.Waited, how, seconds=seconds)

        def work(desk: Desk) -> None:
            clockwork.pass_time(desk, seconds)

        return self._tell_all([], how, work)

    def _write_sheet(
        self,
        kind: type[Deed],
        how: How,
        stats: Mapping[str, int] | None,
        skills: Sequence[str],
        **fields: str,
    ) -> Report:
        named = {key.strip().lower().replace("-", "_"): n for key, n in (stats or {}).items()}
        learnt = tuple(skill.strip().lower() for skill in several(skills))
        known = {*COMMON_STATS, *self._present()[1].stats()}
        slips = [
            f"No rule reads the stat {key}. Did you mean {near}?"
            for key in named.keys() - known
            for near in get_close_matches(key, known, n=1, cutoff=0.75)
        ]
        return self._noting(self._tell(kind, how, stats=named, skill=learnt, **fields), slips)
