"""Mistakes that turn up in more than one exercise. Each exercise adds its own id and evidence."""

from collections.abc import Callable
from functools import partial
from typing import Any

from autograder.checks.model import Attempt, Case, Mistake

Habit = Callable[..., Mistake]


def habit(label: str, message: str, **evidence: Any) -> Habit:
    return partial(Mistake, label=label, message=message, **evidence)


def complaint(mistakes: list[Mistake], report: Any, case: Case) -> str:
    """A judge for a probe's report: the message of the first mistake that is observed in it."""
    return next(
        (m.message for m in mistakes if m.observed and m.observed(Attempt(case, report))), ""
    )


def routines(module: str, *names: str) -> list[str]:
    """For `forbidden`: those to which an answer might hand its job."""
    return [f"{module}:{name}" for name in names]


CLASSIFIERS = routines("sklearn.linear_model", "LogisticRegression", "SGDClassifier")

# Softmax
whole_table = habit(
    "the whole table adds up to 1",
    "All your probabilities together add up to 1, but each row's should by themselves. Does every "
    "example get a total of its own?",
)
column_totals = habit(
    "the columns add up to 1",
    "Your probabilities add up to 1 down each column, but it is a row that holds one example's. "
    "Which axis runs along a row?",
)
no_keepdims = habit(
    "a row's sum or maximum lost its axis",
    "These results come from lining up one number for each row with the columns, as NumPy does "
    "when their shape is ({n},). How can you keep them as a column, ({n}, 1)?",
)
not_normalised = habit(
    "not divided by the row's total",
    "The first step is right, but your rows don't add up to 1 yet. What is the second step?",
)
running_total = habit(
    "a total that is never reset",
    "The first total is right, but each later one includes all those before it. Where does your "
    "total go back to 0?",
)
half_shifted = habit(
    "only one part of the formula shifted",
    "These results come from shifting the scores in just one part of the formula, where the shift "
    "can't cancel. Do both parts use the same scores?",
)
softmax_axis = habit(
    "softmax not taken along the rows",
    "These results come from probabilities that add up to 1 over the whole table, or down each "
    "column. Which `axis` makes each example's row add up to 1?",
)
raw_scores = habit(
    "scores used as probabilities",
    "These results have the scores where the probabilities belong. What turns one into the other?",
)
logistic = habit(
    "the logistic function instead of softmax",
    "These results come from squashing each score by itself, as for a yes/no question. In softmax, "
    "what do the exponentials of a row share?",
)

# The loss
no_minus = habit(
    "no minus sign",
    "Your loss is negative, as the log of a probability is. What does the formula put in front of "
    "the log?",
)
loss_summed = habit(
    "the loss summed instead of averaged",
    "Your loss is exactly {n} times too big, and there are {n} examples. Is it their total, or "
    "their average?",
)
over_classes = habit(
    "the loss averaged over the classes too",
    "Your loss is exactly {K} times too small, and there are {K} classes. How many numbers does a "
    "mean over the whole table count?",
)
binary_formula = habit(
    "the yes/no formula for the loss",
    "Your loss also charges for each wrong class, with log(1 - p), as in a yes/no question. Which "
    "class's probability counts here?",
)
every_class = habit(
    "every class counted in the loss",
    "Your loss takes the log of every probability. Which one counts in each row, and which "
    "argument says so?",
)
one_example = habit(
    "only one example used",
    "This comes from just the first or the last example. Does each of the {n} add to the total?",
)

# Slopes and steps
slopes_summed = habit(
    "summed instead of averaging",
    "These results come from slopes that are {n} times too big, and there are {n} examples. Is the "
    "gradient their total, or their average?",
)
wrong_divisor = habit(
    "gradient divided by the wrong size",
    "These weights come from dividing the slopes by another size than the number of examples, "
    "which is {n} here. What are they an average over?",
)
gap_reversed = habit(
    "true minus predicted",
    "The loss's slopes have the opposite sign. The minus that goes downhill comes later, in the "
    "step. Which way round is the gap?",
)
slopes_once = habit(
    "gradient computed only once",
    "Every step is the same as the first. The slopes change as the weights do: which weights are "
    "yours worked out from?",
)
uphill = habit(
    "steps uphill",
    "These weights climb the loss instead of descending it. A slope points uphill, so which way "
    "does your step go? And is your gap predicted minus true?",
)
no_relu = habit(
    "the sums from before the ReLU",
    "These results hold, or come from, the hidden units' sums with the negative ones still there. "
    "What does ReLU make of a negative sum, and is that what you hand on?",
)

# Picking classes and rows
lowest_first = habit(
    "the lowest picked instead of the highest",
    "This result comes from the lowest values. Which end does `np.argsort` put first?",
)
strict_threshold = habit(
    "a value equal to the threshold left out",
    "These results leave out a value that is exactly at the threshold. Must it go past, or is it "
    "enough to reach it?",
)
ties_by_order = habit(
    "ties settled by the order of the rows",
    "This is right until scores tie. Sorting has to put one of the tied rows ahead, but here they "
    "count alike. How can you treat them all together?",
)
positions = habit(
    "positions instead of labels",
    "These are the numbers of the winning columns. Which label does each stand for?",
)
sorted_classes = habit(
    "classes sorted instead of in the given order",
    "These results take the classes in sorted order, as `sorted`, `np.unique`, `np.searchsorted` "
    "and `pd.crosstab` do. Is `classes` always sorted?",
)
percentages = habit(
    "percentages instead of shares",
    "Your result is out of 100. Give shares from 0 to 1, such as 0.75 for 75%.",
)

# Pipelines
steps_in_a_list = habit(
    "steps given in the wrong form",
    "`make_pipeline` takes its steps one after another, with no list round them and no names. It "
    "is `Pipeline` that takes a list, of (name, step) pairs.",
)
not_a_model = habit(
    "doesn't return a model",
    "What you return isn't one model. Return the pipeline itself, rather than its steps, its "
    "predictions, its score or one of its methods.",
)
no_classifier = habit(
    "no classifier at the end",
    "What you return can prepare the columns, but can't predict. Which step must come last?",
)
missing_column = habit(
    "asks for a column that isn't there",
    "Your model names a column that isn't in the table that it is given. Is each name one of "
    "`X.columns`, with a comma between it and the next?",
    raises="not (a column|columns) of the dataframe",
)
words_as_numbers = habit(
    "a column of words isn't encoded",
    "A column of words reaches a step that needs numbers. Does each such column either go to a "
    "`OneHotEncoder`, or get left out?",
    raises="could not convert string to float|strategy with non-numeric data",
)
