"""Time the practice shop, and `lib.verdict` on a million labels."""

from collections.abc import Callable
from functools import partial
from timeit import repeat

import numpy as np
import pandas as pd
import requests

import lib

EXAMPLES = 1_000_000


def report(what: str, job: Callable[[], object]) -> None:
    print(f"{what:<50}{1000 * np.median(repeat(job, number=1, repeat=5)):>7.0f} ms")


def visit_the_shop() -> None:
    with lib.practice_shop() as base_url:
        requests.get(f"{base_url}/v1/customers", timeout=10).raise_for_status()


def main() -> None:
    report("shop: open, fetch and close", visit_the_shop)
    rng = np.random.default_rng(0)
    for classes in (3, 50_000):
        true, noise = rng.integers(classes, size=(2, EXAMPLES))
        codes = np.array([true, np.where(rng.random(EXAMPLES) < 0.7, true, noise)])
        words = np.array([f"class {k}" for k in range(classes)])[codes]
        for kind, labels in {
            "integer arrays": codes,
            "string arrays": words,
            "string lists": words.tolist(),
            "string Series": [pd.Series(side) for side in words],
        }.items():
            report(f"verdict: {classes:,} classes, {kind}", partial(lib.verdict, *labels))


if __name__ == "__main__":
    main()
