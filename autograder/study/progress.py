"""Show a learner how far they have got, and what to do next."""

from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.grading.feedback.exercises import ExerciseResult, by_exercise, points
from autograder.grading.model import NOT_GIVEN
from autograder.lessons import SOLUTIONS, lesson_names
from autograder.study.practice import mark_own_work

STYLES = {"right": "green", "waiting": "green", "partly": "yellow", "wrong": "red"}


def show_progress(folder: Path, originals: list[Path]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    advice, checked = [], []
    paths = {original.stem: folder / original.name for original in originals}
    marked = mark_own_work(folder, [path for path in originals if paths[path.stem].exists()])
    for lesson, path in paths.items():
        marks = marked.get(lesson, "the file is missing")
        if isinstance(marks, str):
            console.print(Text(lesson, "bold"), Text(f"can't be marked: {marks}", "red"))
            advice.append(
                f"`course fresh {lesson}` gives you a new {path.name}, and keeps any old one."
            )
            continue
        results = by_exercise(marks)
        console.print(_lesson_table(lesson, results))
        required = [result for result in results if not result.optional]
        checked += [result for result in required if not result.written]
        advice += [_advice(path, result) for result in required if result.faults]
    done = sum(result.outcome == "right" for result in checked)
    console.print(f"\n{done} of {len(checked)} exercises done, {_tally(checked)} points.")
    ending = f"Next: {advice[0]}" if advice else _well_done(list(paths))
    console.print(ending, soft_wrap=True)  # a check's message is laid out already


def _well_done(lessons: list[str]) -> str:
    # A handout holds no solutions, and may hold only the lessons given out so far.
    if SOLUTIONS.is_dir() and lessons == lesson_names():
        return "You have finished the course. Well done!"
    return f"You have finished {lessons[0] if len(lessons) == 1 else 'these lessons'}. Well done!"


def _lesson_table(lesson: str, results: list[ExerciseResult]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(lesson, min_width=30)
    table.add_column(_tally([r for r in results if not r.written]), justify="right", min_width=8)
    table.add_column()
    for result in results:
        tally = "optional" if result.optional else "" if result.written else _tally([result])
        state = Text(_state(result), STYLES.get(result.outcome, "dim"))
        table.add_row(f"  {result.name}", tally, state)
    return table


def _tally(results: list[ExerciseResult]) -> str:
    earned = sum(result.score or 0 for result in results)
    return f"{points(earned)}/{points(sum(result.max_score for result in results))}"


def _is_new(result: ExerciseResult) -> bool:
    return all(mark.mistake == NOT_GIVEN for mark in result.marks)


def _state(result: ExerciseResult) -> str:
    if _is_new(result):
        return "not in your copy yet"
    if result.written:
        return "not written yet" if result.faults else "written (only a person can mark it)"
    if result.outcome == "untouched":
        return "not attempted yet"
    if not result.faults:
        return "done"
    return f"to fix: {result.faults[0].label}" if result.faults[0].label else "to fix"


def _advice(path: Path, result: ExerciseResult) -> str:
    if _is_new(result):
        return f"run `course update`, which adds `{result.name}` to {path}."
    if result.written:
        return f"write your answer to the question in {path}."
    if result.outcome == "untouched":
        return f"write `{result.name}` in {path}, then save the notebook."
    return f"fix `{result.name}` in {path}.\n\n{result.faults[0].message}"
