"""Questions about the record itself: the keys of sealed dice, and the next undo and redo."""

from journal.dice.slots import commitment
from journal.events.base import Deed
from journal.events.deeds import DawnBroke
from journal.events.record import KeyRevealed
from journal.sentences import say
from journal.shapes import RevealedKey, SealedDice, Undoable
from journal.store.index import Entry
from journal.store.lookup import deeds_of
from journal.text import stopped
from projections.view import View
from projections.wording import deeds, rolls

_MOST_CHECKED = 10


def sealed_dice(view: View) -> SealedDice:
    store, key = view.store, view.store.key()
    keys = map(store.key_event, reversed(store.index.key_ids()))
    told = next((one for one in keys if isinstance(one, KeyRevealed)), None)
    return SealedDice(
        commitment=commitment(key.made.secret) if key else None,
        phrase=key.made.phrase if key else "",
        revealed=_as_revealed(told) if told else None,
    )


def _as_revealed(key: KeyRevealed) -> RevealedKey:
    return RevealedKey(commitment=commitment(key.secret), secret=key.secret, phrase=key.phrase)


def undoable(view: View) -> Undoable:
    index = view.store.index
    last = index.entry()
    return Undoable(
        undo=next((_in_words(view, entry) for entry in index.standing_entries(1)), None),
        redo=next((_in_words(view, entry) for entry in index.redo_path()), None),
        passes_the_phrase=last is not None and last.purpose == "key",
    )


def _in_words(view: View, entry: Entry) -> str:
    said, day = deeds_of(view.store, entry), view.renumbered(entry.day, entry.entry)
    first = list(said.items())[:_MOST_CHECKED]
    is_secret = any(_tells_a_secret(view, id, day, deed) for id, deed in first)
    text = stopped(deeds.entry_sentence(list(said.values()), day, view.names))
    if len(said) > 1 and not any(isinstance(deed, DawnBroke) for deed in said.values()):
        text = say("{} deeds. {}", len(said), text)  # a page may have room only for the first
    return rolls.marked(text, {"secret": is_secret})


def _tells_a_secret(view: View, id: int, day: int, deed: Deed) -> bool:
    """Whether the players know nothing of it, or less, as when its source is hidden."""
    if view.is_secret(id, day, deed):
        return True
    theirs = view.player_filter.out_of_play.deed(deed, day)
    return deeds.sentence(theirs, view.names) != deeds.sentence(deed, view.names)
