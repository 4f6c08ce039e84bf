"""`Campaign`: a method for each writing command, and the ways of making a campaign."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, Unpack

from journal.api.writer import Writer
from journal.commands import characters, files, parser, past, table, time
from journal.commands.base import Command, Options
from journal.files.disk import FilePath, drafted
from journal.play.unit_of_work import CommandContext, unit_of_work
from journal.roll_name import RollName
from journal.shapes import Report
from journal.store import file, rebuilds
from journal.store.store import Store
from projections.tables.projector import Projector

_DEMO = Path(__file__).parent.parent / "demo"


class How(TypedDict, total=False):
    """The shared options of writing commands, as keywords."""

    dry_run: bool
    expect: int | str | None
    roll: Sequence[str]
    rolls: FilePath | None
    assume: str | None
    yes: bool
    let_stand: bool
    on: int | str | None
    night: bool
    before: int | None


class HowAndWhy(How, total=False):
    """For a deed that needs a reason only when it is backdated."""

    why: str | None


class Campaign(Writer):
    """One campaign file. Each call is one transaction, and nothing stays open between calls."""

    founding_notices: Sequence[str] = ()
    """After `new`, what should be said of how its rulebooks were read."""

    @classmethod
    def new(
        cls,
        path: FilePath,
        *,
        rules: FilePath | Sequence[FilePath] = ("fever",),
        options: Mapping[str, bool | int | str] | None = None,
        dice: Literal["journal", "table"] = "journal",
        day: int = 1,
        title: str | None = None,
        **setting: Any,
    ) -> Self:
        """Make a campaign file. It never overwrites. `setting` goes to the constructor."""
        from journal.play import new_campaign

        made = cls(path, **setting)
        title = title or made.path.stem or "Campaign"
        books = [rules] if isinstance(rules, str | PathLike) else rules
        with drafted(path) as draft:
            made.founding_notices = new_campaign.found(
                made._outside, draft, title, day, books, options or {}, dice
            )
        return made

    @classmethod
    def restore(cls, export: FilePath, path: FilePath, **setting: Any) -> Self:
        """Make a campaign from a jsonl export, exactly as it was. It runs no rules."""
        from journal.store import jsonl

        made = cls(path, **setting)
        with drafted(path, like=Path(export)) as draft, file.creating(draft) as db:
            jsonl.restore(export, Store.create(db).stream)
            rebuilds.rebuild(Store(db), Projector(db), made._progress)
        return made

    @classmethod
    def demo(cls, path: FilePath = "sallow.ague", **setting: Any) -> Self:
        """Write the sample campaign, a river expedition. It never overwrites."""
        with drafted(path) as draft:
            draft.unlink()
            demo = cls.new(
                draft, title="The Sallow Expedition", rules=("fever", "diseases"), **setting
            )
            demo.run(_DEMO / "sallow.txt", rolls=_DEMO / "sallow.csv")
            demo.import_map(_DEMO / "sallow-map.csv")
            demo.set_calendar(_DEMO / "sallow-calendar.toml", today="4 Mistmoon 1123")
        return cls(path, **setting)

    def add(
        self,
        name: str,
        stats: Mapping[str, int] | None = None,
        *,
        skill: Sequence[str] = (),
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Add a character. hp, pp and mp set the maximum too."""
        return self._write(characters.Add, how, name=name, stats=stats or {}, skill=skill)

    def set(
        self,
        who: str,
        stats: Mapping[str, int] | None = None,
        *,
        skill: Sequence[str] = (),
        drop_skill: Sequence[str] = (),
        short: str | None = None,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Change a character's sheet."""
        return self._write(
            characters.Set,
            how,
            who=who,
            stats=stats or {},
            skill=skill,
            drop_skill=drop_skill,
            short=short,
        )

    def rename(self, who: str, new: str, **how: Unpack[HowAndWhy]) -> Report:
        """Rename a character. Their history follows them."""
        return self._write(characters.Rename, how, who=who, new=new)

    def join(
        self, who: str | Sequence[str], *, keep_own: bool = False, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Bring characters back to the party, its Miasma and its camp."""
        return self._write(characters.Join, how, who=who, keep_own=keep_own)

    def leave(
        self, who: str | Sequence[str], *, for_good: bool = False, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Take characters out of the campaign. Time stands still for them until they join."""
        return self._write(characters.Leave, how, who=who, for_good=for_good)

    def travel(
        self,
        *where: str,
        who: Sequence[str] = (),
        place: str | None = None,
        leave_camp: bool = False,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Travel to a Miasma, a kind of terrain or a hex of the map."""
        return self._write(
            time.Travel, how, where=where, who=who, place=place, leave_camp=leave_camp
        )

    def camp(
        self,
        *measures: str,
        who: Sequence[str] = (),
        without: Sequence[str] = (),
        as_party: Sequence[str] = (),
        keep_own: bool = False,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Take measures against the coming dusk: dry-camp, smudge-fire, netting."""
        return self._write(
            time.MakeCamp,
            how,
            measures=measures,
            who=who,
            without=without,
            as_party=as_party,
            keep_own=keep_own,
        )

    def rest(self, who: str | None = None, *, fatigue: int = 0, **how: Unpack[HowAndWhy]) -> Report:
        """Rest one character or the party, once a day."""
        return self._write(time.TakeRest, how, who=who, fatigue=fatigue)

    def dusk(self, **how: Unpack[How]) -> Report:
        """Close the day, and make the saves against the Miasma."""
        return self._write(time.Dusk, how)

    def dawn(
        self, *, keep_camp: bool = False, keep_own: bool = False, **how: Unpack[How]
    ) -> Report:
        """Open the next day, and make the saves of the ill."""
        return self._write(time.Dawn, how, keep_camp=keep_camp, keep_own=keep_own)

    def day(
        self,
        days: int = 1,
        *,
        miasma: str | None = None,
        camp: Sequence[str] = (),
        rest: bool = False,
        fatigue: int = 0,
        keep_camp: bool = False,
        keep_own: bool = False,
        **how: Unpack[How],
    ) -> Report:
        """Play whole days: travel once, then camp, dusk, rest and dawn each day."""
        return self._write(
            time.Day,
            how,
            days=days,
            miasma=miasma,
            camp=camp,
            rest=rest,
            fatigue=fatigue,
            keep_camp=keep_camp,
            keep_own=keep_own,
        )

    def wait(
        self,
        *duration: str,
        keep_camp: bool = False,
        keep_own: bool = False,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Let time pass, and settle every timer, dusk and dawn that falls due."""
        return self._write(
            time.Wait, how, duration=duration, keep_camp=keep_camp, keep_own=keep_own
        )

    def damage(
        self,
        who: str | Sequence[str],
        amount: int,
        *,
        cause: str | None = None,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Record damage. In a Miasma it calls for a wound save, before a rest or else at dusk."""
        return self._write(characters.Damage, how, who=who, amount=amount, cause=cause)

    def heal(
        self, who: str, amount: int, *, magic: bool = False, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Restore HP. It never cures."""
        return self._write(characters.Heal, how, who=who, amount=amount, magic=magic)

    def dress(
        self, who: str, label: str | None = None, *, by: str | None = None, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Dress one wound, or all that can be dressed."""
        return self._write(characters.Dress, how, who=who, label=label, by=by)

    def wound(
        self,
        who: str,
        label: str,
        severity: Literal["minor", "moderate", "major"],
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Record a lasting wound: minor, moderate or major."""
        return self._write(characters.RecordWound, how, who=who, label=label, severity=severity)

    def mend(self, who: str, label: str, **how: Unpack[HowAndWhy]) -> Report:
        """Remove a wound that is not infected."""
        return self._write(characters.Mend, how, who=who, label=label)

    def boost(
        self,
        who: str,
        save: str,
        amount: int = 0,
        *,
        pp: bool = False,
        advantage: bool = False,
        disadvantage: bool = False,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Add to a character's next save of one roll. Unused, it is gone after the next dawn."""
        return self._write(
            characters.Boost,
            how,
            who=who,
            save=save,
            amount=amount,
            pp=pp,
            advantage=advantage,
            disadvantage=disadvantage,
        )

    def expose(
        self,
        who: str | Sequence[str],
        disease: str,
        *,
        from_: str | None = None,
        secret: bool = False,
        advantage: bool = False,
        disadvantage: bool = False,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Expose characters to a disease, and make the saves against catching it."""
        return self._write(
            characters.Expose,
            how,
            who=who,
            disease=disease,
            from_=from_,
            secret=secret,
            advantage=advantage,
            disadvantage=disadvantage,
        )

    def dose(
        self,
        who: str,
        disease: str | None = None,
        *,
        wound: str | None = None,
        by: str | None = None,
        using: str | None = None,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Give a medicinal. Against fever it helps the next Morning Save."""
        return self._write(
            characters.Dose, how, who=who, disease=disease, wound=wound, by=by, using=using
        )

    def bless(
        self,
        who: str,
        disease: str | None = None,
        *,
        by: str | None = None,
        pp: int | None = None,
        mp: int | None = None,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """End a bout by a blessing, with no roll."""
        return self._write(characters.Bless, how, who=who, disease=disease, by=by, pp=pp, mp=mp)

    def treat(
        self,
        who: str,
        disease: str,
        *,
        wound: str | None = None,
        by: str | None = None,
        bonus: int | None = None,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Make a healer's check against a disease, once per save."""
        return self._write(
            characters.Treat, how, who=who, disease=disease, wound=wound, by=by, bonus=bonus
        )

    def recover(
        self,
        who: str,
        disease: str,
        *,
        wound: str | None = None,
        medicine: int | None = None,
        days: int | None = None,
        stop: bool = False,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Start or stop a Recovery Project, which cures without a save."""
        return self._write(
            characters.Recover,
            how,
            who=who,
            disease=disease,
            wound=wound,
            medicine=medicine,
            days=days,
            stop=stop,
        )

    def recuperate(
        self, who: str, disease: str | None = None, *, stop: bool = False, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Start or stop days of unbroken rest, which end in a save."""
        return self._write(characters.Recuperate, how, who=who, disease=disease, stop=stop)

    def postpone(
        self,
        who: str,
        disease: str,
        days: int,
        *,
        wound: str | None = None,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Put off a bout's next save."""
        return self._write(
            characters.Postpone, how, who=who, disease=disease, days=days, wound=wound
        )

    def hide(self, who: str, disease: str, **how: Unpack[HowAndWhy]) -> Report:
        """Keep a bout from the players, from its start."""
        return self._write(characters.Hide, how, who=who, disease=disease)

    def reveal(self, who: str, disease: str, **how: Unpack[HowAndWhy]) -> Report:
        """Tell the players all that was hidden about one character and disease."""
        return self._write(characters.Reveal, how, who=who, disease=disease)

    def infect(
        self,
        who: str,
        disease: str,
        *,
        why: str,
        wound: str | None = None,
        secret: bool = False,
        since: int | str | None = None,
        **how: Unpack[How],
    ) -> Report:
        """Rule that a character has a disease."""
        return self._write(
            table.Infect,
            how,
            who=who,
            disease=disease,
            why=why,
            wound=wound,
            secret=secret,
            since=since,
        )

    def cure(
        self, who: str, disease: str, *, why: str, wound: str | None = None, **how: Unpack[How]
    ) -> Report:
        """Rule that a bout is over."""
        return self._write(table.Cure, how, who=who, disease=disease, why=why, wound=wound)

    def stage(
        self,
        who: str,
        disease: str,
        stage: int,
        *,
        why: str,
        wound: str | None = None,
        **how: Unpack[How],
    ) -> Report:
        """Rule that a bout is at another stage."""
        return self._write(
            table.SetStage, how, who=who, disease=disease, stage=stage, why=why, wound=wound
        )

    def kill(self, who: str, *, why: str, **how: Unpack[How]) -> Report:
        """Rule that a character dies."""
        return self._write(table.Kill, how, who=who, why=why)

    def revive(self, who: str, *, why: str, hp: int = 1, **how: Unpack[How]) -> Report:
        """Rule that a dead character lives again, and is well."""
        return self._write(table.Revive, how, who=who, why=why, hp=hp)

    def note(
        self, text: str, *, who: Sequence[str] = (), secret: bool = False, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Write a note. The chronicle tells its story from these."""
        return self._write(table.Note, how, text=text, who=who, secret=secret)

    def start_session(self, title: str | None = None, **how: Unpack[HowAndWhy]) -> Report:
        """Start a session."""
        return self._write(table.StartSession, how, title=title)

    def end_session(self, **how: Unpack[HowAndWhy]) -> Report:
        """End the session, print a seal, and reveal the secret of any sealed dice."""
        return self._write(table.EndSession, how)

    def dice(
        self,
        source: Literal["journal", "table", "sealed"],
        *,
        who: Sequence[str] = (),
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Choose whose dice are rolled from here on: journal, table or sealed."""
        return self._write(table.ChooseDice, how, source=source, who=who)

    def phrase(self, text: str, **how: Unpack[How]) -> Report:
        """Add the players' phrase to sealed dice, after they have seen the commitment."""
        return self._write(table.Phrase, how, text=text)

    def set_rules(
        self, options: Mapping[str, bool | int | str], **how: Unpack[HowAndWhy]
    ) -> Report:
        """Set a house rule from here on."""
        return self._write(files.SetRules, how, options=options)

    def add_rules(
        self, rulebook: FilePath, *, whole: str | None = None, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Adopt a rulebook from here on. The campaign keeps its own copy."""
        return self._write(files.AddRules, how, rulebook=rulebook, whole=whole)

    def update_rules(self, *, from_start: bool = False, **how: Unpack[How]) -> Report:
        """Adopt the new edition of each rulebook in use, from here on or from the start."""
        return self._write(files.UpdateRules, how, from_start=from_start)

    def import_rules(
        self,
        file: FilePath,
        *,
        as_: str | None = None,
        replace: bool = False,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Adopt the diseases in Pathfinder 2e stat blocks. - is standard input."""
        return self._write(files.ImportRules, how, file=file, as_=as_, replace=replace)

    def drop_rules(self, rulebook: str, *, force: bool = False, **how: Unpack[HowAndWhy]) -> Report:
        """Drop a rulebook or a stat block that nobody has used."""
        return self._write(files.DropRules, how, rulebook=rulebook, force=force)

    def set_calendar(
        self,
        calendar: FilePath,
        *,
        today: str | None = None,
        whole: str | None = None,
        **how: Unpack[HowAndWhy],
    ) -> Report:
        """Give every day a date. The campaign keeps its own copy of the calendar."""
        return self._write(files.SetCalendar, how, calendar=calendar, today=today, whole=whole)

    def import_party(self, file: FilePath, **how: Unpack[HowAndWhy]) -> Report:
        """Add the characters in a CSV, Markdown or xlsx table: a name column, stats and skills."""
        return self._write(files.ImportParty, how, file=file)

    def import_map(
        self, file: FilePath, *, terrain: Mapping[str, str] | None = None, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Add the hexes in an Atlas or Text Mapper file, or a table of hex, terrain and name.

        `terrain` gives the Miasma of each word that the rules lack, or of `*` for them all.
        """
        pairs = [f"{word}={miasma}" for word, miasma in (terrain or {}).items()]
        return self._write(files.ImportMap, how, file=file, terrain=pairs)

    def hex(
        self, hex: str, where: str, *, name: str | None = None, **how: Unpack[HowAndWhy]
    ) -> Report:
        """Put one hex on the map, so that `travel` knows it."""
        return self._write(files.Hex, how, hex=hex, where=where, name=name)

    def run(self, file: FilePath, **how: Unpack[How]) -> Report:
        """Run a script of writing commands, one a line, all or nothing. - is standard input."""
        return self._write(files.Run, how, file=file)

    def run_text(self, script: str, **how: Unpack[How]) -> Report:
        """Run a script that is given as text."""
        return self._write(files.RunText, how, script=script)

    def undo(self, count: int = 1, **how: Unpack[How]) -> Report:
        """Take back whole entries. Their faces are kept, and turn up again."""
        return self._write(past.Undo, how, count=count)

    def redo(self, count: int = 1, **how: Unpack[How]) -> Report:
        """Bring back what was just undone."""
        return self._write(past.Redo, how, count=count)

    def amend(self, id: int, deed: str, *, why: str | None = None, **how: Unpack[How]) -> Report:
        """Replace a deed in its place, and work out all that follows."""
        return self._write(past.Amend, how, id=id, deed=deed, why=why)

    def retract(self, id: int, *, why: str | None = None, **how: Unpack[How]) -> Report:
        """Take out one deed, and work out all that follows."""
        return self._write(past.Retract, how, id=id, why=why)

    def fix_roll(
        self, id: int | str, face: int | str, *, why: str | None = None, **how: Unpack[How]
    ) -> Report:
        """Put right a face that was typed wrongly."""
        return self._write(past.FixRoll, how, id=id, face=face, why=why)

    def reroll(self, id: int | str, *, why: str | None = None, **how: Unpack[How]) -> Report:
        """Make a new attempt at a roll. Both stay on record."""
        return self._write(past.Reroll, how, id=id, why=why)

    def insert_day(
        self,
        after: int | str,
        *,
        days: int = 1,
        miasma: str | None = None,
        camp: Sequence[str] = (),
        keep_own: bool = False,
        why: str | None = None,
        **how: Unpack[How],
    ) -> Report:
        """Put in a day that was forgotten. Later days are renumbered, and keep their faces."""
        return self._write(
            past.InsertDay,
            how,
            after=after,
            days=days,
            miasma=miasma,
            camp=camp,
            keep_own=keep_own,
            why=why,
        )

    def remove_day(
        self, day: int | str, *, days: int = 1, why: str | None = None, **how: Unpack[How]
    ) -> Report:
        """Take out a day's dawn, dusk, camps and rests. Its other deeds go in the night before."""
        return self._write(past.RemoveDay, how, day=day, days=days, why=why)

    def enter_face(self, name: str, roll: str, face: int | str | None, *, turn: str) -> None:
        """Keep a player's face for their roll that is due. With no `face`, the journal rolls it.

        `roll` and `turn` are as `rolls_ahead` gives them. The face stands from here on.
        """
        from journal.play.player_rolls import Turn, enter_face
        from projections.queries.news import known
        from projections.view import View

        with (
            unit_of_work(CommandContext(self._outside, Options()), dry=False) as work,
            closing(View(work.store.db, None, None, players=True)) as view,
        ):
            enter_face(work, known(view), Turn.parse(turn), name, RollName.parse(roll), face)

    def _write(self, command: type[Command], how: Mapping[str, Any], **words: object) -> Report:
        return self.execute(parser.build(command, {**how, **words}))
