"""Time lib.MultitaskClassifier's default fit beside nnetsauce's: python -m benchmarks.multitask"""

from collections.abc import Callable, Iterable
from statistics import mean, median
from time import perf_counter
from typing import Any

from sklearn.datasets import load_iris, make_classification
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split

import lib


def compare(title: str, tables: Iterable[Any], makers: dict[str, Callable[[], Any]]) -> None:
    """Print each model's median fit time and mean test accuracy, splitting each table 80/20."""
    seconds: dict[str, list[float]] = {name: [] for name in makers}
    accuracies: dict[str, list[float]] = {name: [] for name in makers}
    for seed, (X, y) in enumerate(tables):
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)
        for name, make in makers.items():
            start = perf_counter()
            model = make().fit(X_train, y_train)
            seconds[name].append(perf_counter() - start)
            accuracies[name].append(accuracy_score(y_test, model.predict(X_test)))
    print(f"{title}: fitting {len(X_train):,} × {X.shape[1]}, {len(set(y))} classes")
    for name in makers:
        milliseconds = 1000 * median(seconds[name])
        print(f"  {name:10} {milliseconds:8.1f} ms   accuracy {mean(accuracies[name]):.4f}")
    print(f"  ours is {median(seconds['nnetsauce']) / median(seconds['ours']):.1f}× as fast")


def main() -> None:
    with lib.keep_settings():
        import nnetsauce

    makers = {
        "nnetsauce": lambda: nnetsauce.MultitaskClassifier(LinearRegression()),
        "ours": lib.MultitaskClassifier,
    }
    compare("Iris, 100 splits", [load_iris(return_X_y=True)] * 100, makers)
    # The two Sobol tables differ, which moves accuracy a little either way on any one table.
    synthetic = (
        make_classification(125_000, 20, n_informative=15, n_classes=10, random_state=seed)
        for seed in range(10)
    )
    compare("10 synthetic tables", synthetic, makers)


if __name__ == "__main__":
    main()
