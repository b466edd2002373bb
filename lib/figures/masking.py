"""Lesson 06: one regression per class, and the class that gets masked."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lib.figures.results import require_shape
from lib.play import option_slider, play
from lib.style import CLASSES, GREY, INK, class_style, figure, show


def lines(discounts: Sequence[int], scores: ArrayLike) -> None:
    """Each class's score against the number of discounts."""
    fig, ax = figure("The scores always add up to 1, but they don't stay between 0 and 1")
    ax.axhspan(0, 1, color=GREY, alpha=0.15, linewidth=0, label="where a probability\nmust lie")
    for k, column in enumerate(np.asarray(scores).T):
        ax.plot(discounts, column, label=CLASSES[k], **class_style(k))
    ax.set(xlabel="discounts used", ylabel="score", xticks=discounts)
    fig.legend(loc="outside right center", frameon=False)
    show(
        fig,
        "Three straight lines of score against discounts used. Apparel's climbs above 1, "
        "home's falls below 0, and the accessories line is flat at 0.25.",
    )


def masked(spend: np.ndarray, truth: Sequence[str], scores: ArrayLike) -> None:
    """Straight lines on three classes in a row."""
    show(
        _score_lines(spend, truth, np.asarray(scores), "Apparel's line is never on top"),
        "Scores against order value. The accessories line falls, the home line rises, and the "
        "apparel line is flat at one third, where they cross. No customer is predicted apparel.",
    )


def play_with_bend(
    spend: np.ndarray, truth: Sequence[str], scores_with_bend: Callable[[float], Any]
) -> None:
    """A slider for the order value at which the lines may bend."""

    def draw(bend: float) -> Figure:
        scores = require_shape(scores_with_bend(bend), len(spend), len(CLASSES))
        fig = _score_lines(spend, truth, scores, f"With a bend at {bend:g} dollars")
        fig.axes[0].axvline(bend, ymin=0.2, ymax=0.9, color=GREY, linestyle=":")
        return fig

    # Outside the customers' range a bend adds nothing new, and the fit has no single answer.
    play(
        draw,
        "Three score lines against order value, each with one bend, above the true and "
        "predicted classes. A bend near the middle lets apparel's line rise above the others.",
        bend=option_slider("bend at (dollars)", 50, range(12, 90, 2)),
    )


def squash(curve: Callable[[np.ndarray], np.ndarray]) -> None:
    """The S-shaped curve that turns a score into a number from 0 to 1."""
    scores = np.linspace(-6, 6, 121)
    fig, ax = figure("Expit squeezes every score between 0 and 1", size=(6, 2.6))
    ax.axhspan(0, 1, color=GREY, alpha=0.15, linewidth=0)
    ax.plot(scores, curve(scores), color=INK, linewidth=2)
    ax.set(xlabel="score", ylabel="expit of the score", yticks=[0, 0.5, 1], ylim=(-0.1, 1.1))
    show(fig, "An S-shaped curve: near 0 for low scores, 0.5 at a score of 0, then near 1.")


def _score_lines(spend: np.ndarray, truth: Sequence[str], scores: np.ndarray, lead: str) -> Figure:
    true = np.array([CLASSES.index(name) for name in truth])
    winners = scores.argmax(axis=1)
    apparel = true == 0
    found = np.count_nonzero(winners[apparel] == 0)
    fig, ax = figure(
        f"{lead}: {found} of {apparel.sum()} apparel customers are recognised", size=(7.5, 4.2)
    )
    for k, name in enumerate(CLASSES):
        ax.plot(spend, scores[:, k], label=name, markevery=[0, -1], linewidth=2, **class_style(k))
    _row_of_markers(ax, spend, true, -0.55)
    _row_of_markers(ax, spend, winners, -0.75)
    ax.axhline(-0.42, color=GREY, linewidth=0.8)
    ax.set_yticks([-0.75, -0.55, 0, 0.5, 1], ["predicted", "true", "0", "0.5", "1"])
    ax.set(xlabel="typical order value (dollars)", ylim=(-0.88, 1.55))
    ax.set_ylabel("score", y=0.57, labelpad=-20)
    ax.legend(loc="upper center", ncols=len(CLASSES), frameon=False)
    return fig


def _row_of_markers(ax: Axes, spend: np.ndarray, classes: np.ndarray, height: float) -> None:
    for k in range(len(CLASSES)):
        members = spend[classes == k]
        heights = np.full(len(members), height)
        ax.scatter(members, heights, s=36, edgecolors="white", linewidths=0.5, **class_style(k))
