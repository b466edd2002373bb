"""Whatever array an answer returns, the diagnosis ends in a verdict and invents no cause."""

import numpy as np
import pytest

from autograder.checks.calling.serialize import encode
from autograder.checks.catalogue import draw_cases, exercises
from autograder.checks.examine import examine
from autograder.checks.trying import Answer

ODDITIES = {
    "empty": lambda a: np.zeros((0,) * a.ndim + (0,)),
    "text": lambda a: np.full(a.shape, "{n} ?"),
    "nan": lambda a: np.full(a.shape, np.nan),
    "minus infinity": lambda a: np.full(a.shape, -np.inf),
    "huge": lambda a: np.full(a.shape, 1e308),
    "complex": lambda a: np.full(a.shape, 1j),
    "nones": lambda a: np.full(a.shape, None),
    "stacked": lambda a: np.array([[a, a]]),
    "ragged": lambda a: [a.tolist(), [1, [2]]],
    "one number": lambda a: -7,
    "long": lambda a: np.arange(500.0).reshape(25, 20),
}


def cases_by_request(exercise):
    found = {}
    for case in draw_cases(exercise, None):
        Answer(exercise, lambda request, c=case: found.update({repr(request): c})).attempt(case)
    return found


def returning(cases, spoil, only=None):
    """A process that sends the right results, but spoils those of one case or of all."""

    def call(request):
        case = cases.get(repr(request))
        right = getattr(case, "expected", None)
        change = spoil if only in (None, case) else np.asarray
        if isinstance(right, dict):
            return {"value": encode({part: change(np.asarray(a)) for part, a in right.items()})}
        return {"value": encode(change(np.asarray(right)))}

    return call


@pytest.mark.parametrize("name", exercises())
def test_odd_results_are_wrong_and_never_a_crash(name):
    cases = cases_by_request(exercises()[name])
    strict = not exercises()[name].probe  # a real probe never reports such things
    for spoil in ODDITIES.values():
        assert examine(name, returning(cases, spoil), strict=strict).status == "wrong"


def nudged(array):
    """One entry changed in a way that no mistake would bring about."""
    spoilt = array.astype(object)
    spoilt.flat[0] = "?" if array.dtype.kind == "U" else array.flat[0] + 0.37 * abs(array).max() + 1
    return spoilt


# The mistakes whose messages say no more than such a result shows.
MERELY_SEEN = {"empty_class_value", "never_updated", "fixed_class"}


@pytest.mark.parametrize("name", exercises())
def test_a_result_spoilt_at_random_is_given_no_cause(name):
    cases = cases_by_request(exercises()[name])
    # Going wrong on one edge case alone is what gives a loose predicate least to go on.
    edges = {case.about: case for case in cases.values() if case.expected is not None}
    spoilers = [(nudged, case) for case in edges.values()]
    spoilers += [(np.zeros_like, None), (lambda a: a[..., None], None)] if spoilers else []
    causes = {m.id for m in exercises()[name].mistakes if not m.like} - MERELY_SEEN
    for spoil, only in spoilers:
        verdict = examine(name, returning(cases, spoil, only))
        assert verdict.mistake not in causes, verdict.message
