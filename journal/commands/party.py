"""Commands for who is in the party, and what is on their sheets."""

from typing import Annotated

from pydantic import AfterValidator, Field

from journal.commands.base import Argument, DeedCommand, Option, Several, Trimmed, Who
from journal.events import deeds
from journal.events.base import Deed


def _stat_keys(stats: dict[str, int]) -> dict[str, int]:
    return {key.strip().lower().replace("-", "_"): value for key, value in stats.items()}


def _skill_names(skills: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(skill.strip().lower() for skill in skills)


Stats = Annotated[dict[str, int], Field(default_factory=dict), AfterValidator(_stat_keys)]
Skills = Annotated[Several, AfterValidator(_skill_names)]


class Add(DeedCommand):
    """Add a character. hp and pp set the maximum too."""

    kind = "add"
    example = "add Mara hp=8 pp=4 aspect=1 --skill heal"
    records = deeds.Added
    name: Annotated[Trimmed, Argument()]
    stats: Annotated[
        Stats, Argument("The sheet: hp, pp, level, and the stat that saves use.", "KEY=N")
    ]
    skill: Annotated[Skills, Option("A skill, such as heal. Repeatable.")] = ()

    def deeds(self) -> list[Deed]:
        """The character gets an ID once the deed has its place."""
        return [self.records.model_validate({**dict(self), "who": ""})]


class Set(DeedCommand):
    """Change a character's sheet."""

    kind = "set"
    example = "set Mara max_hp=10 level=2"
    records = deeds.SheetChanged
    who: Who
    stats: Annotated[Stats, Argument("The new values.", "KEY=N")]
    skill: Annotated[Skills, Option("A skill to add. Repeatable.")] = ()


class Rename(DeedCommand):
    """Rename a character. Their history follows them."""

    kind = "rename"
    example = 'rename Odo "Odo the Pale"'
    records = deeds.Renamed
    who: Who
    new: Annotated[Trimmed, Argument()]


class Join(DeedCommand):
    """Bring a character back to the party, and into its Miasma."""

    kind = "join"
    example = "join Odo"
    records = deeds.Joined
    who: Who


class Leave(DeedCommand):
    """Take a character out of the campaign until they join. Their bouts are closed."""

    kind = "leave"
    example = "leave Odo"
    records = deeds.Left
    who: Who
