"""Model-written answers for lesson 3."""

PRELUDE = """
import pandas as pd
from scipy.special import rel_entr, softmax
history, W_trained = [], np.ones((4, 3))
"""

LOOP = """
    n, d = X.shape
    W, losses = np.zeros((d, Y.shape[1])), []
    for step in range(steps):
        P = softmax(X @ W, axis=1)
        losses.append(rel_entr(Y, P).sum() / n)
        W = W - learning_rate * X.T @ (P - Y) / n
    return W, losses
"""
LOSS = "rel_entr(Y, P).sum() / n"
START = "np.zeros((d, Y.shape[1]))"
BEST = "(X @ W).argmax(axis=1)"


def loop(old, new):
    assert old in LOOP
    return LOOP.replace(old, new)


RIGHT = {
    "train": [
        LOOP,
        loop("return W, losses", "return [W.tolist(), np.array(losses)]"),
        loop("return W, losses", "return pd.DataFrame(W), pd.Series(losses)"),
        loop("return W, losses", f"return W, losses[1:] + [{LOSS}]").replace(
            "    return", "    P = softmax(X @ W, axis=1)\n    return"
        ),
        loop(LOSS, "-np.sum(Y * np.log(P + 1e-6)) / n"),
        loop("softmax(X @ W, axis=1)", "np.exp(X @ W) / np.exp(X @ W).sum(1)[:, None]"),
        loop("W = W - ", "print(step); W -= "),
        loop("n, d = X.shape", "n, d = X.shape; X = X.astype('f4'); assert learning_rate > 0"),
    ],
    "predict": [
        f"return [classes[k] for k in {BEST}]",
        f"return np.array(classes)[{BEST}]",
        f"return pd.Categorical.from_codes({BEST}, classes)",
        "return pd.DataFrame(X @ W, columns=classes).idxmax(axis=1)",
        "return tuple(max(zip(row, classes))[1] for row in softmax(X @ W, axis=1))",
        f"return np.array(classes, dtype=object).take({BEST})",
    ],
}

WRONG = {
    "train": {
        "ascent": [loop("W - l", "W + l"), loop("(P - Y)", "(Y - P)")],
        "summed_gradient": [loop("(P - Y) / n", "(P - Y)")],
        "ascent+summed_gradient": [loop("(P - Y) / n", "(Y - P)")],
        "step_doubled_or_halved": [loop("(P - Y)", "(P - Y) * 2")],
        "wrong_divisor": [loop("(P - Y) / n", "(P - Y) / d"), loop("Y) / n", "Y) / Y.size")],
        "gradient_once": [loop("X @ W", "X @ (0 * W)")],
        "learning_rate_ignored": [loop("learning_rate * ", ""), loop("learning_rate", "0.1")],
        "off_by_one": [loop("(steps)", "(steps + 1)"), loop("(steps)", "(1, steps)")],
        "one_step_only": [loop("    return", "        return")],
        "never_updated": [loop("W = W -", "new = W -")],
        "nonzero_start": [
            loop("zeros", "ones"),
            loop(START, "np.random.default_rng().normal(0, 0.01, (d, Y.shape[1]))"),
            loop(START, "np.random.default_rng(0).normal(size=(d, Y.shape[1]))"),
            loop(START, "np.random.default_rng(0).normal(0, 1e-6, (d, Y.shape[1]))"),
        ],
        "losses_accumulated": [
            loop(LOSS, f"sum(losses[-1:]) + {LOSS}"),
            loop(LOSS, f"sum(losses) + {LOSS}"),
        ],
        "losses_averaged": [loop("W, losses\n", "W, np.cumsum(losses) / np.arange(1, steps + 1)")],
        "losses_collapsed": [loop("return W, losses", "return W, sum(losses)")],
        "unrepeatable": [loop("[]", "history")],
        "extra_loss": [
            loop("[]", "[np.log(Y.shape[1])]"),
            loop("W, losses\n", "W, losses + [0]\n"),
        ],
        "notebook_global": [loop("X @ W", "X @ (W + W_trained)")],
        "last_loss_only": [loop("return W, losses", "return W, losses[-1]")],
        "loss_summed": [loop(".sum() / n", ".sum()")],
        "loss_averaged_over_classes": [loop(".sum() / n", ".mean()")],
        "losses_wrong_sign": [loop(LOSS, "np.sum(Y * np.log(P)) / n")],
        "loss_tables": [loop(".sum() / n", " / n")],
        "infinite_loss": [loop("(Y, P)", "(P, Y)")],
        "weights_replaced": [loop("W = W -", "W = -")],
        "W_transposed": [loop("return W", "return W.T")],
        "swapped_results": [loop("return W, losses", "return losses, W")],
        "weights_only": [loop("return W, losses", "return W")],
        "softmax_axis": [loop(", axis=1", ""), loop("axis=1", "axis=0")],
        "no_softmax": [loop("softmax(X @ W, axis=1)", "X @ W")],
        "fixed_steps": [loop("(steps)", "(100)")],
        "elementwise": [
            loop("X.T @", "X.T *"),
        ],
        "three_results": [
            loop("return W,", "return W, 0,"),
        ],
        "logistic": [
            loop("softmax(X @ W, axis=1)", "1 / (1 + np.exp(-X @ W))"),
        ],
        "penalised": [
            loop("(P - Y) / n", "(P - Y) / n - learning_rate * 0.01 * W"),
            loop("X.T @ (P - Y) / n", "(X.T @ (P - Y) + W) / n"),
        ],
        "class_numbers": [
            loop(LOSS, "-np.log(P[np.arange(n), Y]).mean()"),
        ],
        "mini_batches": [
            loop("X.T @ (P - Y) / n", "X[b].T @ (P - Y)[b] / len(b)").replace(
                "P = ", "b = np.random.choice(n, min(n, 32), replace=False); P = "
            ),
        ],
        "wrong_size": [
            loop("Y.shape[1]", "len(np.unique(Y))"),
            loop("Y.shape[1]", "3"),
        ],
        None: [loop("W = W -", "W = 0.9 * W -")],
    },
    "predict": {
        "indices": [f"return {BEST}", f"return {BEST} + 1"],
        "wrong_axis": [
            "return [classes[k] for k in (X @ W).argmax(axis=0)]",
            "return [classes[k] for k in softmax(X @ W, axis=1).argmax(axis=0)]",
        ],
        "no_axis": ["return classes[np.argmax(X @ W)]"],
        "softmax_axis": ["return [classes[k] for k in softmax(X @ W, axis=0).argmax(axis=1)]"],
        "position_off_by_one": [f"return [classes[k - 1] for k in {BEST}]"],
        "every_tied_label": [
            "S = X @ W\nreturn np.array(classes)[np.nonzero(S == S.max(axis=1, keepdims=True))[1]]"
        ],
        "lowest_score": ["return np.array(classes)[(X @ W).argmin(axis=1)]"],
        "sorted_classes": [f"return np.unique(classes)[{BEST}]"],
        "scores_returned": ["return (X @ W).max(axis=1)"],
        "negative_scores": ["return np.array(classes)[abs(X @ W).argmax(axis=1)]"],
        "extra_axis": [f"return np.array(classes)[{BEST}][:, None]"],
        "one_row": [f"for k in {BEST}: return classes[k]"],
        "notebook_global": ["return np.array(classes)[(X @ W_trained).argmax(axis=1)]"],
        None: [
            "return np.array(classes)[(W @ X).argmax(axis=1)]",
        ],
        "labels_cut_short": [
            f"out = np.empty(len(X), str)\nout[:] = np.array(classes)[{BEST}]\nreturn out",
        ],
        "elementwise": [
            "return [classes[k] for k in (X * W).argmax(axis=1)]",
        ],
        "needs_array": [
            f"return classes[{BEST}]",
        ],
    },
}
