"""What each command is called on the screen, and where its button goes."""

from collections.abc import Iterable
from typing import NamedTuple

from journal.shapes import Card, Status
from journal.text import capital, spaced


class Wording(NamedTuple):
    button: str
    title: str
    group: str = "Other"


_HURT, _ILLNESS, _SHEET = "Hurt and care", "Illness", "Sheet and whereabouts"
_ROAD, _RULING, _GAME = "Road and camp", "Overrule the dice", "The game"
_WORDING = {
    "damage": Wording("Damage", "Someone is hurt", _HURT),
    "heal": Wording("Heal", "Restore lost HP", _HURT),
    "dress": Wording("Dress", "Bind up a hurt", _HURT),
    "wound": Wording("Lasting wound", "Record a lasting wound", _HURT),
    "mend": Wording("Wound has mended", "A wound has mended", _HURT),
    "rest": Wording("Rest", "Take a rest", _HURT),
    "boost": Wording("Help a save", "Help a coming save", _HURT),
    "expose": Wording("Expose to a disease", "Someone meets a disease", _ILLNESS),
    "dose": Wording("Dose", "Give a medicinal", _ILLNESS),
    "bless": Wording("Bless", "A blessing ends the bout", _ILLNESS),
    "treat": Wording("Treat", "A healer tends the sick", _ILLNESS),
    "recover": Wording("Recovery Project", "Start or stop a Recovery Project", _ILLNESS),
    "recuperate": Wording("Recuperate", "Start or stop a recuperation", _ILLNESS),
    "postpone": Wording("Put off a save", "Put off the next save", _ILLNESS),
    "hide": Wording("Make a bout secret", "Keep a bout from the players", _ILLNESS),
    "reveal": Wording("Reveal a secret", "Tell the players a secret", _ILLNESS),
    "add": Wording("Add a character", "A new character", _SHEET),
    "set": Wording("Edit the sheet", "Edit a character's sheet", _SHEET),
    "rename": Wording("Change the name", "Give a character a new name", _SHEET),
    "join": Wording("Rejoin", "Back with the party", _SHEET),
    "leave": Wording("Away from the game", "Someone is away from the game", _SHEET),
    "note": Wording("Note", "Write a note", _SHEET),
    "travel": Wording("Travel", "Where do they go?", _ROAD),
    "camp": Wording("Camp", "Precautions for tonight", _ROAD),
    "day": Wording("Several days", "Play several days at once", _ROAD),
    "wait": Wording("Let time pass", "Let some time pass", _ROAD),
    "dusk": Wording("Dusk", "Night falls", _ROAD),
    "dawn": Wording("Dawn", "Morning comes", _ROAD),
    "infect": Wording("Give a disease", "Rule that someone has a disease", _RULING),
    "cure": Wording("End a bout", "Rule that a bout is over", _RULING),
    "stage": Wording("Change the stage", "Rule that a bout is at another stage", _RULING),
    "kill": Wording("Rule a death", "Rule that someone dies", _RULING),
    "revive": Wording("Bring back to life", "Rule that someone lives again", _RULING),
    "session start": Wording("Start a session", "A session begins", _GAME),
    "session end": Wording("End the session", "The session ends", _GAME),
    "dice": Wording("Choose who rolls", "Who rolls the dice?", _GAME),
    "phrase": Wording("Add the players' phrase", "The players' phrase", _GAME),
    "rules set": Wording("House rules", "Choose the house rules", _GAME),
    "rules add": Wording("Add a rulebook", "Bring in a rulebook", _GAME),
    "rules update": Wording("Adopt the new edition", "Adopt the new edition of the rules", _GAME),
    "rules import": Wording("Paste stat blocks", "Bring in Pathfinder stat blocks", _GAME),
    "import party": Wording("Bring in a party", "A party from a spreadsheet", _GAME),
    "import map": Wording("Bring in a map", "A map from a file", _GAME),
    "hex": Wording("Add one hex", "Put a hex on the map", _GAME),
    "calendar set": Wording("Bring in a calendar", "Give the days their dates", _GAME),
    "undo": Wording("Undo", "Take back the last thing done"),
    "redo": Wording("Redo", "Bring back what was undone"),
    "retract": Wording("Take it out", "Take out a deed"),
    "fix-roll": Wording("Correct the face", "The face was typed wrongly"),
    "reroll": Wording("Roll it again", "Make a new attempt"),
    "insert-day": Wording("Put in a day", "A day was left out"),
    "remove-day": Wording("Take out a day", "A day was played by mistake"),
}
# A script could name any file on the server, and an amendment uses the old deed's own form.
WITHOUT_A_FORM = ("run", "amend")
# They are set flush right, so the commonest comes last and stays put.
_AT_HAND = ("revive", "join", "treat", "dose", "dress", "heal", "damage")
_NEED_MIASMA = ("travel", "camp", "hex", "import map")


def wording(command: str) -> Wording:
    plain = capital(spaced(command))
    return _WORDING.get(command, Wording(plain, plain))


def button(command: str) -> str:
    return wording(command).button


def at_hand(card: Card) -> list[str]:
    """The deeds that get a button on the card itself."""
    return [command for command in _AT_HAND if command in card["deeds"]]


def for_one(card: Card, status: Status) -> list[str]:
    can_camp = "travel" in card["deeds"] and status["phase"] == "day" and status["measures"]
    return [*card["deeds"], "camp"] if can_camp else card["deeds"]


def for_the_party(status: Status, has_miasma: bool) -> list[str]:
    session = "session end" if status["session"] else "session start"
    return _possible(["travel", "note", "rest", "day", "wait", "add", session], has_miasma)


def grouped(commands: Iterable[str], has_miasma: bool) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {
        group: [] for group in (_HURT, _ILLNESS, _ROAD, _SHEET, _RULING, _GAME)
    }
    for command in _possible(commands, has_miasma):
        groups.setdefault(wording(command).group, []).append(command)
    return {group: listed for group, listed in groups.items() if listed}


def _possible(commands: Iterable[str], has_miasma: bool) -> list[str]:
    return [command for command in commands if has_miasma or command not in _NEED_MIASMA]
