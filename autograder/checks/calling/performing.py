"""Carry out one request: call the answer on some cases, read its source, trace it, or edit it."""

import pkgutil
import time
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from functools import cache
from typing import Any

from autograder.checks.calling.editing import Editor
from autograder.checks.calling.guarding import Guard
from autograder.checks.calling.inspecting import describe_code, describe_error
from autograder.checks.calling.isolating import same_random_state
from autograder.checks.calling.quiet import Beginning, quietly
from autograder.checks.calling.reading import read
from autograder.checks.calling.serialize import decode, encode, is_large, snapshot, unchanged
from autograder.checks.calling.tracing import Tracer
from autograder.checks.calling.tripwires import forbidding, loaded

Function = Callable[..., Any]
Data = dict[str, Any]
BATCH_SECONDS = 0.2


def perform(function: Function, request: Data) -> Data:
    """Do as the request says. The request and the reply are JSON data."""
    if "all" in request:
        return {"replies": _while_quick(function, request["all"])}
    if "source" in request:
        return {"source": [list(text) for text in read(function).values()]}
    if "trace" in request or "landmarks" in request:
        return _trace(function, request)
    if "edits" in request:
        return _try_edits(function, request)
    return _while_quick(function, [request])[0]


def _while_quick(function: Function, requests: list[Data]) -> list[Data]:
    """Reply to calls until one is slow or large, as the grader limits a batch's time and size."""
    started, replies = time.monotonic(), []
    with quietly():
        for request in requests:
            replies.append(_call(function, request))
            if time.monotonic() - started > BATCH_SECONDS or is_large(replies[-1]):
                break
    about = describe_code(function)
    return [reply | about for reply in replies]


def _call(function: Function, request: Data) -> Data:
    watched = loaded(request["forbidden"])
    with redirect_stdout(Beginning()) as printed:
        reply = _run(function, request, describe_error)
    if loaded(request["forbidden"]) != watched:
        # The answer imported a library as it ran, too late for that to be watched.
        return _call(function, request)
    return reply | {"printed": "" if printed.closed else printed.getvalue()}


def _trace(function: Function, request: Data) -> Data:
    """Follow one call of a learner's answer, or digest the values that a model answer computes."""
    editor, tracer = Editor(function), Tracer(request.get("most_steps", 0))
    # Fitting a model takes long, and no guard can cut it short.
    if not editor.is_safe() or "sklearn" in editor.libraries:
        return {}
    texts = request.get("trace") or [text for _, text in read(function).values()]
    noted, guard = editor.noted(texts, tracer.note), tracer if "trace" in request else nullcontext()
    with quietly(), same_random_state(), editor.prepared(), noted, guard:
        _run(function, request, _name_error)
    if "landmarks" in request:
        return tracer.landmarks(texts)
    return {} if tracer.halted else tracer.report()


def _try_edits(function: Function, request: Data) -> Data:
    """Try each edit on each case, for as long as there is time."""
    editor, replies = Editor(function), []
    started = time.thread_time()
    with quietly(), same_random_state(), editor.prepared():
        for edit in request["edits"] if editor.is_safe() else []:
            try:
                with editor.edited(edit):
                    replies += [
                        _guarded(function, on, request["most_steps"]) for on in request["on"]
                    ]
            except (SyntaxError, ValueError):  # the edit isn't valid there
                replies += [{"steps": 0}] * len(request["on"])
            if time.thread_time() - started > request["most_seconds"]:
                break
    return {"replies": replies, "seconds": time.thread_time() - started}


def _guarded(function: Function, request: Data, most_steps: int) -> Data:
    reply: Data = {}
    with Guard(most_steps) as guard:
        reply = _run(function, request, _name_error)
    if guard.halted:
        return {"halted": True, "steps": guard.steps}
    return reply | {"steps": guard.steps}


def _name_error(error: BaseException) -> Data:
    return {"kind": type(error).__name__, "text": "", "lines": []}


def _run(function: Function, request: Data, describe: Callable[[BaseException], Data]) -> Data:
    reply: Data = {"changed": [], "used": []}

    def answer(*arguments: Any) -> Any:
        before = list(map(snapshot, arguments))
        try:
            with forbidding(request["forbidden"], reply["used"]):
                result = function(*arguments)
        except NotImplementedError as error:
            reply["unfinished"] = describe(error)  # noted here, as a probe may catch it
            raise
        reply["nothing"] = result is None
        for place, (old, new) in enumerate(zip(before, arguments, strict=True)):
            if old is not None and not unchanged(old, new):
                reply["changed"].append(place)
        return result

    answer.__wrapped__ = function  # type: ignore[attr-defined]  # for a probe that looks inside
    probe = find_probe(request["probe"])
    arguments, options = decode(request["arguments"]), decode(request["options"])
    try:
        reply["value"] = encode(probe(answer, *arguments, **options))
    except (Exception, SystemExit) as error:
        reply["error"] = describe(error)
    return reply


@cache
def find_probe(name: str | None) -> Function:
    if name is None:
        return lambda answer, *arguments: answer(*arguments)
    probe: Function = pkgutil.resolve_name(name)
    return probe
