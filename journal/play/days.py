"""Commands that are short for several deeds: `day` and `wait`."""

import re
from collections.abc import Sequence

from journal.aggregates import clock
from journal.aggregates.steps import Step
from journal.dice import notation
from journal.errors import Refused
from journal.events import deeds, outcomes
from journal.events.base import Deed
from journal.play.desk import Desk
from journal.shapes import Progress
from journal.text import brief

MOST_DAYS = 10_000
DUSK, DAWN = deeds.DuskFell(), deeds.DawnBroke()


def play_days(desk: Desk, days: int, each_day: Sequence[Deed], progress: Progress | None) -> None:
    for done in range(1, days + 1):
        steps = [] if desk.state.night else [desk.play(deed) for deed in (*each_day, DUSK)]
        steps.append(desk.play(DAWN))
        if (
            desk.answers is not None
            and done < days
            and any(map(_alarming, steps))
            and not desk.carry_on()
        ):
            desk.telling.notices.append(f"Stopped after {done} of {days} days.")
            return
        if progress and done % 50 == 0:
            progress(done, days)


def pass_time(desk: Desk, seconds: int) -> None:
    """Dusks and dawns come as they fall, so a skip equals the same time in small steps."""
    until = desk.state.clock + seconds
    while clock.next_turn(desk.state.clock) <= until:
        desk.play(DAWN if desk.state.night else DUSK)
    if desk.state.clock < until:
        desk.play(deeds.Waited(seconds=until - desk.state.clock))


def check_days(days: int) -> None:
    if not 1 <= days <= MOST_DAYS:
        raise Refused(f"Cannot play {days:,} days at once.", f"Give 1 to {MOST_DAYS:,}.")


def seconds_in(text: str) -> int:
    """`8h`, `3 rounds` or `1 day 2 hours`."""
    hint = "Write it as in `wait 8h`, `wait 3 rounds` or `wait 1 day 2 hours`."
    try:
        parts = [
            notation.duration(part)
            for part in re.split(r"(?<=[a-zA-Z])(?<!\dd) *(?=\d)|(?<=d) +(?=\d)", text[:200])
        ]
    except ValueError:
        raise Refused(f"{brief(text)} is not a length of time.", hint) from None
    if any(part.amount.dice for part in parts):
        raise Refused("A wait has a fixed length, and is not rolled.", hint)
    seconds = sum(part.amount.plus * part.unit for part in parts)
    if not 0 < seconds <= MOST_DAYS * clock.DAY:
        raise Refused(f"Cannot wait {brief(text)}.", f"Give 1 second to {MOST_DAYS:,} days.")
    return seconds


def _alarming(step: Step) -> bool:
    return any(
        isinstance(event, outcomes.BeganDying)
        or (isinstance(event, outcomes.Staged) and 0 < event.was < event.stage)
        for event in step.outcomes
    )
