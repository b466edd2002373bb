"""The check for `cross_entropy`."""

import numpy as np

from autograder.checks.exercises import habits, overflow
from autograder.checks.inputs import Cases, Draw, plain, spread
from autograder.checks.model import Case, Exercise, Mistake, Variant


def _case(P: np.ndarray, Y: np.ndarray, about: str = "", name: str = "") -> Case:
    """The tolerance lets through any epsilon or clipping up to 0.00001."""
    room = np.log1p(1e-5 / P[Y == 1]).mean() / max(1, -np.log(P[Y == 1]).mean())
    return Case({"P": P, "Y": Y}, tolerance=1e-5 + 1.02 * room, about=about, name=name)


def _forecast(draw: Draw) -> Case | None:
    P, Y = draw.probabilities(draw.n, draw.K), draw.one_hot(draw.n, draw.K)
    if draw.has("certain"):
        return _case(Y.copy(), Y)
    true = P[Y == 1]
    is_telling = (true < P.max(axis=1)).any() and (true < 0.01).any() == draw.has("tiny")
    return _case(P, Y) if true.all() and is_telling else None


def _cases(rng: np.random.Generator) -> Cases:
    yield from spread(rng, _forecast)
    P = plain(rng).probabilities(2, 3)
    yield _case(P, np.identity(3)[P.argmax(axis=1)], "every true class is the likeliest")
    Y = plain(rng).one_hot(12, 3)  # enough rows for a product of the probabilities to vanish
    yield _case(np.where(Y, 1e-30, 0.5), Y, "the true classes are very unlikely", "unlikely")


def _returning(*results: str) -> Variant:
    """Each result in place of the mean loss, where `p` is the true classes' probabilities."""
    return {"-np.log(true_class_probability).mean()": results, "true_class_probability": "p"}


_EXAMPLE = np.array([[0.665, 0.245, 0.09], [1, 0, 0]]), np.array([[0, 1, 0], [1, 0, 0]])
_YES_NO = [f"-np.log(1 - abs(Y - P) + 1e-12){total}.mean()" for total in ("", ".sum(1)")]
_EVERY = ["-np.log(P).mean()", "-np.log(P).sum(1).mean()"]
_ONE = [f"-np.log(p[{row}]) / {n}" for row in (0, -1) for n in (1, "len(Y)")]
_log_of_zero = habits.habit(
    "the log of a probability of 0",
    "It fails when a wrong class has probability 0. `math.log` refuses that, and `np.log` gives "
    "minus infinity, which times 0 is `nan`. Could you pick out the true class's before any log?",
)

CROSS_ENTROPY = Exercise(
    "cross_entropy",
    _cases,
    shapes={"P": "n K", "Y": "n K"},
    example=_case(*_EXAMPLE, "a wrong class has probability 0", "zeros"),
    forbidden=["sklearn.metrics:log_loss"],
    mistakes=[
        habits.no_minus("no_minus", like="wrong_sign"),
        habits.loss_summed("summed", like="times_n"),
        habits.over_classes("averaged_over_classes", like="over_K"),
        Mistake(
            "log_base",
            "log to base 2 or 10",
            "This is the loss with a log to base 2 or 10. Which function is the natural log?",
            wrong={"np.log": ["np.log2", "np.log10"]},
        ),
        habits.binary_formula("binary_formula", wrong=_returning(*_YES_NO)),
        Mistake(
            "not_averaged",
            "many losses instead of one",
            "These are separate losses. How do the {n} examples' losses become one number?",
            wrong=_returning("-np.log(p)", "-np.log(p)[:, None]", "-np.log(p)[:, None] * Y"),
        ),
        Mistake(
            "no_log",
            "no log",
            "This is the average of the true classes' probabilities themselves. What does the "
            "formula do to each one first?",
            wrong=_returning("-p.mean()", "p.mean()"),
        ),
        Mistake(
            "log_of_average",
            "the log taken after averaging",
            "This is one log, of all the examples' probabilities combined. Which comes first, "
            "the log or the average?",
            wrong=_returning("-np.log(p.mean())", "-np.log(p.sum())", "-np.log(p.sum()) / len(Y)"),
        ),
        Mistake(
            "whole_columns",
            "every row paired with every example's class",
            "This loss takes every example's true class from every row, as a `:` for the rows "
            "does. How can each row be paired with just its own class?",
            wrong=_returning("-np.log(P @ Y.T).mean()", "-np.log(P @ Y.T).sum() / len(Y)"),
        ),
        Mistake(
            "predicted_class",
            "the likeliest class instead of the true one",
            "This loss comes from each row's highest probability. Is that always the true class's?",
            wrong={"(P * Y).sum": "P.max"},
        ),
        habits.every_class("every_class", wrong=_returning(*_EVERY)),
        habits.one_example("one_example", wrong=_returning(*_ONE)),
        *overflow.breakdown(_log_of_zero, "log_of_zero", "plain", "zeros"),
        Mistake(
            "tiny_probabilities",
            "tiny probabilities mishandled",
            "Your loss is right for ordinary probabilities, but not for tiny ones. A confident "
            "mistake should cost a lot, and a finite amount. Does each example get its own log?",
            observed=lambda a: np.isinf(a.value) or a.value < a.case.expected,
            on=["unlikely"],
            right_on=["plain"],
        ),
    ],
    hints=[
        "An example's loss depends on one number: the probability given to its true class.",
        "Multiplying `P` by `Y` keeps that number and turns the rest of the row to 0, so adding "
        "along each row picks it out.",
        "With those n probabilities in hand, take their natural logs, average them and change "
        "the sign. Picking first means that you never meet the log of 0.",
    ],
)
