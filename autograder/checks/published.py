"""Read the checks that a handout holds. handout/publishing.py writes them.

Each is a JSON file of public cases, results and wording. Its only code is listed under "code":
the judge and the like, each function by itself.
"""

import __future__

import json
import pkgutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from autograder.checks.calling.serialize import decode
from autograder.checks.model import Case, Exercise, Mistake
from autograder.lessons import PACKAGE

INSTALLED = PACKAGE / "bundled" / "checks"
KEPT = Path(".originals", "checks")  # in a learner's folder, for the lessons of earlier handouts
# The parts of autograder/checks that hold answers, or only serve to write a check.
PRIVATE = ("exercises", "inputs")


def published_files(work: Path) -> dict[str, Path]:
    """The checks' files by name. The installed handout's win over those of earlier ones."""
    folders = [work / KEPT, INSTALLED] if INSTALLED.is_dir() else []
    return {path.name: path for folder in folders for path in sorted(folder.glob("*.*"))}


def read_published(path: Path) -> Exercise:
    data = json.loads(path.read_bytes())
    unpack = _Unpacker(data["code"]).unpack
    cases = [Case(**unpack(fields)) for fields in data["cases"]]

    def by_case(values: list[Any]) -> dict[Case, Any]:
        return {case: value for case, value in zip(cases, values, strict=True) if value is not None}

    def mistakes() -> Iterator[Mistake]:
        for fields, results in data["mistakes"]:
            models = [partial(_stored_result, by_case(one)) for one in results]
            yield Mistake(**unpack(fields), gives=models)

    landmarks = by_case(data["landmarks"])
    return Exercise(
        **unpack(data["exercise"]),
        cases=lambda _: cases,
        mistakes=list(mistakes()),
        landmarks=lambda case: landmarks.get(case, {}),
    )


def _stored_result(results: dict[Case, Any], case: Case) -> Any:
    """A mistake's result for a case. Raises KeyError where the mistake itself raises."""
    return results[case]


class _Unpacker:
    def __init__(self, code: list[dict[str, Any]]) -> None:
        self._code = code
        self._made: dict[int, Any] = {}

    def unpack(self, data: Any) -> Any:
        match data:
            case list():
                return list(map(self.unpack, data))
            case {"tuple": items}:
                return tuple(self.unpack(items))
            case {"dict": pairs}:
                return dict(self.unpack(pairs))
            case {"import": name}:
                return pkgutil.resolve_name(name)
            case {"code": place}:
                return self._made[place] if place in self._made else self._define(place)
        return decode(data)

    def _define(self, place: int) -> Any:
        entry = self._code[place]
        if "call" in entry:
            function, arguments, keywords = self.unpack(entry["call"])
            return self._made.setdefault(place, function(*arguments, **keywords))
        variables: dict[str, Any] = {"__name__": __name__}
        code = compile(entry["text"], __file__, "exec", __future__.annotations.compiler_flag)
        if "defaults" not in entry:  # a class, which needs its bases first
            variables |= self.unpack(entry["uses"])
        exec(code, variables)
        made = self._made[place] = variables[entry["name"]]
        if "defaults" in entry:  # a function, which may use itself
            variables |= self.unpack(entry["uses"])
            made.__defaults__, made.__kwdefaults__ = self.unpack(entry["defaults"])
        return made
