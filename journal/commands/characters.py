"""Commands about characters: their sheets, hurts and diseases, and the care that they get."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from journal.commands.base import (
    Argument,
    DeedCommand,
    Group,
    Menu,
    OnPage,
    Option,
    Rolling,
    Several,
    Trimmed,
    Who,
)
from journal.commands.time import KeepOwn
from journal.errors import Misused
from journal.events import deeds
from journal.events.base import Deed
from journal.sentences import OptionName, say
from journal.text import brief, slug

_SIGNS = {"+": 1, "-": -1}


def _stat_key(typed: str) -> str:
    """A stat's name as it is stored. A `-` at the end stays, since `herbs-=1` adjusts."""
    return re.sub("-(?!$)", "_", typed.strip().lower())


def _stat_keys(stats: dict[str, int]) -> dict[str, int]:
    return {_stat_key(key): value for key, value in stats.items()}


def _skill_names(skills: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(skill.strip().lower() for skill in skills)


StatKey = Annotated[str, AfterValidator(_stat_key)]
Stats = Annotated[dict[str, int], Field(default_factory=dict), AfterValidator(_stat_keys)]
Skills = Annotated[Several, AfterValidator(_skill_names)]


Everyone = Annotated[
    Several, Argument("One or more, or the word party.", "NAME"), Field(min_length=1)
]


class ForEach(DeedCommand):
    """A command that records its deed for each of several characters."""

    who: Annotated[Several, Argument(metavar="NAME"), Field(min_length=1)]

    def deeds(self) -> list[Deed]:
        return [self.records.model_validate({**dict(self), "who": who}) for who in self.who]


class Add(DeedCommand):
    """Add a character. hp, pp and mp set the maximum too."""

    kind = "add"
    example = "add Mara hp=8 pp=4 aspect=1 --skill heal"
    group = Group.PARTY
    page = OnPage("Add a character", "A new character", Menu.SHEET)
    records = deeds.Added
    name: Annotated[Trimmed, Argument()]
    stats: Annotated[
        Stats, Argument("The sheet: hp, pp, level, and the stat that saves use.", "KEY=N")
    ]
    skill: Annotated[Skills, Option("A skill, such as heal.")] = ()

    def deeds(self) -> list[Deed]:
        """The deed, with `who` empty: the character gets an ID once the deed has its place."""
        for key in self.stats:
            if key[-1:] in _SIGNS:
                problem = f"A new character has nothing for {brief(key + '=')} to adjust."
                raise Misused(problem, self.usage(), field="stats")
        return [self.records.model_validate({**dict(self), "who": ""})]


class Set(DeedCommand):
    """Change a character's sheet. KEY=N sets a stat, and KEY+=N or KEY-=N adjusts it."""

    kind = "set"
    example = "set Mara max_hp=10 level=2"
    group = Group.PARTY
    page = OnPage("Edit the sheet", "Edit a character's sheet", Menu.SHEET)
    records = deeds.SheetChanged
    who: Who
    stats: Annotated[Stats, Argument("The new values.", "KEY=N")]
    skill: Annotated[Skills, Option("A skill to add.")] = ()
    drop_skill: Annotated[Skills, Option("A skill to take away.", "SKILL")] = ()
    short: Annotated[Trimmed | None, Option("A short name, for the chronicle.", "TEXT")] = None

    def deeds(self) -> list[Deed]:
        stats: dict[str, int] = {}
        adjust: dict[str, int] = {}
        for key, value in self.stats.items():
            if sign := _SIGNS.get(key[-1:]):
                adjust[key[:-1]] = adjust.get(key[:-1], 0) + sign * value
            else:
                stats[key] = value
        return [self.records.model_validate({**dict(self), "stats": stats, "adjust": adjust})]

    @classmethod
    def from_deed(cls, deed: Deed) -> list[Self]:
        assert isinstance(deed, deeds.SheetChanged)
        adjust = {stat + ("-" if by < 0 else "+"): abs(by) for stat, by in deed.adjust.items()}
        [command] = super().from_deed(deed)
        return [command.model_copy(update={"stats": command.stats | adjust})]


class Rename(DeedCommand):
    """Rename a character. Their history follows them."""

    kind = "rename"
    example = 'rename Odo "Odo the Pale"'
    group = Group.PARTY
    page = OnPage("Change the name", "Give a character a new name", Menu.SHEET)
    rolling = Rolling.NEVER
    records = deeds.Renamed
    who: Who
    new: Annotated[Trimmed, Argument()]


class Join(ForEach):
    """Bring characters back to the party, its Miasma and its camp."""

    kind = "join"
    example = "join Odo"
    group = Group.PARTY
    page = OnPage("Rejoin", "Back with the party", Menu.SHEET)
    records = deeds.Joined
    keep_own: KeepOwn = False


class Leave(ForEach):
    """Take characters out of the campaign. Time stands still for them until they join."""

    kind = "leave"
    example = "leave Odo"
    group = Group.PARTY
    page = OnPage("Away from the game", "Someone is away from the game", Menu.SHEET)
    records = deeds.Left
    for_good: Annotated[bool, Option("Close their bouts instead.")] = False


class Damage(ForEach):
    """Record damage. In a Miasma it calls for a wound save, before a rest or else at dusk."""

    kind = "damage"
    example = 'damage Mara 3 --cause "a crocodile"'
    group = Group.CARE
    page = OnPage("Damage", "Someone is hurt", Menu.HURT)
    rolling = Rolling.AS_PLAYED
    records = deeds.Damaged
    who: Everyone
    amount: Annotated[int, Argument()]
    cause: Annotated[str | None, Option("What dealt it, for the chronicle.", "TEXT")] = None


class Heal(DeedCommand):
    """Restore HP. It never cures."""

    kind = "heal"
    example = "heal Mara 2 --magic"
    group = Group.CARE
    page = OnPage("Heal", "Restore lost HP", Menu.HURT)
    records = deeds.Healed
    who: Who
    amount: Annotated[int, Argument()]
    magic: Annotated[bool, Option("It is magical, and so works from stage 3 of a fever.")] = False


class Dress(DeedCommand):
    """Dress one wound, or all that can be dressed."""

    kind = "dress"
    example = "dress Mara --by Odo"
    group = Group.CARE
    page = OnPage("Dress", "Bind up a hurt", Menu.HURT)
    records = deeds.Dressed
    who: Who
    label: Annotated[str | None, Argument()] = None
    by: Annotated[str | None, Option("The healer, who must have the skill heal.", "NAME")] = None


class RecordWound(DeedCommand):
    """Record a lasting wound: minor, moderate or major."""

    kind = "wound"
    example = "wound Mara arm moderate"
    group = Group.CARE
    page = OnPage("Lasting wound", "Record a lasting wound", Menu.HURT)
    records = deeds.Wounded
    who: Who
    label: Annotated[Trimmed, Argument()]
    severity: Annotated[Literal["minor", "moderate", "major"], Argument()]


class Mend(DeedCommand):
    """Remove a wound that is not infected."""

    kind = "mend"
    example = "mend Mara arm"
    group = Group.CARE
    page = OnPage("Wound has mended", "A wound has mended", Menu.HURT)
    records = deeds.Mended
    who: Who
    label: Annotated[str, Argument()]


class Boost(DeedCommand):
    """Add to a character's next save of one roll. Unused, it is gone after the next dawn."""

    kind = "boost"
    example = "boost Mara morning 2 --pp"
    group = Group.CARE
    page = OnPage("Help a save", "Help a coming save", Menu.HURT)
    records = deeds.Boosted
    who: Who
    save: Annotated[str, Argument("The roll, such as check, morning or course/rashes.", "ROLL")]
    amount: Annotated[int, Argument()] = 0
    pp: Annotated[bool, Option("It costs as many PP.")] = False
    advantage: Annotated[bool, Option("Roll two dice and keep the better.")] = False
    disadvantage: Annotated[bool, Option("Roll two dice and keep the worse.")] = False


def _disease_name(typed: str) -> str:
    """The name as a slug, unless it has underscores, which a rulebook's name may keep."""
    return typed if "_" in typed else slug(typed)


DiseaseName = Annotated[str, AfterValidator(_disease_name)]
Disease = Annotated[DiseaseName, Argument()]
AnyDisease = Annotated[DiseaseName | None, Argument()]
InfectedWound = Annotated[str | None, Option("Which infected wound.", "LABEL")]
Secret = Annotated[bool, Option("Keep it from the players until you reveal it.")]


class Expose(ForEach):
    """Expose characters to a disease, and make the saves against catching it."""

    kind = "expose"
    example = "expose Odo rashes --from Mara"
    group = Group.DISEASE
    page = OnPage("Expose to a disease", "Someone meets a disease", Menu.ILLNESS)
    rolling = Rolling.TO_CATCH
    records = deeds.Exposed
    who: Everyone
    disease: Disease
    from_: Annotated[str | None, Option("Who passed it on.", "NAME")] = None
    secret: Secret = False
    advantage: Annotated[bool, Option("Roll two dice and keep the better.")] = False
    disadvantage: Annotated[bool, Option("Roll two dice and keep the worse.")] = False


class Dose(DeedCommand):
    """Give a medicinal. Against fever it helps the next Morning Save."""

    kind = "dose"
    example = "dose Mara --by Odo --using herbs"
    group = Group.DISEASE
    page = OnPage("Dose", "Give a medicinal", Menu.ILLNESS)
    records = deeds.Dosed
    who: Who
    disease: AnyDisease = None
    wound: InfectedWound = None
    by: Annotated[str | None, Option("Who gives it.", "NAME")] = None
    using: Annotated[
        StatKey | None, Option("Spend 1 of this stat: the giver's, or else the patient's.", "STAT")
    ] = None


class Bless(DeedCommand):
    """End a bout by a blessing, with no roll."""

    kind = "bless"
    example = "bless Mara --by Odo --pp 2"
    group = Group.DISEASE
    page = OnPage("Bless", "A blessing ends the bout", Menu.ILLNESS)
    records = deeds.Blessed
    who: Who
    disease: AnyDisease = None
    by: Annotated[str | None, Option("The cleric, who must have the skill cleric.", "NAME")] = None
    pp: Annotated[int | None, Option("What it costs the cleric in PP.", "N")] = None
    mp: Annotated[int | None, Option("What it costs the cleric in MP.", "N")] = None

    def deeds(self) -> list[Deed]:
        if self.by is None and (self.pp, self.mp) != (None, None):
            hint = say("Name them with {}.", OptionName("by"))
            pool = "MP" if self.pp is None else "PP"
            raise Misused(f"It is the cleric who spends the {pool}.", hint, field="by")
        return super().deeds()


class Treat(DeedCommand):
    """Make a healer's check against a disease, once per save."""

    kind = "treat"
    example = "treat Mara reed-cough --by Odo"
    group = Group.DISEASE
    page = OnPage("Treat", "A healer tends the sick", Menu.ILLNESS)
    rolling = Rolling.AS_PLAYED
    records = deeds.Treated
    who: Who
    disease: Disease
    wound: InfectedWound = None
    by: Annotated[str | None, Option("The healer, whose stat is added.", "NAME")] = None
    bonus: Annotated[
        int | None, Option("What to add instead, for a healer outside the party.", "N")
    ] = None


class Recover(DeedCommand):
    """Start or stop a Recovery Project, which cures without a save."""

    kind = "recover"
    example = "recover Mara rashes --medicine 2"
    group = Group.DISEASE
    page = OnPage("Recovery Project", "Start or stop a Recovery Project", Menu.ILLNESS)
    records = deeds.Recovering
    who: Who
    disease: Disease
    wound: InfectedWound = None
    medicine: Annotated[
        int | None, Option("The Medicine spent: the stage, and at least 1.", "N")
    ] = None
    days: Annotated[
        int | None, Option("How long it takes. By default, the disease's interval.", "N")
    ] = None
    stop: Annotated[bool, Option("Abandon it.")] = False

    def deeds(self) -> list[Deed]:
        starts = self.medicine is not None
        if starts == self.stop or (self.stop and self.days):
            problem = say(
                "{} needs {} or {}.", self.named(), OptionName("medicine", "N"), OptionName("stop")
            )
            raise Misused(problem, "Give one of the two.", field="medicine")
        return super().deeds()


class Recuperate(DeedCommand):
    """Start or stop days of unbroken rest, which end in a save."""

    kind = "recuperate"
    example = "recuperate Mara"
    group = Group.DISEASE
    page = OnPage("Recuperate", "Start or stop a recuperation", Menu.ILLNESS)
    records = deeds.Recuperating
    who: Who
    disease: AnyDisease = None
    stop: Annotated[bool, Option("Break it off.")] = False


class Postpone(DeedCommand):
    """Put off a bout's next save."""

    kind = "postpone"
    example = "postpone Mara rashes 2"
    group = Group.DISEASE
    page = OnPage("Put off a save", "Put off the next save", Menu.ILLNESS)
    records = deeds.Postponed
    who: Who
    disease: Disease
    days: Annotated[int, Argument()]
    wound: InfectedWound = None


class Hide(DeedCommand):
    """Keep a bout from the players, from its start."""

    kind = "hide"
    example = "hide Odo rashes"
    group = Group.DISEASE
    page = OnPage("Make a bout secret", "Keep a bout from the players", Menu.ILLNESS)
    records = deeds.Hid
    who: Who
    disease: Disease


class Reveal(DeedCommand):
    """Tell the players all that was hidden about one character and disease."""

    kind = "reveal"
    example = "reveal Odo rashes"
    group = Group.DISEASE
    page = OnPage("Reveal a secret", "Tell the players a secret", Menu.ILLNESS)
    records = deeds.Revealed
    who: Who
    disease: Disease
