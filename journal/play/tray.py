"""Finds a face for each slot, in the order that leaves no room for fishing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.dice import notation, sources
from journal.dice.slots import (
    Call,
    Face,
    Slot,
    ordinal_of,
    read_face,
    with_ordinal,
    without_ordinal,
)
from journal.errors import Refused
from journal.events.record import Rolled
from journal.play.faces import Faces, Offer
from journal.rules.deciding import slot_of
from journal.shapes import Origin, Result
from journal.store.store import Store
from journal.text import folded, visible

Die = tuple[int, Rolled]


class Missing(NamedTuple):
    """A face that nobody has given.

    `first` is that character's first, so its modifiers are sure.
    """

    call: Call
    blank: Rolled
    first: bool


class Tray:
    def __init__(self, store: Store, faces: Faces, die: sources.Thrower, draws: bool) -> None:
        self._store, self._die = store, die
        self.faces, self.draws = faces, draws
        self._records, self._late = True, False
        self.missing: list[Missing] = []
        self.reused: list[Die] = []
        self.drawn: list[int] = []
        self.doubt: dict[str, tuple[int, str]] = {}
        self.forget()

    def forget(self) -> None:
        """Call after an undo or a correction, which frees dice of this very transaction."""
        self._days: dict[int, tuple[dict[Slot, Die], dict[tuple[Slot, int], Die]]] = {}
        self._last_day = self._store.index.query("SELECT max(day) FROM _dice").fetchone()[0] or 0
        self.key = self._store.key()

    @contextmanager
    def in_the_past(self, *, pretending: bool) -> Iterator[None]:
        """New faces are late. For a mistake let stand, none is drawn, recorded or missed."""
        before = self.draws, list(self.missing), dict(self.doubt)
        self.forget()
        self._late, self._records, self.draws = True, not pretending, self.draws and not pretending
        yield
        self._late, self._records = False, True
        if pretending:
            self.draws, self.missing, self.doubt = before

    def at(self, state: GameState, today: GameState, position: tuple[int, str]) -> None:
        self._state, self._today, self._position = state, today, position

    def face(self, call: Call, slot: Slot, attempt: int = 0) -> Face:
        recorded = self._recorded(slot, attempt) if slot.day <= self._last_day else None
        faces = self.faces
        if faces.any_typed and (offer := faces.typed(slot, self._names(slot.who))):
            return self._typed(call, slot, attempt, offer, recorded)
        if recorded:
            self.reused.append(recorded)
            return _face(*recorded)
        if (
            faces.sheet
            and not attempt
            and (offer := faces.sheet.offer(slot, self._names(slot.who)))
        ):
            return self._typed(call, slot, attempt, offer, None)
        if faces.assume_pass and call.catching and call.bands and not attempt:
            return self.record(with_face(self._die_for(call, slot, attempt), "success"))
        source = self._state.dice_of(slot.who)
        if source == "table" or not self.draws or slot.who in self.doubt:
            return self._guess(call, slot, attempt)
        return self._draw(call, slot, attempt, source == "sealed" and not call.secret)

    def record(self, die: Rolled) -> Face:
        return _face(self._store.append(die) if self._records else 0, die)

    def _typed(
        self, call: Call, slot: Slot, attempt: int, offer: Offer, recorded: Die | None
    ) -> Face:
        face = read_face(offer.face, call.die, call.bands, offer.where)
        if recorded and face in (recorded[1].face, recorded[1].reported):
            return _face(*recorded)
        if recorded and recorded[1].origin in ("journal", "sealed"):
            raise Refused(
                f"{offer.where}: the journal has rolled that die "
                f"already, and it showed {recorded[1].face}.",
                "Leave out that --roll. If the table agrees on a new attempt, use `ague reroll`.",
            )
        return self.record(with_face(self._die_for(call, slot, attempt), face))

    def _draw(self, call: Call, slot: Slot, attempt: int, sealed: bool) -> Face:
        if sealed and self.key:
            (key, made), text = self.key, sources.sealed_text(self._public(slot), attempt)
            value = sources.throw(slot.die, sources.sealed_die(made.secret, made.phrase, text))
            die = self._die_for(call, slot, attempt, value, "sealed")
            die = die.model_copy(update={"key": key, "sealed": text})
        elif sealed and not self._late:
            raise Refused(
                "The secret for sealed dice has been revealed.",
                "Make a new one with `ague dice sealed`.",
            )
        else:
            die = self._die_for(call, slot, attempt, sources.throw(slot.die, self._die), "journal")
        face = self.record(die)
        self.drawn.append(face.id)
        return face

    def _public(self, slot: Slot) -> Slot:
        """The slot as the players know it: its ordinal does not count secret rolls."""
        roll, ordinal = without_ordinal(slot.roll), ordinal_of(slot.roll)
        dice = (die for *_, die in self._store.dice(slot.day)) if ordinal > 1 else ()
        secret = {d.roll for d in dice if isinstance(d, Rolled) and d.secret and d.who == slot.who}
        public = [n for n in range(1, ordinal) if with_ordinal(roll, n) not in secret]
        return slot._replace(roll=with_ordinal(roll, len(public) + 1))

    def _guess(self, call: Call, slot: Slot, attempt: int) -> Face:
        """Carries on as if it passed, to find what else is missing.

        Nothing guessed is ever kept.
        """
        first = slot.who not in self.doubt
        since = self.doubt.setdefault(slot.who, self._position)
        if first or (since == self._position and call.stakes and slot.roll == call.roll):
            self.missing.append(
                Missing(call._replace(roll=slot.roll), self._die_for(call, slot, attempt), first)
            )
        passing = call.stakes and call.stakes.needs
        return Face(0, slot.roll, passing or notation.amount(slot.die).faces[-1], None, "guess")

    def _die_for(
        self,
        call: Call,
        slot: Slot,
        attempt: int,
        face: int | None = None,
        origin: Origin = "table",
    ) -> Rolled:
        return Rolled(
            day=slot.day,
            who=slot.who,
            roll=slot.roll,
            die=slot.die,
            face=face,
            origin=origin,
            attempt=attempt,
            chosen=attempt > 0,
            late=self._late,
            about=call.about,
            secret=call.secret,
        )

    def _names(self, who: str) -> list[str]:
        """Their name then and today, each also as an exported sheet spells it."""
        known = (state.characters.get(who) for state in (self._state, self._today))
        return [folded(as_in(who.name)) for who in known if who for as_in in (str, visible)]

    def _recorded(self, slot: Slot, attempt: int) -> Die | None:
        if slot.day not in self._days:
            self._days = {slot.day: self._load(slot.day)}
        current, attempts = self._days[slot.day]
        return attempts.get((slot, attempt)) if attempt else current.get(slot)

    def _load(self, day: int) -> tuple[dict[Slot, Die], dict[tuple[Slot, int], Die]]:
        current: dict[Slot, Die] = {}
        attempts: dict[tuple[Slot, int], Die] = {}
        dice: dict[int | None, Die] = {}
        for id, entry, event in self._store.dice(day):
            if isinstance(event, Rolled):
                dice[id] = attempts[slot_of(event), event.attempt] = (id, event)
                if not event.chosen:
                    current[slot_of(event)] = (id, event)
            elif event.new in dice and not event.let_stand and self._store.index.is_live(entry):
                current[slot_of(dice[event.new][1])] = dice[event.new]
        return current, attempts


def with_face(die: Rolled, face: int | Result) -> Rolled:
    """The same die, with a face or a result that somebody typed."""
    if isinstance(face, int):
        return die.model_copy(update={"face": face, "reported": None, "origin": "table"})
    return die.model_copy(update={"face": None, "reported": face, "origin": "reported"})


def _face(id: int, die: Rolled) -> Face:
    return Face(id, die.roll, die.face, die.reported, die.origin, die.late)
