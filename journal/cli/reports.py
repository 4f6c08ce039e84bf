"""What a writing command did, and what a correction would change."""

import sys
from contextlib import redirect_stdout
from itertools import groupby

from journal.cli.terminal import cells, column, echo, pad, paint, raw, stream, width
from journal.shapes import Change, Due, Line, Preview, RecordedDeed, Report, Scene
from journal.text import brief, counted, listed, visible
from projections.wording import rolls
from projections.wording.rolls import TURNINGS

_HEADINGS = (*TURNINGS, "session start", "session end")
_NOT_OF_HEALTH = ("days", "lapsed", "stands")
_MOST_NOTES = 2
_MOST_IDS = 12
_MOST_NEW_ROLLS = 8


def report(done: Report, in_detail: bool) -> None:
    scenes(done["scenes"])
    if "preview" in done:
        preview(done["preview"], in_detail)
    for disease in done.get("diseases", ()):
        echo()
        traits = [trait for trait in ("virulent", "poison") if disease[trait]]
        echo(", ".join([f"{disease['name']}: DC {disease['dc']}", *traits]), "bold")
        for line in disease["understood"]:
            echo(line, lead="  ", hang=4)
        for line in disease["assumed"]:
            echo(line, "bad", "  ! ", 4)
    for notice in done["notices"]:
        echo(notice)
    _summary(done.get("summary", []))
    _keys(done)
    if "missing" in done:  # which only a dry run has
        if "preview" not in done:
            for due in done["missing"]:
                echo(rolls.marked(f"Needs {rolls.slot(due)} ({rolls.asked(due)})", due))
        echo("A dry run: nothing was written.", "faint")
    else:
        was_let_stand = "preview" in done and done["preview"]["let_stand"]
        stood = "The game stays as played. " if was_let_stand else ""
        entry = f"Entry {done['entry']}{_ids(done.get('deeds', []))}. " if done["entry"] else ""
        echo(f"{stood}{entry}It is {done['phase']} {done['day']}.", "faint")


def _ids(recorded: list[RecordedDeed]) -> str:
    """`, deed 17`. Several are told apart by their characters, or else their commands."""
    if len(recorded) > _MOST_IDS or not recorded:
        return ""
    if len(recorded) == 1:
        return f", deed {recorded[0]['id']}"
    people = [one["character"] or "" for one in recorded]
    is_by_name = all(people) and len(set(people)) == len(people)
    labels = people if is_by_name else [one["deed"] for one in recorded]
    each = (f"{one['id']} ({label})" for one, label in zip(recorded, labels, strict=True))
    return f", deeds {listed(each)}"


def sheet(done: Report, in_detail: bool) -> None:
    """The faces that a script lacks, alone on standard output, to save and fill in."""
    from journal.files.tables import write_rows

    if "preview" in done:
        with redirect_stdout(sys.stderr):
            preview(done["preview"], in_detail)
    missing: list[Due] = done.get("missing", [])
    rows = [
        (d["day"], visible(d["character"]), visible(d["roll"]), "", rolls.marked(rolls.asked(d), d))
        for d in missing
    ]
    stream().writelines(
        line.rstrip("\r\n") + "\n"
        for line in write_rows([("day", "character", "roll", "face", "die"), *rows])
    )
    echo(
        "A dry run. Fill in the faces, and run again with --rolls: more may be needed then.",
        to=sys.stderr,
    )


def scenes(told: list[Scene]) -> None:
    """Dusks and dawns at which nothing happens are told only if they are the last."""
    for scene in told:
        quiet = scene["deed"] in TURNINGS and not scene["lines"]
        if not quiet or scene is told[-1]:
            one_scene(scene)


def one_scene(scene: Scene) -> None:
    style = "bold" if scene["deed"] in _HEADINGS else ""
    if scene["text"]:
        echo(
            rolls.marked(scene["text"], scene), "faint" if scene["deed"] == "correction" else style
        )
    made = [line["roll"] for line in scene["lines"] if "roll" in line]
    sizes = (
        column([visible(roll["character"]) for roll in made]),
        column([roll["roll"] for roll in made], 28),
    )
    for line in scene["lines"]:
        _line(line, *sizes)


def _line(line: Line, name_size: int, roll_size: int) -> None:
    if "roll" not in line:
        indent = "    " if name_size and line["kind"] != "ticked" else "  "
        echo(rolls.marked(line["text"], line), line["tone"], indent)
        return
    roll = line["roll"]
    lead = f"  {pad(roll['character'], name_size)}  {pad(roll['roll'], roll_size)}  "
    sums, verdict = visible(rolls.marked(rolls.reckoning(roll), line)), rolls.verdict(roll)
    if cells(lead) + cells(sums) + len(verdict) + 2 <= width():
        raw(f"{lead}{sums}  {paint(verdict, line['tone'])}")
    else:
        raw(lead + paint(verdict, line["tone"]))
        echo(sums, lead="      ")


def _keys(done: Report) -> None:
    if revealed := done.get("revealed"):
        echo("The secret of the sealed dice, which will not roll again:")
        raw(f"  {revealed['secret']}")
        echo(f"Its phrase: {revealed['phrase'] or '(none)'}")
    if "commitment" in done:
        echo("Give the players this commitment, then add their words with `ague phrase`:")
        raw(f"  {done['commitment']}")
    if "seal" in done:
        echo("A seal for the players to keep:")
        raw(f"  {done['seal']}")


def preview(shown: Preview, in_detail: bool) -> None:
    for what in shown["corrections"]:
        echo(what, "bold")
    let_stand, short = shown["let_stand"], shown["deaths"] + shown["summary"]
    if let_stand:
        echo("Had it been corrected", "bold")
    _summary(short, let_stand)
    is_certain = shown["party"] and not shown["uncertain"]
    if is_certain and all(change["kind"] in _NOT_OF_HEALTH for change in short):
        does = (
            "would have sickened, recovered or died" if let_stand else "sickens, recovers or dies"
        )
        echo(f"Nobody {does} otherwise.", lead="  ")
    _party(shown)
    _notes(shown, in_detail)
    _new_rolls(shown, in_detail)
    are = "would have been" if let_stand else "are"
    for is_secret in (False, True):
        if dues := [due for due in shown["uncertain"] if ("secret" in due) == is_secret]:
            text = f"New rolls {are} needed, starting with {listed(map(rolls.slot, dues))}."
            echo(rolls.marked(text, {"secret": is_secret}), hang=2)
    if shown["engine"]:
        echo("This release decides these otherwise, apart from the correction:", "bold")
    for note in shown["engine"]:
        echo(note, lead="  ")
    if in_detail:
        detail(shown)
    elif shown["changes"]:
        changes = counted(len(shown["changes"]), "difference" if let_stand else "change")
        echo(f"{changes} in all: --details lists them.", "faint")


def _summary(changes: list[Change], let_stand: bool = False) -> None:
    for change in changes:
        kind, text = change["kind"], change["text"]
        is_shouted = kind == "death-gained" and not let_stand
        text = rolls.marked(text.upper() if is_shouted else text, change)
        if let_stand:
            echo(text, "", "  ", 4)
        elif kind in ("death-gained", "death-lost", "death-in-doubt"):
            echo(text, "grave", paint("  †† ", "grave"))
        else:
            echo(text, change["tone"], "  ", 4)


def detail(shown: Preview) -> None:
    """Roll by roll."""
    for name, changes in groupby(shown["changes"], key=lambda change: change["character"]):
        unmade = ", had it been corrected" if shown["let_stand"] else ""
        echo(f"\n{name or 'The party'}{unmade}", "bold")
        for days, text, tone in rolls.condensed(changes):
            echo(text, tone, f"  {days:<12}")
    echo("" if shown["changes"] else "No result, bout or deed changes.")


def _party(shown: Preview) -> None:
    moved = [shift for shift in shown["party"] if shift["before"] != shift["after"]]
    if shown["let_stand"]:
        for shift in moved:
            if shift["after"]:
                would_be = f"{shift['after']} (as played: {shift['before']})"
                text = f"{shift['character']} would today be: {would_be}."
                echo(rolls.marked(text, shift), lead="  ", hang=4)
        return
    echo("The party today" if moved else "The party today is as it was.", "bold" if moved else "")
    size = column([visible(shift["character"]) for shift in moved])
    for shift in moved:
        after = shift["after"] or "depends on new rolls"
        text = rolls.marked(f"{shift['before']}  ->  {after}", shift)
        echo(text, lead=f"  {pad(shift['character'], size)}  ")


def _notes(shown: Preview, in_detail: bool) -> None:
    notes = shown["notes"] if in_detail else shown["notes"][:_MOST_NOTES]
    if notes:
        more = len(shown["notes"]) - len(notes)
        echo(f"Notes that may no longer be true{f' (and {more} more)' if more else ''}", "bold")
    for note in notes:
        text = note["text"] if in_detail else brief(" ".join(note["text"].split()))
        id = f", ID {note['id']}" if note["id"] else ""
        echo(rolls.marked(text, note), lead=f"  Day {note['day']}{id}: ", hang=4)


def _new_rolls(shown: Preview, in_detail: bool) -> None:
    made = shown["new_rolls"] if in_detail else shown["new_rolls"][:_MOST_NEW_ROLLS]
    if made:
        more = len(shown["new_rolls"]) - len(made)
        echo(f"New rolls{f' (and {more} more: see `ague rolls`)' if more else ''}", "bold")
    for roll in made:
        lead = f"  Day {roll['day']}, {visible(roll['character'])}, "
        echo(rolls.marked(rolls.told(roll), roll), rolls.tone(roll), lead, 4)
