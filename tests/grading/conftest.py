import json

import pytest

from autograder.grading.intake.reading import parse_notebook
from autograder.grading.mark_notebook import mark_notebook


@pytest.fixture
def mark(launcher):
    """Mark one notebook, without the rest of `course grade`."""

    def run(notebook, assignment, files=None, patient=True):
        parsed = parse_notebook(json.dumps(notebook).encode())
        return mark_notebook(parsed, assignment, files or {}, launcher, patient)

    return run
