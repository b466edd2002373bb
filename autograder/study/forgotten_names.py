"""An IPython extension that explains a NameError caused by a cell that hasn't been run."""

import json
import os
import symtable
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any

EXPLANATION = (
    "Python doesn't know `{name}` yet. The cell above that makes it hasn't been run\n"
    "since Python last started, or it stopped with an error.\n"
    "Choose Run → Run All Cells. Nothing that you typed will change."
)


def load_ipython_extension(shell: Any) -> None:
    shell.set_custom_exc((NameError,), _show)


def _show(shell: Any, kind: type, error: NameError, trace: TracebackType, **options: Any) -> None:
    cell_id = shell.get_parent().get("metadata", {}).get("cellId")
    # Inside a function, the name may rather be a slip for one of its own.
    in_cell_itself = trace.tb_next is not None and trace.tb_next.tb_next is None
    if in_cell_itself and error.name in _names_made_above(shell, cell_id):
        lines = EXPLANATION.format(name=error.name).splitlines()
        vars(error)["_render_traceback_"] = lambda: lines
    shell.showtraceback((kind, error, trace), **options)


def _names_made_above(shell: Any, cell_id: str | None) -> set[str]:
    """The names set above this cell in the saved notebook, or none if the cell isn't in it."""
    with suppress(OSError, ValueError, KeyError):
        cells = json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]
        above = cells[: [cell["id"] for cell in cells].index(cell_id)]
        code = ("".join(cell["source"]) for cell in above if cell["cell_type"] == "code")
        return {name for source in code for name in _names_made(shell.transform_cell(source))}
    return set()


def _names_made(source: str) -> Iterator[str]:
    with suppress(SyntaxError):
        for symbol in symtable.symtable(source, "cell", "exec").get_symbols():
            if symbol.is_assigned() or symbol.is_imported():
                yield symbol.get_name()
