"""Rolls in words. These read the API's plain data, so they load nothing heavy."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from journal.roll_name import RollName
from journal.sentences import ByInterface, DayNumber, RollOf, joined, say
from journal.shapes import Bonus, Change, Due, Roll, Tone
from journal.text import percent, spaced, stat_name

SECRET = say("{}", ByInterface("[secret]"), secret=True)
"""It marks, for the GM, a line that is not to be read aloud. A page has its own tag for that."""
TURNINGS = ("dusk", "dawn")
_VERDICTS = {
    "success": "passes",
    "failure": "fails",
    "breakthrough": "breakthrough",
    "catastrophic": "catastrophic",
}
_LIKELY = {
    **dict.fromkeys(("success", "breakthrough"), "which looks like a pass"),
    **dict.fromkeys(("failure", "catastrophic"), "which looks like a failure"),
}
_CALLED = {
    "check": "Disease Check",
    "wound": "wound save",
    "morning": "Morning Save",
    "rest": "rest roll",
    "dying": "dying roll",
    "catch": "save against catching {}",
    "contact": "save against catching {} by contact",
    "course": "save against {}",
    "recuperate": "recuperation save against {}",
    "treat": "healer's check against {}",
    "onset": "roll for the onset of {}",
    "duration": "roll for the length of {}",
}


class EdgeSource(str):
    """The `source` of a bonus that comes of a second die. `edge` is advantage or disadvantage."""

    edge: str


def spoken(roll: str) -> str:
    """A roll's name as people say it: `course/mire-lung` is the `save against mire lung`."""
    purpose, bout, ordinal = RollName.parse(roll)
    disease, _, wound = bout.partition("/")
    ailment = f"{spaced(disease)} ({wound})" if wound else spaced(disease)
    if purpose in _CALLED:
        said = _CALLED[purpose].format(ailment)
    elif ailment:
        said = f"{stat_name(purpose)} roll for {ailment}"
    else:
        said = f"{spaced(purpose)} roll"
    return f"{said}, no. {ordinal}" if ordinal > 1 else said


def marked(text: str, row: Mapping[str, object]) -> str:
    """The text of a roll, a line, a scene or any other row that may be secret."""
    is_marked = row.get("secret") or row.get("secret_modifier")
    return joined(" ", [SECRET, text]) if is_marked else text


def slot(roll: Due) -> str:
    """`3:Mara:check`"""
    return say("{}", RollOf(roll["day"], roll["character"], RollName.parse(roll["roll"])))


def bonuses(modifiers: list[Bonus]) -> str:
    return " ".join(f"{bonus['value']:+} {spaced(bonus['source'])}" for bonus in modifiers)


def reckoning(roll: Roll) -> str:
    """`5 +1 Aspect +1 netting = 7 vs 8`"""
    if roll["target"] is None:
        return (
            f"{roll['die']} shows {roll['face']}" if roll["face"] else f"reported {roll['result']}"
        )
    if roll["face"] is None:
        return f"reported, vs {roll['target']}"
    face, added = _kept(roll, roll["face"]), _added(roll)
    if roll["under"]:
        return f"{face} vs {_against(roll)}"
    if added:
        return f"{face} {bonuses(added)} = {roll['total']} vs {roll['target']}"
    return f"{face} vs {roll['target']}"


def _kept(roll: Roll, first: int) -> str:
    """The face that counts, and why, if there were two."""
    for bonus in roll["modifiers"]:
        source, gain = bonus["source"], bonus["value"]
        if isinstance(source, EdgeSource):
            why = f"in place of {first}" if gain else "first die kept"
            return f"{first + gain} ({source.edge}, {why})"
    return str(first)


def _added(due: Due) -> list[Bonus]:
    """The modifiers that are added to the face that counts."""
    return [bonus for bonus in due["modifiers"] if not isinstance(bonus["source"], EdgeSource)]


def verdict(roll: Roll, *, mark_typed: bool = False) -> str:
    """`passes`, or `fails (natural, late)`."""
    word = _VERDICTS[roll["result"]] if roll["result"] and roll["target"] is not None else ""
    applies = {
        "typed": mark_typed and roll["origin"] in ("table", "reported"),
        "natural": roll["natural"],
        "late": roll["late"],
        "unused": not roll["used"],
    }
    flags = [flag for flag in applies if applies[flag]]
    return f"{word} ({', '.join(flags)})".strip() if flags else word


def told(roll: Roll, name: str = "", *, mark_typed: bool = False) -> str:
    """`check: 5 vs 8, fails`, under the name that a command takes unless another is given."""
    gap = " " if roll["target"] is None else ", "  # with no target, the verdict is only its flags
    sums = joined(gap, [reckoning(roll), verdict(roll, mark_typed=mark_typed)])
    return say("{}: {}", name or RollName.parse(roll["roll"]), sums)


def tone(roll: Roll) -> Tone:
    if roll["result"] is None or not roll["used"]:
        return "plain"
    return "good" if roll["result"] in ("success", "breakthrough") else "bad"


def asked(due: Due) -> str:
    """`d10 +1 Aspect vs 8`"""
    if due["target"] is None:
        return due["die"]
    edge = {1: "with advantage, a die at a time", -1: "with disadvantage, a die at a time"}
    against = [bonuses(due["modifiers"]), f"vs {due['target']}"]
    if due["under"]:
        against = [f"vs {_against(due)}"]
    return " ".join(filter(None, (due["die"], *against, edge.get(due.get("edge", 0)))))


def reason(due: Due, *, is_sure: bool = True) -> str:
    """How the roll before it went, and which of two dice it is. Nothing, for most rolls.

    A player who rolls ahead of the turn cannot be sure, since a hidden bout may count too.
    """
    before = due.get("after")
    if due.get("second_die"):
        first = f"The first showed {before['face']}." if before else ""
        return joined(" ", ["The second of two dice.", first])
    which = "The first of two dice." if due.get("edge") else ""
    if before is None:
        return which
    went = [
        str(before["face"] or ""),
        (_VERDICTS if is_sure else _LIKELY).get(before["result"] or "", ""),
    ]
    said = f"After the {spoken(before['roll'])}: {', '.join(filter(None, went))}."
    return joined(" ", [marked(said, before), which])


def prospect(due: Due) -> str:
    """`needs 7+, 40%`"""
    if due["chance"] is None:
        return ""
    return needed(due) if due["needs"] is None else f"{needed(due)}, {percent(due['chance'])}"


def needed(save: Due) -> str:
    """`needs 7+`"""
    if save["needs"] is None:
        return "cannot succeed"
    return f"needs {save['needs']}{' or less' if save['under'] else '+'}"


def condensed(changes: Iterable[Change]) -> Iterator[tuple[str, str, Tone]]:
    """A preview's lines with their days. A roll that goes unneeded day after day is told once."""
    for _, run in groupby(changes, key=lambda change: dict(change, day=None)):
        first, *others = run
        if others and first["kind"] == "unused":
            days = say("Days {}-{}", DayNumber(first["day"], ""), DayNumber(others[-1]["day"], ""))
            text = say("{} ({} times)", first["text"], len(others) + 1)
            yield days, marked(text, first), first["tone"]
        else:
            for change in (first, *others):
                day = say("{}", DayNumber(change["day"], "Day"))
                yield day, marked(change["text"], change), change["tone"]


def _against(due: Due) -> str:
    """The target of a roll-under, which has its modifiers in it already."""
    added = _added(due)
    return f"{due['target']} or less" + (f" ({bonuses(added)})" if added else "")
