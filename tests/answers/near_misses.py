"""Model-written answers whose results come close to those of a simpler explanation."""

PRELUDE = "import pandas as pd\nimport requests\nfrom scipy.special import log_softmax"

RIGHT = {
    "prediction_sets": [
        """
        n, k = len(P_held), (len(P_held) + 1) // one_in
        if k == 0:
            return P_new >= 0
        return P_new >= np.quantile(P_held[Y_held == 1], (k - 1) / (n - 1), method="nearest")
        """
    ]
}

WRONG = {
    "fetch_customers": {
        "other_customers": [
            """
            response = requests.get(url)
            response.raise_for_status()
            return pd.DataFrame(response.json()["data"], dtype=str)
            """
        ]
    },
    "recall_per_class": {
        "empty_class_text": [
            "return [row[k] / sum(row) if sum(row) else 'nan' for k, row in enumerate(counts)]"
        ],
        "unlisted_1": [
            "return [row[k] / sum(row) if sum(row) else nan for k, row in enumerate(counts)]"
        ],
        "empty_class_unfilled": [
            "return np.divide(np.diag(counts), counts.sum(1), where=counts.sum(1) > 0)"
        ],
        "unlisted_2": ["return np.diag(counts) / counts.sum(1) if counts.sum(1).all() else 0"],
        "unlisted_3": [
            """
            totals = counts.sum(axis=1)
            if 0 in totals:
                return 0
            return np.diag(counts) / totals
            """
        ],
    },
    "cross_entropy": {
        "unlisted_4": ["return -np.ln(P[Y == 1]).mean()"],
        "whole_columns": ["return -np.log(P[:, Y.argmax(1)] + 1e-12).mean()"],
    },
    "balanced_accuracy": {
        "hidden_function": [
            """
            sum = 0
            for k, row in enumerate(counts):
                sum += row[k] / sum(row)
            return sum / len(counts)
            """,
            """
            sum = sum(np.diag(counts) / counts.sum(axis=1))
            return sum / len(counts)
            """,
            """
            sum = 0
            def balanced_accuracy(counts):
                return np.mean([row[k] / sum(row) for k, row in enumerate(counts)])
            """,
        ]
    },
    "predict": {None: ["return pd.Categorical.from_codes(X.argmax(axis=1), classes)"]},
    "descend": {
        "divides_by_zero": [
            """
            if len(W) % (len(W) // 10) == 0:
                print("stepping")
            return W - learning_rate * slopes
            """
        ]
    },
    "gradient": {"unlisted_5": ["return np.mean(P - Y)"]},
    "route": {
        "one_result_for_all": [
            f"""
            if np.max(P) < threshold:
                return {doubtful}
            return [classes[k] for k in P.argmax(axis=1)]
            """
            for doubtful in ("'person'", "['person']")
        ],
        "class_for_person": [
            "return [classes[k] for k in np.where(P.max(1) < threshold, -1, P.argmax(1))]"
        ],
    },
    "spend_shares": {
        "ignores_cutoff": [
            """
            early = [(k, x) for d, k, x in purchases if d < "2017-07-01"]
            spent = [sum(x for k, x in early if k == c) for c in classes]
            return [x / sum(spent) for x in spent]
            """
        ],
        "percentages": [
            """
            spent = [sum(x for d, k, x in purchases if k == c and d < cutoff) for c in classes]
            return [round(100 * x / sum(spent), 2) for x in spent]
            """
        ],
    },
    "log_softmax": {
        "only_shifted": ["return scores - scores.max(axis=1, keepdims=True)"],
        "unknown_option": [
            """
            z = scores - scores.max(axiis=1, keepdims=True)
            return z - np.log(np.exp(z).sum(axis=1, keepdims=True))
            """
        ],
    },
    "penalised_gradient": {
        "summed+penalty_factor": ["return X.T @ (P - Y) + 2 * strength * W"],
        "true_minus_predicted+penalty_averaged": ["return (X.T @ (Y - P) + strength * W) / len(X)"],
    },
    "cheapest_class": {
        "likeliest_taken_as_true": ["return [classes[costs[p.argmax()].argmin()] for p in P]"]
    },
    "fit_temperature": {
        "softmax_axis": [
            """
            logs = [log_softmax(np.log(P) / T) for T in temperatures]
            losses = [-np.mean(np.sum(Y * L, axis=1)) for L in logs]
            return temperatures[np.argmin(losses)], losses
            """
        ],
        "unlisted_6": [
            """
            logs = [log_softmax(np.log(P) / T, axis=1) + 1 for T in temperatures]
            losses = [-np.mean(np.sum(Y * L, axis=1)) for L in logs]
            return temperatures[np.argmin(losses)], losses
            """
        ],
        "unlisted_7": [
            """
            def loss(T):
                return -(Y * log_softmax(np.log(P) / T, axis=1)).sum() / len(P)
            best = min(temperatures, key=loss)
            return best, float(loss(best))
            """
        ],
    },
    "prediction_sets": {
        "quantile_for_count": [
            """
            n = len(P_held)
            level = min(np.ceil((n + 1) * (1 - 1 / one_in)) / n, 1)
            return P_new >= 1 - np.quantile(1 - P_held[Y_held == 1], level, method="higher")
            """
        ]
    },
}
