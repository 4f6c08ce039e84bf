"""All that comes from outside a command, and what the command remembers between its attempts."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from journal.commands.base import Options
from journal.dice.sources import Thrower
from journal.files.sheets import RollSheet
from journal.play.given_faces import GivenFaces
from journal.shapes import Progress
from journal.store.file import Migrate
from journal.store.folding import NextPage, ProjectionsFor
from journal.store.stream import Clock

T = TypeVar("T")


class Surroundings(NamedTuple):
    path: Path
    projections_for: ProjectionsFor
    next_page: NextPage
    migrate: Migrate
    die: Thrower
    now: Clock
    progress: Progress | None


class Start(NamedTuple):
    """How the campaign stood when the command first tried."""

    head: int
    entry: int
    clock: int


@dataclass
class CommandContext:
    """No prompt holds the lock, so a command that has to ask is tried several times."""

    surroundings: Surroundings
    options: Options
    corrects: bool = False
    start: Start | None = None
    play_on: dict[int, bool] | None = None  # the answers so far, by step. None with nobody to ask
    _loaded: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, load: Callable[[], T]) -> T:
        """A file is read only once, since it may be standard input."""
        if key not in self._loaded:
            self._loaded[key] = load()
        loaded: T = self._loaded[key]
        return loaded

    def given_faces(self, options: Options, outer: GivenFaces | None = None) -> GivenFaces:
        sheet = None
        if path := options.rolls:
            sheet = self.once(("sheet", path), lambda: RollSheet(path))
            if outer is None:
                sheet.used.clear()
        return GivenFaces(options.roll, sheet, options.assume, outer)
