"""Lesson 08: the cutoff date, the contenders, and who is hard to predict."""

from typing import Any

import numpy as np
from matplotlib.dates import DateFormatter

from lib.judging import verdict
from lib.style import GREY, INK, LEGEND_ABOVE, class_style, figure, show

FAVOURITE_BANDS = (0.5, 0.6, 0.7, 0.8)


def timeline(purchases: list[tuple[str, str, float]], cutoff: str, classes: list[str]) -> None:
    fig, ax = figure("Before the cutoff this household favours produce; from then on, meat")
    day, end = np.datetime64(cutoff), np.datetime64("2017-12-31")
    ax.axvspan(day, end, color=GREY, alpha=0.15, linewidth=0)
    for date, category, dollars in purchases:
        style, when = class_style(classes.index(category)), np.datetime64(date)
        ax.vlines(when, 0, dollars, color=style["color"])
        ax.scatter(when, dollars, s=70, **style)
        ax.text(when, dollars + 2, f"{category} ${dollars:g}", ha="center")
    ax.text(day - 6, 45, "the features come from here", ha="right", style="italic")
    ax.text(day + 6, 45, "the label comes from here", style="italic")
    ax.set(xlabel="date in 2017", ylabel="dollars", xlim=(end - 380, end), ylim=(0, 50))
    ax.xaxis.set_major_formatter(DateFormatter("%b"))
    show(fig, "Five purchases in a year: mostly produce before 1 July, and only meat from then on.")


def ladder(true: Any, tried: dict[str, Any], bar: float) -> None:
    verdicts = {name: verdict(true, predicted) for name, predicted in tried.items()}
    best = max(verdicts, key=lambda name: verdicts[name].accuracy)
    # Whether a lead is more than luck is for the lesson's head-to-head test to say.
    fig, ax = figure(f"The highest score goes to “{best}”", size=(7.5, 2.9))
    blank = {"color": "white", "pad": 1}  # so that no line strikes through a score
    for row, v in enumerate(verdicts.values()):
        ax.plot(v.interval, [row, row], color=INK)
        ax.scatter(v.accuracy, row, color=INK)
        ax.text(v.accuracy, row - 0.17, f"{v.accuracy:.3f}", ha="center", bbox=blank)
    ax.axvline(verdicts[best].baseline, color=GREY, zorder=0, label="baseline")
    ax.axvline(bar, color=GREY, linestyle="--", zorder=0, label="our bar")
    ax.legend(**LEGEND_ABOVE)
    ax.set_yticks(range(len(verdicts)), list(verdicts))
    ax.set(xlabel="accuracy, with its 95% interval", ylabel="method")
    ax.set_ylim(len(verdicts) - 0.5, -0.7)
    ax.margins(x=0.1)
    scores = ", ".join(f"{name} {v.accuracy:.3f}" for name, v in verdicts.items())
    show(fig, f"Accuracies beside the baseline and the bar: {scores}.")


def loyalty(favourite_share: Any, kept: Any) -> None:
    fig, ax = figure("The rule is least reliable for households with no clear favourite")
    band = np.digitize(favourite_share, FAVOURITE_BANDS)
    sizes = np.bincount(band)
    spans = ["under 50%", "50–60%", "60–70%", "70–80%", "80% or more"]
    names = [f"{span}\n{size} households" for span, size in zip(spans, sizes, strict=True)]
    ax.bar_label(ax.bar(names, np.bincount(band, kept) / sizes, color=GREY), fmt="%.2f")
    ax.set(xlabel="the favourite's share of spending before July", ylim=(0, 1))
    ax.set_ylabel("accuracy of “same as before”")
    show(fig, "Five bars: the rule is right half the time with no clear favourite, more with one.")
