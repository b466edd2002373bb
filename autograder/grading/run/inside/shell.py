"""Run cells as a Jupyter kernel would, without the kernel."""

import ast
import asyncio
import builtins
import inspect
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.formatters import format_display_data
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import autograder
from autograder.grading.repair.names import is_stub
from autograder.grading.run.inside.outputs import Outputs, Stream
from autograder.grading.run.inside.salvage import Keep, is_kept, with_single_imports


def _nothing(*_: object, **__: object) -> None:
    return None


class _QuietShell(InteractiveShell):
    enable_gui = ask_exit = _nothing

    def system(self, command: str) -> None:  # type: ignore[override]
        print(f"[Not run while grading: {command}]")

    def getoutput(self, *_: Any, **__: Any) -> list[str]:
        return []


class Shell:
    def __init__(self) -> None:
        self.outputs = Outputs()
        self._ipython = _QuietShell.instance(config=Config(HistoryManager={"enabled": False}))
        self.names: dict[str, Any] = self._ipython.user_ns
        self.defined: dict[str, Any] = {}  # what each `def` made, whatever became of its name
        # Our own, so that a transformer that a student registers can't rewrite later cells.
        self._transformer = TransformerManager()
        self._count = 0
        self._compile = self._ipython.compile  # it remembers `from __future__` imports
        self._compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._ipython.display_pub.publish = lambda data, *_, **__: self.outputs.display(data)
        self._ipython.display_pub.clear_output = _nothing
        magics = self._ipython.magics_manager.magics["line"]
        magics.update(timeit=self._ipython.find_line_magic("time"), debug=_nothing, pdb=_nothing)
        magics.update(dict.fromkeys(["pip", "conda", "mamba", "uv"], self._ipython.system))
        self._ipython.enable_matplotlib("inline")
        vars(builtins).update(input=lambda *_: "", breakpoint=_nothing)
        # The grader does the checking, from outside.
        vars(autograder).update(check=_nothing, hint=_nothing)

    def run(
        self, source: str, keep: Keep = "all", avoid: frozenset[str] = frozenset()
    ) -> dict[str, Any]:
        """Run a cell. After an error its definitions still run; those are named as `rescued`."""
        self.outputs.take()
        rescued: list[str] = []
        with (
            redirect_stdout(Stream("stdout", self.outputs)),
            redirect_stderr(Stream("stderr", self.outputs)),
        ):
            statements, filename = self._parse(source)
            for statement in statements:
                if not is_kept(statement, keep, avoid) or self._would_erase(statement):
                    continue
                try:
                    self._execute(statement, filename, statement is statements[-1])
                except BaseException as error:
                    self.outputs.error(error, f"In line {statement.lineno}:")
                    keep = "values" if keep == "all" else keep
                else:
                    if isinstance(statement, ast.FunctionDef):
                        self.defined[statement.name] = self.names.get(statement.name)
                        if keep != "all":
                            rescued.append(statement.name)
            self._ipython.events.trigger("post_execute")  # shows any open figures
        return {"outputs": self.outputs.take(), "rescued": rescued}

    def _would_erase(self, statement: ast.stmt) -> bool:
        """A stub that is left below the real answer must not replace it."""
        stub = isinstance(statement, ast.FunctionDef) and is_stub(statement) and statement.name
        return bool(stub and callable(self.names.get(stub)))

    def _parse(self, source: str) -> tuple[list[ast.stmt], str]:
        self._count += 1
        try:
            python = self._transformer.transform_cell(source)
            filename = self._compile.cache(python, self._count)
            return with_single_imports(ast.parse(python, "this cell").body), filename
        except Exception as error:
            self.outputs.error(error, "This cell isn't valid Python:")
            return [], ""

    def _execute(self, statement: ast.stmt, filename: str, last: bool) -> None:
        if last and isinstance(statement, ast.Expr):
            code = self._compile(ast.Expression(statement.value), filename, "eval")
        else:
            code = self._compile(ast.Module([statement], []), filename, "exec")
        value = eval(code, self.names)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self.outputs.display(format_display_data(value)[0], "execute_result")
