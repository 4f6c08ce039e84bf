"""Chooses a control for each of a command's words."""

from journal.commands.parser import Word
from journal.shapes import Card
from journal.text import capital, spaced, stat_name
from journal.web.gm.context import GmPage
from journal.web.gm.forms import menus
from journal.web.gm.forms.controls import (
    Chooser,
    CommaList,
    Control,
    DurationBox,
    FilePicker,
    Flag,
    PairField,
    Pairs,
    PlacePicker,
    Ticks,
)
from journal.web.gm.forms.labels import Label, label
from journal.web.gm.forms.menus import Choice, FormSubject
from projections.wording import rolls

_GIVEN_BY_THE_PAGE = ("id", "keep_own", "from_start")
_WRITTEN_IN_TOML = ("rules add", "calendar set")
_YES_OR_NO = (Choice("true", "Yes"), Choice("false", "No"))


def control_for(page: GmPage, kind: str, word: Word, subject: FormSubject) -> Control | None:
    """The control for a word, or None if it cannot matter here, like a wound if there is none."""
    if _is_left_out(page, word):
        return None
    required = word.required or word.name == "why" or (kind, word.name) == ("day", "days")
    basics = (word.name, label(kind, word), page.fields)
    if word.name in _GIVEN_BY_THE_PAGE:
        return Flag(*basics, "hidden") if word.shape == "flag" else Control(*basics, "hidden")
    if word.is_path:
        suffix = "toml" if kind in _WRITTEN_IN_TOML else "txt"
        return FilePicker(*basics, choices=menus.shipped(kind), pasted_suffix=suffix)
    if word.shape == "flag":
        return Flag(*basics)
    if word.name == "stats":
        return Pairs(*basics, "sheet", entries=_sheet(page, kind, subject))
    if word.name == "options":
        return Pairs(*basics, "settings", entries=_house_rules(page, subject))
    if word.name == "terrain":
        return Pairs(*basics, "settings", entries=_terrains(page))
    if word.name == "duration":
        return DurationBox(*basics, required=True)
    if _is_a_place(word):
        hexes = [] if kind == "hex" else page.choices["hexes"]
        return PlacePicker(*basics, required=required, groups=menus.places(page), hexes=hexes)
    choices = menus.menu(page, kind, word, subject)
    if choices is None:
        if word.shape != "one":
            return CommaList(*basics, required=required)
        return Control(*basics, _plain_widget(kind, word), required)
    if not (choices or required or page.field(word.name)):
        return None
    if word.shape == "many":
        return Ticks(*basics, choices=choices)
    widget = "radios" if word.choices else "menu"
    label_of = rolls.spoken if word.name == "save" else str
    return Chooser(*basics, widget, required, choices, word.name == "who", label_of)


def _is_left_out(page: GmPage, word: Word) -> bool:
    if word.name == "fatigue":
        return "fatigue" not in page.choices["sheet"]
    if _is_a_place(word):
        return not (page.has_miasma or page.field(word.name))
    return word.name in ("whole", "leave_camp", "keep_camp")


def _is_a_place(word: Word) -> bool:
    return word.metavar == "WHERE"


def _plain_widget(kind: str, word: Word) -> str:
    if word.is_number:
        return "number"
    if word.name == "face":
        return "face"
    return "long" if kind == "note" else "text"


def _known_sizes(page: GmPage, name: str, effects: list[str]) -> dict[str, int]:
    """How much the players know of each effect that they have, which is what `set` changes."""
    cards = page.reader.status(players=True)["characters"] if effects else []
    known = next((card["effects"] for card in cards if card["name"] == name), {})
    return {effect: known[effect] for effect in effects if effect in known}


def _sheet(page: GmPage, kind: str, subject: FormSubject) -> list[PairField]:
    """The stats that these rules use, then any others that the character has."""
    present: dict[str, int] = {}
    lasting = page.choices["lasting"] if kind == "set" else []
    if (card := subject.card) and not subject.in_the_past:
        present = card["stats"] | _known_sizes(page, card["name"], lasting)
    stats = []
    for stat in page.choices["sheet"]:
        stats.append(stat)
        if kind == "set" and stat in ("hp", "pp", "mp"):
            stats.append(f"max_{stat}")
    return [
        PairField(
            stat,
            capital(stat_name(stat)),
            str(present.get(stat, "")),
            needed=stat in page.choices["needed"],
        )
        for stat in dict.fromkeys([*stats, *lasting, *present])
    ]


def _terrains(page: GmPage) -> list[PairField]:
    """A field for each terrain that a map's refusal asked about. `*` stands for all the rest."""
    miasmas = tuple(group[0] for group in menus.places(page).values())
    asked = [name.removeprefix("terrain.") for name in page.fields if name.startswith("terrain.")]
    return [
        PairField(terrain, "All the rest" if terrain == "*" else terrain, choices=miasmas)
        for terrain in asked
    ]


def own_camp(page: GmPage, card: Card) -> Pairs:
    """For each measure, the one of `camp`'s words that it goes under."""
    follows = Choice("as_party", "As the party does, when with it")
    choices = (follows, Choice("measures", "Has their own"), Choice("without", "Goes without"))
    present = {
        measure: "measures" if has else "without" for measure, has in card["own_camp"].items()
    }
    entries = [
        PairField(
            measure, capital(spaced(measure)), present.get(measure, "as_party"), choices=choices
        )
        for measure in page.status["measures"]
    ]
    said = Label(f"{card['name']}'s own camp", "It stands each night, until you change it.")
    return Pairs("own", said, page.fields, "settings", entries=entries)


def _house_rules(page: GmPage, subject: FormSubject) -> list[PairField]:
    return [
        PairField(
            option["name"],
            capital(spaced(option["name"].partition(".")[2])),
            "" if subject.in_the_past else str(option["value"]).lower(),
            option["help"],
            _YES_OR_NO if isinstance(option["value"], bool) else (),
        )
        for book in page.reader.rules()
        for option in book["options"]
    ]
