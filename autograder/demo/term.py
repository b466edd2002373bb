"""Two lessons of a term with the synthetic class, by the commands that an instructor would type."""

from contextlib import chdir
from pathlib import Path

import click

from autograder.demo.answers import CONFUSION, GRADIENT
from autograder.demo.assistants import fill_in
from autograder.demo.canvas_files import write_download, write_gradebook
from autograder.errors import CourseError

SKIPPED = {"ana": 0, "bo": 3}  # by assistant: the answers left for you to try Formgrader on


def show_term(course: click.Command, directory: Path, grading_options: list[str]) -> None:
    if directory.exists() and any(directory.iterdir()):
        raise CourseError(f"{directory} isn't empty. Name a new folder for the demo.")
    directory.mkdir(parents=True, exist_ok=True)

    def run(why: str, command: str, *options: str) -> None:
        words = [*command.split(), *options]
        click.secho(f"\n# {why}\n$ course {' '.join(words)}", bold=True)
        course.main(words, standalone_mode=False)

    with chdir(directory):
        run("Make a class with two lessons.", "init my-class --lesson 02 --lesson 05")
        run("Hand them out.", "handout handout.zip")
        for lesson in GRADIENT, CONFUSION:
            write_download(archive := Path(f"submissions-{lesson[:2]}.zip"), lesson)
            run("Grade a synthetic download from Canvas.", f"grade {archive}", *grading_options)
        assistants = ",".join(SKIPPED)
        run("Share out the written answers.", f"sheets --lesson 05 --markers {assistants}")
        for assistant, skipped in SKIPPED.items():
            fill_in(Path("marking-sheets", f"{CONFUSION}-{assistant}.xlsx"), skipped)
        run("Take the sheets back. They now hold synthetic marks.", "marks marking-sheets")
        write_gradebook(Path("canvas.csv"))
        run("Fill in the term's grades for Canvas.", "export canvas.csv -o upload.csv")
        run("Pack the feedback for Canvas.", "return --lesson 05 -o feedback.zip")
    folder = directory / "my-class"
    click.echo(
        f"\nOpen {folder / 'report.html'} in a browser.\n"
        f"To mark the last {sum(SKIPPED.values())} answers: course mark --class-dir {folder}"
    )
