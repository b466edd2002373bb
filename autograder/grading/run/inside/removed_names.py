"""Aliases for names that Colab's versions of the libraries have, and newer ones have removed."""

import sys
from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any


def restore_removed_names() -> None:
    """Add the aliases to each library that has been imported since the last call."""
    for name in [name for name in _WAITING if name in sys.modules]:
        _WAITING.pop(name)(sys.modules[name])


def _in_numpy(np: ModuleType) -> None:
    vars(np).update(in1d=np.isin, trapz=np.trapezoid)


def _in_pandas(pd: ModuleType) -> None:
    vars(pd).update(value_counts=lambda values, **how: pd.Series(values).value_counts(**how))
    pd.DataFrame.applymap = pd.DataFrame.map
    pd.Series.ravel = pd.Series.to_numpy


def _in_linear_models(models: ModuleType) -> None:
    for model in models.LogisticRegression, models.LogisticRegressionCV:
        model.__init__ = _allowing_multinomial(model.__init__)


def _allowing_multinomial(make: Callable[..., None]) -> Callable[..., None]:
    """Two values of `multi_class` ask for what the model now always does. "ovr" still fails."""

    @wraps(make)
    def make_as_before(*arguments: Any, **options: Any) -> None:
        if options.get("multi_class") in ("auto", "multinomial"):
            del options["multi_class"]
        make(*arguments, **options)

    return make_as_before


_WAITING = {"numpy": _in_numpy, "pandas": _in_pandas, "sklearn.linear_model": _in_linear_models}
