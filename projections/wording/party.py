"""A character's card in words. These read the API's plain data, so they load nothing heavy."""

from collections.abc import Mapping

from journal.roll_name import RollName
from journal.sentences import DayNumber, Person, joined, say
from journal.shapes import BoutRow, Card, Due, Illness, Injury, Pace, Status
from journal.text import capital, counted, day_range, listed, percent, spaced, stat_name
from projections.wording import rolls

_RESTRICTIONS = {
    f"no-{pool}-recovery": f"no {pool.upper()} recovery" for pool in ("hp", "pp", "mp")
}
MAY_SURFACE = say("a failed save against catching it again will make it public", secret=True)
ENDINGS = {
    "save": "shaken off",
    "bless": "ended by a blessing",
    "recovery": "recovered from",
    "ruling": "ended by the GM",
    "turned": "turned to another disease",
    "death": "ended in death",
    "left": "closed on leaving",
}


def ailment(key: str) -> str:
    """`infected-wound/arm` as `infected wound (arm)`."""
    disease, _, wound = key.partition("/")
    return spaced(disease) + (f" ({wound})" if wound else "")


def theirs(who: str, key: str) -> str:
    """Someone's bout as a singular subject, even for a disease such as `rashes`."""
    disease, _, _ = key.partition("/")
    return say("{}'s {}{}", who, "bout of " if disease.endswith("s") else "", ailment(key))


def named(bout: Illness | BoutRow) -> str:
    return ailment(f"{bout['disease']}/{bout['wound'] or ''}")


def condition(card: Card) -> str:
    """A character in one word. Someone at 0 HP who is not dying is `down`."""
    is_down = card["condition"] in ("well", "ill") and card["hp"] == 0
    return "down" if is_down else card["condition"]


def is_secretly_ill(card: Card) -> bool:
    """Whether the players take them to be well."""
    return card["condition"] == "ill" and all(bout["secret"] for bout in card["illnesses"])


def staged(stage: int, incubating: bool = False) -> str:
    """Stage 0 alone does not tell that a bout is incubating: a passed save leaves it there."""
    return "incubating" if incubating else f"stage {stage}"


def illness(bout: Illness) -> str:
    return say("{}, {}", named(bout), progress(bout), secret=bout["secret"])


def progress(bout: Illness) -> str:
    """`stage 2, day 5 of the bout`"""
    age = f"day {bout['days']} of the bout" if bout["days"] else "caught today"
    return f"{staged(bout['stage'], bout['incubating'])}, {age}"


def spreading(card: Card, bout: Illness) -> str:
    """Whether a bout can pass to the others. Nothing, for one that cannot."""
    if not bout["spread"]:
        return ""
    if not card["with_party"]:
        return "It can spread by touch, but not to the party while they are apart."
    if bout["spread"]["calls_for_saves"]:
        return "It spreads by touch: each dusk, those in the party who could catch it make a save."
    return "It can spread by touch, and the GM says who touches."


def bout_summary(bout: BoutRow, today: int, dates: Mapping[int, str] | None = None) -> str:
    """A bout's name and its course."""
    course = bout_course(bout, today, dates)
    return say("{}, {}", named(bout), course, secret=bout.get("secret", False))


def bout_course(bout: BoutRow, today: int, dates: Mapping[int, str] | None = None) -> str:
    """When a bout ran, and how. `dates` has those of its first and last days, given a calendar."""
    began, ended = bout["began"], bout["ended"]
    worst = f"worst stage {bout['peak_stage']}" if bout["peak_stage"] else "never past stage 0"
    if ended is None or bout["ended_by"] is None:
        since = joined(", ", [dates[began] if dates else "", DayNumber(began)])
        return say("since {} ({}), {}", since, counted(today - began, "day"), worst)
    span = day_range(began, ended)
    if dates:
        span = say("{} to {} ({})", dates[began], dates[ended], span)
    return joined(", ", [span, ENDINGS[bout["ended_by"]], worst])


def burdens(effects: dict[str, int], restrictions: list[str]) -> list[str]:
    """Penalties, then restrictions."""
    return [burden(name, value) for name, value in effects.items() if name not in restrictions] + [
        _RESTRICTIONS.get(name, spaced(name)) for name in restrictions
    ]


def injury(wound: Injury) -> str:
    overkill = f", Overkill {wound['overkill']}" if wound["overkill"] else ""
    treated = "treated" if wound["treated"] else "untreated"
    return f"{wound['label']} ({wound['severity']}{overkill}, {treated})"


def pools(card: Card) -> list[str]:
    shown = [
        ("HP", card["hp"], card["max_hp"]),
        ("PP", card["pp"], card["max_pp"]),
        ("MP", card["mp"], card["max_mp"]),
        ("Fatigue", card["fatigue"], None),
        ("DR", card["dr"], None),
    ]
    return [
        f"{name} {now}" if most is None else f"{name} {now}/{most}"
        for name, now, most in shown
        if now is not None
    ]


def details(card: Card) -> list[str]:
    """All that hinders a character, apart from their bouts, a line each."""
    lines: list[str] = []
    if gone_since := card["gone_since"]:
        lines.append(say("gone since {}, and time stands still for them", DayNumber(gone_since)))
    effects = dict(card["effects"])
    if card["dr"] is not None:
        effects.pop("dr", None)  # the DR beside their HP has it in already
    hidden = [one for one in card["remnants"] if one["secret"]]
    if felt := ", ".join(burdens(effects, card["restrictions"])):
        is_hidden = any(bout["secret"] and not bout["incubating"] for bout in card["illnesses"])
        lines.append(say("{}", felt, secret=is_hidden or bool(hidden)))
    for one in hidden:
        left = burden(one["effect"], one["size"])
        lines.append(say("{} stems from {}", left, spaced(one["disease"]), secret=True))
    if changed := _changed(card):
        lines.append(", ".join(changed))
    if card["wounds"]:
        lines.append(f"wounds: {', '.join(map(injury, card['wounds']))}")
    if not card["with_party"] and card["condition"] not in ("dead", "gone"):
        lines.append(f"apart from the party, in {whereabouts(card['miasma'], card['place'])}")
    if card["own_camp"]:
        choices = card["own_camp"].items()
        said = (f"{'own' if takes else 'no'} {spaced(measure)}" for measure, takes in choices)
        lines.append(f"camp: {', '.join(said)}")
    if "damage" in card["waiting"]:
        lines.append(
            f"freshly hurt, {'dressed' if 'dressed' in card['waiting'] else 'not dressed'}"
        )
    return lines


def _changed(card: Card) -> list[str]:
    """Each stat that a disease or a dose has moved."""
    said = []
    for stat, was in card["changed"].items():
        now = card["stats"][stat]
        if stat == "dr":  # which is shown beside the HP
            continue
        if now != was:
            said.append(f"{stat_name(stat)} {now} (was {was})")
        elif stat != "max_hp":
            said.append(f"{stat_name(stat)} {now}")
    return said


def pace(hindered: Pace) -> str:
    """`Slowed by Mara and Odo; Odo can bear no heavy load; Hild must be carried.`"""
    said = []
    if slow := hindered["slowed_by"]:
        said.append(say("slowed by {}", listed(map(Person, slow))))
    if weak := hindered["no_heavy_load"]:
        said.append(say("{} can bear no heavy load", listed(map(Person, weak))))
    if carried := hindered["carried"]:
        said.append(say("{} must be carried", listed(map(Person, carried))))
    return say("{}.", capital(joined("; ", said))) if said else ""


def coming_saves(card: Card) -> list[Due]:
    """Any cover save, the next true save, the coming dusk's other risks, then each bout's."""
    of_bouts = (bout["next_save"] for bout in card["illnesses"])
    dues = filter(None, [card["cover_save"], card["next_save"], *card["risks_at_dusk"], *of_bouts])
    return list({(due["roll"], due.get("when")): due for due in dues}.values())


def next_save(due: Due) -> str:
    roll, cover = RollName.parse(due["roll"]), " (a cover save)" if due.get("cover") else ""
    likely = due.get("if_camp_kept", due)
    odds = f"{rolls.asked(likely)}, {rolls.prospect(likely)}{camp_proviso(due)}{cover}"
    return say("{} at {}: {}", roll, due["when"], odds)


def camp_proviso(due: Due) -> str:
    """What follows the odds of a save that is shown with tonight's camp kept."""
    if "if_camp_kept" not in due:
        return ""
    return f" if the camp is kept ({percent(due['chance'] or 0)} if not)"


def whereabouts(miasma: str, place: str | None) -> str:
    air = "no Miasma" if miasma == "none" else f"{spaced(miasma)} Miasma"
    return f"{place} ({air})" if place else air


def hour(status: Status) -> str:
    time = {"dawn": "", "dusk": ", night"}.get(status["time"], f", {status['time']}")
    return say("{}{}", DayNumber(status["day"], "Day"), time)


def burden(name: str, value: int) -> str:
    if name == "rolls":
        return f"{value:+} to all rolls"
    return f"{value} {stat_name(name)}" if value < 0 else f"{spaced(name)} {value}"
