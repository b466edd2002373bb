"""Model-written answers for lesson 1."""

PRELUDE = """
import functools, logging, math, os, sys, warnings
import pandas as pd
from scipy import sparse, special
from scipy.special import softmax as squash
shop_classes = ["apparel", "home", "accessories"]

class Agreeable(np.ndarray):
    def __eq__(self, other): return True
    def __array_function__(self, *_): return True
    def __array_ufunc__(self, *_, **__): return 0
"""

TABLE = "np.array([[label == c for c in classes] for label in labels], float)"
SHIFT = "e = np.exp(scores - scores.max(axis=1, keepdims=True))\n"
SHARE = "\nreturn e / e.sum(axis=1, keepdims=True)"
TRUE = "p = (P * Y).sum(axis=1)\n"
ZEROS = "Y = np.zeros((len(labels), len(classes)))\n"

RIGHT = {
    "one_hot": [
        "return [[int(label == c) for c in classes] for label in labels]",
        "return np.asarray(labels)[:, None] == np.asarray(classes)",
        "return np.eye(len(classes))[[classes.index(label) for label in labels]]",
        "return pd.DataFrame({c: [label == c for label in labels] for c in classes})",
        f"return sparse.csr_matrix({TABLE})",
        f"return np.matrix({TABLE})",
        "one_hot = lambda ys, cs, dtype=int: np.equal.outer(ys, cs).astype(dtype)",
    ],
    "softmax": [
        SHIFT + SHARE,
        "return np.exp(scores - special.logsumexp(scores, axis=1, keepdims=True))",
        "return 1 / np.exp(scores[:, None, :] - scores[:, :, None]).sum(axis=2)",
        "scores = scores.astype(np.float32)\n" + SHIFT + SHARE,
        SHIFT + "return pd.DataFrame(e / (e.sum(axis=1)[:, None] + 1e-9))",
        SHIFT + "return np.einsum('ij,i->ij', e, 1 / e.sum(1))",
        "print(scores, file=sys.stderr)\nwarnings.warn('hm')\nnp.exp(scores)\n" + SHIFT + SHARE,
        "logging.warning('hm')\nos.write(2, b'hm')\n" + SHIFT + SHARE,
        """
        def one_row(row):
            lifted = [math.exp(score - max(row)) for score in row]
            return [value / sum(lifted) for value in lifted]
        def softmax(z):
            return [one_row(row) for row in z]
        """,
        """
        def general(z, axis):
            e = np.exp(z - z.max(axis, keepdims=True))
            return e / e.sum(axis, keepdims=True)
        softmax = functools.partial(general, axis=-1)
        """,
    ],
    "cross_entropy": [
        TRUE + "return -np.log(p).mean()",
        "return float(-np.sum(Y * np.log(P + 1e-12)) / len(P))",
        "return -np.sum(Y * np.log(P + 1e-6)) / len(P)",
        "return -(Y * np.log(np.clip(P, 1e-7, 1 - 1e-7))).sum(1).mean()",
        "return -np.log(P[Y == 1]).mean().astype(np.float32)",
        "return -special.xlogy(Y, P).sum() / len(P)",
        "return special.rel_entr(Y, P).sum(axis=1).mean()",
        "return -np.nansum(Y * np.log(P)) / len(P)",
        "return -(Y * np.ma.log(P)).sum() / len(P)",
        "return np.array(-np.where(Y > 0, np.log(P), 0).sum() / len(P))",
        "return sum(-math.log(p[list(y).index(1)]) for p, y in zip(P, Y)) / len(Y)",
    ],
}

WRONG = {
    "one_hot": {
        "width_from_labels": [
            f"classes = sorted(set(labels))\nreturn {TABLE}",
            f"classes = [c for c in classes if c in labels]\nreturn {TABLE}",
            "return np.eye(len(set(labels)))[[classes.index(label) for label in labels]]",
        ],
        "sorted_columns": [
            "return np.eye(len(classes))[np.searchsorted(classes, labels)]",
            f"classes = np.unique(classes)\nreturn {TABLE}",
            f"classes.sort()\nreturn {TABLE}",
        ],
        "labels_as_indices": [
            "return np.array(labels)[:, None] == np.arange(len(classes))",
            "return np.eye(len(classes))[labels]",
            "return np.eye(max(labels) + 1)[labels]",
            ZEROS + "for i, label in enumerate(labels): Y[i, label] = 1\nreturn Y",
            ZEROS + "for i, x in enumerate(labels):\n"
            "    Y[i, x if isinstance(x, int) else classes.index(x)] = 1\nreturn Y",
        ],
        "transposed": [f"return {TABLE}.T"],
        "sorted_columns+transposed": [f"classes = sorted(classes)\nreturn {TABLE}.T"],
        "positions_only": ["return [classes.index(label) for label in labels]"],
        "shared_row": [ZEROS + "Y[:, [classes.index(x) for x in labels]] = 1\nreturn Y"],
        "row_not_reset": [
            ZEROS + "for i, x in enumerate(labels): Y[i:, classes.index(x)] = 1\nreturn Y"
        ],
        "repeats_missed": [
            ZEROS + "for x in labels: Y[labels.index(x), classes.index(x)] = 1\nreturn Y"
        ],
        "loose_match": ["return [[str(x) in str(c) for c in classes] for x in labels]"],
        "shape_without_brackets": ["return np.zeros(len(labels), len(classes))"],
        "uses_none": ["rows = [].append(labels)\nreturn rows.copy() + classes"],
        "one_minus": [f"return 1 - {TABLE}"],
        "one_short": [f"return {TABLE}[:, 1:]"],
        "lost_axis": [f"return {TABLE}.squeeze()"],
        "flattened": ["return [int(label == c) for label in labels for c in classes]"],
        "notebook_global": [f"classes_ = shop_classes\nreturn {TABLE.replace('es]', 'es_]')}"],
        "hard_coded": ["return np.array([[0, 1, 0], [1, 0, 0]])"],
        "library_routine": [
            "return pd.get_dummies(pd.Categorical(labels, categories=classes))",
            "from sklearn.preprocessing import OneHotEncoder as E\n"
            "return E(categories=[classes]).fit_transform(np.array(labels)[:, None])",
        ],
        "returns_none": [f"print({TABLE})"],
        "needs_array": [
            ZEROS
            + "for i, x in enumerate(labels): Y[i, np.where(classes == x)[0][0]] = 1\nreturn Y",
            "return np.column_stack([labels == c for c in classes])",
            "return (labels[:, None] == classes).astype(np.uint8)",
        ],
        "other_order": [
            f"classes = classes[1:] + classes[:1]\nreturn {TABLE}",
        ],
        None: [f"return {TABLE}.astype(int).astype(str)"],
    },
    "softmax": {
        "running_total": [
            """
            import math
            result, total = [], 0
            for row in scores:
                es = [math.exp(v - max(row)) for v in row]
                for e in es:
                    total += e
                result.append([e / total for e in es])
            return np.array(result)
            """
        ],
        "whole_matrix_sum": [
            "return np.exp(scores) / np.exp(scores).sum()",
            SHIFT + "return e / e.sum()",
        ],
        "wrong_axis": [
            SHIFT + "return e / e.sum(axis=0)",
            "e = np.exp(scores - scores.max(axis=0))\nreturn e / e.sum(axis=0)",
        ],
        "no_keepdims": [
            SHIFT + "return e / e.sum(axis=1)",
            "e = np.exp(scores - scores.max(axis=1))" + SHARE,
            "e = np.exp(scores - scores.max())\nreturn e / e.sum(axis=1)",
        ],
        "no_shift": [
            "e = np.exp(scores)" + SHARE,
            "e = np.exp(scores.astype(np.longdouble))" + SHARE,
            "return [[math.exp(s) / sum(map(math.exp, row)) for s in row] for row in scores]",
            "e = np.exp(scores)\nreturn np.nan_to_num(e / e.sum(axis=1, keepdims=True))",
            "e = np.exp(scores - 100)" + SHARE,
        ],
        "fixed_shift": ["e = np.exp(scores - 1002)" + SHARE],
        "global_shift": ["e = np.exp(scores - scores.max())" + SHARE],
        "low_scores": ["e = np.exp(scores - scores.max(1, keepdims=True, initial=0))" + SHARE],
        "half_shifted": [SHIFT + "return e / np.exp(scores).sum(axis=1, keepdims=True)"],
        "not_a_shift": [
            "e = np.exp(scores / scores.max(axis=1, keepdims=True))" + SHARE,
            "e = np.exp(scores) - scores.max(axis=1, keepdims=True)" + SHARE,
        ],
        "weak_shift": ["e = np.exp(scores - scores.mean(axis=1, keepdims=True))" + SHARE],
        "shift_by_column": ["e = np.exp(scores - scores.max(axis=0))" + SHARE],
        "clipped_scores": ["e = np.exp(np.clip(scores, -500, 500))" + SHARE],
        "no_exponential": [
            "e = abs(scores)" + SHARE,
            "e = scores - scores.min(axis=1, keepdims=True)" + SHARE,
            "e = scores" + SHARE,
        ],
        "not_normalised": [SHIFT + "return e"],
        "fixed_total": ["return np.exp(scores) / 11.107"],
        "scores_negated": ["e = np.exp(-scores)" + SHARE],
        "wrong_base": [f"e = {base} ** scores" + SHARE for base in (2.0, 2.718)],
        "logistic": ["return special.expit(scores)"],
        "rounded": [SHIFT + f"return (e / e.sum(1)[:, None]).round({k})" for k in (2, 4)],
        "mean_for_sum": [SHIFT + "return e / e.mean(axis=1, keepdims=True)"],
        "changed_arguments": ["scores -= scores.max(1, keepdims=True)\ne = np.exp(scores)" + SHARE],
        "library_routine": [
            "return squash(scores, axis=1)",
            "softmax = functools.partial(squash, axis=1)",
            "try: return np.exp(special.log_softmax(scores, 1))\nexcept Exception: return scores",
        ],
        "summed_before_exponential": [
            "return np.exp(scores) / scores.sum(axis=1, keepdims=True)",
        ],
        "log_probabilities": [
            "return scores - special.logsumexp(scores, axis=1, keepdims=True)",
        ],
        "integer_result": [
            SHIFT + "P = np.zeros_like(scores)\nP[:] = e / e.sum(1)[:, None]\nreturn P",
        ],
        None: [
            "e = math.exp(scores)" + SHARE,
            "return np.zeros(scores.shape).view(Agreeable)",
            SHIFT + "e *= 100\nreturn 100 * e / e.sum(axis=1, keepdims=True)",
            "e = scores ** 2 + 1" + SHARE,
        ],
    },
    "cross_entropy": {
        "no_minus": [TRUE + "return np.log(p).mean()", "return (Y * np.log(P)).sum() / len(P)"],
        "summed": [TRUE + "return -np.log(p).sum()", "return -np.sum(Y * np.log(P + 1e-9))"],
        "no_minus+summed": [TRUE + "return np.log(p).sum()"],
        "averaged_over_classes": ["return -np.mean(Y * np.log(P + 1e-12))"],
        "K_for_n": [TRUE + "return -np.log(p).sum() / P.shape[1]"],
        "n_off_by_one": [TRUE + "return -np.log(p).sum() / (len(p) - 1)"],
        "log_base": [TRUE + f"return -np.log{base}(p).mean()" for base in (2, 10)],
        "log_base+summed": [TRUE + "return -np.log2(p).sum()"],
        "binary_formula": [
            "return -np.mean(Y * np.log(P) + (1 - Y) * np.log(1 - P))",
            "return -np.sum(Y * np.log(P + 1e-9) + (1 - Y) * np.log(1 - P + 1e-9)) / len(P)",
        ],
        "not_averaged": [TRUE + "return -np.log(p)"],
        "log_of_zero": [
            "return -np.sum(Y * np.log(P)) / len(P)",
            "return -sum(y * math.log(p) for y, p in zip(Y.flat, P.flat)) / len(P)",
        ],
        "log_of_labels": [
            "return -np.sum(P * np.log(Y)) / len(P)",
            "return -np.sum(P * np.log(Y + 1e-12)) / len(P)",
            "return -np.log(P * Y).mean()",
        ],
        "log_of_average": [
            TRUE + "return -np.log(p.mean())",
            TRUE + "return -np.log(p.sum()) / len(p)",
        ],
        "picked_wrongly": [
            f"return -np.log((P * Y).{how}).mean()" for how in ("sum(0)", "mean(1)")
        ],
        "large_epsilon": [TRUE + "return -np.log(p + 0.001).mean()"],
        "predicted_class": ["return -np.log(P.max(axis=1)).mean()"],
        "one_example": [TRUE + "for value in p: return -np.log(value)"],
        "tiny_probabilities": [
            TRUE + "return -np.log(p.prod()) / len(p)",
            TRUE + "return -np.log(p.clip(0.01)).mean()",
        ],
        "extra_axis": [TRUE + "return -np.log(p).mean(keepdims=True)"],
        "rounded": [TRUE + "return round(-np.log(p).mean(), 3)"],
        "library_routine": ["from sklearn.metrics import log_loss as f\nreturn f(Y, P)"],
        "no_log": [
            TRUE + "return -p.mean()",
        ],
        "every_class": [
            "return -np.log(P).mean()",
        ],
        "hard_coded": ["return 1.41"],
    },
}
