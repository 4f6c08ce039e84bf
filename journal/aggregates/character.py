"""One character: the sheet, the wounds and the bouts that are running."""

from collections.abc import Mapping
from typing import NamedTuple

from journal.aggregates import bout as bouts
from journal.aggregates import clock
from journal.aggregates.bout import Bout, Mark, Remnant, disease_of, wound_in
from journal.events import deeds, outcomes
from journal.sentences import Person
from journal.shapes import Condition

SEVERITIES = ("minor", "moderate", "major")
POOLS = ("hp", "pp", "mp", "fatigue")
"""The stats that rise and fall in the ordinary course of play."""


class Whereabouts(NamedTuple):
    miasma: str = "none"
    place: str | None = None


class Wound(NamedTuple):
    label: str
    depth: int
    treated: bool


class Countdown(NamedTuple):
    bout: str | None
    since: int
    dies_on: int | None


class Character(NamedTuple):
    id: str
    name: str
    stats: dict[str, int]
    set_by: dict[str, int]  # the ID of the deed that last wrote each stat
    skills: tuple[str, ...] = ()
    apart: Whereabouts | None = None  # where they are, if that is not with the party
    gone: bool = False
    dead: bool = False
    dying: Countdown | None = None
    bouts: tuple[Bout, ...] = ()
    wounds: tuple[Wound, ...] = ()
    marks: tuple[Mark, ...] = ()
    survived: tuple[str, ...] = ()  # the tracks of bouts that they came through
    survived_unseen: tuple[str, ...] = ()  # the tracks of hidden bouts, which players never saw
    immune: tuple[tuple[str, int], ...] = ()  # each disease, and until when on the clock
    secrets: tuple[str, ...] = ()  # the diseases about which something is hidden
    dice: str | None = None
    paused: int | None = None  # the clock as they left, while time stands still for them
    immune_unseen: tuple[str, ...] = ()  # of those in `immune`, the ones that came of a secret
    as_written: tuple[tuple[str, int], ...] = ()  # for each stat but a pool that a rule has moved
    short_name: str | None = None  # the GM's choice, which a new name ends
    travelled_to: str | None = None  # while they are apart: the hex, terrain or Miasma, as typed
    remnants: tuple[Remnant, ...] = ()
    # Until the next dawn: the measures that they take, or go without, whatever the party does.
    own_camp: tuple[tuple[str, bool], ...] = ()

    @property
    def person(self) -> Person:
        """Their name, as a part of a sentence."""
        return Person(self.name)

    @property
    def condition(self) -> Condition:
        if self.dead:
            return "dead"
        if self.gone:
            return "gone"
        if self.dying:
            return "dying"
        return "ill" if self.bouts else "well"

    @property
    def is_down(self) -> bool:
        """Whether they are at 0 HP, though neither dying nor out of play."""
        return self.condition in ("well", "ill") and self.stats.get("hp") == 0

    @property
    def playing(self) -> bool:
        return not (self.dead or self.gone)

    @property
    def with_party(self) -> bool:
        return self.apart is None and not self.gone

    @property
    def has_rested(self) -> bool:
        return bool(self.marked("rested"))

    @property
    def camp(self) -> list[str]:
        """The measures that count for them at the coming dusk."""
        return [mark.name for mark in self.marked("camp")]

    def choosing(self, choices: Mapping[str, bool | None]) -> "Character":
        """With these changes to their own camp. None leaves a measure to the party."""
        own = {**dict(self.own_camp), **choices}
        chosen = [(measure, takes) for measure, takes in own.items() if takes is not None]
        return self._replace(own_camp=tuple(chosen))

    @property
    def has_undressed_damage(self) -> bool:
        return bool(self.marked("damage")) and not self.marked("dressed")

    @property
    def felt_bouts(self) -> list[Bout]:
        """The bouts that take effect: all but those that a remedy holds off."""
        return [bout for bout in self.bouts if bout.calm is None]

    @property
    def restrictions(self) -> list[str]:
        return list(dict.fromkeys(name for bout in self.felt_bouts for name in bout.restrictions))

    def own(self, effect: str, adds: bool) -> int:
        """How much of an effect they have apart from running stages: the sheet's, and remnants."""
        sizes = [one.size for one in self.remnants if one.effect == effect]
        return (sum if adds else max)([max(0, self.stats.get(effect, 0)), *sizes])

    def whole(self, effect: str, adds: bool) -> int:
        """How much of an effect they have in all."""
        imposed = [bout.sizes.get(effect, 0) for bout in self.felt_bouts]
        return (sum if adds else max)([self.own(effect, adds), *imposed])

    def today(self, day: int) -> int:
        """The day that it is for them."""
        return day if self.paused is None else clock.day_of(self.paused)

    def is_immune(self, disease: str, clock: int) -> bool:
        return any(name == disease and clock < until for name, until in self.immune)

    def bout(self, key: str) -> Bout | None:
        for bout in self.bouts:
            if bout.key == key:
                return bout
        return None

    def in_the_way_of(self, key: str, track: str) -> Bout | None:
        """The bout that leaves no room for a new one: that in its wound, or else on its track."""
        if bouts.wound_in(key):
            return self.bout(key)
        return next((bout for bout in self.bouts if bout.key == key or bout.track == track), None)

    def wound(self, label: str) -> Wound | None:
        return next((w for w in self.wounds if w.label.casefold() == label.casefold()), None)

    def infections_of(self, wound: Wound) -> list[Bout]:
        return [bout for bout in self.bouts if bout.wound == wound.label]

    def marked(self, kind: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind == kind]

    def unmarked(self, *kinds: str) -> "Character":
        return self._replace(marks=tuple([m for m in self.marks if m.kind not in kinds]))


def severity_of(depth: int) -> tuple[str, int]:
    """A wound's severity, and its Overkill: the steps by which it is past the worst."""
    worst = len(SEVERITIES) - 1
    return SEVERITIES[min(depth, worst)], max(0, depth - worst)


def evolve(who: Character, event: outcomes.CharacterOutcome, day: int, deed: int) -> Character:
    match event:
        case outcomes.BoutChanged():
            changed = [
                bouts.evolve(b, event, deed) if b.key == event.bout else b for b in who.bouts
            ]
            who = who._replace(bouts=tuple(changed))
            return _as_secret_as_their_bouts(who) if who.remnants else who
        case outcomes.EffectMoved():
            set_by = who.set_by if event.left_by else who.set_by | {event.effect: deed}
            return moved(who, event)._replace(set_by=set_by)
        case outcomes.Adjusted():
            return _adjusted(who, event)
        case outcomes.Infected():
            began = day if event.began is None else event.began
            new = Bout(event.bout, event.track, began, event.pending, event.secret)
            if event.secret:
                who = _with_secret(who, new.disease)
            return who._replace(
                bouts=(*who.bouts, new._replace(unseen_days=event.unseen_days, deed=deed))
            )
        case outcomes.Ended():
            return _ended(who, event)
        case outcomes.SheetWritten():
            return who._replace(
                stats=who.stats | event.stats,
                set_by=who.set_by | dict.fromkeys(event.stats, deed),
                as_written=tuple((s, event.stats.get(s, was)) for s, was in who.as_written),
                remnants=tuple(r for r in who.remnants if r.secret or r.effect not in event.stats),
            )
        case outcomes.Dropped():
            return who.unmarked(*event.marks)
        case outcomes.Returned():
            return _returned(who, event.days)
        case outcomes.SecretContact():
            return _with_secret(who, event.bout)
        case outcomes.Spent():
            used = [("boost", event.save), ("edge", event.save)]
            return who._replace(marks=tuple(m for m in who.marks if (m.kind, m.name) not in used))
        case outcomes.WoundChanged():
            wounds = {wound.label: wound for wound in who.wounds}
            wounds[event.label] = Wound(event.label, event.depth, event.treated)
            return who._replace(wounds=tuple(wounds.values()))
        case outcomes.Immunised():
            return _immunised(who, event)
        case outcomes.BeganDying():
            return who._replace(dying=Countdown(event.bout, day, event.dies_on))
        case outcomes.Rallied():
            return who._replace(dying=None)
        case outcomes.Died():
            return who._replace(dead=True, dying=None, marks=(), own_camp=())
    return who


def _adjusted(who: Character, event: outcomes.Adjusted) -> Character:
    """Sets the stat, and notes what it was the first time that a rule moves it."""
    is_moved = event.stat not in POOLS and type(event) is not outcomes.Burdened
    if is_moved and event.stat not in dict(who.as_written):
        who = who._replace(as_written=(*who.as_written, (event.stat, event.before)))
    return who._replace(stats=who.stats | {event.stat: event.after})


def moved(who: Character, event: outcomes.EffectMoved) -> Character:
    """Gives one part of a lasting effect its new size."""
    if event.left_by is None:
        return who._replace(stats=who.stats | {event.effect: event.size})
    parts = {(one.effect, one.origin): one for one in who.remnants}
    key = event.effect, event.left_by
    is_secret = parts[key].secret if key in parts else disease_of(event.left_by[0]) in who.secrets
    parts[key] = Remnant(event.effect, event.adds, event.size, event.left_by, is_secret)
    remnants = tuple(one for one in parts.values() if one.size)
    return _as_secret_as_their_bouts(who._replace(remnants=remnants))


def _as_secret_as_their_bouts(who: Character) -> Character:
    running = {bout.origin: bout.secret for bout in who.bouts}
    remnants = (one._replace(secret=running.get(one.origin, one.secret)) for one in who.remnants)
    return who._replace(remnants=tuple(remnants))


def _immunised(who: Character, event: outcomes.Immunised) -> Character:
    bout = who.bout(event.bout or "")
    unseen = [name for name in who.immune_unseen if name != event.disease]
    is_secret = bout.secret if bout else event.disease in who.secrets
    if is_secret:
        unseen.append(event.disease)
    immune = dict(who.immune) | {event.disease: event.until}
    return who._replace(immune=tuple(immune.items()), immune_unseen=tuple(unseen))


def _returned(who: Character, days: int) -> Character:
    """Puts their bouts and their countdown off by the days that they were away."""
    later = [
        bout._replace(day_zero=bout.day_zero + days, days_away=bout.days_away + days)
        for bout in who.bouts
    ]
    dying = who.dying
    if dying and dying.dies_on is not None:
        dying = dying._replace(dies_on=dying.dies_on + days)
    return who._replace(bouts=tuple(later), dying=dying)


def _ended(who: Character, event: outcomes.Ended) -> Character:
    """Drops the bout. Unless it killed them, they count as its survivor."""
    ended = who.bout(event.bout)
    who = who._replace(bouts=tuple([bout for bout in who.bouts if bout is not ended]))
    if ended is None or event.by == "death":
        return who
    if ended.secret:
        return who._replace(survived_unseen=tuple(sorted({*who.survived_unseen, ended.track})))
    return who._replace(survived=tuple(sorted({*who.survived, ended.track})))


def take_deed(who: Character, deed: deeds.Personal, now: int) -> Character:
    """What a deed does by being said, with no rule in between."""
    match deed:
        case deeds.Damaged():
            return who.unmarked("dressed")
        case deeds.SheetChanged():
            kept = (skill for skill in who.skills if skill not in deed.drop_skill)
            skills = tuple(dict.fromkeys((*kept, *deed.skill)))
            return who._replace(skills=skills, short_name=deed.short or who.short_name)
        case deeds.Renamed():
            return who._replace(name=deed.new, short_name=None)
        case deeds.Joined():
            ended = [measure for measure, takes in who.own_camp if who.gone or not takes]
            who = who if deed.keep_own else who.choosing(dict.fromkeys(ended))
            return who._replace(apart=None, travelled_to=None, gone=False, paused=None)
        case deeds.Left(for_good=True):
            return who._replace(gone=True, dying=None)
        case deeds.Left():
            return who._replace(gone=True, paused=now)
        case deeds.Revived():
            return who._replace(dead=False)
        case deeds.Mended() if wound := who.wound(deed.label):
            return _without_wound(who, wound)
        case deeds.Exposed(secret=True) | deeds.InfectionRuled(secret=True):
            return _with_secret(who, str(deed.disease))
        case deeds.Hid() | deeds.Revealed():
            return _with_secrecy(who, str(deed.disease), isinstance(deed, deeds.Hid))
    return who


def _without_wound(who: Character, wound: Wound) -> Character:
    """A new wound may take its label, and has made no save."""
    marks = (m for m in who.marks if (m.kind, wound_in(m.name)) != ("wound-save", wound.label))
    return who._replace(wounds=tuple(w for w in who.wounds if w != wound), marks=tuple(marks))


def _with_secret(who: Character, disease: str) -> Character:
    return who._replace(secrets=tuple(sorted({*who.secrets, disease})))


def _with_secrecy(who: Character, disease: str, secret: bool) -> Character:
    secrets = {*who.secrets, disease} if secret else {*who.secrets} - {disease}
    told = [one._replace(secret=False) if one.disease == disease else one for one in who.remnants]
    who = who._replace(
        remnants=who.remnants if secret else tuple(told),
        secrets=tuple(sorted(secrets)),
        immune_unseen=tuple(name for name in who.immune_unseen if secret or name != disease),
        bouts=tuple(b._replace(secret=secret) if b.disease == disease else b for b in who.bouts),
    )
    return _as_secret_as_their_bouts(who)
