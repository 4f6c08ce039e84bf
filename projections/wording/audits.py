"""A roll, a fate or an audit as a small document, for the terminal, Markdown or a page to set."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from journal.roll_name import RollName
from journal.sentences import (
    ByInterface,
    DayNumber,
    Part,
    Person,
    RollOf,
    Sentence,
    is_secret,
    joined,
    parts_of,
    people_in,
    say,
)
from journal.shapes import (
    Cause,
    DiceTest,
    Due,
    Explanation,
    Fairness,
    Fate,
    Judgement,
    Scene,
    Status,
    Suspicion,
)
from journal.text import capital, counted, listed, markdown, percent, spaced, stopped
from projections.wording import rolls
from projections.wording.rolls import TURNINGS

_ORIGINS = {
    "table": "rolled at the table and typed in",
    "reported": "reported as a result, with no face",
    "journal": "rolled by the journal",
    "sealed": "rolled with sealed dice",
}
_BASES = {"source": "Source text", "ruling": "Ague's ruling", "house": "House rule"}
FLIPPED = "That flipped the result."
# The gravest first. Whatever flipped a result goes under the first, and the rest by their kind.
_HEADINGS = {
    "flipped": "Results that changed after the roll",
    "hidden-roll": "Hidden, and then changed",
    "unsealed": "Rolled around the sealed dice",
    "late-modifier": "Recorded after the face was seen",
    "replaced-face": "Replaced faces",
    "reroll": "Rerolls",
    "overruling": "Overrulings",
    "free-boost": "Boosts that cost nothing",
    "correction": "Corrections",
    "typed-face": "Typed in while the journal had the dice",
    "unused-roll": "Unused rolls",
    "rule-change": "Rule changes",
    "undone": "Undone entries",
    "let-stand": "Mistakes let stand",
    "rename": "Changes of name",
    "note": "Notes, which accuse nobody",
}


class RollLink(RollOf):
    """A roll on a page, whose link leads to `address`. Several dice may have had its slot."""

    address: str

    def __str__(self) -> str:
        return self.address


class Item(Sentence):
    """A line of a document that has others beneath it."""

    beneath: list[str]


def _item(text: str, beneath: list[str]) -> Item:
    item = Item(text)
    item.parts, item.beneath = (text,), beneath
    return item


def lines_beneath(line: str) -> list[str]:
    return line.beneath if isinstance(line, Item) else []


class Document(NamedTuple):
    title: str
    lead: str
    sections: dict[str, list[str]]


def _document(title: str, lead: str, sections: dict[str, list[str]]) -> Document:
    """A document of those sections that have any lines."""
    return Document(title, lead, {heading: lines for heading, lines in sections.items() if lines})


def as_markdown(document: Document) -> str:
    """Bold and bullets only, which chat programs show too."""
    lines = [f"**{markdown(document.title)}**", "", markdown(document.lead)]
    for heading, items in document.sections.items():
        lines += ["", f"**{markdown(heading)}**"]
        for item in items:
            lines += [
                f"- {markdown(_with_rolls_spoken(item))}",
                *(f"  - {markdown(one)}" for one in lines_beneath(item)),
            ]
    return "\n".join(lines)


def _with_rolls_spoken(text: str) -> str:
    return with_parts(
        text, lambda part: rolls.spoken(str(part)) if type(part) is RollName else part
    )


def of_roll(roll: Explanation) -> Document:
    sections: dict[str, list[str]] = {
        "Why it is not in use": [roll["why_unused"]] if roll["why_unused"] else [],
        f"The {roll['die']}": _the_die(roll),
        "Modifiers": [_cause(cause) for cause in roll["causes"]],
        "Target": [],
        "Rules": [say("{}: {}", _BASES[rule["basis"]], rule["text"]) for rule in roll["rules"]],
    }
    if roll["target"] is not None:
        sections["Target"] = [say("{}. {}", roll["target"], roll["target_why"]), _needed(roll)]
    if roll["used"]:
        sections["What followed"] = roll["followed"] or ["Nothing changed."]
    if len(roll["judgements"]) > 1:
        sections["Judged"] = [_judged(each) for each in roll["judgements"]]
    lead = say(
        "{}.", joined(": " if roll["used"] else " ", [rolls.reckoning(roll), rolls.verdict(roll)])
    )
    title = say("{} on {}", whose_roll(roll), _day_of(roll))
    return _document(
        rolls.marked(title, {"secret": roll.get("secret")}), rolls.marked(lead, roll), sections
    )


def _day_of(roll: Explanation) -> Part:
    """An unused roll's is no link, since that day may have been undone."""
    if roll["day_taken_out"]:
        return f"a day that was taken out, after day {roll['day']}"
    return DayNumber(roll["day"]) if roll["used"] else f"day {roll['day']}"


def _the_die(roll: Explanation) -> list[str]:
    origin, when = capital(_ORIGINS[roll["origin"]]), _when(roll["recorded"], roll["entry"])
    lines = [f"{origin}, and recorded {when}."]
    if roll.get("by") == "player":
        lines.append("It came from the player's own page.")
    if roll["late"]:
        lines.append("It was rolled late, when a correction called for it.")
    if roll["sealed"]:
        lines.append(f"Its sealed text is {roll['sealed']}")
    for other in roll["other_faces"]:
        face = other["face"] or other["result"]
        also = f"Also on record for this slot: {face} ({other['origin']})."
        lines.append(rolls.marked(also, other))
    return lines


def _cause(cause: Cause) -> str:
    amount = f"{cause['value']:+} {spaced(cause['source'])}"
    said: list[str] = [say("{}: {}", amount, cause["text"])]
    if cause["day"]:
        deed = f", deed {cause['id']}" if cause["id"] else ""
        said.append(say("({}{})", DayNumber(cause["day"]), deed))
    if cause["late"]:
        said.append("Recorded after the face was seen.")
    return rolls.marked(joined(" ", said), cause)


def whose_roll(roll: Due) -> str:
    """`Mara's Disease Check`"""
    return say("{}'s {}", Person(roll["character"]), rolls.spoken(roll["roll"]))


def roll_link(roll: Due, address: str) -> str:
    """The roll's slot, which a page puts in words and links to that address."""
    return say("{}", ByInterface(rolls.slot(roll), _link(roll, address)), about=[roll["character"]])


def roll_of_a_lost_day(roll: Due, address: str) -> str:
    """It opens with the day, so that a page does not give the roll that day as its own."""
    name = ByInterface(whose_roll(roll), _link(roll, address))
    return say("{}, on a day that was taken out: {}", DayNumber(roll["day"], "After day"), name)


def roll_without_link(roll: Due) -> str:
    words = say("{} on day {}", whose_roll(roll), roll["day"])
    return say("{}", ByInterface(rolls.slot(roll), words), about=[roll["character"]])


def _link(roll: Due, address: str) -> str:
    link = RollLink(roll["day"], roll["character"], RollName.parse(roll["roll"]))
    link.address = address
    return say("{}", link)


def with_parts(text: str, replace: Callable[[Part], Part]) -> str:
    """The sentence, with what `replace` gives for each of its parts."""
    parts = joined("", map(replace, parts_of(text)))
    return say("{}", parts, secret=is_secret(text), about=people_in(text))


def with_live_links(text: str, today: int, names: Collection[str]) -> str:
    """The sentence, with no link to a day or a character that has been undone."""

    def is_gone(part: Part) -> bool:
        if isinstance(part, DayNumber):
            return part.number > today
        return isinstance(part, Person) and part not in names

    return with_parts(text, lambda part: str(part) if is_gone(part) else part)


def ranked(found: Iterable[Suspicion]) -> list[list[Suspicion]]:
    """The findings, the gravest first and then the newest. Each is a row, and any rolls beneath."""
    findings, changes = [], defaultdict(list)
    for one in sorted(found, key=lambda one: (bool(one["roll"]), not one["flipped"], one["day"])):
        if one["change"]:
            changes[one["change"]].append(one)
        else:
            findings.append([one])
    findings += changes.values()
    order = list(_HEADINGS)
    findings.sort(key=lambda rows: (rows[0]["change"] or 0, rows[0]["day"]), reverse=True)
    return sorted(findings, key=lambda rows: order.index(_rank(rows)))


def _rank(rows: list[Suspicion]) -> str:
    return "flipped" if any(row["flipped"] for row in rows) else rows[0]["kind"]


def of_suspicions(found: list[Suspicion], now: Status | None = None) -> Document:
    """A page says how things stand `now`, so that each of its links leads somewhere."""
    findings, sections = [], defaultdict[str, list[str]](list)
    for rows in ranked(found):
        # Rolls stand alone if their change lies outside the days that were asked for.
        findings += [[row] for row in rows] if rows[0]["roll"] else [rows]
    for rows in findings:
        first, *beneath = (_finding(row, now) for row in rows)
        sections[_HEADINGS[_rank(rows)]].append(_item(first, beneath))
    things = sum(rows[0]["kind"] != "note" for rows in findings)
    lead = f"{counted(things, 'thing')} that a player might ask about."
    clean = (
        "Nothing to ask about: no overruling, correction, undo, replaced face or change of rules."
    )
    return Document("Audit", lead if things else clean, dict(sections))


def _finding(one: Suspicion, now: Status | None) -> str:
    text = one["text"]
    if not one["roll"]:  # a roll's name has its day in it
        text = say("{}: {}", DayNumber(one["day"], "Day"), text)
    text = rolls.marked(text, one)
    if now is None:
        return text
    return with_live_links(text, now["day"], [card["name"] for card in now["characters"]])


def of_dice(found: Fairness) -> str:
    """The one answer to whether the dice are fair."""
    if found["verdict"] == "too few":
        return "There are too few rolls to tell whether the dice are fair."
    if found["verdict"] == "ordinary":
        return "The dice look fair: nothing here is more than chance would give."
    odd = [f"the {test['die']}" for test in found["dice"] if test["verdict"] == "unusual"]
    lucky = (one["character"] for one in found["luck"] if one["verdict"] == "unusual")
    what = listed([*dict.fromkeys(odd), *(say("{}'s luck", Person(name)) for name in lucky)])
    return say(
        "Something is unusual about {}. The test cannot say why: a worn die, a slip in copying, "
        "or notes that left out the dull rolls would each do it.",
        what,
    )


def by_die(found: Fairness) -> list[tuple[DiceTest, list[DiceTest]]]:
    """Each die, the most rolled first, with those of its tests by origin or character that ran."""
    whole = [test for test in found["dice"] if not (test["origin"] or test["character"])]
    parts = [test for test in found["dice"] if test not in whole and test["p"] is not None]
    whole.sort(key=lambda test: -test["rolls"])
    return [(test, [part for part in parts if part["die"] == test["die"]]) for test in whole]


def _needed(roll: Explanation) -> str:
    if roll["needs"] is None:
        return "No face could have passed."
    way = "less" if roll["under"] else "more"
    return f"A face of {roll['needs']} or {way} passes: a chance of {percent(roll['chance'] or 0)}."


def _judged(one: Judgement) -> str:
    sums = f", {one['total']} vs {one['target']}" if one["total"] is not None else ""
    why = f" Corrected because: {one['why']}" if one["why"] else ""
    outcome = f"face {one['face'] or 'unknown'}{sums}, {one['result'] or 'read'}"
    undone = " (undone)" if one["undone"] else ""
    return rolls.marked(f"{capital(_when(one['at'], one['entry']))}: {outcome}{undone}.{why}", one)


def _when(at: str, entry: int | None) -> str:
    date, _, time = at.partition("T")
    hour_and_minute, _, _ = time.rpartition(":")
    return f"on {date} at {hour_and_minute} UTC" + (f" (entry {entry})" if entry else "")


def of_fate(fate: Fate) -> Document:
    sections = {"The chain": [link_of(scene) for scene in fate["scenes"]], **sidelights(fate)}
    who, standing = Person(fate["character"]), fate["standing"]
    is_out_of_play = fate["condition"] in ("dead", "gone")
    lead = [say("{} is {}.", who, standing) if is_out_of_play else f"Standing: {standing}."]
    if fate["more"]:
        lead.append("These are the main links of a longer chain.")
    elif not fate["scenes"]:
        lead.append("Nothing has befallen them.")
    return _document(say("Why {} stands so", who), rolls.marked(joined(" ", lead), fate), sections)


def sidelights(fate: Fate) -> dict[str, list[str]]:
    """What there is to say beside the chain itself, by heading."""
    likelihood = [rolls.marked(line, fate) for line in _likelihood(fate)]
    return {"Corrections that touched it": fate["corrections"], "How likely": likelihood}


def link_of(scene: Scene) -> str:
    """A scene on one line, as a link of the chain."""
    day = DayNumber(scene["day"], "Day")
    lines = scene["lines"]
    said: list[str] = [say("{}:", day), scene["text"]]
    if scene["deed"] in TURNINGS:
        gives_its_time = lines and lines[0]["kind"] == "ticked"
        said = [] if gives_its_time else [say("{}, {}:", day, scene["deed"])]
    said += [line["text"] if line["kind"] == "ticked" else stopped(line["text"]) for line in lines]
    has_secret = scene.get("secret") or any(line.get("secret") for line in lines)
    return rolls.marked(joined(" ", said), {"secret": has_secret})


def _likelihood(fate: Fate) -> list[str]:
    chance = fate["chance"]
    if not chance:
        return []
    if chance == 1:
        return ["No save since they were last free of illness could have gone otherwise."]
    rare = f", or 1 in {1 / chance:,.0f}" if 1e-12 < chance < 0.2 else ""
    saves = counted(fate["saves"], "save")
    return [
        f"The chance that the {saves} since they were last free of illness would pass and fail "
        f"just so was {percent(chance)}{rare}. Any long run is unlikely, a lucky one too."
    ]
