"""Show feedback in Jupyter, where the window may be narrow and detail can be folded away."""

import html
import re
import sys

_MARKED = re.compile(r"(?m)^(.*)\n( +)(\^+)$")
_UNDERLINE, _PLAIN = "\x1b[1;4m", "\x1b[0m"


def underlined(message: str) -> str:
    """With the code that carets point to underlined instead. Carets go astray when a line wraps."""

    def underline(found: re.Match[str]) -> str:
        code, start, end = found[1], len(found[2]), len(found[2] + found[3])
        return f"{code[:start]}{_UNDERLINE}{code[start:end]}{_PLAIN}{code[end:]}"

    return _MARKED.sub(underline, message)


def fold_after_error(detail: str) -> None:
    """Show this, closed, below the error that the running cell is about to end with."""
    shell = sys.modules["IPython"].get_ipython()
    if not hasattr(shell, "kernel"):  # a terminal can't fold
        return
    page = (
        '<details><summary style="cursor: pointer">More detail</summary>'
        f'<pre style="white-space: pre-wrap">{html.escape(detail)}</pre></details>'
    )

    def show(_: object) -> None:
        shell.events.unregister("post_run_cell", show)
        shell.display_pub.publish({"text/html": page, "text/plain": detail})

    shell.events.register("post_run_cell", show)
