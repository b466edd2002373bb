"""The limits that the forkserver keeps from outside, and its refusal to run without confinement."""

import os
import time

import psutil
import pytest

from tests.grading.making import add, grade, hand_in, lost, run, solved

pytestmark = pytest.mark.confined

LESSON = "02_gradient"
BIG = "f = open(f'f{i}', 'w+b', 0); f.write(bytes(2**25))"
MAPPED = "libc.mmap(None, ctypes.c_size_t(4096), 1, 2, f.fileno(), ctypes.c_long(0))"
GREEDY = {
    "disk": (f"for i in range(6): {BIG}", "128 MB"),
    "deleted": (f"for i in range(6): {BIG}; os.remove(f.name); kept.append(f)", "128 MB"),
    "mapped": (f"for i in range(6): {BIG}; os.remove(f.name); {MAPPED}; f.close()", "128 MB"),
    "files": ("for i in range(5000): open(f'f{i}', 'w').close()", "4096 files"),
    "threads": (
        "threading.stack_size(2**16)\n"
        "for i in range(400): threading.Thread(target=time.sleep, args=[9]).start()",
        "256 threads",
    ),
}
NESTED = "import os\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')\nos.mkdir('e', 0)"


def test_greedy_code_is_stopped_named_and_cleared_up(classroom, tmp_path):
    start = "import ctypes, os, threading, time\nlibc, kept = ctypes.CDLL(None), []"
    for student, (code, _) in GREEDY.items():
        hand_in(classroom, student, LESSON, add(solved(LESSON), f"{start}\n{code}\ntime.sleep(5)"))
    hand_in(classroom, "nested", LESSON, add(solved(LESSON), NESTED))
    graded = grade(classroom, env=os.environ | {"TMPDIR": str(tmp_path)})
    for student, (_, cause) in GREEDY.items():
        assert cause in graded[student]["note"]
        assert lost(classroom, student) == {}
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("missing", "escape"),
    [("landlock.restrict", "read another file"), ("seccomp.install", "signal another process")],
)
def test_grading_is_refused_when_the_canary_gets_out(classroom, tmp_path, missing, escape):
    (tmp_path / "sitecustomize.py").write_text(
        "from autograder.grading.run.sandbox import landlock, seccomp\n"
        f"{missing} = lambda *_, **__: None"
    )
    hand_in(classroom, "ada", LESSON, solved(LESSON))
    settings = os.environ | {"PYTHONPATH": str(tmp_path)}
    said = run("course", "grade", "--class-dir", classroom, succeeds=False, env=settings)
    assert f"confined code could {escape}" in said
    assert said.index("Docker") < said.index("WSL2") < said.index("--no-sandbox")
    assert not (classroom / "autograded").exists()


def test_grading_is_refused_when_a_library_cannot_be_read(classroom, tmp_path):
    """As on a disk where Landlock's rules don't hold."""
    (tmp_path / "sitecustomize.py").write_text(
        "from autograder.grading.run.sandbox import landlock\n"
        "allow = landlock._allow\n"
        "landlock._allow = lambda *rule: rule[1].name == 'lib' or allow(*rule)"
    )
    hand_in(classroom, "ada", LESSON, solved(LESSON))
    settings = os.environ | {"PYTHONPATH": str(tmp_path)}
    said = run("course", "grade", "--class-dir", classroom, succeeds=False, env=settings)
    assert "confined code can't read" in said
    assert not (classroom / "autograded").exists()


@pytest.mark.parametrize("victim", ["grader", "forkserver"])
def test_students_code_dies_with_what_started_it(classroom, tmp_path, victim):
    sleeper = "import time; open('awake', 'w').close(); time.sleep(50)"
    hand_in(classroom, "ada", LESSON, add(solved(LESSON), sleeper, before="gradient"))
    command = ["course", "grade", "--class-dir", classroom]
    with psutil.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        while not list(tmp_path.glob("*/awake")):
            assert grader.poll() is None
            time.sleep(0.05)
        (forkserver,) = (p for p in grader.children() if "forkserver" in str(p.cmdline()))
        students = forkserver.children()
        (grader if victim == "grader" else forkserver).kill()
        _, alive = psutil.wait_procs(students, timeout=20)
        assert grader.wait() != 0
    assert students and [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
