"""Model-written answers for lesson 2."""

PRELUDE = """
import pandas as pd
X_train, n, rate = np.ones((5, 2)), 5, 0.1
demo = np.ones((4, 3))
"""


def nudging(slope, h=1e-5, start="W = W.astype(float)", result="np.zeros(W.shape)"):
    return f"""
        {start}
        slopes, h, base = {result}, {h}, loss(W)
        for place in np.ndindex(W.shape):
            E = np.zeros(W.shape)
            E[place] = h
            {slope}
        return slopes
    """


CENTRAL = "slopes[place] = (loss(W + E) - loss(W - E)) / (2 * h)"
FORWARD = "slopes[place] = (loss(W + E) - base) / h"
IN_PLACE = "W[place] += h; slopes[place] = (loss(W) - base) / h"

RIGHT = {
    "gradient": [
        "return X.T @ (P - Y) / len(X)",
        "return np.einsum('nd,nk->dk', X, P - Y) / X.shape[0]",
        "return np.mean([np.outer(x, p - y) for x, p, y in zip(X, P, Y)], axis=0)",
        "return [[sum(x * g) / len(X) for g in (P - Y).T] for x in X.T]",
        "return pd.DataFrame(X).T.dot(pd.DataFrame(P - Y)) / len(X)",
        "return np.matrix(X).T * np.matrix(P - Y) / len(X)",
        "return (X.T.astype('f4') @ (P - Y).astype('f4')) / len(X)",
        "P = P.copy()\nP[np.arange(len(P)), Y.argmax(1)] -= 1\nprint(P)\nreturn X.T @ P / len(P)",
        "def gradient(a, b, c, l2=0.0): return -((c - b).T @ a).T / len(a) + l2",
        """
        def logged(function):
            def wrapper(*arguments):
                return function(*arguments)
            return wrapper
        @logged
        def gradient(X, P, Y):
            return X.T @ (P - Y) / len(X)
        """,
    ],
    "descend": [
        "return W - learning_rate * slopes",
        "W = W.copy()\nW -= learning_rate * slopes\nreturn W",
        "return [[w - learning_rate * s for w, s in zip(*rows)] for rows in zip(W, slopes)]",
        "descend = lambda w, g, lr=0.1: np.subtract(w, lr * g, dtype=np.float32)",
    ],
    "numerical_gradient": [
        *(nudging(CENTRAL, h) for h in (0.1, 1e-3, 1e-6, 1e-10)),
        *(nudging(FORWARD, h) for h in (1e-2, 1e-4, 1e-8)),
        nudging("slopes[place] = (base - loss((W - E).tolist())) / h", start="pass"),
        nudging(IN_PLACE + "; W[place] -= h", start="W = np.asarray(W, float)"),
        nudging("h = 1e-6 * max(1, abs(W[place])); E[place] = h; " + CENTRAL),
    ],
}

WRONG = {
    "gradient": {
        "true_minus_predicted": ["return X.T @ (Y - P) / len(X)"],
        "summed": ["return X.T @ (P - Y)", "return sum(map(np.outer, X, P - Y))"],
        "true_minus_predicted+summed": ["return X.T @ (Y - P)"],
        "d_for_n": ["return X.T @ (P - Y) / X.shape[1]"],
        "K_for_n": ["return X.T @ (P - Y) / Y.shape[1]"],
        "over_K": ["return X.T @ (P - Y) / Y.size"],
        "over_n": ["return X.T @ (P - Y) / len(X) ** 2"],
        "times_2": ["return 2 * X.T @ (P - Y) / len(X)"],
        "transposed": ["return (P - Y).T @ X / len(X)"],
        "transposed+summed": ["return (P - Y).T @ X"],
        "reshaped": ["return ((P - Y).T @ X).reshape(X.shape[1], -1) / len(X)"],
        "elementwise": ["return X.T * (P - Y) / len(X)", "return (X * (P - Y)).mean(axis=0)"],
        "not_transposed": ["return X @ (P - Y) / len(X)"],
        "first_example_only": ["return np.outer(X[0], P[0] - Y[0])"],
        "last_example_only": ["for x, g in zip(X, P - Y): G = np.outer(x, g)\nreturn G / len(X)"],
        "example_skipped": ["return X[1:].T @ (P - Y)[1:] / len(X)"],
        "no_gap": [f"return X.T @ {gap} / len(X)" for gap in ("P", "abs(P - Y)", "(P * Y)")],
        "rounded_gap": [f"return X.T @ (P - Y).round({k}) / len(X)" for k in (3, 4)],
        "gap_without_brackets": [
            "return X.T @ P - Y / len(X)",
            "return X.T @ P - X.T @ Y / len(X)",
        ],
        "multiplied_by_n": ["return X.T @ (P - Y) * len(X)"],
        "averaged_too_early": ["return np.outer(X.mean(0), (P - Y).mean(0))"],
        "signs_dropped": ["return abs(X.T @ (P - Y)) / len(X)"],
        "collapsed": ["return (X.T @ (P - Y) / len(X)).mean(axis=0)"],
        "notebook_global": [
            "return X_train.T @ (P - Y) / len(P)",
            "return X.T @ (P - Y) / n",
            "return demo.T @ (P - Y) / len(X)",
            "return X.T @ (P - Y) / len(demo)",
        ],
        "not_averaged": [
            "return X[:, :, None] * (P - Y)[:, None]" + end for end in ("", " / len(X)")
        ],
        "n_off_by_one": ["return X.T @ (P - Y) / (len(X) - 1)"],
        "changed_arguments": ["P -= Y\nreturn X.T @ P / len(X)"],
        "hard_coded": ["return [[1.995, -2.265, 0.27], [0.665, -0.755, 0.09]]"],
        "returns_none": ["X.T @ (P - Y) / len(X)"],
        "undefined_name": ["return X.T @ (P - Y) / count"],
        "wrong_parameters": ["def gradient(X, gap): return X.T @ gap / len(X)"],
        "raises_error": ["raise SystemExit"],
        "library_routine": [
            "from autograder.checks import model_answer\n"
            "return model_answer.course_answer('gradient').function()(X, P, Y)"
        ],
        "class_numbers": [
            "P = P.copy()\nP[range(len(X)), Y] -= 1\nreturn X.T @ P / len(X)",
        ],
        None: [
            "return X.T @ (P - Y) / len(X) + 0.001",
            "return X.T @ (P - Y) // len(X)",
            "return np.clip(X.T @ (P - Y) / len(X), -5, 5)",
            "G = X.T @ (P - Y) / len(X)\nG[0] = 0\nreturn G",
            "G = X.T @ (P - Y) / len(X)\nG[:, -1] = 0\nreturn G",
            "return X.T @ (P - Y) / 150",
            "return X.T @ (P - Y) ** 3 / len(X)",
            "return X.T @ (P.round() - Y) / len(X)",
        ],
    },
    "descend": {
        "ascent": ["return W + learning_rate * slopes"],
        "learning_rate_ignored": ["return W - slopes", "return W - 0.1 * slopes"],
        "notebook_global": ["return W - rate * slopes"],
        "rounded": ["return (W - learning_rate * slopes).round(4)"],
        "slopes_altered": [f"return W - learning_rate * np.{f}(slopes)" for f in ("abs", "sign")],
        "step_only": ["return -learning_rate * slopes"],
        "rate_misplaced": ["return (W - slopes) * learning_rate"],
        "step_rescaled": ["return W - learning_rate * slopes / len(W)"],
        "wrong_sign": ["return learning_rate * slopes - W"],
        "changed_arguments": ["W -= learning_rate * slopes\nreturn W"],
        None: [
            "return round(W - learning_rate * slopes, 4)",
        ],
        "no_step": [
            "new = W - learning_rate * slopes\nreturn W",
        ],
        "returns_none": ["W -= learning_rate * slopes"],
    },
    "numerical_gradient": {
        "wrong_step": [
            nudging(CENTRAL + " * 2"),
            nudging("slopes[place] = loss(W + E) - base"),
            nudging("slopes[place] = (loss(W + E) - loss(W - E)) / 2 * h"),
        ],
        "one_sided": [
            nudging(FORWARD + " / 2"),
            nudging("V = W + E; up = loss(V); V -= E; slopes[place] = (up - loss(V)) / (2 * h)"),
        ],
        "not_restored": [
            nudging(IN_PLACE),
            nudging(IN_PLACE, start="pass"),
            nudging(CENTRAL + "; W[place] -= h", start="W = np.asarray(W, float)"),
        ],
        "made_whole": [nudging(CENTRAL, start="W = W.astype(int)")],
        "integer_weights": [
            nudging(IN_PLACE + "; W[place] -= h", start="W = W.copy()"),
            nudging(CENTRAL, start="pass", result="np.zeros_like(W)"),
        ],
        "all_at_once": [
            "return (loss(W + 1e-5) - loss(W - 1e-5)) / 2e-5",
            nudging("E[place[0]] = h; " + CENTRAL),
        ],
        "measured_at_zero": [
            nudging("slopes[place] = (loss(W * (E == 0) + E) - loss(W * (E == 0) - E)) / (2 * h)")
        ],
        "not_a_difference": [nudging("slopes[place] = loss(W + E) - loss(W - E) / (2 * h)")],
        "step_too_large": [nudging(FORWARD, 1), nudging(FORWARD, 0.1)],
        "no_difference": [nudging(CENTRAL, 1e-20)],
        "wrong_sign": [nudging(CENTRAL + " * -1")],
        None: [
            nudging(CENTRAL + " * (place[0] == 0)"),
        ],
        "library_routine": [
            "from scipy.optimize import approx_fprime as f\n"
            "return f(W.ravel(), lambda w: loss(w.reshape(W.shape))).reshape(W.shape)"
        ],
    },
}
