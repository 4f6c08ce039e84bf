"""The words that commands now accept, for menus."""

from journal.aggregates.character import Character
from journal.rules.care import save_names
from journal.rules.in_force import Rules
from journal.text import setting


def choices(rules: Rules, who: Character | None) -> dict[str, list[str]]:
    return {
        "where": [word for name, place in rules.places.items() for word in (name, *place.terrain)],
        "measures": list(rules.camp.measures),
        "disease": list(rules.diseases),
        "exposure": [trigger.name for trigger in rules.triggers["exposure"]],
        "held": list(dict.fromkeys(bout.disease for bout in who.bouts)) if who else [],
        "hidden": list(who.secrets) if who else [],
        "wound": [wound.label for wound in who.wounds] if who else [],
        "save": save_names(rules, who) if who else [],
        "stats": sorted(rules.stats()),
        "sheet": _sheet(rules),
        "needed": _needed(rules),
        "hexes": [hex for hex, _, _ in rules.hexes.values()],
        "options": [f"{key}={setting(value)}" for key, value in rules.options().items()],
    }


def _needed(rules: Rules) -> list[str]:
    """The stats without which a character could not make their own saves, or suffer a disease."""
    stats: set[str | None] = {action.stat for action in rules.actions()}
    stats |= {action.stat or "hp" for action in rules.actions() if action.do == "lose"}
    for disease in rules.diseases.values():
        stats |= {save.stat or disease.check.stat for save in disease.own_saves()}
        stats |= {"hp" for stage in disease.stages if stage.toll}
    if rules.draining:
        stats.add("level")
    return sorted(filter(None, stats))


def _sheet(rules: Rules) -> list[str]:
    """Every stat that these rules have a use for."""
    stages = [stage for disease in rules.diseases.values() for stage in disease.stages]
    used = {
        "hp": True,
        "pp": any(book.rest.die for book in rules.books),
        **dict.fromkeys(sorted(rules.stats()), True),
        "level": bool(rules.rest_die or rules.draining),
        "fatigue": any(book.rest.fatigue for book in rules.books),
        "dr": any("dr" in stage.effects for stage in stages),
    }
    return [stat for stat, is_used in used.items() if is_used]
