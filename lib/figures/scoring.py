"""Lesson 01: labels, scores, probabilities and the loss."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib.figures.results import require_shape
from lib.play import menu, play, slider
from lib.style import CLASSES, COLOURS, GREY, INK, class_style, figure, show

SCORES = (2, 1, 0)  # the running customer's


def numbering_misleads() -> None:
    fig, (line, triangle) = figure(
        "Numbering puts home between the others; one-hot rows keep all three equally far apart",
        columns=2,
        size=(8.4, 3),
    )
    line.plot([0, 2], [0, 0], color=GREY, zorder=0)
    line.set(xlabel="class number", xticks=range(3), yticks=[], xlim=(-0.5, 2.5), ylim=(-0.3, 0.6))
    line.spines["left"].set_visible(False)
    corners = np.array([[0, 0], [0.5, 0.87], [1, 0]])
    triangle.fill(*corners.T, edgecolor=GREY, fill=False, zorder=0)
    triangle.set(xlim=(-0.6, 1.6), ylim=(-0.45, 1.35), aspect="equal")
    triangle.axis("off")
    rows = ("(1, 0, 0)", "(0, 1, 0)", "(0, 0, 1)")
    for k, (name, (x, y)) in enumerate(zip(CLASSES, corners, strict=True)):
        line.scatter(k, 0, s=130, **class_style(k))
        line.text(k, 0.07, name, ha="center")
        triangle.scatter(x, y, s=130, **class_style(k))
        triangle.text(x, y + (0.13 if y else -0.4), f"{name}\n{rows[k]}", ha="center")
    show(fig, "Numbered classes lie on a line. One-hot classes are the corners of a triangle.")


def exponential() -> None:
    fig, ax = figure("The exponential is always positive, and a higher score stays higher")
    scores = np.linspace(-3, 2.2)
    ax.plot(scores, np.exp(scores), color=INK)
    for k, score in enumerate(SCORES):
        ax.scatter(score, np.exp(score), s=70, zorder=3, **class_style(k))
        label = f"{CLASSES[k]}: {np.exp(score):.3g}"
        ax.text(score - 0.1, np.exp(score) + 0.25, label, ha="right")
    ax.set(xlabel="score", ylabel="exponential of the score", ylim=(0, 9))
    show(fig, "A curve that rises from just above zero, through 1, 2.72 and 7.39 at 0, 1 and 2.")


def shares(probabilities: Any) -> None:
    P = require_shape(probabilities, 4, 3)
    whole = np.allclose(P.sum(axis=1), 1, atol=0.005)
    fig, ax = figure(
        f"Each customer's probabilities {'add' if whole else 'should add'} up to 1", size=(8.4, 2.9)
    )
    customers = ["first (ours)", "second", "third", "fourth"]
    for k, name in enumerate(CLASSES):
        left = P[:, :k].sum(axis=1)
        bars = ax.barh(customers, P[:, k], left=left, color=COLOURS[k], edgecolor="white")
        ax.bar_label(bars, fmt="%.3f", label_type="center", color="black" if k else "white")
        ax.text(left[0] + P[0, k] / 2, -0.55, name, ha="center")
    ax.set(xlabel="probability", ylabel="customer", ylim=(3.6, -1))
    show(fig, "Four bars, one for each customer, divided among apparel, home and accessories.")


def loss_curve() -> None:
    fig, ax = figure("The less probability the true class gets, the faster the loss climbs")
    _draw_loss(ax, top=5)
    examples = {"sure and wrong": 0.02, "our customer": 0.245, "sure and right": 0.95}
    for name, p in examples.items():
        ax.scatter(p, -np.log(p), color=INK, zorder=3)
        label = f"{name}: {-np.log(p):.2f}"
        place, side = ((8, 6), "left") if p < 0.5 else ((20, 14), "right")
        ax.annotate(label, (p, -np.log(p)), place, textcoords="offset points", ha=side)
    ax.set_xlabel("probability given to the true class")
    show(
        fig, "The loss is 0 at probability 1, 1.41 at 0.245, and soars as the probability nears 0."
    )


def play_with_scores(softmax: Callable[..., Any], cross_entropy: Callable[..., Any]) -> None:
    def draw(true: str, **scores: float) -> Figure:
        k, row = CLASSES.index(true), list(scores.values())
        P = require_shape(softmax(np.array([row])), 1, 3)
        loss = float(require_shape(cross_entropy(P, np.eye(3)[[k]])))
        fig, (left, middle, right) = figure(
            f"The true class, {true}, gets probability {P[0, k]:.3f}, so the loss is {loss:.2f}",
            columns=3,
            size=(9, 3),
        )
        for ax, heights, form in ((left, row, "%g"), (middle, P[0], "%.3f")):
            ax.bar_label(ax.bar(CLASSES, heights, color=COLOURS[:3]), fmt=form)
        left.axhline(0, color=GREY, linewidth=0.8)
        left.set(ylabel="score", ylim=(-6.5, 6.5), yticks=[-5, 0, 5])
        middle.set(ylabel="probability", ylim=(0, 1.12), yticks=[0, 0.5, 1])
        _draw_loss(right, top=max(4, loss + 1) if np.isfinite(loss) else 4)
        right.scatter(P[0, k], loss, s=80, zorder=3, clip_on=False, **class_style(k))
        right.locator_params(nbins=3, integer=True)
        right.set(xlabel=f"probability of {true}", xticks=[0, 0.5, 1])
        return fig

    sliders = {
        name: slider(f"{name} score", score, -5, 5, 0.5)
        for name, score in zip(CLASSES, SCORES, strict=True)
    }
    alt = "Three scores as bars, their probabilities as bars, and the loss as a point on its curve."
    play(draw, alt, **sliders, true=menu("true class", "home", CLASSES))


def _draw_loss(ax: Axes, top: float) -> None:
    p = np.geomspace(1e-6, 1, 200)
    ax.plot(p, -np.log(p), color=INK)
    ax.axhline(np.log(3), color=GREY, linestyle="--")
    ax.text(1, np.log(3) + top / 50, f"blind guess: {np.log(3):.2f}", ha="right", va="bottom")
    ax.set(ylabel="loss", xlim=(0, 1), ylim=(0, top))
