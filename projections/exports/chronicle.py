"""The chronicle of a view: its story, as one text or as linked notes, its chart and its map."""

from collections.abc import Iterable
from itertools import chain, takewhile
from pathlib import Path

from journal.aggregates.campaign import GameState
from journal.events.deeds import Travelled
from journal.files.disk import Destination
from journal.shapes import Exported
from journal.store.rebuilds import stretches_of
from projections.chronicle import pages, story
from projections.chronicle.chart import ChartDrawer
from projections.chronicle.hexmap import HexGrid, MapDrawer
from projections.chronicle.story import Brief, Story
from projections.chronicle.tracks import DayLabels, Route, Tracks, Walk
from projections.exports.vault import Vault
from projections.view import Excerpt, Moment, View

_DAYS_OF_TRAIL = 60


def to_text(view: View, part: Excerpt, format: str, with_rolls: bool, to: Destination) -> Exported:
    """Writes the chronicle as Markdown, as HTML, or as messages for Discord."""
    tale = _story(view, part, with_rolls and format != "discord")
    done = Exported(format=format, files=[], secrets=tale.secrets)
    if format == "discord":
        done["messages"] = pages.messages(tale)
        return to.write([pages.in_one_text(done["messages"])], done)
    if format == "html":
        drawings = []
        if (grid := _grid(view)).hexes:
            drawer = MapDrawer(
                grid, _ends_of_route_before(view, part, grid), tale.route, view.players
            )
            drawings = drawer.travelled(tale.names, tale.labels, tale.only)
        return to.write(pages.html(tale, drawings), done)
    return to.write(pages.markdown(tale), done)


def to_vault(
    view: View, part: Excerpt, folder: Path, with_rolls: bool, to: Destination
) -> Exported:
    vault = vault_at(folder, view, part.who)
    if vault.paths:  # to write a part would cut the rest out of the notes that are there
        part = Excerpt(who=part.who)
    tale = _story(view, part, with_rolls)
    return Exported(format="md", files=vault.write(tale, to), secrets=tale.secrets)


def vault_at(folder: Path, view: View, who: str | None) -> Vault:
    """The notes in a folder that tell of this campaign, or of this one character."""
    return Vault(folder, _title(view, who))


def holds_secrets(view: View, part: Excerpt) -> bool:
    """Whether to mark an export as the GM's copy. The players' view has left the secrets out."""
    if view.players:
        return False
    return story.has_secrets(view.present) or any(story.is_secret(s) for s, _ in view.walk(part))


def chart(view: View, part: Excerpt, link: str | None) -> str:
    tracks = Tracks.of(_start(view, part), view.walk(part))
    first_day = min(tracks.states, default=view.through)
    bouts = view.secret_bouts(first_day)
    secrets = {(bout.who, bout.disease, bout.began) for bout in bouts}
    drawer = ChartDrawer(tracks, view.names, DayLabels(view.present.dates), None, secrets)
    return pages.chart(drawer.strips(), link)


def hex_map(view: View, link: str | None, days: Moment, explore: str | None) -> str:
    """It has the route of those days, or the recent one.

    The players' has only the hexes that someone has ever entered.
    """
    grid = _grid(view)
    if not grid.hexes:
        return ""
    part = view.part(days, None, None, _DAYS_OF_TRAIL)
    route = _route(_start(view, part), view.walk(part))
    drawer = MapDrawer(grid, _route_before(view, part), route, view.players)
    return pages.hex_map(drawer.whole(margin=1 if explore else 0), link, explore)


def _route_before(view: View, part: Excerpt) -> Route:
    """From the start of the campaign to the part's first step, which may be late in a day."""
    days = view.tables.timeline.days_with(Travelled.kind, part.first)
    return _route_on(view, days, part)


def _ends_of_route_before(view: View, part: Excerpt, grid: HexGrid) -> Route:
    """As `_route_before`, with only its first stop on the map and everyone's last journey.

    That keeps the cost of one session's map from growing with the campaign.
    """
    days, wanted = view.tables.timeline.days_with(Travelled.kind, part.first), set[int]()
    for day in days:
        if any(not leg.who and grid.find(leg.end) for leg in _route_on(view, [day], part).legs):
            wanted.add(day)
            break
    start = _start(view, part)
    places = {start.where, *(who.apart for who in start.characters.values() if who.apart)}
    for day in reversed(days):
        if not places:
            break
        wanted.add(day)
        places -= {leg.end.where for leg in _route_on(view, [day], part).legs}
    return _route_on(view, wanted, part)


def _route_on(view: View, days: Iterable[int], part: Excerpt) -> Route:
    """The campaign's start, and the journeys of those days that come before the part."""
    first = next((step.position for step, _ in view.walk(part)), None)
    walks = (view.walk(Excerpt(*stretch)) for stretch in stretches_of(days))
    earlier = takewhile(lambda walked: walked[0].position != first, chain.from_iterable(walks))
    return _route(_start(view, Excerpt()), earlier)


def _route(start: GameState, walk: Walk) -> Route:
    route = Route(start)
    for step, after in walk:
        if step.state == "standing":
            route.add(step, after)
    return route


def _title(view: View, who: str | None) -> str:
    campaign = view.present.title
    return f"{campaign}: {view.names[who]}" if who else campaign


def _story(view: View, part: Excerpt, with_rolls: bool) -> Story:
    brief = Brief(
        title=_title(view, part.who),
        start=_start(view, part),
        names=view.names,
        short_names=story.short_names(view.present.characters.values()),
        labels=DayLabels(view.present.dates),
        poisons=_poisons(view),
        rules_in=view.store.rules_cache.rules,
        only=part.who,
        with_rolls=with_rolls,
    )
    tale = story.tell(view.walk(part), brief)
    tale.seal = view.seal
    tale.secrets = not view.players and (tale.secrets or story.has_secrets(view.present))
    return tale


def _poisons(view: View) -> set[str]:
    """A poison is what a second exposure makes worse."""
    exposures = view.store.rules_cache.rules(view.present).triggers["exposure"]
    return {trigger.name for trigger in exposures if trigger.catch.again}


def _grid(view: View) -> HexGrid:
    return HexGrid(view.present, view.store.rules_cache.rules)


def _start(view: View, part: Excerpt) -> GameState:
    """The state before the part's first step. The start of a session changes nothing else."""
    if part.session is not None:
        for _, after in view.walk(part):
            return after
    state, _ = view.since(part.first)
    return state
