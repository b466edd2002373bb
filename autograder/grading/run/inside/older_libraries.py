"""Bring back what Colab's versions of the libraries allow, and newer ones have removed.

Only what tutorials on classification commonly use is here. The rest goes to a marker.
"""

import inspect
from functools import wraps
from typing import Any

import numpy as np


def imitate() -> None:
    # Imported late, since an unconfined process would otherwise load them for every notebook.
    import pandas as pd
    from sklearn.linear_model import LogisticRegression, LogisticRegressionCV

    vars(np).update(in1d=np.isin, trapz=np.trapezoid)
    vars(pd).update(value_counts=lambda values, **how: pd.Series(values).value_counts(**how))
    pd.DataFrame.applymap = pd.DataFrame.map
    pd.options.future.infer_string = False  # so that a column of words has the dtype `object`
    _index_by_position(pd.Series)
    for model in LogisticRegression, LogisticRegressionCV:
        _accept_older_options(model)


def _index_by_position(series_type: type[Any]) -> None:
    """`counts[0]` was the first count, unless the labels were numbers."""
    by_label = series_type.__getitem__

    def get(series: Any, key: Any) -> Any:
        is_position = isinstance(key, int | np.integer) and series.index.inferred_type == "string"
        return series.iloc[key] if is_position else by_label(series, key)

    series_type.__getitem__ = get


def _accept_older_options(model: type[Any]) -> None:
    """Both asked for a way to fit several classes. There is now only softmax regression."""
    make = model.__init__
    usual_solver = inspect.signature(make).parameters["solver"].default

    @wraps(make)
    def make_as_before(self: Any, *arguments: Any, multi_class: str = "", **options: Any) -> None:
        make(self, *arguments, **options)
        if self.solver == "liblinear":
            self.solver = "saga" if self.penalty == "l1" else usual_solver

    model.__init__ = make_as_before
