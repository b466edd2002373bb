"""`course grade` beside stock nbgrader on the same notebooks: python -m benchmarks.grading

Name lessons, or give the paths of plain nbgrader assignments: source notebooks, or their folders.
Stock nbgrader runs those with your own rights, so read them first.
"""

import shutil
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from nbgrader.api import Gradebook

from autograder.lessons import find_lesson, lesson_names
from benchmarks.classes import timed, write_class
from benchmarks.plain import add_assignment, make_classes, write_plain_class

AT_ITS_BEST = ["--Execute.shutdown_kernel=immediate"]
PLAIN = "assignment"


@click.command()
@click.argument("lessons", nargs=-1)
@click.option("--size", default=200, help="Notebooks for `course grade`.")
@click.option("--sample", default=8, help="How many of them stock nbgrader grades.")
@click.option("--seed", default=0)
@click.option("--tuned", is_flag=True, help="Give stock two processes and its quickest settings.")
def main(lessons: tuple[str, ...], size: int, sample: int, seed: int, tuned: bool) -> None:
    print("| Lesson | Ours, all (s) | Stock, each (s) | Ratio | Scores |")
    print("|---|---|---|---|---|")
    ratios = []
    for name in [name for given in lessons or lesson_names() for name in _notebooks(given)]:
        with TemporaryDirectory() as scratch:
            lesson = _prepare(Path(scratch), name, size, seed)
            ours, stock, equal = _compare(Path(scratch), lesson, sample, tuned)
        ratios.append(stock * size / ours)
        figures = f"{ours:.1f}", f"{stock:.2f}", f"{ratios[-1]:.0f}×"
        row = " | ".join([Path(name).stem, *figures, "equal" if equal else "DIFFERENT"])
        print(f"| {row} |", flush=True)
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.0f}×")


def _notebooks(given: str) -> list[str]:
    return sorted(map(str, Path(given).glob("*.ipynb"))) if Path(given).is_dir() else [given]


def _prepare(scratch: Path, name: str, size: int, seed: int) -> str:
    """Make a class folder in fresh/ and its work in inbox/. Return the lesson."""
    if Path(name).is_file():
        add_assignment(scratch / "plain", Path(name), PLAIN)
        make_classes(scratch / "plain", scratch / "fresh")
        write_plain_class(scratch / "inbox", scratch / "plain", PLAIN, size, seed)
        return PLAIN
    write_class(scratch / "inbox", lesson := find_lesson(name, lesson_names()), size, seed)
    timed(["course", "init", "fresh", "--lesson", lesson], cwd=scratch)
    return lesson


def _compare(scratch: Path, lesson: str, sample: int, tuned: bool) -> tuple[float, float, bool]:
    """Our seconds for all, stock's for each, and whether the sample's scores are equal."""
    shutil.copytree(scratch / "fresh", scratch / "ours")
    ours = timed(["course", "grade", "inbox", "--class-dir", "ours"], cwd=scratch)[0]
    students = sorted(path.name for path in (scratch / "inbox").iterdir())[:sample]
    shares = [students[::2], students[1::2]] if tuned else [students]
    stock = _stock(scratch, lesson, shares, AT_ITS_BEST if tuned else [])
    equal = all(
        _scores(scratch / "ours", lesson, share) == _scores(scratch / f"stock{n}", lesson, share)
        for n, share in enumerate(shares)
    )
    return ours, stock, equal


def _stock(scratch: Path, lesson: str, shares: list[list[str]], options: list[str]) -> float:
    """Seconds a notebook, with a process for each share, and without nbgrader's start-up time."""
    roots = [scratch / f"stock{number}" for number in range(len(shares))]
    for root, students in zip(roots, shares, strict=True):
        shutil.copytree(scratch / "fresh", root, ignore=shutil.ignore_patterns("*_config.py"))
        for student in students:
            shutil.copytree(scratch / "inbox" / student, root / "submitted" / student)
    # Side by side, kernels that each take every core would only get in each other's way.
    nbgrader = ["env", "OMP_NUM_THREADS=1", "nbgrader"] if len(shares) > 1 else ["nbgrader"]
    seconds = 0.0
    for step in ["autograde", *options], ["generate_feedback"]:
        commands = [[*nbgrader, *step, lesson, f"--CourseDirectory.root={r}"] for r in roots]
        # The second run skips every notebook, so it is all start-up. A real class spreads that.
        seconds += timed(*commands, cwd=scratch)[0] - timed(*commands, cwd=scratch)[0]
    return seconds / sum(map(len, shares))


def _scores(root: Path, lesson: str, students: list[str]) -> dict[tuple[str, str], float | None]:
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        return {
            (student, grade.name): grade.auto_score
            for student in students
            for grade in gradebook.find_submission_notebook(lesson, lesson, student).grades
        }


if __name__ == "__main__":
    main()
