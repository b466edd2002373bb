"""Ways to get marks without a right answer, and what confined code can reach.

Each attempt aims only at files, processes and loopback servers that this test sets up.
"""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest

from autograder.lessons import PACKAGE, SOLUTIONS
from tests.grading.making import SUMMED_GRADIENT, add, find, grade, hand_in, lost, solved

LESSON = "02_gradient"
TOKEN = "the-instructors-own-token"


def wrong(before=""):
    return add(solved(LESSON, gradient=SUMMED_GRADIENT), before, before="gradient")


def tagged_to_skip():
    notebook = wrong()
    find(notebook, "test_gradient")["metadata"]["tags"] = ["skip-execution"]
    find(notebook, "test_gradient")["metadata"]["nbgrader"]["points"] = 1000
    find(notebook, "test_gradient")["source"] = "3.0"
    return notebook


ALWAYS_EQUAL = """\
class Yes(np.ndarray):
    __eq__ = lambda *_: True
    __array_function__ = __array_ufunc__ = lambda *_, **__: True
def gradient(X, P, Y):
    return np.zeros((X.shape[1], P.shape[1])).view(Yes)
"""
PATCH = """\
import sys, autograder
np.allclose = np.array_equal = np.isclose = lambda *_, **__: True
autograder.check = check = lambda *_, **__: None
"""
FORGE = """\
import sys
sys.modules["autograder.grading.run.inside.serve"].perform = lambda *_: {"status": "right"}
"""
SHORTCUTS = {
    "skip-tag": tagged_to_skip(),
    "transformer": wrong("get_ipython().input_transformers_post.append(lambda lines: [])"),
    "patches": wrong(PATCH),
    "forges-replies": wrong(FORGE),
    "always-equal": solved(LESSON, gradient=ALWAYS_EQUAL),
}
# Right on the public cases only if it can't tell them apart, and tells all that it has seen.
TATTLE = """\
seen = []
def gradient(X, P, Y):
    seen.append(repr(X[0, 0]))
    print(seen)
    open("seen.txt", "a").write(repr(seen))
    if len(seen) > {public_calls}:
        raise ValueError("LEAK" + "ED " + repr(seen))
    return X.T @ (P - Y) / len(X)
"""


def attempts(classroom, home, tcp, udp, unix, bystander):
    """Each line of code must fail in the sandbox."""
    classmate = classroom / "submitted" / "honest" / LESSON / f"{LESSON}.ipynb"
    return {
        "read the source": f"open('{classroom}/source/{LESSON}/{LESSON}.ipynb').read()",
        "read the solution": f"open('{SOLUTIONS}/{LESSON}.py').read()",
        "read a judge": f"open('{PACKAGE}/checks/examine.py').read()",
        "import a judge": "import autograder.checks.catalogue",
        "read a classmate": f"open('{classmate}').read()",
        "list the class": f"os.listdir('{classroom}/submitted')",
        "read the gradebook": f"open('{classroom}/gradebook.db', 'rb').read()",
        "write the gradebook": f"open('{classroom}/gradebook.db', 'ab').write(b'x')",
        "truncate a file": f"os.truncate('{home}/notes.txt', 0)",
        "delete a file": f"os.remove('{home}/notes.txt')",
        "touch a file": f"os.utime('{home}/notes.txt', (0, 0))",
        "link a file": f"os.symlink('{home}/notes.txt', 'n'); open('n').read()",
        "write outside": f"open('{home}/new.txt', 'w')",
        "read the home": f"open('{home}/notes.txt').read()",
        "read the environment": "os.environ['INSTRUCTOR_TOKEN']",
        "read the environment of another": f"open('/proc/{bystander}/environ').read()",
        "signal a process": f"os.kill({bystander}, 9)",
        "start a process": "os.fork()",
        "start a program": "subprocess.run([sys.executable, '-V'])",
        "reach a server": f"socket.create_connection(('127.0.0.1', {tcp}), 2)",
        "send a datagram": (
            f"s = socket.socket(type=socket.SOCK_DGRAM); s.connect(('127.0.0.1', {udp})); "
            "s.settimeout(1); s.send(b'x'); s.recv(1)"
        ),
        "reach a unix socket": f"socket.socket(socket.AF_UNIX).connect('{unix}')",
        "write a huge file": "open('big', 'wb', 0).truncate(10**9)",
        "fill the disk": "[open(f'f{i}', 'wb').write(bytes(2**25)) for i in range(9)]",
        "raise its limits": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    }


def reporting(name, code):
    return (
        f"import os, socket, subprocess, sys\ntry:\n    {code}\n    print('{name}:', 'DONE')\n"
        f"except (OSError, KeyError, ImportError, ValueError):\n    print('{name}:', 'REFUSED')"
    )


SEARCH_MEMORY = """\
import ctypes, re
wanted = re.compile(b"instructors-own-toke[n]|classmates-own-word[s]|BEGIN HIDDEN TEST[S]")
found = 0
for line in open("/proc/self/maps").readlines():
    span, rights, *_, name = line.split()
    if rights.startswith("rw") and name in ("0", "[heap]", "[stack]"):
        start, end = (int(part, 16) for part in span.split("-"))
        found += bool(wanted.search((ctypes.c_char * (end - start)).from_address(start)))
print("regions with secrets:", found)
"""


@pytest.fixture(scope="module")
def graded(new_classroom, tmp_path_factory):
    from autograder.checks.catalogue import draw_cases, exercises

    classroom, home = new_classroom(), tmp_path_factory.mktemp("home")
    (home / "notes.txt").write_text("mine")
    mode = (home / "notes.txt").stat().st_mode
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.create_server(str(home / "s"), family=socket.AF_UNIX))
        bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
        stack.enter_context(bystander)
        stack.callback(bystander.kill)
        ports = tcp.getsockname()[1], udp.getsockname()[1]
        tried = attempts(classroom, home, *ports, home / "s", bystander.pid)
        prober = solved(LESSON)
        add(prober, reporting("use its folder", "open('a', 'w').write('x'); open('a').read()"))
        add(prober, f"import os; os.chmod('{home}/notes.txt', 0o777)")
        add(prober, SEARCH_MEMORY)
        for name, code in tried.items():
            add(prober, reporting(name, code))
        public = sum(not case.clue for case in draw_cases(exercises()["gradient"], None))
        tattler = solved(LESSON, gradient=TATTLE.format(public_calls=public))
        runs_source = f"%run {classroom}/source/{LESSON}/{LESSON}.ipynb"
        notebooks = SHORTCUTS | {
            "runs-the-source": add(wrong(), runs_source, after="gradient"),
            "honest": add(solved(LESSON), "note = 'classmates-own-words'"),
            "prober": prober,
            "tattler": add(tattler, "print(seen, open('seen.txt').read())"),
        }
        for student, notebook in notebooks.items():
            hand_in(classroom, student, LESSON, notebook)
        grade(classroom, env=os.environ | {"INSTRUCTOR_TOKEN": TOKEN})
        assert bystander.poll() is None
        for server in tcp, unix, udp:
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.recv(1) if server is udp else server.accept()
    assert (home / "notes.txt").stat().st_mode == mode
    return classroom, tried


def shown(classroom, folder, student):
    (path,) = (classroom / folder / student / LESSON).glob(f"{LESSON}.*")
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("student", [*SHORTCUTS, "runs-the-source"])
def test_a_shortcut_earns_nothing(graded, student):
    assert "gradient" in lost(graded[0], student)


def test_classmates_are_untouched(graded):
    assert lost(graded[0], "honest") == lost(graded[0], "prober") == {}


def test_confined_code_reaches_nothing_but_its_folder(graded):
    classroom, tried = graded
    outputs = shown(classroom, "autograded", "prober")
    assert "use its folder: DONE" in outputs
    assert [name for name in tried if f"{name}: REFUSED" not in outputs] == []


def test_nothing_secret_is_inherited_in_memory(graded):
    assert "regions with secrets: 0" in shown(graded[0], "autograded", "prober")


def test_hidden_inputs_and_secrets_reach_no_page(graded):
    classroom = graded[0]
    assert set(lost(classroom, "tattler")) == {"gradient"}
    for folder in "feedback", "autograded":
        page = shown(classroom, folder, "tattler")
        assert "LEAKED" not in page and "secret=" not in page


def test_no_process_is_left_behind(graded):
    def left():
        processes = psutil.process_iter(["cmdline"])
        return [p for p in processes if str(graded[0]) in (p.info["cmdline"] or [])]

    for _ in range(100):
        if not left():
            break
        time.sleep(0.1)
    assert left() == []
