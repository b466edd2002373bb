import json
import shutil

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.intake.making import NOTEBOOK, PDF, fresh, snapshot, zipped

PARTS = [
    *["ann", "Ann", "..", ".git", "02_gradient", "timestamp.txt", "x.zip", "\x1b*", " ", NOTEBOOK],
    *["a_1_11_x.ipynb", "_LATE_2_12_.", "B_7_assignsubmission_file_", "_8_assignsubmission_file"],
    *["L_u_attempt_2027-02-05-11-49-03.txt", "L_.._attempt_2027-99-05-11-49-03_x"],
    *["5-9 - C - Feb 5, 2027 115 PM", "6-9 - ? - Feb 30, 0000 9999 - x"],
]
ANSWER = json.dumps(fresh("def gradient(X, P, Y): ...")).encode()
NAMES = st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("/".join)
CONTENTS = st.sampled_from([ANSWER, PDF, b"", zipped({"x": ANSWER})])


@settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.dictionaries(NAMES, CONTENTS, max_size=5))
def test_every_file_is_accounted_for_and_a_second_run_changes_nothing(desk, files):
    for name in ("submitted", "intake"):
        shutil.rmtree(desk.folder.root / name, ignore_errors=True)
    files |= {"zoe.ipynb": ANSWER}
    found = desk.take(files)
    for name in files:
        assert any(listed.startswith(name) for listed in desk.reports)
    assert set(desk.contents().values()) <= {ANSWER, None}
    assert all(bool(submission.path) != bool(submission.problem) for submission in found.values())
    before = snapshot(desk.folder.root)
    assert desk.take_path(desk.scratch / f"download{desk.count}.zip") == found
    assert snapshot(desk.folder.root) == before
