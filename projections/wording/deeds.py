"""Each deed as a sentence."""

from collections.abc import Mapping

from journal.aggregates.bout import bout_key
from journal.calendars.counting import DayCounter
from journal.dice.notation import spoken
from journal.events import deeds as d
from journal.events.base import Deed, Event
from journal.events.modifiers import EDGES
from journal.events.record import Corrected, Rolled
from journal.text import capital, counted, listed, setting, spaced, stat_name, stopped
from projections.wording import rolls
from projections.wording.party import ailment, theirs

Names = Mapping[str, str]
_LONGEST_QUOTE = 500
_DICE = {
    "journal": "The journal rolls the dice",
    "table": "The table rolls the dice",
    "sealed": "Sealed dice are rolled",
}


def name(who: str, names: Names) -> str:
    """Someone whose arrival was undone has only their id left."""
    return names.get(who) or who.title()


def subject(event: Event, names: Names) -> str | None:
    return name(who, names) if (who := event.subject()) else None


def sentence(deed: Deed, names: Names) -> str:
    if isinstance(deed, d.Personal):
        who = name(deed.who, names)
        text = (
            _medical(deed, who, names)
            if isinstance(deed, d.Medical)
            else _personal(deed, who, names)
        )
        return stopped(f"{text}: {deed.why}" if isinstance(deed, d.OVERRULINGS) else text)
    people = [name(who, names) for who in deed.named()]
    party, s = listed(people) or "The party", "" if len(people) > 1 else "s"
    match deed:
        case d.DuskFell():
            return "Dusk falls."
        case d.DawnBroke():
            return "Dawn breaks."
        case d.Noted():
            return deed.text
        case d.Travelled():
            return f"{party} travel{s} to {deed.place or deed.where}."
        case d.Camped():
            return _camp(deed, f"{party} make{s}", f"{party} {'go' if len(people) > 1 else 'goes'}")
        case d.Rested():
            return f"{party} rest{s}."
        case d.Waited():
            return f"Time passes: {spoken(deed.seconds)}."
        case d.SessionStarted():
            return f"A session begins: {deed.title}" if deed.title else "A session begins."
        case d.SessionEnded():
            return "The session ends."
        case d.Began():
            return f"The campaign begins on day {deed.day}."
        case d.RulesAdopted():
            return f"The rulebook {deed.book['name']} is adopted."
        case d.OptionSet():
            return f"House rule: {deed.option} is {setting(deed.value)}."
        case d.Mapped():
            return f"The map gains {counted(len(deed.hexes), 'hex', 'hexes')}."
        case d.CalendarSet():
            counter = DayCounter(deed.calendar)
            return f"The calendar is set: it is {counter.text(counter.date(deed.epoch))}."
        case d.DiceChosen():
            return _DICE[deed.source] + (f" for {party}." if people else ".")
        case Corrected():
            lead = "A mistake, let stand" if deed.let_stand else "A correction"
            return f"{lead}. {what_was_corrected(deed, names)} Reason: {stopped(deed.why)}"
    return ""


def entry_sentence(said: list[Deed], day: int, names: Names) -> str:
    """All the deeds of an entry that began on that day."""
    if [type(deed) for deed in said] == [d.DawnBroke, d.Camped]:
        return f"Dawn of day {day + 1}, with its camp."
    if len(said) > 1 and (dawns := sum(isinstance(deed, d.DawnBroke) for deed in said)):
        return f"{counted(dawns, 'day')} from day {day}."
    return sentence(said[0], names) + _and_more(len(said))


def what_was_corrected(corrected: Corrected, names: Names) -> str:
    if corrected.how in ("insert-day", "remove-day"):
        first, last = corrected.day + 1, corrected.day + corrected.count
        days = f"day {first}" if first == last else f"days {first} to {last}"
        if corrected.how == "insert-day":
            new = "a new" if first == last else "new"
            return f"Put in after day {corrected.day}: {new} {days}."
        return f"Taken out: what {'was' if first == last else 'were'} {days}."
    if isinstance(die := corrected.old_event, Rolled):
        slot = f"{corrected.roll_day}:{name(die.who, names)}:{die.roll}"
        if corrected.how == "fix-roll":
            return f"The roll {slot} showed {corrected.face}, not {die.shown}."
        return f"The roll {slot}, which showed {die.shown}, was rolled again."
    old, new = (
        sentence(deed, names)[:_LONGEST_QUOTE] if isinstance(deed, Deed) else ""
        for deed in (corrected.old_event, corrected.new_event)
    )
    if corrected.how == "retract":
        return f"Taken out of day {corrected.day}: {old}"
    if _is_new_edition(corrected.old_event, corrected.new_event):
        return "The new edition of the rules holds from the start."
    if corrected.how == "amend":
        return f'On day {corrected.day}, "{old}" became "{new}{_and_more(corrected.count)}"'
    return f"Added to day {corrected.day}: {new}{_and_more(corrected.count)}"


def _is_new_edition(old: Event | None, new: Event | None) -> bool:
    return (
        isinstance(old, d.RulesAdopted)
        and isinstance(new, d.RulesAdopted)
        and old.book["name"] == new.book["name"]
        and old.book.get("edition") != new.book.get("edition")
    )


def _and_more(count: int) -> str:
    return f" (and {count - 1} more)" if count > 1 else ""


def _camp(deed: d.Camped, they_make: str, they_go: str) -> str:
    said = []
    if deed.measures:
        said.append(f"{they_make} camp: {listed(map(spaced, deed.measures))}.")
    if deed.without:
        said.append(f"{they_go} without {listed(map(spaced, deed.without))} tonight.")
    return " ".join(said)


def _personal(deed: d.Personal, who: str, names: Names) -> str:
    match deed:
        case d.Added():
            sheet = _sheet(deed)
            return f"{deed.name} joins the party" + (f" ({sheet})" if sheet else "")
        case d.SheetChanged():
            return f"{who}'s sheet is changed: {_sheet(deed)}"
        case d.Renamed():
            return (
                f"{who} is now called {deed.new}" if who != deed.new else f"{who} takes a new name"
            )
        case d.Joined():
            return f"{who} rejoins the party"
        case d.Left():
            return f"{who} leaves the campaign" if deed.for_good else f"{who} leaves for a while"
        case d.Damaged():
            return f"{who} takes {deed.amount} damage" + (
                f" from {deed.cause}" if deed.cause else ""
            )
        case d.Healed():
            return f"{who} is healed for {deed.amount} HP{' by magic' if deed.magic else ''}"
        case d.Dressed():
            healer = f" by {name(deed.by, names)}" if deed.by else ""
            return f"{who}'s {deed.label + ' is' if deed.label else 'hurts are'} dressed{healer}"
        case d.Wounded():
            return f"{who} takes a {deed.severity} wound: {deed.label}"
        case d.Mended():
            return f"{who}'s {deed.label} mends"
        case d.Boosted():
            gains = [f"{deed.amount:+}", *_edge(deed)] if deed.amount else _edge(deed)
            return (
                f"{who} {'spends PP for' if deed.pp else 'gets'} "
                f"{listed(gains)} on the next {rolls.spoken(deed.save)}"
            )
        case d.Killed():
            return f"The GM rules that {who} dies"
        case d.Revived():
            return f"The GM rules that {who} lives again, at {deed.hp} HP"
    return f"{who}: {deed.kind}"


def _medical(deed: d.Medical, who: str, names: Names) -> str:
    what = ailment(bout_key(deed.disease or "illness", deed.wound))
    secretly = "secretly " if getattr(deed, "secret", False) else ""
    match deed:
        case d.Exposed():
            source = f" by {name(deed.from_, names)}" if deed.from_ else ""
            edge = "".join(f", with {edge}" for edge in _edge(deed))
            return f"{who} is {secretly}exposed to {what}{source}{edge}"
        case d.Dosed():
            dose = f"a dose of {spaced(deed.using)}" if deed.using else "a dose"
            taking = f"{name(deed.by, names)} gives {who}" if deed.by else f"{who} takes"
            return f"{taking} {dose} for {what}" if deed.disease else f"{taking} {dose}"
        case d.Blessed():
            return f"{who} is blessed" + (f" by {name(deed.by, names)}" if deed.by else "")
        case d.Recuperating():
            return f"{who} {'stops recuperating' if deed.stop else 'begins to recuperate'}"
        case d.Treated():
            return f"{name(deed.by, names) if deed.by else 'A healer'} treats {who}'s {what}"
        case d.Recovering():
            return (
                f"{who} {'abandons the' if deed.stop else 'begins a'} Recovery Project for {what}"
            )
        case d.Postponed():
            return f"{who}'s next save against {what} is put off by {counted(deed.days, 'day')}"
        case d.InfectionRuled():
            return f"The GM {secretly}rules that {who} has {what}"
        case d.CureRuled():
            return f"The GM rules that {who} is cured of {what}"
        case d.StageRuled():
            return f"The GM rules that {theirs(who, what)} is at stage {deed.stage}"
        case d.Hid():
            return f"{theirs(who, what)} is hidden from the players"
        case d.Revealed():
            return f"{theirs(who, what)} is revealed to the players"
    return f"{who}: {deed.kind}"


def _sheet(deed: d.Added | d.SheetChanged) -> str:
    stats = [f"{capital(stat_name(stat))} {value}" for stat, value in deed.stats.items()]
    if isinstance(deed, d.SheetChanged):
        stats += [
            f"{capital(stat_name(stat))} {'down' if by < 0 else 'up'} by {abs(by)}"
            for stat, by in deed.adjust.items()
        ]
    return ", ".join(stats + [f"skill {skill}" for skill in deed.skill])


def _edge(deed: d.Boosted | d.Exposed) -> list[str]:
    return [edge for edge in EDGES if getattr(deed, edge)]
