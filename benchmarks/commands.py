"""The commands that need no class, and grading's special cases: python -m benchmarks.commands"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.class_folder import ClassFolder
from autograder.demo.notebooks import answered
from autograder.grading.gradebook.records import read_records
from benchmarks.classes import timed, write_class

LESSON = "02_gradient"
LOOP = "def gradient(X, P, Y):\n    while True:\n        pass\n"
UNPROVABLE_LOOP = LOOP.replace("True", "len(X)")  # only the full time limit ends this one
SLOW = """\
import time
def gradient(X, P, Y):
    while time.process_time() < 6:
        pass
    return X.T @ (P - Y) / len(X)
"""


def main(scratch: Path) -> None:
    def row(what: str, *command: str, cwd: Path = scratch) -> None:
        seconds, memory = timed(list(command), cwd=cwd)
        print(f"| {what} | {seconds:.2f} | {f'{memory:.0f}' if memory else ''} |", flush=True)

    def grade(what: str, name: str) -> None:
        if not (scratch / name).exists():
            shutil.copytree(scratch / "fresh", scratch / name)
        row(f"`course grade`, {what}", "course", "grade", f"inbox-{name}", "--class-dir", name)

    print("| Command | Seconds | Peak MB, all processes |\n|---|---|---|")
    row("`course --help`", "course", "--help")
    row("`course start --no-lab`", "course", "start", "--no-lab")
    row("`course progress`, twelve lessons", "course", "progress")
    row("`course solution`", "course", "solution", "2")
    row("`course update`", "course", "update")
    row("`course build --check`", "course", "build", "--check")
    row("`course handout`", "course", "handout", "handout.zip")
    row("`course handout --standalone`", "course", "handout", "handout.zip", "--standalone")
    row("`course init`", "course", "init", "fresh")
    row("`course verify`, one lesson", "course", "verify", "--lesson", "2", cwd=scratch / "fresh")
    row("`course demo`", "course", "demo")
    for size in 1, 200:
        write_class(scratch / f"inbox-{size}", LESSON, size, seed=size)
        grade(f"{size} new", str(size))
    row("`course grade`, 1 new, making the class folder too", "course", "grade", "inbox-1")

    stock = shutil.copytree(scratch / "fresh", scratch / "stock")
    (stock / "nbgrader_config.py").unlink()
    shutil.copytree(scratch / "inbox-1", stock / "submitted", dirs_exist_ok=True)
    row("stock `nbgrader autograde`, 1 new", "nbgrader", "autograde", LESSON, cwd=stock)
    row("stock `nbgrader generate_feedback`, 1", "nbgrader", "generate_feedback", LESSON, cwd=stock)
    ours = shutil.copytree(scratch / "fresh", scratch / "through-nbgrader")
    shutil.copytree(scratch / "inbox-200", ours / "submitted", dirs_exist_ok=True)
    row("`nbgrader autograde` in a class folder, 200", "nbgrader", "autograde", LESSON, cwd=ours)

    for name, source in (
        ("an endless answer", LOOP),
        ("one that can't be proved endless", UNPROVABLE_LOOP),
        ("one that a cell calls", f"{LOOP}gradient(1, 2, 3)"),
    ):
        (scratch / f"inbox-{name}" / "ada").mkdir(parents=True)
        notebook = json.dumps(answered(LESSON, {"gradient": source}))
        (scratch / f"inbox-{name}" / "ada" / "a.ipynb").write_text(notebook, encoding="utf-8")
        grade(f"1 new, with {name}", name)

    _slow_answer_on_busy_cores(scratch)


def _slow_answer_on_busy_cores(scratch: Path) -> None:
    root = shutil.copytree(scratch / "fresh", scratch / "slow")
    path = root / "submitted" / "ada" / "a.ipynb"
    path.parent.mkdir()
    path.write_text(json.dumps(answered(LESSON, {"gradient": SLOW})), encoding="utf-8")
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        seconds = timed(["course", "grade", "--class-dir", "slow"], cwd=scratch)[0]
    finally:
        for process in busy:
            process.kill()
    (record,) = read_records(ClassFolder(root))
    marks = f"{record.auto_score:g}/{record.auto_max:g}"
    print(f"| `course grade`, a 6 s call beside four busy processes: {marks} | {seconds:.2f} | |")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
