"""Model-written answers for lesson 9."""

PRELUDE = """
import random
import pandas as pd
import scipy.special
from scipy.special import logsumexp, rel_entr, softmax
def accuracy(X, Y, W):
    return float(np.mean((X @ W).argmax(axis=1) == Y.argmax(axis=1)))
"""

SHIFT = "z = scores - scores.max(axis=1, keepdims=True)\n"
SLOPES = "X.T @ (P - Y) / len(X)"
SEARCH = """
    best, best_W, top, scores = None, None, -1, []
    for s in strengths:
        W = fit(X_train, Y_train, s)
        score = accuracy(X_val, Y_val, W)
        scores.append(score)
        if score > top or (score == top and s > best):
            best, best_W, top = s, W, score
    return best, best_W, scores
"""
WINS = "score > top or (score == top and s > best)"
BATCHES = """
    n, d = X.shape
    rng = np.random.default_rng(seed)
    W, losses = np.zeros((d, Y.shape[1])), []
    for epoch in range(passes):
        order = rng.permutation(n)
        for start in range(0, n, batch_size):
            rows = order[start : start + batch_size]
            Xb, Yb = X[rows], Y[rows]
            P = softmax(Xb @ W, axis=1)
            W -= learning_rate * Xb.T @ (P - Yb) / len(Xb)
        losses.append(rel_entr(Y, softmax(X @ W, axis=1)).sum() / n)
    return W, losses
"""
DICE = "rng = np.random.default_rng(seed)"
SHUFFLE = "order = rng.permutation(n)"
SLICES = (
    "for start in range(0, n, batch_size):\n            rows = order[start : start + batch_size]"
)
WHOLE_LOSS = "rel_entr(Y, softmax(X @ W, axis=1)).sum() / n"
COLLEAGUE = """
    W = np.zeros((X.shape[1], Y.shape[1]))
    best_W, best_step, best_loss = None, None, np.inf
    for step in range(1, steps + 1):
        P = softmax(X @ W, axis=1)
        W -= learning_rate * X.T @ (P - Y) / len(X_val)
        P_val = softmax(X_val @ W, axis=1)
        loss = rel_entr(Y_val, P_val).sum() / len(X_val)
        if loss < best_loss:
            best_W, best_step = W, step
    return best_W, best_step
"""
SIZE = "(P - Y) / len(X_val)", "(P - Y) / len(X)"
RECORD = "best_loss:\n", "best_loss:\n            best_loss = loss\n"
COPY = "= W, step", "= W.copy(), step"
MOMENTUM = """
    W = np.zeros((X.shape[1], Y.shape[1]))
    V, losses = np.zeros_like(W), []
    for _ in range(steps):
        P = softmax(X @ W, axis=1)
        losses.append(rel_entr(Y, P).sum() / len(X))
        G = X.T @ (P - Y) / len(X)
        V = momentum * V + G
        W = W - learning_rate * V
    return W, losses
"""


def edit(source, *changes):
    for old, new in changes:
        assert old in source, old
        source = source.replace(old, new)
    return source


RIGHT = {
    "log_softmax": [
        "return scores - logsumexp(scores, axis=1, keepdims=True)",
        "return scores - np.logaddexp.reduce(scores, axis=1)[:, None]",
        "m = scores.max(1)\nreturn (scores.T - (m + np.log(np.exp(scores.T - m).sum(0)))).T",
        """
        import math
        rows = []
        for row in scores.tolist():
            total = sum(math.exp(z - max(row)) for z in row)
            rows.append([z - max(row) - math.log(total) for z in row])
        return rows
        """,
    ],
    "penalised_gradient": [
        f"return {SLOPES} + strength * W",
        "return (X.T @ (P - Y) + len(X) * strength * W) / len(X)",
        "return np.einsum('nd,nk->dk', X, softmax(X @ W, axis=1) - Y) / len(X) + strength * W",
        f"G = {SLOPES}\nif strength:\n    G += W * strength\nreturn pd.DataFrame(G)",
    ],
    "choose_strength": [
        SEARCH,
        edit(SEARCH, ("return best, best_W", "return best, fit(X_train, Y_train, strength=best)")),
        """
        models = [fit(X_train, Y_train, s) for s in strengths]
        scores = np.array([accuracy(X_val, Y_val, W) for W in models])
        k = max(range(len(scores)), key=lambda k: (scores[k], strengths[k]))
        return [strengths[k], models[k], scores]
        """,
        """
        scores = {s: accuracy(X_val, Y_val, fit(X_train, Y_train, s)) for s in np.array(strengths)}
        best = max(s for s in scores if np.isclose(scores[s], max(scores.values())))
        return best, fit(X_train, Y_train, best), list(scores.values())
        """,
    ],
    "train_in_batches": [
        BATCHES,
        edit(BATCHES, (DICE, "rng = np.random; rng.seed(seed)")),
        edit(BATCHES, (DICE, "random.seed(seed)"), (SHUFFLE, "order = random.sample(range(n), n)")),
        edit(BATCHES, (SHUFFLE, "order = np.random.default_rng(seed + epoch).random(n).argsort()")),
        edit(BATCHES, (SHUFFLE, "order = rng.choice(n, n, replace=False)")),
        edit(BATCHES, (SHUFFLE, "p = rng.permutation(n); X, Y, order = X[p], Y[p], np.arange(n)")),
        edit(BATCHES, (SLICES, "for rows in np.split(order, range(batch_size, n, batch_size)):")),
        edit(BATCHES, (WHOLE_LOSS, "-np.sum(Y * np.log(softmax(X @ W, axis=1) + 1e-9)) / n")),
        edit(BATCHES, ("return W, losses", "return [pd.DataFrame(W), np.array(losses)]")),
    ],
    "train_and_keep_best": [
        edit(COLLEAGUE, SIZE, RECORD, COPY),
        edit(COLLEAGUE, SIZE, RECORD, ("W -= ", "W = W - ")),
        edit(COLLEAGUE, SIZE, RECORD, COPY, ("loss < ", "loss <= ")),
    ],
    "train_with_momentum": [
        MOMENTUM,
        edit(MOMENTUM, ("V + G", "V - learning_rate * G"), ("W - learning_rate * V", "W + V")),
    ],
}

WRONG = {
    "log_softmax": {
        "no_log": ["return softmax(scores, axis=1)"],
        "wrong_axis": ["return scores - logsumexp(scores, axis=0)"],
        "whole_matrix_sum": [
            "return scores - logsumexp(scores)",
            SHIFT + "return z - np.log(np.exp(z).sum())",
        ],
        "half_shifted": [SHIFT + "return scores - np.log(np.exp(z).sum(axis=1, keepdims=True))"],
        "divided_by_log": [SHIFT + "return z / np.log(np.exp(z).sum(axis=1, keepdims=True))"],
        "total_not_logged": [SHIFT + "return z - np.exp(z).sum(axis=1, keepdims=True)"],
        "log_of_softmax": ["return np.log(softmax(scores, axis=1))"],
        "floor": [
            "return np.log(softmax(scores, axis=1) + 1e-12)",
            "return np.log(softmax(scores, axis=1).clip(1e-300))",
        ],
        "no_shift": [
            "E = np.exp(scores)\nreturn np.nan_to_num(np.log(E / E.sum(axis=1, keepdims=True)))",
            "import math\nreturn [row - math.log(sum(map(math.exp, row))) for row in scores]",
            "return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))",
        ],
        "global_shift": [
            "z = scores - scores.max()\nreturn z - np.log(np.exp(z).sum(axis=1, keepdims=True))"
        ],
        "library_routine": ["return scipy.special.log_softmax(scores, axis=1)"],
    },
    "penalised_gradient": {
        "no_penalty": [f"return {SLOPES}"],
        "penalty_alone": ["return strength * W"],
        "penalty_subtracted": [f"return {SLOPES} - strength * W"],
        "penalty_factor": [
            f"return {SLOPES} + 2 * strength * W",
            f"return {SLOPES} + strength / 2 * W",
        ],
        "penalty_averaged": ["return (X.T @ (P - Y) + strength * W) / len(X)"],
        "penalty_for_slope": [f"return {SLOPES} + strength / 2 * np.sum(W**2)"],
        "weights_summed": [f"return {SLOPES} + strength * W.sum()"],
        "size_or_sign_only": [f"return {SLOPES} + strength * np.sign(W)"],
        "first_row_spared": [f"G = {SLOPES}\nG[1:] += strength * W[1:]\nreturn G"],
        "summed": ["return X.T @ (P - Y) + strength * W"],
        "true_minus_predicted": ["return X.T @ (Y - P) / len(X) + strength * W"],
        "changed_arguments": [f"W *= strength\nreturn {SLOPES} + W"],
    },
    "choose_strength": {
        "unlisted_1": [
            edit(
                SEARCH,
                ("best, best_W, top = s, W, score", "best, best_W = s, W\n        top = score"),
            )
        ],
        None: [
            edit(SEARCH, ("    return", "        if score == 1: break\n    return")),
            edit(SEARCH, ("-1", "0"), ("s > best", "best and s > best")),
        ],
        "trained_on_other_rows": [edit(SEARCH, ("fit(X_train, Y_train", "fit(X_val, Y_val"))],
        "scored_on_training": [edit(SEARCH, ("(X_val, Y_val, W)", "(X_train, Y_train, W)"))],
        "last_strength": [edit(SEARCH, ("best, best_W, top = s, W, score", "best, best_W = s, W"))],
        "unlisted_2": [edit(SEARCH, (WINS, "score > top or s > best"))],
        "lowest_accuracy": [edit(SEARCH, (WINS, "score < top"), ("-1", "2"))],
        "last_weights": [edit(SEARCH, ("return best, best_W", "return best, W"))],
        "position_for_strength": [edit(SEARCH, ("return best,", "return np.argmax(scores),"))],
        "accuracy_for_strength": [edit(SEARCH, ("return best,", "return top,"))],
        "accuracies_reordered": [edit(SEARCH, ("in strengths", "in sorted(strengths)"))],
        "tie_not_to_strongest": [
            edit(SEARCH, (WINS, "score > top")),
            edit(SEARCH, (WINS, "score >= top")),
            edit(SEARCH, ("s > best", "s < best")),
        ],
    },
    "train_in_batches": {
        "size_for_count": [
            edit(BATCHES, (SLICES, "for rows in np.array_split(order, batch_size):"))
        ],
        "ascent": [edit(BATCHES, ("P - Yb", "Yb - P"))],
        "short_batch_dropped": [edit(BATCHES, ("range(0, n,", "range(0, n - batch_size + 1,"))],
        "divided_by_batch_size": [edit(BATCHES, ("len(Xb)", "batch_size"))],
        "not_averaged": [edit(BATCHES, ("len(Xb)", "n")), edit(BATCHES, (" / len(Xb)", ""))],
        "one_step_a_pass": [edit(BATCHES, ("    W -= ", "W -= "))],
        "every_row_in_every_step": [edit(BATCHES, ("X[rows], Y[rows]", "X, Y"))],
        "labels_shuffled_apart": [
            edit(BATCHES, ("Y[rows]", "Y[start : start + batch_size]")),
            edit(BATCHES, ("Y[rows]", "rng.permutation(Y)[rows]")),
        ],
        "rows_skipped": [edit(BATCHES, (SHUFFLE, "order = rng.integers(n, size=n)"))],
        "loss_for_each_batch": [edit(BATCHES, ("losses.append", "    losses.append"))],
        "loss_too_early": [edit(BATCHES, (WHOLE_LOSS, "rel_entr(Yb, P).sum() / len(Yb)"))],
        "loss_of_one_batch": [
            edit(BATCHES, (WHOLE_LOSS, "rel_entr(Yb, softmax(Xb @ W, axis=1)).sum() / len(Yb)"))
        ],
        "evened_batches": [
            edit(BATCHES, (SLICES, "for rows in np.array_split(order, -(-n // batch_size)):"))
        ],
        "not_seeded": [
            edit(BATCHES, ("rng(seed)", "rng()")),
            edit(BATCHES, ("rng(seed)", "rng(seed or None)")),
            edit(BATCHES, (SHUFFLE, "order = np.random.permutation(n)")),
        ],
        "seed_ignored": [edit(BATCHES, ("rng(seed)", "rng(42)"))],
        "same_batches": [
            edit(BATCHES, (SHUFFLE, "order = np.arange(n)")),
            edit(BATCHES, (SHUFFLE, "order = np.random.default_rng(seed).permutation(n)")),
        ],
    },
    "train_and_keep_best": {
        None: [
            edit(COLLEAGUE, SIZE, RECORD, COPY, change)
            for change in [
                ("X_val @ W, axis=1", "X_val @ W"),
                ("rel_entr(Y_val, P_val)", "((Y_val - P_val) ** 2)"),
                ("np.inf", "99"),
            ]
        ],
        "record_too_low": [
            edit(COLLEAGUE, SIZE, RECORD, COPY, ("None, None, np.inf", "W, 0, 1.0"))
        ],
        "gives_up": [
            edit(
                COLLEAGUE,
                SIZE,
                RECORD,
                COPY,
                ("    return", f"        elif step - best_step >= {patience}: break\n    return"),
            )
            for patience in (2, 100)
        ],
        "small_gains_missed": [
            edit(COLLEAGUE, SIZE, RECORD, COPY, ("loss < ", "loss + 1e-6 < ")),
        ],
        "best_accuracy": [
            edit(
                COLLEAGUE,
                SIZE,
                RECORD,
                COPY,
                ("rel_entr(Y_val, P_val).sum() / len(X_val)", "-accuracy(X_val, Y_val, W)"),
            )
        ],
        "unmended": [COLLEAGUE, edit(COLLEAGUE, COPY)],
        "step_size": [edit(COLLEAGUE, RECORD), edit(COLLEAGUE, RECORD, COPY)],
        "last_step": [edit(COLLEAGUE, SIZE), edit(COLLEAGUE, SIZE, COPY)],
        "last_weights": [edit(COLLEAGUE, SIZE, RECORD)],
        "last_dip": [
            edit(COLLEAGUE, SIZE, COPY, ("    return", "        best_loss = loss\n    return"))
        ],
        "first_dip": [
            edit(COLLEAGUE, SIZE, RECORD, COPY, ("    return", "        else: break\n    return"))
        ],
        "counted_from_zero": [edit(COLLEAGUE, SIZE, RECORD, COPY, ("1, steps + 1", "steps"))],
    },
    "train_with_momentum": {
        "no_momentum": [edit(MOMENTUM, ("learning_rate * V", "learning_rate * G"))],
        "averaged_velocity": [edit(MOMENTUM, ("+ G", "+ (1 - momentum) * G"))],
        "old_velocity": [
            edit(MOMENTUM, ("V = momentum", "old, V = V, momentum"), ("rate * V", "rate * old"))
        ],
        "previous_slopes_only": [edit(MOMENTUM, ("rate * V\n", "rate * V\n        V = G\n"))],
        "never_fades": [edit(MOMENTUM, ("momentum * V", "V"))],
        "ascent": [edit(MOMENTUM, ("V + G", "V - G"))],
        "summed": [edit(MOMENTUM, ("(P - Y) / len(X)", "(P - Y)"))],
    },
}
