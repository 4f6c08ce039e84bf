"""Where one transaction's entries are written, and what it has to tell."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from journal.aggregates.campaign import UNBEGUN, GameState
from journal.aggregates.steps import Step, position_last
from journal.errors import Refused
from journal.events.base import Deed
from journal.events.deeds import Added, DawnBroke
from journal.events.record import EntryKind
from journal.play.tray import Missing, Tray
from journal.rules.deciding import Referee
from journal.store import folding
from journal.store.file import REBUILD
from journal.store.folding import Views
from journal.store.store import Store
from journal.text import folded
from projections.players.veils import stamped
from projections.preview import Doubt, Pair

MOST_TOLD = 200


class Interrupted(Exception):
    """The work cannot go on until somebody answers. It is then done again from the start."""


@dataclass
class Amended:
    """A transaction's corrections, gathered so that they can be shown together."""

    before: GameState
    after: GameState
    let_stand: bool
    what: list[str] = field(default_factory=list)
    changed: dict[int, Pair] = field(default_factory=dict)
    missing: list[Missing] = field(default_factory=list)
    doubt: Doubt = field(default_factory=dict)
    by_engine: list[str] = field(default_factory=list)


@dataclass
class Telling:
    """What the report will say. Of many steps, it keeps the last, each with its states."""

    steps: deque[tuple[Step, GameState, GameState]] = field(
        default_factory=lambda: deque(maxlen=MOST_TOLD)
    )
    played: int = 0
    notices: list[str] = field(default_factory=list)
    amended: Amended | None = None
    commitment: str | None = None
    revealed: dict[str, str] | None = None
    seals: bool = False


class Desk:
    """`answers` is whether to go on after so many steps, and None with nobody to ask."""

    def __init__(self, store: Store, views: Views, tray: Tray) -> None:
        self.store, self.views, self.tray = store, views, tray
        self.state = store.present() if store.head else UNBEGUN
        self.basis = store.entry
        self.telling = Telling()
        self.answers: dict[int, bool] | None = None
        self.script_line = ""
        self.stale_from: int | None = None
        self._referee: Referee | None = None
        self._check_index()

    @contextmanager
    def entry(self, purpose: EntryKind = "play") -> Iterator[int]:
        with self.store.new_entry(purpose, self.state.day) as number:
            yield number
        if self.stale_from is not None:
            self.refold(self.stale_from)

    def carry_on(self) -> bool:
        """Whether the GM, who has seen all that is played so far, wants to go on."""
        if self.answers is not None and self.telling.played not in self.answers:
            raise Interrupted
        return self.answers is None or self.answers[self.telling.played]

    def play(self, deed: Deed) -> Step:
        """Decides a deed at the end of the order of play, and records it with its outcomes."""
        store, before = self.store, self.state
        referee = self._referee or self._seat_referee()
        deed = resolved(deed, before) if deed.__dict__ else deed
        id, entry = store.append(deed), store.entry + 1
        step = Step(
            id, before.day + (type(deed) is DawnBroke), position_last(id), entry, entry, deed
        )
        self.tray.at(before, before, (step.day, step.position))
        step, self.state = referee.judge(before, step)
        self.stop_for_faces()
        store.append_outcomes(step.outcomes)
        folding.project(store, self.views, before, step, self.state)
        self.telling.steps.append((step, before, self.state))
        self.telling.played += 1
        return step

    def stop_for_faces(self) -> None:
        if self.tray.missing and self.tray.draws:
            raise Interrupted

    def refold(self, day: int) -> None:
        """The past has changed from that day on."""
        self.state = folding.refold(self.store, self.views, day)
        self._referee = self.stale_from = None
        self.tray.forget()

    def finish(self) -> None:
        self.views.finish(self.state, self.store.rules_cache.rules(self.state), self.store.entry)
        self.store.snapshot(self.state)

    def _seat_referee(self) -> Referee:
        referee = self._referee = Referee(self.store.rules_cache, self.tray.face)
        for step in self.store.steps(self.state.day):
            referee.note(step)
        return referee

    def _check_index(self) -> None:
        last = self.store.index.entry()
        if last and last.last > self.store.head:
            raise Refused("The record has been cut short.", "Run `ague verify` to see where.")
        if self.store.head and last is None:
            raise Refused("The campaign's index is damaged.", REBUILD)


def resolved(deed: Deed, state: GameState, today: GameState | None = None) -> Deed:
    """The deed with ids for names. A name that is added again regains its id."""
    if isinstance(deed, Added):
        id = folded(deed.name)
        while id in state.characters:
            id += "~"
        return deed.model_copy(update={"who": id})

    def find(name: str) -> str:
        if today and any(folded(who.name) == folded(name) for who in today.characters.values()):
            return today.find(name)
        return state.find(name)

    return stamped(deed.renamed(find), state)
