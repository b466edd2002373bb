"""Things that may have been done to a right result, apart from scaling it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

# Each is an id, a label, a message, and the ways to turn a right result into the learner's.
TRANSFORMATIONS: list[tuple[str, str, str, list[Callable[[np.ndarray], Any]]]] = [
    (
        "transposed",
        "rows and columns swapped",
        "Your result is transposed: what should be its rows are its columns.",
        [np.transpose],
    ),
    (
        "flattened",
        "flattened",
        "Your entries are all in one flat list. Where should one row end and the next begin?",
        [lambda a: a.ravel() if a.ndim > 1 else None],
    ),
    (
        "lost_axis",
        "loses an axis of length 1",
        "With just one row or one column, your result is no longer a table.",
        [np.squeeze, lambda a: a[0] if len(a) == 1 else a],
    ),
    (
        "extra_axis",
        "an extra axis",
        "Your numbers are right, but their shape has an extra 1 in it. Where does that come from?",
        [lambda a: a[None], lambda a: a[..., None], lambda a: a[:, None], np.atleast_2d],
    ),
    (
        "collapsed",
        "added up or averaged once too often",
        "Your result is the right one added up or averaged. Which entries should stay separate?",
        [partial(total, axis=axis) for total in (np.sum, np.mean) for axis in (None, 0, 1)],
    ),
    (
        "one_row",
        "only the first or last item",
        "Your result holds just the first or the last of the rows or items that it should hold.",
        [lambda a: a[0], lambda a: a[:1], lambda a: a[-1], lambda a: a[-1:]],
    ),
    (
        "one_short",
        "one short",
        "Your result is right, but for a piece missing from its start or its end.",
        [lambda a: a[1:], lambda a: a[:-1], lambda a: a[:, 1:], lambda a: a[:, :-1]],
    ),
    (
        "reversed",
        "in reverse order",
        "Your result has the right rows or items, but the last comes first.",
        [lambda a: a[::-1]],
    ),
    (
        "columns_reversed",
        "columns in reverse order",
        "Each row has the right entries, but the last column comes first.",
        [lambda a: a[:, ::-1]],
    ),
]
