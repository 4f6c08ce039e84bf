"""Who is in the party, what is on their sheets, and where they go."""

from journal.aggregates.character import Character
from journal.errors import Impossible, suggest
from journal.events import deeds, outcomes
from journal.rules import bouts
from journal.rules.in_force import hex_key
from journal.rules.turn import Turn, need
from journal.text import brief, folded, slug, stat_name

MOST_CHARACTERS = 1000
POOLS = ("hp", "max_hp", "pp", "max_pp", "fatigue")
COMMON_STATS = (*POOLS, "level", "dr", "aspect", "might", "fortitude", "con", "medicine")


def add(turn: Turn, deed: deeds.Added) -> None:
    _check_name_is_free(turn, deed.name, None)
    if deed.who in turn.before.characters:
        raise Impossible(f"{deed.name} has been added before.", "See `ague log --deeds`.")
    if len(turn.state.characters) > MOST_CHARACTERS:
        raise Impossible(
            f"A campaign holds at most {MOST_CHARACTERS:,} characters.", "Start another campaign."
        )
    _write(turn, deed.who, deed.stats)


def change_sheet(turn: Turn, deed: deeds.SheetChanged) -> None:
    if not (deed.stats or deed.adjust or deed.skill):
        raise Impossible("There is nothing to set.", "Name a stat, as in `ague set Mara level=2`.")
    given = dict(deed.stats)
    for stat, by in deed.adjust.items():
        value = by + (given[stat] if stat in given else need(turn[deed.who], stat))
        given[stat] = max(value, 0) if stat in POOLS else value
    _write(turn, deed.who, given, adjusted=tuple(deed.adjust))
    turn.rally(deed.who)


def rename(turn: Turn, deed: deeds.Renamed) -> None:
    _check_name_is_free(turn, deed.new, deed.who)


def travel(turn: Turn, deed: deeds.Travelled) -> None:
    where, place = deed.where, deed.place
    if turn.state.maps and (row := turn.rules.hexes.get(hex_key(where))):
        where, place = row[1], place or row[2] or f"hex {row[0]}"
    miasma = turn.rules.miasma(where)
    if place is None and slug(where) != slug(miasma):
        place = f"the {slug(where).replace('-', ' ')}"
    turn.emit(outcomes.Moved(party=deed.who, miasma=miasma, place=place))


def chart(turn: Turn, deed: deeds.Mapped) -> None:
    for where in {row[1] for row in deed.hexes}:
        turn.rules.miasma(where)


def join(turn: Turn, deed: deeds.Joined) -> None:
    who = turn.before.characters[deed.who]
    if who.with_party:
        raise Impossible(
            f"{who.name} is with the party already.", "Split someone off with `ague travel --who`."
        )


def leave(turn: Turn, deed: deeds.Left) -> None:
    for bout in turn[deed.who].bouts:
        bouts.end(turn, deed.who, bout, "left")


def camp(turn: Turn, deed: deeds.Camped) -> None:
    measures = turn.rules.camp.measures
    if turn.state.night:
        raise Impossible(
            "Dusk has fallen, so it is too late to make camp.",
            f"If they did make it, add `--on {turn.state.day} --why ...`.",
        )
    for measure in (*deed.measures, *deed.without):
        if measure not in measures:
            hint = suggest(measure, measures) if measures else "No rulebook in use has any."
            raise Impossible(f"{brief(measure)} is not a camp measure.", hint)
    party = reached(turn, deed.who)
    for measure in dict.fromkeys(deed.without):
        turn.emit(outcomes.Unmarked(party=tuple(w.id for w in party), mark="camp", name=measure))
    for measure in dict.fromkeys(deed.measures):
        new = [who.id for who in party if not any(m.name == measure for m in who.marked("camp"))]
        turn.emit(
            outcomes.Marked(party=tuple(new), mark="camp", name=measure, value=measures[measure])
        )


def kill(turn: Turn, deed: deeds.Killed) -> None:
    bouts.kill(turn, deed.who, None)


def revive(turn: Turn, deed: deeds.Revived) -> None:
    who = turn.before.characters[deed.who]
    if not who.dead:
        raise Impossible(f"{who.name} is not dead.", "Restore HP with `ague heal`.")
    need(who, "hp")
    _write(turn, deed.who, {"hp": deed.hp})


def reached(turn: Turn, named: tuple[str, ...]) -> list[Character]:
    return [turn[who] for who in dict.fromkeys(named)] if named else turn.state.party()


def _check_name_is_free(turn: Turn, name: str, owner: str | None) -> None:
    wanted = folded(name)
    for who in turn.before.characters.values():
        if folded(who.name) == wanted and who.id != owner:
            raise Impossible(f"Someone is called {who.name} already.", "Choose another name.")


def _write(turn: Turn, who: str, given: dict[str, int], adjusted: tuple[str, ...] = ()) -> None:
    """A pool that has no maximum yet sets it too, and never stands above it."""
    sheet, written = turn[who].stats | given, dict(given)
    for stat in POOLS:
        if given.get(stat, 0) < 0:
            raise Impossible(f"{stat_name(stat)} cannot be below 0.", "Give 0 or more.")
    for pool in ("hp", "pp"):
        if pool in given or f"max_{pool}" in given:
            most = written[f"max_{pool}"] = sheet.get(f"max_{pool}", sheet.get(pool, 0))
            written[pool] = min(sheet.get(pool, most), most)
    capped = tuple(stat for stat, value in given.items() if written[stat] != value)
    turn.emit(outcomes.SheetWritten(who=who, stats=written, capped=capped, adjusted=adjusted))
