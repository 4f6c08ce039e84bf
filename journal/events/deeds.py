"""Deeds: what the table said happened. An empty `who` is the party."""

from typing import Annotated, Any, Literal

from pydantic import Field

from journal.calendars.calendar import Calendar
from journal.events.base import Count, Deed, Fields, Name, Number, Positive, Text

Stat = Annotated[str, Field(max_length=40, pattern=r"^[^\s=:0-9][^\s=:]*$")]
Label = Annotated[str, Field(max_length=200, pattern=r"^[^:#/]+$")]


class Began(Deed):
    kind = "new"
    title: Name
    day: Positive


class RulesAdopted(Deed):
    """Adopts a rulebook, stored with every default, so that no file or release can change it."""

    kind = "rules add"
    version = 2
    book: dict[str, Any]
    restages: bool = True  # running bouts take on what it says of their stages

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["book"]["camp"]["shared"] = False
        fields["restages"] = False


class RulesDropped(Deed):
    """Takes a rulebook out of use. Any whose place it took comes back."""

    kind = "rules drop"
    rulebook: Name


class OptionSet(Deed):
    kind = "rules set"
    option: Name
    value: bool | Number | Name


class Mapped(Deed):
    """Puts hexes on the map. Each row has the hex, its Miasma or terrain, and its name."""

    kind = "hex"
    hexes: tuple[tuple[Name, Name, Name | None], ...]


class CalendarSet(Deed):
    """Sets the calendar. The day on which this deed stands has the date at `epoch`."""

    kind = "calendar set"
    calendar: Calendar
    epoch: int


class DiceChosen(Deed):
    kind = "dice"
    source: Literal["journal", "table", "sealed"]
    who: tuple[str, ...] = ()


class SessionStarted(Deed):
    kind = "session start"
    title: Name | None = None


class SessionEnded(Deed):
    kind = "session end"


class Noted(Deed):
    kind = "note"
    text: Text
    who: tuple[str, ...] = ()
    secret: bool = False


class Turning(Deed):
    """A dusk or a dawn. What expires at it is an outcome, bar the kinds of mark that it `lifts`.

    A deed that `covers` for hidden bouts makes their cover saves.
    """

    lifts: tuple[str, ...] = ()
    covers: bool = True


class DuskFell(Turning):
    kind = "dusk"
    version = 2

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["lifts"] = ("camp", "damage", "dressed")
        fields["covers"] = False


class DawnBroke(Turning):
    """The next day opens. `day_id` is left out where it is just that day's number."""

    kind = "dawn"
    version = 2
    day_id: str | None = None

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["lifts"] = ("boost", "edge", "rested")
        fields["covers"] = False

    def id_of_day(self, number: int) -> str:
        """The ID of the day that it opens, given that day's number."""
        return self.day_id or str(number)


class Waited(Deed):
    """Time that passed short of the next dusk or dawn."""

    kind = "wait"
    seconds: Positive


class Travelled(Deed):
    kind = "travel"
    where: Name
    who: tuple[str, ...] = ()
    place: Name | None = None


class Camped(Deed):
    """Measures are taken against dusk. `without` takes back some from earlier in the day.

    For those whom it names, both become their own camp, and `as_party` ends such a choice.
    A deed of the party's holds for everyone in it, unless it is to `keep_own` camps as they are.
    """

    kind = "camp"
    measures: tuple[Name, ...] = ()
    who: tuple[str, ...] = ()
    without: tuple[Name, ...] = ()
    as_party: tuple[Name, ...] = ()
    keep_own: bool = False

    @property
    def choices(self) -> dict[str, bool | None]:
        """For each measure: whether it is taken, or None if that is left to the party."""
        return {
            **dict.fromkeys(self.as_party),
            **dict.fromkeys(self.measures, True),
            **dict.fromkeys(self.without, False),
        }


class Rested(Deed):
    kind = "rest"
    version = 2
    who: str | None = None
    fatigue: Count = 0
    covers: bool = True

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["covers"] = False


class Personal(Deed):
    who: str


class Added(Personal):
    kind = "add"
    name: Name
    stats: dict[Stat, Number] = Field(default_factory=dict)
    skill: tuple[Name, ...] = ()


class SheetChanged(Personal):
    """A sheet is edited. `adjust` adds to what is there, so it follows earlier corrections."""

    kind = "set"
    stats: dict[Stat, Number] = Field(default_factory=dict)
    adjust: dict[Stat, Number] = Field(default_factory=dict)
    short: Name | None = None  # what the chronicle may call them
    skill: tuple[Name, ...] = ()
    drop_skill: tuple[Name, ...] = ()


class Renamed(Personal):
    kind = "rename"
    new: Name


class Joined(Personal):
    """A character comes back, and shares the party's camp. They may `keep_own` choices about it."""

    kind = "join"
    keep_own: bool = False


class Left(Personal):
    """A character leaves. Time stands still for them, or with `for_good`, their bouts close."""

    kind = "leave"
    version = 2
    for_good: bool = False

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["for_good"] = True


class Damaged(Personal):
    kind = "damage"
    amount: Positive
    cause: Name | None = None


class Healed(Personal):
    kind = "heal"
    amount: Positive
    magic: bool = False


class Care(Personal):
    """A deed that someone (`by`) may do for the patient."""

    version = 2
    by: str | None = None
    needs_giver_at_hand: bool = True

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["needs_giver_at_hand"] = not fields.get("by")

    def costs(self) -> dict[str, int]:
        """What it takes from each of the giver's stats."""
        return {}


class Dressed(Care):
    kind = "dress"
    label: Label | None = None


class Wounded(Personal):
    kind = "wound"
    label: Label
    severity: Literal["minor", "moderate", "major"]


class Mended(Personal):
    kind = "mend"
    label: Label


class Boosted(Personal):
    kind = "boost"
    save: Name
    veiled: bool = False
    against: str | None = None  # the disease, for a running bout's save that does not name it
    amount: Number = 0
    pp: bool = False
    advantage: bool = False
    disadvantage: bool = False


class Killed(Personal):
    kind = "kill"
    why: Text


class Revived(Personal):
    kind = "revive"
    why: Text
    hp: Positive = 1


class Medical(Personal):
    """A deed about a bout, and so as secret as that bout. `veiled` says that it was hidden then."""

    disease: Name | None = None
    wound: Label | None = None
    veiled: bool = False  # of an exposure: that its source's bout was
    against: tuple[str, ...] = ()  # the diseases that it was for, if it names none


class Remedy(Medical, Care):
    """A deed about a bout, whose giver may pay for it."""

    def affected(self) -> list[str]:
        return self.involved()


class Dosed(Remedy):
    kind = "dose"
    using: Stat | None = None

    def costs(self) -> dict[str, int]:
        return {self.using: 1} if self.using else {}


class Blessed(Remedy):
    kind = "bless"
    pp: Count | None = None
    mp: Count | None = None

    def costs(self) -> dict[str, int]:
        return {pool: cost for pool, cost in (("pp", self.pp), ("mp", self.mp)) if cost}


class Treated(Medical, Care):
    kind = "treat"
    bonus: Number | None = None


class Exposed(Medical):
    kind = "expose"
    version = 2
    from_: str | None = None
    secret: bool = False
    advantage: bool = False
    disadvantage: bool = False
    covers: bool = True

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["covers"] = False


class Recovering(Medical):
    kind = "recover"
    medicine: Count | None = None
    days: Positive | None = None
    stop: bool = False


class Recuperating(Medical):
    kind = "recuperate"
    stop: bool = False


class Postponed(Medical):
    kind = "postpone"
    days: Positive


class InfectionRuled(Medical):
    """The GM rules an infection. With `covers`, a hidden bout of it comes to light."""

    kind = "infect"
    version = 2
    why: Text
    secret: bool = False
    since: Number | None = None  # the day on which it began, which may be before the first
    covers: bool = True

    @staticmethod
    def upcast_v1_v2(fields: Fields) -> None:
        fields["covers"] = False


class CureRuled(Medical):
    kind = "cure"
    why: Text


class StageRuled(Medical):
    kind = "stage"
    stage: Annotated[int, Field(ge=0, le=1000)]
    why: Text


class Hid(Medical):
    kind = "hide"


class Revealed(Medical):
    kind = "reveal"
    of_lapsed_hide: bool = False  # what is left of the bout is hidden, though no state says so


AnyDeed = (
    Began
    | RulesAdopted
    | RulesDropped
    | OptionSet
    | Mapped
    | CalendarSet
    | DiceChosen
    | SessionStarted
    | SessionEnded
    | Noted
    | DuskFell
    | DawnBroke
    | Waited
    | Travelled
    | Camped
    | Rested
    | Added
    | SheetChanged
    | Renamed
    | Joined
    | Left
    | Damaged
    | Healed
    | Dressed
    | Wounded
    | Mended
    | Boosted
    | Killed
    | Revived
    | Dosed
    | Blessed
    | Treated
    | Exposed
    | Recovering
    | Recuperating
    | Postponed
    | InfectionRuled
    | CureRuled
    | StageRuled
    | Hid
    | Revealed
)
"""Every deed that a command records. mypy checks that each has its rule and its sentence."""

PASSING_TIME = (DuskFell, DawnBroke, Waited)
OVERRULINGS = (InfectionRuled, CureRuled, StageRuled, Killed, Revived)
