"""Run a notebook to any moment of a plan, and call its answers there.

When a statement hangs or crashes, the notebook starts again without it.
"""

import ast
import base64
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from autograder.grading.limits import RESTART_SECONDS, Limits
from autograder.grading.repair.names import IMPORTS
from autograder.grading.repair.parsing import read_code, unwrapped
from autograder.grading.repair.recognise import SubmittedCell
from autograder.grading.run.allowance import Allowance
from autograder.grading.run.launchers import Launcher
from autograder.grading.run.plan import NotebookCode, Plan, plans
from autograder.grading.run.process import EndlessLoop, OverQuota, Stopped, StudentProcess, TimedOut
from autograder.grading.run.self_contained import only_defines

DEFINITIONS = *IMPORTS, ast.FunctionDef, ast.ClassDef
MOST_TROUBLES = 200  # that are kept from one reply


class NotDefined(Exception):
    """No function has the exercise's name."""


class Trouble(NamedTuple):
    """An error, or something that the surroundings refused, as the student's process tells it."""

    line: int  # of the top-level statement, or 0 for any
    name: str
    text: str


@dataclass
class CellResult:
    outputs: list[dict[str, Any]]
    stop: Stopped | None = None  # why a part of the cell was left out
    forgiven: bool = False  # more of it ran than a kernel would have run
    troubles: list[Trouble] = field(default_factory=list)
    stopped_at: int | None = None  # the line at which an error ended the cell, or 0 for all of it

    @property
    def errors(self) -> list[tuple[str, str]]:
        return errors_in(self.outputs)


@dataclass(frozen=True)
class Surroundings:
    """What each of a notebook's processes starts with."""

    launcher: Launcher
    files: dict[str, bytes]
    given: Path | None = None  # the folder of the assignment's own files
    modules: tuple[str, ...] = ()  # those that the notebook is likely to import

    def start(self, limits: Limits) -> StudentProcess:
        """A new process that is ready for the notebook's first cell."""
        with ExitStack() as on_failure:
            process = self.launcher.start(limits, self.given, self.modules)
            on_failure.callback(process.close)
            if self.files:
                files = {name: base64.b64encode(data).decode() for name, data in self.files.items()}
                process.ask("unpack", Limits(), files=files)
            on_failure.pop_all()
        return process


@dataclass
class _Omission:
    stop: Stopped
    lines: set[int] = field(default_factory=set)
    whole_cell: bool = False


class NotebookRun:
    def __init__(
        self,
        plan: Plan,
        surroundings: Surroundings,
        allowance: Allowance,
        omissions: dict[SubmittedCell, _Omission],
    ) -> None:
        self.plan = plan
        self.moment = -1
        self.results: dict[SubmittedCell, CellResult] = {}  # from the first time that each ran
        self._surroundings, self._allowance = surroundings, allowance
        self._omissions = omissions
        self._process: StudentProcess | None = None
        self._cells_run = 0
        self._sealed = False

    @property
    def is_faithful(self) -> bool:
        """Whether a kernel would have done just the same."""
        forgiven = any(result.forgiven for result in self.results.values())
        return not (self.plan.is_quick or forgiven)

    @property
    def made_every_definition(self) -> bool:
        """False if something as plain as an import was stopped."""
        return not any(
            omission.whole_cell or omission.lines & self._lines(cell, definitions=True)
            for cell, omission in self._omissions.items()
        )

    @property
    def forgave_only_definitions(self) -> bool:
        """Whether all the code that a kernel wouldn't have run only defines names."""
        forgiven = (cell for cell, result in self.results.items() if result.forgiven)
        return all(only_defines(cell.source) for cell in forgiven)

    def go_to(self, moment: int) -> None:
        """Leave the notebook as it is just after that cell. Going back means starting again."""
        if self._cells_run > moment + 1:
            self.close()
        self.moment = moment
        while self._process is None or self._cells_run <= moment:
            if self._process is None:
                self._process = self._surroundings.start(self._allowance.limits)
            else:
                self._run(self.plan.cells[self._cells_run])

    def seal(self) -> None:
        """Hidden inputs are next. From here on, nothing that the process says is recorded."""
        self._sealed = True

    def call(self, exercise: str, request: Any, new_check: bool) -> tuple[Any, list[Trouble]]:
        """The reply, and what the surroundings refused the answer."""
        self.go_to(self.moment)
        allowed = self._allowance.for_code_using(self._versions([exercise], self.moment))
        try:
            reply = self._ask(
                "call", allowed, exercise=exercise, request=request, new_check=new_check
            )
        except (TimedOut, EndlessLoop) as stop:
            if isinstance(stop, TimedOut):
                self._allowance.ran_out()
            self._allowance.give_up_on((exercise, self.plan.version(exercise, self.moment)))
            raise
        if "reply" not in reply:
            raise NotDefined
        return reply["reply"], _troubles(reply.get("troubles"))

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._cells_run = None, 0

    def _run(self, cell: SubmittedCell) -> None:
        source, omission = self.plan.code.source[cell], self._omissions.get(cell)
        process, result = self._process, CellResult([])
        assert process
        if source.strip() and not (omission and omission.whole_cell):
            try:
                result = self._execute(cell, source, omission.lines if omission else set())
            except Stopped as stop:
                if isinstance(stop, TimedOut) and not self.plan.is_quick:
                    self._allowance.ran_out()
                self._omit(cell, stop, process.line)
                return
        self._cells_run += 1
        if source and not self._sealed:
            if omission:
                result.stop = omission.stop
                lines = [0] if omission.whole_cell else omission.lines
                result.troubles += [Trouble(line, *omission.stop.trouble) for line in lines]
            self.results.setdefault(cell, result)

    def _execute(self, cell: SubmittedCell, source: str, skip: set[int]) -> CellResult:
        allowed = self._allowance.short
        if not self.plan.is_quick:
            used = self._versions(self.plan.code.names[cell].reads_now, self._cells_run)
            allowed = self._allowance.for_code_using(used)
        forgiving = self.plan.is_forgiving and not cell.is_test
        code = read_code(source)
        if cell in self.plan.only_imports:
            skip = skip | {node.lineno for node in code.tree.body if not isinstance(node, IMPORTS)}
        pictures = _saved_pictures(cell)
        reply = self._ask(
            "run",
            allowed,
            source=code.source if forgiving else unwrapped(source),
            on_error="go_on" if forgiving else "stop" if cell.is_test else "as_at_home",
            skip=sorted(skip),
            drawing="none" if cell.is_demonstration else "files" if pictures else "all",
        )
        outputs = reply.get("outputs")
        outputs = [o for o in outputs if isinstance(o, dict)] if isinstance(outputs, list) else []
        outputs = [pictures.pop(0) if pictures and _is_figure(o) else o for o in outputs]
        if forgiving and code.error:
            outputs.insert(0, _syntax_error(code.error))
        was_helped = forgiving and (code.error or cell in self.plan.code.needed_early)
        return CellResult(
            outputs,
            forgiven=bool(was_helped or reply.get("went_on")),
            troubles=_troubles(reply.get("troubles")),
            stopped_at=line if isinstance(line := reply.get("stopped_at"), int) else None,
        )

    def _omit(self, cell: SubmittedCell, stop: Stopped, line: int | None) -> None:
        """Next time, run less of this cell."""
        omission = self._omissions.setdefault(cell, _Omission(stop))
        is_exact = line is not None and not isinstance(stop, OverQuota)
        lines = {line} if line and is_exact else self._lines(cell, definitions=False)
        omission.whole_cell = cell.is_test or lines <= omission.lines
        omission.lines |= lines

    def _lines(self, cell: SubmittedCell, definitions: bool) -> set[int]:
        statements = read_code(self.plan.code.source[cell]).tree.body
        return {node.lineno for node in statements if isinstance(node, DEFINITIONS) == definitions}

    def _versions(self, names: Iterable[str], moment: int) -> Iterator[tuple[str, Any]]:
        """The answers that code with these names would call."""
        for name in self.plan.code.reach(names) & self.plan.code.exercises:
            yield name, self.plan.version(name, moment)

    def _ask(self, action: str, allowed: Limits, **arguments: Any) -> dict[str, Any]:
        process = self._process
        assert process
        before = process.seconds_used
        try:
            return process.ask(action, allowed, **arguments)
        except Stopped as stop:
            self.close()
            before -= RESTART_SECONDS
            if self._sealed and isinstance(stop, EndlessLoop):
                raise EndlessLoop from None  # the student's code could have worded the cause
            raise
        finally:
            self._allowance.charge(process.seconds_used - before)


def runs(
    cells: list[SubmittedCell], surroundings: Surroundings, allowance: Allowance
) -> Generator[NotebookRun, None, None]:
    """A run for each plan in turn. None starts a process until it is used."""
    omissions: dict[SubmittedCell, _Omission] = {}
    for plan in plans(NotebookCode(cells)):
        # What was stopped in a quick run hasn't had its full time.
        known = {} if plan.is_quick else omissions
        with closing(NotebookRun(plan, surroundings, allowance, known)) as run:
            yield run


def errors_in(outputs: list[dict[str, Any]]) -> list[tuple[str, str]]:
    """The name and the text of each error among a cell's outputs."""
    errors = (output for output in outputs if output.get("output_type") == "error")
    return [(str(error.get("ename")), str(error.get("evalue"))) for error in errors]


def _saved_pictures(cell: SubmittedCell) -> list[dict[str, Any]]:
    """The saved pictures that can stand in for a cell's figures, unless a person marks it."""
    if cell.origin is None or cell.origin.is_marked_by_hand:
        return []
    return [o for o in cell.saved_outputs if _is_figure(o) and "image/png" in o["data"]]


def _is_figure(output: dict[str, Any]) -> bool:
    data = output.get("data")
    return isinstance(data, dict) and "<Figure size" in str(data.get("text/plain"))[:20]


def _troubles(told: Any) -> list[Trouble]:
    found = []
    for item in told[:MOST_TROUBLES] if isinstance(told, list) else ():
        match item:
            case [int(line), str(name), str(text)]:
                found.append(Trouble(line, name[:100], text[:1000]))
    return found


def _syntax_error(error: SyntaxError) -> dict[str, Any]:
    name, text = type(error).__name__, str(error)[:1000]
    lines = ["A part of this cell isn't valid Python:", f"{name}: {text}"]
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": lines}
