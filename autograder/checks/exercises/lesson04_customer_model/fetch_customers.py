"""The check for `fetch_customers`."""

from collections import Counter
from dataclasses import replace
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np

from autograder.checks.exercises import habits
from autograder.checks.model import Attempt, Case, Exercise, Mistake
from lib.data.customers import make_customers


def _shop(customers: list[dict[str, Any]], status: int, quality: str) -> Case:
    url, reply = {"url": "{shop}/v1/customers"}, {"body": {"data": customers}, "status": status}
    about = "" if status == 200 else f"the shop answers with status {status}"
    name = "table" if quality == "table" else str(status)
    return Case(url, quality=quality, about=about, options=reply, name=name)


@cache
def _error(status: int) -> Case:
    """An error comes with customers, so that nothing but the status can make an answer raise."""
    return _shop(make_customers(2), status, "errors")


def _shop_cases(rng: np.random.Generator) -> list[Case]:
    customers = make_customers(101, seed=int(rng.integers(100, 2**31)))
    return [_shop(customers, 200, "table"), *map(_error, (200, 404, 400, 410, 507, 500))]


def _has_other_rows(report: Any, case: Case) -> bool:
    def in_any_order(rows: Any) -> Counter[tuple[Any, ...]]:
        # Single precision, as an answer may have asked pandas for that.
        return Counter(
            tuple(v if isinstance(v, str) else float(np.float32(v)) for v in row) for row in rows
        )

    served = list(map(list, map(itemgetter(*report["columns"]), case.options["body"]["data"])))
    rows = report["rows"].tolist()
    return rows != served and in_any_order(rows) != in_any_order(served)


_REQUEST_FAULTS = [
    Mistake(
        "ignores_url",
        "doesn't fetch the address it is given",
        "Your function never sent a request to `url`. Fetch that very address: the shop is "
        "already open, and its address is different every time.",
        observed=lambda a: not a.value["visits"],
    ),
    Mistake(
        "wrong_address",
        "another request than a GET of the address",
        "The shop can't answer your request. Is it a GET, of `url` just as it is? That already "
        "ends in `/v1/customers`, so there is nothing to add or take away.",
        observed=lambda a: tuple(a.value["visits"][-1]) != ("GET", a.case.options["status"]),
    ),
    Mistake(
        "not_through_requests",
        "doesn't use requests",
        "Your function reaches the shop, but not through the `requests` library, which is what "
        "this exercise practises.",
        observed=lambda a: not a.value["requests"],
    ),
]

_TABLE_FAULTS = [
    Mistake(
        "not_a_dataframe",
        "not a DataFrame",
        "The shop sent its customers, but what you return isn't a DataFrame. pandas makes one from "
        "a list of dictionaries, which is inside the response's JSON.",
        observed=lambda a: "rows" not in a.value,
    ),
    Mistake(
        "whole_reply",
        'one column, called "data"',
        'Your table has one column, called "data". The reply is a dictionary with that key. Where '
        "in it is the list of customers?",
        observed=lambda a: a.value["columns"] == ["data"],
    ),
    Mistake(
        "wrong_columns",
        "not a column for each field",
        "Your table's columns aren't the fields that the shop sent. Keep every field as a "
        "column, under its own name, and add none.",
        observed=lambda a: sorted(a.value["columns"]) != sorted(a.case.options["body"]["data"][0]),
    ),
    Mistake(
        "other_customers",
        "not the values that the shop sent",
        "Your table has the right columns, but not the rows that this shop sent. Is it built from "
        "the response to your own request, with every customer, and every value as it came?",
        observed=lambda a: _has_other_rows(a.value, a.case),
    ),
]


def _judge_fetch(report: Any, case: Case) -> str:
    if case.quality == "table":
        return habits.complaint(_REQUEST_FAULTS + _TABLE_FAULTS, report, case)
    status = case.options["status"]
    missed = status != 200 and not report["raised"]
    return habits.complaint(_REQUEST_FAULTS, report, case) or (
        f"The shop answered {status}, but no error was raised." if missed else ""
    )


def _made_a_table(attempt: Attempt) -> bool:
    return attempt.case.options["status"] != 200 and bool(attempt.value.get("index"))


FETCH_CUSTOMERS = Exercise(
    "fetch_customers",
    _shop_cases,
    qualities=("table", "errors"),
    probe=f"{__package__}.fetch_customers_probe:fetch",
    judge=_judge_fetch,
    hints=[
        "There are three jobs: ask for the address, make sure that the server didn't report an "
        "error, and turn the customers into a table. The cells above do each of them once.",
        "Keep the response in a variable. One of its methods raises if the status is bad, and "
        "another gives you the reply as a dictionary. Don't catch the error: let it out.",
        'Call `raise_for_status()` before you read anything. Then take the list under "data" '
        "from the response's JSON, hand it to `pd.DataFrame`, and return that.",
    ],
    mistakes=[
        *_REQUEST_FAULTS,
        Mistake(
            "json_not_called",
            "json without its brackets",
            "You look something up in a method, rather than in its result. `.json` needs round "
            "brackets to run.",
            raises="'method' object is not (subscriptable|iterable)",
            code="_.json[_]",
        ),
        Mistake(
            "response_lost",
            "keeps what raise_for_status returns",
            "Your response has become None. `raise_for_status()` hands nothing back, so call it on "
            "a line of its own, and go on using the response that `requests.get` gave you.",
            raises="'NoneType' object has no attribute '(json|text|content)'",
            code=lambda code: bool(
                code.find("_ = _.raise_for_status()", "_.raise_for_status().json()")
            ),
        ),
        Mistake(
            "json_not_read",
            "looks inside the response without reading its JSON",
            "A response isn't a dictionary, and nor is its `.text`. Which method makes one?",
            raises="'Response' object is not subscriptable|(string|byte) indices must",
            code=lambda source: not source.uses("json", "loads"),
        ),
        *(
            Mistake(
                "some_errors_missed",
                "raises for only some HTTP errors",
                "Your function raises for some HTTP errors, but lets others through. Every status "
                "from 400 up is an error, and the response has a method that knows them all.",
                observed=_made_a_table,
                right_on=[status],
            )
            for status in ("404", "400", "500", "507")
        ),
        Mistake(
            "status_ignored",
            "carries on after an HTTP error",
            "The shop answered with an HTTP error, and your function carried on and made a table "
            "from the reply. `requests` raises only if you ask it to. If you meant to, see that "
            "the call is on your own response, has its round brackets, comes before `return` and "
            "isn't caught by `except`.",
            observed=_made_a_table,
            on=["404", "400", "507"],
        ),
        Mistake(
            "error_hidden",
            "returns instead of raising on an HTTP error",
            "When the shop answers with an HTTP error, your function returns quietly. Whoever "
            'called it could take that for "no customers". Let an error be raised instead.',
            observed=lambda attempt: not attempt.value["raised"],
            on=["404", "400", "507"],
        ),
        *(replace(fault, on=["table"]) for fault in _TABLE_FAULTS),
    ],
)
