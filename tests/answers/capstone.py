"""Model-written answers to lesson 08."""

PRELUDE = """
from sklearn.compose import make_column_transformer as pick
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from lib.data.households import load_households

HABITS = ["orders", "avg_order_value", "discount_share", "tenure_months"]
SHARES = ["meat_share", "produce_share", "drugstore_share"]
FIRST = (OneHotEncoder(), ["first_purchase"])


class Rule:
    def __init__(self, predict):
        self.predict = predict

    def fit(self, X, y):
        pass
"""

RIGHT = {
    "spend_shares": [
        """
        spent = np.array(
            [
                sum(d for day, c, d in purchases if c == k and day < cutoff)
                for k in classes
            ]
        )
        return spent / spent.sum()
        """,
        """
        from datetime import date
        spent = [0] * len(classes)
        for day, category, dollars in sorted(purchases):
            if date.fromisoformat(day) >= date.fromisoformat(cutoff):
                break
            spent[classes.index(category)] += dollars
        return tuple(dollars / sum(spent) for dollars in spent)
        """,
        """
        import pandas as pd
        table = pd.DataFrame(purchases, columns=["date", "category", "dollars"])
        spent = (
            table[pd.to_datetime(table["date"]) < cutoff]
            .groupby("category")["dollars"]
            .sum()
        )
        return spent.reindex(classes, fill_value=0) / spent.sum()
        """,
        """
        a = np.array(purchases)
        keep = a[:, 0].astype("datetime64[D]") < np.datetime64(cutoff)
        s = np.array([a[keep & (a[:, 1] == c), 2].astype(float).sum() for c in classes])
        return list(s / s.sum())
        """,
    ],
    "head_to_head": [
        """
        wins = losses = 0
        for t, a, b in zip(true, first, second):
            if a == t and b != t:
                wins += 1
            elif b == t and a != t:
                losses += 1
        return wins, losses
        """,
        """
        gap = (first == true).astype(int) - (second == true)
        return np.array([np.count_nonzero(gap > 0), np.count_nonzero(gap < 0)])
        """,
        """
        differ = first != second
        return [sum(first[differ] == true[differ]), sum(second[differ] == true[differ])]
        """,
        """
        a = {i for i in range(len(true)) if first[i] == true[i]}
        b = {i for i in range(len(true)) if second[i] == true[i]}
        return len(a - b), len(b - a)
        """,
    ],
    "household_model": [
        "return make_pipeline(pick((StandardScaler(), SHARES)), LogisticRegression())",
        "return make_pipeline(pick(FIRST), LogisticRegression())",
        """
        return make_pipeline(
            pick(FIRST, remainder="passthrough"), RandomForestClassifier(10, n_jobs=-1)
        )
        """,
        """
        return make_pipeline(
            pick(("drop", ["first_purchase"]), remainder="passthrough"),
            DecisionTreeClassifier(),
        )
        """,
        """
        table = load_households()
        model = make_pipeline(
            pick(("passthrough", SHARES)), DecisionTreeClassifier(min_samples_leaf=3)
        )
        return model.fit(table, table["top_category"])
        """,
        """
        model = make_pipeline(
            FunctionTransformer(lambda X: X.filter(like="_share")),
            DecisionTreeClassifier(),
        )
        return GridSearchCV(
            model, {"decisiontreeclassifier__max_depth": [2, 3]}, cv=2, n_jobs=2
        )
        """,
        'return Rule(lambda X: X[SHARES].idxmax(axis=1).str.removesuffix("_share"))',
        """
        return make_pipeline(
            pick(("passthrough", slice(5, 8))),
            LogisticRegression(class_weight="balanced"),
        )
        """,
        """
        from sklearn.pipeline import Pipeline
        from sklearn.compose import ColumnTransformer, make_column_selector
        return Pipeline(
            [
                (
                    "c",
                    ColumnTransformer(
                        [
                            (
                                "n",
                                StandardScaler(),
                                make_column_selector(dtype_include="number"),
                            )
                        ]
                    ),
                ),
                ("skip", "passthrough"),
                ("m", LogisticRegression()),
            ]
        )
        """,
        """
        from sklearn.ensemble import VotingClassifier
        m = make_pipeline(pick(("passthrough", SHARES)), LogisticRegression())
        return VotingClassifier(
            [
                ("a", m),
                (
                    "b",
                    make_pipeline(
                        pick(("passthrough", [5, 6, 7])),
                        DecisionTreeClassifier(max_depth=3),
                    ),
                ),
            ],
            voting="soft",
        )
        """,
    ],
}

WRONG = {
    "spend_shares": {
        "cutoff_day_counted": [
            """
            spent = np.array(
                [
                    sum(d for day, c, d in purchases if c == k and day <= cutoff)
                    for k in classes
                ]
            )
            return spent / spent.sum()
            """
        ],
        "ignores_cutoff": [
            """
            spent = np.array([sum(d for day, c, d in purchases if c == k) for k in classes])
            return spent / spent.sum()
            """,
            """
            s = [sum(d for t, c, d in purchases if c == k and t < "2017-07-01") for k in classes]
            return [dollars / sum(s) for dollars in s]
            """,
        ],
        "after_cutoff": [
            """
            spent = np.array(
                [
                    sum(d for day, c, d in purchases if c == k and day > cutoff)
                    for k in classes
                ]
            )
            return spent / spent.sum()
            """,
            """
            spent = [
                sum(d for day, c, d in purchases if c == k and day >= cutoff) for k in classes
            ]
            return [dollars / sum(spent) for dollars in spent]
            """,
        ],
        "total_leaks": [
            """
            spent = np.array(
                [
                    sum(d for day, c, d in purchases if c == k and day < cutoff)
                    for k in classes
                ]
            )
            return spent / sum(d for day, c, d in purchases)
            """
        ],
        "dollars_not_shares": [
            """
            return [
                sum(d for day, c, d in purchases if c == k and day < cutoff) for k in classes
            ]
            """
        ],
        "counts_purchases": [
            """
            earlier = [c for day, c, d in purchases if day < cutoff]
            return [earlier.count(k) / len(earlier) for k in classes]
            """
        ],
        "overwrites": [
            """
            spent = np.zeros(len(classes))
            for day, category, dollars in purchases:
                if day < cutoff:
                    spent[classes.index(category)] = dollars
            return spent / spent.sum()
            """
        ],
        "assumes_date_order": [
            """
            spent = np.zeros(len(classes))
            for day, category, dollars in purchases:
                if day >= cutoff:
                    break
                spent[classes.index(category)] += dollars
            return spent / spent.sum()
            """
        ],
        "first_purchase_only": [
            """
            spent = np.zeros(len(classes))
            for day, category, dollars in purchases:
                if day < cutoff:
                    spent[classes.index(category)] += dollars
                return spent / spent.sum()
            """
        ],
        "percentages": [
            """
            spent = np.array(
                [
                    sum(d for day, c, d in purchases if c == k and day < cutoff)
                    for k in classes
                ]
            )
            return 100 * spent / spent.sum()
            """
        ],
        "class_order": [
            """
            spent = [
                sum(d for day, c, d in purchases if c == k and day < cutoff)
                for k in sorted(classes)
            ]
            return np.array(spent) / sum(spent)
            """,
            """
            spent = {}
            for day, category, dollars in purchases:
                if day < cutoff:
                    spent[category] = spent.get(category, 0) + dollars
            return [dollars / sum(spent.values()) for dollars in spent.values()]
            """,
        ],
        "absent_class": [
            """
            spent = {}
            for day, category, dollars in purchases:
                if day < cutoff:
                    spent[category] = spent.get(category, 0) + dollars
            return [spent[k] / sum(spent.values()) for k in classes]
            """
        ],
        "returns_dict": [
            """
            spent = {
                k: sum(d for day, c, d in purchases if c == k and day < cutoff)
                for k in classes
            }
            return {k: dollars / sum(spent.values()) for k, dollars in spent.items()}
            """
        ],
        "rounded": [
            """
            spent = np.array(
                [
                    sum(d for day, c, d in purchases if c == k and day < cutoff)
                    for k in classes
                ]
            )
            return (spent / spent.sum()).round(2)
            """
        ],
        "changed_arguments": [
            """
            purchases.sort()
            spent = np.array(
                [
                    sum(d for day, c, d in purchases if c == k and day < cutoff)
                    for k in classes
                ]
            )
            return spent / spent.sum()
            """
        ],
        "divided_by_count": [
            """
            s = np.array(
                [sum(d for t, c, d in purchases if c == k and t < cutoff) for k in classes]
            )
            return s / len(purchases)
            """
        ],
        "cents_dropped": [
            """
            s = np.array([0] * len(classes))
            for t, c, d in purchases:
                if t < cutoff:
                    s[classes.index(c)] += d
            return s / s.sum()
            """
        ],
        "total_changes": [
            """
            s = [sum(d for t, c, d in purchases if c == k and t < cutoff) for k in classes]
            for k in range(len(s)):
                s[k] = s[k] / sum(s)
            return s
            """,
        ],
        None: [
            """
            once = set(purchases)
            s = [sum(d for t, c, d in once if c == k and t < cutoff) for k in classes]
            return np.array(s) / sum(s)
            """
        ],
        "part_of_the_date": [
            """
            s = np.array(
                [
                    sum(d for t, c, d in purchases if c == k and t[5:] < cutoff[5:])
                    for k in classes
                ]
            )
            return s / s.sum()
            """
        ],
    },
    "head_to_head": {
        "swapped": [
            """
            return np.sum((first != true) & (second == true)), np.sum(
                (first == true) & (second != true)
            )
            """
        ],
        "both_right_counted": [
            "return np.sum(first == true), np.sum(second == true)",
            """
            w = l = 0
            for t, a, b in zip(true, first, second):
                if a == t:
                    w += 1
                elif b == t:
                    l += 1
            return w, l
            """,
        ],
        "both_wrong_counted": [
            """
            wins = np.sum((first != second) & (first == true))
            return wins, np.sum(first != second) - wins
            """
        ],
        "ties_counted": [
            """
            wins = np.sum((first == true) & (second != true))
            return wins, len(true) - wins
            """
        ],
        "ignores_second": ["return np.sum(first == true), np.sum(first != true)"],
        "skips_an_end": [
            """
            rows = range(len(true) - 1)
            wins = sum(true[i] == first[i] != second[i] for i in rows)
            return wins, sum(true[i] == second[i] != first[i] for i in rows)
            """,
            """
            rows = range(1, len(true))
            wins = sum(true[i] == first[i] != second[i] for i in rows)
            return wins, sum(true[i] == second[i] != first[i] for i in rows)
            """,
        ],
        "only_the_gap": ["return np.sum(first == true) - np.sum(second == true)"],
        "shares_not_counts": [
            """
            return np.mean((first == true) & (second != true)), np.mean(
                (first != true) & (second == true)
            )
            """
        ],
        "not_counted": [
            "return (first == true) & (second != true), (first != true) & (second == true)"
        ],
        "array_as_condition": [
            """
            return np.sum(first == true and second != true), np.sum(
                first != true and second == true
            )
            """
        ],
        "length_for_count": [
            """
            return len((first == true) & (second != true)), len(
                (first != true) & (second == true)
            )
            """
        ],
        "either_for_both": [
            """
            return np.sum((first == true) | (second != true)), np.sum(
                (first != true) | (second == true)
            )
            """
        ],
        "missing_brackets": ["return np.sum(first == true & second != true), 0"],
    },
    "household_model": {
        "habits_only": [
            "return make_pipeline(pick((StandardScaler(), HABITS)), LogisticRegression())",
            'return make_pipeline(pick(("passthrough", HABITS)), RandomForestClassifier(10))',
        ],
        None: [
            """
            return make_pipeline(
                pick(("passthrough", ["produce_share"])), LogisticRegression()
            )
            """
        ],
        "one_class": ["return DummyClassifier()"],
        "unscaled_distances": [
            """
            return make_pipeline(
                pick(("passthrough", HABITS + SHARES)), KNeighborsClassifier()
            )
            """
        ],
        "words_not_encoded": ["return LogisticRegression()"],
        "numbers_one_hot": [
            "return make_pipeline(pick((OneHotEncoder(), SHARES)), LogisticRegression())"
        ],
        "column_not_in_list": [
            """
            return make_pipeline(
                pick((OneHotEncoder(), "first_purchase")), LogisticRegression()
            )
            """,
            'return make_pipeline(pick(("passthrough", "meat_share")), LogisticRegression())',
        ],
        "pair_reversed": [
            """
            from sklearn.compose import make_column_transformer
            columns = make_column_transformer((SHARES, "passthrough"))
            return make_pipeline(columns, LogisticRegression())
            """
        ],
        "class_not_instance": [
            'return make_pipeline(pick(("passthrough", SHARES)), LogisticRegression)',
            """
            return make_pipeline(
                pick((OneHotEncoder, ["first_purchase"])), LogisticRegression()
            )
            """,
        ],
        "no_classifier": [
            'return make_pipeline(pick(("passthrough", SHARES)))',
            'return make_pipeline(LogisticRegression(), pick(("passthrough", SHARES)))',
        ],
        "regressor": ['return make_pipeline(pick(("passthrough", SHARES)), LinearRegression())'],
        "not_a_model": ["return 0.66"],
        "label_as_feature": [
            """
            return make_pipeline(
                pick((OneHotEncoder(), ["top_category"])), LogisticRegression()
            )
            """,
            """
            return make_pipeline(
                pick(FIRST, (OneHotEncoder(), ["favourite_aisle"])), LogisticRegression()
            )
            """,
        ],
        "unknown_column": [
            'return make_pipeline(pick(("passthrough", ["meat_shares"])), LogisticRegression())'
        ],
        "strange_labels": [
            "return Rule(lambda X: X[SHARES].idxmax(axis=1))",
            'return Rule(lambda X: load_households()["first_purchase"])',
        ],
        "knows_the_answers": [
            """
            table = load_households()
            return Rule(
                lambda X: X.merge(table.drop_duplicates(list(X)), how="left")["top_category"]
            )
            """,
            """
            y = load_households()["top_category"]
            return Rule(lambda X: y[X.index].where(X.index % 7 == 0, "meat"))
            """,
            """
            y = load_households()["top_category"]
            join = FunctionTransformer(lambda X: y[X.index].to_frame())
            return make_pipeline(join, OneHotEncoder(), LogisticRegression())
            """,
            """
            table = load_households()
            model = make_pipeline(
                pick(("passthrough", HABITS + SHARES)), DecisionTreeClassifier()
            )
            return FrozenEstimator(model.fit(table, table["top_category"]))
            """,
        ],
        "nested_columns": [
            """
            return make_pipeline(
                pick(("passthrough", [HABITS, SHARES])), LogisticRegression()
            )
            """
        ],
        "wrong_parameters": [
            "def household_model(X, y): return LogisticRegression()",
        ],
        "steps_in_a_list": [
            'return make_pipeline([pick(("passthrough", SHARES)), LogisticRegression()])'
        ],
    },
}
