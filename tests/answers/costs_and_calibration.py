"""Model-written answers for lesson 10."""

from tests.answers.regularisation import edit

PRELUDE = """
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.special import log_softmax, logsumexp, rel_entr, softmax
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
"""

RECALLS = "(np.diag(counts) / counts.sum(axis=1))"
CHEAPEST = "return [classes[k] for k in (P @ costs).argmin(axis=1)]"
BINS = """
    rows = []
    for k in range(bins):
        low, high = k / bins, (k + 1) / bins
        inside = (chances >= low) & ((chances < high) | (k == bins - 1))
        if inside.any():
            rows.append([inside.sum(), chances[inside].mean(), happened[inside].mean()])
    return rows
"""
INSIDE = "(chances >= low) & ((chances < high) | (k == bins - 1))"
SHARE = "happened[inside].mean()"
GROUPED = """
    table = pd.DataFrame({"p": chances, "y": happened})
    groups = table.groupby(np.minimum((chances * bins).astype(int), bins - 1))
    return groups.agg(n=("p", "size"), said=("p", "mean"), seen=("y", "mean"))
"""
DIAL = """
    losses = []
    for T in temperatures:
        logs = log_softmax(np.log(P) / T, axis=1)
        losses.append(-np.sum(Y * logs) / len(P))
    return temperatures[np.argmin(losses)], losses
"""
LOGS = "log_softmax(np.log(P) / T, axis=1)"
PIPELINE = """
    rest = [c for c in X.columns if c != id_column]
    numbers = [c for c in rest if is_numeric_dtype(X[c])]
    words = [c for c in rest if c not in numbers and not X[c].dropna().is_unique]
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore"), words),
    )
    return make_pipeline(prepare, LogisticRegression())
"""
ENCODER = 'OneHotEncoder(handle_unknown="ignore")'
SETS = """
    truth = np.sort(P_held[Y_held == 1])
    k = (len(truth) + 1) // one_in
    return P_new >= (truth[k - 1] if k else 0)
"""

RIGHT = {
    "balanced_accuracy": [
        f"return {RECALLS}.mean()",
        "return sum(row[k] / sum(row) for k, row in enumerate(counts)) / len(counts)",
        "return float(np.trace(counts / counts.sum(axis=1, keepdims=True)) / len(counts))",
    ],
    "cheapest_class": [
        CHEAPEST,
        "return np.array(classes)[np.einsum('nt,tc->nc', P, costs).argmin(1)]",
        "return pd.DataFrame(P @ costs, columns=classes).idxmin(axis=1)",
        "return [classes[-1 - (row @ costs)[::-1].argmin()] for row in P]",
    ],
    "calibration_table": [
        BINS,
        GROUPED,
        edit(BINS, (INSIDE, "np.digitize(chances, np.linspace(0, 1, bins + 1)[1:-1]) == k")),
        """
        n, said, seen = (
            np.histogram(chances, bins, (0, 1), weights=w)[0] for w in (None, chances, 1 * happened)
        )
        return [(c, a / c, b / c) for c, a, b in zip(n, said, seen) if c]
        """,
    ],
    "fit_temperature": [
        DIAL,
        edit(DIAL, (LOGS, "np.log(P) / T - logsumexp(np.log(P) / T, axis=1)[:, None]")),
        edit(DIAL, ("-np.sum(Y * logs) / len(P)", "-logs[range(len(P)), Y.argmax(1)].mean()")),
    ],
    "table_model": [
        PIPELINE,
        edit(PIPELINE, ("SimpleImputer(), StandardScaler()", "MinMaxScaler(), KNNImputer()")),
        edit(PIPELINE, ("Imputer()", "Imputer(strategy='constant', add_indicator=True)")),
        edit(PIPELINE, ("Regression()", "Regression(C=0.1, class_weight='balanced')")),
        edit(PIPELINE, ("Regression()", "Regression(C=1e6)")),
        edit(PIPELINE, ('"ignore"', '"ignore", drop="first"')),
        edit(
            PIPELINE,
            (ENCODER, f"make_pipeline(SimpleImputer(strategy='most_frequent'), {ENCODER})"),
        ),
        edit(
            PIPELINE,
            (" and not X[c].dropna().is_unique", ""),
            ('"ignore"', '"infrequent_if_exist", min_frequency=2'),
        ),
        f"""
        X = X.drop(columns=id_column)
        words = X.select_dtypes(exclude="number")
        words = words.columns[words.nunique() < words.count()]
        steps = [("fill", SimpleImputer(), X.select_dtypes("number").columns)]
        prepare = ColumnTransformer([*steps, ("words", {ENCODER}, words)], sparse_threshold=0)
        return Pipeline([("a", prepare), ("b", StandardScaler()), ("c", LogisticRegression())])
        """,
    ],
    "prediction_sets": [
        SETS,
        """
        import math
        n = len(P_held)
        doubts = sorted(1 - (P_held * Y_held).sum(axis=1)) + [math.inf]
        return (1 - P_new <= doubts[n - (n + 1) // one_in]).astype(int)
        """,
    ],
}

WRONG = {
    "balanced_accuracy": {
        "not_the_diagonal": [
            """
            found = [max(row) for row in counts]
            return np.mean(np.array(found) / counts.sum(axis=1))
            """
        ],
        "plain_accuracy": ["return np.diag(counts).sum() / counts.sum()"],
        "precision": ["return np.mean(np.diag(counts) / counts.sum(axis=0))"],
        "not_averaged": [f"return {RECALLS}"],
        "summed": [f"return {RECALLS}.sum()"],
        "with_specificity": [
            "fp, negatives = counts.sum(0) - np.diag(counts), counts.sum() - counts.sum(1)\n"
            f"return np.mean({RECALLS} + 1 - fp / negatives) / 2"
        ],
        "two_classes_only": [
            "(tn, fp), (fn, tp) = counts[:2, :2]\nreturn (tp / (tp + fn) + tn / (tn + fp)) / 2",
            f"r = {RECALLS}\nreturn (r[0] + r[1]) / 2",
        ],
        "zeros_left_out": [f"return np.mean([r for r in {RECALLS} if r])"],
    },
    "cheapest_class": {
        "record_not_reset": [
            """
            picks, lowest, choice = [], np.inf, None
            for p in P:
                for k, name in enumerate(classes):
                    if p @ costs[:, k] < lowest:
                        lowest, choice = p @ costs[:, k], name
                picks.append(choice)
            return picks
            """
        ],
        "costs_transposed": [edit(CHEAPEST, ("costs", "costs.T"))],
        "dearest": [edit(CHEAPEST, ("argmin", "argmax"))],
        "likeliest": ["return [classes[k] for k in P.argmax(axis=1)]"],
        "one_cost_a_class": [edit(CHEAPEST, ("@ costs", "* costs.sum(axis=0)"))],
        "positions": ["return (P @ costs).argmin(axis=1)"],
        "costs_for_labels": ["return (P @ costs).min(axis=1)"],
        "sorted_classes": [edit(CHEAPEST, ("classes", "sorted(classes)"))],
        "every_tied_label": [
            "bills = P @ costs\n"
            "return np.array(classes)[np.where(bills == bills.min(axis=1)[:, None])[1]]"
        ],
        None: [
            edit(CHEAPEST, ("costs", "costs.astype(int)")),
            edit(CHEAPEST, ("P @", "P.round(3) @")),
        ],
        "needs_array": ["return classes[(P @ costs).argmin(axis=1)]"],
    },
    "calibration_table": {
        "nearest_border": [
            """
            import pandas as pd
            df = pd.DataFrame({"p": chances, "hit": happened})
            df["bin"] = (df.p * bins).round().clip(upper=bins - 1)
            return [[len(g), g.p.mean(), g.hit.mean()] for _, g in df.groupby("bin")]
            """
        ],
        None: [
            edit(BINS, ("inside.any()", "happened[inside].any()")),
        ],
        "other_bins": [
            "parts = np.array_split(np.argsort(chances), bins)\n"
            "return [[len(p), chances[p].mean(), happened[p].mean()] for p in parts if len(p)]",
            edit(BINS, (INSIDE, "np.digitize(chances, np.histogram(chances, bins)[1][1:-1]) == k")),
        ],
        "rows_unsorted": [edit(GROUPED, ("bins - 1))", "bins - 1), sort=False)"))],
        "columns_swapped": [edit(BINS, ("return rows", "return [[n, b, a] for n, a, b in rows]"))],
        "bin_middles": [edit(BINS, ("chances[inside].mean()", "(low + high) / 2"))],
        "count_for_share": [edit(BINS, (SHARE, "happened[inside].sum()"))],
        "share_of_all": [edit(BINS, (SHARE, "(happened & inside).mean()"))],
        "empty_bins_kept": [edit(BINS, ("inside.any()", "True"))],
        "divides_by_zero": [
            edit(
                BINS,
                ("inside.any()", "True"),
                (SHARE, "sum(happened[inside].tolist()) / len(chances[inside])"),
            ),
        ],
        "border_misplaced": [
            edit(BINS, (INSIDE, "(chances > low) & (chances <= high)")),
            edit(BINS, (INSIDE, "(chances >= low) & (chances <= high)")),
            edit(BINS, (INSIDE, "(chances > low) & (chances < high)")),
        ],
        "one_lost": [
            edit(BINS, (INSIDE, "(chances >= low) & (chances < high)")),
            edit(GROUPED, ("bins - 1", "bins")),
        ],
    },
    "fit_temperature": {
        None: [
            edit(
                DIAL, ("temperatures[np.argmin(losses)]", "min(1, temperatures[np.argmin(losses)])")
            ),
            edit(DIAL, ("argmin(losses)", "argmin(np.round(losses, 3))")),
        ],
        "no_log": [edit(DIAL, ("np.log(P)", "P"))],
        "multiplied": [edit(DIAL, ("/ T", "* T"))],
        "not_normalised": [edit(DIAL, (LOGS, "log_softmax(np.log(P), axis=1) / T"))],
        "temperatures_pile_up": [edit(DIAL, (LOGS, f"{LOGS}; P = np.exp(logs)"))],
        "no_minus": [edit(DIAL, ("-np.sum", "np.sum"))],
        "summed": [edit(DIAL, (" / len(P)", ""))],
        "averaged_over_classes": [edit(DIAL, ("np.sum(Y * logs) / len(P)", "np.mean(Y * logs)"))],
        "compared_with_previous": [
            edit(
                DIAL,
                (
                    "    return temperatures[np.argmin(losses)]",
                    "        if losses[-1] == min(losses[-2:]): best = T\n    return best",
                ),
            )
        ],
        "highest_loss": [edit(DIAL, ("argmin", "argmax"))],
        "not_the_temperature": [edit(DIAL, ("temperatures[np.argmin(losses)]", "min(losses)"))],
        "underflow": [
            edit(DIAL, (LOGS, "np.log(softmax(np.log(P) / T, axis=1))")),
            edit(DIAL, (LOGS, "np.log(softmax(np.log(P) / T, axis=1) + 1e-15)")),
        ],
    },
    "table_model": {
        "blanks": [edit(PIPELINE, ("SimpleImputer(), ", ""))],
        "steps_side_by_side": [
            edit(
                PIPELINE,
                ("make_pipeline(SimpleImputer(), ", "SimpleImputer(), numbers), ("),
                ("StandardScaler())", "StandardScaler()"),
            )
        ],
        "uses_id": [
            "\n    X.drop(columns=id_column)" + edit(PIPELINE, (" if c != id_column", "")),
            edit(PIPELINE, (" if c != id_column", "")),
        ],
        "unknown_word": [edit(PIPELINE, (ENCODER, "OneHotEncoder()"))],
        "words_as_numbers": [edit(PIPELINE, ("), numbers)", "), rest)"))],
        "missing_column": [edit(PIPELINE, ("), words)", "), ['first_purchase'])"))],
        "not_a_classifier": [
            edit(PIPELINE, (", LogisticRegression()", "")),
            edit(PIPELINE, ("LogisticRegression", "DecisionTreeClassifier")),
        ],
        "uses_names": [
            edit(PIPELINE, (" and not X[c].dropna().is_unique", "")),
            edit(PIPELINE, (".dropna()", "")),
        ],
        "number_unused": [
            edit(PIPELINE, ("c != id_column", "c not in id_column")),
            edit(PIPELINE, ("dtype(X[c])", "dtype(X[c]) and not X[c].dropna().is_unique")),
            edit(PIPELINE, ("), numbers)", "), [c for c in numbers if X[c].dtype == float])")),
        ],
        "unscaled": [edit(PIPELINE, (", StandardScaler()", ""))],
        "words_unused": [
            edit(PIPELINE, (ENCODER, "'drop'")),
            edit(PIPELINE, ("not X[c].dropna().is_unique", "X[c].nunique() <= 10")),
            edit(PIPELINE, ("not X[c].dropna().is_unique", "X[c].nunique() < 0.95 * len(X)")),
        ],
        "already_fitted": [edit(PIPELINE, ("Regression())", "Regression()).fit(X, X.index % 2)"))],
        "numbers_as_words": [
            edit(PIPELINE, ("dtype(X[c])", "dtype(X[c]) and X[c].dropna().is_unique"))
        ],
        "scaled_after_encoding": [edit(PIPELINE, ("prepare, ", "prepare, StandardScaler(), "))],
        "words_not_one_hot": [
            edit(
                PIPELINE,
                (ENCODER, "OrdinalEncoder(handle_unknown='use_encoded_value', **CODES)"),
                (
                    "    rest =",
                    "    CODES = dict(unknown_value=-1, encoded_missing_value=-1)\n    rest =",
                ),
            )
        ],
    },
    "prediction_sets": {
        "not_sorted": [
            """
            given = [p[y.argmax()] for p, y in zip(P_held, Y_held)]
            k = (len(given) + 1) // one_in
            return P_new >= (given[k - 1] if k else 0)
            """
        ],
        "bar_one_too_high": [edit(SETS, ("k - 1", "k"))],
        "n_for_n_plus_one": [edit(SETS, (" + 1)", ")"))],
        "strictly_above": [edit(SETS, (">=", ">"))],
        "from_the_top": [edit(SETS, ("k - 1", "-k"))],
        "favourite_for_truth": [edit(SETS, ("P_held[Y_held == 1]", "P_held.max(axis=1)"))],
        "interpolated": [
            edit(SETS, ("truth[k - 1]", f"np.quantile(truth, {level})"))
            for level in ("(k - 1) / len(truth)", "k / len(truth)", "1 / one_in")
        ],
        "unlisted_1": [edit(SETS, ("np.sort", "np.unique"), ("len(truth)", "len(P_held)"))],
        "too_few_rows": [edit(SETS, (" if k else 0", ""))],
    },
}
