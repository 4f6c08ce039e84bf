"""The map of hexes, with the party's route on it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, product
from math import sqrt
from textwrap import wrap
from typing import NamedTuple

from journal.aggregates.campaign import GameState
from journal.names import hex_key
from journal.rules.in_force import Rules
from journal.text import capital, folded, slug
from projections.chronicle import grammar
from projections.chronicle.chart import Air, air_of, airs_in
from projections.chronicle.tracks import DayLabels, Mishap, Route, Spot
from projections.wording.deeds import Names

_RADIUS = 30
_HEIGHT = _RADIUS * sqrt(3)
_MOST_ACROSS = 60
"""Of a larger map, only this many columns and rows around the party are drawn."""
_SHEET_COLUMNS, _SHEET_ROWS = 7, 9
_MOST_NAMED = 3
_MOST_PLACES = 6
_LETTERS_ACROSS = 12
_LARGEST_SCALE = 1.8


class GridHex(NamedTuple):
    id: str
    column: int
    row: int
    miasma: str
    name: str | None

    @property
    def x(self) -> float:
        return self.column * _RADIUS * 1.5

    @property
    def y(self) -> float:
        return round((self.row + (0.5 if self.column % 2 == 0 else 0)) * _HEIGHT, 1)


class HexGrid:
    """Those of the map's hexes that have a column and a row.

    It is the map as it is now, since one that came later still shows where the party was.
    """

    def __init__(self, present: GameState, rules_in: Callable[[GameState], Rules]) -> None:
        self._rules_in, rules = rules_in, rules_in(present)
        self.hexes: dict[str, GridHex] = {}
        # Hexes that are simply numbered from 1 have no column, though 101 looks as if it had.
        if not any(re.fullmatch("[1-9][0-9]?", id) for id, _, _ in rules.hexes.values()):
            for key, (id, where, name) in rules.hexes.items():
                if position := _position(id):
                    miasma = rules.terrain.get(slug(where), where)
                    column, row = position
                    self.hexes[key] = GridHex(id, column, row, miasma, name)
        self._shortest_id = min((hex.id for hex in self.hexes.values()), key=len, default="")
        self._first_column = min([1, *(hex.column for hex in self.hexes.values())])
        self._first_row = min([1, *(hex.row for hex in self.hexes.values())])
        named = [(folded(hex.name), hex) for hex in self.hexes.values() if hex.name]
        uses = Counter(name for name, _ in named)
        self._by_name = {name: hex for name, hex in named if uses[name] == 1}

    def find(self, spot: Spot) -> GridHex | None:
        """By the hex that the GM gave, or by the place's name, as for a map that came later."""
        if spot.journey and (hex := self.hexes.get(hex_key(spot.journey.where))):
            return hex
        return self._by_name.get(folded(spot.where.place or ""))

    def unexplored(self, column: int, row: int) -> GridHex:
        """The hex that would lie there, numbered as the others are. If none could, it has no ID."""
        id = _spelt_like(self._shortest_id, column, row)
        is_off_the_map = column < self._first_column or row < self._first_row
        fits = _position(id) == (column, row) and not is_off_the_map
        return GridHex(id if fits else "", column, row, "", None)

    def as_told(self, hex: GridHex, spot: Spot) -> GridHex:
        """The hex with the Miasma and the name, if any, that it had when they came to it."""
        miasma, name = spot.where
        if spot.journey and not spot.journey.place:
            map_then = self._rules_in(spot.state).hexes
            if row := map_then.get(hex_key(spot.journey.where)):
                _, _, name = row
        return hex._replace(miasma=miasma, name=name)


def _position(id: str) -> tuple[int, int] | None:
    """`0203`, `002003` or `02.03`; or `203`, from a spreadsheet that dropped the zero."""
    if found := re.fullmatch(r"([0-9]{1,3})[.,-] ?([0-9]{1,3})", id):
        return int(found[1]), int(found[2])
    if re.fullmatch("[0-9]{3,6}", id):
        row_digits = 2 if len(id) <= 4 else 3
        return int(id[:-row_digits]), int(id[-row_digits:])
    return None


def _spelt_like(id: str, column: int, row: int) -> str:
    """The number of the hex in that column and row, with the same separator and widths as `id`."""
    if found := re.fullmatch("([0-9]+)([^0-9]+)([0-9]+)", id):
        return f"{column:0{len(found[1])}}{found[2]}{row:0{len(found[3])}}"
    row_digits = 2 if len(id) <= 4 else 3
    return f"{column:0{len(id) - row_digits}}{row:0{row_digits}}"


class Tile(NamedTuple):
    hex: GridHex
    air: Air
    label: list[str]
    bouts: int
    deaths: int


class Frame(NamedTuple):
    """A rectangle of the map."""

    left: int
    top: int
    width: int
    height: int


class Drawing(NamedTuple):
    """Each path is SVG path data, and `blanks` fill the gaps in the grid.

    Only an overview has `sheets`: the frame of each that follows it.
    """

    frame: Frame
    width: int
    columns: int
    blanks: list[GridHex]
    tiles: list[Tile]
    party_path: str
    apart_path: str
    start: GridHex | None
    here: GridHex | None
    airs: list[Air]
    places: tuple[tuple[str, str], ...] = ()
    title: str = ""
    sheets: tuple[Frame, ...] = ()


class MapDrawer:
    """Draws a route, which follows on from `before`.

    The players get only the hexes that someone has entered, as they were told of them.
    """

    def __init__(self, grid: HexGrid, before: Route, route: Route, players: bool) -> None:
        self._grid, self._before, self._route, self._players = grid, before, route, players
        self._here = self._find(route.here)
        self._spots = [route.start, *(leg.end for leg in route.legs)]

    def whole(self, margin: int) -> Drawing | None:
        """For play: all that is known, and a `margin` of blanks, with the route but no mishaps."""
        earlier = [leg.end for leg in self._before.legs]
        hexes = self._known([self._before.start, *earlier, *self._spots])
        if not hexes:
            return None
        middle = self._here or hexes[0]
        columns = _window(middle.column, [hex.column for hex in hexes])
        rows = _window(middle.row, [hex.row for hex in hexes])
        return self._drawn(_within(hexes, columns, rows), {}, with_blanks=True, margin=margin)

    def travelled(self, names: Names, labels: DayLabels, only: str | None) -> list[Drawing]:
        """For the chronicle: the country round the route, and words on its worst places."""
        mishaps: dict[str, list[Mishap]] = defaultdict(list)
        for mishap in self._route.mishaps:
            if only in (None, mishap.who) and (hex := self._find(mishap.spot)):
                mishaps[hex.id].append(mishap)
        worst = sorted(mishaps, key=lambda id: -len(mishaps[id]))[:_MOST_PLACES]
        known = self._known(self._spots)
        route = self._visited(self._spots)
        parts, sheets = _sheets(route), []
        for number, visited in enumerate(parts, 1):
            near = _within(known, *_spans(visited, margin=1))
            places = tuple(
                (_title(hex), " ".join(_told(here, names, labels, only)))
                for hex in visited
                if (here := mishaps.get(hex.id))
                and (hex.id in worst or any(mishap.key is None for mishap in here))
            )
            sheet = self._drawn(near, mishaps, with_blanks=True)._replace(places=places)
            if len(parts) == 1:
                return [sheet]
            landmark = next((hex.name for hex in visited if hex.name), f"hex {visited[0].id}")
            sheets.append(
                sheet._replace(title=f"Sheet {number} of {len(parts)}: around {landmark}")
            )
        if not sheets:
            return []
        frames = tuple(_frame(visited) for visited in parts)
        overview = self._drawn(route, {}, with_blanks=False)
        return [overview._replace(title="The whole route", sheets=frames), *sheets]

    def _find(self, spot: Spot) -> GridHex | None:
        return self._grid.find(self._before.with_journey(spot))

    def _known(self, spots: list[Spot]) -> list[GridHex]:
        return self._visited(spots) if self._players else list(self._grid.hexes.values())

    def _visited(self, spots: list[Spot]) -> list[GridHex]:
        """Each hex once, as it was at the last visit."""
        last = {hex: self._before.with_journey(spot) for spot in spots if (hex := self._find(spot))}
        return [self._grid.as_told(hex, spot) for hex, spot in last.items()]

    def _stops(self, route: Route) -> list[GridHex]:
        """The hexes that the party came to, in order."""
        spots = (route.start, *(leg.end for leg in route.legs if not leg.who))
        return [hex for spot in spots if (hex := self._find(spot))]

    def _drawn(
        self,
        hexes: list[GridHex],
        mishaps: dict[str, list[Mishap]],
        with_blanks: bool,
        margin: int = 0,
    ) -> Drawing:
        columns, rows = _spans(hexes, margin)
        blanks = []
        if with_blanks:
            known = {(hex.column, hex.row) for hex in hexes}
            gaps = (self._grid.unexplored(*at) for at in product(columns, rows) if at not in known)
            blanks = [hex for hex in gaps if hex.id or not margin]
        frame = _frame(hexes + blanks)
        stops = self._stops(self._route)
        start = next(iter(self._stops(self._before) + stops), None)
        apart = [
            (self._find(leg.start), self._find(leg.end)) for leg in self._route.legs if leg.who
        ]
        drawn = {hex.id for hex in hexes}
        return Drawing(
            frame=frame,
            width=round(frame.width * _LARGEST_SCALE),
            columns=len(columns),
            blanks=blanks,
            tiles=[_tile(hex, mishaps.get(hex.id, [])) for hex in hexes],
            party_path=_path(pairwise(stops)),
            apart_path=_path(apart),
            start=start if start and start.id in drawn and start != self._here else None,
            here=self._here if self._here and self._here.id in drawn else None,
            airs=airs_in(hex.miasma for hex in hexes),
        )


def _frame(hexes: list[GridHex]) -> Frame:
    """The smallest that holds them, with a little room."""
    left = min(hex.x for hex in hexes) - _RADIUS - 2
    top = min(hex.y for hex in hexes) - _HEIGHT / 2 - 2
    width = max(hex.x for hex in hexes) + _RADIUS + 2 - left
    height = max(hex.y for hex in hexes) + _HEIGHT / 2 + 2 - top
    return Frame(round(left), round(top), round(width), round(height))


def _spans(hexes: list[GridHex], margin: int = 0) -> tuple[range, range]:
    """The columns and the rows that they lie across."""
    columns, rows = [hex.column for hex in hexes], [hex.row for hex in hexes]
    return (
        range(min(columns) - margin, max(columns) + 1 + margin),
        range(min(rows) - margin, max(rows) + 1 + margin),
    )


def _sheets(visited: list[GridHex]) -> list[list[GridHex]]:
    """A long route in parts that can be read on a phone or a page, in the order of travel."""

    def fit(hexes: list[GridHex]) -> bool:
        columns, rows = _spans(hexes)
        return len(columns) <= _SHEET_COLUMNS and len(rows) <= _SHEET_ROWS

    sheets: list[list[GridHex]] = []
    for hex in visited:
        if sheet := next((sheet for sheet in sheets if fit([*sheet, hex])), None):
            sheet.append(hex)
        else:
            sheets.append([hex])
    return sheets


def _window(middle: int, numbers: list[int]) -> range:
    """The columns or rows to draw: all of them, or as many as fit round the middle one."""
    first = max(min(numbers), min(middle - _MOST_ACROSS // 2, max(numbers) - _MOST_ACROSS + 1))
    return range(first, min(first + _MOST_ACROSS, max(numbers) + 1))


def _within(hexes: list[GridHex], columns: range, rows: range) -> list[GridHex]:
    return [hex for hex in hexes if hex.column in columns and hex.row in rows]


def _tile(hex: GridHex, mishaps: list[Mishap]) -> Tile:
    deaths = sum(mishap.key is None for mishap in mishaps)
    label = wrap(hex.name or "", _LETTERS_ACROSS, max_lines=2, placeholder="…")
    return Tile(hex, air_of(hex.miasma), label, len(mishaps) - deaths, deaths)


def _path(legs: Iterable[tuple[GridHex | None, GridHex | None]]) -> str:
    """The legs as SVG path data. A way that was gone many times is drawn once."""
    ways = {
        tuple(sorted((start, end))): None for start, end in legs if start and end and start != end
    }
    return "".join(f"M{start.x} {start.y}L{end.x} {end.y}" for start, end in ways)


def _title(hex: GridHex) -> str:
    return f"{capital(hex.name)} ({hex.id})" if hex.name else f"Hex {hex.id}"


def _told(
    mishaps: list[Mishap], names: Names, labels: DayLabels, only: str | None
) -> Iterator[str]:
    bouts = [mishap for mishap in mishaps if mishap.key]
    if len(bouts) > _MOST_NAMED:
        whose = f" of {names[only]}'s" if only else ""
        yield f"{capital(grammar.number(len(bouts)))}{whose} bouts began here."
    for mishap in mishaps:
        when = labels.short(mishap.day)
        if mishap.key is None:
            yield f"{names[mishap.who]} died on {when}."
        elif len(bouts) <= _MOST_NAMED:
            yield f"{names[mishap.who]} caught {grammar.disease(mishap.key)} on {when}."
