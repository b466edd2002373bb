"""Remember what each file in submitted/ answers, so that it isn't parsed on every read.

Work that intake stored has its record instead. This is for what the exchange or a person put there.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import astuple
from typing import Any, Self

from autograder.class_folder import ClassFolder
from autograder.files import write_whole
from autograder.grading.intake.matching import Lessons, Match


class MatchCache:
    """One student's. What is learnt inside a `with` block is saved at its end."""

    def __init__(self, folder: ClassFolder, student: str, lessons: Lessons) -> None:
        self._path, self._lessons = folder.cache / "matches" / student, lessons
        self._known: dict[str, Any] = {}
        self._has_grown = False
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._known = json.loads(self._path.read_bytes())[lessons.digest]

    def match(self, content: bytes, path: tuple[str, ...]) -> Match | str:
        key = ascii((hashlib.sha256(content).hexdigest(), path))
        if key not in self._known:
            found = self._lessons.match(content, path)
            self._known[key] = astuple(found) if isinstance(found, Match) else found
            self._has_grown = True
        known = self._known[key]
        return known if isinstance(known, str) else Match(*known)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_grown:
            with suppress(OSError):  # the class can be read without the right to write to it
                write_whole(self._path, json.dumps({self._lessons.digest: self._known}))
