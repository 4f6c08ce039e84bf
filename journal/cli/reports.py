"""What a writing command did, and what a correction would."""

import sys
from itertools import groupby

from journal.cli.terminal import aside, cells, column, pad, paint, raw, say, stream, width
from journal.files.tables import write_rows
from journal.shapes import Due, Line, Preview, Report, Scene
from journal.text import visible
from projections.wording import rolls

_TURNINGS = ("dusk", "dawn")


def report(done: Report) -> None:
    scenes(done["scenes"])
    if "preview" in done:
        preview(done["preview"])
    for disease in done.get("diseases", ()):
        say()
        say(f"{disease['name']}: DC {disease['dc']}{', virulent' * disease['virulent']}", "bold")
        for line in disease["understood"]:
            say(line, lead="  ", hang=4)
        for line in disease["assumed"]:
            say(line, "bad", "  ! ", 4)
    for notice in done["notices"]:
        say(notice)
    _keys(done)
    if done["entry"] is None:
        for due in done.get("missing", ()) if "preview" not in done else ():
            say(f"Needs {rolls.slot(due)} ({rolls.asked(due)})")
        say("A dry run: nothing was written.", "faint")
    else:
        stood = "The game stays as played. " * ("preview" in done and done["preview"]["let_stand"])
        say(f"{stood}Entry {done['entry']}. It is {done['phase']} {done['day']}.", "faint")


def sheet(done: Report) -> None:
    """The faces that a script lacks, alone on standard output, to save and fill in."""
    if "preview" in done:
        with aside():
            preview(done["preview"])
    missing: list[Due] = done.get("missing", [])
    rows = [
        (d["day"], visible(d["character"]), visible(d["roll"]), "", rolls.asked(d)) for d in missing
    ]
    stream().writelines(
        line.rstrip("\r\n") + "\n"
        for line in write_rows([("day", "character", "roll", "face", "die"), *rows])
    )
    say(
        "A dry run. Fill in the faces, and run again with --rolls: more may be needed then.",
        to=sys.stderr,
    )


def scenes(told: list[Scene]) -> None:
    """Dusks and dawns at which nothing happens are told only if they are the last."""
    for scene in told:
        quiet = scene["deed"] in _TURNINGS and not scene["lines"]
        if not quiet or scene is told[-1]:
            one_scene(scene)


def one_scene(scene: Scene) -> None:
    style = "bold" if scene["deed"] in _TURNINGS or scene["deed"].startswith("session") else ""
    if scene["text"]:
        say(scene["text"], "faint" if scene["deed"] == "correction" else style)
    made = [line["roll"] for line in scene["lines"] if "roll" in line]
    sizes = (
        column([visible(roll["character"]) for roll in made]),
        column([roll["roll"] for roll in made], 28),
    )
    for line in scene["lines"]:
        _line(line, *sizes)


def _line(line: Line, name_size: int, roll_size: int) -> None:
    if "roll" not in line:
        say(line["text"], line["tone"], "    " if name_size and line["kind"] != "ticked" else "  ")
        return
    roll = line["roll"]
    lead = f"  {pad(roll['character'], name_size)}  {pad(roll['roll'], roll_size)}  "
    sums, verdict = visible(rolls.reckoning(roll)), rolls.verdict(roll)
    if cells(lead) + cells(sums) + len(verdict) + 2 <= width():
        raw(f"{lead}{sums}  {paint(verdict, line['tone'])}")
    else:
        raw(lead + paint(verdict, line["tone"]))
        say(sums, lead="      ")


def preview(shown: Preview) -> None:
    for what in shown["corrections"]:
        say(what, "bold")
    for death in shown["deaths"]:
        say()
        say(
            death["text"].upper() if death["kind"] == "death-gained" else death["text"],
            "grave",
            paint("  †† ", "grave"),
        )
    for name, changes in groupby(shown["changes"], key=lambda change: change["character"]):
        say()
        say(name or "The party", "bold")
        for day, text, tone in rolls.condensed(changes):
            say(text, tone, f"  {day:<12}")
    if not shown["changes"]:
        say("\nNo result, bout or deed changes.")
    moved = [shift for shift in shown["party"] if shift["before"] != shift["after"]]
    say("\nThe party today" if moved else "The party today is as it was.", "bold" if moved else "")
    size = column([visible(shift["character"]) for shift in moved])
    for shift in moved:
        say(
            f"{shift['before']}  ->  {shift['after'] or 'depends on new rolls'}",
            lead=f"  {pad(shift['character'], size)}  ",
        )
    if shown["uncertain"]:
        say("\nCertain only as far as these rolls, which have yet to be made", "bold")
    for due in shown["uncertain"]:
        say(f"{rolls.slot(due)} ({rolls.asked(due)})", lead="  ")
    if shown["engine"]:
        say("\nThis release decides these otherwise, apart from the correction", "bold")
    for note in shown["engine"]:
        say(note, lead="  ")
    say()


def _keys(done: Report) -> None:
    if revealed := done.get("revealed"):
        say("The secret of the sealed dice, which will not roll again:")
        raw(f"  {revealed['secret']}")
        say(f"Its phrase: {revealed['phrase'] or '(none)'}")
    if "commitment" in done:
        say("Give the players this commitment, then add their words with `ague phrase`:")
        raw(f"  {done['commitment']}")
    if "seal" in done:
        say("A seal for the players to keep:")
        raw(f"  {done['seal']}")
