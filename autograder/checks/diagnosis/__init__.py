"""Work out what is wrong, in five stages. The first that finds something has the last word.

Each says only what it has seen or proved, and of one fault. The next check finds the next.
"""

from autograder.checks.diagnosis.conduct import conduct
from autograder.checks.diagnosis.differences import exact_difference
from autograder.checks.diagnosis.finding import Finding
from autograder.checks.diagnosis.inquiry import Inquiry
from autograder.checks.diagnosis.known import listed_mistake
from autograder.checks.diagnosis.pointing import repair
from autograder.checks.diagnosis.symptoms import what_was_seen

STAGES = conduct, listed_mistake, exact_difference, repair, what_was_seen


def diagnose(inquiry: Inquiry) -> Finding:
    return inquiry.first_of(*STAGES) or Finding(None, "", "")
