"""The practice shop: a real web server that only this computer can reach."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Lock, Thread
from typing import Any
from urllib.parse import urlsplit

from lib.data.customers import make_customers

HOST = "127.0.0.1"
ENDPOINT = "/v1/customers"


@contextmanager
def practice_shop() -> Iterator[str]:
    """Serve 600 synthetic customers at `{base_url}/v1/customers` until the block ends.

    with lib.practice_shop() as base_url:
        ...
    """
    with open_shop({"data": make_customers()}) as shop:
        yield shop.base_url


class Shop(ThreadingTCPServer):
    """Gives one fixed reply at the endpoint. Not an HTTPServer, whose start waits on DNS."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, body: Any, status: int) -> None:
        super().__init__((HOST, 0), _Handler)
        self.body, self.status = body, status
        self.base_url = f"http://{HOST}:{self.server_address[1]}"
        self.visits: list[tuple[str, int]] = []  # the method and status of each
        self.is_open = True

    def serve_while_open(self) -> None:
        while self.is_open:
            self.handle_request()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self.is_open

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A visitor who hangs up early is no reason for a traceback in the notebook."""


@contextmanager
def open_shop(body: Any, status: int = HTTPStatus.OK) -> Iterator[Shop]:
    with Shop(body, status) as shop, _PAST_ANY_PROXY:
        serving = Thread(target=shop.serve_while_open, daemon=True)
        serving.start()
        try:
            yield shop
        finally:
            shop.is_open = False
            with socket.socket() as last_caller:  # which ends the wait for a request
                last_caller.connect(shop.server_address)
                serving.join()


class _Handler(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        if urlsplit(self.path).path.rstrip("/") == ENDPOINT:
            self._reply(self.server.status, self.server.body)
        else:
            self._reply(HTTPStatus.NOT_FOUND, {"error": f"No such page. Try {ENDPOINT}"})

    def _reply(self, status: int, body: Any) -> None:
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.server.visits.append((self.command, int(code)))

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the server's log out of the notebook."""


class _ProxyExemption:
    """Lists this computer in `no_proxy` while any shop is open, as a proxy can't reach it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._open_shops = 0
        self._before: str | None = None

    def __enter__(self) -> None:
        with self._lock:
            self._open_shops += 1
            if self._open_shops == 1:
                self._before = os.environ.get("no_proxy")  # noqa: SIM112 (lower case wins)
                hosts = self._before or os.environ.get("NO_PROXY", "")
                os.environ.update(no_proxy="*" if hosts == "*" else f"{hosts},{HOST}".lstrip(","))

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._open_shops -= 1
            if self._open_shops == 0:
                os.environ.pop("no_proxy", None)
                if self._before is not None:
                    os.environ.update(no_proxy=self._before)


_PAST_ANY_PROXY = _ProxyExemption()
