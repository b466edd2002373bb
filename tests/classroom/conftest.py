import shutil

import pytest

from tests.classroom.making import Instructor, started_class


@pytest.fixture
def instructor(tmp_path, tmp_path_factory, launcher):
    """With a class of one small lesson, `sums`."""
    original = started_class(tmp_path_factory.getbasetemp())
    return Instructor(shutil.copytree(original, tmp_path / "class"), launcher)
