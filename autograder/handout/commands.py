"""`course handout`."""

from pathlib import Path
from zipfile import ZipFile, ZipInfo, is_zipfile

import click

from autograder.class_folder import ClassFolder
from autograder.classroom.options import usual_class_dir
from autograder.errors import CourseError
from autograder.files import write_whole


@click.command()
@click.argument("file", metavar="FILE.zip", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--lesson", "lessons", multiple=True, help="Such as 2. Repeat it for more lessons.")
@click.option("--standalone", is_flag=True, help="Notebooks that need no install, as for Colab.")
@click.option(
    "--class-dir",
    type=click.Path(path_type=Path),
    help="Hand out this class's notebooks, with your edits.  [default: as for grade, if it exists]",
)
def handout(file: Path, lessons: tuple[str, ...], standalone: bool, class_dir: Path | None) -> None:
    """Make a ZIP for students, with no solutions or hidden tests."""
    if file.suffix.lower() != ".zip":
        raise CourseError(f"The handout is a ZIP file, but {file} doesn't end in .zip.")
    if file.exists() and not _is_handout(file):
        raise CourseError(f"{file} exists and isn't a handout, so it is left. Choose another name.")
    from autograder.archive import zipped
    from autograder.handout.material import course_material
    from autograder.handout.project import project_files
    from autograder.handout.standalone import standalone_files

    if class_dir is None and ClassFolder(usual_class_dir()).config_file.exists():
        class_dir = usual_class_dir()
    if class_dir:
        from autograder.handout.from_class import class_material  # nbgrader is slow to load

        material = class_material(ClassFolder(class_dir.resolve()), lessons)
    else:
        material = course_material(lessons)
    files = standalone_files(material) if standalone else project_files(material)
    write_whole(file, zipped(files))
    count, origin = len(material.lessons), class_dir.resolve() if class_dir else "the course"
    click.echo(f"Wrote {file}, with {count} lesson{'s' * (count != 1)} from {origin}.")
    if standalone:
        click.echo("Unzip it. Each notebook runs by itself: in Colab, use File > Upload notebook.")
    else:
        click.echo("Its README tells students how to install it.")


def _is_handout(file: Path) -> bool:
    """Whether a file is one of our ZIPs, which hold a notebook and have no real dates."""
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        entries = archive.infolist()
    is_undated = all(entry.date_time == ZipInfo().date_time for entry in entries)
    return is_undated and any(entry.filename.endswith(".ipynb") for entry in entries)


COMMANDS = [handout]
