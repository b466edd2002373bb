"""Checks and hints for the lessons, and the `course` command that grades them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.checks.tutor import check, hint, passes

__all__ = ["check", "hint", "passes"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `course --help` doesn't wait for NumPy.
    if name in __all__:
        return getattr(import_module("autograder.checks.tutor"), name)
    raise AttributeError(f"module 'autograder' has no attribute {name!r}")
