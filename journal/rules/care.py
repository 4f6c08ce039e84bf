"""Hurt and its care: damage, wounds, healing, rest and boosts."""

from collections.abc import Iterable

from journal.aggregates.character import SEVERITIES, Character, Wound
from journal.dice import notation
from journal.errors import Impossible, suggest
from journal.events import deeds, outcomes
from journal.rules import bouts, party, passing
from journal.rules.in_force import Rules
from journal.rules.saves import roll_name
from journal.rules.turn import Turn, need
from journal.text import brief

# The two restrictions and the effect that the engine acts on. Others remind the GM.
MAGIC_ONLY, NO_PP, FATIGUE_RECOVERY = "magic-healing-only", "no-pp-recovery", "fatigue_recovery"


def damage(turn: Turn, deed: deeds.Damaged) -> None:
    turn.adjust(deed.who, "hp", -deed.amount)
    turn.emit(outcomes.Marked(party=(deed.who,), mark="damage"))


def heal(turn: Turn, deed: deeds.Healed) -> None:
    if MAGIC_ONLY in turn[deed.who].restrictions and not deed.magic:
        raise Impossible(
            f"{turn[deed.who].name} is too ill for anything but magic to heal.",
            "If it is magic, add --magic.",
        )
    turn.adjust(deed.who, "hp", deed.amount)


def dress(turn: Turn, deed: deeds.Dressed) -> None:
    who = turn[deed.who]
    if deed.by and "heal" not in turn[deed.by].skills:
        raise Impossible(
            f"{turn[deed.by].name} does not have the skill heal.",
            "Leave out --by to vouch for the healer yourself.",
        )
    wounds = [wound_of(who, deed.label)] if deed.label else who.wounds
    fresh = not deed.label and who.has_undressed_damage
    if not untreated(wounds) and not fresh:
        raise Impossible(
            f"{who.name} has nothing {'there ' if deed.label else ''}that needs dressing.",
            "Record the hurt first, with `ague damage` or `ague wound`.",
        )
    if fresh:
        turn.emit(outcomes.Marked(party=(who.id,), mark="dressed"))
    for label, depth, _ in untreated(wounds):
        turn.emit(outcomes.WoundChanged(who=who.id, label=label, depth=depth, treated=True))


def wound(turn: Turn, deed: deeds.Wounded) -> None:
    if not turn.rules.has_wounds:
        raise Impossible(
            "No rulebook in use has wounds.", "Use `ague damage`, or see `ague rules list`."
        )
    if turn[deed.who].wound(deed.label):
        raise Impossible(
            f"{turn[deed.who].name} has a wound called {brief(deed.label)} already.",
            "Give this one another label.",
        )
    depth = SEVERITIES.index(deed.severity)
    turn.emit(outcomes.WoundChanged(who=deed.who, label=deed.label, depth=depth, treated=False))


def mend(turn: Turn, deed: deeds.Mended) -> None:
    who = turn.before.characters[deed.who]
    wound = wound_of(who, deed.label)
    if who.is_infected(wound):
        raise Impossible(
            f"{who.name}'s {wound.label} is infected.", "It mends once the bout is over."
        )


def rest(turn: Turn, deed: deeds.Rested) -> None:
    if deed.who and turn[deed.who].has_rested:
        raise Impossible(f"{turn[deed.who].name} has rested today.", "There is one rest a day.")
    reached = party.reached(turn, tuple(deed.named()))
    resting = [who.id for who in reached if not who.has_rested]
    turn.emit(outcomes.Marked(party=tuple(resting), mark="rested"))
    for who in resting:
        _recuperate(turn, turn[who], deed.fatigue)
        for bout in turn[who].bouts:
            bouts.act(
                turn,
                who,
                bout.key,
                turn.rules.diseases[bout.disease].care.get("rest", ()),
                "recovery",
            )
        passing.observe(turn, who, "rest")


def boost(turn: Turn, deed: deeds.Boosted) -> None:
    who = turn[deed.who]
    known = {name.casefold(): name for name in save_names(turn.rules, who)}
    if (save := known.get(deed.save.casefold())) is None:
        raise Impossible(f"{brief(deed.save)} is not a save.", suggest(deed.save, known.values()))
    edge = deed.advantage - deed.disadvantage
    if not deed.amount and not edge:
        raise Impossible("That boost adds nothing.", "Give an amount, or --advantage.")
    if deed.pp:
        if not 0 < deed.amount <= need(who, "pp"):
            raise Impossible(
                f"{who.name} has {who.stats['pp']} PP and cannot spend {deed.amount}.",
                "Spend fewer, or leave out --pp.",
            )
        turn.adjust(who.id, "pp", -deed.amount)
    for mark, value in (("boost", deed.amount), ("edge", edge)):
        if value:
            turn.emit(outcomes.Marked(party=(who.id,), mark=mark, name=save, value=value))


def save_names(rules: Rules, who: Character) -> list[str]:
    names = [
        roll_name(save, key)
        for name, disease in rules.diseases.items()
        for key in ([f"{name}/{w.label}" for w in who.wounds] if disease.per_wound else [name])
        for save in (*disease.catch.values(), disease.course)
        if save
    ]
    return list(dict.fromkeys(names))


def untreated(wounds: Iterable[Wound]) -> list[Wound]:
    return [wound for wound in wounds if not wound.treated]


def wound_of(who: Character, label: str) -> Wound:
    if found := who.wound(label):
        return found
    hint = suggest(label, [wound.label for wound in who.wounds], "See `ague status`.")
    raise Impossible(f"{who.name} has no wound called {brief(label)}.", hint)


def _recuperate(turn: Turn, who: Character, fatigue: int) -> None:
    if die := turn.rules.rest_die:
        amount = turn.measure(who.id, "rest", notation.amount(die), None) + who.stats.get(
            "level", 1
        )
        for stat, barred_by in (("hp", MAGIC_ONLY), ("pp", NO_PP)):
            if stat in who.stats and barred_by not in who.restrictions:
                turn.adjust(who.id, stat, max(0, amount))
    if turn.rules.fatigue and "fatigue" in who.stats:
        turn.adjust(who.id, "fatigue", -max(0, fatigue + who.effects.get(FATIGUE_RECOVERY, 0)))
