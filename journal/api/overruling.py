"""Commands by which the GM overrules the dice. `audit` always lists them."""

from typing import Unpack

from journal.api.disease import DiseaseCommands
from journal.api.grammar import command
from journal.api.options import Placing
from journal.events import deeds
from journal.shapes import Report

RULING = "The GM overrules"


class Overrulings(DiseaseCommands):
    @command(RULING)
    def infect(
        self,
        who: str,
        disease: str,
        *,
        why: str,
        wound: str | None = None,
        secret: bool = False,
        **how: Unpack[Placing],
    ) -> Report:
        """Rule that a character has a disease.

        Args:
            why (TEXT): The reason, for the record.
            wound (LABEL): Which wound, for a disease of wounds.
            secret: Keep it from the players until you reveal it.

        Example:
            infect Odo fever --why "the witch's curse"
        """
        return self._medical(
            deeds.InfectionRuled, how, who, disease, why=why, wound=wound, secret=secret
        )

    @command(RULING)
    def cure(
        self, who: str, disease: str, *, why: str, wound: str | None = None, **how: Unpack[Placing]
    ) -> Report:
        """Rule that a bout is over.

        Args:
            why (TEXT): The reason, for the record.
            wound (LABEL): Which infected wound.

        Example:
            cure Odo fever --why "the hermit's spring"
        """
        return self._medical(deeds.CureRuled, how, who, disease, why=why, wound=wound)

    @command(RULING)
    def stage(
        self,
        who: str,
        disease: str,
        stage: int,
        *,
        why: str,
        wound: str | None = None,
        **how: Unpack[Placing],
    ) -> Report:
        """Rule that a bout is at another stage.

        Args:
            why (TEXT): The reason, for the record.
            wound (LABEL): Which infected wound.

        Example:
            stage Odo fever 3 --why "a night in the river"
        """
        return self._medical(deeds.StageRuled, how, who, disease, stage=stage, why=why, wound=wound)

    @command(RULING)
    def kill(self, who: str, *, why: str, **how: Unpack[Placing]) -> Report:
        """Rule that a character dies.

        Args:
            why (TEXT): The reason, for the record.

        Example:
            kill Odo --why crocodile
        """
        return self._tell(deeds.Killed, how, who=who, why=why)

    @command(RULING)
    def revive(self, who: str, *, why: str, hp: int = 1, **how: Unpack[Placing]) -> Report:
        """Rule that a dead character lives again, and is well.

        Args:
            why (TEXT): The reason, for the record.
            hp (N): Their HP. By default, 1.

        Example:
            revive Odo --why "the river god's bargain"
        """
        return self._tell(deeds.Revived, how, who=who, why=why, hp=hp)
