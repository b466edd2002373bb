"""The practice shop's 600 synthetic customers. Nobody here is a real person."""

from random import Random
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

SHARES = {"apparel": 0.47, "home": 0.31, "accessories": 0.22}


def load_customers() -> "pd.DataFrame":
    """The table that the practice shop serves, without the trip through a server."""
    import pandas as pd

    return pd.DataFrame(make_customers())


def make_customers(count: int = 600, seed: int = 5) -> list[dict[str, Any]]:
    # Only `random()` and arithmetic are used: Python promises that sequence on every version,
    # which it doesn't for its other distributions, and nor does NumPy.
    luck = Random(seed)
    return [_customer(luck) for _ in range(count)]


def _customer(luck: Random) -> dict[str, Any]:
    top = _category(luck)
    # The category nudges two of the shopping habits, by far less than people differ anyway.
    order_value = 15 + 170 * luck.random() * (0.3 + 0.7 * luck.random()) + 3 * (top == "home")
    discount_share = 0.9 * luck.random() * luck.random() + 0.01 * (top == "apparel")
    return {
        "orders_last_year": 1 + int(20 * luck.random() * luck.random()),
        "avg_order_value": round(order_value, 2),
        "discount_share": round(discount_share, 2),
        "tenure_months": 12 + int(60 * luck.random()),
        **{f"{name}_views": _views(luck, is_top=name == top) for name in SHARES},
        "first_purchase": top if luck.random() < 0.45 else _category(luck),
        "top_category": top,
    }


def _views(luck: Random, is_top: bool) -> int:
    return int(10 * (luck.random() + luck.random()) + 11 * luck.random() * is_top)


def _category(luck: Random) -> str:
    draw = luck.random()
    if draw < SHARES["apparel"]:
        return "apparel"
    return "home" if draw < SHARES["apparel"] + SHARES["home"] else "accessories"
