"""What a correction would change, or did: the short of it, and the detail on request."""

from itertools import groupby

from journal.cli.terminal import column, pad, paint, say
from journal.shapes import Preview
from journal.text import brief, counted, listed, visible
from projections.wording import rolls

_MOST_NOTES = 2
_MOST_NEW_ROLLS = 8


def preview(shown: Preview, in_detail: bool = False) -> None:
    for what in shown["corrections"]:
        say(what, "bold")
    for death in shown["deaths"]:
        text = death["text"].upper() if death["kind"] == "death-gained" else death["text"]
        say(text, "grave", paint("  †† ", "grave"))
    for illness in shown["summary"]:
        say(illness["text"], illness["tone"], "  ", 4)
    if not shown["deaths"] and not shown["summary"] and not shown["uncertain"]:
        say("Nobody sickens, recovers or dies otherwise.", lead="  ")
    _party(shown)
    _notes(shown, in_detail)
    _new_rolls(shown, in_detail)
    if shown["uncertain"]:
        first = listed(rolls.slot(due) for due in shown["uncertain"])
        say(f"New rolls are needed, starting with {first}.", hang=2)
    if shown["engine"]:
        say("This release decides these otherwise, apart from the correction:", "bold")
    for note in shown["engine"]:
        say(note, lead="  ")
    if in_detail:
        detail(shown)
    elif shown["changes"]:
        say(f"{counted(len(shown['changes']), 'change')} in all: --details lists them.", "faint")


def detail(shown: Preview) -> None:
    """Roll by roll."""
    for name, changes in groupby(shown["changes"], key=lambda change: change["character"]):
        say(f"\n{name or 'The party'}", "bold")
        for days, text, tone in rolls.condensed(changes):
            say(text, tone, f"  {days:<12}")
    say("" if shown["changes"] else "No result, bout or deed changes.")


def _party(shown: Preview) -> None:
    moved = [shift for shift in shown["party"] if shift["before"] != shift["after"]]
    say("The party today" if moved else "The party today is as it was.", "bold" if moved else "")
    size = column([visible(shift["character"]) for shift in moved])
    for shift in moved:
        after = shift["after"] or "depends on new rolls"
        say(f"{shift['before']}  ->  {after}", lead=f"  {pad(shift['character'], size)}  ")


def _notes(shown: Preview, in_detail: bool) -> None:
    notes = shown["notes"] if in_detail else shown["notes"][:_MOST_NOTES]
    if notes:
        more = len(shown["notes"]) - len(notes)
        say(f"Notes that may no longer be true{f' (and {more} more)' if more else ''}", "bold")
    for note in notes:
        text = note["text"] if in_detail else brief(" ".join(note["text"].split()))
        say(text, lead=f"  Day {note['day']}, ID {note['id']}: ", hang=4)


def _new_rolls(shown: Preview, in_detail: bool) -> None:
    made = shown["new_rolls"] if in_detail else shown["new_rolls"][:_MOST_NEW_ROLLS]
    if made:
        more = len(shown["new_rolls"]) - len(made)
        say(f"New rolls{f' (and {more} more: see `ague rolls`)' if more else ''}", "bold")
    for roll in made:
        lead = f"  Day {roll['day']}, {visible(roll['character'])}, "
        say(rolls.told(roll), rolls.tone(roll), lead, 4)
