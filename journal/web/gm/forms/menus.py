"""What is possible in each field, as the API gives it."""

from typing import NamedTuple

from journal.api import rulebooks
from journal.commands.parser import Word
from journal.shapes import Card
from journal.text import capital, spaced, stat_name
from journal.web.gm.context import GmPage
from journal.web.gm.forms.labels import CHOICES
from projections.wording import party, rolls

_OF_A_BOUT = (
    "dose",
    "bless",
    "treat",
    "recover",
    "recuperate",
    "postpone",
    "hide",
    "cure",
    "stage",
)


class Choice(NamedTuple):
    value: str
    label: str


class FormSubject(NamedTuple):
    """Whom a form is about. On a past `day`, what applies to them today is no guide."""

    card: Card | None
    day: str

    @property
    def in_the_past(self) -> bool:
        return bool(self.day)


def menu(page: GmPage, kind: str, word: Word, subject: FormSubject) -> list[Choice] | None:
    """The choices for a field, or None if it is typed freely."""
    if word.choices:
        return [Choice(value, CHOICES.get(value, value)) for value in word.choices]
    if word.name == "rulebook":
        books = page.reader.rules()
        return [
            Choice(book["name"], book["title"] or capital(spaced(book["name"]))) for book in books
        ]
    if word.names_a_character:
        names = _people(page, kind, word, subject)
        return [
            Choice(name, _with_skills(page, name) if word.name == "by" else name) for name in names
        ]
    if word.metavar == "MEASURE" or word.name == "measures":
        return [Choice(measure, spaced(measure)) for measure in page.status["measures"]]
    if word.name == "drop_skill":
        return [Choice(skill, skill) for skill in (subject.card["skills"] if subject.card else [])]
    if word.name == "disease":
        return [Choice(name, capital(spaced(name))) for name in _diseases(page, kind, subject)]
    if word.name in ("wound", "label") and kind != "wound":
        wounds = subject.card["wounds"] if subject.card else []
        return [Choice(wound["label"], party.injury(wound)) for wound in wounds]
    if word.name == "save":
        saves = page.reader.choices(subject.card["name"])["save"] if subject.card else []
        return [Choice(save, capital(rolls.spoken(save))) for save in saves]
    if word.metavar == "STAT":
        carried = {stat for card in page.status["characters"] for stat in card["stats"]}
        spare = carried - {*page.choices["sheet"], "max_hp", "max_pp", "max_mp"}
        return [Choice(stat, stat_name(stat)) for stat in sorted(spare)]
    return None


def places(page: GmPage) -> dict[str, list[Choice]]:
    """Each Miasma with its terrains."""
    groups = {}
    for book in page.reader.rules():
        for name, place in book["places"].items():
            air = capital(party.whereabouts(name, None))
            terrains = [Choice(terrain, capital(terrain)) for terrain in place["terrain"]]
            groups[air] = [Choice(name, air), *terrains]
    return groups


def shipped(kind: str) -> list[Choice]:
    """What a command can take by name, in place of a file."""
    if kind == "rules add":
        return [Choice(book["name"], book["title"]) for book in rulebooks.shipped()]
    if kind == "calendar set":
        return [Choice("gregorian", "The Gregorian calendar")]
    return []


def _people(page: GmPage, kind: str, word: Word, subject: FormSubject) -> list[str]:
    cards = page.status["characters"]
    if subject.in_the_past or kind == "note":
        return page.names
    applies = [card["name"] for card in cards if kind in card["deeds"]]
    if word.name == "who" and applies:
        return applies
    return [card["name"] for card in cards if card["condition"] not in ("dead", "gone")]


def _with_skills(page: GmPage, name: str) -> str:
    skills = next(card["skills"] for card in page.status["characters"] if card["name"] == name)
    return f"{name} ({', '.join(skills)})" if skills else name


def _diseases(page: GmPage, kind: str, subject: FormSubject) -> list[str]:
    if kind == "expose":
        return page.choices["exposure"]
    name = subject.card["name"] if subject.card else None
    if subject.in_the_past and kind in _OF_A_BOUT:
        bouts = page.reader.history(name, since=subject.day, day=subject.day)
        return list(dict.fromkeys(bout["disease"] for bout in bouts))
    if name is None or subject.in_the_past:
        return page.choices["disease"]
    theirs = page.reader.choices(name)
    if kind == "reveal":
        return theirs["hidden"]
    return theirs["held"] if kind in _OF_A_BOUT else theirs["disease"]
