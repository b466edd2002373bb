"""A check that states its own results, as docs/exercises.md showed in release 0.2.0."""

from autograder.checks.model import Case, Exercise, Mistake


def cases(rng):
    for n in 5, 8, 13:
        right = rng.integers(1, (n + 1) // 2)
        wrong = (["apparel", "toys"] * n)[: n - right]
        predicted = rng.permutation(["home"] * right + wrong)
        yield Case({"true": ["home"] * n, "predicted": predicted.tolist()}, right / n)


EXERCISES = [
    Exercise(
        "accuracy",
        cases,
        hints=["Count the places where the two lists agree.", "Then divide by how many there are."],
        shapes={"true": "n"},
        forbidden=["sklearn.metrics:accuracy_score"],
        mistakes=[
            Mistake(
                "error_rate",
                "the share that is wrong",
                "You count the predictions that differ from the truth. Count those that agree.",
                gives=lambda case: 1 - case.expected,
            )
        ],
    )
]
