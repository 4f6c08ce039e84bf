"""From the names in a command to the IDs in its deed."""

from journal.aggregates.campaign import GameState
from journal.aggregates.secrecy import stamped
from journal.events.base import Deed
from journal.events.deeds import Added, Turning
from journal.text import folded


def with_ids(deed: Deed, then: GameState, today: GameState | None = None) -> Deed:
    """The deed as it is recorded where the state is `then`. Today's names serve in the past too."""
    if isinstance(deed, Turning):
        return deed
    if isinstance(deed, Added):
        return deed.model_copy(update={"who": _new_id(deed.name, then)})

    def find(name: str) -> str:
        if today and any(folded(who.name) == folded(name) for who in today.characters.values()):
            return today.find(name)
        return then.find(name)

    return stamped(deed.renamed(find), then)


def _new_id(name: str, state: GameState) -> str:
    """A name that is added again after an undo regains its ID, and so its faces."""
    id = folded(name)
    while id in state.characters:
        id += "~"
    return id
