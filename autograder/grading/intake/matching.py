"""Tell from its content which lesson a notebook answers. Names and metadata only break ties."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.class_folder import ClassFolder
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.grading.intake.reading import Unreadable, parse_notebook, read_notebook
from autograder.grading.model import Notebook
from autograder.lms.spelling import words

# A notebook with this share of a lesson's lines began as a copy of it.
COPY_SHARE = 0.25
# Two lessons that share nearly as many lines with a notebook are told apart by name.
NEARLY = 0.9
FUNCTION = re.compile(r"^(?:def +(\w+) *\(|(\w+) *= *lambda\b)(?=([^()]{0,500}))", re.MULTILINE)
DOCSTRING = re.compile(r'(?s):\s*""".*?"""')
TOOLS_CELL = "#@title Course tools"  # opens a standalone notebook


@dataclass(frozen=True, slots=True)
class Match:
    lesson: str
    notebook: str
    answers: int  # how many answers differ from the handed-out notebook's
    worked: bool  # False for an untouched copy


class _Content:
    """What a notebook is compared by. Colab rewrites ids and metadata, so they count for little."""

    def __init__(self, notebook: Notebook) -> None:
        cells = [cell for cell in notebook["cells"] if not cell["source"].startswith(TOOLS_CELL)]
        code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        self.cell_texts = [cell["source"] for cell in cells if cell["source"].strip()]
        self.lines = set(map(str.strip, "\n".join(self.cell_texts).splitlines()))
        self.code = "\n".join(code)
        self.functions: dict[str, list[str]] = {}  # each with its parameters
        self.definitions: set[tuple[str, str]] = set()  # each function with its cell
        for source in code:
            for defined, assigned, rest in FUNCTION.findall(source):
                name = defined or assigned
                self.functions[name] = _parameters(rest if defined else rest.partition(":")[0])
                self.definitions.add((name, source))
        self.prose = sum(len(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        graded = [(cell, _field(cell["metadata"], "nbgrader")) for cell in cells]
        self.grade_ids = {str(i) for _, info in graded if (i := _field(info, "grade_id"))}
        self.answers = [cell["source"] for cell, info in graded if _field(info, "solution")]
        self.stated_lesson = _field(_field(notebook["metadata"], "course"), "lesson")

    @cached_property
    def sources(self) -> set[str]:
        return set(map(_essence, self.cell_texts))

    @cached_property
    def imports_the_checks(self) -> bool:
        return bool(re.search(r"^(from|import) autograder\b", self.code, re.MULTILINE))


class _HandedOut:
    """One released version of one of a lesson's notebooks."""

    def __init__(self, lesson: str, notebook: str, path: Path) -> None:
        self.lesson, self.notebook = lesson, notebook
        try:
            self.content = _Content(read_notebook(path))
        except Unreadable:  # releasing the lesson says what is wrong; the others go on
            self.content = _Content({"cells": [], "metadata": {}})
        self.lines = {
            line
            for line in self.content.lines
            if len(line) > 15 and not line.startswith(("import ", "from "))
        }
        self.stubs = [_essence(answer) for answer in self.content.answers]
        self.exercises = {
            name: self.content.functions[name]
            for name, source in self.content.definitions
            if source in self.content.answers
        }

    def likeness(self, found: _Content, named: bool) -> tuple[int, bool, float] | None:
        """Greater for a better fit, and None when the notebook isn't this one."""
        lines, ids = self.lines, self.content.grade_ids
        shared = len(found.lines & lines)
        is_copy = shared >= COPY_SHARE * max(1, len(lines))
        is_copy |= named and 2 * len(found.grade_ids & ids) > len(ids)
        named = named or found.stated_lesson == self.lesson
        evidence = sum(self._evidence(exercise, found) for exercise in self.exercises)
        # Other courses define `softmax` and `train` too.
        if not is_copy and evidence + named < (4 if self._seems_foreign(found) else 2):
            return None
        return shared if is_copy else 0, named, evidence / max(1, len(self.exercises))

    def match(self, found: _Content) -> Match:
        own = {
            name
            for name, source in found.definitions
            if name in self.exercises and _essence(source) not in self.stubs
        }
        if found.answers:
            answers = sum(_essence(answer) not in self.stubs for answer in found.answers)
        elif len(found.sources & self.content.sources) > len(self.stubs):
            answers = sum(stub not in found.sources for stub in self.stubs)
        else:
            answers = len(own)
        # An earlier release differs in its text, which isn't the student's work.
        worked = bool(answers or own) or len(found.cell_texts) > len(self.content.cell_texts)
        return Match(self.lesson, self.notebook, answers, worked)

    def _evidence(self, exercise: str, found: _Content) -> int:
        if exercise not in found.functions:
            return 0
        wanted, given = self.exercises[exercise], found.functions[exercise]
        if given[: len(wanted)] == wanted or f"check({exercise}" in found.code:
            return 2
        return int(len(given) == len(wanted))

    def _seems_foreign(self, found: _Content) -> bool:
        if found.imports_the_checks:
            return False
        others = found.functions.keys() - self.exercises.keys()
        return (
            bool(found.grade_ids - self.content.grade_ids)
            or found.prose > 1000
            or len(others) > len(found.functions) - len(others) + 3
        )


class Lessons:
    """A class's lessons, as they were handed out."""

    def __init__(self, folder: ClassFolder) -> None:
        self._folder = folder
        self.notebooks = {lesson: folder.notebooks(lesson) for lesson in folder.lessons()}
        self.names = list(self.notebooks)
        if not self.names:
            raise CourseError(f"{folder.root} has no lessons in source/.")

    def match(self, content: bytes, path: tuple[str, ...]) -> Match | str:
        """What a file answers, or why it answers nothing. `path` is as the student named it."""
        try:
            found, lesson = _Content(parse_notebook(content)), self.named_in(path)
        except Unreadable as cause:
            return str(cause)
        if not found.cell_texts:
            return "the notebook is empty"
        own_name = words(path[-1]) if path else ""
        fits = {}
        for version in self._versions:
            by_file = words(version.notebook) in own_name and lesson in (None, version.lesson)
            by_lesson = version.lesson == lesson and len(self.notebooks[lesson]) == 1
            if likeness := version.likeness(found, by_file or by_lesson):
                fits[version] = likeness
        if not fits:
            return "the notebook matches no lesson, so it may be another course's"
        most = max(shared for shared, _, _ in fits.values())
        close = [version for version in fits if fits[version][0] >= NEARLY * most]
        return max(close, key=lambda version: (fits[version][1], fits[version])).match(found)

    def cached_match(self, content: bytes, path: tuple[str, ...]) -> Match | str:
        """`match` for a file in submitted/ that has no record, and so is met by every command."""
        if b"{" not in content[:100]:  # only JSON takes long to read
            return self.match(content, path)
        key = hashlib.sha256(ascii(path).encode() + content).hexdigest()
        place = self._folder.cache / "matches" / key
        with suppress(OSError, ValueError, KeyError, TypeError):
            known = json.loads(place.read_bytes())[self._digest]
            return known if isinstance(known, str) else Match(*known)
        found = self.match(content, path)
        known = found if isinstance(found, str) else astuple(found)
        with suppress(OSError):  # the class can be read without the right to write to it
            write_whole(place, json.dumps({self._digest: known}))
        return found

    def named_in(self, path: Iterable[str]) -> str | None:
        """The lesson that the innermost name suggests: `02_gradient`, `Gradient`, `lesson 2`."""
        parts = [words(part) for part in reversed(list(path))]
        for spelt in parts:
            for spelling in range(3):
                if named := [n for n in self.names if self._spellings[n][spelling] in spelt]:
                    return max(named, key=len)
        owners = [name for name in self.names if parts and self.notebook_named(name, parts[0])]
        return owners[0] if len(owners) == 1 else None

    def notebook_named(self, lesson: str, file_name: str) -> str | None:
        named = [name for name in self.notebooks[lesson] if words(name) in words(file_name)]
        return max(named, key=len, default=None)

    @cached_property
    def _spellings(self) -> dict[str, tuple[str, str, str]]:
        return {
            name: (
                words(name),
                words(name.lstrip("0123456789") or name),
                " lesson" + words(name.partition("_")[0]),
            )
            for name in self.names
        }

    @cached_property
    def _digest(self) -> str:
        """Changes whenever a file's match may, with the lessons or with this code."""
        code = sorted(Path(__file__).parent.glob("*.py"))
        digest = hashlib.sha256(ascii([version[:2] for version in self._released]).encode())
        for path in [*code, *(path for _, _, path in self._released)]:
            with suppress(OSError):
                digest.update(path.read_bytes())
        return digest.hexdigest()

    @cached_property
    def _versions(self) -> list[_HandedOut]:
        return [_HandedOut(*version) for version in self._released]

    @cached_property
    def _released(self) -> list[tuple[str, str, Path]]:
        """Later lessons come first and so win a tie: earlier answers are there as helpers."""
        folder, versions = self._folder, []
        for lesson in reversed(self.names):
            for name in self.notebooks[lesson]:
                release = folder.release(lesson, name)
                current = release if release.is_file() else folder.source(lesson, name)
                earlier = sorted(folder.earlier_releases(lesson, name).glob("*.ipynb"))
                versions += [(lesson, name, path) for path in [current, *earlier]]
        return versions


def _parameters(text: str) -> list[str]:
    return re.findall(r"(?:^|,)\s*(\w+)", re.sub(r"\[[^\[\]]*\]", "", text.lower()))


def _essence(source: str) -> str:
    """A cell's text without its spacing, and without docstrings, which a release may reword."""
    return "".join(DOCSTRING.sub(":", source).split())


def _field(metadata: Any, key: str) -> Any:
    return metadata.get(key) if isinstance(metadata, dict) else None
