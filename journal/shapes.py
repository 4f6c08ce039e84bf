"""What the API returns. Each is plain data, and is exactly what `--json` prints."""

from collections.abc import Callable
from typing import Any, Literal, NotRequired, Protocol, TypedDict

Result = Literal["catastrophic", "failure", "success", "breakthrough"]
Origin = Literal["table", "reported", "journal", "sealed", "guess"]
Condition = Literal["dead", "gone", "dying", "ill", "well"]
EndedBy = Literal["save", "bless", "recovery", "ruling", "death", "left"]
DeedState = Literal["standing", "lapsed", "retracted"]
Tone = Literal["plain", "good", "bad", "grave"]
Modifier = tuple[str, int, str]


class Bonus(TypedDict):
    source: str
    value: int


class Due(TypedDict):
    """A roll that has yet to be made. `needs` is the worst face that passes, if any does."""

    day: int
    character: str
    roll: str
    die: str
    modifiers: list[Bonus]
    target: int | None
    under: bool
    needs: int | None
    chance: float | None
    when: NotRequired[str]
    edge: NotRequired[int]
    results: NotRequired[list[Result]]


class Roll(Due):
    id: int | None
    face: int | None
    origin: Origin
    used: bool
    late: bool
    total: int | None
    result: Result | None
    natural: bool


class Illness(TypedDict):
    disease: str
    wound: str | None
    stage: int
    days: int
    symptoms: str
    note: str
    outlook: list[str]
    worsens_on: int | None
    next_save: Due | None
    remedies: list[str]
    secret: bool


class Injury(TypedDict):
    label: str
    severity: str
    overkill: int
    treated: bool


class Card(TypedDict):
    """One character as they stand. `waiting` lists what will count toward a coming save.

    `deeds` are the commands that apply to them now, and `lacks` says if a save needs a stat.
    """

    name: str
    condition: Condition
    hp: int | None
    max_hp: int | None
    pp: int | None
    max_pp: int | None
    fatigue: int | None
    dr: int | None
    dies_on: int | None
    illnesses: list[Illness]
    effects: dict[str, int]
    restrictions: list[str]
    wounds: list[Injury]
    stats: dict[str, int]
    skills: list[str]
    miasma: str
    place: str | None
    with_party: bool
    waiting: list[str]
    next_save: Due | None
    lacks: str | None
    dice: str
    deeds: list[str]


class About(TypedDict):
    title: str
    entry: int
    first_day: int


class Status(TypedDict):
    day: int
    phase: Literal["day", "night"]
    time: str
    miasma: str
    place: str | None
    camp: list[str]
    measures: list[str]
    session: int | None
    rules: list[str]
    dice: str
    characters: list[Card]


class Line(TypedDict):
    """One thing that followed from a deed."""

    kind: str
    character: str | None
    text: str
    tone: Tone
    roll: NotRequired[Roll]


class Scene(TypedDict):
    """A deed and what followed from it."""

    id: int | None
    day: int
    deed: str
    text: str
    lines: list[Line]
    party: NotRequired[dict[str, str]]


class Happening(TypedDict):
    id: int | None
    day: int
    session: int | None
    kind: str
    character: str | None
    text: str
    tone: Tone


class BoutRow(TypedDict):
    """`stages` pairs each day on which the stage changed with the new stage."""

    character: str
    disease: str
    wound: str | None
    began: int
    ended: int | None
    peak_stage: int
    ended_by: EndedBy | None
    caught_from: str | None
    stages: list[list[int]]


class SessionRow(TypedDict):
    number: int
    title: str | None
    first_day: int
    last_day: int | None


class Logged(TypedDict):
    id: int | None
    entry: int | None
    day: int
    session: int | None
    kind: str
    character: str | None
    text: str
    state: str
    deed: NotRequired[str]
    command: NotRequired[str]
    reason: NotRequired[str]


class Change(TypedDict):
    day: int
    character: str | None
    kind: str
    text: str
    tone: Tone


class Shift(TypedDict):
    """A character today, before and after. `after` is None while it waits on a roll."""

    character: str
    before: str
    after: str | None


class Preview(TypedDict):
    """What a correction changes. `basis` is the entry that it was worked out from."""

    basis: int
    corrections: list[str]
    deaths: list[Change]
    changes: list[Change]
    party: list[Shift]
    uncertain: list[Due]
    engine: list[str]
    let_stand: bool


class Report(TypedDict):
    """What a writing command did. After a dry run, `entry` is None."""

    entry: int | None
    day: int
    phase: Literal["day", "night"]
    scenes: list[Scene]
    notices: list[str]
    preview: NotRequired[Preview]
    missing: NotRequired[list[Due]]
    seal: NotRequired[str]
    commitment: NotRequired[str]
    revealed: NotRequired[dict[str, str]]
    diseases: NotRequired[list[dict[str, Any]]]


class BookShown(TypedDict):
    """A rulebook in words. Each disease is a list of lines."""

    name: str
    title: str
    credit: str
    places: dict[str, dict[str, Any]]
    camp: dict[str, int]
    camp_cap: int | None
    diseases: dict[str, list[str]]
    rulings: list[str]
    options: list[dict[str, Any]]


class Cause(Bonus):
    """A modifier, and the deed or state behind it. `late` if that came after the face was seen."""

    id: int | None
    day: int | None
    text: str
    late: bool


class Basis(TypedDict):
    basis: Literal["source", "ruling", "house"]
    text: str


class Judgement(TypedDict):
    """One time that a slot was judged. `why` is the reason, if a correction did it."""

    entry: int | None
    at: str
    face: int | None
    total: int | None
    target: int | None
    result: Result | None
    why: str | None
    undone: bool


class Explanation(Roll):
    """All about one roll. `sealed` is the text that a sealed face was made from."""

    recorded: str
    entry: int | None
    causes: list[Cause]
    target_why: str
    rules: list[Basis]
    followed: list[str]
    judgements: list[Judgement]
    other_faces: list[Roll]
    sealed: str | None


class Fate(TypedDict):
    """`chance` is that of the `saves` of the latest illness all passing and failing as they did."""

    character: str
    standing: str
    scenes: list[Scene]
    corrections: list[str]
    saves: int
    chance: float | None


class Suspicion(TypedDict):
    kind: str
    id: int | None
    entry: int | None
    day: int
    character: str | None
    text: str
    flipped: bool


class DiceTest(TypedDict):
    """`adjusted_p` allows for the number of tests. With too few rolls there is no test."""

    die: str
    origin: str | None
    character: str | None
    rolls: int
    counts: list[int]
    chi_square: float | None
    p: float | None
    adjusted_p: float | None
    verdict: Literal["too few", "ordinary", "unusual"]


class Luck(TypedDict):
    character: str
    saves: int
    passed: int
    expected: float
    p: float | None
    adjusted_p: float | None
    verdict: Literal["too few", "ordinary", "unusual"]


class Fairness(TypedDict):
    tests_made: int
    dice: list[DiceTest]
    luck: list[Luck]


class Verdict(TypedDict):
    """`event` is the first bad one, where one can be named."""

    ok: bool
    events: int
    event: int | None
    problem: str | None
    hint: str | None
    notices: list[str]


class Chances(TypedDict):
    well: float
    ill: float
    dying: float
    dead: float
    mean_hp: float | None


class Worth(TypedDict):
    """The same road, with one more precaution."""

    measure: str
    falls_ill: float
    days_ill: float
    dead: float
    mean_hp: float | None


class Prospects(Chances):
    """`stages` is the chance of reaching each stage at some point on the road.

    `falls_ill` is that of a new bout, and `days_ill` the number of dawns to expect to end ill.
    """

    name: str
    condition: Condition
    falls_ill: float
    days_ill: float
    stages: dict[str, float]
    by_day: list[Chances]
    worth: list[Worth]


class Odds(TypedDict):
    days: int
    characters: list[Prospects]


class Exported(TypedDict):
    """`content` is there when no output was named."""

    format: str
    files: list[str]
    secrets: bool
    content: NotRequired[str]


Progress = Callable[[int, int], None]
"""Told how much of long work is done, and how much there is."""


class Prompter(Protocol):
    """Somebody to ask. The campaign's file is never locked while they think."""

    def tell(self, scenes: list[Scene]) -> None:
        """What has happened up to the question."""

    def face(self, due: Due, problem: str | None) -> str:
        """The face of a die. `problem` says what was wrong with the last answer."""

    def confirm(self, preview: Preview) -> bool:
        """Whether to make a correction."""

    def carry_on(self) -> bool:
        """Whether to go on with `day`, now that someone is worse."""
