"""Ways of training that other tutorials teach, and how to recognise them in `train`."""

import ast
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import product
from typing import Any

import numpy as np

from autograder.checks.comparing import same
from autograder.checks.exercises.habits import UPHILL
from autograder.checks.measuring import ALL_ROWS, measured_slopes, measured_trail
from autograder.checks.model import Attempt, Attempts, Case, Mistake, Model, combined
from autograder.checks.source import Source

_PARTS = {
    "ascent": UPHILL,
    "summed_gradient": (
        "gradient summed instead of averaged",
        "Your steps are exactly {n} times too long, and there are {n} examples. The gradient "
        "should average over them.",
    ),
    "separate_bias": (
        "a separate bias",
        "You train a bias beside the weights, and it is lost when you return them. Leave it out: "
        "where one is wanted, a column of ones in `X` does its job.",
    ),
    "binary_formula": (
        "the yes/no formula for the loss",
        "Your loss also charges for each wrong class, with log(1 - p). That is the formula for "
        "yes/no questions. Here only the true class's probability counts.",
    ),
}


@lru_cache(maxsize=256)
def _trail(case: Case, uphill: bool, summed: bool, bias: str) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and the scores, at the start and after each step."""
    X, n = case["X"], len(case["X"])
    scales = [n if summed else 1] * X.shape[1]
    if bias:
        X, scales = np.column_stack([X, np.ones(n)]), [*scales, n if bias == "summed" else 1]
    rates = np.c_[scales] * case["learning_rate"] * (-1 if uphill else 1)
    trail = measured_trail(X, case["Y"], [(ALL_ROWS, rates)] * case["steps"])
    return trail[:, : case["X"].shape[1]], X @ trail


def _weights(habits: tuple[bool, bool, str], case: Case) -> dict[str, np.ndarray]:
    return {"W": _trail(case, *habits)[0][-1]}


def _yes_no_losses(
    habits: tuple[bool, bool, str], when: slice, per_class: bool, case: Case
) -> dict[str, np.ndarray]:
    from scipy.special import softmax

    P = softmax(_trail(case, *habits)[1][when], axis=-1)
    losses = -np.log(1 - abs(case["Y"] - P)).mean(axis=(1, 2))
    return _weights(habits, case) | {"losses": losses * (1 if per_class else P.shape[-1])}


def combinations() -> Iterator[Mistake]:
    """Every mix of four habits, as code that is copied from a tutorial brings several at once."""
    for yes_no, uphill, summed, bias in product([True, False], repeat=4):
        ids = [id for id, has in zip(_PARTS, (uphill, summed, bias, yes_no), strict=True) if has]
        if not ids:
            continue
        ways = [(uphill, summed, way) for way in (("averaged", "summed") if bias else ("",))]
        models: list[Model] = [partial(_weights, way) for way in ways]
        if yes_no:
            forms = product(ways, (np.s_[:-1], np.s_[1:]), (True, False))
            models = [partial(_yes_no_losses, *form) for form in forms]
        # Only the short runs, since long runs of oversized steps are chaotic.
        yield Mistake(*combined([(id, *_PARTS[id]) for id in ids]), models, on=["short"])


def _in_batches(size: int, with_remainder: bool, case: Case) -> dict[str, np.ndarray]:
    n = len(case["X"])
    starts = range(0, n if with_remainder else n - size + 1, size)
    steps = [(np.s_[start : start + size], case["learning_rate"]) for start in starts]
    return {"W": measured_trail(case["X"], case["Y"], steps * case["steps"])[-1]}


def _within(kinds: Any, tree: ast.AST) -> list[Any]:
    return [node for node in ast.walk(tree) if isinstance(node, kinds) and node is not tree]


def _loops(source: Source) -> list[ast.AST]:
    return [node for node in source.walk() if isinstance(node, ast.For | ast.While)]


def weights_name(source: Source) -> str | None:
    """What the function calls the first of the results that it returns."""
    for definition in source.definitions[:1]:
        for node in _within(ast.Return, definition.tree):
            if isinstance(node.value, ast.Tuple) and node.value.elts:
                return getattr(node.value.elts[0], "id", None)
    return None


def _steps_in_an_inner_loop(source: Source) -> ast.AST | None:
    """A loop within a loop that both scores with the weights and replaces them."""
    W = weights_name(source)
    if W is None:
        return None
    updates = set(source.find_all(f"{W} = {W} - _", f"{W} = {W} + _", f"{W} -= _", f"{W} += _"))
    forms = "_ @ {}", "{}.T", "_.dot({})", "_.dot(_, {})", "_.matmul(_, {})"
    scorings = set(source.find_all(*(form.format(W) for form in forms)))
    inner = (loop for outer in _loops(source) for loop in _within(ast.For, outer))
    return next((n for n in inner if updates & {*ast.walk(n)} and scorings & {*ast.walk(n)}), None)


def _draws_rows(source: Source) -> ast.AST | None:
    in_loops = {node for loop in _loops(source) for node in ast.walk(loop)}
    draws = source.find_all("_.choice(...)", "_.randint(...)", "_.integers(...)", "_.sample(...)")
    return next((node for node in draws if node in in_loops), None)


def _leaves_early(source: Source) -> ast.AST | None:
    for loop in _loops(source):
        if isinstance(loop, ast.While) and isinstance(loop.test, ast.BoolOp):
            return loop
        for choice in _within(ast.If, loop):
            if _within(ast.Break | ast.Return, choice):
                return choice  # type: ignore[no-any-return]
    return None


def has_weights(attempt: Attempt) -> bool:
    return same(attempt.value["W"], attempt.case.expected["W"], attempt.case.tolerance)


def _shrunk_by(strength: Callable[[Case], float], case: Case) -> dict[str, np.ndarray]:
    X, W = case["X"], case.facts["trail"][0]
    for _ in range(case["steps"]):
        W = W - case["learning_rate"] * (measured_slopes(X, X @ W, case["Y"]) + strength(case) * W)
    return {"W": W}


def _penalty(per_example: bool, attempts: Attempts) -> Model | None:
    """Read the strength from two steps, of which only the second can feel a penalty."""
    attempt = next(attempt for attempt in attempts if attempt.case["steps"] == 2)
    case = attempt.case
    first = case["learning_rate"] * case.facts["trail"][1]
    strength = np.vdot(case.expected["W"] - attempt.value["W"], first) / np.vdot(first, first)
    if not 1e-5 < strength * case["learning_rate"] < 0.9:
        return None
    return partial(_shrunk_by, lambda c: strength * (len(case["X"]) / len(c["X"])) ** per_example)


_BATCHES = (
    "mini_batches",
    "steps on some of the rows at a time",
    "You take a step for one row, or one small batch of rows, at a time. That is stochastic "
    "gradient descent. Here each step uses every row, and there are exactly `steps` of them.",
)

OTHER_METHODS = [
    Mistake(
        "added_ones",
        "an extra row of weights",
        "Your weights have one row more than `X` has columns, as they do when a column of ones "
        "is added. Don't add one: where it is wanted, it is in `X` already.",
        observed=lambda a: a.value["W"].shape == (a.case["X"].shape[1] + 1, a.case["Y"].shape[1]),
    ),
    *(
        Mistake(*_BATCHES, observed=lambda a: not has_weights(a), code=code, on=["many_rows"])
        for code in (_steps_in_an_inner_loop, _draws_rows)
    ),
    Mistake(
        *_BATCHES,
        gives=[
            partial(_in_batches, *way) for way in product((10, 16, 32, 50, 64, 100), (True, False))
        ],
        on=["many_rows"],
    ),
    *(
        Mistake(
            "penalised",
            "a penalty on the weights",
            "Each step also shrinks your weights towards 0, as a penalty on large weights does. "
            "This loss has no penalty.",
            fitted=partial(_penalty, per_example),
            on=["short"],
        )
        for per_example in (False, True)
    ),
    Mistake(
        "stops_early",
        "stops early",
        "You leave the loop early once there is little more to gain. Here the caller decides how "
        "long to train: take exactly `steps` steps, and record a loss for each.",
        observed=lambda a: a.value["losses"].size < a.case["steps"],
        code=_leaves_early,
        on=["tiny_rate", "level"],
        right_on=["short"],
    ),
]
