"""`--no-sandbox`, which is the only way to grade on some systems."""

import pytest

from autograder.grading.run.launchers import Unconfined
from autograder.grading.run.process import StartFailed


def test_a_python_that_cannot_start_says_why(tmp_path, monkeypatch):
    (tmp_path / "psutil.py").write_text("raise ImportError('a library is damaged')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "a script's folder")
    with pytest.raises(StartFailed, match="a library is damaged"):
        Unconfined().start()
