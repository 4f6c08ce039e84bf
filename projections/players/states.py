"""The players' state at the start of a day, without going through all the days before it."""

from itertools import takewhile

from journal.aggregates.bout import Bout
from journal.aggregates.campaign import GameState
from journal.aggregates.character import Character
from projections.players.outcomes import BOOSTS
from projections.players.unseen import penalties
from projections.players.veils import Veil, Veils


def public_state(state: GameState, veils: Veils, day: int) -> GameState:
    """`state` is from just before that day's dawn.

    It loses every boost, so it is right only once that dawn has cleared them.
    """
    running = list(takewhile(lambda veil: veil.first_day < day, veils.since(day)))
    return state.having(
        *(
            _character(who, [veil for veil in running if veil.who == who.id], veils, day)
            for who in state.characters.values()
        )
    )


def _character(who: Character, running: list[Veil], veils: Veils, day: int) -> Character:
    hidden = [veil for veil in running if veil.bout and veil.last_day >= day]
    keys = {str(veil.bout) for veil in hidden}
    dying = who.dying
    if dying:
        dying = dying._replace(dies_on=None, bout=None if dying.bout in keys else dying.bout)
    survived = set(who.survived)
    if who.survived_unseen:
        known = (veil for veil in veils.revealed_recoveries(who.id) if veil.last_day < day)
        survived.update(str(veil.track) for veil in known)
    return who.unmarked(*BOOSTS)._replace(
        stats=who.stats | {stat: who.stats[stat] + n for stat, n in penalties(who, keys).items()},
        bouts=_known_bouts(who, running, keys),
        dying=dying,
        secrets=(),
        survived=tuple(sorted(survived)),
        survived_unseen=(),
        immune_unseen=(),
        immune=tuple(
            (disease, until)
            for disease, until in who.immune
            if not veils.hides_immunity(who.id, disease, until)
            and not any(veil.disease == disease for veil in hidden)
        ),
    )


def _known_bouts(who: Character, running: list[Veil], hidden: set[str]) -> tuple[Bout, ...]:
    """One that came to light began, for the players, on that day."""
    ages = {veil.bout: veil.unseen_days for veil in running}
    known = []
    for bout in who.bouts:
        if bout.key not in hidden:
            age = ages.get(bout.key, 0)
            known.append(bout._replace(secret=False, day_zero=bout.day_zero + age, unseen_days=age))
    return tuple(known)
