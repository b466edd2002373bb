"""Things that may have been done to a right result, apart from scaling it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.diagnosis.finding import Finding

_TRANSPOSED = Finding(
    "transposed",
    "rows and columns swapped",
    "Your result is transposed: what should be its rows are its columns.",
)
_FLATTENED = Finding(
    "flattened",
    "flattened",
    "Your entries are all in one flat list. Keep them in rows and columns.",
)
_SQUEEZED = Finding(
    "lost_axis",
    "loses an axis of length 1",
    "When there is just one row or one column, your result loses that axis. It should still be a "
    "table.",
)
_EXTRA_AXIS = Finding(
    "extra_axis",
    "an extra axis",
    "Your result has an extra axis of length 1: compare the two shapes. With it, later "
    "sums would silently go wrong.",
)
_COLLAPSED = Finding(
    "collapsed",
    "added up or averaged once too often",
    "Your result is the right one added up or averaged along an axis. Each of those entries "
    "should stay separate.",
)
_ONE_ROW = Finding(
    "one_row",
    "only one row",
    "Your result holds just the first or the last of the rows or items that it should hold.",
)
_ONE_SHORT = Finding(
    "one_short",
    "one short",
    "Your result is right, but for a piece missing from its start or its end.",
)
_REVERSED = Finding("reversed", "in reverse order", "Your result is in reverse order.")
_SCRAMBLED = Finding(
    "reshaped",
    "entries in the wrong places",
    "Your entries are right, but are read down the columns and laid out along the rows. `reshape` "
    "keeps the reading order: it doesn't swap rows and columns.",
)
_ABSOLUTE = Finding(
    "signs_dropped",
    "signs dropped",
    "Your numbers have the right sizes, but none is negative. The signs carry the direction.",
)
_RUNNING = Finding(
    "running_total",
    "a running total",
    "Each of your numbers includes all those before it, as a running total does.",
)
_COMPLEMENT = Finding(
    "one_minus", "one minus the right result", "Each of your numbers is 1 minus the right one."
)
TRUNCATED = Finding(
    "truncated",
    "decimals cut off",
    "Your numbers have lost their decimals. An array of integers cuts off whatever is stored in "
    "it, and so do `int` and `//`.",
)

TRANSFORMATIONS: list[tuple[Finding, Callable[[np.ndarray], Any]]] = [
    (_TRANSPOSED, np.transpose),
    (_FLATTENED, lambda a: a.ravel() if a.ndim > 1 else None),
    (_SQUEEZED, np.squeeze),
    (_SQUEEZED, lambda a: a[0] if len(a) == 1 else a),
    (_EXTRA_AXIS, lambda a: a[None]),
    (_EXTRA_AXIS, lambda a: a[..., None]),
    (_EXTRA_AXIS, lambda a: a[:, None]),
    (_EXTRA_AXIS, np.atleast_2d),
    (_COLLAPSED, np.sum),
    (_COLLAPSED, np.mean),
    (_COLLAPSED, lambda a: a.sum(axis=0)),
    (_COLLAPSED, lambda a: a.sum(axis=1)),
    (_COLLAPSED, lambda a: a.mean(axis=0)),
    (_COLLAPSED, lambda a: a.mean(axis=1)),
    (_ONE_ROW, lambda a: a[0]),
    (_ONE_ROW, lambda a: a[:1]),
    (_ONE_ROW, lambda a: a[-1]),
    (_ONE_ROW, lambda a: a[-1:]),
    (_ONE_SHORT, lambda a: a[1:] if len(a) > 1 else np.array([])),
    (_ONE_SHORT, lambda a: a[:-1] if len(a) > 1 else np.array([])),
    (_ONE_SHORT, lambda a: a[1:]),
    (_ONE_SHORT, lambda a: a[:-1]),
    (_ONE_SHORT, lambda a: a[:, 1:]),
    (_ONE_SHORT, lambda a: a[:, :-1]),
    (_REVERSED, lambda a: a[::-1]),
    (_REVERSED, lambda a: a[:, ::-1]),
    (_SCRAMBLED, lambda a: a.T.reshape(a.shape)),
    (_ABSOLUTE, np.abs),
    (_RUNNING, lambda a: a.cumsum().reshape(a.shape)),
    (_RUNNING, lambda a: a.cumsum(axis=0).reshape(a.shape)),
    (_COMPLEMENT, lambda a: 1 - a),
]
