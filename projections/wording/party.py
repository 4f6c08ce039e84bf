"""A character's card in words. These read the API's plain data, so they load nothing heavy."""

from collections.abc import Mapping

from journal.shapes import BoutRow, Card, Due, Illness, Injury, Pace, Status
from journal.text import capital, counted, listed, spaced, stat_name
from projections.wording import rolls

_RESTRICTIONS = {"no-pp-recovery": "no PP recovery", "no-hp-recovery": "no HP recovery"}
MAY_SURFACE = "a failed save against catching it again will make it public"
ENDINGS = {
    "save": "shaken off",
    "bless": "ended by a blessing",
    "recovery": "recovered from",
    "ruling": "ended by the GM",
    "death": "ended in death",
    "left": "closed on leaving",
}


def ailment(key: str) -> str:
    """`infected-wound/arm` as `infected wound (arm)`."""
    disease, _, wound = key.partition("/")
    return spaced(disease) + (f" ({wound})" if wound else "")


def theirs(who: str, what: str) -> str:
    """As a singular subject, even for a disease such as `rashes`."""
    disease = what.partition(" (")[0]
    return f"{who}'s bout of {what}" if disease.endswith("s") else f"{who}'s {what}"


def named(bout: Illness | BoutRow) -> str:
    return ailment(f"{bout['disease']}/{bout['wound'] or ''}")


def staged(stage: int) -> str:
    return f"stage {stage}" if stage else "incubating"


def illness(bout: Illness) -> str:
    age = f"day {bout['days']} of the bout" if bout["days"] else "caught today"
    hidden = " (hidden)" if bout["secret"] else ""
    return f"{named(bout)}, {staged(bout['stage'])}, {age}{hidden}"


def bout_summary(bout: BoutRow, today: int, dates: Mapping[int, str] | None = None) -> str:
    """`dates` has those of the bout's first and last days, if there is a calendar."""
    began, ended = bout["began"], bout["ended"]
    if ended is None or bout["ended_by"] is None:
        since = f"{dates[began]}, day {began}" if dates else f"day {began}"
        span = f"since {since} ({counted(today - began, 'day')})"
    else:
        span = f"days {began} to {ended}"
        if dates:
            span = f"{dates[began]} to {dates[ended]} ({span})"
        span += f", {ENDINGS[bout['ended_by']]}"
    worst = f"worst stage {bout['peak_stage']}" if bout["peak_stage"] else "never past incubation"
    return f"{named(bout)}, {span}, {worst}"


def burdens(effects: dict[str, int], restrictions: list[str]) -> list[str]:
    """Penalties, then restrictions."""
    return [_effect(name, value) for name, value in effects.items()] + [
        _RESTRICTIONS.get(name, spaced(name)) for name in restrictions
    ]


def injury(wound: Injury) -> str:
    overkill = f", Overkill {wound['overkill']}" if wound["overkill"] else ""
    treated = "treated" if wound["treated"] else "untreated"
    return f"{wound['label']} ({wound['severity']}{overkill}, {treated})"


def pools(card: Card) -> list[str]:
    shown = [("HP", card["hp"], card["max_hp"]), ("PP", card["pp"], card["max_pp"])]
    plain = [("Fatigue", card["fatigue"]), ("DR", card["dr"])]
    return [f"{name} {now}/{most}" for name, now, most in shown if now is not None] + [
        f"{name} {value}" for name, value in plain if value is not None
    ]


def details(card: Card) -> list[str]:
    """All that ails or hinders a character, a line each."""
    lines = []
    if card["gone_since"]:
        lines.append(f"gone since day {card['gone_since']}, and time stands still for them")
    for bout in card["illnesses"]:
        lines.append("; ".join([illness(bout), *bout["outlook"]]))
        if bout["secret"]:
            lines.append(MAY_SURFACE)
        lines += filter(None, (bout["symptoms"], bout["note"]))
    lines += filter(None, [", ".join(burdens(card["effects"], card["restrictions"]))])
    if changed := _changed(card):
        lines.append(", ".join(changed))
    if card["wounds"]:
        lines.append(f"wounds: {', '.join(map(injury, card['wounds']))}")
    if not card["with_party"] and card["condition"] not in ("dead", "gone"):
        lines.append(f"apart from the party, in {whereabouts(card['miasma'], card['place'])}")
    if "damage" in card["waiting"]:
        lines.append(
            f"freshly hurt, {'dressed' if 'dressed' in card['waiting'] else 'not dressed'}"
        )
    return lines


def _changed(card: Card) -> list[str]:
    said = []
    for stat, was in card["changed"].items():
        now = card["stats"][stat]
        if now != was:
            said.append(f"{stat_name(stat)} {now} (was {was})")
        elif stat != "max_hp":  # which is shown beside the HP
            said.append(f"{stat_name(stat)} {now}")
    return said


def pace(hindered: Pace) -> str:
    """`Slowed by Mara and Odo; Odo can bear no heavy load; Hild must be carried.`"""
    said = []
    if hindered["slowed_by"]:
        said.append(f"slowed by {listed(hindered['slowed_by'])}")
    if hindered["no_heavy_load"]:
        said.append(f"{listed(hindered['no_heavy_load'])} can bear no heavy load")
    if hindered["carried"]:
        said.append(f"{listed(hindered['carried'])} must be carried")
    return capital("; ".join(said)) + "." if said else ""


def coming_saves(card: Card) -> list[Due]:
    """Any cover save, the next true save, then each other bout's."""
    of_bouts = (bout["next_save"] for bout in card["illnesses"])
    dues = filter(None, [card["cover_save"], card["next_save"], *of_bouts])
    return list({(due["roll"], due.get("when")): due for due in dues}.values())


def next_saves(card: Card) -> list[tuple[str, bool]]:
    """Each coming save in words, and whether it is hopeless."""
    return [
        (
            f"{due['roll']} at {due.get('when')}: {rolls.asked(due)}, {rolls.prospect(due)}"
            + (" (a cover save)" if due.get("cover") else ""),
            due["needs"] is None,
        )
        for due in coming_saves(card)
    ]


def whereabouts(miasma: str, place: str | None) -> str:
    air = "no Miasma" if miasma == "none" else f"{spaced(miasma)} Miasma"
    return f"{place} ({air})" if place else air


def hour(status: Status) -> str:
    time = {"dawn": "", "dusk": ", night"}.get(status["time"], f", {status['time']}")
    return f"Day {status['day']}{time}"


def _effect(name: str, value: int) -> str:
    if name == "rolls":
        return f"{value:+} to all rolls"
    return f"{value} {stat_name(name)}" if value < 0 else f"{spaced(name)} {value}"
