import hashlib
import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pandas as pd
import pytest
import requests

import lib
from lib.data.customers import load_customers, make_customers


def customers_at(base_url):
    return requests.get(f"{base_url}/v1/customers", timeout=30).json()["data"]


def test_the_customers_are_the_same_everywhere():
    digest = hashlib.sha256(json.dumps(make_customers()).encode()).hexdigest()
    assert digest[:16] == "fc8d5437fcf38ee2"


def test_the_shop_serves_the_table_quietly(capfd):
    with lib.practice_shop() as base_url:
        served = pd.DataFrame(customers_at(base_url))
        assert requests.get(f"{base_url}/v1/customers/?limit=1000").status_code == 200
        lost = requests.get(f"{base_url}/v1/custmers")
    assert len(served) == 600 and served.equals(load_customers())
    assert lost.status_code == 404 and "/v1/customers" in lost.json()["error"]
    assert capfd.readouterr() == ("", "")


def test_an_error_in_the_block_closes_the_shop_despite_an_idle_visitor():
    with pytest.raises(ZeroDivisionError), lib.practice_shop() as base_url:
        idle = socket.create_connection(("127.0.0.1", urlsplit(base_url).port))
        assert len(customers_at(base_url)) == 600
        raise ZeroDivisionError
    idle.close()
    with pytest.raises(requests.ConnectionError):
        customers_at(base_url)


def test_two_notebooks_and_many_visitors_at_once():
    other = (
        "import lib, requests\n"
        "with lib.practice_shop() as url: print(requests.get(url + '/v1/customers').text)"
    )
    with lib.practice_shop() as base_url, ThreadPoolExecutor(8) as pool:
        theirs = json.loads(subprocess.check_output([sys.executable, "-c", other]))["data"]
        assert list(pool.map(customers_at, [base_url] * 16)) == [theirs] * 16


@pytest.mark.parametrize(
    "exempt",
    [{}, {"no_proxy": ""}, {"no_proxy": "a.test"}, {"NO_PROXY": "a.test"}, {"no_proxy": "*"}],
)
def test_a_proxy_is_passed_by_and_the_environment_left_as_found(exempt):
    with socket.socket() as proxy, pytest.MonkeyPatch.context() as patch:
        proxy.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        for name, value in ({"http_proxy": address, "ALL_PROXY": address} | exempt).items():
            patch.setenv(name, value)
        before = dict(os.environ)
        first, second = lib.practice_shop(), lib.practice_shop()
        first.__enter__()
        with second as base_url:
            first.__exit__(None, None, None)
            assert len(customers_at(base_url)) == 600
            still_exempt = requests.utils.should_bypass_proxies("http://a.test", None)
            assert still_exempt == any(exempt.values())
        assert dict(os.environ) == before
