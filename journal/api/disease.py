"""Commands about a bout: exposure, remedies and secrecy."""

from typing import Unpack

from journal.api.grammar import command
from journal.api.options import Backdating
from journal.api.writer import How, Writing
from journal.errors import Misused
from journal.events import deeds
from journal.shapes import Report
from journal.text import slug

DISEASE = "Disease"


class DiseaseCommands(Writing):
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

    def _medical(
        self, kind: type[deeds.Medical], how: How, who: str, disease: str | None, **fields: object
    ) -> Report:
        name = disease if disease is None or "_" in disease else slug(disease)
        return self._tell(kind, how, who=who, disease=name, **fields)
