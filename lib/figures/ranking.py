"""Lesson 11: budgets, thresholds, ROC and precision-recall curves, and tags."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, roc_curve

from lib.figures.results import require_shape
from lib.play import option_slider, play
from lib.style import GREY, INK, class_style, figure, show

Measure = Callable[..., Any]
PRODUCE = class_style(1)
BUDGETS = (0, 50, 100, 200, 300, 400, 600, 800, 1200, 1600, 2000)
MARKED_THRESHOLD = 0.3


def play_with_budget(hits_in_top: Measure, scores: np.ndarray, positive: np.ndarray) -> None:
    budgets, wanted = [*BUDGETS, len(scores)], positive.sum()
    hits = require_shape([hits_in_top(scores, positive, b) for b in budgets], len(budgets))

    def draw(budget: int) -> Figure:
        found = hits[budgets.index(budget)]
        fig, ax = figure(
            f"{budget:,} booklets reach {found:.0f} of the {wanted} ({found / wanted:.0%}), "
            f"where luck would reach {budget * positive.mean():.0f}"
        )
        ax.plot(budgets, hits, color=PRODUCE["color"], label="likeliest first")
        ax.plot([0, len(scores)], [0, wanted], "--", color=GREY, label="in random order")
        ax.vlines(budget, 0, found, color=INK, linewidth=0.8)
        ax.plot(budget, found, "o", color=INK, clip_on=False)
        ax.set(xlabel="booklets sent", ylabel="produce households reached", xlim=0, ylim=0)
        ax.legend(frameon=False, loc="lower right", bbox_to_anchor=(0.95, 0))
        return fig

    alt = "Hits against the budget: a curve that climbs steeply and then flattens."
    play(draw, alt, budget=option_slider("booklets", 200, budgets))


def play_with_threshold(scores: np.ndarray, positive: np.ndarray) -> None:
    across, up, thresholds = roc_curve(positive, scores, drop_intermediate=False)

    def draw(threshold: float) -> Figure:
        picked, reached = scores >= threshold, thresholds >= threshold
        fig, (left, right) = figure(
            f"A threshold of {threshold:g} picks {picked[positive].sum()} of the {positive.sum()} "
            f"positives and {picked[~positive].sum()} of the {(~positive).sum()} negatives",
            2,
            (8.5, 3.5),
            width_ratios=[3, 2],
        )
        left.axvspan(threshold - 0.03, 1.05, color=GREY, alpha=0.2, linewidth=0)
        left.text(1.04, 1.6, "shaded: gets a booklet", ha="right", va="bottom", style="italic")
        left.scatter(scores[positive], positive[positive], s=90, **PRODUCE)
        left.scatter(scores[~positive], positive[~positive], s=90, color=INK)
        left.set(xlabel="score", xlim=(0, 1.05), ylim=(-0.6, 1.6), xticks=np.arange(1, 11) / 10)
        left.set_yticks([0, 1], ["negatives", "positives"])
        right.plot(across[reached], up[reached], ".-", color=PRODUCE["color"])
        right.plot(across[reached][-1], up[reached][-1], "o", color=INK, markersize=9)
        _label_roc(right)
        right.set(xticks=np.unique(across), yticks=np.unique(up))
        right.grid(alpha=0.3)
        return fig

    alt = "Nine households along a line of scores, and the path that the two rates have traced."
    play(draw, alt, threshold=option_slider("threshold", 0.7, [n / 10 for n in range(1, 11)]))


def model_and_dice(model: Any, dice: Any) -> None:
    fig, ax = figure("The model's curve bulges towards the top left", size=(5.2, 4.2))
    ax.plot(*_rates(model), color=PRODUCE["color"], linewidth=2, label="our model")
    ax.plot(*_rates(dice), color=INK, linewidth=1, label="dice")
    _label_roc(ax)
    ax.legend(frameon=False, loc="lower right")
    show(fig, "Two ROC curves. The model's rises steeply, and that of the dice hugs the diagonal.")


def pairs(scores: np.ndarray, positive: np.ndarray, points: Any) -> None:
    rows, columns = np.sort(scores[positive])[::-1], np.sort(scores[~positive])[::-1]
    across, up = _rates(points) * [[len(columns)], [len(rows)]]
    fig, ax = figure("The tiles under the curve are the pairs that are won", size=(5.6, 4))
    ax.fill_between(across, up, color=PRODUCE["color"], alpha=0.3, linewidth=0)
    ax.plot(across, up, color=INK, linewidth=2.5, clip_on=False)
    for (row, column), lead in np.ndenumerate(np.subtract.outer(rows, columns)):
        result = {1: "win", 0: "tie", -1: "loss"}[np.sign(lead)]
        aside = 0.2 if result == "tie" else 0  # off the line that cuts it
        ax.text(column + 0.5 + aside, row + 0.5 - aside, result, ha="center", va="center")
    for axis, levels in (ax.xaxis, columns), (ax.yaxis, rows):
        axis.set_ticks(np.arange(len(levels)) + 0.5, map(str, levels))
        axis.set_ticks(range(len(levels) + 1), minor=True)
    ax.grid(which="minor", color=GREY)
    ax.tick_params(which="both", length=0)
    ax.set(xlabel="the negative's score", xlim=(0, len(columns)))
    ax.set(ylabel="the positive's score", ylim=(0, len(rows)))
    show(fig, "Twenty tiles: 14 wins under the ROC curve, 5 losses above, and a tie cut in two.")


def each_class(
    roc_points: Measure, auc: Measure, P: np.ndarray, Y: np.ndarray, classes: Sequence[str]
) -> None:
    areas = require_shape(list(map(auc, P.T, Y.T)), len(classes))
    fig, ax = figure(f"The best-ranked class is {classes[int(areas.argmax())]}", size=(5.2, 4.2))
    labels = [f"{name}: AUC {area:.3f}" for name, area in zip(classes, areas, strict=True)]
    for k, label in enumerate(labels):
        curve = _rates(roc_points(P[:, k], Y[:, k]))
        ax.plot(*curve, label=label, markevery=0.15, markersize=5, **class_style(k))
    _label_roc(ax)
    ax.legend(frameon=False, loc="lower right", fontsize=9)
    show(fig, f"A ROC curve for each class against the rest. {'; '.join(labels)}.")


def play_with_rarity(
    auc: Measure, average_precision: Measure, scores: np.ndarray, positive: np.ndarray
) -> None:
    def draw(times: int) -> Figure:
        copies = np.where(positive, 1, times)
        town, wanted = scores.repeat(copies), positive.repeat(copies)
        area, average = require_shape([auc(town, wanted), average_precision(town, wanted)], 2)
        fig, (left, right) = figure(
            f"With 1 positive in {1 / wanted.mean():.0f}, the AUC is {area:.3f} "
            f"and the average precision is {average:.3f}",
            2,
            (8.5, 3.9),
        )
        picked = town >= MARKED_THRESHOLD
        found, false_alarms = picked[wanted], picked[~wanted]
        left.plot(*roc_curve(wanted, town)[:2], color=PRODUCE["color"])
        counts = f"{found.sum()} hits and\n{false_alarms.sum()} false alarms"
        _mark(left, false_alarms.mean(), found.mean(), counts)
        _label_roc(left)
        precision, recall, _ = precision_recall_curve(wanted, town)
        right.step(recall[:-1], precision[:-1], where="post", color=PRODUCE["color"])
        share = wanted[picked].mean()
        _mark(right, found.mean(), share, f"precision {share:.2f}")
        right.axhline(wanted.mean(), color=GREY, linestyle="--", label="guessing")
        right.set(xlabel="recall (true positive rate)", ylabel="precision")
        right.set(xlim=left.get_xlim(), ylim=left.get_ylim())
        right.legend(frameon=False, loc="upper right", fontsize=9)
        return fig

    alt = "Produce's ROC curve beside its precision-recall curve."
    play(draw, alt, times=option_slider("times the negatives", 1, [1, 2, 3, 5, 10]))


def tags(P: np.ndarray, digit: np.ndarray, having: dict[str, list[int]]) -> None:
    means = np.array([P[digit == number].mean(axis=0) for number in range(10)]).T
    fig, ax = figure("A digit can be given several tags at once, or none", size=(7.5, 2.6))
    ax.imshow(means, cmap="Purples", vmin=0, vmax=1, aspect="auto")
    for (row, number), mean in np.ndenumerate(means):
        colour = "white" if mean > 0.65 else "black"
        ax.text(number, row, f"{mean:.2f}", ha="center", va="center", color=colour)
    ax.set(xlabel="true digit", xticks=range(10), ylabel="tag")
    ax.set_yticks(range(len(having)), list(having))
    show(fig, f"Each tag's average probability for the digits 0 to 9: {means.round(2).tolist()}.")


def _mark(ax: Axes, x: float, y: float, text: str) -> None:
    ax.plot(x, y, "o", color=INK)
    blank = {"color": "white", "pad": 1}
    ax.annotate(text, (x, y), (10, 5), textcoords="offset points", size=9, bbox=blank)


def _rates(points: Any) -> np.ndarray:
    return require_shape(points, len(points), 2).T


def _label_roc(ax: Axes) -> None:
    ax.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, zorder=0)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
