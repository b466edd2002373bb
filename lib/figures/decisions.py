"""Lesson 10: recalls, bills, reliability diagrams, temperatures and shortlists."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix

from lib.figures.matrix import draw_matrix
from lib.figures.results import require_shape
from lib.play import option_slider, play
from lib.style import COLOURS, GREY, INK, class_style, figure, show

PRODUCE = 1  # its place among the classes
MISS_COSTS = (1, 2, 3, 5, 8, 12, 20, 40)


def recalls(counts: np.ndarray, classes: Sequence[str]) -> None:
    produce = counts[PRODUCE]
    title = f"Of {produce.sum()} produce households, this model finds {produce[PRODUCE]}"
    shares = (counts.diagonal() / counts.sum(axis=1)).round(3)
    alt = f"{title}. Its confusion matrix, beside the recalls of {', '.join(classes)}: {shares}."
    show(_matrix_and_recalls(counts, classes, title), alt)


def bills(totals: dict[str, int]) -> None:
    best = min(totals, key=totals.__getitem__)
    fig, ax = figure(f"The lowest bill: {best}", size=(7.5, 2.7))
    colours = [INK if name == best else GREY for name in totals]
    ax.bar_label(
        ax.barh(list(totals), list(totals.values()), color=colours), fmt="{:,.0f}", padding=3
    )
    ax.set(xlabel="cost of all the wrong booklets, in dollars", ylabel="policy")
    ax.margins(x=0.12)
    ax.invert_yaxis()
    show(fig, f"The bill in dollars for {'; '.join(f'{n}: {t}' for n, t in totals.items())}.")


def play_with_costs(
    cheapest_class: Callable[..., Any],
    balanced_accuracy: Callable[..., Any],
    P: np.ndarray,
    true: np.ndarray,
    costs: np.ndarray,
    classes: Sequence[str],
) -> None:
    def draw(miss: int) -> Figure:
        changed = costs.copy()
        changed[PRODUCE] = np.where(costs[PRODUCE], miss, 0)
        sent = cheapest_class(P, changed, list(classes))
        counts = confusion_matrix(true, sent, labels=classes)
        balanced = require_shape(balanced_accuracy(counts))
        title = (
            f"At ${miss} a miss, produce goes to {counts[:, PRODUCE].sum():,} households, "
            f"and the balanced accuracy is {balanced:.3f}"
        )
        return _matrix_and_recalls(counts, classes, title)

    play(
        draw,
        "The confusion matrix of the cheapest choices, beside each class's recall.",
        miss=option_slider("cost of a miss", 5, MISS_COSTS),
    )


def reliability(tables: dict[str, Any]) -> None:
    rows = {name: require_shape(table, len(table), 3) for name, table in tables.items()}
    gaps = {name: np.average(abs(t[:, 1] - t[:, 2]), weights=t[:, 0]) for name, t in rows.items()}
    title = f"The {min(gaps, key=gaps.__getitem__)} model's chances are closer to what happened"
    fig, axes = figure(title, len(rows), (8.5, 3.9), sharey=True)
    for ax, (name, table) in zip(axes, rows.items(), strict=True):
        ax.plot([0, 1], [0, 1], "--", color=GREY, label="calibrated")
        ax.plot(table[:, 1], table[:, 2], label="a bin, with its count", **class_style(PRODUCE))
        for count, *spot in table:
            offset = (-4, 7) if spot[1] > spot[0] else (14, -12)  # away from the diagonal
            label = f"{count:,.0f}"
            ax.annotate(label, spot, offset, textcoords="offset points", size=9, ha="center")
        ax.set(xlabel="chance given to produce", ylabel="share that was produce", title=name)
        ax.set(xlim=(0, 1), ylim=(-0.06, 1))
        ax.label_outer()
    axes[0].legend(frameon=False, loc="upper left")
    points = "; ".join(f"{name}: {t[:, 1:].round(2).tolist()}" for name, t in rows.items())
    show(fig, f"{title}. Each bin's average chance and the share that happened, for {points}.")


def temperatures(tried: Sequence[float], losses: Any, best: Any) -> None:
    curve, chosen = require_shape(losses, len(tried)), float(require_shape(best))
    fig, ax = figure(f"The log loss is lowest at a temperature of {chosen:g}")
    ax.semilogx(tried, curve, "o-", color=INK)
    ax.axvline(chosen, color=GREY, linewidth=0.8, zorder=0)
    ax.text(min(tried), 1.03, "← too bold", style="italic")
    ax.text(max(tried), 1.03, "too timid →", style="italic", ha="right")
    ticks = sorted({0.01, 0.1, 1, chosen})
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.set(xlabel="temperature", ylabel="log loss", ylim=(0, 1.12))
    show(fig, f"The log loss at each temperature: a valley, whose bottom is at {chosen:g}.")


def shortlists(listed: Any, Y: np.ndarray, classes: Sequence[str]) -> None:
    chosen = require_shape(listed, *Y.shape).astype(bool)
    held = (chosen & Y).sum(axis=0)
    title = f"The shortlists hold the truth for {held.sum() / len(Y):.0%} of the new households"
    fig, (left, right) = figure(title, 2, (8.5, 3.2))
    lengths, households = np.unique(chosen.sum(axis=1), return_counts=True)
    left.bar_label(left.bar(lengths.astype(str), households, color=GREY))
    left.set(xlabel="classes on the list", ylabel="households")
    left.margins(y=0.12)
    shares = held / Y.sum(axis=0)
    _draw_shares(right, shares, classes, "share whose list holds it")
    show(fig, f"{title}. For {', '.join(classes)} the shares are {shares.round(2)}.")


def _matrix_and_recalls(counts: np.ndarray, classes: Sequence[str], title: str) -> Figure:
    fig, (left, right) = figure(title, 2, (9, 3.2))
    draw_matrix(left, counts, classes)
    left.set_xlabel("booklet sent")
    _draw_shares(right, counts.diagonal() / counts.sum(axis=1), classes, "recall")
    return fig


def _draw_shares(ax: Axes, shares: np.ndarray, classes: Sequence[str], measure: str) -> None:
    ax.bar_label(ax.bar(classes, shares, color=COLOURS[: len(classes)]), fmt="%.3f")
    ax.set(xlabel="true class", ylabel=measure, ylim=(0, 1.1), yticks=[0, 0.5, 1])
