"""The chain behind a character's state, in words."""

from journal.shapes import Fate, Scene
from journal.text import counted, percent, stopped
from projections.wording.audits import Document
from projections.wording.rolls import SECRET, TURNINGS


def of_fate(fate: Fate) -> Document:
    sections = {
        "The chain": [link_of(scene) for scene in fate["scenes"]],
        "Corrections that touched it": fate["corrections"],
        "How likely": _likelihood(fate),
    }
    if fate["standing"] in ("dead", "gone"):
        lead = f"{fate['character']} is {fate['standing']}."
    else:
        lead = f"Standing: {fate['standing']}."
    if fate["more"]:
        lead += " These are the main links of a longer chain."
    elif not fate["scenes"]:
        lead += " Nothing has befallen them."
    filled = {heading: items for heading, items in sections.items() if items}
    return Document(f"Why {fate['character']} stands so", lead, filled)


def link_of(scene: Scene) -> str:
    if scene["deed"] in TURNINGS:
        opening = [f"Day {scene['day']}, {scene['deed']}:"]
    else:
        opening = [f"Day {scene['day']}:", scene["text"]]
    lines = [stopped(line["text"]) for line in scene["lines"]]
    if scene.get("secret") or any(line.get("secret") for line in scene["lines"]):
        lines.append(SECRET)
    return " ".join(filter(None, [*opening, *lines]))


def _likelihood(fate: Fate) -> list[str]:
    chance = fate["chance"]
    if not chance:
        return []
    if chance == 1:
        return ["No save in the last illness could have gone otherwise."]
    rare = f", or 1 in {1 / chance:,.0f}" if 1e-12 < chance < 0.2 else ""
    return [
        f"The chance that the last illness's {counted(fate['saves'], 'save')} would pass and "
        f"fail just so was {percent(chance)}{rare}. Any long run is unlikely, a lucky one too."
    ]
