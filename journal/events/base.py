"""What all events share."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

Number = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Positive = Annotated[int, Field(ge=1, le=1_000_000)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(min_length=1, max_length=100_000)]


class Event(BaseModel):
    # A command meets few kinds of event, so each validator is built on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: ClassVar[str]

    def named(self) -> list[str]:
        """The characters whom it is about."""
        who = self.__dict__.get("who") or ()
        return [who] if isinstance(who, str) else list(who)

    def subject(self) -> str | None:
        """The character whom it is about, if there is just one."""
        named = self.named()
        return named[0] if len(named) == 1 else None


class Deed(Event):
    """What the table said. Its `kind` is the command, and its fields are that command's words."""

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """The same deed, with every character in it called something else."""
        changes = {
            field: rename(value) if isinstance(value, str) else tuple(map(rename, value))
            for field in ("who", "by", "from_")
            if (value := self.__dict__.get(field))
        }
        return self.model_copy(update=changes) if changes else self


class Outcome(Event):
    """What the rules made of the deed that it follows, with the results written in."""
