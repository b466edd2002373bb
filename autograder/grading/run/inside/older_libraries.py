"""Bring back what Colab's versions of the libraries allow, and newer ones have removed.

Only what tutorials on classification commonly use is here. The rest goes to a marker.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial, partialmethod, wraps
from io import StringIO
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
    pd.Series.ravel = pd.Series.to_numpy
    for table in pd.Series, pd.DataFrame:  # a category with no rows still got a group
        table.groupby = partialmethod(table.groupby, observed=False)
    pd.DataFrame.pivot_table = partialmethod(pd.DataFrame.pivot_table, observed=False)
    vars(pd).update(pivot_table=partial(pd.pivot_table, observed=False))
    vars(pd).update(read_json=_reading_text(pd.read_json), to_numeric=_ignoring(pd.to_numeric))
    _index_by_position(pd.Series)
    _allow_writing(pd.Series, pd.DataFrame)
    for model in LogisticRegression, LogisticRegressionCV:
        _allow_one_vs_rest(model)


def _reading_text(read: Callable[..., Any]) -> Callable[..., Any]:
    def read_text_too(source: Any, **options: Any) -> Any:
        is_text = isinstance(source, str) and source.lstrip().startswith(("[", "{"))
        return read(StringIO(source) if is_text else source, **options)

    return read_text_too


def _ignoring(convert: Callable[..., Any]) -> Callable[..., Any]:
    def convert_or_keep(values: Any, errors: str = "raise", **options: Any) -> Any:
        if errors != "ignore":
            return convert(values, errors=errors, **options)
        with suppress(ValueError, TypeError):
            return convert(values, **options)
        return values

    return convert_or_keep


def _index_by_position(series_type: type[Any]) -> None:
    """`counts[0]` was the first count, unless the labels were numbers."""
    by_label = series_type.__getitem__

    def get(series: Any, key: Any) -> Any:
        is_position = isinstance(key, int | np.integer) and series.index.inferred_type == "string"
        return series.iloc[key] if is_position else by_label(series, key)

    series_type.__getitem__ = get


def _allow_writing(*containers: type[Any]) -> None:
    """A table could be changed through its row, column or array, and its integers could widen."""
    from pandas._libs.internals import BlockValuesRefs
    from pandas.core.internals.blocks import Block
    from pandas.core.internals.managers import BlockManager

    def unshared(line: Any) -> None:
        line.blocks[0].refs = BlockValuesRefs(line.blocks[0])  # or a write would copy it first

    def writable(array: Any) -> None:
        with suppress(AttributeError, ValueError):
            array.flags.writeable = True

    widen = Block.coerce_to_target_dtype
    Block.coerce_to_target_dtype = lambda block, other, *_, **__: widen(block, other, False)
    BlockManager.iget = _followed_by(unshared, BlockManager.iget)
    BlockManager.fast_xs = _followed_by(unshared, BlockManager.fast_xs)
    for container in containers:
        container.to_numpy = _followed_by(writable, container.to_numpy)
        container.values = property(_followed_by(writable, container.values.fget))


def _followed_by(change: Callable[[Any], None], method: Callable[..., Any]) -> Callable[..., Any]:
    def changed(*arguments: Any, **options: Any) -> Any:
        result = method(*arguments, **options)
        change(result)
        return result

    return changed


def _allow_one_vs_rest(model: type[Any]) -> None:
    """`multi_class="ovr"` and the liblinear solver fitted a yes/no model for each class."""
    from scipy.special import expit
    from sklearn.utils.class_weight import compute_sample_weight

    make, fit, predict_proba = model.__init__, model.fit, model.predict_proba

    def is_one_vs_rest(self: Any, classes: Any) -> bool:
        return len(classes) > 2 and (self.solver == "liblinear" or self._multi_class == "ovr")

    @wraps(make)
    def make_as_before(self: Any, *arguments: Any, multi_class: str = "", **options: Any) -> None:
        make(self, *arguments, **options)
        self._multi_class = multi_class

    @wraps(fit)
    def fit_as_before(self: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        labels = np.ravel(y)
        classes = np.unique(labels)
        if not is_one_vs_rest(self, classes):
            return fit(self, X, y, sample_weight)
        weights = compute_sample_weight(self.class_weight, labels)
        weights *= 1 if sample_weight is None else np.asarray(sample_weight)
        parts = [
            fit(copy(self).set_params(class_weight=None), X, labels == label, weights)
            for label in classes
        ]
        vars(self).update(
            {name: value for name, value in vars(parts[0]).items() if name.endswith("_")},
            classes_=classes,
            coef_=np.vstack([part.coef_ for part in parts]),
            intercept_=np.hstack([part.intercept_ for part in parts]),
        )
        return self

    @wraps(predict_proba)
    def predict_proba_as_before(self: Any, X: Any) -> Any:
        if not is_one_vs_rest(self, getattr(self, "classes_", ())):
            return predict_proba(self, X)
        chances = expit(self.decision_function(X))
        return chances / chances.sum(axis=1, keepdims=True)

    model._multi_class = ""  # for models that were made before now
    model.__init__, model.fit = make_as_before, fit_as_before
    model.predict_proba = predict_proba_as_before
