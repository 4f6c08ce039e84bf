"""What the players are told now: the last entries, and the rolls of the coming dusk or dawn.

An entry that is secret leaves no gap: it is not numbered, and it takes up no place in the list.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Literal

from journal.events import deeds as d
from journal.events import outcomes as o
from journal.events.record import Corrected, Masked
from journal.play.consequences import compare, consequences
from journal.play.player_rolls import ComingTurning, Foreseen, PlayersKnowledge
from journal.play.results import Corrections
from journal.sentences import DayNumber, Part, Person, joined, parts_of, say
from journal.shapes import Change, Line, NewsItem, NewsKind, RollAhead, RollsAhead, Scene
from journal.store.index import NOW, Entry
from journal.store.lookup import correction_in
from journal.text import stopped
from projections.audit.suspicions import consequences_let_stand
from projections.audit.unused import unused_dice, was_passed_over, with_true_link
from projections.players.out_of_play import is_made_secret
from projections.queries.listings import by_day, scene_of
from projections.reports.summary import summary, would_have_brought
from projections.view import Excerpt, View
from projections.wording import audits, deeds, party, rolls
from projections.wording.outcomes import as_due
from projections.wording.rolls import TURNINGS

DAYS_OF_NEWS = 7
MOST_ITEMS = 12
_MOST_UNDONE_NAMED = 3
_OF_DEATHS = ("death-gained", "death-lost", "death-in-doubt")
_OF_FATES = (*_OF_DEATHS, "dying")


def news(view: View) -> list[NewsItem]:
    return list(islice(_items(view), MOST_ITEMS))


def _items(view: View) -> Iterator[NewsItem]:
    played, oldest = _recent_play(view)
    hidden_again: set[tuple[str, str | None]] = set()
    unsafe_from = NOW
    for number in range(view.store.entry, max(oldest, 2) - 1, -1):  # the first only sets things up
        entry = view.store.index.entry(number)
        if entry is None or not view.store.index.is_live(number):
            continue
        for deed in _secrecy_deeds(view, entry):
            if isinstance(deed, d.Hid):
                hidden_again.add((deed.who, deed.disease))
            elif (deed.who, deed.disease) not in hidden_again:
                yield _reveal(view, entry, deed)
        unsafe_from = min([unsafe_from, *changed_secrecy(view, entry)])
        if item := _undo(view, entry) or _correction(view, entry):
            if item["kind"] != "let-stand" and number < unsafe_from:
                item["summary"] = _summary(view, entry)
            yield item
        elif entry.purpose in ("correction", "undo", "redo") and number < unsafe_from:
            yield from _changed_fates(view, entry)
        elif entry.purpose == "play" and number in played:
            yield _play(view, entry, played[number])


def _recent_play(view: View) -> tuple[dict[int, list[Scene]], int]:
    """The scenes of the last days by entry, and the oldest entry that has a step in them."""
    played: dict[int, list[Scene]] = {}
    oldest = view.store.entry
    for one in by_day(view, Excerpt(first=view.state.day - DAYS_OF_NEWS + 1)):
        oldest = min(oldest, one.step.entry)
        if scene := scene_of(view, one, view.names):
            played.setdefault(one.step.entry, []).append(scene)
    _tell_of_faces_passed_over(view, played)
    return played, oldest


def _tell_of_faces_passed_over(view: View, played: dict[int, list[Scene]]) -> None:
    """Adds a line to a dusk or dawn of today, for each player's face that it had no use for."""
    for unused in unused_dice(view, view.state.day, view.state.day):
        opened = view.store.opening_of(unused.id, unused.die)
        if unused.in_its_slot or not opened or not was_passed_over(view, unused.id, unused.die):
            continue
        who, roll = Person(unused.roll["character"]), rolls.spoken(unused.roll["roll"])
        for scene in [one for one in played.get(opened.entry, []) if one["deed"] in TURNINGS][:1]:
            died = any((one["kind"], one["character"]) == ("died", who) for one in scene["lines"])
            why = "death came first" if died else "the roll was not needed"
            text = say(
                "{}'s {} for the {} was not used: {}.", who, str(unused.die.shown), roll, why
            )
            scene["lines"].append(Line(kind="unused", character=who, text=text, tone="plain"))


def _play(view: View, entry: Entry, played: list[Scene]) -> NewsItem:
    """Days that have since been put in before its first dawn are no part of it."""
    item = _item("play", played[-1]["day"], played[-1]["text"])
    began, dawn = (view.renumbered(day, entry.entry) for day in (entry.day, entry.day + 1))
    return item | {"first_day": min(max(began, dawn - 1), item["day"]), "scenes": played}


def _correction(view: View, entry: Entry) -> NewsItem | None:
    corrected = view.correction(entry.entry)
    if corrected is None:
        return None
    corrected = _on_its_day(view, entry, corrected)
    text = with_true_link(view, corrected, deeds.what_was_corrected(corrected, view.names))
    item = _item("let-stand" if corrected.let_stand else "correction", corrected.day, text)
    kept = consequences_let_stand(view, entry.entry)
    would_bring = would_have_brought(kept, corrected.day, view.names)
    return item | {"why": stopped(corrected.why), "summary": would_bring}


def _on_its_day(view: View, entry: Entry, corrected: Corrected) -> Corrected:
    return corrected.model_copy(update={"day": view.renumbered(corrected.day, entry.entry)})


def _undo(view: View, entry: Entry) -> NewsItem | None:
    """The news of an undo or a redo, unless all that it touched was secret."""
    entries = _masked_by(view, entry)
    in_words = ((one, said) for one in entries if (said := _entry_in_words(view, one)))
    named = list(islice(in_words, _MOST_UNDONE_NAMED + 1))
    if not named:
        return None
    sentences = [said for _, said in named[:_MOST_UNDONE_NAMED]]
    if len(named) > _MOST_UNDONE_NAMED:
        sentences.append("And more.")
    day = min(view.state.day, *(view.renumbered(one.day, one.entry) for one, _ in named))
    return _item("undo" if entry.purpose == "undo" else "redo", day, joined("\n", sentences))


def _changed_fates(view: View, entry: Entry) -> Iterator[NewsItem]:
    """A secret change is news if it changes who is dying or dead, which the players can see."""
    if fates := [change for change in _summary(view, entry) if change["kind"] in _OF_FATES]:
        day = min(change["day"] for change in fates)
        yield _item("correction", day, "Something unseen has changed.") | {"summary": fates}


def _masked_by(view: View, entry: Entry) -> list[Entry]:
    if entry.purpose not in ("undo", "redo"):
        return []
    masks = view.store.events(entry.first, entry.last, Masked)
    numbers = [number for _, masked in masks for number in masked.entries]
    return list(filter(None, map(view.store.index.entry, numbers)))


def _summary(view: View, entry: Entry) -> list[Change]:
    """How the players' view just after the entry differs from theirs just before it."""
    with (
        closing(View(view.store.db, None, entry.entry - 1, players=True)) as before,
        closing(View(view.store.db, None, entry.entry, players=True)) as after,
    ):
        (_, old), (_, new) = before.since(entry.day), after.since(entry.day)
        compared = compare(before.state, old, after.state, new)
        changes = summary(compared, before.names | after.names | view.names)
        if entry.entry < view.store.entry:
            unseen = _with_bouts_not_seen_now(view, entry, compared)
            changes = [
                _as_numbered_now(view, after, change)
                for change in changes
                if not (change["kind"] == "illness" and change["character"] in unseen)
                and _can_be_renumbered(view, after, change)
            ]
    return list(_without_days_of_death(view, changes))


def _with_bouts_not_seen_now(view: View, entry: Entry, compared: Corrections) -> set[str]:
    """The names of those whom the entry gave a bout that has since gone, or become a secret."""
    changed = consequences(compared.in_order_of_play(), {})
    gained = {(one.who, one.bout) for one in changed if one.gained and one.bout}
    if gained:
        state, steps = view.since(view.renumbered(entry.day, entry.entry))
        gained -= {(id, bout.key) for id, who in state.characters.items() for bout in who.bouts}
        events = (event for step in steps for event in step.outcomes)
        gained -= {(event.who, event.bout) for event in events if isinstance(event, o.Infected)}
    names = compared.after.names | view.names
    return {deeds.name(who, names) for who, _ in gained}


def _number_now(view: View, then: View, day: int) -> int:
    return view.day_number(view.store.day_id(day, then.present, then.as_of))


def _can_be_renumbered(view: View, then: View, change: Change) -> bool:
    """Not if it names a day that has been taken out, or moves days that have moved again."""
    days = [part.number for part in parts_of(change["text"]) if isinstance(part, DayNumber)]
    if change["kind"] == "days":
        return all(_number_now(view, then, day) == day for day in days)
    ids = (view.store.day_id(day, then.present, then.as_of) for day in days)
    return not any(view.is_taken_out(id) for id in ids)


def _as_numbered_now(view: View, then: View, change: Change) -> Change:
    def renumbered(part: Part) -> Part:
        if isinstance(part, DayNumber):
            return part._replace(number=_number_now(view, then, part.number))
        return part

    text = audits.with_parts(change["text"], renumbered)
    return change | {"day": _number_now(view, then, change["day"]), "text": text}


def _without_days_of_death(view: View, changes: list[Change]) -> Iterator[Change]:
    """A death that may still come would come on the same day, and that day is a secret."""
    today, people = view.state.day, view.state.characters.values()
    dying = {who.name for who in people if who.dying and not who.dead}
    for change in changes:
        who = change["character"] or ""
        if change["kind"] == "death-in-doubt":
            text = say("{}'s death is taken back, but may yet come.", Person(who))
            yield change | {"day": today, "text": text}
        elif change["kind"] not in _OF_DEATHS or (who not in dying and change["day"] <= today):
            yield change


def changed_secrecy(view: View, entry: Entry) -> Iterator[int]:
    """The entry of each hide or reveal that this one undoes, redoes or corrects.

    An amendment that makes a deed secret counts as a hide, from when that deed was first recorded.
    From there to here, the players' view of the time may hold what is now a secret.
    """
    store = view.store
    for one in [entry] if entry.purpose == "correction" else _masked_by(view, entry):
        if any(list(store.events(one.first, one.last, kind)) for kind in (d.Hid, d.Revealed)):
            yield one.entry
        _, corrected = correction_in(store, one.entry) or (0, None)
        if corrected and corrected.old and isinstance(corrected.old_event, d.Hid | d.Revealed):
            yield store.index.entry_holding(corrected.old)
        if corrected and is_made_secret(corrected) and not corrected.let_stand:
            while corrected and corrected.old:
                yield (earlier := store.index.entry_holding(corrected.old))
                _, corrected = correction_in(store, earlier) or (0, None)


def _entry_in_words(view: View, entry: Entry) -> str:
    """Nothing, if all of it was secret."""
    said, day = view.deeds_of(entry), view.renumbered(entry.day, entry.entry)
    match said:
        case []:
            return ""
        case [d.DuskFell()]:
            return say("The dusk of {}.", DayNumber(day))
        case _ if deeds.is_one_dawn(said):
            return say("The dawn of {}.", DayNumber(view.renumbered(entry.day + 1, entry.entry)))
        case [Corrected() as corrected]:
            said = [_on_its_day(view, entry, corrected)]
    return stopped(deeds.entry_sentence(said, day, view.names))


def _secrecy_deeds(view: View, entry: Entry) -> Iterator[d.Hid | d.Revealed]:
    """The entry's hides and reveals that have not been taken out since."""
    for kind in (d.Hid, d.Revealed):
        for id, deed in list(view.store.events(entry.first, entry.last, kind)):
            placement = view.store.index.placement_of(id, NOW)
            if placement and view.store.step(placement).state == "standing":
                yield deed


def _reveal(view: View, entry: Entry, deed: d.Revealed) -> NewsItem:
    who = deeds.name(deed.who, view.names)
    disease = party.ailment(str(deed.disease))
    text = say("All that was hidden about {} and {} is now told.", who, disease)
    day = min(view.renumbered(entry.day, entry.entry), view.state.day)
    return _item("reveal", day, text) | {"character": who}


def _item(kind: NewsKind, day: int, text: str) -> NewsItem:
    return NewsItem(
        kind=kind,
        first_day=day,
        day=day,
        text=text,
        why=None,
        character=None,
        scenes=[],
        summary=[],
    )


def known(view: View) -> PlayersKnowledge:
    today = [step for step, _ in view.walk(Excerpt(first=view.state.day))]
    return PlayersKnowledge(view.state, today, view.shows)


def rolls_ahead(view: View) -> RollsAhead:
    turn = ComingTurning(view.store, known(view))
    rolls = turn.rolls()
    due = {one.call.who: one for one in reversed(rolls) if one.die is None}
    shown = [_as_roll_ahead(one, due.get(one.call.who) is one, view) for one in rolls]
    return RollsAhead(turn=turn.name, rolls=shown)


def _as_roll_ahead(one: Foreseen, is_due: bool, view: View) -> RollAhead:
    call, die = one.call, one.die
    to_come: Literal["due", "later"] = "due" if is_due else "later"
    return RollAhead(
        **as_due(call, view.names),
        state="made" if die else to_come,
        dice=view.state.dice_of(call.who),
        face=die.face if die else None,
        reported=die.reported if die else None,
        origin=die.origin if die else None,
        by=die.entered_by if die else None,
    )
