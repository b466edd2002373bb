"""Lesson 02: gaps, slopes and one step downhill."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import softmax

from lib.figures.results import require_shape
from lib.play import menu, play, slider
from lib.style import CLASSES, COLOURS, GREY, INK, LEGEND_ABOVE, class_style, figure, show

FEATURES = ("orders", "discount")


def slope_of_one_weight(loss: Callable[[np.ndarray], float], W: np.ndarray) -> None:
    moves = np.linspace(-0.6, 1, 161)
    losses = np.array([loss(W + np.array([[0, move, 0], [0, 0, 0]])) for move in moves])
    steepness = np.polynomial.Polynomial.fit(moves, losses, 12).deriv()(0)
    fig, ax = figure("Where we stand, raising this weight takes the loss downhill")
    ax.plot(W[0, 1] + moves, losses, color=INK, label="her loss")
    ax.axline(
        (W[0, 1], loss(W)),
        slope=steepness,
        color=GREY,
        linestyle="--",
        label=f"a straight line with slope {steepness:.1f}",
    )
    ax.scatter(W[0, 1], loss(W), s=80, zorder=3, label="where we stand", **class_style(1))
    ax.set(xlabel="the weight for orders and home", ylabel="loss", ylim=(0, None))
    ax.legend(frameon=False)
    show(fig, "The loss falls as the weight grows. A dashed line touches the curve at our weight.")


def gaps(predicted: Sequence[float], true: Sequence[float]) -> None:
    fig, ax = figure("Apparel got too much probability, and home too little", size=(7.5, 3))
    _paired_bars(ax, {"true": true, "predicted": predicted})
    for k, (p, t) in enumerate(zip(predicted, true, strict=True)):
        ax.text(k, max(p, t) + 0.16, f"gap {p - t:+.3f}", ha="center", fontweight="bold")
    ax.set(xlabel="class", ylim=(0, 1.35))
    show(fig, "Predicted and true probabilities as pairs of bars, with each class's gap above.")


def slopes(gradient: Any) -> None:
    table = require_shape(gradient, 2, 3)
    j, k = np.unravel_index(np.abs(table).argmax(), table.shape)
    advice = "up" if table[j, k] < 0 else "down"
    fig, ax = figure(
        f"The steepest slope says that the weight for {FEATURES[j]} and {CLASSES[k]} "
        f"should go {advice}"
    )
    _slope_bars(ax, table)
    show(fig, "Six slopes as bars, grouped by feature. A bar below zero means: raise this weight.")


def agreement(by_formula: Any, by_nudging: Any) -> None:
    formula, nudging = (
        require_shape(by_formula, 2, 3).ravel(),
        require_shape(by_nudging, 2, 3).ravel(),
    )
    agree = np.allclose(formula, nudging, atol=0.002)
    fig, ax = figure(
        "The formula and the nudges agree on all six slopes"
        if agree
        else "The formula and the nudges disagree, so one of the two functions has a bug"
    )
    weights = [f"{feature}\n{name}" for feature in FEATURES for name in CLASSES]
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.scatter(weights, formula, s=200, facecolor="none", edgecolor=INK, label="gradient")
    ax.scatter(weights, nudging, s=60, marker="x", color=INK, label="numerical_gradient")
    ax.set(xlabel="weight", ylabel="slope")
    ax.margins(0.12)
    ax.legend(loc="lower right", labelspacing=1)
    show(fig, "Each weight's slope twice: a ring for the formula and a cross for the nudges.")


def play_with_one_step(
    gradient: Callable[..., Any], descend: Callable[..., Any], W: np.ndarray
) -> None:
    def draw(rate: float, orders: float, true: str) -> Figure:
        k, X = CLASSES.index(true), np.array([[orders, 1]])
        before = softmax(X @ W, axis=1)
        table = require_shape(gradient(X, before, np.eye(3)[[k]]), 2, 3)
        after = softmax(X @ require_shape(descend(W, table, rate), 2, 3), axis=1)
        old, new = np.log([1 / before[0, k], 1 / after[0, k]])
        fig, (left, right) = figure(
            f"One step takes her loss from {old:.2f} to {new:.2f}", columns=2, size=(9, 3.3)
        )
        _slope_bars(left, table)
        _paired_bars(right, {"before": before[0], "after": after[0]})
        right.set(xlabel="class", ylim=(0, 1.35))
        return fig

    play(
        draw,
        "The six slopes as bars, and each class's probability before and after the step.",
        rate=slider("learning rate", 0.1, 0, 0.4, 0.02),
        orders=slider("her orders", 3, 0, 6, 1),
        true=menu("true class", "home", CLASSES),
    )


def _slope_bars(ax: Axes, table: np.ndarray) -> None:
    for k, name in enumerate(CLASSES):
        places = np.arange(2) + (k - 1) * 0.28
        bars = ax.bar(places, table[:, k] + 0.0, 0.26, color=COLOURS[k], label=name)
        ax.bar_label(bars, fmt="%.3f", fontsize=9, padding=2)
    ax.axhline(0, color=GREY, linewidth=0.8)
    reach = int(np.nan_to_num(np.abs(table).max(), nan=1, posinf=1) * 1.2 + 1)
    ax.set(xlabel="feature", ylabel="slope", ylim=(-reach, reach), yticks=[-reach, 0, reach])
    ax.set_xticks(range(2), FEATURES)
    ax.legend(**LEGEND_ABOVE)


def _paired_bars(ax: Axes, pair: dict[str, Any]) -> None:
    """Two sets of probabilities side by side: the first hollow, the second filled."""
    for shift, (name, heights) in zip((-0.2, 0.2), pair.items(), strict=True):
        bars = ax.bar(
            np.arange(3) + shift,
            heights,
            0.37,
            color=COLOURS[:3] if shift > 0 else "white",
            edgecolor=COLOURS[:3],
            linewidth=1.5,
            label=name,
        )
        ax.bar_label(bars, fmt="%.3f", fontsize=9, padding=2)
    ax.set(ylabel="probability", yticks=[0, 0.5, 1])
    ax.set_xticks(range(3), CLASSES)
    ax.legend(**LEGEND_ABOVE)
