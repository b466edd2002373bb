"""Model-written answers to lesson 07."""

RIGHT = {
    "fit_one_vs_rest": [
        "return [make_model().fit(X, labels == c) for c in classes]",
        """
        models = []
        for k in range(len(classes)):
            model = make_model()
            model.fit(X, [1 if label == classes[k] else 0 for label in labels])
            print(model.coef_, model.score(X, labels == classes[k]))
            models.append(model)
        return models
        """,
        """
        from sklearn.base import clone
        base = make_model()
        return tuple(clone(base).fit(X, (labels == c).astype(float)) for c in classes)
        """,
        """
        import pandas as pd
        Y = pd.get_dummies(labels)
        return [make_model().fit(pd.DataFrame(X), Y[c]) for c in classes]
        """,
        """
        order = np.random.default_rng(0).permutation(len(X))
        return [
            make_model().fit(X[order], np.where(labels[order] == c, 1, -1))
            for c in classes
        ]
        """,
        """
        import copy
        m = make_model()
        return [copy.deepcopy(m.fit(X, labels == c)) for c in classes]
        """,
        """
        return [
            make_model().fit(X.tolist(), (labels == c).reshape(-1, 1)) for c in classes
        ]
        """,
    ],
    "yes_probabilities": [
        "return np.array([model.predict_proba(X)[:, -1] for model in models]).T",
        "return [[model.predict_proba([x])[0][1] for model in models] for x in X]",
        """
        out = np.zeros((len(X), len(models)))
        for k, model in enumerate(models):
            out[:, k] = 1 - model.predict_proba(X)[:, 0]
        return out
        """,
        """
        import pandas as pd
        yes = [m.predict_proba(X)[:, list(m.classes_).index(True)] for m in models]
        return pd.DataFrame(dict(enumerate(yes)))
        """,
        "return np.stack([m.predict_proba(X) for m in models], axis=2)[:, 1, :]",
        """
        return np.array(
            [
                [m.predict_proba(X[i].reshape(1, -1))[0, 1] for m in models]
                for i in range(len(X))
            ]
        )
        """,
    ],
    "next_character_examples": [
        "return [text[i - width : i] for i in range(width, len(text))], list(text[width:])",
        """
        return zip(
            *[(text[i : i + width], text[i + width]) for i in range(len(text) - width)]
        )
        """,
        """
        contexts, targets = [], []
        while len(text) > width:
            contexts += [text[:width]]
            targets += text[width]
            text = text[1:]
        return [np.array(contexts), np.array(targets)]
        """,
        """
        from collections import deque
        w = deque(text[:width], width)
        c = []
        t = []
        for ch in text[width:]:
            c.append("".join(w))
            t.append(ch)
            w.append(ch)
        return c, t
        """,
    ],
    "route": [
        """
        return np.where(
            P.max(axis=1) < threshold, "person", np.array(classes)[P.argmax(axis=1)]
        )
        """,
        """
        sent = []
        for row in P.tolist():
            best, name = max(zip(row, classes))
            sent.append("person" if best < threshold else name)
        return sent
        """,
        """
        import pandas as pd
        table = pd.DataFrame(P, columns=classes)
        return table.idxmax(axis=1).where(table.max(axis=1) >= threshold, "person")
        """,
        """
        sent = np.array(classes, dtype=object)[np.argmax(P, 1)]
        sent[np.max(P, 1) < threshold] = "person"
        return list(sent)
        """,
        """
        return [
            (list(classes) + ["person"])[np.argmax(np.append(r, threshold))] for r in P
        ]
        """,
        """
        return [
            classes[int(np.argmax(r))] if max(r) > threshold - 1e-9 else "person"
            for r in P
        ]
        """,
    ],
}

WRONG = {
    "fit_one_vs_rest": {
        "shared_model": [
            """
            model = make_model()
            return [model.fit(X, labels == c) for c in classes]
            """,
            """
            models = [make_model()] * len(classes)
            for model, c in zip(models, classes):
                model.fit(X, labels == c)
            return models
            """,
        ],
        "not_fitted": ["return [make_model() for c in classes]"],
        "maker_not_called": [
            "return [make_model.fit(X, labels == c) for c in classes]",
            """
            out = []
            for c in classes:
                model = make_model
                model.fit(X, labels == c)
                out.append(model)
            return out
            """,
        ],
        "ignores_make_model": [
            """
            from sklearn.linear_model import LogisticRegression
            return [LogisticRegression().fit(X, labels == c) for c in classes]
            """
        ],
        "trained_on_labels": [
            "return [make_model().fit(X, labels) for c in classes]",
            """
            models = []
            for c in classes:
                y = labels.copy()
                y[y != c] = 0
                y[y == c] = 1
                models.append(make_model().fit(X, y))
            return models
            """,
            """
            return [
                make_model().fit(X, np.where(labels == c, str(c), "rest")) for c in classes
            ]
            """,
        ],
        "other_rows": [
            """
            return [
                make_model().fit(X[labels == c], labels[labels == c] == c) for c in classes
            ]
            """
        ],
        "not_a_list": [
            """
            for c in classes:
                model = make_model().fit(X, labels == c)
            return model
            """,
            "return {c: make_model().fit(X, labels == c) for c in classes}",
            "return [make_model().fit(X, labels == c).predict_proba(X) for c in classes]",
        ],
        "yes_no_swapped": ["return [make_model().fit(X, labels != c) for c in classes]"],
        "class_order": ["return [make_model().fit(X, labels == c) for c in np.unique(labels)]"],
        "position_for_label": [
            "return [make_model().fit(X, labels == k) for k in range(len(classes))]"
        ],
        "fixed_class": ['return [make_model().fit(X, labels == "home") for c in classes]'],
        "model_per_label": ["return [make_model().fit(X, labels == c) for c in labels]"],
        "only_one_class": [
            """
            models = []
            for c in classes:
                models.append(make_model().fit(X, labels == c))
                return models
            """
        ],
        "library_routine": [
            """
            from sklearn.multiclass import OneVsRestClassifier as Wrapper
            return Wrapper(make_model()).fit(X, labels).estimators_
            """
        ],
        "out_of_range": [
            """
            from sklearn.preprocessing import label_binarize
            Y = label_binarize(labels, classes=classes)
            return [make_model().fit(X, Y[:, k]) for k in range(len(classes))]
            """
        ],
        "one_short": ["return [make_model().fit(X, labels == c) for c in classes[:-1]]"],
        "needs_array": [
            """
        Y = labels[:, None] == classes[None, :]
        return [make_model().fit(X=X, y=y) for y in Y.T]
        """,
        ],
        None: [
            "return [make_model().fit(labels == c, X) for c in classes]",
        ],
        "empty_list": [
            """
            out = []
            for c in classes:
                make_model().fit(X, labels == c)
            return out
            """
        ],
    },
    "yes_probabilities": {
        "no_column": ["return np.column_stack([model.predict_proba(X)[:, 0] for model in models])"],
        "hard_predictions": ["return np.column_stack([model.predict(X) for model in models])"],
        "both_columns": ["return np.column_stack([model.predict_proba(X) for model in models])"],
        "row_for_column": [
            "return np.column_stack([model.predict_proba(X)[1] for model in models])"
        ],
        "row_not_table": [
            """
            return [[model.predict_proba(x)[1] for model in models] for x in X]
            """,
        ],
        "notebook_model": [
            """
            from sklearn.linear_model import LogisticRegression
            home_model = LogisticRegression().fit([[20, 30], [50, 90]], [True, False])
            return np.column_stack([home_model.predict_proba(X)[:, 1] for model in models])
            """,
        ],
        "first_row_only": [
            "return np.column_stack([model.predict_proba(X[:3])[:, 1] for model in models])",
            "return np.column_stack([model.predict_proba(X)[0, 1] for model in models])",
        ],
        "larger_probability": [
            "return np.column_stack([model.predict_proba(X).max(axis=1) for model in models])"
        ],
        "normalised": [
            """
            P = np.column_stack([model.predict_proba(X)[:, 1] for model in models])
            return P / P.sum(axis=1, keepdims=True)
            """
        ],
        "end_to_end": ["return np.hstack([model.predict_proba(X)[:, 1] for model in models])"],
        "one_model": [
            """
            for model in models:
                yes = model.predict_proba(X)[:, 1]
            return yes
            """
        ],
        "transposed": ["return np.array([model.predict_proba(X)[:, 1] for model in models])"],
        "rounded": [
            """
            return np.column_stack([model.predict_proba(X)[:, 1] for model in models]).round(
                2
            )
            """
        ],
        "reshaped": [
            "return np.array([m.predict_proba(X)[:, 1] for m in models]).reshape(len(X), -1)"
        ],
        "no_column+transposed": [
            "return np.array([model.predict_proba(X)[:, 0] for model in models])",
        ],
        "scores_returned": [
            "return np.transpose([m.decision_function(X) for m in models])",
        ],
        "lost_axis": ["return np.array([m.predict_proba(X)[:, 1:] for m in models]).T.squeeze()"],
    },
    "next_character_examples": {
        "lists_swapped": [
            "return list(text[width:]), [text[i : i + width] for i in range(len(text) - width)]"
        ],
        "list_of_pairs": [
            "return [(text[i : i + width], text[i + width]) for i in range(len(text) - width)]"
        ],
        "target_in_context": [
            """
            starts = range(len(text) - width)
            return [text[i : i + width] for i in starts], [
                text[i + width - 1] for i in starts
            ]
            """,
            """
            starts = range(len(text) - width)
            return [text[i : i + width + 1] for i in starts], [
                text[i + width] for i in starts
            ]
            """,
        ],
        "target_too_far": [
            """
            starts = range(len(text) - width - 1)
            return [text[i : i + width] for i in starts], [
                text[i + width + 1] for i in starts
            ]
            """
        ],
        "short_contexts": [
            """
            starts = range(len(text) - width)
            return [text[i : i + width - 1] for i in starts], [
                text[i + width] for i in starts
            ]
            """
        ],
        "last_example_missing": [
            """
            starts = range(len(text) - width - 1)
            return [text[i : i + width] for i in starts], [text[i + width] for i in starts]
            """
        ],
        "first_example_missing": [
            """
            starts = range(1, len(text) - width)
            return [text[i : i + width] for i in starts], [text[i + width] for i in starts]
            """
        ],
        "only_one_example": [
            """
            for i in range(len(text) - width):
                return [text[i : i + width]], [text[i + width]]
            """
        ],
        "window_jumps": [
            """
            starts = range(0, len(text) - width, width)
            return [text[i : i + width] for i in starts], [text[i + width] for i in starts]
            """
        ],
        "runs_off_the_end": [
            """
            return [text[i : i + width] for i in range(len(text) - width)], [
                text[i + width + 1] for i in range(len(text) - width)
            ]
            """,
            """
            starts = range(len(text))
            return [text[i : i + width] for i in starts], [text[i + width] for i in starts]
            """,
        ],
        "one_context_too_many": [
            """
            return [text[i : i + width] for i in range(len(text) - width + 1)], list(
                text[width:]
            )
            """,
        ],
        "targets_as_string": [
            "return [text[i : i + width] for i in range(len(text) - width)], text[width:]"
        ],
        "text_altered": [
            """
            text = text.lower()
            return [text[i : i + width] for i in range(len(text) - width)], list(text[width:])
            """
        ],
        "finds_first_occurrence": [
            """
            contexts = [text[i : i + width] for i in range(len(text) - width)]
            return contexts, [text[text.index(context) + width] for context in contexts]
            """,
        ],
        "repeats_dropped": [
            """
            following = {
                text[i : i + width]: text[i + width] for i in range(len(text) - width)
            }
            return list(following), list(following.values())
            """
        ],
        "contexts_as_lists": [
            """
            return [list(text[i : i + width]) for i in range(len(text) - width)], list(
                text[width:]
            )
            """
        ],
        "slice_ends_at_width": [
            "return [text[i:width] for i in range(len(text) - width)], list(text[width:])"
        ],
        "target_after_start": [
            """
            return [text[i : i + width] for i in range(len(text) - width)], [
                text[i + 1] for i in range(len(text) - width)
            ]
            """
        ],
        None: [
            "return [text[i : i + 3] for i in range(len(text) - 3)], list(text[3:])",
        ],
        "target_is_a_window": [
            """
            return [text[i : i + width] for i in range(len(text) - width)], [
                text[i + 1 : i + width + 1] for i in range(len(text) - width)
            ]
            """
        ],
    },
    "route": {
        "every_tied_label": [
            """
            sent = []
            for row in P:
                likeliest = [name for name, p in zip(classes, row) if p == row.max()]
                sent += likeliest if row.max() >= threshold else ["person"]
            return sent
            """
        ],
        "strict_threshold": [
            'return [classes[row.argmax()] if row.max() > threshold else "person" for row in P]'
        ],
        "comparison_reversed": [
            'return [classes[row.argmax()] if row.max() < threshold else "person" for row in P]'
        ],
        "ignores_threshold": ["return [classes[row.argmax()] for row in P]"],
        "whole_table_max": [
            'return [classes[row.argmax()] if P.max() >= threshold else "person" for row in P]',
        ],
        "rounded_first": [
            """
            return [classes[r.argmax()] if round(r.max(), 2) >= threshold else "person"
                    for r in P]
            """,
            """
            return [classes[r.argmax()] if round(r.max(), 3) >= threshold else "person"
                    for r in P]
            """,
        ],
        "positions": ['return [row.argmax() if row.max() >= threshold else "person" for row in P]'],
        "position_compared": [
            """
            return [
                classes[row.argmax()] if row.argmax() >= threshold else "person" for row in P
            ]
            """
        ],
        "sorted_classes": [
            """
            return [
                sorted(classes)[row.argmax()] if row.max() >= threshold else "person"
                for row in P
            ]
            """
        ],
        "any_class_past_threshold": [
            """
            return [
                next((c for c, p in zip(classes, row) if p >= threshold), "person")
                for row in P
            ]
            """
        ],
        "fixed_threshold": [
            'return [classes[row.argmax()] if row.max() >= 0.7 else "person" for row in P]'
        ],
        "doubtful_dropped": [
            "return [classes[row.argmax()] for row in P if row.max() >= threshold]"
        ],
        "person_cut_short": [
            """
            sent = np.array(classes)[P.argmax(axis=1)]
            sent[P.max(axis=1) < threshold] = "person"
            return sent
            """
        ],
        "one_row": [
            """
            for row in P:
                return classes[row.argmax()] if row.max() >= threshold else "person"
            """
        ],
        "person_misspelt": [
            'return [classes[r.argmax()] if r.max() >= threshold else "Person" for r in P]'
        ],
        "person_always_added": [
            """
            out = []
            for r in P:
                if r.max() >= threshold:
                    out.append(classes[r.argmax()])
                out.append("person")
            return out
            """
        ],
        "probability_for_name": [
            'return [r.max() if r.max() >= threshold else "person" for r in P]'
        ],
        "least_likely": [
            'return [classes[r.argmin()] if r.max() >= threshold else "person" for r in P]'
        ],
    },
}
