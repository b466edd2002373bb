"""The templates of the feedback and the report. Every value put into them is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.grading.feedback.exercises import OUTCOMES, out_of, points
from autograder.grading.sanitize.mathml import with_mathml


def _hold_in_words(hold: str) -> str:
    return hold[0].upper() + hold[1:].replace("`", "")


def _breakable(name: str) -> Markup:
    """On a narrow screen, a long name wraps at its underscores and not in the middle of a word."""
    return Markup("_<wbr>").join(name.split("_"))


TEMPLATES = Environment(
    loader=PackageLoader("autograder.grading.feedback"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    points=points, with_mathml=with_mathml, in_words=_hold_in_words, breakable=_breakable
)
TEMPLATES.globals.update(OUTCOMES=OUTCOMES, out_of=out_of)
