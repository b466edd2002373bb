"""Model-written answers to lesson 4."""

PRELUDE = """
import json
from collections import Counter

import pandas as pd
import requests
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import *
from sklearn.tree import DecisionTreeClassifier

import lib
from lib.data.customers import load_customers

notebook_model = make_pipeline(StandardScaler(), LogisticRegression())
"""

RIGHT = {
    "fetch_customers": [
        """
        response = requests.get(url, timeout=10)
        response.raise_for_status()
        return pd.DataFrame(response.json()["data"])
        """,
        """
        response = requests.get(url)
        if not response.ok:
            raise SystemExit("The shop says no")
        return pd.json_normalize(response.json(), "data")
        """,
        """
        with requests.Session() as session:
            response = session.get(url, headers={"User-Agent": "me"}, params={"limit": 1000})
        if response.status_code != 200:
            raise RuntimeError(response.status_code)
        return pd.DataFrame.from_records(json.loads(response.text)["data"])
        """,
        """
        response = requests.get(url)
        assert response.ok
        table = pd.DataFrame(response.json().get("data", [])).convert_dtypes()
        table["top_category"] = table["top_category"].astype("category")
        return table[sorted(table)].sort_values("avg_order_value")
        """,
        """
        from urllib.parse import urljoin
        r = requests.request("GET", urljoin(url, "/v1/customers"), timeout=5)
        if not r.ok:
            raise Exception(f"bad {r.status_code}")
        rows = []
        for c in r.json()["data"]:
            rows.append(list(c.values()))
        return pd.DataFrame(rows, columns=list(r.json()["data"][0]))
        """,
        """
        if not url.endswith("/v1/customers"):
            url += "/v1/customers"
        try:
            r = requests.get(url)
            r.raise_for_status()
        except requests.HTTPError as e:
            print(e)
            raise
        return pd.concat([pd.DataFrame([c]) for c in r.json()["data"]])
        """,
        """
        from io import StringIO
        r = requests.get(url, stream=True)
        r.raise_for_status()
        return pd.read_json(StringIO(json.dumps(r.json()["data"])))
        """,
        """
        r = requests.get(url, hooks={"response": lambda r, *a, **k: r.raise_for_status()})
        df = pd.DataFrame(r.json()["data"])
        df.index += 1
        return df
        """,
        """
        s = requests.Session()
        s.trust_env = False
        s.mount("http://", requests.adapters.HTTPAdapter(max_retries=2))
        r = s.get(url)
        r.raise_for_status()
        return pd.DataFrame(r.json()["data"])
        """,
    ],
    "majority_baseline": [
        "return Counter(labels).most_common(1)[0][1] / len(labels)",
        "return np.unique(labels, return_counts=True)[1].max() / len(labels)",
        "return max(labels.count(label) for label in labels) / len(labels)",
        "return max(np.mean(labels == label) for label in set(labels))",
        "return labels.value_counts(normalize=True).iloc[0]",
        """
        column = pd.Series(labels)
        return float((column == column.mode()[0]).mean())
        """,
        """
        import statistics
        m = statistics.mode(labels)
        return sum(1 for l in labels if l == m) / len(labels)
        """,
        """
        from sklearn.dummy import DummyClassifier
        X = np.zeros((len(labels), 1))
        return DummyClassifier().fit(X, labels).score(X, labels)
        """,
        "return labels.value_counts().max() / labels.size",
        "return labels[labels == labels.value_counts().idxmax()].count() / labels.count()",
        """
        from fractions import Fraction
        return Fraction(max(Counter(labels).values()), len(labels))
        """,
        "return pd.get_dummies(labels).mean().max()",
        """
        return labels.shape[0] ** -1 * np.bincount(np.unique(labels, return_inverse=True)[1]).max()
        """,
        "return (labels == pd.Series(labels).mode()[0]).sum() / len(labels)",
        "return np.mean([l == max(set(labels), key=labels.count) for l in labels])",
        "return labels.groupby(labels).size().max() / len(labels)",
    ],
    "fit_customer_model": [
        "return make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)",
        """
        regression = LogisticRegression(max_iter=2000, solver="saga", C=10)
        model = Pipeline([("scale", StandardScaler()), ("softmax", regression)])
        model.fit(X_train, y_train)
        return model
        """,
        "return make_pipeline(MinMaxScaler(), LogisticRegression()).fit(X_train, y_train)",
        """
        scaler = StandardScaler().fit(X_train)
        return make_pipeline(scaler, LogisticRegression().fit(scaler.transform(X_train), y_train))
        """,
        """
        scale = make_column_transformer((StandardScaler(), list(X_train.columns)))
        return make_pipeline(scale, LogisticRegression()).fit(X_train, y_train.to_numpy())
        """,
        """
        from sklearn.impute import SimpleImputer
        return make_pipeline(
            SimpleImputer(), RobustScaler(), LogisticRegression(solver="newton-cg")
        ).fit(X_train, y_train)
        """,
        """
        return make_pipeline(
            StandardScaler(), LogisticRegression(C=np.inf, tol=1e-8, verbose=0)
        ).fit(np.asarray(X_train), list(y_train))
        """,
        """
        from sklearn.base import clone
        return clone(notebook_model).fit(X_train.values, y_train.values)
        """,
    ],
}

WRONG = {
    "fetch_customers": {
        "status_ignored": [
            'return pd.DataFrame(requests.get(url).json()["data"])',
            """
            response = requests.get(url)
            response.raise_for_status
            return pd.DataFrame(response.json()["data"])
            """,
            """
            r = requests.get(url)
            if r.status_code != 200:
                print("Error")
            return pd.DataFrame(r.json()["data"])
            """,
        ],
        "error_hidden": [
            """
            try:
                response = requests.get(url)
                response.raise_for_status()
            except requests.RequestException:
                return pd.DataFrame()
            return pd.DataFrame(response.json()["data"])
            """,
            """
            response = requests.get(url)
            if response.ok:
                return pd.DataFrame(response.json()["data"])
            print("failed")
            """,
            """
            r = requests.get(url)
            if r.status_code != 200:
                return ValueError("bad")
            return pd.DataFrame(r.json()["data"])
            """,
        ],
        "some_errors_missed": [
            """
            response = requests.get(url)
            if response.status_code == 404:
                raise ValueError("not found")
            return pd.DataFrame(response.json()["data"])
            """,
            """
            response = requests.get(url)
            if response.status_code > 400:
                raise ValueError("failed")
            return pd.DataFrame(response.json()["data"])
            """,
        ],
        "whole_reply": [
            """
            response = requests.get(url)
            response.raise_for_status()
            return pd.DataFrame(response.json())
            """,
            """
            r = requests.get(url)
            r.raise_for_status()
            return pd.json_normalize(r.json())
            """,
        ],
        "not_a_dataframe": [
            """
            response = requests.get(url)
            response.raise_for_status()
            return response.json()["data"]
            """,
            "return requests.get(url)",
            """
            try:
                return pd.DataFrame(requests.get(url).json()["customers"])
            except KeyError:
                print("no customers")
            """,
        ],
        "returns_none": ['print(pd.DataFrame(requests.get(url).json()["data"]))'],
        "other_customers": [
            """
            response = requests.get(url)
            response.raise_for_status()
            return pd.DataFrame(response.json()["data"]).head()
            """,
            """
            r = requests.get(url)
            r.raise_for_status()
            return pd.DataFrame([r.json()["data"][0]])
            """,
            """
            r = requests.get(url)
            r.raise_for_status()
            return pd.DataFrame(r.json()["data"][1:])
            """,
            """
            reply = {"data": load_customers().to_dict("records")}
            def fetch_customers(url):
                requests.get(url).raise_for_status()
                return pd.DataFrame(reply["data"])
            """,
        ],
        "wrong_columns": [
            """
            response = requests.get(url)
            response.raise_for_status()
            return pd.DataFrame(response.json()["data"]).drop(columns="top_category")
            """,
            'return pd.DataFrame(requests.get(url).json()["data"]).T',
        ],
        "not_through_requests": [
            'return pd.DataFrame(list(pd.read_json(url)["data"]))',
            """
            import urllib.request
            return pd.DataFrame(json.load(urllib.request.urlopen(url))["data"])
            """,
        ],
        "ignores_url": [
            """
            with lib.practice_shop() as base_url:
                response = requests.get(f"{base_url}/v1/customers")
            response.raise_for_status()
            return pd.DataFrame(response.json()["data"])
            """,
            "return load_customers()",
        ],
        "response_lost": [
            """
            response = requests.get(url).raise_for_status()
            return pd.DataFrame(response.json()["data"])
            """
        ],
        "wrong_address": [
            """
            response = requests.get(f"{url}/v1/customers")
            response.raise_for_status()
            return pd.DataFrame(response.json()["data"])
            """,
            """
            response = requests.get(url + "/data")
            response.raise_for_status()
            return pd.DataFrame(response.json()["data"])
            """,
            """
            response = requests.post(url)
            response.raise_for_status()
            return pd.DataFrame(response.json()["data"])
            """,
        ],
        "json_not_called": [
            'return pd.DataFrame(requests.get(url).json["data"])',
        ],
        "json_not_read": [
            'return pd.DataFrame(requests.get(url)["data"])',
        ],
        "raises_error": [
            """
            r = requests.get(url)
            if r.status_code != "200":
                raise ValueError("bad")
            return pd.DataFrame(r.json()["data"])
            """
        ],
    },
    "majority_baseline": {
        "position_as_label": ["return pd.Series(labels).value_counts()[0] / len(labels)"],
        "count_off_by_one": [
            """
            tally = {}
            for label in labels:
                tally[label] = tally[label] + 1 if label in tally else 0
            return max(tally.values()) / len(labels)
            """
        ],
        "count_not_share": [
            "return max(Counter(labels).values())",
        ],
        "returns_label": [
            "return Counter(labels).most_common(1)[0][0]",
            "return labels.value_counts().idxmax()",
        ],
        "label_and_share": [
            """
            label, count = Counter(labels).most_common(1)[0]
            return label, count / len(labels)
            """
        ],
        "percentage": [
            "return 100 * max(Counter(labels).values()) / len(labels)",
        ],
        "blind_guess": [
            "return 1 / len(set(labels))",
            "return pd.Series(labels).value_counts(normalize=True).mean()",
        ],
        "divided_by_classes": [
            """
            counts = Counter(labels)
            return max(counts.values()) / len(counts)
            """
        ],
        "every_share": [
            "return pd.Series(labels).value_counts(normalize=True)",
        ],
        "fixed_label": [
            'return list(labels).count("apparel") / len(labels)',
            'return pd.Series(labels).value_counts()["apparel"] / len(labels)',
        ],
        "rarest_label": [
            "return min(Counter(labels).values()) / len(labels)",
        ],
        "first_label": [
            "return list(labels).count(labels[0]) / len(labels)",
        ],
        "alphabetical_label": [
            """
            counts = Counter(labels)
            return counts[max(counts)] / len(labels)
            """,
            "return np.unique(labels, return_counts=True)[1][0] / len(labels)",
        ],
        "hard_coded": [
            "return 285 / 600",
        ],
        "rounded": [
            "return round(max(Counter(labels).values()) / len(labels), 2)",
        ],
        "one_minus": [
            "return 1 - max(Counter(labels).values()) / len(labels)",
        ],
        "changed_arguments": [
            """
            labels.sort()
            return max(Counter(labels).values()) / len(labels)
            """
        ],
        "integers_only": [
            "return np.bincount(labels).max() / len(labels)",
        ],
        None: [
            "return labels.value_counts().max() / 600",
            """
            from itertools import groupby
            return max(len(list(g)) for _, g in groupby(labels)) / len(labels)
            """,
            "return pd.Series(labels).isin(pd.Series(labels).mode()).mean()",
            'return f"{max(Counter(labels).values()) / len(labels):.3f}"',
        ],
        "n_off_by_one": [
            "return max(Counter(labels).values()) / (len(labels) - 1)",
        ],
    },
    "fit_customer_model": {
        "data_as_a_step": [
            """
            scaled = StandardScaler().fit_transform(X_train)
            return make_pipeline(scaled, LogisticRegression()).fit(X_train, y_train)
            """,
            "return make_pipeline(X_train, y_train).fit(X_train, y_train)",
        ],
        "fitted_elsewhere": [
            """
            notebook_model.fit(load_customers().iloc[:, :4], load_customers()["top_category"])
            def fit_customer_model(X_train, y_train):
                return notebook_model
            """
        ],
        "no_scaling": [
            "return LogisticRegression().fit(X_train, y_train)",
            """
            model = make_pipeline(StandardScaler(with_std=False), LogisticRegression(max_iter=300))
            return model.fit(X_train, y_train)
            """,
            """
            return make_pipeline(
                StandardScaler().fit(X_train), LogisticRegression().fit(X_train, y_train)
            )
            """,
            """
            s = StandardScaler()
            s.fit_transform(X_train)
            return make_pipeline(LogisticRegression(max_iter=1000)).fit(X_train, y_train)
            """,
            "return make_pipeline(Normalizer(), LogisticRegression()).fit(X_train, y_train)",
        ],
        "not_fitted": [
            "return make_pipeline(StandardScaler(), LogisticRegression())",
            """
            m = make_pipeline(StandardScaler(), LogisticRegression())
            m.fit
            return m
            """,
        ],
        "scaled_outside": [
            "return LogisticRegression().fit(StandardScaler().fit_transform(X_train), y_train)",
            """
            scaled = StandardScaler().fit_transform(X_train)
            return make_pipeline(StandardScaler(), LogisticRegression()).fit(scaled, y_train)
            """,
            """
            return make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)[-1]
            """,
        ],
        "not_a_model": [
            """
            scaler = StandardScaler().fit(X_train)
            return scaler, LogisticRegression().fit(scaler.transform(X_train), y_train)
            """,
            """
            model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
            return model.score(X_train, y_train)
            """,
            "return make_pipeline(StandardScaler(), LogisticRegression()).fit",
        ],
        "no_classifier": [
            "return make_pipeline(StandardScaler()).fit(X_train, y_train)",
        ],
        "other_model": [
            """
            return make_pipeline(StandardScaler(), DecisionTreeClassifier()).fit(X_train, y_train)
            """,
            """
            model = make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression()))
            return model.fit(X_train, y_train)
            """,
            """
            return make_pipeline(StandardScaler(), LinearDiscriminantAnalysis()).fit(
                X_train, y_train
            )
            """,
            "return make_pipeline(StandardScaler(), LinearRegression()).fit(X_train, y_train)",
        ],
        "labels_replaced": [
            """
            codes = LabelEncoder().fit_transform(y_train)
            return make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, codes)
            """
        ],
        "some_rows": [
            """
            X, _, y, _ = train_test_split(X_train, y_train, test_size=0.3, random_state=1)
            return make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
            """
        ],
        "some_features": [
            """
            scale = make_column_transformer((StandardScaler(), [0, 1, 2, 3]))
            return make_pipeline(scale, LogisticRegression()).fit(X_train, y_train)
            """
        ],
        "extra_step": [
            """
            model = make_pipeline(StandardScaler(), PolynomialFeatures(), LogisticRegression())
            return model.fit(X_train, y_train)
            """
        ],
        "shared_model": [
            "return notebook_model.fit(X_train, y_train)",
        ],
        "steps_reversed": [
            "return make_pipeline(LogisticRegression(), StandardScaler()).fit(X_train, y_train)",
        ],
        "steps_not_made": [
            "return make_pipeline(StandardScaler, LogisticRegression).fit(X_train, y_train)",
            "return make_pipeline(StandardScaler(), LogisticRegression).fit(X_train, y_train)",
        ],
        "steps_in_a_list": [
            "return make_pipeline([StandardScaler(), LogisticRegression()]).fit(X_train, y_train)",
            "return Pipeline([StandardScaler(), LogisticRegression()]).fit(X_train, y_train)",
        ],
        "no_labels": [
            "return make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train)",
        ],
        None: [
            """
            return make_pipeline(StandardScaler(), LogisticRegression(C=1e-5)).fit(X_train, y_train)
            """,
            """
            return make_pipeline(StandardScaler(), LogisticRegression()).fit(
                X_train, sorted(y_train)
            )
            """,
        ],
        "changed_arguments": [
            """
            return make_pipeline(StandardScaler(copy=False), LogisticRegression()).fit(
                X_train, y_train
            )
            """
        ],
        "returns_none": [
            "make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)",
        ],
        "not_a_table": [
            "return make_pipeline(StandardScaler(), LogisticRegression()).fit(y_train, X_train)",
        ],
        "stopped_early": [
            """
            return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1)).fit(
                X_train, y_train
            )
            """
        ],
        "picks_columns": [
            """
            H = ["orders_last_year", "avg_order_value", "discount_share", "tenure_months"]
            return make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train[H], y_train)
            """
        ],
    },
}
