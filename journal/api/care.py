"""Commands for hurt, illness and care, and the GM's overrulings."""

from typing import Literal, Unpack

from journal.api.grammar import command
from journal.api.options import Backdating, Placing
from journal.api.writer import How, Writing
from journal.errors import Misused
from journal.events import deeds
from journal.shapes import Report
from journal.text import slug

CARE, DISEASE, RULING = "Hurt and care", "Disease", "The GM overrules"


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

    @command(DISEASE)
    def expose(
        self, who: str, disease: str, *, from_: str | None = None, secret: bool = False,
        advantage: bool = False, disadvantage: bool = False, **how: Unpack[Backdating],
    ) -> Report:  # fmt: skip
        """Expose a character to a disease, and make the save against catching it.

        Args:
            from_ (NAME): Who passed it on.
            secret: Keep it from the players until you reveal it.
            advantage: Roll two dice and keep the better.
            disadvantage: Roll two dice and keep the worse.

        Example:
            expose Odo rashes --from Mara
        """
        edge = {"advantage": advantage, "disadvantage": disadvantage}
        return self._medical(deeds.Exposed, how, who, disease, from_=from_, secret=secret, **edge)

    @command(DISEASE)
    def dose(self, who: str, disease: str | None = None, **how: Unpack[Backdating]) -> Report:
        """Give a medicinal. Against fever it helps the next Morning Save.

        Example:
            dose Mara
        """
        return self._medical(deeds.Dosed, how, who, disease)

    @command(DISEASE)
    def bless(self, who: str, disease: str | None = None, **how: Unpack[Backdating]) -> Report:
        """End a bout by a blessing, with no roll.

        Example:
            bless Mara
        """
        return self._medical(deeds.Blessed, how, who, disease)

    @command(DISEASE)
    def treat(
        self,
        who: str,
        disease: str,
        *,
        by: str | None = None,
        bonus: int | None = None,
        **how: Unpack[Backdating],
    ) -> Report:
        """Make a healer's check against a disease, once per save.

        Args:
            by (NAME): The healer, whose stat is added.
            bonus (N): What to add instead, for a healer outside the party.

        Example:
            treat Mara reed-cough --by Odo
        """
        return self._medical(deeds.Treated, how, who, disease, by=by, bonus=bonus)

    @command(DISEASE)
    def recover(
        self, who: str, disease: str, *, wound: str | None = None, medicine: int | None = None,
        days: int | None = None, stop: bool = False, **how: Unpack[Backdating],
    ) -> Report:  # fmt: skip
        """Start or stop a Recovery Project, which cures without a save.

        Args:
            wound (LABEL): Which infected wound.
            medicine (N): The Medicine spent: the stage, and at least 1.
            days (N): How long it takes. By default, the disease's interval.
            stop: Abandon it.

        Example:
            recover Mara rashes --medicine 2
        """
        if stop == (medicine is not None) or (stop and days):
            raise Misused("`recover` needs --medicine N or --stop.", "Give one of the two.")
        return self._medical(
            deeds.Recovering,
            how,
            who,
            disease,
            wound=wound,
            medicine=medicine,
            days=days,
            stop=stop,
        )

    @command(DISEASE)
    def postpone(
        self,
        who: str,
        disease: str,
        days: int,
        *,
        wound: str | None = None,
        **how: Unpack[Backdating],
    ) -> Report:
        """Put off a bout's next save.

        Args:
            wound (LABEL): Which infected wound.

        Example:
            postpone Mara rashes 2
        """
        return self._medical(deeds.Postponed, how, who, disease, wound=wound, days=days)

    @command(DISEASE)
    def hide(self, who: str, disease: str, **how: Unpack[Backdating]) -> Report:
        """Keep a bout from the players, from its start.

        Example:
            hide Odo rashes
        """
        return self._medical(deeds.Hid, how, who, disease)

    @command(DISEASE)
    def reveal(self, who: str, disease: str, **how: Unpack[Backdating]) -> Report:
        """Tell the players all that was hidden about one character and disease.

        Example:
            reveal Odo rashes
        """
        return self._medical(deeds.Revealed, how, who, disease)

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

    def _medical(
        self, kind: type[deeds.Medical], how: How, who: str, disease: str | None, **fields: object
    ) -> Report:
        name = disease if disease is None or "_" in disease else slug(disease)
        return self._tell(kind, how, who=who, disease=name, **fields)
