"""Loads eventsourcing out of reach of the user's environment."""

import os

# As it loads, the library imports whatever this variable names.
_shell_setting = os.environ.pop("TZINFO_TOPIC", None)
from eventsourcing import application, persistence, utils  # noqa: E402

if _shell_setting is not None:
    os.environ["TZINFO_TOPIC"] = _shell_setting

__all__ = ["application", "persistence", "utils"]
