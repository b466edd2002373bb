"""Notice a call of a forbidden routine, whatever name it was reached by.

While an answer runs, each routine's code is swapped for code that reports it. Every alias leads to
the same function object, and unlike tracing this doesn't slow the answer's own loops.
"""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, reduce
from types import CodeType, FunctionType

_tripped: list[str] = []


def loaded(routines: list[str]) -> tuple[str, ...]:
    """Of routines written "module:function", "module:Class" or "module", those imported so far."""
    return tuple([routine for routine in routines if routine.partition(":")[0] in sys.modules])


@contextmanager
def forbidding(routines: list[str], used: list[str]) -> Iterator[None]:
    """Make the routines raise, and add those that were called to `used`."""
    wires = _wires(loaded(routines))
    originals = [function.__code__ for function in wires]
    try:
        for function, code in wires.items():
            function.__code__ = code
        yield
    finally:
        for function, code in zip(wires, originals, strict=True):
            function.__code__ = code
        used.extend(_tripped)
        _tripped.clear()


def trip(routine: str) -> None:
    if routine not in _tripped:
        _tripped.append(routine)
    raise RuntimeError(f"This exercise is to be done without {routine}.")


@cache
def _wires(routines: tuple[str, ...]) -> dict[FunctionType, CodeType]:
    return {f: _wire(name, f.__code__.co_freevars) for name in routines for f in _functions(name)}


def _functions(routine: str) -> list[FunctionType]:
    module, _, path = routine.partition(":")
    target = reduce(getattr, filter(None, path.split(".")), sys.modules[module])
    if inspect.ismodule(target):
        members = [m for m in vars(target).values() if getattr(m, "__module__", "") == module]
    else:
        members = list(vars(target).values()) if inspect.isclass(target) else [target]
    # Making an estimator is harmless, and libraries do it for reasons of their own.
    functions = [inspect.unwrap(member) for member in members if callable(member)]
    return [f for f in functions if inspect.isfunction(f) and not f.__name__.startswith("__")]


@cache
def _wire(routine: str, closure: tuple[str, ...]) -> CodeType:
    """Code that calls `trip`. It must fit the function's closure and can't use its globals."""
    names = ", ".join(closure)
    report = f"__import__('sys').modules[{__name__!r}].trip({routine!r})"
    text = f"lambda {names}: lambda *_, **__: [{report}, {names}]"
    return eval(compile(text, __file__, "eval"))(*closure).__code__
