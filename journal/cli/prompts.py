"""Questions for a GM at a terminal. They go to standard error, so output can still be piped."""

import sys

from journal.cli import previews, reports, terminal
from journal.errors import Refused, UnknownTerrain
from journal.shapes import Due, Preview, Scene
from journal.text import counted, listed, visible
from projections.wording import rolls
from projections.wording.rolls import TURNINGS


class Terminal:
    def __init__(self, in_detail: bool) -> None:
        self._in_detail = in_detail
        self._keeps_going = False
        self.previewed: Preview | None = None

    def tell(self, scenes: list[Scene]) -> None:
        reports.scenes(
            [scene for scene in scenes if scene["lines"] or scene["deed"] not in TURNINGS]
        )

    def face(self, due: Due, problem: str | None) -> str:
        if problem:
            terminal.say(problem, "bad", to=sys.stderr)
        stakes = ", ".join(filter(None, (rolls.asked(due), rolls.prospect(due))))
        question = f"Day {due['day']}, {due['character']}, {due['roll']} ({stakes}):"
        return ask(
            rolls.marked(question, due),
            "The faces typed so far are kept: repeat the command to go on.",
        )

    def confirm(self, preview: Preview) -> bool:
        previews.preview(preview, self._in_detail)
        self.previewed = preview
        question = "Make this correction?"
        if preview["let_stand"]:
            question = "Record it, and leave the game as played?"
        while (
            answer := choose(f"{question} (d for details) [y/N]", "no", "yes", "details")
        ) == "details":
            previews.detail(preview)
        return answer == "yes"

    def carry_on(self) -> bool:
        if self._keeps_going:
            return True
        answer = choose("Someone is worse. Go on? [Y]es, [n]o, [a]ll the way:", "yes", "no", "all")
        self._keeps_going = answer == "all"
        return answer != "no"


def miasmas_for(unknown: UnknownTerrain) -> list[str]:
    """Asks about each terrain once, and gives the answers as `WORD=MIASMA`."""
    choices = listed(unknown.miasmas, "or")
    terminal.say(unknown.message, to=sys.stderr)
    terminal.say(f"Give each its Miasma: {choices}. `all none` answers the rest.", to=sys.stderr)
    answers: list[str] = []
    for word, count in unknown.terrains.items():
        fitting: list[str] = []
        while len(fitting) != 1:
            typed = ask(f"{word} ({counted(count, 'hex', 'hexes')}):").lower()
            answer = typed.removeprefix("all ").strip()
            fitting = [name for name in unknown.miasmas if answer and name.startswith(answer)]
            fitting = [answer] if answer in fitting else fitting
            if len(fitting) != 1:
                terminal.say(f"Answer {choices}.", "bad", to=sys.stderr)
        if typed.startswith("all "):
            return [*answers, f"*={fitting[0]}"]
        answers.append(f"{word}={fitting[0]}")
    return answers


def choose(question: str, *choices: str) -> str:
    """Asks until the answer starts one of the choices. An empty one is the first."""
    while True:
        answer = ask(question).lower()
        if chosen := next((choice for choice in choices if choice.startswith(answer)), None):
            return chosen


def prompter(in_detail: bool) -> Terminal | None:
    return Terminal(in_detail) if terminal.interactive() else None


def ask(question: str, hint: str = "Repeat the command when you are ready.") -> str:
    sys.stdout.flush()
    try:
        print(visible(question), end=" ", file=sys.stderr, flush=True)
        return input().strip()
    except (EOFError, KeyboardInterrupt):
        print(file=sys.stderr)
        raise stopped(hint) from None


def stopped(hint: str) -> Refused:
    return Refused("Stopped: the game is as it was before this command.", hint)
