"""Replace a notebook only while no JupyterLab has it open, so that no unsaved work is lost.

The JupyterLab of `course start` saves and closes the notebook when asked, and opens it again
afterwards. In any other, the learner must close it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
from jupyter_server.serverapp import list_running_servers

from autograder.errors import CourseError
from autograder.study.trust import is_trusted, trust

SECONDS_TO_CLOSE = 15
# The event that jupyter/labextensions/lesson-helpers listens for.
EVENT: dict[str, Any] = {
    "$id": "https://multiclass-course.invalid/notebook",
    "version": "1",
    "type": "object",
    "properties": {"action": {"enum": ["close", "reopen"]}, "path": {"type": "string"}},
}


@dataclass(frozen=True)
class ServedNotebook:
    """A notebook within the folder of one of the learner's running servers."""

    server: dict[str, Any]
    path: str  # from the server's root

    def ask_to(self, action: str) -> bool:
        """Tell JupyterLab to close or reopen it. False unless `course start` began the server."""
        data = {"action": action, "path": self.path}
        event = {"schema_id": EVENT["$id"], "version": EVENT["version"], "data": data}
        return self._request("POST", "events", event) is not None

    def close(self) -> None:
        """Wait for its tab to close, and end its kernel, which would remember the old answers."""
        deadline = time.monotonic() + (SECONDS_TO_CLOSE if self.ask_to("close") else 0)
        while any(session["kernel"]["connections"] for session in self._sessions()):
            if time.monotonic() >= deadline:
                raise CourseError(
                    f"{self.path} is open in Jupyter, and may have work that isn't saved. "
                    "Save it, close its tab, and run this again. Nothing has been changed."
                )
            time.sleep(0.1)
        for session in self._sessions():
            self._request("DELETE", f"sessions/{session['id']}")

    def _sessions(self) -> list[dict[str, Any]]:
        reply = self._request("GET", "sessions")
        return [
            s for s in (reply.json() if reply else []) if s["path"] == self.path and s["kernel"]
        ]

    def _request(self, method: str, name: str, body: Any = None) -> requests.Response | None:
        """None if the server refuses, or has just stopped."""
        with requests.Session() as http, suppress(requests.ConnectionError):
            http.trust_env = False  # a proxy must not see the token
            http.headers["Authorization"] = f"token {self.server['token']}"
            reply = http.request(method, f"{self.server['url']}api/{name}", json=body, timeout=60)
            return reply if reply.ok else None
        return None


@contextmanager
def closed(notebook: Path) -> Iterator[None]:
    """Within this block, the file holds all of the learner's work and may be replaced."""
    path = notebook.resolve()
    served = [
        ServedNotebook(server, path.relative_to(root).as_posix())
        for server in list_running_servers()
        if path.is_relative_to(root := Path(server["root_dir"]).resolve())
    ]
    try:
        for each in served:
            each.close()
        was_trusted = is_trusted(path)
        yield
        if was_trusted or is_trusted(path):
            trust(path)
    finally:
        for each in served:
            each.ask_to("reopen")


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.event_logger.register_event_schema(EVENT)
