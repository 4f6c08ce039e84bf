"""A session's end, with its page of the players' receipt, and the keys of sealed dice.

Both stand outside the order of play, so that undo can neither revive a key nor tear out a page.
"""

from os import urandom

from journal.commands.table import ChooseDice, EndSession, Phrase, StartSession
from journal.dice.phrases import plain_phrase
from journal.dice.slots import commitment
from journal.errors import Refused
from journal.events.record import KeyMade, KeyRevealed
from journal.play.results import PhraseAdded, PhraseMissing
from journal.play.unit_of_work import UnitOfWork
from journal.sentences import CommandName, say
from journal.store import lookup
from journal.store.store import Key


def start_session(work: UnitOfWork, command: StartSession) -> None:
    work.play_entry(command.deeds())
    if (key := work.resolver.key) and not key.made.phrase:
        work.result.notices.append(PhraseMissing())


def end_session(work: UnitOfWork, command: EndSession) -> None:
    with work.entry():
        work.play(*command.deeds())
        _renew_key(work)
        if work.faces.may_draw:  # or else this work will be taken back
            for event in work.context.surroundings.next_page(work.store, work.state):
                work.store.append(event)
    if not work.dry:
        work.result.seal = lookup.last_seal(work.store)


def choose_dice(work: UnitOfWork, command: ChooseDice) -> None:
    with work.entry():
        work.play(*command.deeds())
        if command.source == "sealed":
            _renew_key(work)


def add_phrase(work: UnitOfWork, command: Phrase) -> None:
    key = work.resolver.key
    hint = "Give the players' words once, all together, after each new commitment."
    if key is None:
        raise Refused(
            "No sealed dice are in use.", say("Start them with {}.", CommandName("dice", "sealed"))
        )
    if key.made.phrase:
        raise Refused("This secret has its phrase already.", hint)
    phrase = plain_phrase(command.text)
    with work.entry("key"):
        _use(work, KeyMade(secret=key.made.secret, phrase=phrase))
    work.result.notices.append(PhraseAdded(phrase))


def _renew_key(work: UnitOfWork) -> None:
    """Reveals the secret in use, and commits to a fresh one if anyone rolls sealed dice."""
    # Nothing is told of work that will be taken back, since the old secret then stays in use.
    is_for_good = work.faces.may_draw
    if key := work.resolver.key:
        revealed = KeyRevealed(secret=key.made.secret, phrase=key.made.phrase)
        work.store.append(revealed)
        work.resolver.key = None
        work.result.revealed = revealed if is_for_good else None
    if "sealed" in (work.state.dice, *(who.dice for who in work.state.characters.values())):
        made = KeyMade(secret=urandom(32).hex())
        _use(work, made)
        work.result.commitment = commitment(made.secret) if is_for_good else None


def _use(work: UnitOfWork, made: KeyMade) -> None:
    work.resolver.key = Key(work.store.append(made), made)
