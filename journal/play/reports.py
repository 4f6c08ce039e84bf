"""What a transaction did, as the API reports it."""

from journal.play.desk import Amended, Desk
from journal.play.tray import Missing
from journal.shapes import Due, Preview, Report, Scene
from journal.store.chain import Seal
from journal.text import counted, listed
from projections import preview as changes
from projections.wording import deeds, scenes
from projections.wording.outcomes import as_due


def report(desk: Desk, already_told: int, began_at: int, dry: bool) -> Report:
    """`began_at` is the last event before this command first tried."""
    state, tray = desk.state, desk.tray
    done = Report(
        entry=None if dry else desk.store.entry,
        day=state.day,
        phase="night" if state.night else "day",
        scenes=told(desk, already_told),
        notices=desk.telling.notices + _notices(desk, already_told, began_at),
    )
    if desk.telling.commitment:
        done["commitment"] = desk.telling.commitment
    if desk.telling.revealed:
        done["revealed"] = desk.telling.revealed
    if desk.telling.amended:
        done["preview"] = _preview(desk, desk.telling.amended)
    if dry:
        done["missing"] = as_dues(desk, tray.missing)
    elif desk.telling.seals:
        done["seal"] = str(Seal.of(state.day, desk.store.hash()))
    return done


def told(desk: Desk, already: int) -> list[Scene]:
    """The scenes not yet told, short of any that rests on a missing face."""
    skipped = max(0, already - (desk.telling.played - len(desk.telling.steps)))
    doubt = min(desk.tray.doubt.values(), default=None)
    return [
        scenes.scene(step, after, after.names | before.names)
        for step, before, after in list(desk.telling.steps)[skipped:]
        if doubt is None or (step.day, step.position) < doubt
    ]


def as_dues(desk: Desk, missing: list[Missing]) -> list[Due]:
    names = desk.state.names
    return [as_due(call, names) for call in {miss.call[:4]: miss.call for miss in missing}.values()]


def _notices(desk: Desk, already_told: int, began_at: int) -> list[str]:
    said = []
    if (untold := desk.telling.played - len(desk.telling.steps) - already_told) > 0:
        said.append(f"{counted(untold, 'earlier deed')} not shown: see `ague replay`.")
    names = desk.state.names
    reused = [
        f"{die.day}:{deeds.name(die.who, names)}:{die.roll}"
        for id, die in desk.tray.reused
        if id <= began_at
    ]
    if reused:
        more = [f"{len(reused) - 8} more"] * (len(reused) > 8)
        said.append(f"Reused the faces already recorded for {listed(reused[:8] + more)}.")
    return said + (desk.tray.faces.sheet.notices() if desk.tray.faces.sheet else [])


def _preview(desk: Desk, amended: Amended) -> Preview:
    pairs, doubt = amended.changed.values(), amended.doubt
    names = amended.before.names | amended.after.names
    return Preview(
        basis=desk.basis,
        corrections=amended.what,
        deaths=changes.deaths(pairs, doubt, names),
        changes=changes.changes(pairs, doubt, names),
        party=changes.shifts(amended.before, amended.after, doubt),
        uncertain=as_dues(desk, [missing for missing in amended.missing if missing.first]),
        engine=amended.by_engine,
        let_stand=amended.let_stand,
    )
