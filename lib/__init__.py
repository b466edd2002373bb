"""What would distract from a lesson: data, the practice shop, plots and widgets."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that a lesson pays only for what it calls.
_HOMES = {
    "MultitaskClassifier": "lib.multitask",
    "guess": "lib.guessing",
    "keep_settings": "lib.settings",
    "needs": "lib.unfinished",
    "practice_shop": "lib.shop",
    "show": "lib.style",
    "verdict": "lib.judging",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'lib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
