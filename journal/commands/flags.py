"""A flag stands alone. People who give it a value mean something else than they would get."""

from journal.errors import Misused

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def refuse_a_value(flag: str, following: str) -> None:
    """Or `note --secret false` would be a secret note that says "false"."""
    if following.lower() in TRUTHS:
        raise Misused(
            f"{flag} takes no value.",
            f'Give it alone, or leave it out. If "{following}" is a word of its own, put it first.',
        )
