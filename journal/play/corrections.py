"""The corrections of deeds, dice and days: what each changes, and where in the order of play."""

from collections.abc import Iterator
from functools import partial

from journal.aggregates import clock
from journal.aggregates.campaign import GameState
from journal.aggregates.steps import (
    Step,
    fold_before,
    position_after,
    position_before,
    position_last,
    position_to_follow,
)
from journal.commands import parser
from journal.commands.base import NOT_BACKDATED, DeedCommand, Options, checked_reason
from journal.commands.past import Amend, FixRoll, InsertDay, RemoveDay, Reroll, Retract
from journal.commands.table import Overruling
from journal.commands.time import checked_days
from journal.dice.notation import read_face
from journal.dice.slots import BY_THE_PROGRAM, Call, Face, Slot
from journal.errors import Fix, Impossible, Misused, Refused
from journal.events import deeds
from journal.events.base import Deed
from journal.events.record import CorrectionKind
from journal.files import scripts
from journal.files.editions import has_new_edition
from journal.play.command_deeds import deeds_for, read_day
from journal.play.days import own_camps
from journal.play.faces import FaceResolver, with_face
from journal.play.file_deeds import new_editions, remark_on_old_books
from journal.play.redecide import DieSwap, Justification, NewDeed, NewFace, Renumbering, correct
from journal.play.unit_of_work import UnitOfWork, with_ids
from journal.rules.slot_allocator import slots_held
from journal.sentences import CommandName, DayNumber, OptionName, RollOf, say, terminal_only
from journal.store.index import NOW
from journal.store.lookup import FoundRoll, find_deed, find_roll

_GO_WITH_THEIR_DAY = (deeds.Turning, deeds.Camped, deeds.Rested)


def backdate(work: UnitOfWork, command: DeedCommand, options: Options) -> None:
    """Puts the command's deeds just before another, or last if there is none yet."""
    own_reason = command.why if isinstance(command, Overruling) else None
    why = _justification(work, "backdate", options.why or own_reason, options)
    anchor = _anchor(work, options)
    day, then = work.state.day, work.state
    if anchor:
        # Just before a dawn, it is still the night of the day before.
        is_dawn = isinstance(anchor.deed, deeds.DawnBroke) and anchor.state == "standing"
        day = anchor.day - 1 if is_dawn else anchor.day
        then = _state_before(work, day, anchor.position)
    position = partial(position_before, anchor.position) if anchor else position_last
    new = [NewDeed(deed, day, position) for deed in _deeds_for_the_past(work, command, then)]
    correct(work, why, then, add=new)


def amend(work: UnitOfWork, command: Amend, options: Options) -> None:
    """Puts other deeds in the place of one, with its dice."""
    why = _justification(work, "amend", command.why, options)
    replacement, faces = _replacement(command, why.why)
    old = _changeable(work, command.id)
    then = _state_before(work, old.day, old.position)
    work.faces.given.add(faces)
    that_day = work.store.index.placements(old.day, old.day, NOW)
    followed = position_to_follow(old.position, (placed.position for placed in that_day))
    new = []
    for deed in _deeds_for_the_past(work, replacement, then):
        if isinstance(deed, deeds.Added) and isinstance(old.deed, deeds.Added):
            deed = deed.model_copy(update={"who": old.deed.who})
        new.append(NewDeed(deed, old.day, partial(position_after, followed), slots_held(old)))
    correct(work, why, then, first=old, add=new, remove=[old.id])


def retract(work: UnitOfWork, command: Retract, options: Options) -> None:
    why = _justification(work, "retract", command.why, options)
    old = _changeable(work, command.id)
    correct(work, why, _state_before(work, old.day, old.position), first=old, remove=[old.id])


def fix_roll(work: UnitOfWork, command: FixRoll, options: Options) -> None:
    """Swaps a die that was typed in for one with the right face."""
    why = _justification(work, "fix-roll", command.why, options)
    found = find_roll(work.store, work.state, command.id)
    die, name = found.die, _name_of(found, work.state)
    if die.origin in BY_THE_PROGRAM and found.step:
        raise Refused(
            say("The journal rolled {}, so its face cannot have been mistyped.", name),
            say("If the table agrees on a new attempt, use {}.", CommandName("reroll")),
            fix=Fix("reroll", {"id": str(found.id)}),
        )

    def fixed(resolver: FaceResolver, call: Call, _: Slot) -> Face:
        face = read_face(command.face, call.die, call.bands, name)
        if face in (die.face, die.reported):
            hint = "Give the face that it should show."
            raise Refused(say("{} shows {} already.", name, face), hint, field="face")
        as_chosen = {
            "chosen": True,
            "secret": die.secret and call.secret,
            "entered_by": "gm",
            "kept": False,
            "chance": None,
            "would_give": None,
        }
        return resolver.record(with_face(die, face).model_copy(update=as_chosen), call)

    _swap_die(work, why, found, fixed)


def reroll(work: UnitOfWork, command: Reroll, options: Options) -> None:
    """Swaps a die for the next attempt in its slot."""
    why = _justification(work, "reroll", command.why, options)
    found = find_roll(work.store, work.state, command.id)

    def next_attempt(resolver: FaceResolver, call: Call, slot: Slot) -> Face:
        return resolver.find(call, slot, found.die.attempt + 1)

    _swap_die(work, why, found, next_attempt)


def insert_day(work: UnitOfWork, command: InsertDay, options: Options) -> None:
    why = _justification(work, "insert-day", command.why, options)
    after, today = read_day(work.state, command.after, "after"), work.state
    next_dawn = _turning_of(work, after + 1, deeds.DawnBroke) if after >= today.first_day else None
    if next_dawn is None:
        problem = say("No day can be put in after {}.", DayNumber(after))
        otherwise = say("To play on from today, use {}.", CommandName("day"))
        raise Refused(problem, _choose_a_day(today.first_day, today, otherwise), field="after")
    then = _state_before(work, after, next_dawn.position)
    new, day = [], after
    own = list(own_camps(then, work.store.rules_cache.rules(then))) if command.keep_own else []
    for deed in _new_days(command, _new_day_ids(work, then, checked_days(command.days)), then, own):
        if isinstance(deed, deeds.DawnBroke):
            day += 1
        new.append(NewDeed(deed, day, partial(position_before, next_dawn.position)))
    correct(work, why, then, add=new, renumbering=Renumbering(after, command.days))


def remove_day(work: UnitOfWork, command: RemoveDay, options: Options) -> None:
    why = _justification(work, "remove-day", command.why, options)
    first, today = read_day(work.state, command.day, "day"), work.state
    last = first + checked_days(command.days) - 1
    if not today.first_day < first <= last < today.day:
        problem = say("{} cannot be taken out.", DayNumber(first, "Day"))
        if last > first:
            problem = say(
                "{} to {} cannot be taken out.", DayNumber(first, "Days"), DayNumber(last, "")
            )
        otherwise = say("The first day stays. To take back today, use {}.", CommandName("undo"))
        raise Refused(problem, _choose_a_day(today.first_day + 1, today, otherwise), field="day")
    steps = [step for step in work.store.steps(first, last) if step.state != "retracted"]
    removed = [step.id for step in steps if isinstance(step.deed, _GO_WITH_THEIR_DAY)]
    dawn, renumbering = steps[0], Renumbering(first - 1, -command.days)
    then = _state_before(work, first, dawn.position)
    correct(work, why, then, first=dawn, remove=removed, renumbering=renumbering)


def update_from_start(work: UnitOfWork, options: Options) -> None:
    """Puts each new edition of a rulebook in the place of the deed that adopted the old."""
    why = _justification(work, "amend", "the rules have a new edition", options)
    old_books = {
        id: law.book
        for id, law in zip(work.state.laws, work.rules.laws, strict=True)
        if isinstance(law, deeds.RulesAdopted) and has_new_edition(law.book)
    }
    # A book that was updated once before has two deeds, and its first is the one to replace.
    firsts = sorted(
        {book["name"]: id for id, book in reversed(old_books.items())}.values(),
        key=work.state.laws.index,
    )
    old_steps = [find_deed(work.store, id) for id in firsts]
    new = [
        NewDeed(deed, old.day, partial(position_after, old.position))
        for old, deed in zip(old_steps, new_editions(old_books[id] for id in firsts), strict=True)
    ]
    first = old_steps[0]
    then = _state_before(work, first.day, first.position)
    correct(work, why, then, first=first, add=new, remove=old_books)
    remark_on_old_books(work)


def _justification(
    work: UnitOfWork, how: CorrectionKind, why: str | None, options: Options
) -> Justification:
    return Justification(how, checked_reason(work.reason_or_stand_in(why)), options.let_stand)


def _state_before(work: UnitOfWork, day: int, position: str) -> GameState:
    return fold_before(*work.store.since(day), position)


def _turning_of(work: UnitOfWork, day: int, turning: type[deeds.Turning]) -> Step | None:
    """That day's dawn or dusk, if it has come."""
    standing = (step for step in work.store.steps(day, day) if step.state == "standing")
    return next((step for step in standing if isinstance(step.deed, turning)), None)


def _deeds_for_the_past(work: UnitOfWork, command: DeedCommand, then: GameState) -> list[Deed]:
    """The command's deeds, with IDs in place of names, for where the state is `then`."""
    typed = deeds_for(work, command, then)
    if not typed:
        problem = say("On {}, that would change nothing.", DayNumber(then.day))
        raise Refused(problem, say("See {}.", CommandName("log")))
    if any(isinstance(deed, deeds.DiceChosen) and deed.source == "sealed" for deed in typed):
        raise Refused(
            "Sealed dice cannot be backdated.", "A commitment must come before its rolls."
        )
    try:
        return [with_ids(deed, then, work.store.rules_cache, work.state) for deed in typed]
    except Impossible as refusal:
        refusal.prefix(say("On {}: ", DayNumber(then.day)))
        raise


def _anchor(work: UnitOfWork, options: Options) -> Step | None:
    """The step that a backdated deed goes just before, or None if it goes last."""
    if options.before is not None:
        if options.on is not None or options.night:
            raise Misused(
                "That gives the deed two places.",
                terminal_only("Use --on DAY [--night], or --before ID."),
            )
        return _anchor_before(work, options.before)
    day = work.state.read_day(str(options.on))
    if day is not None:
        return _anchor_on(work, day, options.night)
    end = work.projections.session_end(str(options.on))
    return _anchor_before(work, end) if end else None


def _anchor_on(work: UnitOfWork, day: int, night: bool) -> Step | None:
    today = work.state
    if (day, night) > (today.day, today.night):
        when = say("The night of {}", DayNumber(day)) if night else DayNumber(day, "Day")
        raise Refused(
            say("{} has not come: it is {}.", when, DayNumber(today.day)),
            "A correction can only reach the past.",
            field="on",
        )
    if day < today.first_day:
        problem = say("The campaign begins on {}.", DayNumber(today.first_day))
        raise Refused(problem, "Choose that day or a later one.", field="on")
    if night:
        return _turning_of(work, day + 1, deeds.DawnBroke)
    return _turning_of(work, day, deeds.DuskFell)


def _anchor_before(work: UnitOfWork, id: int) -> Step:
    step = find_deed(work.store, id)
    if isinstance(step.deed, deeds.Began):
        raise Refused("Nothing comes before the campaign's beginning.", "Choose a later deed.")
    return step


def _replacement(command: Amend, why: str) -> tuple[DeedCommand, tuple[str, ...]]:
    """The command that takes a deed's place, and any faces that it gives."""
    lines = [words for _, words in scripts.commands(command.deed, "The deed")]
    kind, words = parser.named_by(lines[0] if len(lines) == 1 else [command.deed])
    typed = parser.split(kind, words)
    if "on" not in kind.takes:
        raise Refused(
            say("{} cannot take another deed's place.", kind.named()), "Give a single deed."
        )
    # An overruling that has no reason of its own takes the correction's.
    replacement, options = parser.read(kind, {"why": why, **typed})
    if options.backdates or options.night:
        raise Misused("That gives the deed two places.", NOT_BACKDATED)
    assert isinstance(replacement, DeedCommand)
    return replacement, options.roll


def _changeable(work: UnitOfWork, id: int) -> Step:
    """The deed with that ID, if it can be amended or retracted."""
    step = find_deed(work.store, id)
    if isinstance(step.deed, deeds.Began | deeds.Turning):
        raise Impossible(
            say(
                "Deed {} is {}, which cannot be amended or taken out.",
                id,
                CommandName(step.deed.kind, prefix=""),
            ),
            say(
                "For a whole day, use {} or {}.",
                CommandName("remove-day"),
                CommandName("insert-day"),
            ),
        )
    if step.state == "retracted":
        raise Refused(
            f"Deed {id} has been retracted already.",
            say("Backdate a new one with {}.", OptionName("before")),
        )
    return step


def _swap_die(work: UnitOfWork, why: Justification, found: FoundRoll, source: NewFace) -> None:
    step = found.step
    if step is None:
        problem = say("The roll {} is not in use.", _name_of(found, work.state))
        raise Refused(problem, say("See those that are with {}.", CommandName("rolls")))
    swap = DieSwap(found.id, found.die, found.day, source)
    correct(work, why, _state_before(work, step.day, step.position), first=step, swap=swap)


def _name_of(found: FoundRoll, today: GameState) -> str:
    """The roll's name for a refusal. It is secret if the roll is, or may have been hidden since."""
    roll, who = found.read or found.die, today.characters.get(found.die.who)
    is_secret = found.die.secret or bool(who and found.die.about in who.secrets)
    name = RollOf(found.day, who.name if who else roll.who, roll.roll)
    return say("{}", name, secret=is_secret)


def _new_days(
    command: InsertDay, new_ids: list[str], then: GameState, own: list[deeds.Camped]
) -> Iterator[Deed]:
    for day_id in new_ids:
        yield deeds.DawnBroke(day_id=day_id)
        if command.miasma is not None and day_id == new_ids[0]:
            yield deeds.Travelled(where=command.miasma)
        if command.camp:
            yield deeds.Camped(measures=command.camp)
        yield from own
        yield deeds.DuskFell()
    if command.miasma is not None:
        yield deeds.Travelled(where=then.where.miasma, place=then.where.place)


def _new_day_ids(work: UnitOfWork, then: GameState, count: int) -> list[str]:
    """Unused IDs for days that are put in after the day of `then`.

    Days put in after one played day lie together, so only they need be looked at.
    """
    played = clock.played_day(then.day_id)
    in_use: set[str] = set()
    for step in work.store.steps(work.store.day_number(str(played), work.state)):
        if isinstance(step.deed, deeds.DawnBroke) and step.state == "standing":
            day_id = step.deed.id_of_day(step.day)
            if clock.played_day(day_id) > played:
                break
            in_use.add(day_id)
    return clock.inserted_after(then.day_id, in_use, count)


def _choose_a_day(first: int, today: GameState, otherwise: str) -> str:
    """A hint that offers the days from `first` to yesterday, if there are any."""
    last = today.day - 1
    if first > last:
        return otherwise
    return say("Choose from {} to {}. {}", DayNumber(first), DayNumber(last), otherwise)
