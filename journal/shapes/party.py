"""The party, its rolls and its history."""

from typing import Any, Literal, NotRequired, TypedDict

Result = Literal["catastrophic", "failure", "success", "breakthrough"]
Origin = Literal["table", "reported", "journal", "sealed", "guess"]
Condition = Literal["dead", "gone", "dying", "ill", "well"]
EndedBy = Literal["save", "bless", "recovery", "ruling", "turned", "death", "left"]
DeedState = Literal["standing", "lapsed", "retracted"]
Tone = Literal["plain", "good", "bad", "grave"]
EnteredBy = Literal["gm", "player"]


class Bonus(TypedDict):
    source: str
    value: int


class RollBefore(TypedDict):
    """An amount has no `result`, and nor has a save that waits for its second die."""

    roll: str
    face: int | None
    result: Result | None
    secret: NotRequired[bool]


class Due(TypedDict):
    """A roll that has yet to be made. `needs` is the worst face that passes, if any does.

    On a card, `in_seconds` and `in_words` say how soon, if that is before the coming dusk or dawn.
    At night, `if_camp_kept` is the same save after the same camp tomorrow, if that would differ.
    Where it is asked for, `after` is the character's roll just before it, if there was one.
    With a `secret_modifier`, the players know of the roll, but not of one modifier's cause.
    """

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
    in_seconds: NotRequired[int]
    in_words: NotRequired[str]
    edge: NotRequired[int]
    second_die: NotRequired[bool]
    after: NotRequired[RollBefore]
    cover: NotRequired[bool]
    results: NotRequired[list[Result]]
    secret: NotRequired[bool]
    secret_modifier: NotRequired[bool]
    if_camp_kept: NotRequired["Due"]


class Roll(Due):
    id: int | None
    face: int | None
    origin: Origin
    used: bool
    late: bool
    total: int | None
    result: Result | None
    natural: bool
    by: NotRequired[EnteredBy]


class Spread(TypedDict):
    """A bout can pass by touch. Dusk `calls_for_saves`, or else the house rule `option` would.

    If `by_exposure`, the GM can record one touch with `expose`.
    """

    calls_for_saves: bool
    option: str | None
    by_exposure: bool


class Illness(TypedDict):
    """A bout that is past `incubating` may still be at stage 0."""

    disease: str
    wound: str | None
    stage: int
    incubating: bool
    spread: Spread | None
    days: int
    symptoms: str
    note: str
    outlook: list[str]
    worsens_on: int | None
    next_save: Due | None
    remedies: list[str]
    secret: bool
    may_surface: bool  # it is hidden, and a save against catching it could bring it to light


class Injury(TypedDict):
    label: str
    severity: str
    overkill: int
    treated: bool


class Leftover(TypedDict):
    """What a bout has left of an effect. The card's `effects` have it in already."""

    effect: str
    size: int
    disease: str
    secret: bool


class Card(TypedDict):
    """One character as they stand. `waiting` lists what will count toward a coming save.

    `deeds` are the commands that apply to them now, and `lacks` says if a save needs a stat.
    `changed` has each stat that a disease or a dose has moved, with its value as last set.
    `own_camp` has each measure that they take, or go without, whatever the party does.
    `risks_at_dusk` has every save against catching that the coming dusk will ask of them.
    It is `secret` if it takes in a hidden bout or immunity, or has the day on which they die.
    """

    name: str
    condition: Condition
    hp: int | None
    max_hp: int | None
    pp: int | None
    max_pp: int | None
    mp: int | None
    max_mp: int | None
    fatigue: int | None
    dr: int | None
    dies_on: int | None
    illnesses: list[Illness]
    effects: dict[str, int]
    restrictions: list[str]
    remnants: list[Leftover]
    wounds: list[Injury]
    stats: dict[str, int]
    changed: dict[str, int]
    skills: list[str]
    miasma: str
    place: str | None
    with_party: bool
    own_camp: dict[str, bool]
    gone_since: int | None
    waiting: list[str]
    next_save: Due | None
    cover_save: Due | None
    risks_at_dusk: list[Due]
    lacks: str | None
    dice: str
    deeds: list[str]
    secret: bool


class About(TypedDict):
    """`entry` is the last one's number. The players are not given it."""

    title: str
    entry: int | None
    first_day: int


class Date(TypedDict):
    """`weekday` is None for a day outside the week, and `day` for one that has no number."""

    year: int
    month: str
    day: int | None
    weekday: str | None
    text: str


class Pace(TypedDict):
    """Names. Whoever must be carried is in neither other list.

    It is `secret` if a hidden bout has a part in it.
    """

    slowed_by: list[str]
    no_heavy_load: list[str]
    carried: list[str]
    secret: NotRequired[bool]


class Status(TypedDict):
    """`camp` has anyone's measures for the coming dusk, and `party_camp` the party's own today.

    `new_editions` names the shipped rulebooks in use that have one, and `old_books` the GM's own
    that rest on an old edition.
    """

    day: int
    date: Date | None
    phase: Literal["day", "night"]
    time: str
    miasma: str
    place: str | None
    camp: list[str]
    party_camp: list[str]
    measures: list[str]
    session: int | None
    pace: Pace
    rules: list[str]
    new_editions: list[str]
    old_books: list[str]
    dice: str
    characters: list[Card]


class Line(TypedDict):
    """One thing that followed from a deed."""

    kind: str
    character: str | None
    text: str
    tone: Tone
    roll: NotRequired[Roll]
    secret: NotRequired[bool]


class Scene(TypedDict):
    """A deed and what followed from it."""

    id: int | None
    day: int
    deed: str
    text: str
    lines: list[Line]
    party: NotRequired[dict[str, str]]
    let_stand: NotRequired[bool]
    secret: NotRequired[bool]


class Happening(TypedDict):
    id: int | None
    day: int
    session: int | None
    kind: str
    character: str | None
    text: str
    tone: Tone
    secret: NotRequired[bool]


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
    secret: NotRequired[bool]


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
    secret: NotRequired[bool]


class BookShown(TypedDict):
    """A rulebook in words. Each disease is a list of lines.

    In a campaign, `house_rules` take the place of the `rulings` that they override.
    """

    name: str
    title: str
    credit: str
    places: dict[str, dict[str, Any]]
    camp: dict[str, int]
    camp_cap: int | None
    diseases: dict[str, list[str]]
    rulings: list[str]
    house_rules: NotRequired[list[str]]
    options: list[dict[str, Any]]
    notices: NotRequired[list[str]]


class Exported(TypedDict):
    """`content` is there when no output was named, and `messages` for Discord."""

    format: str
    files: list[str]
    secrets: bool
    content: NotRequired[str]
    messages: NotRequired[list[str]]
