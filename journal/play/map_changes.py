"""Hexes that are on the map already: what they keep, and what to say of them."""

from collections.abc import Iterator
from shlex import quote

from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from journal.events.deeds import Mapped
from journal.names import hex_key
from journal.rules.in_force import Rules
from journal.sentences import ByInterface, CommandName, Person, Sentence, say
from journal.text import counted, listed, spaced

_MOST_CHANGES_TOLD = 10


class TravelOffer(Sentence):
    """The terminal is told how to move those in a changed hex. A page asks its `question`.

    `who` is empty for the party.
    """

    question: str
    hex: str
    who: list[str]


def with_names_kept(deed: Mapped, rules: Rules) -> Mapped:
    """The deed, with each known hex spelt as before, and its old name where it gives none."""
    hexes = []
    for hex, where, name in deed.hexes:
        spelt, _, old_name = rules.hexes.get(hex_key(hex), (hex, where, None))
        hexes.append((spelt, where, name or old_name))
    return Mapped(hexes=tuple(hexes))


def remarks_on(deed: Mapped, rules: Rules, then: GameState) -> Iterator[str]:
    """What is added and what changes, and how to bring the change to those who are there."""
    known = [
        (rules.hexes[key], new) for new in deed.hexes if (key := hex_key(new[0])) in rules.hexes
    ]
    changed = [(old, new) for old, new in known if old[1:] != new[1:]]
    if len(deed.hexes) > 1 and rules.hexes:
        counts = {
            "new": len(deed.hexes) - len(known),
            "changed": len(changed),
            "as before": len(known) - len(changed),
        }
        said = (f"{n:,} {'is' if n == 1 else 'are'} {what}" for what, n in counts.items() if n)
        yield f"Of the {len(deed.hexes):,} hexes, {listed(said)}."
    for old, new in changed[:_MOST_CHANGES_TOLD]:
        yield f"That changes hex {old[0]} from {_in_words(*old[1:])} to {_in_words(*new[1:])}."
    if (untold := len(changed) - _MOST_CHANGES_TOLD) > 0:
        yield f"It changes {counted(untold, 'more hex', 'more hexes')}."
    for (hex, _, old_name), (_, where, _) in changed:
        place, miasma = old_name or f"hex {hex}", rules.miasma(where)
        behind = [who for who in _those_in(hex, then) if then.where_is(who).miasma != miasma]
        if any(who.with_party for who in behind):
            yield _offer([], hex, place, miasma)
        if apart := [who.name for who in behind if not who.with_party]:
            yield _offer(apart, hex, place, miasma)


def _in_words(where: str, name: str | None) -> str:
    return f"{where} ({name})" if name else where


def _those_in(hex: str, state: GameState) -> Iterator[Character]:
    for who in state.playing():
        if (where := state.last_travel_of(who)) and hex_key(where) == hex_key(hex):
            yield who


def _offer(who: list[str], hex: str, place: str, miasma: str) -> TravelOffer:
    people, verb = listed(map(Person, who)) or "The party", "are" if len(who) > 1 else "is"
    air = "no Miasma" if miasma == "none" else f"{spaced(miasma)} Miasma"
    stale = say("{} {} in {}, and the old Miasma still holds for them.", people, verb, place)
    travel = CommandName("travel", quote(hex) + "".join(f" --who {quote(name)}" for name in who))
    advice = say("{} To give them {} from now on, use {}.", stale, air, travel)
    offer = TravelOffer(advice)
    offer.parts, offer.hex, offer.who = (ByInterface(advice),), hex, who
    offer.question = say("{} Should they have {} from now on?", stale, air)
    return offer
