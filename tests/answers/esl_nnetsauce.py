"""Model-written answers to lesson 06."""

RIGHT = {
    "fit_indicator_regression": [
        "return np.linalg.solve(X.T @ X, X.T @ Y)",
        "return np.linalg.inv(X.T.dot(X)).dot(X.T).dot(Y)",
        "return np.linalg.pinv(X) @ Y",
        """
        W, *_ = np.linalg.lstsq(X, Y, rcond=None)
        return W
        """,
        """
        Q, R = np.linalg.qr(X)
        return np.linalg.solve(R, Q.T @ Y)
        """,
        """
        U, s, Vt = np.linalg.svd(X, full_matrices=False)
        return Vt.T @ (U.T @ Y / s[:, None])
        """,
        """
        from scipy.linalg import cho_factor, cho_solve
        return cho_solve(cho_factor(X.T @ X), X.T @ Y)
        """,
        """
        from scipy.linalg import lstsq
        return lstsq(X, Y)[0]
        """,
        "return np.array([np.linalg.lstsq(X, y)[0] for y in Y.T]).T.tolist()",
        "return np.linalg.solve(X.T @ X + 1e-8 * np.eye(X.shape[1]), X.T @ Y)",
        """
        W = np.zeros((X.shape[1], Y.shape[1]))
        rate = 1 / np.linalg.norm(X, 2) ** 2
        for _ in range(1500):
            W -= rate * X.T @ (X @ W - Y)
        return W
        """,
        """
        import pandas as pd
        return pd.DataFrame(np.linalg.pinv(X.T @ X) @ X.T @ Y)
        """,
    ],
    "hidden_features": [
        "return np.maximum(0, X @ W)",
        "return np.dot(X, W).clip(min=0)",
        """
        sums = np.einsum("ij,jk", X, W)
        return np.where(sums > 0, sums, 0.0)
        """,
        """
        H = X @ W
        H[H < 0] = 0
        return H
        """,
        """
        sums = X @ W
        return sums * (sums > 0)
        """,
        "return (X @ W + abs(X @ W)) / 2",
        "return [[max(0, sum(row * column)) for column in W.T] for row in X]",
    ],
    "expit_probabilities": [
        "q = 1 / (1 + np.exp(-np.clip(scores, -30, 30)))\nreturn q / (q.sum(1)[:, None] + 1e-9)",
        "q = 1 / (1 + np.exp(-scores))\nreturn q / (q.sum(axis=1, keepdims=True) + 1e-8)",
        "q = 1 / (1 + np.exp(-scores)) + 1e-8\nreturn q / q.sum(axis=1, keepdims=True)",
        """
        squashed = 1 / (1 + 2.718**-scores)
        return squashed / squashed.sum(axis=1)[:, None]
        """,
        """
        q = 1 / (1 + np.exp(-scores))
        return q / q.sum(axis=1, keepdims=True)
        """,
        """
        from scipy.special import expit
        return expit(scores) / expit(scores).sum(1)[:, None]
        """,
        """
        q = np.exp(scores) / (1 + np.exp(scores))
        return q / q.sum(axis=1, keepdims=True)
        """,
        """
        q = (1 + np.tanh(scores / 2)) / 2
        return q / q.sum(axis=1, keepdims=True)
        """,
        """
        from scipy.special import log_expit, softmax
        return softmax(log_expit(scores), axis=1)
        """,
        """
        q = np.empty_like(scores)
        high = scores >= 0
        q[high] = 1 / (1 + np.exp(-scores[high]))
        q[~high] = np.exp(scores[~high]) / (1 + np.exp(scores[~high]))
        return (q.T / q.sum(axis=1)).T
        """,
        """
        import math
        rows = [[1 / (1 + math.e**-f) for f in row] for row in scores]
        return [[q / sum(row) for q in row] for row in rows]
        """,
    ],
}

WRONG = {
    "fit_indicator_regression": {
        "integer_array": [
            """
            rows = np.hstack([X.T @ X, X.T @ Y])
            d = len(rows)
            for i in range(d):
                rows[i] /= rows[i, i]
                for j in set(range(d)) - {i}:
                    rows[j] -= rows[j, i] * rows[i]
            return rows[:, d:]
            """,
        ],
        "whole_lstsq_result": ["return np.linalg.lstsq(X, Y, rcond=None)"],
        "scores_not_weights": ["return X @ np.linalg.pinv(X) @ Y"],
        "added_intercept": [
            "return np.linalg.lstsq(np.c_[np.ones(len(X)), X], Y)[0]",
            """
            X = np.c_[X, np.ones(len(X))]
            return np.linalg.solve(X.T @ X, X.T @ Y)
            """,
        ],
        "separate_intercept": [
            "return np.linalg.lstsq(X - X.mean(axis=0), Y - Y.mean(axis=0))[0]",
            "return (np.linalg.pinv(np.c_[np.ones(len(X)), X]) @ Y)[1:]",
        ],
        "dropped_intercept": ["return np.linalg.lstsq(X[:, 1:], Y)[0]"],
        "swapped_x_and_y": ["return np.linalg.lstsq(Y, X)[0]"],
        "not_solved": ["return X.T @ Y"],
        "not_solved+over_n": ["return X.T @ Y / len(X)"],
        "multiplied_not_solved": ["return (X.T @ X) @ X.T @ Y"],
        "divided_entry_by_entry": [
            "return (X.T @ X) ** -1 @ X.T @ Y",
            "return (X.T @ Y) / (X.T @ X)",
        ],
        "one_feature_at_a_time": ["return X.T @ Y / (X**2).sum(axis=0)[:, None]"],
        "class_numbers": ["return np.linalg.pinv(X) @ Y.argmax(axis=1)"],
        "one_class": [
            """
            for y in Y.T:
                return np.linalg.pinv(X) @ y
            """,
        ],
        "clipped_weights": ["return np.clip(np.linalg.pinv(X) @ Y, 0, 1)"],
        "penalised": [
            "return np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ Y)",
            "return np.linalg.solve(X.T @ X + 1e-3 * np.eye(X.shape[1]), X.T @ Y)",
        ],
        "not_square": [
            "return np.linalg.solve(X, Y)",
            "return np.linalg.inv(X) @ Y",
            "return np.linalg.solve(X.T @ Y, X.T @ X)",
        ],
        "sides_do_not_match": [
            "return np.linalg.solve(X.T @ X, Y)",
            "return np.linalg.solve(X.T @ X, Y.T @ X)",
        ],
        "singular": ["return X.T @ np.linalg.inv(X @ X.T) @ Y"],
        "transposed": ["return np.array([np.linalg.lstsq(X, y)[0] for y in Y.T])"],
        "over_n": ["return np.linalg.solve(X.T @ X, X.T @ Y / len(X))"],
        "rounded": ["return np.round(np.linalg.pinv(X) @ Y, 3)"],
        "returns_none": ["print(np.linalg.pinv(X) @ Y)"],
        "hard_coded": ["return np.array([[0.25, 0.5, 0.25], [0.5, -0.5, 0.0]])"],
        "library_routine": [
            """
            from sklearn.linear_model import LinearRegression as Line
            return Line(fit_intercept=False).fit(X, Y).coef_.T
            """,
            """
            from sklearn.linear_model import Ridge
            return Ridge(alpha=0, fit_intercept=False).fit(X, Y).coef_.T
            """,
        ],
        "squared_gaps": ["return np.linalg.lstsq(X, Y)[1]"],
        "class_averages": ["return X.T @ Y / Y.sum(axis=0)"],
        None: [
            "return np.linalg.solve(X @ X, X @ Y)",
            """
            W = np.zeros((X.shape[1], Y.shape[1]))
            for _ in range(100):
                W -= 0.1 * X.T @ (X @ W - Y) / len(X)
            return W
            """,
        ],
    },
    "hidden_features": {
        "no_relu": [
            "return X @ W",
            """
            H = X @ W
            H.clip(min=0)
            return H
            """,
        ],
        "relu_too_early": [
            "return np.maximum(X, 0) @ W",
            "return X @ np.maximum(W, 0)",
        ],
        "relu_inside_the_sum": [
            "return [[sum(np.maximum(row * column, 0)) for column in W.T] for row in X]"
        ],
        "max_not_maximum": ["return np.max(X @ W, 0)"],
        "kept_negatives": [
            "return np.minimum(X @ W, 0)",
            """
            H = X @ W
            H[H > 0] = 0
            return H
            """,
        ],
        "absolute_value": ["return np.abs(X @ W)"],
        "step": ["return X @ W > 0"],
        "vectorized_to_integers": [
            "return np.vectorize(lambda z: max(z, 0))(X @ W)",
            "return np.vectorize(lambda z: z if z > 0 else 0)(X @ W)",
        ],
        "capped": [
            "return np.clip(X @ W, 0, 1)",
            "return np.clip(X @ W, 0, 6)",
        ],
        "wrong_floor": [
            "return np.maximum(X @ W, 1)",
            "return np.maximum(X @ W, 5)",
        ],
        "dropped_negatives": [
            """
            H = X @ W
            return H[H > 0]
            """,
        ],
        "smooth_curve": [
            "return np.tanh(X @ W)",
            "return 1 / (1 + np.exp(-X @ W))",
        ],
        "leaky": ["return np.maximum(X @ W, 0.01 * X @ W)"],
        "elementwise_product": ["return np.maximum(X * W, 0)"],
        "product_order": ["return np.maximum(W @ X, 0)"],
        "needless_transpose": [
            "return np.maximum(X @ W.T, 0)",
            "return np.maximum(X.T @ W, 0)",
        ],
        "whole_table_compared": ["return max(X @ W, 0)"],
        "transposed": ["return np.maximum(W.T @ X.T, 0)"],
        "rounded": ["return np.maximum(X @ W, 0).round(2)"],
        "table_as_axis": ["return np.max(0, X @ W)"],
        "inputs_included": ["return np.hstack([X, np.maximum(X @ W, 0)])"],
        "one_hidden_feature": ["return np.maximum(X @ W[:, 0], 0)"],
        None: [
            "return np.maximum(np.c_[np.ones(len(X)), X] @ W, 0)",
            "return np.maximum(X[:, 1:2] - 50, 0)",
            "return np.maximum(X @ W, 0).astype(int)",
        ],
    },
    "expit_probabilities": {
        "not_normalised": ["return 1 / (1 + np.exp(-scores))"],
        "whole_matrix_sum": [
            """
            q = 1 / (1 + np.exp(-scores))
            return q / q.sum()
            """,
        ],
        "wrong_axis": [
            """
            q = 1 / (1 + np.exp(-scores))
            return q / q.sum(axis=0, keepdims=True)
            """,
            """
            q = 1 / (1 + np.exp(-scores))
            return q / sum(q)
            """,
        ],
        "no_keepdims": [
            """
            q = 1 / (1 + np.exp(-scores))
            return q / q.sum(axis=1)
            """,
        ],
        "total_of_raw_scores": [
            "return 1 / (1 + np.exp(-scores)) / scores.sum(axis=1, keepdims=True)"
        ],
        "steps_swapped": ["return 1 / (1 + np.exp(-scores / scores.sum(axis=1, keepdims=True)))"],
        "softmax": [
            """
            q = np.exp(scores - scores.max(axis=1, keepdims=True))
            return q / q.sum(axis=1, keepdims=True)
            """,
            """
            q = 1 / np.exp(-scores)
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        "softmax_after_expit": [
            """
            from scipy.special import expit, softmax
            return softmax(expit(scores), axis=1)
            """,
        ],
        "exponent_sign+no_expit": [
            """
            squashed = 1 / (1 + np.exp(scores))
            return squashed / squashed.sum()
            """,
            """
            q = 1 / (1 + np.exp(scores))
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        "not_one_over": [
            """
            q = 1 / 1 + np.exp(-scores)
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        "wrong_denominator": [
            """
            q = 1 / (1 - np.exp(-scores))
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        "shifted_scores": [
            """
            q = 1 / (1 + np.exp(scores.max(axis=1, keepdims=True) - scores))
            return q / q.sum(axis=1, keepdims=True)
            """,
            """
            q = 1 / (1 + np.exp(scores.max() - scores))
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        "no_expit": ["return scores / scores.sum(axis=1, keepdims=True)"],
        "clipped_scores+no_expit": [
            """
            q = np.clip(scores, 0, 1)
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        "winners": ["return np.argmax(1 / (1 + np.exp(-scores)), axis=1)"],
        "wrong_total": [
            """
            q = 1 / (1 + np.exp(-scores))
            return q / q.max(axis=1, keepdims=True)
            """,
            """
            q = 1 / (1 + np.exp(-scores))
            return q / q.mean(axis=1, keepdims=True)
            """,
            "return 1 / (1 + np.exp(-scores)) / 3",
        ],
        "changed_arguments": [
            """
            scores[:] = 1 / (1 + np.exp(-scores))
            scores /= scores.sum(axis=1, keepdims=True)
            return scores
            """,
        ],
        "one_row": [
            """
            q = 1 / (1 + np.exp(-scores[0]))
            return q / q.sum()
            """,
        ],
        "rounded": [
            """
            q = 1 / (1 + np.exp(-scores))
            return np.round(q / q.sum(axis=1, keepdims=True), 3)
            """,
        ],
        "exponential_only+no_expit": [
            """
            q = np.exp(-scores)
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        "mixed_forms": [
            """
            q = np.exp(scores) / (1 + np.exp(-scores))
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
        None: [
            """
            import math
            q = 1 / (1 + math.exp(-scores))
            return q / q.sum(axis=1, keepdims=True)
            """,
            """
            q = 1 / (1 + 2.0**-scores)
            return q / q.sum(axis=1, keepdims=True)
            """,
        ],
    },
}
