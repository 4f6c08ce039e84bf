"""Each deed as a sentence."""

from collections.abc import Mapping
from typing import assert_never, cast

from journal.aggregates.bout import bout_key
from journal.calendars.calendar import DayCounter
from journal.dice.notation import spoken
from journal.events import deeds as d
from journal.events.base import EDGES, Deed, Event
from journal.events.record import Corrected, Rolled
from journal.sentences import ByInterface, DayNumber, Person, RollOf, joined, people_in, say
from journal.text import capital, counted, day_range, listed, spaced, stat_name, stopped
from projections.wording import rolls
from projections.wording.party import ailment, theirs

Names = Mapping[str, str]
_LONGEST_QUOTE = 500
_MOST_DEEDS_NAMED = 3
_DICE = {
    "journal": "The journal rolls the dice",
    "table": "The table rolls the dice",
    "sealed": "Sealed dice are rolled",
}


def name(who: str, names: Names) -> Person:
    """The name of the character with that ID. One whose arrival was undone has only the ID left."""
    return Person(names.get(who) or who.title())


def subject(event: Event, names: Names) -> Person | None:
    return name(who, names) if (who := event.subject()) else None


def sentence(deed: Deed, names: Names) -> str:
    """What was done, or nothing for the players' stand-in for a secret deed."""
    if deed.kind == "unseen":
        return ""
    text = _words(cast("d.AnyDeed | Corrected", deed), names)
    if isinstance(deed, d.OVERRULINGS):
        text = say("{}: {}", text, deed.why)
    return stopped(text) if isinstance(deed, d.Personal) else text


def _words(deed: d.AnyDeed | Corrected, names: Names) -> str:
    """A deed about one character is left without its full stop."""
    people = [name(who, names) for who in deed.named()]
    who = listed(people) if people else "The party"
    s = "" if len(people) > 1 else "s"
    match deed:
        case d.DuskFell():
            return "Dusk falls."
        case d.DawnBroke():
            return "Dawn breaks."
        case d.Waited():
            return f"Time passes: {spoken(deed.seconds)}."
        case d.Noted():
            return say("{}", deed.text, about=people)
        case d.Travelled():
            return say("{} travel{} to {}.", who, s, deed.place or deed.where)
        case d.Camped():
            return _camp(deed, who)
        case d.Rested():
            return say("{} rest{}.", who, s)

        case d.Began():
            return say("The campaign begins on {}.", DayNumber(deed.day))
        case d.SessionStarted():
            return f"A session begins: {deed.title}" if deed.title else "A session begins."
        case d.SessionEnded():
            return "The session ends."
        case d.RulesAdopted():
            return f"The rulebook {deed.book['name']} is adopted."
        case d.RulesDropped():
            return f"The rulebook {deed.rulebook} is dropped."
        case d.OptionSet():
            return _house_rule(deed)
        case d.Mapped():
            return _mapping(deed)
        case d.CalendarSet():
            counter = DayCounter(deed.calendar)
            return f"The calendar is set: it is {counter.text(counter.date(deed.epoch))}."
        case d.DiceChosen():
            return say("{}{}.", _DICE[deed.source], say(" for {}", who) if people else "")
        case Corrected():
            lead = "A mistake, let stand" if deed.let_stand else "A correction"
            what = what_was_corrected(deed, names)
            return say("{}. {} Reason: {}", lead, what, stopped(deed.why))

        case d.Added():
            return _arrival(deed, name(deed.who, names))
        case d.SheetChanged():
            return say("{}'s sheet is changed: {}", who, _sheet(deed))
        case d.Renamed() if who == deed.new:
            return say("{} takes a new name", who)
        case d.Renamed():
            return say("{} is now called {}", who, deed.new)
        case d.Joined():
            return say("{} rejoins the party", who)
        case d.Left():
            return say("{} leaves {}", who, "the campaign" if deed.for_good else "for a while")
        case d.Damaged():
            cause = f" from {deed.cause}" if deed.cause else ""
            return say("{} takes {} damage{}", who, deed.amount, cause)
        case d.Healed():
            means = " by magic" if deed.magic else ""
            return say("{} is healed for {} HP{}", who, deed.amount, means)
        case d.Dressed():
            hurts = f"{deed.label} is" if deed.label else "hurts are"
            return say("{}'s {} dressed{}", who, hurts, _by(deed.by, names))
        case d.Wounded():
            return say("{} takes a {} wound: {}", who, deed.severity, deed.label)
        case d.Mended():
            return say("{}'s {} mends", who, deed.label)
        case d.Boosted():
            return _boost(deed, who)

        case d.Exposed():
            return _exposure(deed, who, names)
        case d.Dosed():
            return _dose(deed, who, names)
        case d.Blessed():
            return say("{} is blessed{}", who, _by(deed.by, names))
        case d.Recuperating():
            return say("{} {}", who, "stops recuperating" if deed.stop else "begins to recuperate")
        case d.Treated():
            healer = name(deed.by, names) if deed.by else "A healer"
            return say("{} treats {}'s {}", healer, who, _ailment(deed))
        case d.Recovering():
            begins = "abandons the" if deed.stop else "begins a"
            return say("{} {} Recovery Project for {}", who, begins, _ailment(deed))
        case d.Postponed():
            days = counted(deed.days, "day")
            return say("{}'s next save against {} is put off by {}", who, _ailment(deed), days)
        case d.Hid():
            return say("{} is hidden from the players", theirs(who, _bout(deed)))
        case d.Revealed():
            return say("{} is revealed to the players", theirs(who, _bout(deed)))

        case d.InfectionRuled():
            rules = "secretly rules" if deed.secret else "rules"
            return say("The GM {} that {} has {}", rules, who, _ailment(deed))
        case d.CureRuled():
            return say("The GM rules that {} is cured of {}", who, _ailment(deed))
        case d.StageRuled():
            return say("The GM rules that {} is at stage {}", theirs(who, _bout(deed)), deed.stage)
        case d.Killed():
            return say("The GM rules that {} dies", who)
        case d.Revived():
            return say("The GM rules that {} lives again, at {} HP", who, deed.hp)
        case _:
            assert_never(deed)


def entry_sentence(deeds: list[Deed], day: int, names: Names) -> str:
    """One sentence for all the deeds of an entry, which began on that day."""
    if len(deeds) > 1 and is_one_dawn(deeds):
        return say("Dawn of {}, with its camp.", DayNumber(day + 1))
    dawns = sum(isinstance(deed, d.DawnBroke) for deed in deeds)
    if len(deeds) > 1 and dawns:
        return say("{} from {}.", counted(dawns, "day"), DayNumber(day))
    named = deeds[:_MOST_DEEDS_NAMED]
    said = joined(" ", [sentence(deed, names) for deed in named])
    return say("{}{}", said, _and_more(len(deeds) - len(named) + 1))


def is_one_dawn(deeds: list[Deed]) -> bool:
    """Whether they are a dawn, and at most the camps that were kept through it."""
    first, *others = deeds
    return isinstance(first, d.DawnBroke) and all(isinstance(one, d.Camped) for one in others)


def what_was_corrected(corrected: Corrected, names: Names) -> str:
    """What a correction changed, or for a mistake let stand, what should have been."""
    done, owed = _corrected_or_owed(corrected, names)
    return say("{} Nothing was changed.", owed) if corrected.let_stand else done


def _corrected_or_owed(corrected: Corrected, names: Names) -> tuple[str, str]:
    if corrected.how in ("insert-day", "remove-day"):
        return _days_corrected(corrected)
    if isinstance(corrected.old_event, Rolled):
        return _roll_corrected(corrected, corrected.old_event, names)
    day, more = DayNumber(corrected.day), _and_more(corrected.count)
    old, new = quoted(corrected.old_event, names), quoted(corrected.new_event, names)
    if corrected.how == "retract":
        return (
            say("Taken out of {}: {}", day, old),
            say('On {}, this should not have been played: "{}"', day, old),
        )
    if _is_new_edition(corrected.old_event, corrected.new_event):
        return (
            "The new edition of the rules holds from the start.",
            "The new edition of the rules should have held from the start.",
        )
    if corrected.how == "amend":
        return (
            say('On {}, "{}" became "{}{}"', day, old, new, more),
            say('On {}, "{}" should have been "{}{}"', day, old, new, more),
        )
    return (
        say("Added to {}: {}{}", day, new, more),
        say('On {}, this was missed: "{}{}"', day, new, more),
    )


def _days_corrected(corrected: Corrected) -> tuple[str, str]:
    first, last = corrected.day + 1, corrected.day + corrected.count
    days = DayNumber(first) if first == last else day_range(first, last)
    if corrected.how == "remove-day":
        # Once they are out, other days have those numbers, so they are plain text.
        gone = f"was {days}" if first == last else f"were {days}"
        return f"Taken out: what {gone}.", say("The table should not have played {}.", days)
    after, new = DayNumber(corrected.day), "a new" if first == last else "new"
    return (
        say("Put in after {}: {} {}.", after, new, days),
        say("After {}, the table missed {}.", after, counted(corrected.count, "day")),
    )


def _roll_corrected(corrected: Corrected, die: Rolled, names: Names) -> tuple[str, str]:
    who, shown = name(die.who, names), str(die.shown)
    if corrected.roll_day is None:
        roll = say("{}'s {} on a day that was taken out", who, rolls.spoken(str(die.roll)))
    else:
        roll = say("{}{}", ByInterface("The roll "), RollOf(corrected.roll_day, who, die.roll))
    if corrected.how == "fix-roll":
        return (
            say("{} showed {}, not {}.", roll, str(corrected.face), shown),
            say("{} showed {}, but was played as {}.", roll, str(corrected.face), shown),
        )
    return (
        say("{}, which showed {}, was rolled again.", roll, shown),
        say("{}, which showed {}, should have been rolled again.", roll, shown),
    )


def quoted(event: Event | None, names: Names) -> str:
    """A deed's sentence, cut short if it is very long."""
    if not isinstance(event, Deed):
        return ""
    text = sentence(event, names)
    if len(text) <= _LONGEST_QUOTE:
        return text
    return say("{}", text[:_LONGEST_QUOTE], about=people_in(text))


def _is_new_edition(old: Event | None, new: Event | None) -> bool:
    return (
        isinstance(old, d.RulesAdopted)
        and isinstance(new, d.RulesAdopted)
        and old.book["name"] == new.book["name"]
        and old.book.get("edition") != new.book.get("edition")
    )


def _and_more(count: int) -> str:
    return f" (and {count - 1} more)" if count > 1 else ""


def _house_rule(deed: d.OptionSet) -> str:
    book, _, option = deed.option.rpartition(".")
    what = f'"{spaced(option)}"'
    does = f"sets {what} to {deed.value}"
    if isinstance(deed.value, bool):
        does = f"switches {'on' if deed.value else 'off'} {what}"
    return f"A house rule {does} in the rulebook {book}."


def _mapping(deed: d.Mapped) -> str:
    """A hex may have been on the map already, so this says only what it now is."""
    if len(deed.hexes) != 1:
        return f"{counted(len(deed.hexes), 'hex', 'hexes')} are mapped."
    ((hex, where, place),) = deed.hexes
    called = f", and called {place}" if place else ""
    return f'Hex {hex} is now mapped as "{where}"{called}.'


def _camp(deed: d.Camped, who: str) -> str:
    makes, goes, has = ("make", "go", "have") if len(deed.who) > 1 else ("makes", "goes", "has")
    said = []
    if deed.measures:
        said.append(say("{} {} camp: {}.", who, makes, listed(map(spaced, deed.measures))))
    if deed.without:
        said.append(say("{} {} without {} tonight.", who, goes, listed(map(spaced, deed.without))))
    if deed.as_party:
        measures = listed(map(spaced, deed.as_party))
        said.append(say("{} {} {} only as part of the party's camp.", who, has, measures))
    return joined(" ", said)


def _arrival(deed: d.Added, who: Person) -> str:
    name_then = who if who == deed.name else deed.name  # a former name leads to nobody
    sheet = _sheet(deed)
    return say("{} joins the party{}", name_then, f" ({sheet})" if sheet else "", about=[who])


def _boost(deed: d.Boosted, who: str) -> str:
    gets = "spends PP for" if deed.pp else "gets"
    gains = [f"{deed.amount:+}", *_edges(deed)] if deed.amount else _edges(deed)
    return say("{} {} {} on the next {}", who, gets, listed(gains), rolls.spoken(deed.save))


def _exposure(deed: d.Exposed, who: str, names: Names) -> str:
    exposed = "secretly exposed" if deed.secret else "exposed"
    edges = "".join(f", with {edge}" for edge in _edges(deed))
    return say("{} is {} to {}{}{}", who, exposed, _ailment(deed), _by(deed.from_, names), edges)


def _dose(deed: d.Dosed, who: str, names: Names) -> str:
    takes = say("{} takes", who)
    if deed.by and deed.by != deed.who:
        takes = say("{} gives {}", name(deed.by, names), who)
    dose = f"a dose of {spaced(deed.using)}" if deed.using else "a dose"
    return say("{} {}{}", takes, dose, f" for {_ailment(deed)}" if deed.disease else "")


def _by(who: str | None, names: Names) -> str:
    return say(" by {}", name(who, names)) if who else ""


def _bout(deed: d.Medical) -> str:
    return bout_key(deed.disease or "illness", deed.wound)


def _ailment(deed: d.Medical) -> str:
    return ailment(_bout(deed))


def _sheet(deed: d.Added | d.SheetChanged) -> str:
    stats = [f"{capital(stat_name(stat))} {value}" for stat, value in deed.stats.items()]
    if isinstance(deed, d.SheetChanged):
        stats += [
            f"{capital(stat_name(stat))} {'down' if by < 0 else 'up'} by {abs(by)}"
            for stat, by in deed.adjust.items()
        ]
        if deed.short:
            stats.append(f"{deed.short} for short")
        stats += [f"no more skill {skill}" for skill in deed.drop_skill]
    return ", ".join(stats + [f"skill {skill}" for skill in deed.skill])


def _edges(deed: d.Boosted | d.Exposed) -> list[str]:
    return [edge for edge in EDGES if getattr(deed, edge)]
