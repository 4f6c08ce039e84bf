"""The words that commands now accept, for menus."""

from journal.aggregates.character import Character
from journal.rules.care import save_names
from journal.rules.in_force import Rules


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
        "options": [f"{key}={str(value).lower()}" for key, value in rules.options().items()],
    }
