"""All that only reads."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, TypedDict, TypeVar, Unpack

from journal import shapes
from journal.errors import Broken, Refused, concealing
from journal.files.disk import Destination, FilePath
from journal.sentences import ByInterface, say
from journal.store import file
from projections.tables import party

if TYPE_CHECKING:
    from journal.aggregates.campaign import GameState
    from journal.rules.in_force import Rules
    from projections.view import View

T = TypeVar("T")
Moment = int | str | None
Format = Literal["md", "html", "discord", "csv", "jsonl", "script", "receipt"]


class Seen(TypedDict, total=False):
    """The point of view of a reading method. A session (`"s2"`) will do for a day or an entry.

    Args:
        day: All up to the end of that day, by today's corrected record.
        as_of: As the journal stood just after that entry.
        players: With the secrets left out.
    """

    day: Moment
    as_of: Moment
    players: bool


class Reader:
    """Reads one campaign file. Nothing stays open between calls."""

    def __init__(
        self, path: FilePath, *, players: bool = False, progress: shapes.Progress | None = None
    ) -> None:
        """With `players`, every answer leaves out the secrets, whatever a method is given.

        What cannot leave them out is then refused: `seal`, `backup`, and the whole exports.
        """
        self.path, self._players, self._progress = Path(path), players, progress

    def about(self) -> shapes.About:
        """The campaign's title, and the number of its last entry."""
        if self._players:
            return self._answer(lambda view: party.about(view.store.db))
        with self._transaction() as db:
            return party.about(db)

    def status(self, **seen: Unpack[Seen]) -> shapes.Status:
        """How each character stands, and what is coming."""
        is_the_gms = not (self._players or seen.get("players"))
        if is_the_gms and seen.get("day") is None and seen.get("as_of") is None:
            with self._transaction() as db:
                return party.read(db)
        from projections.queries import for_gm
        from projections.queries.status import party_status

        def status(view: "View") -> shapes.Status:
            # A calendar dates the days before it was set too.
            state = view.state._replace(calendar=view.present.calendar)
            return party_status(state, view.rules)

        return self._answer(status, lambda gms, view: for_gm.tag_status(gms, view, status), **seen)

    def history(
        self,
        name: str | None = None,
        *,
        last: int | None = None,
        since: Moment = None,
        **seen: Unpack[Seen],
    ) -> list[shapes.BoutRow]:
        """Every bout, or the `last` so many, in the order caught.

        `since` leaves out those that ended before that day.
        """
        from projections.queries import listings

        def history(view: "View") -> list[shapes.BoutRow]:
            first = None if since is None else view.day(since, start=True)
            return listings.history(view, view.find(name), last, first)

        return self._answer(history, **seen)

    def timeline(self, name: str | None = None, **seen: Unpack[Seen]) -> list[shapes.Happening]:
        """All that happened, in words, apart from the rolls."""
        from projections.queries import listings

        return self._answer(
            lambda view: listings.timeline(view, view.part(None, None, name)), **seen
        )

    def rolls(
        self, name: str | None = None, *, all: bool = False, **seen: Unpack[Seen]
    ) -> list[shapes.Roll]:
        """The rolls in use, and with `all`, those that are not."""
        from projections.queries import listings

        return self._answer(lambda view: listings.rolls(view, view.find(name), all), **seen)

    def log(
        self,
        name: str | None = None,
        *,
        deeds: bool = False,
        days: Moment = None,
        session: Moment = None,
        kind: str | None = None,
        **seen: Unpack[Seen],
    ) -> list[shapes.Logged]:
        """The events in the order of record, or the `deeds` in the order of play.

        `days` is one day or a range, such as `"3-9"`. `kind` is a command's or an event's name.
        """
        from projections.queries.log import log

        return self._answer(
            lambda view: log(view, view.part(days, session, name), deeds, kind), **seen
        )

    def replay(
        self,
        name: str | None = None,
        *,
        days: Moment = None,
        session: Moment = None,
        last: int | None = None,
        as_played: bool = False,
        **seen: Unpack[Seen],
    ) -> list[shapes.Scene]:
        """Each deed and roll again, with the party after it.

        `last` keeps only that many days, and `as_played` leaves out later corrections.
        """
        from projections.queries import for_gm, listings

        def replay(view: "View") -> list[shapes.Scene]:
            return list(listings.replay(view, view.part(days, session, name, last), as_played))

        def tag(gms: list[shapes.Scene], view: "View") -> None:
            for_gm.tag_replay(gms, view, view.part(days, session, name, last), as_played)

        return self._answer(replay, tag, **seen)

    def search(
        self, words: str, *, days: Moment = None, session: Moment = None, **seen: Unpack[Seen]
    ) -> list[shapes.Happening]:
        """Notes, places, reasons and events that have all the words."""
        from projections.queries import listings

        if not words.strip():
            raise Refused(
                "There is nothing to look for.",
                say("Give a word{}.", ByInterface(", as in `ague search ferry`")),
            )
        return self._answer(
            lambda view: listings.timeline(view, view.part(days, session, None), words), **seen
        )

    def sessions(self) -> list[shapes.SessionRow]:
        """Each session, and the days that it covers."""
        return [
            shapes.SessionRow(
                number=s.number, title=s.title, first_day=s.first_day, last_day=s.last_day
            )
            for s in self._answer(lambda view: view.tables.sessions.read())
        ]

    def rules(self, **seen: Unpack[Seen]) -> list[shapes.BookShown]:
        """The rulebooks in force, with their tables, rulings and options."""
        from projections.wording.rulebooks import in_force

        return self._answer(lambda view: in_force(view.rules), **seen)

    def choices(self, name: str | None = None) -> dict[str, list[str]]:
        """The words that commands now accept, for menus: where, disease, save and so on."""
        from projections.queries import status

        def words(view: "View") -> dict[str, list[str]]:
            return status.choices(view.rules, view.state.characters.get(view.find(name) or ""))

        return self._answer(words)

    def explain(self, roll: int | str, **seen: Unpack[Seen]) -> shapes.Explanation:
        """One roll, by its ID or its slot (`"3:Mara:check"`): `ague audit ID`."""
        from projections.audit.explain import explain
        from projections.queries import for_gm

        return self._answer(lambda view: explain(view, roll), for_gm.tag_explanation, **seen)

    def audit(
        self, *, days: Moment = None, notes: bool = False, **seen: Unpack[Seen]
    ) -> list[shapes.Suspicion]:
        """All that a suspicious player would ask about. `notes` adds what accuses nobody."""
        from projections.audit.suspicions import suspicions
        from projections.queries import for_gm

        def audit(view: "View") -> list[shapes.Suspicion]:
            return suspicions(view, view.part(days, None, None), notes)

        def tag(gms: list[shapes.Suspicion], view: "View") -> None:
            for_gm.tag_audit(gms, view, view.part(days, None, None), notes)

        return self._answer(audit, tag, **seen)

    def audit_dice(self, *, days: Moment = None, **seen: Unpack[Seen]) -> shapes.Fairness:
        """Tests of each die and of each character's luck."""
        from projections.audit.fairness import fairness

        return self._answer(lambda view: fairness(view, view.part(days, None, None)), **seen)

    def why(self, name: str, *, all: bool = False, **seen: Unpack[Seen]) -> shapes.Fate:
        """The chain behind a character's present state or death: its main links, or `all`."""
        from projections.audit import fate
        from projections.queries import for_gm

        def why(view: "View") -> shapes.Fate:
            return fate.fate(view, name, all)

        return self._answer(why, lambda gms, view: for_gm.tag_fate(gms, view, why), **seen)

    def odds(
        self,
        name: str | None = None,
        *,
        route: str | None = None,
        days: int | None = None,
        camp: Sequence[str] = (),
        **seen: Unpack[Seen],
    ) -> shapes.Odds:
        """The chances over a `route` such as `"high:3,low:4"`, or for `days` where they are."""
        from projections.odds import chances
        from projections.odds.routes import Road, read_road
        from projections.odds.stretches import Stretches

        def plan(view: "View") -> tuple["GameState", "Rules", Road]:
            return view.state, view.rules, read_road(view.state, view.rules, route, days, camp)

        state, rules, road = self._answer(plan, **seen)
        # This is slow, so the file is let go first.
        with concealing():
            return chances.odds(state, Stretches(rules), name, road)

    def compare_routes(
        self,
        routes: Sequence[str],
        name: str | None = None,
        *,
        camp: Sequence[str] = (),
        **seen: Unpack[Seen],
    ) -> shapes.Comparison:
        """The odds of up to four routes, each as `odds` gives them, and which is the safest."""
        from projections.odds.comparison import compare
        from projections.odds.routes import Road, read_roads

        def plan(view: "View") -> tuple["GameState", "Rules", list[Road]]:
            return view.state, view.rules, read_roads(view.state, view.rules, routes, camp)

        state, rules, roads = self._answer(plan, **seen)
        with concealing():
            return compare(state, rules, name, roads)

    def seal(self) -> str:
        """One line that proves the record so far, to whoever keeps it."""
        self._refuse_players("The seal of the whole record")
        return str(self._answer(lambda view: view.seal))

    def session_seal(self) -> str | None:
        """The seal that the last `session end` printed, if there has been one."""
        return self._answer(lambda view: view.session_seal)

    def sealed_dice(self) -> shapes.SealedDice:
        """The commitment and the phrase of the sealed dice in use, and the last secret revealed."""
        from projections.queries.record import sealed_dice

        return self._answer(sealed_dice)

    def undoable(self) -> shapes.Undoable:
        """What `undo` would take back, and what `redo` would bring back."""
        from projections.queries.record import undoable

        self._refuse_players("What can be undone")
        return self._answer(undoable)

    def verify(self, seal: str | None = None) -> shapes.Verdict:
        """Checks the chain, every roll, the projections, and any seal that is given."""
        from projections.audit import verify

        try:
            with self._transaction() as db:
                verdict = verify.verify(db, seal, self._progress)
        except Broken:  # it stopped a migration, and the chain will tell where it lies
            with file.transaction(self.path) as db:
                verdict = verify.verify(db, seal, self._progress)
        return verify.without_details(verdict) if self._players else verdict

    def export(
        self,
        format: Format = "md",
        output: FilePath | IO[bytes] | None = None,
        *,
        folder: FilePath | None = None,
        force: bool = False,
        name: str | None = None,
        days: Moment = None,
        session: Moment = None,
        rolls: bool = True,
        secrets: bool = False,
        **seen: Unpack[Seen],
    ) -> shapes.Exported:
        """Writes to `output`, or as linked notes to `folder`, or else returns `content`.

        A chronicle or the CSV is the players' copy, unless `secrets` is given. The jsonl and the
        script are always whole. Without `rolls`, a chronicle has no tables of them.
        """
        from projections.exports import chronicle, formats

        for_players = bool(self._players or seen.get("players"))
        seen["players"] = formats.is_players_copy(format, for_players, secrets)
        to = Destination(output, force, self.path)
        narrowed = (folder, name, days, session, seen.get("day"), seen.get("as_of"))
        if format == "jsonl" and not for_players and all(one is None for one in narrowed):
            with file.salvaging(self.path) as db:  # it needs nothing but the events
                return formats.export_events(db, to)

        def export(view: "View") -> shapes.Exported:
            if folder is not None and not (secrets or for_players):
                chronicle.vault_at(Path(folder), view, view.find(name)).check_holds_no_secrets()
            return formats.export(view, format, (days, session, name), to, folder, rolls)

        return self._answer(export, **seen)

    def chart(
        self,
        days: Moment = None,
        *,
        last: int | None = None,
        link: str | None = None,
        **seen: Unpack[Seen],
    ) -> str:
        """The fever chart as HTML, for `stylesheet()`. A day links to `link` and its number."""
        from projections.exports import chronicle

        return self._answer(
            lambda view: chronicle.chart(view, view.part(days, None, None, last), link), **seen
        )

    def map(
        self,
        *,
        link: str | None = None,
        explore: str | None = None,
        days: Moment = None,
        **seen: Unpack[Seen],
    ) -> str:
        """The map as HTML, for `stylesheet()`, or nothing if no hex has a column and a row.

        A hex links to `link` and its number, and an unexplored one to `explore` and its number.
        With `days`, the route is that of those days.
        """
        from projections.exports import chronicle

        return self._answer(lambda view: chronicle.hex_map(view, link, days, explore), **seen)

    def dates(
        self, days: Iterable[int], *, short: bool = False, as_of: Moment = None
    ) -> dict[int, str]:
        """The date of each day, past or to come, or nothing if there is no calendar.

        A `short` one has no weekday or year.
        """
        dates = self._answer(lambda view: view.present.dates, as_of=as_of)
        if dates is None:
            return {}
        return {day: dates.date(day).in_year if short else dates.text(day) for day in days}

    def news(self) -> list[shapes.NewsItem]:
        """What the players may know of the last entries, newest first, undos and reveals too."""
        from projections.queries import news

        return self._answer(news.news, players=True)

    def rolls_ahead(self) -> shapes.RollsAhead:
        """The public rolls of the coming dusk or dawn, with the faces that they have so far."""
        from projections.queries.news import rolls_ahead

        return self._answer(rolls_ahead, players=True)

    def cast(self) -> dict[str, str]:
        """Each character's name, by an ID that stays the same when they are renamed."""
        return self._answer(lambda view: view.names)

    def identity(self) -> str:
        """Tells this campaign from every other. Its copies and backups have the same."""
        return self._answer(lambda view: view.store.identity())

    def revision(self) -> str:
        """Changes whenever anything is recorded, be it a secret or a kept face."""
        return self._answer(lambda view: view.store.stream.hash())

    @staticmethod
    def stylesheet() -> str:
        """The colours, type, chart and map of the chronicle."""
        from projections.chronicle import pages

        return pages.stylesheet()

    def backup(self, file: FilePath, *, force: bool = False) -> None:
        """Writes a whole copy. It is safe while another command writes."""
        from projections.exports import formats

        self._refuse_players("A backup")
        formats.backup(self.path, file, force)

    def _answer(
        self,
        question: Callable[["View"], T],
        tag: Callable[[T, "View"], None] | None = None,
        **seen: Unpack[Seen],
    ) -> T:
        """Puts a question to this reader's view. Every method reads the play through here.

        `tag` marks the secrets in the GM's answer, where the question leaves some unmarked.
        """
        with concealing(), self._view(**seen) as view:
            answer = question(view)
            if tag and not view.players:
                tag(answer, view)
            return view.shown(answer)

    @contextmanager
    def _view(
        self, day: Moment = None, as_of: Moment = None, players: bool = False
    ) -> Iterator["View"]:
        from projections.view import View

        with (
            self._transaction() as db,
            closing(View(db, day, as_of, players or self._players)) as view,
        ):
            yield view

    def _refuse_players(self, what: str) -> None:
        if self._players:
            raise Refused(f"{what} is for the GM alone.", "Read the campaign as the GM.")

    def _transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        return file.transaction(self.path, migrate=self._migrate)

    def _migrate(self, db: sqlite3.Connection) -> None:
        from journal.store import rebuilds
        from projections.tables.projector import Projector

        rebuilds.migrate(db, Projector, self._progress)
