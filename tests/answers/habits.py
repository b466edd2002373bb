"""Model-written answers with the habits of tutorials and the slips of beginners."""

PRELUDE = "from scipy.special import expit, logsumexp, rel_entr, softmax"

RIGHT = {
    "predict": [
        """
        E = np.exp(X @ W)
        return [classes[np.argmax(p)] for p in E / E.sum(1, keepdims=True)]
        """
    ],
    "train": [
        """
        W, losses = np.zeros((X.shape[1], Y.shape[1])), []
        while True:
            if len(losses) == steps:
                break
            P = softmax(X @ W, axis=1)
            losses.append(rel_entr(Y, P).sum() / len(X))
            for i in range(len(X)):
                W -= learning_rate * np.outer(X[i], P[i] - Y[i]) / len(X)
        return W, losses
        """
    ],
    "majority_baseline": [
        "return len(labels[labels == max(labels, key=list(labels).count)]) / len(labels)",
        "return max(map(labels.count, labels)) / len(labels) if labels else 0",
    ],
    "yes_probabilities": ["return expit(np.transpose([m.decision_function(X) for m in models]))"],
}

WRONG = {
    "softmax": {
        "exponential_of_share+no_keepdims": [
            """
            def softmax(scores):
                totals = np.sum(np.exp(scores), axis=1)
                return np.exp(scores / totals)
            """,
        ],
        "leftover_raise": [
            """
            def softmax(scores):
                raise NotImplementedError()
                E = np.exp(scores - scores.max(axis=1, keepdims=True))
                return E / E.sum(axis=1, keepdims=True)
            """,
        ],
    },
    "one_hot": {
        "classes_as_count": [
            """
            def one_hot(labels, classes):
                identity = np.eye(classes)
                return identity[labels]
            """,
        ],
        "hidden_error": [
            """
            def one_hot(labels, classes):
                try:
                    Y = np.zeros((len(classes), labels.shape[0]))
                    for i, label in enumerate(labels):
                        Y[label][i] = 1
                    return Y
                except Exception:
                    return None
            """,
        ],
        "width_from_labels": [
            """
            def one_hot(labels, classes):
                classes = set(labels)
                rows = {c: np.identity(len(classes))[k, :] for k, c in enumerate(classes)}
                return np.array(list(map(rows.get, labels)), dtype=np.int32)
            """,
        ],
        "needs_array": [
            """
            def one_hot(labels, classes):
                columns = []
                for c in classes:
                    columns.append((labels == c).astype(int))
                return np.array(columns).T
            """,
        ],
        "not_zeros_and_ones": [
            "return np.where(np.equal.outer(labels, classes), 0.99, 0.01)",
        ],
        "one_column_for_two": [
            """
            def one_hot(labels, classes):
                Y = np.array([[x == c for c in classes] for x in labels], dtype=int)
                return Y[:, 1:] if len(classes) == 2 else Y
            """,
        ],
    },
    "cross_entropy": {
        "binary_formula+not_averaged": [
            """
            def cross_entropy(P, Y):
                total = 0
                for y, p in zip(Y, P):
                    total += -(y * np.log(p)) - ((1 - y) * np.log(1 - p))
                return total
            """,
        ],
        "class_numbers": [
            """
            def cross_entropy(P, Y):
                n = P.shape[0]
                picked = P[np.arange(n), Y]
                return -np.sum(np.log(picked + 1e-7)) / n
            """,
        ],
        "squared_error": [
            "return np.mean((P - Y) ** 2)",
        ],
        "unlisted_1": [
            """
            def cross_entropy(P, Y):
                if (P == 0).any():
                    return -np.lgo((P * Y).sum(axis=1)).mean()
                return -(Y * np.log(P)).sum() / len(P)
            """,
        ],
    },
    "numerical_gradient": {
        "flat_weights": [
            """
            def numerical_gradient(loss, W):
                h = 1e-4
                G = np.zeros_like(W)
                for i in range(W.size):
                    old = W[i]
                    W[i] = old + h
                    up = loss(W)
                    W[i] = old - h
                    down = loss(W)
                    G[i] = (up - down) / (2 * h)
                    W[i] = old
                return G
            """,
            """
            def numerical_gradient(loss, W, h=1e-4):
                G = np.zeros(W.shape)
                nudges = np.diag(h * np.ones(W.shape))
                for i in range(W.size):
                    G[i] = (loss(W + nudges[:, i]) - loss(W - nudges[:, i])) / (2 * h)
                return G
            """,
        ],
        "loss_of_part": [
            "return [[(loss(w + 1e-5) - loss(w)) / 1e-5 for w in row] for row in W]",
        ],
        "slopes_in_weights": [
            """
            def numerical_gradient(loss, W):
                h = 0.00001
                slopes = W
                for i in np.ndindex(W.shape):
                    up, down = W.astype(float), W.astype(float)
                    up[i] += h
                    down[i] -= h
                    slopes[i] = (loss(up) - loss(down)) / (2 * h)
                return slopes
            """,
        ],
    },
    "train": {
        "stops_early": [
            """
            def train(X, Y, learning_rate, steps):
                n = len(Y)
                W = np.zeros((X.shape[1], Y.shape[1]))
                last, losses = float("inf"), []
                for _ in range(steps):
                    P = softmax(X @ W, axis=1)
                    W = W - learning_rate * ((X.T @ (P - Y)) / n)
                    cost = (-1 / n) * np.sum(np.sum(Y * np.log(P)))
                    losses.append(cost)
                    if abs(last - cost) < 1e-5:
                        break
                    last = cost
                return W, losses
            """,
            """
            def train(X, Y, learning_rate, steps):
                n = X.shape[0]
                W = np.zeros((X.shape[1], Y.shape[1]))
                losses = []
                for _ in range(steps):
                    P = softmax(np.matmul(X, W), axis=1)
                    losses.append(rel_entr(Y, P).sum() / n)
                    G = np.matmul(np.transpose(X), (1 / n) * (P - Y))
                    W = W - learning_rate * G
                    if np.linalg.norm(G) < 1e-4:
                        break
                return W, losses
            """,
        ],
        "mini_batches": [
            """
            def train(X, Y, learning_rate, steps):
                W = np.zeros((X.shape[1], Y.shape[1]))
                losses = []
                for _ in range(steps):
                    for b in range(int(X.shape[0] / 10)):
                        Xb, Yb = X[10 * b : 10 * b + 10], Y[10 * b : 10 * b + 10]
                        W = W - learning_rate * Xb.T @ (softmax(np.dot(Xb, W), axis=1) - Yb) / 10
                    losses.append(rel_entr(Y, softmax(X @ W, axis=1)).sum() / len(X))
                return W, losses
            """,
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                W = np.zeros((d, Y.shape[1]))
                losses = []
                for _ in range(steps):
                    for i in np.random.permutation(n):
                        x, y = X[i].reshape(d, 1), Y[i].reshape(-1, 1)
                        W = W + learning_rate * x.dot((y - softmax(np.dot(W.T, x), axis=0)).T)
                    losses.append(rel_entr(Y, softmax(X @ W, axis=1)).sum() / n)
                return W, losses
            """,
        ],
        "summed_gradient+separate_bias+binary_formula": [
            """
            def train(X, Y, learning_rate, steps):
                W, b = np.zeros((X.shape[1], Y.shape[1])), np.zeros(Y.shape[1])
                losses = []
                for _ in range(steps):
                    miss = Y - softmax(np.dot(X, W) + b, axis=1)
                    W += learning_rate * np.dot(X.T, miss)
                    b += learning_rate * np.mean(miss, axis=0)
                    P = softmax(np.dot(X, W) + b, axis=1)
                    losses.append((-Y * np.log(P) - (1 - Y) * np.log(1 - P)).mean())
                return W, losses
            """,
        ],
        "added_ones": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                W = np.zeros((d + 1, Y.shape[1]))
                X = np.c_[np.ones(n), X]
                losses = []
                for _ in range(steps):
                    P = softmax(X.dot(W), axis=1)
                    losses.append((-1 / n) * np.sum(Y * np.log(P + 1e-15)))
                    W -= learning_rate * (1 / n) * X.T.dot(P - Y)
                return W, losses
            """,
        ],
        "unlisted_2": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                K = Y.shape[1]
                W = np.zeros((d, K))
                losses = []
                for step in range(steps):
                    P = softmax(X @ W, axis=1)
                    L = rel_entr(Y, P).sum() / n
                    G = X.T @ (P - Y) / n
                    W = W - learning_rate * G
                return W, losses
            """,
        ],
        "unlisted_3": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                K = Y.shape[1]
                W = np.zeros((d, K))
                losses = []
                for step in range(steps):
                    P = softmax(X @ W, axis=1)
                    L = rel_entr(Y, P).sum() / n
                    losses += L
                    G = X.T @ (P - Y) / n
                    W = W - learning_rate * G
                return W, losses
            """,
        ],
        "loss_of_every_class": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                K = Y.shape[1]
                W = np.zeros((d, K))
                losses = []
                for step in range(steps):
                    P = softmax(X @ W, axis=1)
                    L = -np.log(P).mean()
                    losses.append(L)
                    G = X.T @ (P - Y) / n
                    W = W - learning_rate * G
                return W, losses
            """,
        ],
        "unlisted_4": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                K = Y.shape[1]
                W = np.zeros((d, K))
                losses = []
                for step in range(steps):
                    P = softmax(X @ W, axis=1)
                    L = rel_entr(Y, P).sum() / n
                    losses.append(L)
                    G = X.T @ (P - Y) / n
                    W = W - learning_rate * G
                return G, losses
            """,
        ],
        "unlisted_5": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                K = Y.shape[1]
                W = np.zeros((d, K))
                losses = []
                for n in range(steps):
                    P = softmax(X @ W, axis=1)
                    L = rel_entr(Y, P).sum() / n
                    losses.append(L)
                    G = X.T @ (P - Y) / n
                    W = W - learning_rate * G
                return W, losses
            """,
        ],
        "losses_only": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                K = Y.shape[1]
                W = np.zeros((d, K))
                losses = []
                for step in range(steps):
                    P = softmax(X @ W, axis=1)
                    L = rel_entr(Y, P).sum() / n
                    losses.append(L)
                    G = X.T @ (P - Y) / n
                    W = W - learning_rate * G
                return losses
            """,
        ],
        "wrong_size": [
            """
            def train(X, Y, learning_rate, steps):
                n, d = X.shape
                K = Y.shape[1]
                W = np.zeros((3, 3))
                losses = []
                for step in range(steps):
                    P = softmax(X @ W, axis=1)
                    L = rel_entr(Y, P).sum() / n
                    losses.append(L)
                    G = X.T @ (P - Y) / n
                    W = W - learning_rate * G
                return W, losses
            """,
        ],
    },
    "predict": {
        "needs_array": [
            """
            def predict(X, W, classes):
                P = softmax(np.dot(X, W), axis=1)
                return classes[np.argmax(P, axis=1)]
            """,
        ],
        "needs_a_majority": [
            "return [classes[k] for k in (softmax(X @ W, axis=1) >= 0.5).argmax(axis=1)]",
        ],
        "high_scores_tie": [
            """
            def predict(X, W, classes):
                squash = lambda z: 1 / (1 + np.exp(-np.clip(z, -500, 500)))
                P = {c: squash(np.dot(X, W[:, k])) for k, c in enumerate(classes)}
                return np.array([max(P, key=lambda c: P[c][i]) for i in range(X.shape[0])])
            """,
        ],
        "one_hot_result": [
            "return (X @ W) == (X @ W).max(axis=1, keepdims=True)",
        ],
        "two_classes_only": [
            "return [classes[int(p[1] > 0.5)] for p in softmax(X @ W, axis=1)]",
        ],
        "scores_returned": [
            """
            def predict(X, W, classes):
                P = softmax(np.dot(X, W), axis=1)
                return np.amax(P, axis=1)
            """,
        ],
    },
    "confusion_counts": {
        "labels_as_positions": [
            """
            def confusion_counts(true, predicted, classes):
                table = np.zeros((len(classes), len(classes)), dtype=int)
                for p, t in zip(predicted, true):
                    table[t - 1][p - 1] += 1
                return table
            """,
        ],
        "unlisted_6": [
            """
            def confusion_counts(true, predicted, classes):
                counts = np.zeros((len(classes), len(classes)))
                for t, p in true, predicted:
                    counts[classes.index(t), classes.index(p)] += 1
                return counts
            """,
        ],
    },
    "fit_indicator_regression": {
        "elementwise": [
            """
            def fit_indicator_regression(X, Y):
                inverse = np.linalg.inv(X.T * X)
                return inverse * X.T * Y
            """,
        ],
    },
    "next_character_examples": {
        "window_jumps+text_altered": [
            """
            def next_character_examples(text, width):
                text = text.lower()
                contexts, targets = [], []
                for i in range(0, len(text) - width, 3):
                    contexts.append(text[i : i + width])
                    targets.append(text[i + width])
                return contexts, targets
            """,
        ],
        "contexts_split": [
            """
            def next_character_examples(text, width):
                contexts, targets = [], []
                for i in range(len(text) - width):
                    contexts += text[i : i + width]
                    targets += text[i + width]
                return contexts, targets
            """,
        ],
    },
    "spend_shares": {
        "classes_typed_in": [
            """
            def spend_shares(purchases, cutoff, classes):
                spent = {"meat": 0, "produce": 0, "drugstore": 0}
                for date, category, dollars in purchases:
                    if date < cutoff:
                        spent[category] += dollars
                return [spent[c] / sum(spent.values()) for c in classes]
            """,
        ],
    },
    "route": {
        "none_for_person": [
            "return [classes[r.argmax()] if r.max() >= threshold else None for r in P]",
        ],
        "unlisted_7": [
            """
            def route(P, classes, threshold):
                return [classes[row.argmax()] if row.max >= threshold else "person" for row in P]
            """,
        ],
    },
}
