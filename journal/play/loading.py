"""The one place where the write side loads lazily: a command imports only the code that it runs."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any


@cache
def load(name: str) -> Callable[..., Any]:
    """The function `MODULE.FUNCTION` of this package."""
    module, _, function = name.partition(".")
    found: Callable[..., Any] = getattr(import_module(f"journal.play.{module}"), function)
    return found
