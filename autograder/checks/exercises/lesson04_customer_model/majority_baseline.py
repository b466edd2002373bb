"""The check for `majority_baseline`."""

from numpy.random import Generator

from autograder.checks.exercises import habits
from autograder.checks.inputs import Arguments, Cases, Draw, spread
from autograder.checks.model import Case, Exercise, Mistake


def _labels(draw: Draw) -> Arguments:
    classes = draw.classes(draw.K)
    if draw.has("ties"):
        return {"labels": [*classes, *classes[1:]]}
    labels = draw.labels(classes, draw.n)
    if not draw.has("one_row", "square", "one_class", "sorted"):
        middle = sorted(classes)[draw.K // 2]
        labels = [*labels[::-1], middle, middle, middle, max(classes)]
    return {"labels": labels}


def _cases(rng: Generator) -> Cases:
    yield from spread(rng, _labels, without=["few_rows", "absent", "absent_first", "repeats"])
    # The commonest has no outright majority, and is at neither end of the list or the alphabet.
    yield Case({"labels": list("bdaecdebadedaed")}, name="plain")
    yield Case({"labels": [1, 0, 0, 2, 0]}, about="the commonest label is 0")


MAJORITY_BASELINE = Exercise(
    "majority_baseline",
    _cases,
    example=Case({"labels": ["home", "apparel", "home", "home"]}),
    shapes={"labels": "n"},
    probe=f"{__package__}.majority_baseline_probe:in_any_form",
    hints=[
        "If you always guess the commonest label, which examples do you get right? What share of "
        "all the examples is that?",
        "Count how often each label occurs: `pd.Series(labels)` makes a pandas column, which can "
        "count its values. You need the largest count, not the label that it belongs to.",
        "Take the `.max()` of the counts, and divide it by the number of labels.",
    ],
    mistakes=[
        Mistake(
            "count_not_share",
            "a count instead of a share",
            "This is how many labels are the commonest one. What share of all {n} is that?",
            like="times_n",
        ),
        Mistake(
            "returns_label",
            "the label instead of its accuracy",
            "This is the commonest label itself. How often would guessing it be right?",
            wrong={"counts.max() / len(labels)": "counts.idxmax()"},
            on=["plain"],
        ),
        habits.percentages("percentage", gives=lambda case: 100 * case.expected),
        Mistake(
            "rarest_label",
            "the rarest label's share",
            "This is the share of the rarest label. Which guess would be right most often?",
            wrong={".max()": ".min()"},
        ),
        Mistake(
            "divided_by_classes",
            "divided by the number of classes",
            "This is the largest count over the number of classes. How many guesses are made?",
            wrong={"len(labels)": "len(counts)"},
        ),
        Mistake(
            "blind_guess",
            "one over the number of classes",
            "This is 1 over the number of classes, which a random guess scores. How often is "
            "always guessing the commonest class right?",
            wrong=[lambda labels: 1 / len(set(labels)), lambda _: 1 / 3],
        ),
        Mistake(
            "fixed_label",
            "always guesses apparel",
            'This is the share of "apparel". Is that the commonest label in every list?',
            wrong={".max()": ["['apparel']", ".get('apparel', 0)"]},
        ),
        Mistake(
            "position_as_label",
            "[0] looks for the label 0",
            "On pandas counts, `[0]` asks for the count of the label 0, not for the first count. "
            "How can you ask for the largest?",
            raises="^KeyError: 0$",
            code=lambda source: source.uses("value_counts") and source.find("_[0]"),
        ),
        Mistake(
            "integers_only",
            "works only for integer labels",
            "`np.bincount` counts only integers, and labels may be words too.",
            raises="^(Type|Value)Error",
            code="_.bincount(...)",
            right_on=["shuffled_integers"],
        ),
        Mistake(
            "alphabetical_label",
            "picks the label by alphabet, not by count",
            "This is the share of the label that comes first or last in the alphabet. Are you "
            "comparing the labels themselves, or their counts?",
            wrong={".max()": ["[max(labels)]", "[min(labels)]"]},
        ),
    ],
)
