"""Each step of a week with a synthetic class: python -m benchmarks.term [STUDENTS ...]"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.demo.answers import CONFUSION
from autograder.demo.assistants import fill_in
from benchmarks.classes import timed, write_class


def main(scratch: Path, size: int) -> None:
    def row(command: str, remark: str = "") -> None:
        seconds, memory = timed(["course", *command.split()], cwd=scratch)
        print(f"| `course {command}`{remark} | {size} | {seconds:.1f} | {memory:.0f} |", flush=True)

    _write_canvas_files(scratch, size)
    timed(["course", "init", "my-class"], cwd=scratch)
    row("grade download.zip")
    row("grade", ", with nothing changed")
    row("sheets --lesson 05 --markers ana,bo")
    for sheet in (scratch / "marking-sheets").iterdir():
        fill_in(sheet)
    row("marks marking-sheets")
    due = f"nbgrader db assignment add {CONFUSION} --duedate 2027-02-05"
    timed(due.split(), cwd=scratch / "my-class")
    row("export roster.csv -o upload.csv")
    row("return --lesson 05 -o feedback.zip")
    row("extend n1000al_1000 --lesson 05 --days 2")
    row("times times.csv --lesson 05", ", with a time for everyone")
    row("init next-term --from my-class")


def _write_canvas_files(scratch: Path, size: int) -> None:
    write_class(scratch / "inbox", CONFUSION, size, seed=size)
    lines = ["Student,ID,SIS Login ID,Section,Lab 5 (1)", "    Points Possible,,,,10"]
    times = ["Student,Time"]
    with ZipFile(scratch / "download.zip", "w", ZIP_DEFLATED, compresslevel=1) as download:
        for number, path in enumerate(sorted(scratch.glob("inbox/*/*/*.ipynb")), start=1000):
            download.write(path, f"n{number}al_{number}_9{number}_lab.ipynb")
            lines.append(f'"N{number}, Al",{number},s{number},A,')
            times.append(f"Al N{number},2027-02-06 09:30")
    for name, table in ("roster.csv", lines), ("times.csv", times):
        (scratch / name).write_text("\n".join(table) + "\n", encoding="utf-8")
    shutil.rmtree(scratch / "inbox")


if __name__ == "__main__":
    print("| Command | Students | Seconds | Peak MB |\n|---|---|---|---|")
    for students in map(int, sys.argv[1:] or ["120", "2000"]):
        with TemporaryDirectory() as place:
            main(Path(place), students)
