"""What would distract from a lesson: data, the practice shop, plots and widgets."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that a lesson pays only for what it calls.
_MODULES = {
    "MultitaskClassifier": "lib.multitask",
    "guess": "lib.guessing",
    "keep_settings": "lib.settings",
    "needs": "lib.exercise_cells",
    "practice_shop": "lib.shop",
    "show": "lib.style",
    "verdict": "lib.judging",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module 'lib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
