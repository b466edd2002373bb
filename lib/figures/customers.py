"""Lesson 4's pictures: features by class, and accuracy against the baseline."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lib.figures.results import require_shape
from lib.play import checkbox, option_slider, play
from lib.style import CLASSES, GREY, INK, class_style, figure, show


def habits_overlap(customers: pd.DataFrame, features: Sequence[str]) -> None:
    fig = _by_class(customers, features, "The three classes have much the same shopping habits")
    show(fig, "For each of four habits, the three classes' customers cover the same range.")


def browsing_differs(customers: pd.DataFrame, features: Sequence[str]) -> None:
    fig = _by_class(customers, features, "Each class browses its own department the most")
    show(fig, "Each class views about 15 pages of its own department and 10 of each other one.")


def many_splits(trials: Sequence[tuple[Any, Any]]) -> None:
    accuracies, baselines = require_shape(trials, len(trials), 2).T
    lead = (accuracies - baselines).round(9)
    title = (
        f"Against the baseline, the model wins {(lead > 0).sum()} shuffles, "
        f"ties {(lead == 0).sum()} and loses {(lead < 0).sum()}"
    )
    fig, ax = figure(title)
    average = f"the model: {accuracies.mean():.3f} on average"
    ax.plot(accuracies, "D", color=INK, markersize=4, label=average, zorder=3)
    ax.plot(baselines, "--", color=GREY, label=f"the baseline: {baselines.mean():.3f}")
    ax.vlines(range(len(trials)), baselines, accuracies, color=GREY, linewidth=0.6)
    ax.set(xlabel="shuffle (its seed)", ylabel="accuracy on the test set")
    ax.margins(y=0.2)  # room for the legend
    ax.legend(loc="upper left", ncols=2, frameon=False, borderaxespad=0)
    span = f"from {accuracies.min():.2f} to {accuracies.max():.2f}"
    show(fig, f"{title}. Its accuracy runs {span}, and the baseline is {baselines.mean():.2f}.")


def play_with_features(
    trial: Callable[..., Any], groups: dict[str, pd.DataFrame], labels: pd.Series
) -> None:
    def draw(seed: int, **ticked: bool) -> Figure:
        chosen = [table for name, table in groups.items() if ticked[name]]
        if not chosen:
            fig, ax = figure("A model needs features: tick at least one box", size=(7.5, 2))
            ax.set_axis_off()
            return fig
        accuracy, baseline = require_shape(trial(pd.concat(chosen, axis=1), labels, seed), 2)
        # The title must agree with the rounded numbers on the bars.
        fig, ax = figure(_against_baseline(round(accuracy, 3) - round(baseline, 3)), size=(7.5, 2))
        bars = ax.barh(["baseline", "your model"], [baseline, accuracy], color=[GREY, INK])
        ax.bar_label(bars, fmt="%.3f", label_type="center", color="white", weight="bold")
        ax.axvline(baseline, color=GREY, linestyle="--")
        ax.set(xlabel="accuracy on the test set", ylabel="method", xlim=(0, 1))
        return fig

    boxes = {name: checkbox(name, k == 0) for k, name in enumerate(groups)}
    alt = "Two bars: the model's accuracy with the ticked features, and the baseline."
    play(draw, alt, **boxes, seed=option_slider("shuffle", 1, range(50)))


def _against_baseline(lead: float) -> str:
    if round(lead, 3) == 0:
        return "The model ties with the baseline"
    return f"The model is {abs(lead):.3f} {'above' if lead > 0 else 'below'} the baseline"


def _by_class(customers: pd.DataFrame, features: Sequence[str], title: str) -> Figure:
    fig, axes = figure(title, columns=len(features), size=(9, 3), sharey=True)
    # Marks are spread up and down only so that they don't hide each other.
    spread = np.random.default_rng(0).uniform(-0.3, 0.3, len(customers))
    for ax, feature in zip(axes, features, strict=True):
        for k, name in enumerate(CLASSES):
            members = (customers["top_category"] == name).to_numpy()
            values = customers.loc[members, feature]
            ax.scatter(values, k + spread[members], s=9, alpha=0.55, linewidths=0, **class_style(k))
            ax.vlines(values.mean(), k - 0.42, k + 0.42, color="black", linewidth=2.5)
        ax.set_xlabel(feature)
    axes[0].set_yticks(range(len(CLASSES)), CLASSES)
    axes[0].set(ylabel="top_category", ylim=(len(CLASSES) - 0.5, -0.5))
    return fig
