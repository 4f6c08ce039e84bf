"""Commands for the table: notes, sessions, dice, rules and the GM's files."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Unpack

from journal.api.grammar import command
from journal.api.options import Backdating
from journal.api.options import Writing as Plainly
from journal.api.writer import Writing, is_backdated, readable_faults, several
from journal.errors import Misused, Refused
from journal.events import deeds
from journal.files.text import MB, FilePath, read_text, too_large
from journal.play import keys
from journal.play.desk import Desk
from journal.shapes import Report
from journal.text import listed

TABLE, RULES, FILES = "At the table", "Rules", "Files"


class TableCommands(Writing):
    @command(TABLE)
    def note(
        self, text: str, *, who: Sequence[str] = (), secret: bool = False, **how: Unpack[Backdating]
    ) -> Report:
        """Write a note. The chronicle tells its story from these.

        Args:
            who: Whom it is about. Repeatable.
            secret: Keep it from the players.

        Example:
            note "The ferryman will go no further." --who Odo
        """
        return self._tell(deeds.Noted, how, text=text, who=several(who), secret=secret)

    @command(TABLE, "session start")
    def start_session(self, title: str | None = None, **how: Unpack[Backdating]) -> Report:
        """Start a session.

        Example:
            session start "Up the Sallow"
        """
        return self._tell(deeds.SessionStarted, how, title=title or None)

    @command(TABLE, "session end")
    def end_session(self, **how: Unpack[Backdating]) -> Report:
        """End the session, print a seal, and reveal the secret of any sealed dice.

        Example:
            session end
        """

        def close(desk: Desk) -> None:
            keys.renew(desk)
            desk.telling.seals = True

        return self._tell_all([deeds.SessionEnded()], how, close)

    @command(TABLE)
    def dice(
        self,
        source: Literal["journal", "table", "sealed"],
        *,
        who: Sequence[str] = (),
        **how: Unpack[Backdating],
    ) -> Report:
        """Choose whose dice are rolled from here on: journal, table or sealed.

        Args:
            who: Only for this character. Repeatable.

        Example:
            dice table --who Mara
        """
        if source == "sealed" and is_backdated(how):
            raise Refused(
                "Sealed dice cannot be backdated.", "A commitment must come before its rolls."
            )
        with readable_faults():
            deed = deeds.DiceChosen(source=source, who=several(who))
        return self._tell_all([deed], how, keys.renew if source == "sealed" else None)

    @command(TABLE)
    def phrase(self, text: str, **how: Unpack[Plainly]) -> Report:
        """Add the players' phrase to sealed dice, after they have seen the commitment.

        Example:
            phrase "purple herons"
        """
        return self._write(lambda desk: keys.add_phrase(desk, text), how)

    @command(RULES, "rules set")
    def set_rules(
        self, options: Mapping[str, bool | int | str], **how: Unpack[Backdating]
    ) -> Report:
        """Set a house rule from here on.

        Args:
            options (OPTION=VALUE): As `rules show` lists them.

        Example:
            rules set fever.survivor_bonus=1
        """
        if not options:
            raise Misused("`rules set` needs OPTION=VALUE.", "See them with `ague rules show`.")
        return self._tell_all(house_rules(options), how)

    @command(RULES, "rules add")
    def add_rules(
        self, rulebook: FilePath, *, whole: str | None = None, **how: Unpack[Backdating]
    ) -> Report:
        """Adopt a rulebook from here on. The campaign keeps its own copy.

        Args:
            rulebook (NAME|PATH): One from `rules list`, or a TOML file.
            whole (JSON): The rulebook itself, as an exported script gives it.

        Example:
            rules add diseases
        """
        from journal.files import rulebooks as library

        if whole is None:
            book, known = library.load(rulebook), self._present()[1].diseases
            replaced = listed(name for name in book["diseases"] if name in known)
            notices = [f"From here on, its rules for {replaced} hold."] * bool(replaced)
            return self._noting(self._tell(deeds.RulesAdopted, how, book=book), notices)
        if len(whole) > 10 * MB:
            raise too_large("--whole", 10 * MB)
        try:
            raw = dict(json.loads(whole))
        except (ValueError, TypeError, RecursionError):
            raise Refused(
                "--whole is not a rulebook in JSON.", "Export the script again."
            ) from None
        return self._tell(deeds.RulesAdopted, how, book=library.complete(raw, Path(rulebook)))

    @command(RULES, "rules import")
    def import_rules(self, file: FilePath, **how: Unpack[Backdating]) -> Report:
        """Adopt the diseases in Pathfinder 2e stat blocks. - is standard input.

        Example:
            rules import blocks.txt
        """
        from journal.files import statblocks
        from projections.wording import rulebooks

        blocks = statblocks.read(read_text(file, MB), str(file))
        rules = self._present()[1]
        for name in (block.name for block in blocks):
            book = rules.book_of.get(name) or next((b for b in rules.books if b.name == name), None)
            if book and (book.name != name or book.title):
                raise Refused(
                    f"The rulebook {book.name} has the name {name} already.", "Rename the block."
                )
        new = [block for block in blocks if block.book not in rules.adopted] or blocks
        report = self._tell_all([deeds.RulesAdopted(book=block.book) for block in new], how)
        report["diseases"] = [
            {
                "name": block.name,
                "dc": block.dc,
                "stages": len(block.book["diseases"][block.name]["stages"]),
                "virulent": block.virulent,
                "understood": rulebooks.disease_lines(block.book, block.name, rolls=False),
                "assumed": block.assumed,
            }
            for block in blocks
        ]
        return report

    @command(FILES, "import party")
    def import_party(self, file: FilePath, **how: Unpack[Backdating]) -> Report:
        """Add the characters in a CSV, TSV or xlsx file: a name column, stats and skills.

        Example:
            import party party.csv
        """
        from journal.files import importing

        state, rules = self._present()
        told, notices = importing.party(file, state, rules)
        return self._noting(self._tell_all(told, how), notices)

    @command(FILES, "import map")
    def import_map(self, file: FilePath, **how: Unpack[Backdating]) -> Report:
        """Add the hexes in a CSV, TSV or xlsx file: hex, terrain or Miasma, and a name.

        Example:
            import map hexes.csv
        """
        from journal.files import importing

        deed, notices = importing.hexes(file, self._present()[1])
        return self._noting(self._tell_all([deed], how), notices)

    @command(FILES)
    def hex(
        self, hex: str, where: str, *, name: str | None = None, **how: Unpack[Backdating]
    ) -> Report:
        """Put one hex on the map, so that `travel` knows it.

        Args:
            where: Its Miasma or terrain.
            name (TEXT): What the place is called.

        Example:
            hex 0910 fen --name Eelmere
        """
        return self._tell(deeds.Mapped, how, hexes=[(hex, where, name)])


def house_rules(options: Mapping[str, bool | int | str]) -> list[deeds.OptionSet]:
    with readable_faults():
        return [
            deeds.OptionSet(option=name.lower(), value=value) for name, value in options.items()
        ]
