"""The kinds of edit to try, the likeliest first, and the question that each puts to a learner."""

from autograder.checks.locating import arithmetic, calls, statements, values
from autograder.checks.locating.edits import Kind
from autograder.checks.locating.rules import in_place, rewriting

NOTEBOOK_VARIABLE = Kind(
    "This name comes from elsewhere in the notebook. Which of your arguments should it be?",
    values.outside_variable,
)
CONDITION = Kind("Does the task treat these inputs differently?", statements.special_case)
REMOVAL = Kind("What happens without this line?", statements.removed)
MISSING_STEP = Kind(
    "Does something have to be done to this before it is used?",
    in_place(arithmetic.missing_step),
)
_WHICH_ONE = "Should this be another of your variables?"
_BRACKETS = rewriting(
    ("_a(_b)", "_a[_b]", "_a * _b", "_a @ _b"),
    ("_a(_b, _c)", "_a[_b, _c]"),
    ("_a.T()", "_a.T"),
    ("_a.shape()", "_a.shape"),
    ("_a.size()", "_a.size"),
    ("_a.append[_b]", "_a.append(_b)"),
    ("_a.index[_b]", "_a.index(_b)"),
)
_ONE_ARGUMENT = rewriting(("_a(_b, _c)", "_a((_b, _c))", "_a([_b, _c])"))
_GIVES_NONE = rewriting(
    ("_a.shuffle(_b)", "_a.permutation(_b)"),
    ("_b = _a.shuffle(_b)", "_a.shuffle(_b)"),
    ("_a.sort()", "np.sort(_a)"),
    ("_a.reverse()", "_a[::-1]"),
)
_APPENDING = rewriting(
    ("_a += _b", "_a.append(_b)"),
    ("_a = _a + _b", "_a.append(_b)"),
    ("_a = _a.append(_b)", "_a.append(_b)"),
    ("_a[_] = _b", "_a.append(_b)"),
    ("np.append(_a, _b)", "_a.append(_b)"),
)

_LIKELY = [
    NOTEBOOK_VARIABLE,
    Kind("Is the loop's work done by now?", statements.leaves_early),
    Kind("Where is anything added to this list?", statements.never_filled),
    Kind("Where is this value stored?", statements.discarded),
    Kind("Does this call the function, or only name it?", in_place(calls.uncalled)),
    Kind("Do you mean to call this, to pick an item, or to multiply?", in_place(_BRACKETS)),
    Kind("Are these two arguments, or one that needs its own brackets?", in_place(_ONE_ARGUMENT)),
    Kind("This changes what it is given. What does it give back?", in_place(_GIVES_NONE)),
    Kind("Does this add one item to the list, and keep the list?", in_place(_APPENDING)),
    Kind("Should this replace the old value, or build on it?", in_place(arithmetic.updating)),
    Kind("Does this loop run over the right things?", in_place(values.looped_over)),
    Kind("Do you already use this name for something else?", in_place(values.overwritten)),
    Kind("Does the next turn of the loop still need the old value?", statements.carried_over),
    Kind("Is this a plain list, where you need a NumPy array?", in_place(values.as_array)),
    Kind("Should one of these start afresh in each turn of a loop?", statements.started_afresh),
    CONDITION,  # before the many other edits that also make a condition always true or false
    Kind("Should this work down each column, or along each row?", in_place(calls.axis)),
    Kind("What shape has this, and what shape does the next step need?", in_place(calls.kept_axis)),
    Kind("Is this a copy, or one array or list under two names?", in_place(values.copy)),
    Kind("Do you need a label here, or its position in a list?", in_place(values.lookup)),
    Kind("Which examples should this use?", in_place(values.other_pile)),
    Kind("Does this line belong inside its loop or `if`?", statements.out_of_block, moves=True),
    Kind("How often should this line run?", statements.into_loop, moves=True),
    Kind("Should this line run whatever the `if` finds?", statements.into_condition, moves=True),
    REMOVAL,
    Kind("Should the operator here be a different one?", in_place(arithmetic.operator)),
    Kind("Should two things here change places?", in_place(arithmetic.order)),
    Kind("Is this the right function, or do you need a similar one?", in_place(calls.routine)),
    Kind("Is there a step or a term too many here?", in_place(arithmetic.surplus)),
    Kind("Should the rows and columns of this change places?", in_place(arithmetic.transpose)),
    Kind("Is a minus sign missing here, or a `-` or `~` too many?", in_place(arithmetic.sign)),
    Kind("Is this one too many, or one too few?", in_place(values.off_by_one)),
    Kind("Should this be a different value?", in_place(values.number)),
    Kind("What shape should this array have?", in_place(calls.shape)),
    Kind(_WHICH_ONE, in_place(values.variable)),
    Kind("Is one variable used here in place of another?", in_place(values.variable_throughout)),
    Kind("Does this count the right thing?", in_place(values.size)),
    Kind("Should this number depend on the input?", in_place(values.fixed_number)),
    Kind("Should this be multiplied or divided by something?", in_place(arithmetic.scaling)),
    Kind("Do the brackets put these steps in the right order?", in_place(arithmetic.brackets)),
    Kind("Does this line run at the right moment?", statements.reordered, moves=True),
]
_UNLIKELY = [
    MISSING_STEP,
    Kind(_WHICH_ONE, in_place(values.unlike_variable)),
    Kind("Does another of your variables play a part here?", in_place(arithmetic.missing_operand)),
]
TIERS = [_LIKELY, _UNLIKELY]
