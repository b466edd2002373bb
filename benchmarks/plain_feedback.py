"""How often the feedback on an ordinary nbgrader assignment shows the faulty line.

    python -m benchmarks.plain_feedback students DATA/question_1 DATA/question_2 ...
    python -m benchmarks.plain_feedback planted COURSE/source/*/*.ipynb

DATA is the unpacked data.zip of github.com/githubhuyang/refactory: students' programs, from Hu,
Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019. All of their tests are made visible.
"""

import ast
import random
import re
import statistics
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import nbformat
import psutil

from autograder.errors import CourseError
from autograder.grading.limits import Limits
from autograder.grading.mark_notebook import mark_notebook
from autograder.grading.model import NOT_ATTEMPTED, Mark
from autograder.grading.run.files_beside import side_files
from autograder.grading.run.launchers import Confined

making = import_module("tests.grading.plain_assignments")
planting = import_module("tests.checks.slips")


class Course:
    """One assignment, and the processor time that each notebook takes to grade and explain."""

    def __init__(self, launcher: Confined, source: Any, files: Any, seconds: float) -> None:
        with TemporaryDirectory() as scratch:
            made = making.released(Path(scratch), source, files, Limits(seconds))
        self.assignment, self._answered = made
        self._launcher, self.times = launcher, list[float]()

    def failures(self, answers: dict[str, str]) -> list[Mark]:
        started = _processor_time()
        marks = mark_notebook(self._answered(answers), self.assignment, {}, self._launcher).marks
        self.times.append(_processor_time() - started)
        return [mark for mark in marks if not mark.written and mark.score != mark.max_score]


def _processor_time() -> float:
    this = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [this, *this.children()])


def lines_shown(message: str) -> set[int]:
    advice = message.partition("your answer passes all its tests")[2]
    return {int(number) for number in re.findall(r"^    line (\d+), in", advice, re.MULTILINE)}


def _report(title: str, counts: Counter[str], times: list[float]) -> None:
    wrong = counts["wrong"]
    rates = (
        f"{name} {n} ({n / wrong:.0%})" for name, n in sorted(counts.items()) if name != "wrong"
    )
    time = f"median {statistics.median(times):.2f} s, mean {statistics.mean(times):.2f} s"
    print(f"{title}: {wrong} wrong", *rates, time, sep="; ", flush=True)


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("questions", nargs=-1, type=Path)
@click.option("--sample", default=10_000, help="Wrong programs for each question.")
@click.option("--right", default=10_000, help="Right programs for each question.")
@click.option("--seed", default=0)
@click.option("--show", is_flag=True, help="Print each program and its feedback.")
def students(questions: list[Path], sample: int, right: int, seed: int, show: bool) -> None:
    """Each function is an answer. A program counts as told if any of its answers is."""
    with closing(Confined([])) as launcher:
        for question in questions:
            source, names = _as_assignment(question)
            course, counts, times = Course(launcher, source, {}, 1.0), Counter[str](), []
            programs = sorted(question.glob("code/wrong/*.py"))
            for path in random.Random(seed).sample(programs, min(sample, len(programs))):
                program = path.read_text(encoding="utf-8")
                if failures := course.failures(_as_answers(program, names)):
                    times.append(course.times[-1])
                    told = [bool(lines_shown(mark.message)) for mark in failures]
                    tried = [mark for mark in failures if mark.mistake != NOT_ATTEMPTED]
                    counts["wrong"] += 1
                    counts["a line shown"] += any(told)
                    counts["a line for every wrong function"] += all(told)
                    counts["failing input shown"] += all("    assert " in m.message for m in tried)
                    if show:
                        print(f"##### {path.name} {any(told)}", program.strip(), sep="\n")
                        print(*(mark.message for mark in failures), sep="\n")
                else:
                    print(f"{path.name} passes its tests")
            _report(question.name, counts, times)
            rights = sorted(question.glob("code/correct/*.py"))
            rights = random.Random(seed).sample(rights, min(right, len(rights)))
            texts = (path.read_text(encoding="utf-8") for path in rights)
            passed = sum(not course.failures(_as_answers(text, names)) for text in texts)
            print(f"{question.name}: full marks for {passed} of {len(rights)} right", flush=True)


def _as_assignment(question: Path) -> tuple[Any, list[str]]:
    tests: dict[str, list[str]] = {}
    for path in sorted(question.glob("ans/input_*.txt")):
        call, result = (
            each.read_text(encoding="utf-8").strip()
            for each in (path, path.with_name(path.name.replace("input", "output")))
        )
        tests.setdefault(call.partition("(")[0], []).append(f"assert {call} == {result}")
    model = (question / "code/reference/reference.py").read_text(encoding="utf-8")
    names = [name for name in re.findall(r"^def (\w+)", model, re.MULTILINE) if name in tests]
    answers = _as_answers(model, names).values()
    pairs = zip(answers, ("\n".join(tests[name]) for name in names), strict=True)
    notebook = making.notebook_of(pairs)
    for path in question.glob("code/global.py"):
        notebook.cells.insert(0, nbformat.v4.new_code_cell(path.read_text(encoding="utf-8")))
    return notebook, names


def _as_answers(program: str, names: list[str]) -> dict[str, str]:
    """A cell for each of these functions. All the rest of the program goes in the first."""
    cells = dict.fromkeys(names, "")
    for part in re.split(r"^(?=def )", program, flags=re.MULTILINE):
        name = part.removeprefix("def ").partition("(")[0].strip()
        cells[name if name in cells else names[0]] += part
    return {f"answer{number}": cell for number, cell in enumerate(cells.values())}


@dataclass(frozen=True)
class _ModelAnswer:
    source: str

    @property
    def cell(self) -> str:
        return self.source


@main.command()
@click.argument("notebooks", nargs=-1, type=Path)
@click.option("--each", default=4, help="Slips for each answer.")
@click.option("--seed", default=0)
@click.option("--show", is_flag=True, help="Print each slip that isn't shown its line.")
def planted(notebooks: list[Path], each: int, seed: int, show: bool) -> None:
    """Plant slips in the model answers that pass. Those that fail no test are left out."""
    total, all_times = Counter[str](), []
    with closing(Confined([])) as launcher:
        for path in notebooks:
            try:
                course = Course(launcher, nbformat.read(path, 4), side_files(path.parent), 5.0)
            except CourseError as error:
                print(path, error)
                continue
            counts, times = Counter[str](), []
            for told in _planted(course, each, random.Random(seed), show):
                counts.update(["wrong", told])
                times.append(course.times[-1])
            if times:
                _report(str(path), counts, times)
            total += counts
            all_times += times
    _report("All", total, all_times)


def _planted(course: Course, each: int, rng: random.Random, show: bool) -> Iterator[str]:
    model = course.assignment.model_answers
    failing = {mark.exercise for mark in course.failures(model)}
    for name in sorted((model.keys() - failing) & set(course.assignment.exercise_of.values())):
        for slip, source, line in islice(_slips(model[name], rng), each):
            if own := [m for m in course.failures(model | {name: source}) if m.exercise == name]:
                shown = lines_shown(own[-1].message)
                if show and line not in shown:
                    print(f"## {name}, line {line}: {slip.was.strip()}  ->  {slip.now.strip()}")
                if show and shown and line not in shown:
                    print(source, own[-1].message, sep="\n")
                yield "its line" if line in shown else "only sound lines" if shown else "no line"


def _slips(answer: str, rng: random.Random) -> Iterator[tuple[Any, str, int]]:
    """Slips are planted in functions, so an answer that has none is made into one."""
    with suppress(SyntaxError):
        tree = ast.parse(answer)
        has_function = any(isinstance(node, ast.FunctionDef) for node in tree.body)
        wrapped = "def cell():\n" + textwrap.indent(ast.unparse(tree), "    ")
        for slip in planting.slips_of(_ModelAnswer(answer if has_function else wrapped), rng):
            body = textwrap.dedent(slip.answer.source.partition("\n")[2])
            yield (
                (slip, slip.answer.source, slip.line)
                if has_function
                else (slip, body, slip.line - 1)
            )


if __name__ == "__main__":
    main()
