"""The public Python API. The command line and the page reach a campaign through nothing else.

`Campaign` does everything. `Reader` only reads, and starts faster. Each loads on first use, so
that `ague status` does not pay for the rules.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from journal.errors import (
    Broken,
    Misused,
    NeedsConfirmation,
    NeedsFaces,
    Refused,
    Stale,
    UnknownTerrain,
)
from journal.shapes import Prompter

if TYPE_CHECKING:
    from journal.api.campaign import Campaign
    from journal.api.reading import Reader

_HOMES = {"Campaign": "campaign", "Reader": "reading"}

__all__ = [
    "Broken", "Campaign", "Misused", "NeedsConfirmation", "NeedsFaces", "Prompter", "Reader",
    "Refused", "Stale", "UnknownTerrain",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
