"""`--no-sandbox`, which is the only way to grade on some systems."""

import os
from contextlib import closing

import pytest

from autograder.grading.limits import Limits
from autograder.grading.run.launchers import Unconfined
from autograder.grading.run.process import StartFailed, Stopped


def test_a_python_that_cannot_start_says_why(tmp_path, monkeypatch):
    (tmp_path / "psutil.py").write_text("raise ImportError('a library is damaged')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "a script's folder")
    with pytest.raises(StartFailed, match="a library is damaged"):
        Unconfined().start(Limits())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_crash_that_leaves_a_child_behind_is_not_called_slow():
    source = "import os, time\nif not os.fork():\n    time.sleep(60)\nos._exit(0)"
    with (
        closing(Unconfined().start(Limits())) as process,
        pytest.raises(Stopped, match="exit or crash"),
    ):
        process.ask("run", Limits(20), source=source, on_error="stop", skip=[], drawing="all")
