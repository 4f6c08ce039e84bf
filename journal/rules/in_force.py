"""The rules in force at one moment: the adopted books, their options and the map."""

import json
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from pydantic import ValidationError

from journal.aggregates.campaign import GameState
from journal.dice.slots import Stakes
from journal.errors import Impossible, suggest
from journal.events.base import Event
from journal.events.deeds import Mapped, OptionSet, RulesAdopted, RulesDropped
from journal.names import hex_key
from journal.rules.schema import Action, Camp, Catch, Disease, Effect, Place, Rest, Rulebook
from journal.sentences import advise
from journal.text import brief, slug

BookData = dict[str, Any]
Value = bool | int | str


class Trigger(NamedTuple):
    """One way of catching the disease of that `name`."""

    name: str
    disease: Disease
    catch: Catch
    track: str


class Rules:
    """What the `laws` come to. Those are the deeds that adopt or drop a book, or set an option."""

    def __init__(self, laws: Sequence[Event], earlier: "Rules | None" = None) -> None:
        """Books that `earlier` has under the same house rules are not validated again."""
        self.laws = laws
        self._maps: Callable[[], list[Event]] = list
        self.adopted: list[BookData] = _books_in_use(laws)
        self.house: dict[str, Value] = {
            law.option: law.value for law in laws if isinstance(law, OptionSet)
        }
        validated: dict[int, Rulebook] = {}
        if earlier and earlier.house == self.house:
            validated = dict(zip(map(id, earlier.adopted), earlier.books, strict=True))
        self.books: list[Rulebook] = [
            validated.get(id(book)) or _with_options(book, self.house) for book in self.adopted
        ]
        self.book_of = {name: book for book in self.books for name in book.diseases}
        in_order = sorted(self.book_of.items(), key=lambda pair: pair[1].order)
        self.diseases = {name: book.diseases[name] for name, book in in_order}
        self.rank = {name: rank for rank, name in enumerate(self.diseases)}
        self.triggers = self._triggers()
        self.places: dict[str, Place] = {"none": Place()}
        self.camp = Camp()
        for book in self.books:
            self.places = self.places | book.places
            self.camp = book.camp if book.camp.measures else self.camp
        self.rest = _together([book.rest for book in self.books])
        self.pools = tuple(dict.fromkeys(("hp", "pp", *self.rest.pools)))  # each has a maximum
        self.limits = {stat: limit for book in self.books for stat, limit in book.stats.items()}
        self.effects = _effects_of(self.books)
        self.lasting = {name: one for name, one in self.effects.items() if one.is_lasting}
        self.draining = [name for name, effect in self.effects.items() if effect.drains]
        # What `saves.call_for` has worked out, by the save's ID, target, bonus and edge.
        self.stakes: dict[tuple[int, int, int, int], Stakes] = {}

    def _triggers(self) -> dict[str, list[Trigger]]:
        """The ways of catching a disease, by when their saves come, and in the order rolled.

        Those of `resting` come before a rest has restored anything, and those of `rest` after.
        """
        triggers: dict[str, list[Trigger]] = {
            at: [] for at in ("exposure", "contact", "dusk", "dawn", "rest")
        }
        for name, disease in self.diseases.items():
            for catch in disease.catch.values():
                if catch.active:
                    triggers[catch.at].append(Trigger(name, disease, catch, self.track_of(name)))
        for together in triggers.values():
            together.sort(key=lambda t: (self.book_of[t.name].order, t.catch.needs is not None))
        triggers["resting"] = [
            trigger._replace(catch=trigger.catch.model_copy(update={"treated_wounds": True}))
            for trigger in chain(*triggers.values())
            if trigger.catch.resting_wounds
        ]
        return triggers

    def track_of(self, disease: str) -> str:
        """The name that it shares with those diseases that cannot be had along with it."""
        return self.diseases[disease].track or disease

    def can_catch(self, track: str) -> bool:
        """Whether any save is against catching a disease of that track."""
        return any(trigger.track == track for trigger in chain(*self.triggers.values()))

    def after(self, deeds: Sequence[Event]) -> "Rules":
        """The rules once these deeds are laws too, without the map."""
        return Rules([*self.laws, *deeds], self)

    def with_map(self, maps: Callable[[], list[Event]]) -> "Rules":
        """The same rules, with the hexes of those deeds, which are read only if asked for."""
        mapped = copy(self)
        mapped._maps = maps
        vars(mapped).pop("hexes", None)
        return mapped

    @cached_property
    def timed(self) -> bool:
        """Whether anything can fall due between a dusk and a dawn."""
        return any(
            disease.onset
            or disease.longest
            or disease.recuperation
            or (disease.course and disease.course.at == "timer")
            for disease in self.diseases.values()
        ) or any(action.do in ("suppress", "advantage") for action in self.actions())

    @cached_property
    def contagious(self) -> bool:
        """Whether one character's illness can call for another's save."""
        return bool(self.triggers["contact"])

    @cached_property
    def has_wounds(self) -> bool:
        return any(disease.per_wound for disease in self.diseases.values())

    def stats(self) -> set[str]:
        """The stats that a save or an action may ask of a sheet."""
        return {stat for disease in self.diseases.values() for stat in disease.stats}

    @cached_property
    def dying(self) -> str | None:
        """The die of the countdown, if any disease has one."""
        return next((disease.dying for disease in self.diseases.values() if disease.dying), None)

    def actions(self) -> Iterator[Action]:
        return (action for disease in self.diseases.values() for action in disease.actions())

    @cached_property
    def hexes(self) -> dict[str, tuple[str, str, str | None]]:
        """Each mapped hex by its key: its name as written, its Miasma or terrain, and its place."""
        maps = (deed for deed in self._maps() if isinstance(deed, Mapped))
        return {
            hex_key(hex): (hex, where, name) for deed in maps for hex, where, name in deed.hexes
        }

    @cached_property
    def terrain(self) -> dict[str, str]:
        """Each word for a Miasma, its own name included."""
        words = {slug(word): name for name, p in self.places.items() for word in p.terrain}
        return words | {slug(name): name for name in self.places}

    def miasma(self, where: str) -> str:
        """The Miasma that a word stands for. Refuses a word that is not known."""
        if slug(where) not in self.terrain:
            choices = f"Choose from {', '.join(self.places)}, a terrain word or an imported hex."
            hint = suggest(where, self.terrain, choices)
            raise Impossible(f"{brief(where)} is no Miasma, terrain or hex known here.", hint)
        return self.terrain[slug(where)]

    def disease(self, name: str | None) -> Disease:
        """The disease of that name. Refuses a name that is not known."""
        if name not in self.diseases:
            hint = suggest(
                str(name), self.diseases, advise("See {} and {}.", "rules show", "rules list")
            )
            raise Impossible(f"The rules in use have no disease {brief(name)}.", hint)
        return self.diseases[name]

    def house_rules(self, book: Rulebook) -> dict[str, Value]:
        """Those of the book's options that the table has set otherwise than it was adopted."""
        adopted = option_values(self._as_adopted(book))
        now = option_values(book.model_dump(mode="json"))
        return {name: value for name, value in now.items() if value != adopted.get(name)}

    def option_for(self, disease: str, catch: str) -> str | None:
        """The full name of the option that switches on that way of catching a disease."""
        book = self._as_adopted(self.book_of[disease])
        wanted = book["diseases"][disease]["catch"][catch]
        for name in book["options"]:
            if any(table is wanted and key == "active" for table, key in option_fields(book, name)):
                return f"{book['name']}.{name}"
        return None

    def _as_adopted(self, book: Rulebook) -> BookData:
        return next(data for data in self.adopted if data["name"] == book.name)

    def options(self) -> dict[str, Value]:
        """Every option under each of its names, with its value."""
        return {
            f"{prefix}.{name}": value
            for book in (book.model_dump(mode="json") for book in self.books)
            for prefix in (*book["extends"], book["name"])
            for name, value in option_values(book).items()
        }


class RulesCache:
    """Finds the rules for a state, which holds only the IDs of the deeds that adopted them.

    States come in the order of play, so only the latest rules are kept.
    """

    def __init__(self, event: Callable[[int], Event]) -> None:
        self._event = cache(event)
        self._laws: tuple[int, ...] = ()
        self._maps: tuple[int, ...] = ()
        self._rules = Rules([])

    def rules(self, state: GameState) -> Rules:
        laws, maps = state.laws, state.maps
        if laws is self._laws and maps is self._maps:
            return self._rules
        if laws != self._laws:
            self._rules = Rules([self._event(id) for id in laws], self._rules)
        if laws != self._laws or maps != self._maps:
            self._rules = self._rules.with_map(lambda: [self._event(id) for id in maps])
        self._laws, self._maps = laws, maps
        return self._rules


def _together(rests: list[Rest]) -> Rest:
    """One rest that does what each of these does. Of several dice, the last is rolled."""
    rolled = next((rest for rest in reversed(rests) if rest.die), Rest())
    others = ("fatigue", "all_hp", "hp_per_level", "needs_hp")
    return rolled.model_copy(
        update={key: value for rest in rests for key in others if (value := getattr(rest, key))}
    )


def _effects_of(books: list[Rulebook]) -> dict[str, Effect]:
    """Each effect as the last book has it. An older release's book undoes no key that it lacks.

    From the third edition, a stat block brings only the effects that no other book has.
    """
    effects: dict[str, Effect] = {}
    from_blocks: dict[str, Effect] = {}
    for book in books:
        if book.is_stat_block and book.edition >= 3:
            from_blocks |= book.effects
            continue
        for name, one in book.effects.items():
            said = one.model_dump(exclude_unset=True)
            effects[name] = effects.get(name, one).model_copy(update=said)
    return from_blocks | effects


def option_values(book: BookData) -> dict[str, Value]:
    """Each of a book's options, with the value of the first field that it sets."""
    values: dict[str, Value] = {}
    for name in book["options"]:
        for table, key in option_fields(book, name):
            values.setdefault(name, table[key])
    return values


def option_fields(book: BookData, option: str) -> Iterator[tuple[BookData, str]]:
    """The fields that an option sets. A path into a disease reaches every disease like it."""
    for path in book["options"][option]["sets"]:
        *parents, key = path.split(".")
        tables = [book]
        if len(parents) > 1 and parents[0] in ("diseases", "templates"):
            kin = book["diseases"].items()
            tables = [table for name, table in kin if parents[1] in (name, *table["like"])]
            parents = parents[2:]
        for parent in parents:
            tables = [inner for table in tables if (inner := _table_at(table, parent))]
        yield from ((table, key) for table in tables if isinstance(table.get(key), Value))


def _table_at(table: BookData, key: str) -> BookData | None:
    """The table under a key. A list counts as a table whose keys are its indexes."""
    inner = table.get(key)
    if isinstance(inner, list):
        return {str(index): item for index, item in enumerate(inner)}
    return inner if isinstance(inner, dict) else None


def _books_in_use(laws: Sequence[Event]) -> list[BookData]:
    """The books still in use. Each replaces an earlier one of its name, and any that it extends."""
    latest: dict[str, BookData] = {}
    for law in laws:
        if isinstance(law, RulesAdopted):
            latest[law.book["name"]] = law.book
        elif isinstance(law, RulesDropped):
            latest.pop(law.rulebook, None)
    extended = {
        name for book in latest.values() for name in book["extends"] if name != book["name"]
    }
    return [book for name, book in latest.items() if name not in extended]


def _with_options(book: BookData, house: dict[str, Value]) -> Rulebook:
    """The book with the house rules applied. Refuses a value that it cannot take."""
    book = json.loads(json.dumps(book)) if house else book  # far quicker than `deepcopy`
    for full_name, value in house.items():
        prefix, _, option = full_name.partition(".")
        if prefix in (book["name"], *book["extends"]) and option in book["options"]:
            for table, key in option_fields(book, option):
                table[key] = value
    try:
        return _validated(json.dumps(book))
    except ValidationError as error:
        fault = error.errors()[0]
        problem = (
            f"it needs {fault['ctx']['error']}" if fault["type"] == "value_error" else fault["msg"]
        )
        raise Impossible(
            f"The rulebook {book['name']} cannot take {brief(fault['input'])}: {problem}.",
            advise("See the options with {}.", "rules show"),
        ) from None


@lru_cache(maxsize=16)
def _validated(book_json: str) -> Rulebook:
    """The rulebook, cached, since a server meets the same few books in every transaction."""
    return Rulebook.model_validate(json.loads(book_json))
