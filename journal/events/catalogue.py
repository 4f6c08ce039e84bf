"""The closed table of stored names. A stored row never chooses what to import."""

from pydantic import ValidationError

from journal.errors import Broken, Refused
from journal.events import deeds, outcomes, record
from journal.events.base import Deed, Event, Outcome
from journal.text import brief

TOPICS: dict[type[Event], str] = {
    member: f"{member.kind.replace(' ', '-')}.1"
    for module in (deeds, outcomes, record)
    for member in vars(module).values()
    if isinstance(member, type) and issubclass(member, Event) and "kind" in vars(member)
}
CLASSES = {topic: cls for cls, topic in TOPICS.items()}
DEED_TOPICS = {topic for topic, cls in CLASSES.items() if issubclass(cls, Deed)}
OUTCOME_TOPICS = tuple(topic for topic, cls in CLASSES.items() if issubclass(cls, Outcome))


def encode(event: Event) -> bytes:
    """Defaults are left out, so they are part of the file format."""
    try:
        return event.__pydantic_serializer__.to_json(event, exclude_defaults=True)
    except ValueError:
        raise Refused("Some of that text is not valid Unicode.", "Type it again.") from None


def decode(id: int, topic: str, state: bytes) -> Event:
    try:
        event: Event = CLASSES[topic].__pydantic_validator__.validate_json(state)
    except KeyError:
        problem = f"is of an unknown kind, {brief(topic)}: damaged, or made by a newer release"
        raise Broken(id, problem, "Upgrade Ague, or run `ague verify`.") from None
    except ValidationError:
        raise Broken(id, "is damaged and cannot be read") from None
    return event
