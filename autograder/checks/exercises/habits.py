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
            for column in ("Y", "Y[_]", "Y.astype(int)", "int(Y[_])", "list(Y)", "Y.ravel()")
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

_STAR = (
    "elementwise",
    "an elementwise product instead of a matrix product",
    "`*` multiplies two tables entry by entry, so their shapes would have to match. Two tables "
    "side by side in a formula mean a matrix product, which is `@`.",
)
# A `*` is sound beside a plain number, so either `@` must cure it or both sides must be tables.
STAR_FOR_MATRIX_PRODUCT = [
    Mistake(*_STAR, raises="could not be broadcast", mended_by=[("_a * _b", "_a @ _b")]),
    Mistake(
        *_STAR,
        raises="could not be broadcast",
        code=[
            f"{left} * {right}"
            for left in ("X", "X.T", "X.transpose()", "_.transpose(X)", "_ * X.T")
            for right in ("W", "X", "X.T", "Y", "(_ - Y)", "(Y - _)")
        ],
    ),
]

UPHILL = (
    "steps uphill",
    "These weights climb the loss instead of descending it. Which way does your step go, and "
    "which way round is your gap?",
)

# A shift that is too large breaks the exponentials as surely as no shift does.
NO_SHIFT = (
    "no_shift",
    "breaks down on large scores",
    "It is right for ordinary scores, but not for ones in the thousands. The exponential of 1000 "
    "is too large to store, and that of -1000 comes out as 0. Subtracting one number from a whole "
    "row leaves its probabilities alone. Which number makes the exponentials safe?",
)
GLOBAL_SHIFT = (
    "global_shift",
    "one shift for the whole matrix",
    "It copes when all the rows are high, or all are low, but not with both in one table. No one "
    "shift suits them all, so each row needs its own.",
)

NUMBERS_ONE_HOT = Mistake(
    "numbers_one_hot",
    "a column of numbers is one-hot encoded",
    "A column of numbers goes to an encoder, which takes each value for a category of its own and "
    "then meets new ones. Only words should be encoded.",
    raises=r"Found unknown categories \[(np\.\w+\()?\d",
)

# Edits that show an array to have taken on the integers of an argument.
ASK_FOR_FLOATS = [
    ("_a.zeros_like(_b)", "_a.zeros_like(_b, dtype=float)"),
    ("_a.empty_like(_b)", "_a.empty_like(_b, dtype=float)"),
    ("_a.copy()", "_a.astype(float)"),
    ("_a.copy(_b)", "_b.astype(float)"),
]
