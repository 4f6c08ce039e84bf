"""What each field is called. One that is not listed here takes its name and help from its model."""

from typing import NamedTuple

from journal.commands.parser import Word
from journal.text import capital, spaced


class Label(NamedTuple):
    """A field's wording. A `help` of None leaves the model's. `blank` is a menu's empty choice."""

    text: str
    help: str | None = None
    blank: str = ""


_ANYWHERE = {
    "who": Label("Character", ""),
    "by": Label("Healer", "", "Someone outside the party"),
    "from_": Label("Caught from", "", "Nobody in the party"),
    "why": Label("Reason", "It goes on the record."),
    "disease": Label("Disease", "", "Whichever applies"),
    "wound": Label("Wound", "", "None"),
    "label": Label("Wound", ""),
    "stats": Label("Sheet", ""),
    "skill": Label("Skills", "With commas between them, such as heal, cleric."),
    "secret": Label("Secret"),
    "hp": Label("HP", ""),
    "pp": Label("PP spent", ""),
    "miasma": Label("Travel first to", "", "Stay where they are"),
    "camp": Label("The party's camp each night", "Anyone's own camp stays as it is."),
    "fatigue": Label("Fatigue lifted by a rest", ""),
    "file": Label("File", ""),
    "night": Label("It was after dusk", ""),
    "let_stand": Label("Let it stand", "Record the mistake, and leave the game as it was played."),
}
_IN_ONE_FORM = {
    ("add", "name"): Label("Name"),
    ("set", "skill"): Label("New skills", "With commas between them, such as heal, cleric."),
    ("set", "drop_skill"): Label("Their skills", "Tick any that they no longer have."),
    ("damage", "who"): Label("Who is hurt", ""),
    ("expose", "who"): Label("Who is exposed", ""),
    ("set", "short"): Label(
        "Short name", "What the chronicle calls them, once it has given their name."
    ),
    ("rename", "new"): Label("New name"),
    ("join", "who"): Label("Who comes back", ""),
    ("leave", "who"): Label("Who is away", ""),
    ("leave", "for_good"): Label(
        "For good", "Their bouts end. Otherwise time stands still for them until they rejoin."
    ),
    ("travel", "where"): Label("Where to", ""),
    ("travel", "who"): Label("Only these go", "Tick nobody, and the whole party travels."),
    ("travel", "place"): Label("Name of the place", ""),
    ("camp", "measures"): Label("They take", ""),
    ("camp", "without"): Label("They go without", ""),
    ("camp", "as_party"): Label("They do as the party does about", ""),
    ("camp", "who"): Label("Only for", "Tick nobody, and it is for the whole party."),
    ("rest", "who"): Label("Who rests", "", "The whole party"),
    ("day", "days"): Label("How many days", ""),
    ("day", "rest"): Label("They rest each night", ""),
    ("wait", "duration"): Label("How long", ""),
    ("damage", "amount"): Label("HP lost"),
    ("damage", "cause"): Label("What did it", "Such as a crocodile. The chronicle tells of it."),
    ("heal", "amount"): Label("HP restored"),
    ("heal", "magic"): Label("By magic", "Some illnesses allow no other healing."),
    ("dress", "label"): Label("Wound", "", "All that can be dressed"),
    ("wound", "label"): Label("Where is it", "A word or two, such as left arm."),
    ("boost", "save"): Label("Which save", ""),
    ("boost", "amount"): Label("Bonus", ""),
    ("boost", "pp"): Label("Paid for in PP", "One for each point of the bonus."),
    ("dose", "by"): Label("Given by", "", "Nobody in particular"),
    ("dose", "using"): Label(
        "Uses up one of", "From the giver's sheet, or else the patient's.", "Nothing"
    ),
    ("bless", "by"): Label("Cleric", "", "Someone outside the party"),
    ("bless", "pp"): Label("PP that it costs the cleric", "Only for one of the party."),
    ("bless", "mp"): Label("MP that it costs the cleric", "Only for one of the party."),
    ("recuperate", "stop"): Label("Break it off", ""),
    ("treat", "bonus"): Label("Bonus of an outside healer", ""),
    ("recover", "medicine"): Label("Medicine spent", "As much as the stage, and at least 1."),
    ("recover", "stop"): Label("Abandon the project", ""),
    ("postpone", "days"): Label("By how many days"),
    ("infect", "since"): Label(
        "Ill since day", "Leave it empty for today. For a time before day 1, give 0, -1 and so on."
    ),
    ("note", "text"): Label("Note"),
    ("note", "who"): Label("About", ""),
    ("dice", "source"): Label("From here on", ""),
    ("dice", "who"): Label("Only for", "Tick nobody, and it is for everyone."),
    ("phrase", "text"): Label(
        "Their phrase",
        "Check it before you record it. A phrase is final, and Undo does not take it back.",
    ),
    ("rules set", "options"): Label("House rules", ""),
    ("rules add", "rulebook"): Label("Rulebook", "", "One of my own, below"),
    ("rules import", "file"): Label("Stat blocks", ""),
    ("rules import", "as_"): Label("Another name", "Only if its own is taken, or it has none."),
    ("rules drop", "rulebook"): Label("Rulebook", ""),
    ("rules drop", "force"): Label("Even if it has been used", "The past stays as it is."),
    ("import party", "file"): Label(
        "Party", "A row for each character, under headings such as Name and HP."
    ),
    ("import map", "file"): Label("Map", ""),
    ("import map", "terrain"): Label("The Miasma of each unknown terrain", ""),
    ("calendar set", "calendar"): Label("Calendar", "", "One of my own, below"),
    ("calendar set", "today"): Label(
        "Today's date", "Day, month and year, such as 3 March 1123. A file may hold it already."
    ),
    ("hex", "hex"): Label("Hex number", "Its column and row, such as 0910."),
    ("hex", "where"): Label("Terrain", ""),
    ("hex", "name"): Label("Name of the place", ""),
    ("fix-roll", "face"): Label("The face that it really showed", ""),
    ("insert-day", "after"): Label("After day", ""),
    ("insert-day", "days"): Label("How many days", ""),
    ("insert-day", "miasma"): Label("Spent in", "", "Where they were"),
    ("remove-day", "day"): Label("From day", ""),
    ("remove-day", "days"): Label("How many days", ""),
}
# Where a command's own help speaks of the command line, or says no more than the title.
_INTRODUCTIONS = {
    "add": "Give the stats that these rules roll with. The rest can wait.",
    "set": "",
    "damage": "",
    "dose": "",
    "wound": "",
    "travel": "",
    "camp": "",
    "dusk": "Close the day, and make its saves.",
    "dice": "",
    "note": "The chronicle tells its story from these.",
    "hex": "",
    "join": "",
    "phrase": "Show the players the commitment first. Then type the words that they choose.",
    "insert-day": "Later days are renumbered, and keep their rolls.",
    "remove-day": "Its dawn, dusk, camps and rests go. Its other deeds fall in the night before.",
    "infect": "",
    "cure": "",
    "stage": "",
    "kill": "",
    "day": "Each has its camp, its dusk and its dawn.",
    "session start": "",
    "session end": "You get a seal for the players to keep. Sealed dice reveal their secret.",
    "leave": "For a player who cannot come. To split the party, use Travel.",
    "recuperate": "Days of unbroken rest, which end in a save.",
    "rules update": "It holds from here on. The days already played stay as they were.",
    "rules set": "They hold from here on.",
    "rules import": "Copy one or more diseases or poisons. You see what was understood first.",
    "import party": "You see who would join before anything is recorded.",
    "import map": "From Atlas, Text Mapper, or a sheet of hexes and their terrain.",
    "calendar set": "From Fantasy Calendar or Simple Calendar, or one that you wrote.",
}
CHOICES = {
    "journal": "Ague rolls",
    "table": "The table rolls, and I type the faces",
    "sealed": "Ague rolls sealed dice, which the players can check afterwards",
}


def label(kind: str, word: Word) -> Label:
    plain = Label(capital(spaced(word.name).strip()))
    found = _IN_ONE_FORM.get((kind, word.name)) or _ANYWHERE.get(word.name, plain)
    if found.help is None:
        return found._replace(help=word.help)
    return found


def introduction(kind: str, help: str, corrects: bool) -> str:
    if kind == "rules update" and corrects:
        return "Every day is decided again by it, with the same faces. You see what changes first."
    return _INTRODUCTIONS.get(kind, help.split("\n\n")[0])
