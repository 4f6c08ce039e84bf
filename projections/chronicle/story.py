"""The order of play as a story: chapters, passages, a cast and footnotes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step
from journal.events import deeds as d
from journal.events import outcomes as o
from journal.events.record import Corrected
from journal.text import counted
from projections.chronicle import prose
from projections.chronicle.chart import Tracks
from projections.wording import deeds, outcomes, party, rolls

Walk = Iterable[tuple[Step, GameState]]


@dataclass
class Block:
    kind: Literal["prose", "note", "secret"]
    text: str


@dataclass
class Passage:
    first: int
    last: int
    blocks: list[Block] = field(default_factory=list)
    footnotes: list[int] = field(default_factory=list)
    lost: Counter[str] = field(default_factory=Counter)
    state: GameState | None = None

    @property
    def opening(self) -> Block | None:
        """The block that runs on from the heading, if the first is fit to."""
        first = self.blocks[0] if self.blocks else None
        return first if first and first.kind != "secret" and "\n" not in first.text else None

    @property
    def heading(self) -> str:
        return _days(self.first, self.last)


class RollRow(NamedTuple):
    day: int
    character: str
    roll: str
    reckoning: str
    verdict: str


@dataclass
class Chapter:
    session: int | None
    title: str
    passages: list[Passage] = field(default_factory=list)
    rolls: list[RollRow] = field(default_factory=list)

    @property
    def days(self) -> str:
        return _days(self.passages[0].first, self.passages[-1].last)

    @property
    def footnotes(self) -> list[int]:
        return [number for passage in self.passages for number in passage.footnotes]


class Member(NamedTuple):
    id: str
    name: str
    standing: str
    bouts: list[str]
    max_hp: int


@dataclass
class Story:
    title: str
    seal: str
    only: str | None
    secrets: bool = False
    chapters: list[Chapter] = field(default_factory=list)
    cast: list[Member] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)
    tracks: Tracks = field(default_factory=Tracks)
    summary: str = ""


def tell(walk: Walk, present: GameState, only: str | None, seal: str, players: bool) -> Story:
    title = f"{present.title}: {present.characters[only].name}" if only else present.title
    builder = _StoryBuilder(Story(title, seal, only), present)
    for step, after in walk:
        builder.story.tracks.add(step, after)
        if step.state == "standing":
            builder.add(step, after)
            builder.story.secrets = builder.story.secrets or (
                not players and _is_secret(step, present)
            )
    return builder.finished()


def holds_secrets(walk: Walk, present: GameState) -> bool:
    return any(_is_secret(step, present) for step, _ in walk)


def _is_secret(step: Step, present: GameState) -> bool:
    """Errs toward yes: while anyone has a secret, any day may show it."""
    if isinstance(step.deed, d.Noted | Corrected) and step.deed.secret:
        return True
    return any(who.secrets or who.dying for who in present.characters.values()) or any(
        isinstance(event, o.BeganDying) for event in step.outcomes
    )


class _StoryBuilder:
    def __init__(self, story: Story, present: GameState) -> None:
        self.story, self.names, self.only = story, present.names, story.only
        self._state: GameState | None = None
        self._arriving: list[str] = []
        self._bouts: dict[str, list[str]] = {}
        self._peaks: dict[tuple[str, str], int] = {}
        self._count = Counter[str]()

    def add(self, step: Step, after: GameState) -> None:
        deed, story = step.deed, self.story
        if not isinstance(deed, d.Added | d.SheetChanged):
            self._announce_arrivals()
        passage = self._passage(step, after)
        concerns = self.only is None or not deed.named() or self.only in deed.named()
        if isinstance(deed, d.Added):
            self._arriving += [deed.name] * concerns
        elif isinstance(deed, d.Noted):
            passage.blocks += [Block("secret" if deed.secret else "note", deed.text)] * concerns
        elif isinstance(deed, Corrected):
            story.footnotes += [deeds.sentence(deed, self.names)] * concerns
            passage.footnotes += [len(story.footnotes)] * concerns
        else:
            self._write(" ".join(prose.sentences(step, after, self.names, self.only)))
        for day, event in step.dated():
            if isinstance(event, o.CharacterOutcome) and self.only in (None, event.who):
                self._note(
                    day, event, passage, isinstance(deed, d.DuskFell | d.DawnBroke | d.Waited)
                )
        passage.state = self._state = after

    def finished(self) -> Story:
        story, state = self.story, self._state
        self._announce_arrivals()
        story.tracks.closed()
        for chapter in story.chapters:
            chapter.passages = self._folded(chapter.passages)
        story.chapters = [
            c
            for c in story.chapters
            if c.session
            or c.rolls
            or len(story.chapters) == 1
            or any(p.blocks or p.footnotes for p in c.passages)
        ]
        for who in state.characters.values() if state else ():
            if state and self.only in (None, who.id):
                running = [f"{party.ailment(b.key)}, since day {b.began}" for b in who.bouts]
                bouts = self._bouts.get(who.id, []) + running
                story.cast.append(
                    Member(
                        who.id,
                        self.names[who.id],
                        outcomes.standing(who),
                        bouts,
                        who.stats.get("max_hp", 0),
                    )
                )
        figures = {
            "day": len(story.tracks.air),
            "roll": self._count["roll"],
            "bout": self._count["infected"],
            "death": self._count["died"],
        }
        story.summary = ", ".join(counted(n, noun) for noun, n in figures.items() if n)
        return story

    def _passage(self, step: Step, after: GameState) -> Passage:
        """Play between sessions stays with the chapter before it."""
        chapters = self.story.chapters
        if isinstance(step.deed, d.SessionStarted):
            title = f"Session {after.session}" + (f": {step.deed.title}" if step.deed.title else "")
            prelude = (
                chapters.pop()
                if len(chapters) == 1 and not chapters[0].session and not chapters[0].rolls
                else None
            )
            chapters.append(Chapter(after.session, title, prelude.passages if prelude else []))
        elif not chapters:
            chapters.append(
                Chapter(
                    step.session(after),
                    f"Session {after.session}" if after.in_session else "The road",
                )
            )
        passages = chapters[-1].passages
        if not passages or passages[-1].last != step.day:
            passages.append(Passage(step.day, step.day))
        return passages[-1]

    def _write(self, text: str) -> None:
        blocks = self.story.chapters[-1].passages[-1].blocks
        if text and blocks and blocks[-1].kind == "prose":
            blocks[-1].text += f" {text}"
        elif text:
            blocks.append(Block("prose", text))

    def _announce_arrivals(self) -> None:
        if self._arriving and self._state:
            self._write(
                prose.arrivals(self._arriving, len(self._state.characters) == len(self._arriving))
            )
        self._arriving = []

    def _note(self, day: int, event: o.CharacterOutcome, passage: Passage, by_time: bool) -> None:
        key = (event.who, event.bout or "")
        self._count["roll" if isinstance(event, o.Read) else event.kind] += 1
        if isinstance(event, o.Read):
            roll = outcomes.as_roll(event, self.names)
            row = RollRow(
                event.day, roll["character"], event.roll, rolls.reckoning(roll), rolls.verdict(roll)
            )
            self.story.chapters[-1].rolls.append(row)
        elif isinstance(event, o.Staged):
            self._peaks[key] = max(event.stage, event.was, self._peaks.get(key, 0))
        elif isinstance(event, o.Adjusted) and by_time and event.stat == "hp":
            passage.lost[self.names[event.who]] += event.before - event.after
        elif isinstance(event, o.Ended):
            worst = f", at worst stage {peak}" if (peak := self._peaks.pop(key, 0)) else ""
            span = _days(day - event.days, day).lower()
            self._bouts.setdefault(event.who, []).append(
                f"{party.ailment(event.bout)}, {span}{worst}: {party.ENDINGS[event.by]}"
            )

    def _folded(self, passages: list[Passage]) -> list[Passage]:
        """Runs of days with nothing to tell become one sentence.

        Today is not over, so it is left.
        """
        folded: list[Passage] = []
        for passage in passages:
            if folded and not passage.blocks and not folded[-1].blocks:
                run = folded[-1]
                run.last, run.state = passage.last, passage.state
                run.footnotes += passage.footnotes
                run.lost += passage.lost
            else:
                folded.append(passage)
        for run in folded:
            days = run.last - run.first + (run is not folded[-1])
            if not run.blocks and run.state and days:
                ill = [
                    self.names[w.id]
                    for w in run.state.playing()
                    if w.condition != "well" and self.only in (None, w.id)
                ]
                run.last = run.first + days - 1
                run.blocks.append(Block("prose", prose.quiet(days, run.state, ill, +run.lost)))
        return [run for run in folded if run.blocks or run.footnotes] or folded


def _days(first: int, last: int) -> str:
    return f"Day {first}" if first == last else f"Days {first} to {last}"
