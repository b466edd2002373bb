"""Lesson 07: one-vs-rest, trees, a language model and routed messages."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier

from lib.figures.results import require_shape
from lib.play import option_slider, play
from lib.style import CLASSES, COLOURS, GREY, INK, class_style, figure, show

AGES, PRICES = np.linspace(15, 82, 135), np.linspace(0, 200, 134)
GRID = np.array([(age, price) for price in PRICES for age in AGES])
PRICE_LABEL = "price of first item viewed ($)"


def crowds(X: np.ndarray, labels: np.ndarray) -> None:
    fig, ax = figure("Home's buyers form two crowds, on either side of apparel's", size=(7, 3.9))
    _draw_visitors(ax, X, labels)
    _add_legend(fig)
    show(fig, "Visitors by age and price: home at bottom left and top right, apparel between.")


def one_vs_rest(
    models_by_kind: dict[str, Any], ask: Callable[..., Any], X: np.ndarray, labels: np.ndarray
) -> None:
    def winners(models: Any, rows: np.ndarray) -> np.ndarray:
        return require_shape(ask(models, rows), len(rows), len(CLASSES)).argmax(axis=1)

    title = "One-vs-rest is only as flexible as the yes/no model inside it"
    fig, axes = figure(title, columns=len(models_by_kind), size=(8.6, 3.9))
    for ax, (name, models) in zip(axes, models_by_kind.items(), strict=True):
        accuracy = np.mean(winners(models, X) == _positions(labels))
        _shade(ax, winners(models, GRID))
        _draw_visitors(ax, X, labels)
        ax.set_title(f"{name}: test accuracy {accuracy:.2f}", fontsize=10)
    _add_legend(fig)
    show(fig, "Straight borders miss most of home. Nearest neighbours' borders fit every crowd.")


def flowchart(model: Any) -> None:
    fig, ax = figure("Two questions for each visitor find all four crowds", size=(8, 3.6))
    tree = model.tree_

    def draw(node: int, x: float, y: float, reach: float) -> None:
        if tree.children_left[node] < 0:
            shares = dict(zip(model.classes_, tree.value[node, 0], strict=True))
            lines = [f"{name}: {shares[name] * tree.n_node_samples[node]:.0f}" for name in CLASSES]
            winner = max(CLASSES, key=shares.__getitem__)
            words, colour = "\n".join([winner.upper(), *lines]), COLOURS[CLASSES.index(winner)]
        else:
            feature = ("age under ", "price under $")[tree.feature[node]]
            words, colour = f"{feature}{np.floor(tree.threshold[node]) + 1:.0f}?", INK
            for answer, child, end in [
                ("yes", tree.children_left[node], x - reach),
                ("no", tree.children_right[node], x + reach),
            ]:
                ax.plot([x, end], [y, y - 1], color=GREY)
                ax.text((x + end) / 2, y - 0.42, answer, ha="center", backgroundcolor="white")
                draw(child, end, y - 1, reach / 2)
        box = {"boxstyle": "round,pad=0.5", "fc": "white", "ec": colour, "lw": 2}
        ax.text(x, y + 0.05, words, ha="center", va="top", bbox=box)

    draw(0, 0, 0, 2)
    ax.set(xlim=(-4, 4), ylim=(-2.85, 0.25))
    ax.axis("off")
    show(
        fig, "A flowchart that asks about price, then about age or price, and ends in four leaves."
    )


def play_with_depth(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> None:
    def draw(depth: int) -> Figure:
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X_train, y_train)
        seen, unseen = tree.score(X_train, y_train), tree.score(X_test, y_test)
        title = f"Depth {depth}: accuracy {seen:.2f} on these training visitors"
        fig, ax = figure(f"{title}, {unseen:.2f} on the test visitors", size=(7.5, 3.9))
        _shade(ax, _positions(tree.predict(GRID)))
        _draw_visitors(ax, X_train, y_train)
        _add_legend(fig)
        return fig

    alt = "A tree's regions are rectangles. A deep tree cuts thin strips around single visitors."
    play(draw, alt, depth=option_slider("depth of the tree", 12, range(1, 17)))


def next_character(model: Any, contexts: list[str]) -> None:
    title = "The model is surer after some contexts than after others (␣ is a space)"
    fig, axes = figure(title, columns=len(contexts), size=(8, 2.9), sharey=True)
    for ax, context, row in zip(axes, contexts, model.predict_proba(contexts), strict=True):
        top = np.argsort(-row)[:5]
        names = [name.replace(" ", "␣") for name in model.classes_[top]]
        ax.bar_label(ax.bar(names, row[top], color=INK), fmt="%.2f", fontsize=9)
        ax.set(xlabel="next character", ylim=(0, 1.1))
        ax.set_title(f"after “{context.replace(' ', '␣')}”", fontsize=10)
    axes[0].set_ylabel("probability")
    show(fig, "The five likeliest next characters after each context, as bars of probability.")


def handing_over(decisions: dict[float, Any], teams: Any) -> None:
    fig, ax = figure("A higher threshold means fewer mistakes, and more for a person to read")
    sent = np.array([list(row) for row in decisions.values()])
    right, person = (sent == np.asarray(teams)).sum(axis=1), (sent == "person").sum(axis=1)
    parts = [
        ("wrong team", len(teams) - right - person, INK, "white"),
        ("right team", right, "#CCCCCC", "black"),
        ("a person", person, "white", "black"),
    ]
    thresholds, left = [f"{threshold:g}" for threshold in decisions], np.zeros(len(decisions))
    for name, counts, fill, ink in parts:
        bars = ax.barh(thresholds, counts, left=left, color=fill, edgecolor=INK, label=name)
        inside = [str(count) if count > 3 else "" for count in counts]
        ax.bar_label(bars, inside, label_type="center", color=ink)
        beside = [str(count) if 0 < count <= 3 else "" for count in counts]
        ax.bar_label(bars, beside, padding=3, zorder=3)
        left = left + counts
    ax.set(xlabel="messages", ylabel="threshold", xlim=(0, len(teams) + 1))
    ax.invert_yaxis()
    ax.legend(title="sent to", frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    show(fig, "A bar for each threshold, split into wrong team, right team and sent to a person.")


def _positions(labels: np.ndarray) -> np.ndarray:
    return np.array([CLASSES.index(label) for label in labels.tolist()])


def _shade(ax: Axes, winners: np.ndarray) -> None:
    ax.imshow(
        winners.reshape(len(PRICES), len(AGES)),
        cmap=ListedColormap(COLOURS[: len(CLASSES)]),
        vmin=0,
        vmax=len(CLASSES) - 1,
        alpha=0.25,
        extent=(AGES[0], AGES[-1], PRICES[0], PRICES[-1]),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )


def _draw_visitors(ax: Axes, X: np.ndarray, labels: np.ndarray) -> None:
    for k, name in enumerate(CLASSES):
        ages, prices = X[labels == name].T
        ax.scatter(ages, prices, s=14, linewidths=0, label=name, **class_style(k))
    ax.set(xlabel="age", ylabel=PRICE_LABEL, xlim=AGES[[0, -1]], ylim=PRICES[[0, -1]])


def _add_legend(fig: Figure) -> None:
    fig.axes[-1].legend(frameon=False, markerscale=1.8, loc="center left", bbox_to_anchor=(1, 0.5))
