"""What the forkserver loads ahead of the runs, so that no child loads it for itself."""

import pytest

from autograder.class_folder import ClassFolder
from autograder.grading.repair.imports import needed_by_class
from autograder.lessons import lesson_names
from tests.grading.making import add, assignment_of, new_cell, save, solved


@pytest.mark.confined
@pytest.mark.parametrize("lesson", lesson_names())
def test_a_model_answer_and_its_checks_load_no_further_module(mark, lesson):
    notebook = add(solved(lesson), "print('Loaded:', *sorted(set(sys.modules) - at_first))")
    notebook["cells"].insert(0, new_cell("import sys\nat_first = set(sys.modules)"))
    (printed,) = mark(notebook, assignment_of(lesson)).cells[-1]["outputs"]
    assert printed["text"] == "Loaded:\n"


def test_a_class_of_plain_assignments_first_loads_what_they_all_import(tmp_path):
    folder = ClassFolder(tmp_path)
    folder.config_file.write_text("# autograder.classroom.plugins", encoding="utf-8")
    sources = {"ps1": "import pandas, sympy", "ps2": "from pandas import Series\nimport nltk"}
    for name, source in sources.items():
        save({"cells": [new_cell(source)]}, folder.source(name))
    save(b"", folder.source("damaged"))
    assert needed_by_class(folder) == ("pandas",)
