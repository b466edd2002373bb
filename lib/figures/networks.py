"""Lesson 12: a tiny network, the town's borders, hidden units as pictures, and contests."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from lib.figures.results import require_shape
from lib.play import option_slider, play
from lib.style import CLASSES, COLOURS, GREY, INK, class_style, figure, show

Scorer = Callable[[np.ndarray], np.ndarray]
REACH = 2.6  # km from the centre to the edge of the map
STEPS = (1, 10, 30, 100, 200, 500)


def town(scores: Scorer, X: np.ndarray, Y: np.ndarray) -> None:
    title = f"These borders get {_accuracy(scores(X), Y):.0%} of the customers right"
    fig, ax = figure(title, size=(6, 4))
    _draw_map(ax, scores, X, Y)
    show(fig, f"{title}. A map of three kinds of customer, shaded by the class that is predicted.")


def tiny_network(x: np.ndarray, W1: np.ndarray, W2: np.ndarray) -> None:
    sums = x[0] @ W1
    layers = [x[0], sums.clip(0), sums.clip(0) @ W2]
    heights: list[list[float]] = [[0.6, -0.6], [0.6, -0.6], [1, 0, -1]]
    fig, ax = figure("Only the unit that is on has a say in the scores", size=(7.5, 3.3))
    for layer, W in enumerate([W1, W2]):
        for (source, target), weight in np.ndenumerate(W):
            start, end = heights[layer][source], heights[layer + 1][target]
            colour, dashes = (INK, "-") if layers[layer][source] else (GREY, ":")
            ax.plot([layer, layer + 1], [start, end], dashes, color=colour, linewidth=1)
            spot = layer + 0.3, start + 0.3 * (end - start)
            box = {"color": "white", "pad": 1}
            ax.text(*spot, f"× {weight:g}", ha="center", va="center", size=9, bbox=box)
    for layer, heading in enumerate(["features, $X$", "hidden units, $H$", "scores"]):
        ax.text(layer, 1.45, heading, ha="center", style="italic")
        for k, (value, height) in enumerate(zip(layers[layer], heights[layer], strict=True)):
            rim = COLOURS[k] if layer == 2 else INK
            circle = {"boxstyle": "circle,pad=0.6", "fc": "white", "ec": rim, "lw": 2}
            ax.text(layer, height, f"{value:g}", ha="center", va="center", size=12, bbox=circle)
    for name, total, height in zip(["orders", "discount"], sums, heights[0], strict=True):
        ax.text(-0.13, height, name, ha="right", va="center")
        state = f"sum {total:g}: {'on' if total > 0 else 'off'}"
        ax.text(1, 1.65 * height, state, ha="center", va="center")
    for name, height in zip(CLASSES, heights[2], strict=True):
        ax.text(2.13, height, name, va="center")
    ax.set(xlim=(-0.5, 2.55), ylim=(-1.3, 1.7))
    ax.set_axis_off()
    show(fig, "Features 3 and 1 feed two hidden units, which say 2 and 0. The scores are 2, 1, 0.")


def agreement(yours: Sequence[Any], measured: Sequence[np.ndarray]) -> None:
    pairs = [(m, require_shape(y, *m.shape)) for y, m in zip(yours, measured, strict=True)]
    worst = max(abs(m - y).max() for m, y in pairs)
    fig, ax = figure(f"Your slopes differ from the measured ones by at most {worst:.10f}")
    ax.axline((0, 0), slope=1, color=GREY, linestyle="--", zorder=0, label="perfect agreement")
    ax.scatter(*pairs[0], color=INK, s=18, label="a weight in $W_1$")
    ax.scatter(*pairs[1], color="none", edgecolor=INK, marker="s", label="a weight in $W_2$")
    ax.set(xlabel="slope measured by nudging", ylabel="your slope")
    ax.legend(frameon=False)
    show(fig, "Your slopes against the measured ones. Those that agree lie on the diagonal.")


def play_with_network(
    forward_pass: Callable[..., Any],
    train_network: Callable[..., Any],
    random_weights: Callable[..., Any],
    X: np.ndarray,
    Y: np.ndarray,
) -> None:
    def draw(units: int, steps: int, seed: int) -> Figure:
        start = random_weights(X.shape[1], units, Y.shape[1], seed)
        W1, W2, losses = train_network(X, Y, *start, 0.5, steps)
        curve = require_shape(losses, steps)
        fig, (left, right) = figure(
            f"With {units} hidden units, the accuracy after step {steps} is "
            f"{_accuracy(forward_pass(X, W1, W2)[1], Y):.2f}",
            2,
            (9, 4),
            width_ratios=[2, 3],
        )
        left.plot(np.arange(1, steps + 1), curve, color=INK, marker="o", markevery=[-1])
        left.axhline(np.log(Y.shape[1]), color=GREY, linestyle="--", label="blind guess")
        left.set(xlabel="step", ylabel="loss", xlim=(-15, STEPS[-1] + 15), ylim=(0, 1.5))
        left.legend(frameon=False, loc="upper right")
        _draw_map(right, lambda rows: forward_pass(rows, W1, W2)[1], X, Y)
        for head, east, north in W1.T:  # a unit's sum is 0 along this line
            right.axline((0, -head / north), (-head / east, 0), color=INK, ls="--", lw=0.7)
        return fig

    play(
        draw,
        "The loss curve, and a map of the town with the network's borders and each unit's bend.",
        steps=option_slider("steps", 500, STEPS),
        units=option_slider("hidden units", 8, [2, 3, 4, 8, 16]),
        seed=option_slider("seed", 0, [0, 1, 2]),
    )


def contest(by_units: dict[int, list[float]]) -> None:
    fig, ax = figure("A few units that learn beat many that stay random", size=(7.5, 3))
    groups = {f"{h} hidden units": scores for h, scores in by_units.items()}
    _draw_pairs(ax, groups, ["stay random", "learn"])
    ax.set(xlabel="size of the hidden layer", ylabel="test accuracy")
    fig.legend(frameon=False, loc="outside right center", title="hidden weights")
    show(
        fig, f"Test accuracy if the hidden weights stay random, and if they learn. {_list(groups)}"
    )


def units(before: np.ndarray, after: np.ndarray, H: np.ndarray, Y: np.ndarray) -> None:
    title = "Training turns static into patches that several digits share"
    fig, axes = figure(title, H.shape[1], (9, 3), nrows=2)
    favourites = np.argsort(-H.T @ Y / Y.sum(axis=0), axis=1)[:, :3]
    for row, W, name in zip(axes, [before, after], ["at the start", "trained"], strict=True):
        pixels = W[1:].T.reshape(-1, 8, 8)  # the first weight is the intercept's
        reach = abs(pixels).max()
        for ax, picture in zip(row, pixels, strict=True):
            ax.imshow(picture, cmap="RdBu_r", vmin=-reach, vmax=reach)
            ax.set(xticks=[], yticks=[])
            ax.spines[:].set_visible(False)
        row[0].set_ylabel(name)
    for ax, digits in zip(axes[1], favourites, strict=True):
        ax.set_xlabel(", ".join(map(str, digits)))
    show(fig, f"{title}. The units answer most to these digits: {favourites.tolist()}.")


def fair_test(results: dict[str, dict[str, list[float]]]) -> None:
    title = "On new rows, the network is clearly ahead only for the vowels"
    fig, axes = figure(title, len(results), (9, 3.4), sharey=True)
    for ax, (table, models) in zip(axes, results.items(), strict=True):
        piles = dict(zip(["training", "test"], np.transpose(list(models.values())), strict=True))
        _draw_pairs(ax, piles, list(models))
        ax.set(xlabel=table)
    axes[0].set_ylabel("accuracy")
    labelled = axes[0].get_legend_handles_labels()
    fig.legend(*labelled, frameon=False, loc="outside lower center", ncols=2)
    scores = " ".join(f"On the {table}, {_list(models)}" for table, models in results.items())
    show(fig, f"Training and test accuracies. {scores}")


def _draw_map(ax: Axes, scores: Scorer, X: np.ndarray, Y: np.ndarray) -> None:
    east, north = np.meshgrid(*[np.linspace(-REACH, REACH, 200)] * 2)
    spots = np.column_stack([np.ones(east.size), east.ravel(), north.ravel()])
    winners = scores(spots).argmax(axis=1).reshape(east.shape)
    shades = ListedColormap(COLOURS[:3])(winners, alpha=0.25, bytes=True)
    ax.imshow(shades, extent=(-REACH, REACH, -REACH, REACH), origin="lower")
    for k, name in enumerate(CLASSES):
        ax.plot(*X[Y[:, k] == 1, 1:].T, linestyle="", markersize=3.5, label=name, **class_style(k))
    ax.set(xlabel="km east", ylabel="km north", xlim=(-REACH, REACH), ylim=(-REACH, REACH))
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0)


def _draw_pairs(ax: Axes, groups: dict[str, Any], names: Sequence[str]) -> None:
    places, heights = np.arange(len(groups)), np.transpose(list(groups.values()))
    for name, bars, side, colour in zip(names, heights, [-0.2, 0.2], [GREY, INK], strict=True):
        ax.bar_label(ax.bar(places + side, bars, 0.38, color=colour, label=name), fmt="%.2f")
    ax.set_xticks(places, list(groups))
    ax.set(ylim=(0, 1.1))


def _list(pairs: dict[str, Any]) -> str:
    return "; ".join(f"{name}: {a:.2f} and {b:.2f}" for name, (a, b) in pairs.items()) + "."


def _accuracy(scores: np.ndarray, Y: np.ndarray) -> float:
    return float(np.mean(scores.argmax(axis=1) == Y.argmax(axis=1)))
