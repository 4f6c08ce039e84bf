"""A replay on the terminal: all at once, or a step at a time."""

from typer import getchar

from journal.cli import reports
from journal.cli.terminal import column, interactive, pad, raw, say
from journal.errors import Refused
from journal.shapes import Scene
from journal.text import visible

_QUIT = ("q", "\x1b", "")
_BACK = ("b", "p", "k", "\x1b[D", "\x1b[A", "\x7f", "\x08", "àK")


def at_once(scenes: list[Scene]) -> None:
    """After each scene, those whose state it changed."""
    before: dict[str, str] = {}
    if not scenes:
        say("Nothing happened there.")
    for scene in scenes:
        party = scene.get("party", {})
        if scene["deed"] == "dawn":
            say()
        reports.one_scene(scene)
        _party({name: state for name, state in party.items() if before.get(name) != state})
        before = party


def stepwise(scenes: list[Scene]) -> None:
    if not interactive():
        raise Refused("Stepping needs a terminal.", "Leave out --step to see it all at once.")
    at = 0
    while at < len(scenes):
        raw("\x1b[2J\x1b[H")
        say(f"Day {scenes[at]['day']}, step {at + 1} of {len(scenes)}\n", "faint")
        reports.one_scene(scenes[at])
        say()
        _party(scenes[at].get("party", {}))
        say("\nSpace or → goes on, b or ← goes back, q quits.", "faint")
        key = getchar()
        if key in _QUIT:
            return
        at = max(0, at - 1) if key in _BACK else at + 1


def _party(states: dict[str, str]) -> None:
    size = column([visible(name) for name in states])
    for name, state in states.items():
        say(state, "faint", f"      | {pad(name, size, 'faint')}  ")
