"""Run cells in IPython, as a Jupyter kernel does, without the kernel."""

import ast
import asyncio
import builtins
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial, wraps
from itertools import count
from typing import Any, Literal

import numpy as np
from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from matplotlib import pyplot
from matplotlib.figure import Figure
from traitlets.config import Config

import autograder
from autograder.grading.repair.parsing import is_stub
from autograder.grading.run.inside.capture import Outputs, Stream
from autograder.grading.run.inside.refusals import Refusals
from autograder.grading.run.inside.removed_names import restore_removed_names

# What becomes of the rest of a cell after an error. With "as_at_home" it runs only once the
# notebook has missed a module or a file, since the student's own computer got past that.
OnError = Literal["stop", "as_at_home", "go_on"]
MOST_INPUTS = 1000
# These commands change no file that a test could need.
ONLY_SHOWS = re.compile(
    r"(ls|dir|pwd|head|tail|cat|wc|echo|which|date|du|nvidia-smi|pip3?|conda|mamba|uv"
    r"|\S+ (-m pip|--version|-V))\b[^>;&]*"
)


def _nothing(*_: object, **__: object) -> None:
    return None


class _QuietHook(DisplayHook):
    write_output_prompt = log_output = _nothing


class _QuietShell(InteractiveShell):
    enable_gui = ask_exit = showtraceback = showsyntaxerror = showindentationerror = _nothing
    run_statements: Callable[..., Any] | None = None  # for one cell, and not those that it starts
    refusals: Refusals

    def system(self, command: str) -> None:  # type: ignore[override]
        print(f"[Not run while grading: {command}]")
        is_captured = not isinstance(sys.stdout, Stream)
        if is_captured or not ONLY_SHOWS.fullmatch(command.strip()):
            self.refusals.note("shell", command.strip())

    def getoutput(self, command: str, *_: Any, **__: Any) -> list[str]:  # type: ignore[override]
        self.refusals.note("shell", command.strip())
        return []

    def script(self, line: str, cell: str) -> None:
        """Stands in for `%%bash` and its like, whose options can put the output in a variable."""
        (self.getoutput if "--" in line else self.system)(cell)

    def run_cell(self, *arguments: Any, **options: Any) -> ExecutionResult:
        """Only a magic such as `%%capture` calls this, and it would hide the cell's error."""
        (result := super().run_cell(*arguments, **options)).raise_error()
        return result

    def transform_ast(self, node: ast.AST) -> ast.AST:
        return node  # a transformer that a student registers mustn't rewrite later cells

    async def run_ast_nodes(self, *arguments: Any, **options: Any) -> Any:
        run, self.run_statements = self.run_statements or super().run_ast_nodes, None
        return await run(*arguments, **options)


class Shell:
    def __init__(self) -> None:
        self._outputs = outputs = Outputs()
        self._ipython = ipython = _QuietShell.instance(
            config=Config(HistoryManager={"enabled": False}),
            displayhook_class=_QuietHook,
            separate_out2="",
        )
        self._transformer = TransformerManager()  # our own, for the same reason as `transform_ast`
        self._defined: dict[str, Any] = {}  # what each `def` made, whatever became of its name
        self._missed_something = self._went_on = False
        self._troubles: list[tuple[int, str, str]] = []  # each with its line, name and text
        self._stopped_at: int | None = None
        self._inputs = count()
        self._runner = asyncio.Runner()  # as in a kernel, one event loop serves every cell
        self.refusals = ipython.refusals = Refusals()
        ipython.displayhook.write_format_data = lambda data, *_: outputs.result(data)
        ipython.display_pub.publish = lambda data, *_, **__: outputs.display(data)
        ipython.display_pub.clear_output = _nothing
        magics = ipython.magics_manager.magics["line"]
        timeit = _running_once(ipython.find_line_magic("timeit"))
        magics.update(timeit=timeit, debug=_nothing, pdb=_nothing)
        for installer in "pip", "conda", "mamba", "uv":
            magics[installer] = lambda line, name=installer: ipython.system(f"{name} {line}")
        scripts = dict.fromkeys(["bash", "sh", "script"], ipython.script)
        ipython.magics_manager.magics["cell"].update(scripts)
        ipython.enable_matplotlib("inline")
        # After each cell, pyplot would draw every figure once more than showing it takes.
        vars(pyplot).update(draw_all=_nothing)
        vars(builtins).update(input=self._input, breakpoint=_nothing)
        # The grader does the checking, from outside.
        vars(autograder).update(check=_nothing, hint=_nothing, passes=lambda *_: True)

    def _input(self, *_: object) -> str:
        """Nobody is there to type, and a loop that asks until it gets an answer must end."""
        self.refusals.note("input")
        if next(self._inputs) >= MOST_INPUTS:
            raise EOFError("nobody can type while a notebook is graded")
        return ""

    @contextmanager
    def without_showing_figures(self) -> Iterator[None]:
        """A figure that is displayed gives only its line of text. It can still be saved."""
        assert self._ipython.display_formatter
        printers = self._ipython.display_formatter.formatters["image/png"].type_printers
        kept = {Figure: printers.pop(Figure)} if Figure in printers else {}
        try:
            yield
        finally:
            printers.update(kept)

    def watch_refusals(self) -> None:
        self.refusals.watch()
        self.namespace["open"] = builtins.open  # IPython has put its own there

    @property
    def namespace(self) -> dict[str, Any]:
        return self._ipython.user_ns

    def function(self, name: str) -> Callable[..., Any] | None:
        function = self._ipython.user_ns.get(name)
        # After `gradient = gradient(X, P, Y)` or `from numpy import *`, the name has moved on.
        if not callable(function) or function is getattr(np, name, None):
            function = self._defined.get(name)
        return function if callable(function) else None

    def run(
        self,
        source: str,
        on_error: OnError = "stop",
        skip: Collection[int] = (),
        announce: Callable[[int], None] = _nothing,
    ) -> dict[str, Any]:
        """Run a cell but for the lines in `skip`. `announce` is told where each statement is."""
        self._outputs.take()
        self.refusals.take()
        self._went_on, self._troubles, self._stopped_at = False, [], None
        self._ipython.run_statements = partial(self._run_statements, on_error, skip, announce)
        with (
            redirect_stdout(Stream("stdout", self._outputs)),
            redirect_stderr(Stream("stderr", self._outputs)),
        ):
            if error := self._run_cell(source):
                self._outputs.error(error, "This cell isn't valid Python:")
                self._stopped_at = 0
            self._ipython.events.trigger("post_execute")  # shows any open figures
        return {
            "outputs": self._outputs.take(),
            "went_on": self._went_on,
            "troubles": self._troubles,
            "stopped_at": self._stopped_at,
        }

    def _run_cell(self, source: str) -> BaseException | None:
        """Return the error of a cell that couldn't start. `run_cell` would store all it prints."""
        try:
            python = self._as_python(source)
        except Exception as error:
            return error
        running = self._ipython.run_cell_async(source, True, transformed_cell=python)
        if "await" in python or "async" in python:
            loop = self._runner.get_loop()
            if self._ipython.should_run_async(source, transformed_cell=python):
                return loop.run_until_complete(running).error_before_exec
        try:
            running.send(None)
        except StopIteration as finished:
            return finished.value.error_before_exec
        return None

    def _as_python(self, source: str) -> str:
        with suppress(SyntaxError):
            ast.parse(source)
            return source + "\n"  # this is many times quicker than looking for magics
        return self._transformer.transform_cell(source)

    async def _run_statements(
        self,
        on_error: OnError,
        skip: Collection[int],
        announce: Callable[[int], None],
        nodes: list[ast.stmt],
        filename: str,
        interactivity: str,
        compiler: Any,
        result: ExecutionResult,
    ) -> bool:
        statements, failed = _with_single_imports(nodes), False
        for statement in statements:
            if statement.lineno in skip or self._would_erase(statement):
                continue
            announce(line := statement.lineno)
            restore_removed_names()
            self._went_on |= failed
            shown = interactivity if statement is statements[-1] else "none"
            outcome = ExecutionResult(result.info)
            await self._ipython.run_ast_nodes([statement], filename, shown, compiler, outcome)
            self._troubles += self.refusals.take(line)
            if (error := outcome.error_in_exec or outcome.error_before_exec) is not None:
                self._outputs.error(error, f"In line {line}:")
                self._troubles += [(line, type(e).__name__, str(e)[:1000]) for e in _chain(error)]
                self._missed_something |= isinstance(error, ModuleNotFoundError | OSError)
                if on_error == "stop" or (on_error == "as_at_home" and not self._missed_something):
                    self._stopped_at = line
                    return True
                failed = True
            elif isinstance(statement, ast.FunctionDef):
                self._defined[statement.name] = self._ipython.user_ns.get(statement.name)
        return failed

    def _would_erase(self, statement: ast.stmt) -> bool:
        """Whether this is a stub that would replace the real answer above it."""
        name = getattr(statement, "name", None)
        return is_stub(statement) and callable(self._ipython.user_ns.get(name))


def _running_once(timeit: Callable[..., Any]) -> Callable[..., Any]:
    """Unless `%timeit -o` keeps the timing, one run of the statement is enough."""

    @wraps(timeit)
    def run(line: str, **scope: Any) -> Any:
        if not re.search(r"(^|\s)-q?o", line):
            line = "-n1 -r1 " + re.sub(r"^(\s*-([nrp]\s*\d+|[qtc]\b))+", "", line)
        return timeit(line, **scope)

    return run


def _chain(error: BaseException) -> list[BaseException]:
    """An error, and the first few of those that were being handled when it was raised."""
    chain = [error]
    while len(chain) < 5 and (earlier := chain[-1].__cause__ or chain[-1].__context__):
        chain.append(earlier)
    return chain


def _with_single_imports(statements: list[ast.stmt]) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing `a` doesn't take `b` with it."""
    split: list[ast.stmt] = []
    for statement in statements:
        if isinstance(statement, ast.Import):
            split += [ast.copy_location(ast.Import([name]), statement) for name in statement.names]
        else:
            split.append(statement)
    return split
