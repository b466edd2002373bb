"""Model-written answers for lesson 12."""

PRELUDE = """
from scipy.special import log_softmax, rel_entr, softmax

def both_slopes(X, Y, A, B):
    H = (X @ A).clip(0)
    G = (softmax(H @ B, axis=1) - Y) / len(X)
    return X.T @ np.where(H > 0, G @ B.T, 0), H.T @ G

def mean_loss(X, Y, A, B):
    return -np.sum(Y * log_softmax((X @ A).clip(0) @ B, axis=1)) / len(X)
"""

FORWARD = """
    Z = X.dot(W1)
    H = np.where(Z > 0, Z, 0)
    return H, softmax(H.dot(W2), axis=1)
"""
BACK = """
    Z = X @ W1
    H = np.maximum(0, Z)
    dS = (softmax(H @ W2, axis=1) - Y) / X.shape[0]
    dH = dS @ W2.T
    dZ = dH * (Z > 0)
    return X.T @ dZ, H.T @ dS
"""
GATED = "dH * (Z > 0)"
LOOP = """
    A, B, history = W1.copy(), W2.copy(), []
    for step in range(steps):
        dA, dB = both_slopes(X, Y, A, B)
        A -= learning_rate * dA
        B -= learning_rate * dB
        history.append(mean_loss(X, Y, A, B))
    return A, B, history
"""
LOSS = "mean_loss(X, Y, A, B)"
DEEP = """
    H1 = (X @ W1).clip(0)
    H2 = (H1 @ W2).clip(0)
    G3 = (softmax(H2 @ W3, axis=1) - Y) / len(X)
    G2 = G3 @ W3.T * (H2 > 0)
    G1 = G2 @ W2.T * (H1 > 0)
    return [X.T @ G1, H1.T @ G2, H2.T @ G3]
"""

RIGHT = {
    "forward_pass": [
        FORWARD,
    ],
    "pass_back": [
        "return np.where(H == 0, 0, np.dot(gaps, W2.T))",
        "return (W2 @ gaps.T).T * np.sign(H)",
        "back = gaps @ W2.T\nback[H <= 0] = 0\nreturn back",
    ],
    "hidden_gradients": [
        BACK,
        BACK.replace("Z > 0", "Z >= 0"),
        BACK.replace("(Z > 0)", "np.heaviside(Z, 0.5)"),
        """
        first, second = np.zeros(W1.shape), np.zeros(W2.shape)
        for x, y in zip(X, Y):
            hidden = np.maximum(x @ W1, 0)
            gap = softmax(hidden @ W2) - y
            second += np.outer(hidden, gap)
            first += np.outer(x, (W2 @ gap) * (hidden > 0))
        return first / len(X), second / len(X)
        """,
    ],
    "train_network": [
        LOOP,
        LOOP.replace(
            LOSS, "-np.mean(np.log(softmax((X @ A).clip(0) @ B, axis=1)[Y == 1] + 1e-12))"
        ).replace("B, history\n", "B, np.array(history)\n"),
    ],
    "deep_gradients": [
        DEEP,
        """
        tables, layers = [W1, W2, W3], [X]
        for W in tables[:-1]:
            layers.append(np.maximum(layers[-1] @ W, 0))
        gaps, slopes = softmax(layers[-1] @ W3, axis=1) - Y, []
        for W, H in zip(tables[::-1], layers[::-1]):
            slopes.insert(0, H.T @ gaps / len(X))
            gaps = gaps @ W.T * (H > 0)
        return tuple(slopes)
        """,
    ],
}

WRONG = {
    "forward_pass": {
        "global_shift": [
            """
            H = np.maximum(X @ W1, 0)
            E = np.exp(H @ W2 - (H @ W2).max())
            return H, E / E.sum(axis=1, keepdims=True)
            """,
        ],
        "no_shift": [
            """
            H = X @ W1
            H[H < 0] = 0
            E = np.exp(H @ W2)
            return [H, E / E.sum(axis=1)[:, None]]
            """,
        ],
        "no_relu": [FORWARD.replace("np.where(Z > 0, Z, 0)", "Z")],
        "on_or_off": [FORWARD.replace("Z, 0)", "1, 0)")],
        "relu_on_scores": [FORWARD.replace("H.dot(W2)", "H.dot(W2).clip(0)")],
        "no_softmax": [FORWARD.replace("softmax(H.dot(W2), axis=1)", "H @ W2")],
        "softmax_axis": [FORWARD.replace(", axis=1", "")],
        None: [FORWARD.replace("np.where(Z > 0, Z, 0)", "abs(Z)")],
    },
    "pass_back": {
        "no_gate": ["return gaps @ W2.T * (H >= 0)"],
        "times_output": ["return gaps @ W2.T * H"],
        "relu_on_blame": ["return np.maximum(gaps @ W2.T, 0) * (H > 0)"],
        "no_brackets": ["return gaps @ W2.T * H > 0"],
        "gate_reversed": ["return np.where(H > 0, 0, gaps @ W2.T)"],
        "not_transposed": ["return (gaps @ W2) * (H > 0)"],
        None: ["return gaps @ W2.T * (H > 0) / len(H)", "return gaps @ W2.T * (H > 1e-6)"],
    },
    "hidden_gradients": {
        "no_gate": [BACK.replace(GATED, "dH"), BACK.replace("Z > 0", "H >= 0")],
        "times_output": [BACK.replace(GATED, "dH * H")],
        "relu_on_blame": [BACK.replace(GATED, "dH * (dH > 0)")],
        "smooth_gate": [BACK.replace(GATED, "dH * H * (1 - H)")],
        "sums_for_features": [BACK.replace("H.T @", "Z.T @")],
        "softmax_axis": [BACK.replace(", axis=1", "")],
        "no_softmax": [BACK.replace("softmax(H @ W2, axis=1)", "H @ W2")],
        "gap_reversed": [
            BACK.replace("softmax(H @ W2, axis=1) - Y", "Y - softmax(H @ W2, axis=1)")
        ],
        "not_averaged": [BACK.replace(" / X.shape[0]", "")],
        "averaged_twice": [BACK.replace("X.T @ dZ", "X.T @ dZ / len(X)")],
        None: [
            BACK.replace("X.T @ dZ, H.T @ dS", "H.T @ dS, X.T @ dZ"),
            BACK.replace("W2.T", "W2"),
            BACK.replace("(Z > 0)", "(Z > 0).any(axis=0)"),
            BACK.replace("X.T @ dZ,", "(X.T @ dZ).astype(W1.dtype),"),
        ],
    },
    "train_network": {
        "loss_before": [
            LOOP.replace("dA, dB =", f"before = {LOSS}; dA, dB =").replace(f"({LOSS})", "(before)")
        ],
        "loss_not_averaged": [LOOP.replace(LOSS, f"{LOSS} / Y.shape[1]")],
        "one_layer_learns": [LOOP.replace("A -= learning_rate * dA", "pass")],
        "slopes_once": [LOOP.replace("both_slopes(X, Y, A, B)", "both_slopes(X, Y, W1, W2)")],
        "one_after_the_other": [LOOP.replace("* dB", "* both_slopes(X, Y, A, B)[1]")],
        "uphill": [LOOP.replace("-=", "+=")],
        None: [LOOP.replace(".copy()", ""), LOOP.replace("range(steps)", "range(min(steps, 100))")],
    },
    "deep_gradients": {
        "no_gate": [DEEP.replace(" * (H1 > 0)", "")],
        "gate_skipped": [DEEP.replace("G2 @ W2.T", "G3 @ W3.T @ W2.T")],
        "no_relu": [DEEP.replace("(X @ W1).clip(0)", "X @ W1")],
        None: [DEEP.replace(" / len(X)", "")],
    },
}
