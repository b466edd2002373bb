"""Open a shop for `fetch_customers` to fetch from."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import pandas as pd
from requests.adapters import HTTPAdapter

from lib.shop import open_shop


def fetch(answer: Callable[..., Any], url: str, body: Any, status: int) -> dict[str, Any]:
    """Open a shop that gives one reply, and report what the answer made of it."""
    result, raised, sent, send = None, False, [], HTTPAdapter.send

    def watched(adapter: HTTPAdapter, request: Any, *more: Any, **options: Any) -> Any:
        sent.append(request)  # every function of `requests` comes through here
        return send(adapter, request, *more, **options)

    with open_shop(body, status) as shop, patch.object(HTTPAdapter, "send", watched):
        try:
            result = answer(url.format(shop=shop.base_url))
        except NameError:  # a slip in the code, even if it comes just when an error is due
            raise
        except (Exception, SystemExit):
            if not shop.visits or shop.visits[-1] == ("GET", 200):
                raise
            raised = True
    report = {"raised": raised, "visits": shop.visits, "requests": bool(sent)}
    if not isinstance(result, pd.DataFrame):
        return report
    return report | {
        "columns": list(map(str, result.columns)),
        "index": list(map(str, result.index)),
        "rows": result.to_numpy(object),
    }
