"""A GM's map as a deed, from a table, an Atlas file or a Text Mapper file.

Each terrain that the rules do not know is asked about once.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from journal.errors import Refused, UnknownTerrain, suggest
from journal.events.deeds import Mapped
from journal.files import disk, tables
from journal.files.disk import FilePath, bad_file
from journal.files.grids import is_workbook
from journal.files.outlines import read_json
from journal.files.tables import Columns, NoHeadings, is_blank
from journal.names import hex_key
from journal.rules.in_force import Rules
from journal.sentences import ByInterface, FileName, say
from journal.text import brief, counted, listed, slug, spaced

_COLUMNS = Columns(
    ["hex"],
    {"hex": ("hex id", "hex number"), "terrain": (), "miasma": (), "name": ("place",)},
    {
        "hex": (
            "hexes",
            "hex no",
            "hex code",
            "coordinates",
            "coordinate",
            "coords",
            "coord",
            "id",
        ),
        "terrain": ("terrain type", "biome", "type"),
        "miasma": ("miasma level",),
        "name": ("place name", "hex name", "location", "label"),
    },
    telling=["terrain", "miasma"],
    as_shown=["hex"],
)

_HEX_LINE = re.compile(r"\s*(-?\d\d-?\d\d(?:\d\d)?|-?\d{1,3}\.-?\d{1,3})(?:\s+(.*))?$")
_COLOUR = re.compile(
    r"((light|dark|blue)-)?(green|gr[ae]y|soil|brown|blue|white|black|red|yellow)|dust|sand|rock"
    r"|water|ocean|poisoned"
)
_LANDMARK = re.compile(
    r"thorp|village|(large-)?town|city|keep|tower|castle|shrine|law|chaos|zone|port"
    r"|(arrow|cliff|height)\d+"
)

_ALL_OTHERS = "*"
_MOST_FAULTS = 1000
_MOST_TERRAINS = 100
_LONGEST = 200
_HOW_TO_ANSWER = ByInterface(
    " with --terrain 'WORD=MIASMA', or all the rest with --terrain '*=none'"
)


class WrittenHex(NamedTuple):
    """A hex as a file gives it. `place` is where in the file: `line 3`, or `hex 0102`."""

    place: str
    id: str
    terrain: str
    name: str | None
    faults: Sequence[str] = ()


def hexes(
    path: FilePath, rules: Rules, terrain: Mapping[str, str] | None = None
) -> tuple[Mapped, list[str]]:
    """Reads a map as a deed, with notices. `terrain` gives the Miasma of its words, or of `*`."""
    answers = {
        _terrain_key(word): _miasma_given(word, miasma, rules)
        for word, miasma in (terrain or {}).items()
    }

    def is_known(word: str) -> bool:
        return _terrain_key(word) in answers or slug(word) in rules.terrain

    written, notices = _read_hexes(path, is_known)
    found, faults = _each_once(written)
    explored = [row for row in found if is_known(row.terrain) or not _is_unexplored(row.terrain)]
    unknown = []
    if _ALL_OTHERS not in answers:
        unknown = [row for row in explored if not is_known(row.terrain)]
    _refuse_faults_or_unknowns(path, faults, unknown, rules)
    if not explored:
        raise bad_file(path, "has no hex with a terrain.", "Give at least one hex its terrain.")
    if unexplored := len(found) - len(explored):
        number = counted(unexplored, "hex", "hexes")
        notices.append(say("{}: left {} with no terrain unexplored.", FileName(path), number))
    words = {_terrain_key(row.terrain) for row in explored} | {_ALL_OTHERS}
    if unused := [brief(word) for word in terrain or () if _terrain_key(word) not in words]:
        notices.append(say("{} has no hex of {}.", FileName(path), listed(unused, "or")))

    def miasma_or_terrain(word: str) -> str:
        return answers.get(_terrain_key(word), word) if is_known(word) else answers[_ALL_OTHERS]

    rows = tuple((row.id, miasma_or_terrain(row.terrain), row.name) for row in explored)
    return Mapped(hexes=rows), notices


def _read_hexes(
    path: FilePath, is_known: Callable[[str], bool]
) -> tuple[Iterator[WrittenHex], list[str]]:
    """The hexes, and notices. Of several words for one hex, one that `is_known` is its terrain."""
    data = disk.read_bytes(path)
    if is_workbook(data):
        return _from_table(data, path)
    content, notices = disk.decode(data, path)
    if re.match(r"\s*(\{|\[\s*\{)", content):
        return _from_atlas(content, path), notices
    try:
        return _from_table(data, path)
    except NoHeadings:
        if not re.search(r"(?m)^[ \t]*-?\d[\d.-]{2,7}[ \t]+[^\W\d]", content):
            raise bad_file(
                path,
                "is no map that can be read.",
                "Bring an Atlas or Text Mapper file, or a table with the headings hex and terrain.",
            ) from None
    return _from_text_mapper(content, is_known), notices


def _from_table(data: bytes, path: FilePath) -> tuple[Iterator[WrittenHex], list[str]]:
    table = tables.parse_table(data, path, _COLUMNS)
    if not {"terrain", "miasma"} & set(table.headings):
        raise bad_file(
            path,
            "has no column for terrain or Miasma.",
            say("Add one, headed {}.", ByInterface("`terrain`", "“terrain”")),
        )
    hexes = (
        WrittenHex(
            f"line {line}",
            # `910.0` was a whole number once. `2.0` is column 2, row 0.
            re.sub(r"^(\d{3,})\.0$", r"\1", cells.get("hex", "")),
            cells.get("miasma") or cells.get("terrain", ""),
            cells.get("name"),
            faults,
        )
        for line, cells, faults in table.rows
    )
    return hexes, table.notices + tables.skipped_notices(path, table.skipped)


def _from_atlas(content: str, path: FilePath) -> Iterator[WrittenHex]:
    hint = "Export the map from Atlas again."
    atlas = read_json(content, path, hint)
    if not isinstance(atlas, dict) or not isinstance(atlas.get("hexes"), dict):
        raise bad_file(path, 'is not an Atlas map: it has no table of "hexes".', hint)
    if str(atlas.get("version", 1)) not in ("1", "1.0"):
        raise bad_file(
            path,
            f"is of Atlas version {brief(atlas['version'])}, and only 1 can be read.",
            "Bring its hexes as a table, with the headings hex and terrain.",
        )
    for id, written in atlas["hexes"].items():
        fields = written if isinstance(written, dict) else {"terrain": False}
        terrain, name = fields.get("terrain"), fields.get("name")
        place = f"hex {id[:20]}"
        if isinstance(terrain, str | None) and isinstance(name, str | None):
            terrain, name = (terrain or "").strip(), (name or "").strip()
            yield WrittenHex(place, id.strip(), terrain, name or None)
        else:
            yield WrittenHex(place, id, "", None, ["its terrain and name should be text"])


def _from_text_mapper(content: str, is_known: Callable[[str], bool]) -> Iterator[WrittenHex]:
    """The hexes of a Text Mapper file. Several lines may add to one hex; the rest are skipped."""
    lines: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(content.split("\n"), 1):
        if found := _HEX_LINE.match(line):
            first, so_far = lines.get(found[1], (number, ""))
            lines[found[1]] = first, f"{so_far} {(found[2] or '').partition(' #')[0]}"[:2000]
    for id, (number, description) in lines.items():
        label = re.search(r'["“]([^"”]*)["”]', description)
        features = re.sub(r'(\w+=)?["“][^"”]*["”]|<[^<>]*>', " ", description)
        words = [word for word in features.split() if not word.isdigit()]
        name = label[1].partition("|")[0].strip() if label else ""
        yield WrittenHex(f"line {number}", id, _terrain_among(words, is_known), name or None)


def _terrain_among(words: list[str], is_known: Callable[[str], bool]) -> str:
    """Picks the terrain from words like `dark-grey swamp village`: not a colour or a building."""
    ground = [word for word in words if not _LANDMARK.fullmatch(word.lower())]
    features = [word for word in ground if not _COLOUR.fullmatch(word.lower())]
    if features and is_known(" ".join(features)):
        return " ".join(features)
    known = [word for word in features if is_known(word)]
    return next(iter(known or features or ground or words), "")


def _terrain_key(word: str) -> str:
    """One spelling for a terrain, which may be a sign, such as `~`, with no letters."""
    return slug(word) or word.strip()


def _miasma_given(word: str, answer: str, rules: Rules) -> str:
    if slug(answer) not in rules.terrain:
        hint = suggest(answer, rules.places)
        raise Refused(
            f"{brief(answer)}, given for {brief(word)}, is no Miasma.", hint, field="terrain"
        )
    return rules.terrain[slug(answer)]


def _is_unexplored(terrain: str) -> bool:
    return is_blank(terrain) or terrain.lower() in ("?", "unexplored")


def _each_once(written: Iterable[WrittenHex]) -> tuple[list[WrittenHex], list[str]]:
    """The sound hexes, without repeats, and the faults of the rest."""
    found: dict[str, WrittenHex] = {}
    faults = []
    for row in written:
        fault = "; ".join(row.faults) or _fault(row, found.get(hex_key(row.id), row))
        if fault:
            faults.append(f"{row.place}: {fault}")
        else:
            found.setdefault(hex_key(row.id), row)
        if len(faults) > _MOST_FAULTS:
            break
    return list(found.values()), faults


def _fault(row: WrittenHex, first: WrittenHex) -> str:
    """What is wrong with a row, if anything. `first` is the first row for its hex."""
    if not row.id:
        return "there is no hex"
    if max(len(row.id), len(row.terrain), len(row.name or "")) > _LONGEST:
        return f"a cell is longer than {_LONGEST} characters"
    if _terrain_key(row.terrain) != _terrain_key(first.terrain) or row.name != first.name:
        return f"hex {row.id} is at {first.place} too"
    return ""


def _refuse_faults_or_unknowns(
    path: FilePath, faults: list[str], unknown: list[WrittenHex], rules: Rules
) -> None:
    """Refuses a map with faulty rows or unknown terrains, and names each terrain once."""
    first: dict[str, WrittenHex] = {}
    counts = Counter(first.setdefault(_terrain_key(row.terrain), row).terrain for row in unknown)
    named = []
    for rank, (word, count) in enumerate(counts.most_common()):
        number = counted(count, "hex", "hexes")
        line = f"{brief(word)}: {number}, from {first[_terrain_key(word)].place}."
        if rank < _MOST_TERRAINS:
            line = f"{line} {_similar_terrain_hint(word, rules)}".strip()
        named.append(line)
    if faults:
        unknowns = [f"unknown terrain {line}" for line in named]
        tables.refuse_faults(
            path, faults + unknowns, "Nothing was imported. Mend those, and try again."
        )
    if counts:
        terrains = counted(len(counts), "terrain")
        raise UnknownTerrain(
            say("{} has {} that the rules do not know.", FileName(path), terrains),
            say("Give each its Miasma ({}){}.", listed(rules.places, "or"), _HOW_TO_ANSWER),
            tables.shortened(named),
            dict(counts.most_common()),
            list(rules.places),
        )


def _similar_terrain_hint(word: str, rules: Rules) -> str:
    """A hint that names a known terrain which is spelt like this one, or shares a word with it."""
    if near := get_close_matches(slug(word), rules.terrain, n=1, cutoff=0.8):
        return f"Did you mean {spaced(near[0])}?"
    words = set(slug(word).split("-"))
    for known, miasma in rules.terrain.items():
        if known != miasma and words & set(known.split("-")):
            return f"The rules have {spaced(known)} as {miasma}."
    return ""
