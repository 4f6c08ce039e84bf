"""A GM's spreadsheets as deeds. Every bad row is reported at once, and then nothing is imported."""

import re
from itertools import islice

from pydantic import ValidationError

from journal.aggregates.campaign import GameState
from journal.errors import Refused
from journal.events.deeds import Added, Mapped
from journal.files.tables import Table, read_table, refuse_faults, whole_number
from journal.files.text import FilePath
from journal.rules.in_force import Rules, hex_key
from journal.rules.party import COMMON_STATS, MOST_CHARACTERS, POOLS
from journal.text import brief, folded, listed

_PARTY_HEADINGS = {
    "character": "name",
    "character_name": "name",
    "skill": "skills",
    "hit_points": "hp",
    "power_points": "pp",
    "constitution": "con",
    "fort": "fortitude",
    "lvl": "level",
}
_MAP_HEADINGS = {
    "terrain": "terrain",
    "miasma": "miasma",
    "place": "name",
    "hex_id": "hex",
    "hex_number": "hex",
}


def party(path: FilePath, state: GameState, rules: Rules) -> tuple[list[Added], list[str]]:
    ours = {*COMMON_STATS, *rules.stats()}
    table = read_table(path, ["name"], _PARTY_HEADINGS | {key: key for key in ours})
    taken = {folded(name): "is in the campaign already" for name in state.names.values()}
    rows = list(islice(table.rows, MOST_CHARACTERS + 1))
    notices = _skipped(path, table, {"name", "skills", *ours})
    if rows and re.fullmatch(r"(?i)(grand )?(totals?|sum):?", rows[-1][1].get("name", "")):
        notices.append(f"{path}: skipped the totals on line {rows.pop()[0]}.")
    if len(rows) + len(taken) > MOST_CHARACTERS:
        raise Refused(
            f"{path} would take the campaign past {MOST_CHARACTERS:,} characters.", "Import fewer."
        )
    told, faults = [], []
    for line, row in rows:
        stats = {key: whole_number(cell) for key, cell in row.items() if key in ours}
        wrong = [
            f"{table.headings[key]} should be a whole number from "
            f"{least:,} to a million, not {brief(row[key])}"
            for key, value in stats.items()
            for least in [0 if key in POOLS else -1_000_000]
            if value is None or not least <= value <= 1_000_000
        ]
        name = row.get("name", "")
        if not name or folded(name) in taken:
            wrong.append(f"{name} {taken[folded(name)]}" if name else "there is no name")
        taken.setdefault(folded(name), f"is on line {line} too")
        skills = [
            s.strip().lower() for s in re.split("[,;|/\n]", row.get("skills", "")) if s.strip()
        ]
        try:
            told += (
                []
                if wrong
                else [
                    Added.model_validate({"who": "", "name": name, "stats": stats, "skill": skills})
                ]
            )
        except ValidationError:
            wrong.append("a name or a skill is longer than 200 characters")
        faults += [f"line {line}: {fault}" for fault in wrong]
    _refuse(path, faults, len(told))
    return told, notices


def hexes(path: FilePath, rules: Rules) -> tuple[Mapped, list[str]]:
    table = read_table(path, ["hex"], _MAP_HEADINGS)
    if not {"terrain", "miasma"} & set(table.headings):
        raise Refused(f"{path} has no column for terrain or Miasma.", "Add one, headed `terrain`.")
    found: dict[str, tuple[int, tuple[str, str, str | None]]] = {}
    faults = []
    for line, row in table.rows:
        id = re.sub(r"^(\d+)\.0$", r"\1", row.get("hex", ""))
        where, name = row.get("miasma") or row.get("terrain", ""), row.get("name")
        try:
            if not id or max(len(id), len(where), len(name or "")) > 200:
                raise Refused(
                    "a cell is longer than 200 characters" if id else "there is no hex", ""
                )
            rules.miasma(where)
            first, earlier = found.setdefault(hex_key(id), (line, (id, where, name)))
            if earlier[1:] != (where, name):
                raise Refused(f"hex {id} is on line {first} too", "")
        except Refused as fault:
            faults.append(f"line {line}: {fault.message} {fault.hint}".strip())
            if len(faults) > 1000:
                break
    _refuse(path, faults, len(found))
    deed = Mapped(hexes=tuple(row for _, row in found.values()))
    return deed, _skipped(path, table, {"hex", "terrain", "miasma", "name"})


def _refuse(path: FilePath, faults: list[str], rows: int) -> None:
    refuse_faults(path, faults, "Nothing was imported. Mend those lines, and import it again.")
    if not rows:
        raise Refused(f"{path} has headings and no rows.", "Put the rows below the headings.")


def _skipped(path: FilePath, table: Table, ours: set[str]) -> list[str]:
    others = [word for key, word in table.headings.items() if key not in ours]
    return [f"{path}: skipped the columns {listed(others)}."] if others else []
