"""Lesson 09: digits, their weights as pictures, the validation curve and races downhill."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import minimize
from scipy.special import softmax

from lib.figures.results import require_shape
from lib.play import option_slider, play
from lib.style import GREY, INK, figure, show

SIDE, DIGITS = 8, 10
STRENGTHS = (1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 1)
WEIGHTS_ALT = "Each digit's 64 weights as a picture, red where positive and blue where negative."


def labelled(X: np.ndarray, Y: np.ndarray, redrawn: int) -> None:
    title = f"Ten training pictures and their labels: the first {redrawn} were redrawn at random"
    fig, axes = figure(title, len(X), (9, 1.6))
    labels = Y.argmax(axis=1)
    for ax, pixels, label in zip(axes, X, labels, strict=True):
        ax.imshow(pixels.reshape(SIDE, SIDE), cmap="Greys", vmin=0, vmax=1)
        ax.set(xticks=[], yticks=[], xlabel=f"“{label}”")
        ax.spines[:].set(visible=True, color=GREY)
    show(fig, f"{title}. They are blocky handwritten digits, labelled {labels.tolist()}.")


def weights(W: Any, title: str) -> None:
    show(_weights_figure(require_shape(W, SIDE**2, DIGITS), title), f"{title}. {WEIGHTS_ALT}")


def play_with_strength(
    loss: Callable[..., float],
    gradient: Callable[..., Any],
    X: np.ndarray,
    Y: np.ndarray,
    X_val: np.ndarray,
    Y_val: np.ndarray,
) -> None:
    shape = SIDE**2, DIGITS

    def loss_and_slopes(flat: np.ndarray, strength: float) -> tuple[float, np.ndarray]:
        W = flat.reshape(shape)
        slopes = gradient(X, softmax(X @ W, axis=1), Y, W, strength)
        return loss(X, Y, W, strength), require_shape(slopes, *shape).ravel()

    def draw(strength: float) -> Figure:
        # Plain descent would take a million steps to settle at the weakest penalty.
        start = np.zeros(shape).ravel()
        found = minimize(loss_and_slopes, start, (strength,), "L-BFGS-B", jac=True, tol=1e-10)
        W = found.x.reshape(shape)
        return _weights_figure(
            W,
            f"At strength {_plain(strength)}, the accuracy is {_accuracy(X, Y, W):.2f} in training "
            f"and {_accuracy(X_val, Y_val, W):.2f} in validation",
        )

    options = [(_plain(strength), strength) for strength in STRENGTHS]
    play(draw, WEIGHTS_ALT, strength=option_slider("strength", STRENGTHS[0], options))


def validation_curve(
    strengths: Sequence[float], training: Sequence[float], validation: Any, chosen: Any
) -> None:
    scores, best = require_shape(validation, len(strengths)), float(require_shape(chosen))
    fig, ax = figure(f"Training prefers the weakest penalty, but validation chooses {_plain(best)}")
    ax.semilogx(strengths, training, "s--", color=GREY, label="training")
    ax.semilogx(strengths, scores, "o-", color=INK, label="validation")
    ax.axvline(best, color=GREY, linewidth=0.8, zorder=0)
    ax.text(strengths[0], 1.07, "← overfitting", style="italic")
    ax.text(strengths[-1], 1.07, "underfitting →", style="italic", ha="right")
    ax.set_xticks(strengths, map(_plain, strengths))
    ax.minorticks_off()
    ax.set(xlabel="strength of the penalty", ylabel="accuracy", ylim=(0, 1.15))
    ax.legend(frameon=False, loc="lower left")
    show(fig, f"As the penalty grows, training accuracy falls. Validation's is {scores.round(2)}.")


def race(curves: dict[str, Any], unit: str, finish: float) -> None:
    losses = {name: require_shape(curve, len(curve)) for name, curve in curves.items()}
    needed = {n: np.argmax(c < finish) + 1 for n, c in losses.items() if (c < finish).any()}
    winner = min(needed, key=needed.__getitem__, default="none of them")
    fig, ax = figure(f"First to get the loss below {finish}: {winner}")
    results = []
    for (name, curve), dashes in zip(losses.items(), ["-", "--", ":"], strict=True):
        results.append(f"{name}: {f'{unit} {needed[name]}' if name in needed else 'not yet'}")
        ax.plot(np.arange(1, len(curve) + 1), curve, dashes, color=INK, label=results[-1])
        if name in needed:
            ax.scatter(needed[name], curve[needed[name] - 1], color=INK)
    ax.axhline(finish, color=GREY, linewidth=0.8, zorder=0)
    ax.set(xlabel=unit, ylabel="loss", xlim=(0, None), ylim=(0, 2.4))
    ax.legend(frameon=False, title="crosses the line at", alignment="left")
    show(fig, f"Three loss curves, and when each falls below {finish}. {'; '.join(results)}.")


def _weights_figure(W: np.ndarray, title: str) -> Figure:
    fig, ax = figure(title, size=(8.4, 3.5))
    # One image with gaps in it draws much faster than ten axes.
    tiles = np.pad(
        W.T.reshape(2, 5, SIDE, SIDE),
        [(0, 0), (0, 0), (2, 0), (0, 1)],
        "constant",
        constant_values=np.nan,
    )
    reach = abs(W).max(initial=1e-9, where=np.isfinite(W))
    image = ax.imshow(
        np.block([list(row) for row in tiles]), cmap="RdBu_r", vmin=-reach, vmax=reach
    )
    for digit in range(DIGITS):
        row, column = divmod(digit, 5)
        ax.text(column * (SIDE + 1) + 3.5, row * (SIDE + 2) + 1.1, f"for {digit}", ha="center")
    ax.set_axis_off()
    ax.set_anchor("W")  # which leaves room for the longest ticks that a slider can bring
    bar = fig.colorbar(image, cax=ax.inset_axes((1.01, 0, 0.02, 0.9)))
    bar.ax.set_title("weight", loc="left", fontsize=10)
    return fig


def _accuracy(X: np.ndarray, Y: np.ndarray, W: np.ndarray) -> float:
    return float(np.mean((X @ W).argmax(axis=1) == Y.argmax(axis=1)))


def _plain(number: float) -> str:
    return np.format_float_positional(number, trim="-")
