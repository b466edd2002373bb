"""Model-written answers that bear the marks of a known mistake, but have made another."""

PRELUDE = """
from scipy.special import rel_entr, softmax
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
"""

TRAIN = """
W, losses = np.zeros((X.shape[1], Y.shape[1])), []
for step in range(steps):
    P = softmax(X @ W, axis=1)
    losses.append(rel_entr(Y, P).sum() / len(X))
    W = W - learning_rate * X.T @ (P - Y) / len(X)
return W, losses
"""
CHOOSE = """
fitted = [fit(X_train, Y_train, strength) for strength in strengths]
def accuracy(X, Y, W):
    return np.mean((X @ W).argmax(axis=1) == Y.argmax(axis=1))
scores = [accuracy(X_val, Y_val, W) for W in fitted]
best = max(range(len(fitted)), key=lambda i: KEY)
return strengths[best], fitted[best], scores
"""

RIGHT = {
    # Unlike `numerical_gradient`, this task says that the weights are floats.
    "descend": ["after = W.copy()\nafter -= learning_rate * slopes\nreturn after"],
}

WRONG = {
    "one_hot": {
        "needs_array": [
            """
            Y = np.zeros((labels.shape[0], len(classes)))
            Y[np.arange(len(Y)), [classes.index(label) for label in labels]] = 1
            return Y
            """
        ],
        "unlisted_1": [
            """
            Y = np.zeros((labels, len(classes)))
            for row, label in enumerate(labels):
                Y[row, classes.index(label)] = 1
            return Y
            """
        ],
    },
    "cross_entropy": {
        "summed": ["return -np.sum(Y * np.log(P * Y + 1e-15))"],
        "unlisted_2": ["return -np.log(P[Y.astype(bool)]).sum() / P.shape[2]"],
    },
    "gradient": {"unlisted_3": ["return 2 * X.T @ (P - Y)"]},
    "numerical_gradient": {
        "unlisted_4": [
            """
            slopes = np.zeros(W.shape)
            for i in range(W.size):
                nudge = np.zeros(W.shape)
                place = i // W.shape[0], i % W.shape[1]
                nudge[place] = 1e-5
                slopes[place] = (loss(W + nudge) - loss(W - nudge)) / 2e-5
            return slopes
            """
        ]
    },
    "train": {
        "unlisted_5": [
            TRAIN.replace("(P - Y)", "(P.T - Y)"),
            TRAIN.replace("X.T @ (P - Y)", "(X.T @ (P - Y)).T"),
        ],
        "unlisted_6": [TRAIN.replace("[]", "[0] * steps")],
        "unlisted_7": [
            TRAIN.replace(
                "    losses.app",
                "    if np.isnan(P).any(): break\n    if step % 10 == 0:\n        losses.app",
            )
        ],
    },
    "predict": {
        None: ["return np.unique(classes)[np.argmax(X @ W, axis=1) - 1]"],
        "unlisted_8": ["return (softmax(X @ W, axis=1) > 0.5).astype(int)"],
    },
    "next_character_examples": {
        "unlisted_9": [
            """
            contexts = [text[i : i + width] for i in range(len(text) - width)]
            targets = [context[width] for context in contexts]
            return contexts, targets
            """
        ],
        "unlisted_10": [
            """
            letters = sorted(set(text))
            starts = range(len(letters) - width)
            return [text[i : i + width] for i in starts], [text[i + width] for i in starts]
            """
        ],
    },
    "expit_probabilities": {
        "upside_down": ["E = 1 / (1 + np.exp(-scores))\nreturn E.sum(axis=1, keepdims=True) / E"]
    },
    "yes_probabilities": {
        "unlisted_11": [
            "return np.transpose([m.predict_proba(k)[:, 1] for k, m in enumerate(models)])"
        ]
    },
    "recall_per_class": {
        "missing_attribute": [
            "return [row[k] / sum(row) if sum(row) else np.NaN for k, row in enumerate(counts)]"
        ],
        "integer_array": [
            """
            hits, totals = np.diag(counts), counts.sum(axis=1)
            return np.divide(hits, totals, out=np.zeros_like(hits), where=totals > 0)
            """
        ],
    },
    "route": {"unlisted_12": ["return (classes[row.argmax()] for row in P)"]},
    "household_model": {
        "label_as_feature": [
            f"""
            columns = make_column_transformer(({step}, ["top_category"]))
            return make_pipeline(columns, LogisticRegression())
            """
            for step in ("OneHotEncoder()", "'drop'")
        ]
    },
    "penalised_gradient": {
        "unlisted_13": [
            "P = softmax(X @ W, axis=1)\nreturn np.tanh(X.T @ (P - Y)) + np.sin(strength * W)"
        ]
    },
    "head_to_head": {
        "unlisted_14": ["return {'wins': sum(first == true), 'losses': second}"],
        "unlisted_15": [
            """
            wins = np.sum((first == true) & second)
            return wins, np.sum((first != true) & (second == true))
            """
        ],
    },
    "choose_strength": {
        None: [
            CHOOSE.replace("KEY", "strengths[i]"),
            CHOOSE.replace("KEY", "(scores[i], accuracy(X_train, Y_train, fitted[i]))"),
        ]
    },
    "table_model": {
        "numbers_one_hot": [
            """
            encoded = make_column_transformer((OneHotEncoder(), list(X.select_dtypes("number"))))
            return make_pipeline(encoded, LogisticRegression())
            """
        ]
    },
    "softmax": {
        "unlisted_16": ["E = np.exp(scores - np.max(scores))\nreturn (E / np.sum(E, axis=0)).T"]
    },
}
