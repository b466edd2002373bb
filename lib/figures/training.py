"""Lesson 03: loss curves and decision regions, drawn from the learner's `train`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from lib.figures.results import require_shape
from lib.play import option_slider, play
from lib.style import COLOURS, GREY, INK, LEGEND_ABOVE, class_style, figure, show

Train = Callable[[np.ndarray, np.ndarray, float, int], Any]
GRAPES = ("grape A", "grape B", "grape C")
BLIND = np.log(len(GRAPES))


def wines(measured: np.ndarray, labels: Sequence[str]) -> None:
    fig, ax = figure("Each grape has its own patch, but the patches overlap", size=(7.5, 3.8))
    for k, name in enumerate(GRAPES):
        ax.scatter(*measured[np.equal(labels, name)].T, s=24, label=name, **class_style(k))
    ax.set(xlabel="alcohol", ylabel="proline")
    ax.legend(frameon=False)
    show(fig, "178 wines. Grape A is high in proline, B low in alcohol, and C mingles with B.")


def loss_curve(losses: Any) -> None:
    curve = require_shape(losses, 100)
    fig, ax = figure(f"In {len(curve)} steps the loss goes from {curve[0]:.2f} to {curve[-1]:.2f}")
    _draw_curve(ax, curve)
    ax.legend(**LEGEND_ABOVE)
    show(fig, "The loss at each step, beside a dashed line for the blind guess's loss of 1.10.")


def regions_as_it_learns(train: Train, X: np.ndarray, Y: np.ndarray) -> None:
    fig, axes = figure(
        "The borders are straight lines, and each step moves them", 3, (9, 3.5), sharey=True
    )
    for ax, steps in zip(axes, (1, 10, 100), strict=True):
        _draw_regions(ax, _trained(train, X, Y, 1, steps)[0], X, Y)
        ax.set_title(f"after step {steps}", fontsize=10)
        ax.label_outer()
    _name_grapes(axes[0])
    show(fig, "The wines over three shaded decision regions, after 1, 10 and 100 steps.")


def compare_rates(train: Train, X: np.ndarray, Y: np.ndarray, rates: Sequence[float]) -> None:
    curves = [_trained(train, X, Y, rate, 100)[1] for rate in rates]
    names = [np.format_float_positional(rate, trim="-") for rate in rates]
    best = int(np.argmin([curve[-1] for curve in curves]))
    fig, axes = figure(
        f"The best of these learning rates is {names[best]}, "
        f"which ends at a loss of {curves[best][-1]:.2f}",
        len(rates),
        (9, 3.2),
        sharey=True,
        squeeze=False,
    )
    for ax, name, curve in zip(axes.flat, names, curves, strict=True):
        _draw_curve(ax, curve, top=_axis_top(np.concatenate(curves)))
        ax.set_title(f"learning rate {name}", fontsize=10)
        ax.label_outer()
    fig.legend(*ax.get_legend_handles_labels(), loc="outside lower right", frameon=False)
    endings = (f"{name} ends at {curve[-1]:.2f}" for name, curve in zip(names, curves, strict=True))
    show(fig, f"A loss curve for each learning rate: {', '.join(endings)}.")


def agreement(yours: Any, theirs: np.ndarray) -> None:
    mine = require_shape(yours, *theirs.shape)
    fig, ax = figure(
        f"Your probabilities differ from scikit-learn's by at most {abs(mine - theirs).max():.6f}"
    )
    ax.plot([0, 1], [0, 1], color=GREY, linestyle="--", zorder=0, label="perfect agreement")
    for k, name in enumerate(GRAPES):
        ax.scatter(theirs[:, k], mine[:, k], s=16, label=name, **class_style(k))
    ax.set(xlabel="scikit-learn's probability", ylabel="your probability")
    ax.legend(frameon=False)
    show(fig, "Your probabilities against scikit-learn's. Those that agree lie on the diagonal.")


def play_with_training(train: Train, X: np.ndarray, Y: np.ndarray) -> None:
    def draw(rate: float, steps: int) -> Figure:
        W, curve = _trained(train, X, Y, rate, steps)
        fig, (left, right) = figure(
            f"At learning rate {rate:g}, the loss at step {steps} is {curve[-1]:.2f}", 2, (9, 3.5)
        )
        _draw_curve(left, curve)
        left.legend(**LEGEND_ABOVE)
        _draw_regions(right, W, X, Y)
        _name_grapes(right)
        return fig

    play(
        draw,
        "The loss curve, and the wines over the decision regions that training ends with.",
        rate=option_slider("learning rate", 1, [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]),
        steps=option_slider("steps", 100, [1, 2, 3, 5, 10, 25, 50, 75, 100, 200, 300]),
    )


def _trained(
    train: Train, X: np.ndarray, Y: np.ndarray, rate: float, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    match train(X, Y, rate, steps):
        case (W, losses):
            return require_shape(W, X.shape[1], Y.shape[1]), require_shape(losses, steps)
    raise ValueError("`train` should return two things, W and losses.")


def _axis_top(losses: np.ndarray) -> float:
    return 1.15 * float(losses.max(where=np.isfinite(losses), initial=BLIND))


def _draw_curve(ax: Axes, curve: np.ndarray, top: float | None = None) -> None:
    steps = np.arange(1, len(curve) + 1)
    ax.plot(steps, curve, color=INK, linewidth=1.3, marker="." if len(curve) <= 25 else "")
    ax.axhline(BLIND, color=GREY, linestyle="--", label="blind guess")
    ax.set(
        xlabel="step", ylabel="loss", xlim=(0, len(curve) + 1), ylim=(0, top or _axis_top(curve))
    )
    ax.locator_params("x", nbins=5, integer=True, steps=[1, 2, 5, 10])
    ax.locator_params("y", nbins=6, steps=[1, 2, 5, 10])


def _draw_regions(ax: Axes, W: np.ndarray, X: np.ndarray, Y: np.ndarray) -> None:
    extent = (-2.7, 2.7, -1.8, 3.2)
    across, up = np.meshgrid(np.linspace(*extent[:2], 300), np.linspace(*extent[2:], 240))
    winners = np.argmax([head + a * across + b * up for head, a, b in W.T], axis=0)
    shades = ListedColormap(COLOURS[:3])(winners, alpha=0.2, bytes=True)
    ax.imshow(shades, extent=extent, origin="lower", aspect="auto", interpolation="nearest")
    for k, name in enumerate(GRAPES):
        ax.plot(*X[Y[:, k] == 1, 1:].T, linestyle="", markersize=3.5, label=name, **class_style(k))
    ax.set(xlabel="alcohol, scaled", ylabel="proline, scaled", xticks=[-2, 0, 2], yticks=[0, 2])


def _name_grapes(ax: Axes) -> None:
    ax.legend(loc="upper left", fontsize=9, handletextpad=0, labelspacing=0.2)
