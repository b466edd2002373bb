"""Model-written answers to lesson 5."""

PRELUDE = """
from collections import Counter

import pandas as pd
from sklearn import metrics
"""

RIGHT = {
    "confusion_counts": [
        """
        counts = np.zeros((len(classes), len(classes)))
        for t, p in zip(true, predicted):
            counts[classes.index(t), classes.index(p)] += 1
        return counts
        """,
        """
        pairs = Counter(zip(true, predicted))
        return [[pairs[t, p] for p in classes] for t in classes]
        """,
        """
        rows = np.equal.outer(true, classes).astype(int)
        return rows.T @ np.equal.outer(predicted, classes)
        """,
        """
        table = pd.crosstab(pd.Series(true), pd.Series(predicted))
        return table.reindex(index=classes, columns=classes, fill_value=0)
        """,
        """
        K = len(classes)
        cells = [classes.index(t) * K + classes.index(p) for t, p in zip(true, predicted)]
        return np.bincount(cells, minlength=K * K).reshape(K, K)
        """,
        """
        return pd.crosstab(
            pd.Categorical(true, classes), pd.Categorical(predicted, classes), dropna=False
        )
        """,
        """
        df = pd.DataFrame(0, index=classes, columns=classes)
        for t, p in zip(true, predicted):
            df.loc[t, p] += 1
        return df
        """,
        """
        K = len(classes)
        return np.histogram2d(
            [classes.index(t) for t in true],
            [classes.index(t) for t in predicted],
            bins=np.arange(K + 1),
        )[0]
        """,
    ],
    "recall_per_class": [
        "return np.diag(counts) / counts.sum(axis=1)",
        "return [row[k] / sum(row) if sum(row) else 0 for k, row in enumerate(counts.tolist())]",
        "return counts.diagonal() / (counts.sum(1) + 1e-9)",
        """
        totals = counts.sum(axis=1)
        return np.divide(np.diag(counts), totals, out=np.zeros(len(counts)), where=totals > 0)
        """,
        "return pd.Series(np.diag(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)))",
        "return np.ma.divide(np.diag(counts), counts.sum(1)).filled(0)",
        """
        out = []
        for i in range(len(counts)):
            try:
                out.append(int(counts[i][i]) / int(sum(counts[i])))
            except ZeroDivisionError:
                out.append(float("nan"))
        return out
        """,
        'return np.einsum("ii->i", counts) / np.clip(counts @ np.ones(len(counts)), 1e-12, None)',
        "return (np.diag(counts) / counts.sum(1)).astype(np.float32)",
    ],
    "precision_per_class": [
        "return np.diag(counts) / counts.sum(axis=0)",
        """
        totals = counts.sum(axis=0)
        return np.where(totals > 0, np.diag(counts) / totals, 0.0)
        """,
        """
        hits = np.diag(counts)
        alarms = (counts - np.diag(hits)).sum(axis=0)
        return tuple(np.nan_to_num(hits / (hits + alarms)))
        """,
    ],
}

WRONG = {
    "confusion_counts": {
        "transposed": [
            """
            pairs = Counter(zip(true, predicted))
            return [[pairs[t, p] for t in classes] for p in classes]
            """
        ],
        "sorted_classes": [
            """
            pairs = Counter(zip(true, predicted))
            return [[pairs[t, p] for p in sorted(classes)] for t in sorted(classes)]
            """,
            """
            counts = np.zeros((len(classes), len(classes)))
            np.add.at(
                counts, (np.searchsorted(classes, true), np.searchsorted(classes, predicted)), 1
            )
            return counts
            """,
        ],
        "sorted_classes+transposed": [
            """
            pairs = Counter(zip(predicted, true))
            return [[pairs[t, p] for p in sorted(classes)] for t in sorted(classes)]
            """
        ],
        "order_of_appearance": [
            """
            pairs, seen = Counter(zip(true, predicted)), list(dict.fromkeys([*true, *classes]))
            return [[pairs[t, p] for p in seen] for t in seen]
            """
        ],
        "shrinks": [
            "return pd.crosstab(np.array(true), np.array(predicted)).to_numpy()",
            """
            pairs = Counter(zip(true, predicted))
            return [[pairs[t, p] for p in np.unique(true)] for t in np.unique(true)]
            """,
            """
            pairs, seen = Counter(zip(true, predicted)), list(dict.fromkeys([*true, *predicted]))
            return [[pairs[t, p] for p in seen] for t in seen]
            """,
            """
            pairs = Counter(zip(true, predicted))
            present = [c for c in classes if c in true or c in predicted]
            return [[pairs[t, p] for p in present] for t in present]
            """,
            """
            rows, columns = [classes.index(t) for t in true], [classes.index(p) for p in predicted]
            counts = np.zeros((max(rows + columns) + 1,) * 2)
            np.add.at(counts, (rows, columns), 1)
            return counts
            """,
            """
            counts = np.zeros((len(set(true)), len(set(true))))
            for t, p in zip(true, predicted):
                counts[classes.index(t), classes.index(p)] += 1
            return counts
            """,
            "return pd.crosstab(np.array(true), np.array(predicted)).loc[classes, classes].values",
        ],
        "absent_is_nan": [
            """
            return pd.crosstab(np.array(true), np.array(predicted)).reindex(
                index=classes, columns=classes
            )
            """
        ],
        "counted_once": [
            """
            counts = np.zeros((len(classes), len(classes)))
            counts[[classes.index(t) for t in true], [classes.index(p) for p in predicted]] += 1
            return counts
            """,
            "return np.equal.outer(true, classes).T @ np.equal.outer(predicted, classes)",
            """
            c = np.zeros((len(classes),) * 2)
            for t, p in set(zip(true, predicted)):
                c[classes.index(t), classes.index(p)] = +1
            return c
            """,
        ],
        "labels_as_positions": [
            """
            counts = np.zeros((len(classes), len(classes)))
            for t, p in zip(true, predicted):
                counts[t, p] += 1
            return counts
            """,
            """
            K = len(classes)
            return np.array(
                [
                    [sum(t == a and p == b for t, p in zip(true, predicted)) for b in range(K)]
                    for a in range(K)
                ]
            )
            """,
        ],
        "shared_rows": [
            """
            counts = [[0] * len(classes)] * len(classes)
            for t, p in zip(true, predicted):
                counts[classes.index(t)][classes.index(p)] += 1
            return counts
            """
        ],
        "every_pairing": [
            """
            counts = np.zeros((len(classes), len(classes)))
            for t in true:
                for p in predicted:
                    counts[classes.index(t), classes.index(p)] += 1
            return counts
            """
        ],
        "only_right_answers": [
            """
            pairs = Counter((t, p) for t, p in zip(true, predicted) if t == p)
            return [[pairs[t, p] for p in classes] for t in classes]
            """
        ],
        "shares_not_counts": [
            """
            pairs = Counter(zip(true, predicted))
            return [[pairs[t, p] / len(true) for p in classes] for t in classes]
            """
        ],
        "one_example": [
            """
            counts = np.zeros((len(classes), len(classes)))
            for t, p in zip(true, predicted):
                counts[classes.index(t), classes.index(p)] += 1
                return counts
            """
        ],
        "example_skipped": [
            """
            pairs = Counter((true[i], predicted[i]) for i in range(1, len(true)))
            return [[pairs[t, p] for p in classes] for t in classes]
            """
        ],
        "small_integers": [
            """
            rows = np.equal.outer(true, classes).astype(np.uint8)
            return rows.T @ np.equal.outer(predicted, classes)
            """
        ],
        "library_routine": [
            "return metrics.confusion_matrix(true, predicted, labels=classes)",
        ],
        "hard_coded": [
            "return np.array([[1, 0, 1], [0, 2, 1], [0, 0, 5]])",
        ],
        "either_label": [
            """
            return np.array(
                [
                    [sum(t == a or p == b for t, p in zip(true, predicted)) for b in classes]
                    for a in classes
                ]
            )
            """
        ],
        "one_label_twice": [
            """
            return np.array(
                [
                    [sum(t == a and t == b for t, p in zip(true, predicted)) for b in classes]
                    for a in classes
                ]
            )
            """
        ],
        "sized_by_examples": [
            """
            c = np.zeros((len(true), len(predicted)))
            for t, p in zip(true, predicted):
                c[classes.index(t), classes.index(p)] += 1
            return c
            """
        ],
        "counted_once+transposed": [
            """
            c = np.zeros((len(classes),) * 2)
            for t, p in zip(true, predicted):
                c[classes.index(p), classes.index(t)] = 1
            return c
            """
        ],
        "needs_array": [
            """
        return np.array(
            [[((true == a) & (predicted == b)).sum() for b in classes] for a in classes]
        )
        """,
            """
        c = np.zeros((len(classes),) * 2, int)
        for i in range(len(true)):
            c[np.where(classes == true[i])[0][0], np.where(classes == predicted[i])[0][0]] += 1
        return c
        """,
            """
        return np.array(
            [[np.sum((true == t) & (predicted == p)) for p in classes] for t in classes]
        )
        """,
        ],
        None: [
            """
            c = np.ones((len(classes),) * 2)
            for t, p in zip(true, predicted):
                c[classes.index(t), classes.index(p)] += 1
            return c
            """,
            """
            counts = np.zeros((3, 3))
            for t, p in zip(true, predicted):
                counts[classes.index(t), classes.index(p)] += 1
            return counts
            """,
        ],
        "mirrored": [
            """
            c = np.zeros((len(classes),) * 2)
            for t, p in zip(true, predicted):
                c[classes.index(t), classes.index(p)] += 1
            return c + c.T
            """,
        ],
        "only_mistakes": [
            """
            c = np.zeros((len(classes),) * 2)
            for t, p in zip(true, predicted):
                c[classes.index(t), classes.index(p)] += 1
            return c - np.diag(np.diag(c))
            """,
        ],
        "other_order": [
            """
            c = np.zeros((len(classes),) * 2)
            for t, p in zip(true, predicted):
                c[classes.index(t), classes.index(p)] += 1
            return c[::-1, ::-1]
            """,
        ],
        "not_a_matrix": [
            "return Counter(zip(true, predicted))",
        ],
    },
    "recall_per_class": {
        "stored_as_integers": [
            """
            recall = np.zeros_like(np.diag(counts))
            for k, row in enumerate(counts):
                recall[k] = row[k] / max(row.sum(), 1)
            return recall
            """
        ],
        "empty_class_none": [
            "return [row[k] / sum(row) if sum(row) else None for k, row in enumerate(counts)]"
        ],
        "swapped": [
            "return np.diag(counts) / counts.sum(axis=0)",
            "return np.diag(counts) / np.maximum(counts.sum(axis=0), 1)",
            "return np.diag(counts) / sum(counts)",
        ],
        "grand_total": [
            "return np.diag(counts) / counts.sum()",
        ],
        "accuracy": [
            "return np.trace(counts) / counts.sum()",
        ],
        "averaged": [
            "return np.nanmean(np.diag(counts) / counts.sum(axis=1))",
            "return np.mean(np.diag(counts) / counts.sum(axis=1))",
        ],
        "not_divided": [
            "return np.diag(counts)",
        ],
        "upside_down": [
            "return counts.sum(axis=1) / np.diag(counts)",
        ],
        "broadcast": [
            "return np.diag(counts) / counts.sum(axis=1, keepdims=True)",
        ],
        "whole_matrix": [
            "return counts / counts.sum(axis=1, keepdims=True)",
        ],
        "padded_total": [
            "return np.diag(counts) / (counts.sum(axis=1) + 1)",
        ],
        "not_the_diagonal": [
            "return counts.max(axis=1) / counts.sum(axis=1)",
            "return counts[:, 0] / counts.sum(1)",
        ],
        "empty_class_dropped": [
            "return [row[k] / row.sum() for k, row in enumerate(counts) if row.sum()]",
        ],
        "empty_class_crashes": [
            "return [row[k] / sum(row) for k, row in enumerate(counts.tolist())]",
        ],
        "empty_class_unfilled": [
            """
            totals = counts.sum(axis=1)
            return np.divide(np.diag(counts), totals, where=totals > 0)
            """
        ],
        "empty_class_value": [
            "return np.nan_to_num(np.diag(counts) / counts.sum(axis=1), nan=1)",
            "return (np.diag(counts) + 1e-9) / (counts.sum(1) + 1e-9)",
        ],
        "changed_arguments": [
            """
            counts = np.asarray(counts, dtype=float)
            counts /= counts.sum(axis=1, keepdims=True)
            return np.diag(counts)
            """
        ],
        "one_minus": [
            "return 1 - np.diag(counts) / counts.sum(1)",
        ],
        "times_K": [
            "return np.diag(counts) / counts.mean(1)",
        ],
        "one_row": [
            """
            for i in range(len(counts)):
                return counts[i, i] / counts[i].sum()
            """
        ],
        "whole_diagonal": [
            "return np.trace(counts) / counts.sum(1)",
        ],
        None: [
            "return np.array([counts[i, i] / counts[i].sum() for i in range(3)])",
            """
            recall = np.zeros(len(counts), dtype=int)
            for k, row in enumerate(counts):
                recall[k] = row[k] / max(row.sum(), 1)
            return recall
            """,
        ],
        "other_classes": [
            """
            false_alarms = counts.sum(axis=0) - np.diag(counts)
            return 1 - false_alarms / (counts.sum() - counts.sum(axis=1))
            """,
        ],
        "nan_for_zero": [
            "return np.where(counts.sum(0) > 0, np.diag(counts) / counts.sum(1), np.nan)",
        ],
    },
    "precision_per_class": {
        "running_total": [
            """
            result, total = [], 0
            for j in range(len(counts)):
                for i in range(len(counts)):
                    total += counts[i, j]
                result.append(counts[j, j] / total if total else 0)
            return np.array(result)
            """
        ],
        "swapped": [
            "return np.diag(counts) / counts.sum(axis=1)",
        ],
        "mistakes_only_below": [
            "return np.diag(counts) / (counts.sum(axis=0) - np.diag(counts))",
        ],
        "diagonal_twice": [
            "return np.diag(counts) / (np.diag(counts) + counts.sum(axis=0))",
        ],
        "row_and_column": [
            "return 2 * np.diag(counts) / (counts.sum(axis=0) + counts.sum(axis=1))",
        ],
        "percentage": [
            "return 100 * np.diag(counts) / counts.sum(axis=0)",
        ],
        "extra_axis": [
            "return np.diag(counts) / counts.sum(axis=0, keepdims=True)",
        ],
        None: [
            "return (np.diag(counts) / counts.sum(axis=0)).round(3)",
        ],
        "library_routine": [
            """
            true, predicted = np.indices(counts.shape).reshape(2, -1)
            return metrics.precision_score(
                true, predicted, average=None, sample_weight=counts.ravel()
            )
            """
        ],
    },
}
