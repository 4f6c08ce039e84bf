"""Commands for the road and the clock."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator

from journal.aggregates.clock import DAY
from journal.commands.base import (
    ROLLING,
    Argument,
    Command,
    DeedCommand,
    Group,
    Menu,
    OnPage,
    Option,
    Rolling,
    Several,
)
from journal.dice import notation
from journal.errors import Misused, Refused
from journal.events import deeds as events
from journal.events.base import Deed
from journal.sentences import OptionName, say, terminal_only
from journal.text import brief, listed, slug

MOST_DAYS = 10_000
Measures = Annotated[Several, AfterValidator(lambda measures: tuple(map(slug, measures)))]
KeepCamp = Annotated[bool, Option("Make the party's last camp again each new day.")]
KeepOwn = Annotated[bool, Option("Keep each character's own camp as it is.")]


class Travel(DeedCommand):
    """Travel to a Miasma, a kind of terrain or a hex of the map."""

    kind = "travel"
    example = 'travel marsh --place "the Reed Maze"'
    group = Group.TIME
    page = OnPage("Travel", "Where do they go?", Menu.ROAD, needs_miasma=True)
    records = events.Travelled
    where: Annotated[Several, Argument()]
    who: Annotated[Several, Option("Split this character from the party.", "NAME")] = ()
    place: Annotated[str | None, Option("What the place is called.", "TEXT")] = None
    leave_camp: Annotated[
        bool, Option("Those who split off go without the camp that the party has made today.")
    ] = False

    def deeds(self) -> list[Deed]:
        if self.leave_camp and not self.who:
            hint = say("Name them with {}.", OptionName("who"))
            raise Misused("Only those who split off can leave the camp.", hint, field="who")
        return [events.Travelled(where=" ".join(self.where), who=self.who, place=self.place)]

    @classmethod
    def from_deed(cls, deed: Deed) -> list[Self]:
        assert isinstance(deed, events.Travelled)
        return [cls(where=(deed.where,), who=deed.who, place=deed.place)]


class MakeCamp(DeedCommand):
    """Take measures against the coming dusk: dry-camp, smudge-fire, netting."""

    kind = "camp"
    example = "camp netting smudge-fire"
    group = Group.TIME
    page = OnPage("Camp", "Precautions against the Miasma", Menu.ROAD, needs_miasma=True)
    records = events.Camped
    measures: Annotated[Measures, Argument()] = ()
    who: Annotated[Several, Option("Only for this character.", "NAME")] = ()
    without: Annotated[Measures, Option("Take back a measure.", "MEASURE")] = ()
    as_party: Annotated[
        Measures, Option("With --who: do as the party does about this measure.", "MEASURE")
    ] = ()
    keep_own: KeepOwn = False

    def deeds(self) -> list[Deed]:
        if not (self.measures or self.without or self.as_party):
            raise self.lacks("measures", "MEASURES")
        if both := set(self.measures) & set(self.without):
            problem = f"They cannot both take {listed(sorted(both))} and go without."
            raise Misused(problem, "Choose one of the two.", field="without")
        if both := {*self.measures, *self.without} & set(self.as_party):
            problem = f"They cannot both choose about {listed(sorted(both))} and follow the party."
            raise Misused(problem, "Choose one of the two.", field="as_party")
        if self.as_party and not self.who:
            hint = say("Name them with {}.", OptionName("who"))
            raise Misused("Only a character can do as the party does.", hint, field="who")
        return super().deeds()


class TakeRest(DeedCommand):
    """Rest one character or the party, once a day."""

    kind = "rest"
    example = "rest Mara --fatigue 2"
    group = Group.TIME
    page = OnPage("Rest", "Take a rest", Menu.HURT)
    rolling = Rolling.TO_CATCH
    records = events.Rested
    who: Annotated[str | None, Argument(metavar="NAME")] = None
    fatigue: Annotated[int | None, Option("How much Fatigue the rest would lift.", "N")] = None

    def deeds(self) -> list[Deed]:
        return [events.Rested(who=self.who, fatigue=self.fatigue or 0)]

    @classmethod
    def from_deed(cls, deed: Deed) -> list[Self]:
        assert isinstance(deed, events.Rested)
        return [cls(who=deed.who or None, fatigue=deed.fatigue or None)]


class Dusk(DeedCommand):
    """Close the day, and make the saves against the Miasma."""

    kind = "dusk"
    example = "dusk --roll Mara:check=7"
    group = Group.TIME
    page = OnPage("Dusk", "Night falls", Menu.ROAD)
    rolling = Rolling.TO_CATCH
    takes = ROLLING
    records = events.DuskFell


class Dawn(DeedCommand):
    """Open the next day, and make the saves of the ill."""

    kind = "dawn"
    example = "dawn"
    group = Group.TIME
    page = OnPage("Dawn", "Morning comes", Menu.ROAD)
    rolling = Rolling.TO_CATCH
    takes = ROLLING
    records = events.DawnBroke
    keep_camp: KeepCamp = False
    keep_own: KeepOwn = False

    def deeds(self) -> list[Deed]:
        return [events.DawnBroke()]

    @classmethod
    def from_deed(cls, deed: Deed) -> list[Self]:
        return [cls()]


class Day(Command):
    """Play whole days: travel once, then camp, dusk, rest and dawn each day."""

    kind = "day"
    example = "day 3 --miasma high --camp netting"
    group = Group.TIME
    page = OnPage("Several days", "Play several days at once", Menu.ROAD)
    rolling = Rolling.TO_CATCH
    takes = ROLLING
    days: Annotated[int, Argument("How many, up to 10,000.", "N")] = 1
    miasma: Annotated[str | None, Option("Travel there first.", "WHERE")] = None
    camp: Annotated[Measures, Option("Take this measure each day.", "MEASURE")] = ()
    rest: Annotated[bool, Option("Rest each night.")] = False
    fatigue: Annotated[int, Option("How much Fatigue each rest would lift.", "N")] = 0
    keep_camp: Annotated[bool, Option("Make --camp the whole camp, and keep it afterwards.")] = (
        False
    )
    keep_own: KeepOwn = False


class Wait(DeedCommand):
    """Let time pass, and settle every timer, dusk and dawn that falls due."""

    kind = "wait"
    example = "wait 3 rounds"
    group = Group.TIME
    page = OnPage("Let time pass", "Let some time pass", Menu.ROAD)
    rolling = Rolling.TO_CATCH
    records = events.Waited
    duration: Annotated[Several, Argument()]
    keep_camp: KeepCamp = False
    keep_own: KeepOwn = False

    @property
    def seconds(self) -> int:
        return seconds_in(" ".join(self.duration))

    def deeds(self) -> list[Deed]:
        return [events.Waited(seconds=self.seconds)]

    @classmethod
    def from_deed(cls, deed: Deed) -> list[Self]:
        assert isinstance(deed, events.Waited)
        return [cls(duration=tuple(notation.spoken(deed.seconds).split()))]


def checked_days(days: int) -> int:
    if not 1 <= days <= MOST_DAYS:
        problem = f"Cannot play {days:,} days at once."
        raise Refused(problem, f"Give 1 to {MOST_DAYS:,}.", field="days")
    return days


def seconds_in(text: str) -> int:
    """The seconds in a length of time, such as `8h`, `3 rounds` or `1 day 2 hours`."""
    hint: str = terminal_only("Write it as in `wait 8h`, `wait 3 rounds` or `wait 1 day 2 hours`.")
    between_parts = r"(?<=[a-zA-Z])(?<!\dd) *(?=\d)|(?<=d) +(?=\d)"
    try:
        parts = [notation.duration(part) for part in re.split(between_parts, text[:200])]
    except ValueError:
        raise Refused(f"{brief(text)} is not a length of time.", hint, field="duration") from None
    if any(part.amount.dice for part in parts):
        raise Refused("A wait has a fixed length, and is not rolled.", hint, field="duration")
    seconds = sum(part.amount.plus * part.unit for part in parts)
    if not 0 < seconds <= MOST_DAYS * DAY:
        hint = f"Give 1 second to {MOST_DAYS:,} days."
        raise Refused(f"Cannot wait {brief(text)}.", hint, field="duration")
    return seconds
