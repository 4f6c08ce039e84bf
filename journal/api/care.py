"""Commands for hurt and its care."""

from typing import Literal, Unpack

from journal.api.grammar import command
from journal.api.options import Backdating
from journal.api.writer import Writing
from journal.events import deeds
from journal.shapes import Report

CARE = "Hurt and care"


class CareCommands(Writing):
    @command(CARE)
    def damage(self, who: str, amount: int, **how: Unpack[Backdating]) -> Report:
        """Record damage. In a Miasma it calls for a wound save at dusk.

        Example:
            damage Mara 3
        """
        return self._tell(deeds.Damaged, how, who=who, amount=amount)

    @command(CARE)
    def heal(
        self, who: str, amount: int, *, magic: bool = False, **how: Unpack[Backdating]
    ) -> Report:
        """Restore HP. It never cures.

        Args:
            magic: It is magical, and so works from stage 3 of a fever.

        Example:
            heal Mara 2 --magic
        """
        return self._tell(deeds.Healed, how, who=who, amount=amount, magic=magic)

    @command(CARE)
    def dress(
        self,
        who: str,
        label: str | None = None,
        *,
        by: str | None = None,
        **how: Unpack[Backdating],
    ) -> Report:
        """Dress one wound, or all that can be dressed.

        Args:
            by (NAME): The healer, who must have the skill heal.

        Example:
            dress Mara --by Odo
        """
        return self._tell(deeds.Dressed, how, who=who, label=label, by=by)

    @command(CARE)
    def wound(
        self,
        who: str,
        label: str,
        severity: Literal["minor", "moderate", "major"],
        **how: Unpack[Backdating],
    ) -> Report:
        """Record a lasting wound: minor, moderate or major.

        Example:
            wound Mara arm moderate
        """
        return self._tell(deeds.Wounded, how, who=who, label=label.strip(), severity=severity)

    @command(CARE)
    def mend(self, who: str, label: str, **how: Unpack[Backdating]) -> Report:
        """Remove a wound that is not infected.

        Example:
            mend Mara arm
        """
        return self._tell(deeds.Mended, how, who=who, label=label)

    @command(CARE)
    def boost(
        self, who: str, save: str, amount: int = 0, *, pp: bool = False, advantage: bool = False,
        disadvantage: bool = False, **how: Unpack[Backdating],
    ) -> Report:  # fmt: skip
        """Add to a character's next save of one roll. Unused, it is gone after the next dawn.

        Args:
            save (ROLL): The roll, such as check, morning or course/rashes.
            pp: It costs as many PP.
            advantage: Roll two dice and keep the better.
            disadvantage: Roll two dice and keep the worse.

        Example:
            boost Mara morning 2 --pp
        """
        edge = {"advantage": advantage, "disadvantage": disadvantage}
        return self._tell(deeds.Boosted, how, who=who, save=save, amount=amount, pp=pp, **edge)
