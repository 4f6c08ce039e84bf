"""The deeds that a command records, where they depend on the campaign or on a file."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from journal.aggregates.campaign import GameState
from journal.commands.base import DeedCommand
from journal.commands.characters import Add, Damage, Expose, Reveal, Set
from journal.commands.files import (
    AddRules,
    DropRules,
    Hex,
    ImportMap,
    ImportParty,
    ImportRules,
    SetCalendar,
)
from journal.commands.table import Infect, Overruling
from journal.commands.time import Travel
from journal.errors import Refused
from journal.events.base import Deed
from journal.events.deeds import Camped, Mapped, Revealed
from journal.names import called, name_key, with_word
from journal.play import map_changes
from journal.play.results import MisspeltStat, Remark
from journal.play.unit_of_work import UnitOfWork, id_in
from journal.rules.party import COMMON_STATS
from journal.sentences import Person, say
from journal.text import brief


def deeds_for(work: UnitOfWork, command: DeedCommand, then: GameState) -> list[Deed]:
    """The command's deeds, to go where the state is `then`. Names are still as they were typed."""
    if isinstance(command, Overruling):
        command = command.model_copy(update={"why": work.reason_or_stand_in(command.why)})
    match command:
        case Add() | Set():
            _point_out_misspelt_stats(work, command)
        case Travel(leave_camp=True) if not then.night:
            return [*command.deeds(), *_camp_left_behind(command, then, work.state)]
        case Damage() | Expose():
            names = _each_once(command, then, work.state)
            return command.model_copy(update={"who": names}).deeds()
        case Infect(since=str(since)):
            day = read_day(work.state, since, "since")
            return command.model_copy(update={"since": str(day)}).deeds()
        case Reveal() if then is work.state and _is_of_a_lapsed_hide(work, command):
            return [Revealed(who=command.who, disease=command.disease, of_lapsed_hide=True)]
        case Hex():
            return [_on_the_map(work, command.mapped(), then, keeps_names=command.name is None)]
        case ImportMap():
            from journal.play import file_deeds

            return [_on_the_map(work, file_deeds.hexes(work, command), then, keeps_names=True)]
        case ImportParty() | AddRules() | DropRules() | ImportRules() | SetCalendar():
            from journal.play import file_deeds

            return file_deeds.deeds_in_file(work, command, then)
    return command.deeds()


def _camp_left_behind(travel: Travel, then: GameState, today: GameState) -> Iterator[Camped]:
    """Those who split off go without the party's measures, apart from any that are their own."""
    for name in travel.who:
        who = then.characters[id_in(then, name, today)]
        shared = [measure for measure in who.camp if (measure, True) not in who.own_camp]
        if shared:
            yield Camped(who=(name,), as_party=tuple(shared))


def _each_once(command: Damage | Expose, then: GameState, today: GameState) -> tuple[str, ...]:
    """Its names, with the word `party` spelt out. Nobody may be named twice."""
    typed, names = command.who, then.names | today.names
    if list(map(name_key, typed)) == ["party"] and not with_word("party", names):
        return tuple(names[id] for id in _the_party(command, then, today))
    hint = "Give each name once, in quotes if it has a space."
    for both in map(" ".join, pairwise(typed)):
        if called(both, names):
            raise Refused(f"{brief(both)} is one name.", hint, field="who")
    if len(typed) > 1:
        [(id, count)] = Counter(id_in(then, name, today) for name in typed).most_common(1)
        if count > 1:
            raise Refused(say("{} is named twice.", Person(names[id])), hint, field="who")
    return typed


def _the_party(command: Damage | Expose, then: GameState, today: GameState) -> list[str]:
    """The IDs of those who are with it, less any whom the others are exposed to."""
    source = command.from_ if isinstance(command, Expose) else None
    spared = id_in(then, source, today) if source else None
    if party := [who.id for who in then.party() if who.id != spared]:
        return party
    raise Refused("Nobody else is with the party.", "Give their names.", field="who")


def _is_of_a_lapsed_hide(work: UnitOfWork, reveal: Reveal) -> bool:
    """Whether a correction has cut a hidden bout short, so that its `hide` no longer stands."""
    who = work.state.characters[work.state.find(reveal.who)]
    return reveal.disease in {*work.projections.hidden_late(who.id)} - {*who.secrets}


def _on_the_map(work: UnitOfWork, deed: Mapped, then: GameState, *, keeps_names: bool) -> Mapped:
    """The deed as it is to be recorded, with a notice of what it changes."""
    rules = work.store.rules_cache.rules(then)
    if keeps_names:
        deed = map_changes.with_names_kept(deed, rules)
    work.result.notices += map(Remark, map_changes.remarks_on(deed, rules, then))
    return deed


def read_day(today: GameState, text: str, field: str) -> int:
    """The day that a number or a date stands for. `field` is where it was given."""
    day = today.read_day(text)
    if day is None:
        raise Refused(f"{brief(text)} is not a day.", "Give the day's number.", field=field)
    return day


def _point_out_misspelt_stats(work: UnitOfWork, command: Add | Set) -> None:
    """Any stat may be written, so one that is nearly a known one gets only a notice."""
    known = {*COMMON_STATS, *work.rules.stats(), *work.rules.effects}
    for stat in command.stats:
        if stat not in known and not stat.endswith(("+", "-")):
            for nearest in get_close_matches(stat, known, n=1, cutoff=0.75):
                work.result.notices.append(MisspeltStat(stat, nearest))
