"""The closed table of stored topics. A stored row never chooses what to import."""

from functools import cache
from typing import NamedTuple

from journal.events import deeds, outcomes, record
from journal.events.base import Event


class Meaning(NamedTuple):
    """What a topic holds: an event of this class, as it was at this version."""

    event_class: type[Event]
    version: int


def _topic(event_class: type[Event], version: int) -> str:
    return f"{event_class.kind.replace(' ', '-')}.{version}"


EVENT_CLASSES = [
    member
    for module in (deeds, outcomes, record)
    for member in vars(module).values()
    if isinstance(member, type) and issubclass(member, Event) and "kind" in vars(member)
]
TOPICS = {event_class: _topic(event_class, event_class.version) for event_class in EVENT_CLASSES}
"""The topic under which each event is written."""

MEANINGS = {
    _topic(event_class, version): Meaning(event_class, version)
    for event_class in EVENT_CLASSES
    for version in range(1, event_class.version + 1)
}
"""Every topic that any release has written."""


@cache
def topics_of(*bases: type[Event]) -> tuple[str, ...]:
    """The topics, old and new, of these events and their subclasses."""
    return tuple(t for t, meaning in MEANINGS.items() if issubclass(meaning.event_class, bases))
