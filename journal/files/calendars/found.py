"""What the readers of calendar files share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, model_validator

from journal.calendars.schema import Calendar, Month


class FoundCalendar(NamedTuple):
    """`today` is the file's own current date, as an epoch or as text, if it has one.

    `week_is_free` says that the file names the weekdays, but ties none to a date.
    """

    calendar: Calendar
    today: int | str | None = None
    week_is_free: bool = False
    notices: Sequence[str] = ()


class Unsupported(Exception):
    """The file's dates depend on these features, which Ague does not have."""

    def __init__(self, features: list[str]) -> None:
        super().__init__(features)
        self.features = features


class Foreign(BaseModel):
    """The part of another program's file that bears on dates. All else in it is passed over."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        """These programs write null, or nothing, for a field that was left empty."""
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value not in (None, "")}


def told_apart(months: Iterable[Month]) -> tuple[Month, ...]:
    """A second month called Yule becomes `Yule 2`, so that each date can be typed."""
    seen = Counter[str]()
    renamed = []
    for month in months:
        seen[month.name.casefold()] += 1
        if (count := seen[month.name.casefold()]) > 1:
            month = month.model_copy(update={"name": f"{month.name} {count}"})
        renamed.append(month)
    return tuple(renamed)
