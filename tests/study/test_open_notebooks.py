"""In a Jupyter server that `course start` didn't begin, nothing can save a notebook for us."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import requests
from jupyter_server.serverapp import list_running_servers
from websocket import create_connection

from tests.study.commands import course

LESSON = Path("my-work/02_gradient.ipynb")


@pytest.fixture
def server(started, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
    options = ["--allow-root", "--ip=127.0.0.1"]
    command = [sys.executable, "-m", "jupyter_server", *options]
    with subprocess.Popen(command) as process:
        while not (running := list(list_running_servers())):
            assert process.poll() is None
            time.sleep(0.1)
        yield running[0]
        process.terminate()


def test_an_open_lesson_is_left_alone_until_it_is_closed(server):
    LESSON.write_text("as last saved")
    api, token = f"{server['url']}api", {"token": server["token"]}
    opening = {"path": LESSON.as_posix(), "type": "notebook", "kernel": {"name": "python3"}}
    http = requests.Session()
    http.trust_env = False
    http.mount(
        "http://",
        requests.adapters.HTTPAdapter(max_retries=requests.adapters.Retry(9, backoff_factor=0.1)),
    )
    kernel = http.post(f"{api}/sessions", json=opening, params=token).json()["kernel"]["id"]

    def connections():
        return http.get(f"{api}/kernels/{kernel}", params=token).json()["connections"]

    channel = f"ws{api.removeprefix('http')}/kernels/{kernel}/channels?token={server['token']}"
    with closing(create_connection(channel, http_no_proxy=["127.0.0.1"])):
        while not connections():
            time.sleep(0.1)
        assert "close its tab" in course("fresh", "2", succeeds=False)
        assert LESSON.read_text() == "as last saved"
    while connections():
        time.sleep(0.1)
    course("fresh", "2")
    assert Path("my-work/earlier/02_gradient-1.ipynb").read_text() == "as last saved"
    assert http.get(f"{api}/kernels", params=token).json() == []
