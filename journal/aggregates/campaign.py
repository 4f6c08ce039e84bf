"""The campaign: the clock, the party, and which rules are in force."""

from collections.abc import Iterable
from typing import NamedTuple

from journal.aggregates import character, clock
from journal.aggregates.bout import Mark
from journal.aggregates.character import Character, Whereabouts
from journal.calendars.dates import Anchor, Dates, dates_from
from journal.errors import Refused, suggest
from journal.events import deeds, outcomes
from journal.events.base import Deed, Outcome
from journal.names import called, with_word
from journal.sentences import Person, advise, say
from journal.text import brief, folded, listed, whole_number_in

_MOST_NAMED = 5


class GameState(NamedTuple):
    """`laws` and `maps` hold the ids of deeds, so that a snapshot stays small."""

    characters: dict[str, Character]
    title: str = ""
    clock: int = 0
    where: Whereabouts = Whereabouts()
    laws: tuple[int, ...] = ()
    maps: tuple[int, ...] = ()
    dice: str = "journal"
    session: int = 0
    in_session: bool = False
    first_day: int = 1
    day_id: str = "1"
    camp: tuple[str, ...] = ()  # the measures that the whole party took, until the next dawn
    calendar: Anchor | None = None
    travelled_to: str | None = None  # the party's hex, terrain or Miasma, as typed

    @property
    def day(self) -> int:
        return self.clock // clock.DAY + 1

    @property
    def night(self) -> bool:
        return clock.is_night(self.clock)

    @property
    def names(self) -> dict[str, str]:
        return {id: who.name for id, who in self.characters.items()}

    @property
    def dates(self) -> Dates | None:
        return dates_from(self.calendar) if self.calendar else None

    def find(self, name: str) -> str:
        """The ID of the character who has that name, or who alone has that word in theirs."""
        likely = self.characters.get(folded(name))
        if likely and folded(likely.name) == folded(name):
            return likely.id
        names = self.names
        found = called(name, names) or with_word(name, names)
        if len(found) == 1:
            return found[0]
        if found:
            several: list[str] = [Person(names[id]) for id in found[:_MOST_NAMED]]
            if len(found) > _MOST_NAMED:
                several.append("others")
            raise Refused(
                say("{} could be {}.", brief(name), listed(several, "or")), "Give the whole name."
            )
        hint = suggest(name, names.values(), advise("See {}, or {} them.", "status", "add"))
        raise Refused(f"Nobody is called {brief(name)}.", hint)

    def read_day(self, text: str) -> int | None:
        """The day that a number or a date names, if the text is one. All days are read here."""
        number, dates = whole_number_in(text.strip().lower().removeprefix("day")), self.dates
        if number is None and dates and (text[:1].isdigit() or dates.is_date(text)):
            return dates.day(text, self.first_day, self.day)
        return number

    def where_is(self, who: Character) -> Whereabouts:
        return who.apart or self.where

    def last_travel_of(self, who: Character) -> str | None:
        """The hex, terrain or Miasma that they last travelled to, alone or with the party."""
        return who.travelled_to if who.apart else self.travelled_to

    def dice_of(self, who: str) -> str:
        return self.characters[who].dice or self.dice

    def playing(self) -> list[Character]:
        return [who for who in self.characters.values() if who.playing]

    def party(self) -> list[Character]:
        return [who for who in self.playing() if who.apart is None]

    def camp_for(self, who: Character) -> list[str]:
        """The measures that are theirs: their own, and the party's unless they go without."""
        shared = dict.fromkeys(self.camp if who.with_party else (), True)
        return [measure for measure, takes in (shared | dict(who.own_camp)).items() if takes]

    def having(self, *changed: Character) -> "GameState":
        """The state with these characters added, or in place of those with their IDs."""
        characters = self.characters.copy()
        for who in changed:
            characters[who.id] = who
        _, *others = self  # quicker than `_replace`, and this runs for most outcomes
        return GameState(characters, *others)  # type: ignore[arg-type]


UNBEGUN = GameState({})


def begin(state: GameState, deed: Deed, id: int) -> GameState:
    """What a deed does by being said. Its outcomes come next."""
    match deed:
        case deeds.DuskFell():
            return state._replace(clock=clock.next_turning(state.clock))
        case deeds.DawnBroke():
            day_id = day_id_opened_by(deed, state)
            state = _without_own_camps(state)
            return state._replace(clock=clock.next_turning(state.clock), day_id=day_id, camp=())
        case deeds.Camped(who=()):
            return _with_party_camp(state, deed)
        case deeds.Camped():
            return state.having(*[state.characters[id].choosing(deed.choices) for id in deed.who])
        case deeds.Added():
            return state.having(Character(deed.who, deed.name, {}, {}, deed.skill))
        case deeds.Personal():
            who = state.characters[deed.who]
            return state.having(character.take_deed(who, deed, state.clock))
        case deeds.Travelled(who=()):
            return state._replace(travelled_to=deed.where)
        case deeds.Travelled():
            apart = [state.characters[id]._replace(travelled_to=deed.where) for id in deed.who]
            # What they carry off is their own from here on.
            return state.having(*[who.choosing(dict.fromkeys(who.camp, True)) for who in apart])
        case deeds.Waited():
            return state._replace(clock=state.clock + deed.seconds)
        case deeds.Began():
            return state._replace(
                title=deed.title,
                first_day=deed.day,
                clock=clock.dawn_of(deed.day),
                day_id=str(deed.day),
            )
        case deeds.RulesAdopted() | deeds.RulesDropped() | deeds.OptionSet():
            return state._replace(laws=(*state.laws, id))
        case deeds.Mapped():
            return state._replace(maps=(*state.maps, id))
        case deeds.CalendarSet():
            calendar = deed.calendar.model_dump_json(exclude_defaults=True)
            return state._replace(calendar=Anchor(calendar, state.day, deed.epoch))
        case deeds.DiceChosen():
            own = deed.source if deed.who else None
            chosen = [
                state.characters[id]._replace(dice=own) for id in deed.who or state.characters
            ]
            return state.having(*chosen)._replace(dice=state.dice if own else deed.source)
        case deeds.SessionStarted():
            return state._replace(session=state.session + 1, in_session=True)
        case deeds.SessionEnded():
            return state._replace(in_session=False)
    return state


def evolve(state: GameState, event: Outcome, deed: int) -> GameState:
    """The state after one outcome of the deed with that ID."""
    if isinstance(event, outcomes.Read):
        return state
    match event:
        case outcomes.CharacterOutcome():
            who = state.characters[event.who]
            return state.having(character.evolve(who, event, state.day, deed))
        case outcomes.Marked():
            mark = Mark(event.mark, event.name, event.value, deed)
            party = [state.characters[id] for id in event.party]
            return state.having(*[who._replace(marks=(*who.marks, mark)) for who in party])
        case outcomes.Unmarked():
            return state.having(*[_unmarked(state.characters[id], event) for id in event.party])
        case outcomes.Expired():
            return _without_marks(state, event.marks)
        case outcomes.Moved(party=()):
            return state._replace(where=Whereabouts(event.miasma, event.place))
        case outcomes.Moved():
            apart = Whereabouts(event.miasma, event.place)
            return state.having(*(state.characters[id]._replace(apart=apart) for id in event.party))
        case outcomes.Ticked():
            return state._replace(clock=event.clock)
    return state


def finish(state: GameState, deed: Deed) -> GameState:
    """What a deed does once its outcomes are done."""
    if isinstance(deed, deeds.Turning) and deed.lifts:
        return _without_marks(state, deed.lifts)
    return state


def fold(state: GameState, deed: Deed, id: int, events: Iterable[Outcome]) -> GameState:
    """The state after a deed and its outcomes."""
    state = begin(state, deed, id)
    for event in events:
        if type(event) is not outcomes.Judged:  # by far the commonest, and it changes nothing
            state = evolve(state, event, id)
    return finish(state, deed)


def day_id_opened_by(dawn: deeds.DawnBroke, before: GameState) -> str:
    return dawn.id_of_day(before.day + 1)


def _without_own_camps(state: GameState) -> GameState:
    """Those who are gone keep theirs, since time stands still for them."""
    choosers = [who for who in state.characters.values() if who.own_camp and not who.gone]
    return state.having(*[who._replace(own_camp=()) for who in choosers]) if choosers else state


def _with_party_camp(state: GameState, deed: deeds.Camped) -> GameState:
    taken = dict.fromkeys((*state.camp, *deed.measures))
    overruled = [] if deed.keep_own else [who for who in state.party() if who.own_camp]
    state = state.having(*[who.choosing(dict.fromkeys(deed.choices)) for who in overruled])
    return state._replace(camp=tuple(m for m in taken if m not in deed.without))


def _unmarked(who: Character, event: outcomes.Unmarked) -> Character:
    kept = (mark for mark in who.marks if (mark.kind, mark.name) != (event.mark, event.name))
    return who._replace(marks=tuple(kept))


def _without_marks(state: GameState, kinds: tuple[str, ...]) -> GameState:
    return state.having(*[who.unmarked(*kinds) for who in state.characters.values() if who.marks])
