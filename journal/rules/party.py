"""Who is in the party, what is on their sheets, where they go, and their leaving and return.

Time stands still for someone who is gone.
"""

from journal.aggregates import clock
from journal.aggregates.bout import TIMERS, Bout
from journal.aggregates.character import POOLS
from journal.aggregates.secrecy import without_hidden_bouts
from journal.errors import Impossible, suggest
from journal.events import deeds, outcomes
from journal.names import hex_key
from journal.rules import bouts, effects
from journal.rules.care import break_recuperation
from journal.rules.decider import Decider, need
from journal.rules.in_force import Rules
from journal.sentences import ByInterface, CommandName, OptionName, Person, advise, say
from journal.text import brief, folded, slug, stat_name

MOST_CHARACTERS = 1000
NEVER_NEGATIVE = (*POOLS, "max_hp", "max_pp", "max_mp")
COMMON_STATS = (*NEVER_NEGATIVE, "level", "dr", "aspect", "might", "fortitude", "con", "medicine")

_LEFT_BEHIND = ("camp", "boost", "edge", "damage", "dressed")


def add(decider: Decider, deed: deeds.Added) -> None:
    """Checks that a new character may join, and gives them their sheet and the party's camp.

    The deed has already put them in `decider.state`, though not in `decider.before`.
    """
    _check_name_is_free(decider, deed.name, None)
    if deed.who in decider.before.characters:
        raise Impossible(
            say("{} has been added before.", Person(deed.name)),
            say("See {}.", CommandName("log", "--deeds")),
        )
    if len(decider.state.characters) > MOST_CHARACTERS:
        raise Impossible(
            f"A campaign holds at most {MOST_CHARACTERS:,} characters.", "Start another campaign."
        )
    write_sheet(decider, deed.who, deed.stats)
    _share_camp(decider, deed.who)
    bouts.kill_if_fatal(decider, deed.who, None)


def change_sheet(decider: Decider, deed: deeds.SheetChanged) -> None:
    if not (deed.stats or deed.adjust or deed.skill or deed.drop_skill or deed.short):
        raise Impossible(
            "There is nothing to set.",
            say("Name a stat{}.", ByInterface(", as in `ague set Mara level=2`")),
        )
    had = decider.before.characters[deed.who]
    for skill in deed.drop_skill:
        if skill not in had.skills:
            hint = suggest(skill, had.skills) if had.skills else "They have none."
            raise Impossible(say("{} has no skill {}.", had.person, brief(skill)), hint)
    given, moves = _stats_and_moves(decider, deed)
    adjust = {stat: by for stat, by in deed.adjust.items() if stat not in decider.rules.lasting}
    for stat, by in adjust.items():
        value = by + (given[stat] if stat in given else _before_adjusting(decider, deed.who, stat))
        given[stat] = max(value, 0) if stat in _never_negative(decider.rules) else value
    write_sheet(decider, deed.who, given, adjusted=tuple(adjust))
    for effect, by in moves.items():
        bouts.move_effect(decider, deed.who, effect, by)
    effects.tell_what_stages_hold(decider, deed.who, deed.stats | deed.adjust)
    decider.rally(deed.who)
    if any(_is_fatal(decider, deed.who, stat) for stat in given):
        bouts.kill(decider, deed.who, None)


def _stats_and_moves(
    decider: Decider, deed: deeds.SheetChanged
) -> tuple[dict[str, int], dict[str, int]]:
    """The stats to write, and by how much each lasting effect is then to move.

    A number for one that adds up is the whole that the players know of, running stages included.
    """
    given, lasting = dict(deed.stats), decider.rules.lasting
    moves = {stat: by for stat, by in deed.adjust.items() if stat in lasting}
    known = without_hidden_bouts(decider[deed.who])
    for name, effect in lasting.items():
        if effect.adds and given.get(name, -1) >= 0:  # `write_sheet` refuses the rest
            moves[name] = moves.get(name, 0) + given.pop(name) - known.whole(name, True)
    return given, moves


def rename(decider: Decider, deed: deeds.Renamed) -> None:
    _check_name_is_free(decider, deed.new, deed.who)


def travel(decider: Decider, deed: deeds.Travelled) -> None:
    where, place = deed.where, deed.place
    if decider.state.maps and (row := decider.rules.hexes.get(hex_key(where))):
        hex, where, name = row
        place = place or name or f"hex {hex}"
    miasma = decider.rules.miasma(where)
    if place is None and slug(where) != slug(miasma):
        place = f"the {slug(where).replace('-', ' ')}"
    decider.emit(outcomes.Moved(party=deed.who, miasma=miasma, place=place))
    break_recuperation(decider, decider.reached(deed.who))


def check_map(decider: Decider, deed: deeds.Mapped) -> None:
    for where in {where for _, where, _ in deed.hexes}:
        decider.rules.miasma(where)


def camp(decider: Decider, deed: deeds.Camped) -> None:
    measures = decider.rules.camp.measures
    if decider.state.night:
        raise Impossible(
            "Dusk has fallen, so it is too late to make camp.",
            say(
                "If they did make it, add {}{}{}.",
                ByInterface("`"),
                OptionName("on", str(decider.state.day)),
                ByInterface(" --why ...`"),
            ),
        )
    for measure in deed.choices:
        if measure not in measures:
            hint = suggest(measure, measures) if measures else "No rulebook in use has any."
            raise Impossible(f"{brief(measure)} is not a camp measure.", hint)
    camps = {who.id: decider.state.camp_for(who) for who in decider.reached(deed.who)}
    for measure in dict.fromkeys((*deed.without, *deed.as_party)):
        lose = tuple(id for id, theirs in camps.items() if measure not in theirs)
        decider.emit(outcomes.Unmarked(party=lose, mark="camp", name=measure))
    for measure in dict.fromkeys((*deed.measures, *deed.as_party)):
        have = (id for id, theirs in camps.items() if measure in theirs)
        gain = tuple(id for id in have if measure not in decider[id].camp)
        decider.emit(
            outcomes.Marked(party=gain, mark="camp", name=measure, value=measures[measure])
        )


def _share_camp(decider: Decider, id: str) -> None:
    """Gives their camp measures to someone who has just come to the party."""
    camp = decider.rules.camp
    if decider.state.night:
        return
    for measure in decider.state.camp_for(decider[id]):
        is_theirs = camp.shared or (measure, True) in decider[id].own_camp
        if is_theirs and measure in camp.measures and measure not in decider[id].camp:
            value = camp.measures[measure]
            decider.emit(outcomes.Marked(party=(id,), mark="camp", name=measure, value=value))


def _is_fatal(decider: Decider, who: str, stat: str) -> bool:
    """Whether the stat, as it now stands, kills them."""
    rules = decider.rules
    if stat not in rules.effects:
        return effects.is_at_fatal_floor(rules, decider[who], stat)
    limits = [disease.fatal for disease in rules.diseases.values() if stat in disease.fatal]
    return any(effects.is_fatal(rules, decider[who], fatal) for fatal in ({}, *limits))


def _before_adjusting(decider: Decider, id: str, stat: str) -> int:
    """The number that an adjustment adds to. For the maximum HP, that is the undrained one."""
    value = need(decider[id], stat)
    if stat == "max_hp" and decider.rules.draining:
        return effects.whole_max_hp(decider[id])
    return value


def _never_negative(rules: Rules) -> list[str]:
    return [*rules.pools, "fatigue", *(f"max_{pool}" for pool in rules.pools), *rules.lasting]


def _check_name_is_free(decider: Decider, name: str, owner: str | None) -> None:
    wanted = folded(name)
    for who in decider.before.characters.values():
        if folded(who.name) == wanted and who.id != owner:
            raise Impossible(
                say("Someone is called {} already.", who.person), "Choose another name."
            )


def write_sheet(
    decider: Decider, who: str, given: dict[str, int], adjusted: tuple[str, ...] = ()
) -> None:
    """Writes the given stats to someone's sheet.

    A pool is capped at its maximum. If it has none yet, its value becomes the maximum.
    """
    was = decider[who]
    sheet, written = was.stats | given, dict(given)
    for stat in _never_negative(decider.rules):
        if given.get(stat, 0) < 0:
            raise Impossible(f"{stat_name(stat)} cannot be below 0.", "Give 0 or more.")
    for pool in decider.rules.pools:
        if pool in given or f"max_{pool}" in given:
            most = sheet.get(f"max_{pool}", sheet.get(pool, 0))
            written[f"max_{pool}"] = most
            written[pool] = min(sheet.get(pool, most), most)
    if decider.rules.draining and "max_hp" in was.stats and "max_hp" not in given:
        # The sheet's maximum may be drained. To write it back would make the loss permanent.
        written.pop("max_hp", None)
    capped = tuple(stat for stat, value in given.items() if written[stat] != value)
    decider.emit(outcomes.SheetWritten(who=who, stats=written, capped=capped, adjusted=adjusted))
    effects.follow_drain(decider, was, None)


def revive(decider: Decider, deed: deeds.Revived) -> None:
    who = decider.before.characters[deed.who]
    if not who.dead:
        raise Impossible(say("{} is not dead.", who.person), advise("Restore HP with {}.", "heal"))
    need(who, "hp")
    for name, effect in decider.rules.lasting.items():
        to_live = who.own(name, effect.adds) - effect.fatal + 1 if effect.fatal else 0
        points = effect.revival if effect.revival == "all" else max(effect.revival, to_live)
        effects.lower_by(decider, who.id, name, points)
    sheet = {"hp": deed.hp}
    stays_drained = any(
        effect.drains and decider[who.id].own(name, effect.adds)
        for name, effect in decider.rules.lasting.items()
    )
    if decider.rules.draining and not stays_drained:  # they may have died drained
        sheet["max_hp"] = effects.whole_max_hp(who)
    write_sheet(decider, deed.who, sheet)


def leave(decider: Decider, deed: deeds.Left) -> None:
    if deed.for_good:
        for bout in decider[deed.who].bouts:
            bouts.end(decider, deed.who, bout, "left")
    else:
        decider.emit(outcomes.Dropped(who=deed.who, marks=_LEFT_BEHIND))


def join(decider: Decider, deed: deeds.Joined) -> None:
    who = decider.before.characters[deed.who]
    if who.with_party:
        raise Impossible(
            say("{} is with the party already.", who.person),
            say("Split someone off with {}.", CommandName("travel", "--who")),
        )
    if who.paused is not None:
        if days := decider.state.day - clock.day_of(who.paused):
            decider.emit(outcomes.Returned(who=who.id, days=days))
        for bout in who.bouts:
            _move_timers(decider, who.id, bout, days, decider.state.clock - who.paused)
    _share_camp(decider, who.id)


def _move_timers(decider: Decider, who: str, bout: Bout, days: int, seconds: int) -> None:
    """Puts a bout's timers off by the time away: in whole days for those that fall on a day."""
    by_whole_days = {"recovers"}
    if decider.rules.diseases[bout.disease].counts_days and not bout.pending:
        by_whole_days.add("due")
    for timer in TIMERS:
        later = days * clock.DAY if timer in by_whole_days else seconds
        if later and (at := getattr(bout, timer)) is not None:
            bouts.set_timer(decider, who, bout.key, timer, at + later)
