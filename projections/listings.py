"""The log and the replay: the record and the order of play, told line by line."""

from collections.abc import Iterable, Iterator, Sequence

from journal.aggregates.campaign import GameState
from journal.aggregates.steps import Step, walk
from journal.errors import Refused, suggest
from journal.events import outcomes as o
from journal.events import record
from journal.events.base import Deed, Event, Outcome
from journal.events.catalogue import TOPICS
from journal.events.deeds import DawnBroke, DuskFell
from journal.rules.rejudging import reason_for_lapse
from journal.shapes import Logged, Roll, Scene
from journal.store.index import NOW
from journal.text import brief, listed
from projections.exports.script import command_line
from projections.players.filter import Unseen
from projections.view import Part, View
from projections.wording import deeds, outcomes, rolls, scenes
from projections.wording.deeds import Names


def deed_log(view: View, part: Part) -> Iterator[Logged]:
    for step, after in view.walk(part):
        deed, names = step.deed, view.names
        if not isinstance(deed, record.Corrected | Unseen) and part.who in (None, *deed.named()):
            row = _row(step.id, step.entry, step.day, step.session(after), deed, names, step.state)
            row["deed"], row["command"], row["reason"] = deed.kind, command_line(deed, names), ""
            if step.state == "standing":
                row["text"] = scenes.headline(step, after, names) or row["text"]
            elif step.state == "lapsed" and not view.players:
                row["reason"] = reason_for_lapse(after, step, view.store.rules_cache)
            yield row


def event_log(view: View, part: Part) -> Iterator[Logged]:
    """In the order of record. Players get the order of play, which has no gaps to count."""
    last = min(part.last, view.through)
    for event, row in _played(view, part) if view.players else _recorded(view):
        wanted = part.session in (None, row["session"]) and part.who in (None, *event.named())
        if row["text"] and wanted and part.first <= row["day"] <= last:
            yield row


def of_kind(rows: Iterable[Logged], kind: str | None) -> Iterable[Logged]:
    """`session` takes in `session start` and `session end`."""
    if kind is None:
        return rows
    kinds = {word for cls in TOPICS for word in (cls.kind, cls.kind.split()[0])}
    if kind not in kinds:
        raise Refused(
            f"{brief(kind)} is not a kind of event.",
            suggest(kind, kinds, "Name a command, such as damage."),
        )
    return (row for row in rows if kind in (row["kind"], row["kind"].split()[0]))


def roll_list(view: View, who: str | None, unused_too: bool) -> list[Roll]:
    used = list(view.projections.rolls.read(view.names, who, view.through))
    if not unused_too:
        return used
    unused = _unused_rolls(view, who, {roll["id"] for roll in used})
    return sorted([*used, *unused], key=lambda roll: roll["day"])


def _unused_rolls(view: View, who: str | None, used: set[int | None]) -> Iterator[Roll]:
    if view.players:
        used = {roll.id for step in view.store.steps(as_of=view.as_of) for roll in step.rolls}
    for id, die in view.store.events(1, view.last_event, record.Rolled):
        if id not in used and who in (None, die.who):
            day = view.day_number(die.day_id)
            if day <= view.through and view.shows(id, day, die):
                shown = view.player_filter().die(die) if view.players else die
                yield outcomes.as_unused_roll(id, shown, day, view.names)


def replay(view: View, part: Part, as_played: bool) -> Iterator[Scene]:
    for step, after in _as_played(view, part) if as_played else view.walk(part):
        if step.state != "standing" or step.entry == 1:  # the first entry only sets things up
            continue
        scene, people = scenes.scene(step, after, view.names | after.names), after.characters
        if part.who:
            name = (view.names | after.names)[part.who]
            scene["lines"] = [line for line in scene["lines"] if line["character"] == name]
            named, turning = step.deed.named(), isinstance(step.deed, DuskFell | DawnBroke)
            if not scene["lines"] and (turning or (named and part.who not in named)):
                continue
            people = {id: who for id, who in people.items() if id == part.who}
        scene["party"] = {who.name: outcomes.standing(who) for who in people.values()}
        yield scene


def _as_played(view: View, part: Part) -> Iterator[tuple[Step, GameState]]:
    """Each stretch of play between two corrections, as the journal stood before the second."""
    fixes = view.store.index.corrections(view.as_of)
    standing = {step.id for step in view.since(part.first)[1]}
    start = 0
    for end in [*(entry - 1 for entry in fixes), view.as_of]:
        then = View(view.store.db, None, min(end, view.store.entry), view.players)
        then.hidden_since = view.player_filter().veils.hidden_afterwards() if view.players else []
        if end > start and then.present.day >= part.first:
            for step, after in then.walk(part):
                if step.entry > start and step.id in standing:
                    yield step, after
        start = end + 1


def _played(view: View, part: Part) -> Iterator[tuple[Event, Logged]]:
    for step, after in view.walk(part._replace(last=NOW)):
        events: Sequence[tuple[int, Event]] = [(step.day, step.deed), *step.dated()]
        for day, event in events:
            yield (
                event,
                _row(step.id, step.entry, day, step.session(after), event, view.names, step.state),
            )


def _recorded(view: View) -> Iterator[tuple[Event, Logged]]:
    store, names = view.store, view.names
    live = {s.id: (s.decided, s.state, s.session(after)) for s, after in walk(*view.since(0))}
    entry = day = deed = 0
    session, undone = None, False
    for id, event in store.events(1, view.last_event):
        if isinstance(event, record.Opened):
            entry, day, deed = event.entry, event.day, 0
            undone = event.purpose != "kept" and not store.index.is_live(entry, view.as_of)
        elif isinstance(event, Deed | record.Redecided):
            deed = event.deed if isinstance(event, record.Redecided) else id
            day = getattr(event, "day", day + isinstance(event, DawnBroke))
            session = live[deed][2] if deed in live else session
        decided, state, _ = live.get(deed, (entry, "standing", None))
        replaced = decided != entry and isinstance(event, Outcome | record.Redecided)
        shown = (
            "undone" if undone else "replaced" if replaced else state if deed == id else "standing"
        )
        when = event.day if isinstance(event, o.Read) else day
        if isinstance(event, record.Rolled):
            when = view.day_number(event.day_id)
        yield event, _row(id, entry, when, session, event, names, shown)


def _row(
    id: int, entry: int, day: int, session: int | None, event: Event, names: Names, state: str
) -> Logged:
    return Logged(
        id=id,
        entry=entry,
        day=day,
        session=session,
        kind=event.kind,
        state=state,
        character=deeds.subject(event, names),
        text=_text(event, names),
    )


def _text(event: Event, names: Names) -> str:
    match event:
        case Deed():
            return deeds.sentence(event, names)
        case o.Read():
            roll = outcomes.as_roll(event, names)
            return f"{roll['character']}, {rolls.told(roll)}"
        case Outcome():
            return (outcomes.sentence(event, names) or ("",))[0]
        case record.Rolled():
            face = event.face or event.reported
            return (
                f"{deeds.name(event.who, names)}, {event.roll}: "
                f"{event.die} shows {face} ({event.origin})"
            )
        case record.Masked():
            return (
                f"{'Undid' if event.undone else 'Redid'} entry {listed(map(str, event.entries))}."
            )
        case record.Redecided():
            return f"Deed {event.deed} is decided again: {event.state}."
        case record.KeyMade():
            return (
                f"The players' phrase: {event.phrase}"
                if event.phrase
                else "A secret is made for sealed dice."
            )
        case record.KeyRevealed():
            return f"The secret of the sealed dice was {event.secret}."
    return ""
