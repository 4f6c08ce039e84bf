"""Runs a writing command, and asks the GM what it needs to know.

Its words go through the parser that scripts and forms use. Questions go to standard error, so
that output can still be piped.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from journal.api.writer import Writer
from journal.cli import reports, terminal
from journal.cli.campaign_path import campaign_path
from journal.commands import parser
from journal.commands.base import Command, Request
from journal.commands.parser import Word
from journal.errors import (
    Abandoned,
    Misused,
    NeedsConfirmation,
    NeedsFaces,
    Refused,
    UnknownTerrain,
)
from journal.shapes import Due, Preview, Report, Scene
from journal.text import counted, listed, visible
from projections.wording import rolls
from projections.wording.rolls import TURNINGS

_CAMPAIGN = Word("campaign", "--campaign", "one", metavar="FILE")
_SHELL_OPTIONS = {
    "--campaign": _CAMPAIGN,
    "-c": _CAMPAIGN,
    "--json": Word("json", "--json", "flag"),
    "--players": Word("players", "--players", "flag"),
}


def run(words: Sequence[str]) -> None:
    command, rest = parser.named_by(words)
    typed = _split(command, rest)
    request = parser.read(command, typed)
    in_detail = request.options.details
    path = campaign_path(typed.get("campaign"))
    players, prompter = bool(typed.get("players")), None
    if terminal.interactive() and not players:
        prompter = Terminal(in_detail, lambda: _show_skipped_preview(path, request))
    try:
        done = _execute(path, request, prompter, players)
    except UnknownTerrain as unknown:
        from journal.commands.files import ImportMap

        if prompter is None or command is not ImportMap or typed["file"] == "-":
            raise
        typed["terrain"] = [*typed.get("terrain", ()), *_miasmas_for(unknown)]
        done = _execute(path, parser.read(command, typed), prompter, players)
    if prompter and prompter.previewed and not terminal.wants_json():
        _say_what_it_did(done, prompter.previewed)
    terminal.show(done, lambda done: _report(done, command, in_detail))


def _report(done: Report, command: type[Command], in_detail: bool) -> None:
    """A dry run of a script that lacks faces gives a sheet to fill in, in place of a report."""
    if done.get("missing"):
        from journal.commands.files import Run

        if command is Run:
            reports.sheet(done, in_detail)
            return
    reports.report(done, in_detail)


def _execute(path: Path, request: Request, prompter: "Terminal | None", players: bool) -> Report:
    try:
        with terminal.progress_bar() as progress:
            writer = Writer(path, players=players, prompter=prompter, progress=progress)
            return writer.execute(request)
    except Abandoned:
        raise _stopped("Any faces rolled so far are kept, and will turn up again.") from None
    except NeedsConfirmation as question:
        if not terminal.wants_json():
            reports.preview(question.preview, request.options.details)
        raise
    except NeedsFaces:
        _show_skipped_preview(path, request, players)
        raise


def _show_skipped_preview(path: Path, request: Request, players: bool = False) -> Preview | None:
    """`--yes` skips the question, but nobody should be asked for a roll without knowing why."""
    if not request.corrects or not request.options.yes or terminal.wants_json():
        return None
    dry = Request(request.command, request.options.model_copy(update={"dry_run": True}))
    if preview := Writer(path, players=players).execute(dry).get("preview"):
        reports.preview(preview, request.options.details)
    return preview


def _split(command: type[Command], words: Sequence[str]) -> dict[str, Any]:
    try:
        return parser.split(command, words, _SHELL_OPTIONS)
    except Misused as fault:
        terminal.refuse_in_json(Misused("Wrong usage.", fault.hint, [fault.message]))
        raise


def _say_what_it_did(done: Report, previewed: Preview) -> None:
    """What was previewed in full is not told again."""
    if previewed["let_stand"]:
        del done["preview"]
        done["notices"].append("The mistake is on record, and the game stays as played.")
    elif previewed["uncertain"]:
        terminal.echo("\nWith the new rolls, this is what has changed.")
    else:
        del done["preview"]
        if previewed["corrections"]:
            done["notices"].append("Corrected, as shown above.")


class Terminal:
    def __init__(self, in_detail: bool, show_skipped_preview: Callable[[], Preview | None]) -> None:
        self._in_detail, self._show_skipped_preview = in_detail, show_skipped_preview
        self._keeps_going = False
        self.previewed: Preview | None = None

    def tell(self, scenes: list[Scene]) -> None:
        self.previewed = self.previewed or self._show_skipped_preview()
        reports.scenes(
            [scene for scene in scenes if scene["lines"] or scene["deed"] not in TURNINGS]
        )

    def face(self, due: Due, problem: str | None) -> str:
        if problem:
            terminal.echo(problem, "bad", to=sys.stderr)
        elif reason := rolls.reason(due):
            terminal.echo(reason, "faint", to=sys.stderr)
        stakes = ", ".join(filter(None, (rolls.asked(due), rolls.prospect(due))))
        question = f"Day {due['day']}, {due['character']}, {due['roll']} ({stakes}):"
        return ask(
            rolls.marked(question, due),
            "The faces typed so far are kept: repeat the command to go on.",
        )

    def confirm(self, preview: Preview) -> bool:
        reports.preview(preview, self._in_detail)
        self.previewed = preview
        if not preview["corrections"]:
            return choose("Replace it? [y/N]", "no", "yes") == "yes"
        question = "Make this correction?"
        if preview["let_stand"]:
            question = "Record it, and leave the game as played?"
        while (
            answer := choose(f"{question} (d for details) [y/N]", "no", "yes", "details")
        ) == "details":
            reports.detail(preview)
        return answer == "yes"

    def carry_on(self) -> bool:
        if self._keeps_going:
            return True
        answer = choose("Someone is worse. Go on? [Y]es, [n]o, [a]ll the way:", "yes", "no", "all")
        self._keeps_going = answer == "all"
        return answer != "no"


def _miasmas_for(unknown: UnknownTerrain) -> list[str]:
    """Asks about each terrain once, and gives the answers as `WORD=MIASMA`."""
    choices = listed(unknown.miasmas, "or")
    terminal.echo(unknown.message, to=sys.stderr)
    terminal.echo(f"Give each its Miasma: {choices}. `all none` answers the rest.", to=sys.stderr)
    answers: list[str] = []
    for word, count in unknown.terrains.items():
        fitting: list[str] = []
        while len(fitting) != 1:
            typed = ask(f"{word} ({counted(count, 'hex', 'hexes')}):").lower()
            answer = typed.removeprefix("all ").strip()
            fitting = [name for name in unknown.miasmas if answer and name.startswith(answer)]
            fitting = [answer] if answer in fitting else fitting
            if len(fitting) != 1:
                terminal.echo(f"Answer {choices}.", "bad", to=sys.stderr)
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


def ask(question: str, hint: str = "Repeat the command when you are ready.") -> str:
    sys.stdout.flush()
    try:
        print(visible(question), end=" ", file=sys.stderr, flush=True)
        return input().strip()
    except (EOFError, KeyboardInterrupt):
        print(file=sys.stderr)
        raise _stopped(hint) from None


def _stopped(hint: str) -> Refused:
    return Refused("Stopped: the game is as it was before this command.", hint)
