"""A confusion matrix as a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from lib.style import figure

LONGEST_NAME = 20


def matrix_figure(counts: np.ndarray, classes: Sequence[Any], title: str) -> tuple[Figure, str]:
    """The figure, and its alt text."""
    extra = max(len(classes) - 3, 0)
    fig, ax = figure(title, size=(5.6 + 0.3 * extra, 3.3 + 0.32 * extra))
    draw_matrix(ax, counts, classes)
    rows = "; ".join(f"{name}: {row}" for name, row in zip(classes, counts.tolist(), strict=True))
    return fig, f"{title}. A confusion matrix, with a row for each true class. {rows}."


def draw_matrix(ax: Axes, counts: np.ndarray, classes: Sequence[Any]) -> None:
    """Counts in squares, darker for more, with a frame round each right answer."""
    darkest = max(counts.max(), 1)
    crowded = len(classes) > 6
    ax.pcolormesh(*[np.arange(len(classes))] * 2, counts, cmap="Purples", vmin=0, vmax=darkest)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if count > 0.65 * darkest else "black"
        size = 7 if crowded else 12
        ax.text(column, row, f"{count:,.0f}", ha="center", va="center", color=colour, size=size)
    for k in range(len(classes)):
        ax.add_patch(Rectangle((k - 0.5, k - 0.5), 1, 1, fill=False, lw=1.5, clip_on=False))
    names = [_shortened(str(name)) for name in classes]
    slanted = len(names) * max(map(len, names)) > 45
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if slanted else {}
    # A label such as "$5 to $10" is text, not a formula.
    ax.set_xticks(range(len(names)), names, parse_math=False, **slant)
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set(xlabel="predicted class", ylabel="true class")
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(names) - 0.5, -0.5))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def _shortened(name: str) -> str:
    if not name.strip():
        return repr(name)
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
