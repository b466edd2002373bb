"""Tell a learner where a slow check has got to, and stop a loop that can never end."""

import _thread
import ast
import contextvars
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from autograder.checks.calling import perform
from autograder.checks.calling.guarding import Guard
from autograder.checks.calling.inspecting import describe_line, learners_frames
from autograder.checks.calling.reading import read
from autograder.checks.display import listed, quote, wrapped
from autograder.checks.source import Definition, Line, names_in
from autograder.checks.syntax import match

SECONDS_BETWEEN_LOOKS, LOOKS_BEFORE_NOTICE = 0.5, 6
Frames = list[tuple[FrameType, int]]
_ARITHMETIC = (ast.Name, ast.Constant, ast.Compare, ast.BoolOp, ast.BinOp, ast.UnaryOp)
_LOOKS = ("len(_a)", "_a.finished", "_a.multi_index", "_a.index")  # at a list or an `nditer`
_WAYS_OUT = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.YieldFrom)


class Watchdog:
    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.endless = ""  # the feedback, if it was the watchdog that interrupted the check
        self.lines: list[int] = []  # that of the endless loop
        self._name, self._function = name, function
        self._checker = threading.current_thread()
        self._stdout = sys.stdout  # which is redirected while the answer runs
        self._done = threading.Event()

    def __enter__(self) -> None:
        # Unlike `Thread.start`, this doesn't wait. The context tells Jupyter which cell prints.
        _thread.start_new_thread(contextvars.copy_context().run, (self._watch,))

    def __exit__(self, *_: object) -> None:
        self._done.set()

    def stopped(self, interrupt: BaseException) -> str:
        """What to say when the learner has pressed Stop."""
        frames = _in_answer(list(traceback.walk_tb(interrupt.__traceback__)))
        if not frames:
            return f"The check of {self._name} was stopped."
        return (
            f"The check of {self._name} was stopped. Your code was here:\n\n{_quoted(frames)}\n\n"
            "If that is in a loop, check that something brings the loop to an end."
        )

    def _watch(self) -> None:
        looks = 0
        while not self._done.wait(SECONDS_BETWEEN_LOOKS):
            innermost = sys._current_frames().get(self._checker.ident or 0)
            frames = _in_answer(list(traceback.walk_stack(innermost))[::-1])
            if not frames or Guard.running:
                continue
            if self._can_interrupt() and (endless := self._endless_loop(*frames[0])):
                self.endless = endless
                _thread.interrupt_main()
                return
            looks += 1
            if looks == LOOKS_BEFORE_NOTICE:
                notice = (
                    f"{self._name} is still running. To stop it, press Stop in the toolbar (Ctrl+C "
                    f"in a terminal). It is now here:\n\n{_quoted(frames)}\n"
                )
                print(wrapped(notice), file=self._stdout, flush=True)

    def _can_interrupt(self) -> bool:
        is_heeded = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        return is_heeded and self._checker is threading.main_thread()

    def _endless_loop(self, frame: FrameType, number: int) -> str:
        texts = [text for f, text in read(self._function).items() if f.__code__ is frame.f_code]
        for definition in (Definition(*text) for text in texts):
            # An exception is a way out of any loop, and may be caught.
            if any(isinstance(node, ast.Try | ast.With) for node in definition.parents):
                break
            here = [Line(*describe_line(frame, number))]
            for loop in (node for node in definition.parents if isinstance(node, ast.While)):
                is_inside = any(definition.covers(part, here) for part in [loop.test, *loop.body])
                if is_inside and (names := _unchanging(loop, definition, frame)) is not None:
                    self.lines = [definition.line(loop).number]
                    cause = f"changes {listed(names)}" if names else "leaves it"
                    return (
                        f"✗ {self._name} is not right yet: a loop that never ends.\n\n"
                        f"{quote(definition.line(loop))}\n\n"
                        f"Nothing inside this loop {cause}, so I stopped it."
                    )
        return ""


def _unchanging(loop: ast.While, definition: Definition, frame: FrameType) -> list[str] | None:
    """The variables in a true condition, if the loop can neither change them nor be left."""
    parts = [node for node in ast.walk(loop.test) if isinstance(node, ast.expr)]
    if not all(isinstance(node, _ARITHMETIC) or _is_look(node) for node in parts):
        return None
    own = set(frame.f_code.co_varnames) - set(frame.f_code.co_cellvars)
    names = [name for name in names_in(loop.test) if name != "len"]
    for name in names:
        is_number = isinstance(frame.f_locals.get(name), int | float)
        if name not in own or not (is_number or _is_untouched(name, definition)):
            return None
    for node in ast.walk(loop):
        is_set = isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
        if isinstance(node, _WAYS_OUT) or (is_set and ast.unparse(node) in names):
            return None
    condition = compile(ast.Expression(loop.test), "<condition>", "eval")
    return names if eval(condition, {name: frame.f_locals[name] for name in names}) else None


def _is_look(node: ast.AST) -> bool:
    is_set = isinstance(getattr(node, "ctx", None), ast.Store)
    return not is_set and any(match(pattern, node) is not None for pattern in _LOOKS)


def _is_untouched(name: str, definition: Definition) -> bool:
    """Whether the function makes this list or iterator, and only looks at it or returns it."""
    made = f"{name} = []", f"{name} = _.nditer(...)"
    return name not in definition.parameters and all(
        _is_look(parent)
        or any(match(pattern, parent) is not None for pattern in made)
        or any(isinstance(outer, ast.Return) for outer in definition.ancestors(node))
        for node, parent in definition.parents.items()
        if isinstance(node, ast.Name) and node.id == name
    )


def _in_answer(frames: Frames) -> Frames:
    """Of a stack, outermost first, the learner's frames within the call of the answer."""
    codes = [frame.f_code for frame, _ in frames]
    start = codes.index(perform.__code__) if perform.__code__ in codes else len(codes)
    return learners_frames(frames[start:])


def _quoted(frames: Frames) -> str:
    lines = dict.fromkeys(Line(*describe_line(*frame)) for frame in frames[-3:])
    return "\n".join(map(quote, lines))
