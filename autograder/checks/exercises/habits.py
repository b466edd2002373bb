"""Habits that turn up in more than one exercise."""

from autograder.checks.model import Mistake

# What the exercises that write a training loop mustn't call.
CLASSIFIERS = ("sklearn.linear_model:LogisticRegression", "sklearn.linear_model:SGDClassifier")

_CLASS_NUMBERS = (
    "class_numbers",
    "Y used as class numbers",
    "You use `Y` as if it held a class number for each example, as the labels do in many "
    "tutorials. Here it is one-hot already: a table of zeros and ones, with shape ({n}, {K}).",
)
Y_AS_CLASS_NUMBERS = [
    Mistake(
        *_CLASS_NUMBERS,
        raises="IndexError|indices must be|only integer scalar arrays|arrays can be converted",
        code=[
            f"_[{row}{column}]"
            for row in ("", "_, ")
            for column in ("Y", "Y[_]", "Y.astype(_)", "int(Y[_])", "list(Y)", "Y.ravel()")
        ],
    ),
    Mistake(
        *_CLASS_NUMBERS,
        mended_by=[
            (count, "Y.shape[1]")
            for count in ("len(_.unique(Y))", "_.unique(Y).size", "_.max(Y) + 1", "Y.max() + 1")
        ],
    ),
]

STAR_FOR_MATRIX_PRODUCT = Mistake(
    "elementwise",
    "an elementwise product instead of a matrix product",
    "`*` multiplies two tables entry by entry, so their shapes would have to match. Two tables "
    "side by side in a formula mean a matrix product, which is `@`.",
    raises="could not be broadcast",
    code=["_.T * _", "_ * _.T", "_.transpose(...) * _", "X * W"],
)

# Edits that show an array to have taken on the integers of an argument.
ASK_FOR_FLOATS = [
    ("_a.zeros_like(_b)", "_a.zeros_like(_b, dtype=float)"),
    ("_a.empty_like(_b)", "_a.empty_like(_b, dtype=float)"),
    ("_a.copy()", "_a.astype(float)"),
    ("_a.copy(_b)", "_b.astype(float)"),
]
