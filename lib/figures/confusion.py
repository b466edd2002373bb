"""Lesson 5's pictures: confusion matrices, recall and precision."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from lib.figures.matrix import draw_matrix, matrix_figure
from lib.figures.results import require_shape
from lib.play import menu, option_slider, play
from lib.style import CLASSES, GREY, INK, figure, show

BOOSTS = (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20)


def matrix(counts: np.ndarray, classes: Sequence[str], title: str) -> None:
    show(*matrix_figure(counts, classes, title))


def row_and_column(counts: np.ndarray, classes: Sequence[str], name: str) -> None:
    k, size = classes.index(name), len(classes)
    title = "Recall reads along a row, and precision reads down a column"
    fig, axes = figure(title, columns=2, size=(8.5, 3.3))
    readings = [
        ("recall", counts[k], Rectangle((-0.5, k - 0.5), size, 1)),
        ("precision", counts[:, k], Rectangle((k - 0.5, -0.5), 1, size)),
    ]
    for ax, (measure, line, frame) in zip(axes, readings, strict=True):
        draw_matrix(ax, counts, classes)
        frame.set(fill=False, edgecolor="#D55E00", linewidth=4, clip_on=False)
        ax.add_patch(frame)
        ax.set_title(f"{name}'s {measure}: {line[k]} out of {sum(line)}", size=11)
    show(fig, f"The matrix twice, with {name}'s row outlined and then with its column outlined.")


def recall_and_precision(recall: Any, precision: Any, classes: Sequence[str]) -> None:
    recall, precision = require_shape(recall, len(classes)), require_shape(precision, len(classes))
    missed, noisy = classes[recall.argmin()], classes[precision.argmin()]
    title = f"The model misses {missed} the most, and {noisy} gets the most false alarms"
    fig, ax = figure(title, size=(7.5, 3))
    _draw_bars(ax, recall, precision, classes)
    values = f"Recall is {recall.round(2)} and precision is {precision.round(2)}"
    show(fig, f"Bars for {', '.join(classes)}. {values}.")


def play_with_boost(
    model: Any,
    features: np.ndarray,
    true: Any,
    confusion_counts: Callable[..., Any],
    recall_per_class: Callable[..., Any],
    precision_per_class: Callable[..., Any],
) -> None:
    probabilities = model.predict_proba(features)

    def draw(boosted: str, boost: float) -> Figure:
        tilted = probabilities * np.where(model.classes_ == boosted, boost, 1)
        predicted = model.classes_[tilted.argmax(axis=1)]
        counts = require_shape(confusion_counts(np.array(true), predicted, list(CLASSES)), 3, 3)
        recall = require_shape(recall_per_class(counts.astype(int)), 3)
        precision = require_shape(precision_per_class(counts.astype(int)), 3)
        k = CLASSES.index(boosted)
        fig, (left, right) = figure(
            f"With a boost of {boost:g}, {boosted} has recall {recall[k]:.2f} "
            f"and precision {precision[k]:.2f}",
            columns=2,
            size=(9, 3.2),
        )
        draw_matrix(left, counts, CLASSES)
        _draw_bars(right, recall, precision, CLASSES)
        return fig

    play(
        draw,
        "The customer model's confusion matrix, beside bars of each class's recall and precision.",
        boosted=menu("department", "accessories", CLASSES),
        boost=option_slider("boost", 1, BOOSTS),
    )


def _draw_bars(ax: Axes, recall: np.ndarray, precision: np.ndarray, names: Sequence[str]) -> None:
    places = np.arange(len(names))
    found = ax.bar(places - 0.19, recall, 0.36, color=INK, label="recall")
    right = ax.bar(places + 0.19, precision, 0.36, color=GREY, hatch="//", label="precision")
    for bars in (found, right):
        ax.bar_label(bars, fmt="%.2f")
    ax.set_xticks(places, names)
    ax.set(xlabel="class", ylabel="share", ylim=(0, 1.35), yticks=[0, 0.5, 1])
    ax.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0)
