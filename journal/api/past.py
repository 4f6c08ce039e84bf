"""Commands that change the past, and scripts."""

from typing import Unpack

from journal.api import grammar
from journal.api.grammar import command
from journal.api.options import Correcting
from journal.api.options import Writing as Plainly
from journal.api.writer import How, Writing, is_backdated, reason
from journal.errors import Misused, Refused
from journal.files import scripts
from journal.files.tables import refuse_faults
from journal.files.text import LARGEST, FilePath, read_text, too_large
from journal.play import undo as undoing
from journal.play.desk import Desk
from journal.shapes import Report

PAST = "Changing the past"


class PastCommands(Writing):
    @command(PAST)
    def undo(self, count: int = 1, **how: Unpack[Plainly]) -> Report:
        """Take back whole entries. Their faces are kept, and turn up again.

        Args:
            count (N): How many.

        Example:
            undo 2
        """
        _check_count(count)
        return self._write(lambda desk: undoing.undo(desk, count), how)

    @command(PAST)
    def redo(self, count: int = 1, **how: Unpack[Plainly]) -> Report:
        """Bring back what was just undone.

        Args:
            count (N): How many.

        Example:
            redo
        """
        _check_count(count)
        return self._write(lambda desk: undoing.redo(desk, count), how)

    @command(PAST)
    def amend(self, id: int, deed: str, *, why: str, **how: Unpack[Correcting]) -> Report:
        """Replace a deed in its place, and work out all that follows.

        Args:
            id: From `log --deeds`.
            deed: The command as it should have been, in quotes.
            why (TEXT): The reason, for the record.

        Example:
            amend 17 "damage Mara 5" --why "misheard the roll"
        """
        lines = [words for _, words in scripts.commands(deed, "The deed")]
        found, given = grammar.lookup(lines[0] if len(lines) == 1 else [deed])
        if not any(word.name == "on" for word in found.shared):
            raise Refused(
                f"`{found.name}` cannot take another deed's place.", "Give a single deed."
            )
        roll = [*given.get("roll", ()), *how.get("roll", ())]
        given.setdefault("why", why)  # an overruling may have a reason of its own
        report: Report = found.call(self, given, **{**how, "roll": roll}, amends=(id, reason(why)))
        return report

    @command(PAST)
    def retract(self, id: int, *, why: str, **how: Unpack[Correcting]) -> Report:
        """Take out one deed, and work out all that follows.

        Args:
            id: From `log --deeds`.
            why (TEXT): The reason, for the record.

        Example:
            retract 17 --why "that was Odo's damage"
        """
        from journal.play.corrections import retract

        why, stands = reason(why), bool(how.get("let_stand"))
        return self._write(lambda desk: retract(desk, id, why, stands), how, corrects=True)

    @command(PAST)
    def fix_roll(
        self, id: int | str, face: int | str, *, why: str, **how: Unpack[Correcting]
    ) -> Report:
        """Put right a face that was typed wrongly.

        Args:
            id: From `rolls`, or a slot.
            why (TEXT): The reason, for the record.

        Example:
            fix-roll 3:Mara:check 9 --why "a 9, not a 6"
        """
        from journal.play.corrections import fix_roll

        why, stands = reason(why), bool(how.get("let_stand"))
        return self._write(lambda desk: fix_roll(desk, id, face, why, stands), how, corrects=True)

    @command(PAST)
    def reroll(self, id: int | str, *, why: str, **how: Unpack[Correcting]) -> Report:
        """Make a new attempt at a roll. Both stay on record.

        Args:
            id: From `rolls`, or a slot.
            why (TEXT): The reason, for the record.

        Example:
            reroll 3:Mara:check --why "the die was cocked"
        """
        from journal.play.corrections import reroll

        why, stands = reason(why), bool(how.get("let_stand"))
        return self._write(lambda desk: reroll(desk, id, why, stands), how, corrects=True)

    @command("Files")
    def run(self, file: FilePath, **how: Unpack[Correcting]) -> Report:
        """Run a script of writing commands, one a line, all or nothing. - is standard input.

        With --dry-run, it prints the faces that it lacks as a sheet to fill in.

        Example:
            run session3.txt --rolls dice.csv
        """
        return self._run(read_text(file), "standard input" if file == "-" else str(file), how)

    def run_text(self, script: str, **how: Unpack[Correcting]) -> Report:
        """Run a script that is given as text."""
        if len(script) > LARGEST:
            raise too_large("The script", LARGEST)
        return self._run(script, "The script", how)

    def _run(self, script: str, name: str, how: How) -> Report:
        lines, unconfirmed = _survey(script, name)
        stands = {"let_stand": True} if how.get("let_stand") else {}

        def work(desk: Desk) -> None:
            self._script, desk.answers = desk, None
            try:
                for done, (line, words) in enumerate(scripts.commands(script, name), 1):
                    desk.script_line = f"{name}, line {line}: "
                    found, given = grammar.lookup(words)
                    found.call(self, given, **(stands if _corrects(found, given) else {}))
                    if self._progress and done % 200 == 0:
                        self._progress(done, lines)
            except Refused as refusal:
                refusal.message, refusal.exit_code = desk.script_line + refusal.message, 1
                raise
            finally:
                self._script = None

        return self._write(work, how, corrects=unconfirmed)


def _survey(script: str, name: str) -> tuple[int, bool]:
    """Reads a script through for faults. Counts its lines, and looks for corrections to confirm."""
    lines, unconfirmed, faults = 0, False, []
    for line, words in scripts.commands(script, name):
        try:
            found, given = grammar.lookup(words)
            if found.name == "run":
                raise Misused("A script cannot run another.", "Paste its lines in.")
            unconfirmed |= _corrects(found, given) and not given.get("yes")
        except Misused as fault:
            faults.append(f"line {line}: {fault.message} {fault.hint}")
            if len(faults) > 1000:
                break
        lines += 1
    refuse_faults(name, faults, "A script has one writing command a line, without the word ague.")
    if not lines:
        raise Refused(f"{name} holds no command.", "Write one a line, as in `add Mara hp=8`.")
    return lines, unconfirmed


def _corrects(found: grammar.Command, given: How) -> bool:
    return is_backdated(given) or found.name in ("amend", "retract", "fix-roll", "reroll")


def _check_count(count: int) -> None:
    if not 1 <= count <= 1_000_000:
        raise Refused(f"Cannot count {count} entries.", "Give 1 or more, up to a million.")
