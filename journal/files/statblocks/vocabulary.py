"""The words of a Pathfinder 2e stat block, as pieces of regular expressions."""

from journal.dice import notation


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


VALUED_CONDITION = _any_of(
    "clumsy doomed drained enfeebled frightened sickened slowed stunned stupefied wounded"
)
PLAIN_CONDITION = _any_of(
    "blinded concealed confused controlled dazzled deafened encumbered fascinated fatigued "
    "flat-footed fleeing grabbed immobilized invisible off-guard paralyzed petrified prone "
    "quickened restrained unconscious"
)
CONDITION = f"(?:{VALUED_CONDITION}|{PLAIN_CONDITION})"

# Not bleed, persistent or splash damage: none of those falls on entering a stage.
DAMAGE_TYPE = _any_of(
    "acid bludgeoning chaotic cold electricity evil fire force good lawful mental negative "
    "nonlethal piercing poison positive slashing sonic spirit untyped vitality void"
)
TRAIT = _any_of(
    "acid affliction air alchemical arcane cold common conjuration consumable contact curse death "
    "disease divine drug earth electricity emotion enchantment evil evocation fear fire fungus "
    "good holy illusion incapacitation ingested inhaled injury magical mental necromancy negative "
    "nonlethal occult olfactory plant poison polymorph positive primal rare sleep transmutation "
    "uncommon unholy unique virulent vitality void water"
)

DICE = r"(?:\d{0,3}d\d{1,4}(?: ?[+-] ?\d{1,4})?|\d{1,6})"
TIME = rf"{DICE}\+? ?(?:{'|'.join(notation.UNITS)})s?\b"

# A line of a web page or a note that is about the book or the item, and not about the affliction.
FURNITURE = (
    r"(?:; )?(?:(?:Sources?|Price|Usage|Bulk|Activate|Craft Requirements|Access|PFS|Tags"
    r"|Legacy Content|Rarity)\b|https?://|#\w|(?:Level|Item|Disease|Curse):? ?\d+\+?\.?$"
    r"|(?:Stages?|Description|Effects?|Details|Stat ?block|Stats|Symptoms|Overview|Notes?):?$"
    r"|Stages? Effects?\b)"
)
