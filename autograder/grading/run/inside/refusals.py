"""Note what the surroundings refuse a notebook, since its code may catch the error and go on.

This guards nothing. Code that hides or forges a refusal changes no score, only whether it is held.
"""

import builtins
import io
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Collection
from functools import wraps
from inspect import currentframe
from multiprocessing.synchronize import SemLock
from pathlib import Path
from typing import Any

from autograder.lessons import PACKAGE

# Libraries look here for facts about the machine, and manage without them.
SYSTEM_FOLDERS = "/proc/", "/sys/", "/etc/", "/usr/", f"{PACKAGE}/"
COULD_NOT_START = -1, 127 << 8  # from os.system


class Refusals:
    def __init__(self) -> None:
        self._noted: dict[tuple[str, str], None] = {}
        self._import_path = list(sys.path)

    def note(self, kind: str, subject: str = "") -> None:
        self._noted[kind, subject[:1000]] = None

    def take(self, line: int = 0) -> list[tuple[int, str, str]]:
        """The line given, and the kind and the subject of each refusal since the last call."""
        noted, self._noted = self._noted, {}
        return [(line, *refusal) for refusal in noted]

    def watch(self) -> None:
        for owner, name in (builtins, "open"), (io, "open"), (os, "scandir"), (os, "listdir"):
            _wrap(owner, name, self._note_path)
        _wrap(socket, "getaddrinfo", lambda _: self.note("network"))
        _wrap(subprocess.Popen, "__init__", self._note_process)
        _wrap(SemLock, "__init__", self._note_process)
        if hasattr(os, "fork"):
            _wrap(os, "fork", self._note_process)
        system = os.system

        def noting_system(command: Any) -> int:
            if (status := system(command)) in COULD_NOT_START:
                self.note("process")
            return status

        os.system = noting_system
        sys.meta_path.append(self)

    def find_spec(self, name: str, *_: object) -> None:
        """Python asks this last, so no other finder has the module."""
        if _is_notebooks_own_attempt(through={"importlib"}):
            self.note("module", name)
            for folder in set(sys.path).difference(self._import_path):
                if any(os.access(Path(folder, file), os.F_OK) for file in (name, f"{name}.py")):
                    self.note("path", str(folder))  # it is there, but can't be read

    def _note_path(self, error: OSError) -> None:
        path = str(error.filename)
        is_routine = path.startswith(SYSTEM_FOLDERS) or path in self._import_path
        if isinstance(error, PermissionError) and not is_routine:
            self.note("path", path)

    def _note_process(self, _: OSError) -> None:
        if _is_notebooks_own_attempt(through=sys.stdlib_module_names):
            self.note("process")


def _wrap(owner: object, name: str, on_error: Callable[[OSError], None]) -> None:
    function = getattr(owner, name)

    @wraps(function)
    def watched(*arguments: Any, **options: Any) -> Any:
        try:
            return function(*arguments, **options)
        except OSError as error:
            on_error(error)
            raise

    setattr(owner, name, watched)


def _is_notebooks_own_attempt(through: Collection[str]) -> bool:
    """Whether the notebook made this attempt, and not a library trying something optional."""
    frame = currentframe()
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module != __name__ and module.partition(".")[0] not in through:
            return module == "__main__"
        frame = frame.f_back
    return False
