"""Synthetic downloads. The names in them are invented."""

import io
import json
import zipfile
from functools import cache

from autograder.class_folder import ClassFolder
from autograder.grading.intake.download import take_in
from autograder.grading.intake.intake_records import class_origins
from autograder.grading.intake.submitted import find_submissions
from autograder.lms.model import Origin
from tests.grading.making import new_cell, save, solved, untouched

ONE_HOT, GRADIENT, TRAINING = "01_one_hot", "02_gradient", "03_training_loop"
NOTEBOOK = f"{GRADIENT}.ipynb"
PDF = b"%PDF-1.7\n\xe2\xe3\xcf\xd3"


@cache
def work(mark="", lesson=GRADIENT):
    """A solved notebook, made distinct by a comment."""
    notebook = solved(lesson)
    notebook["cells"].append(new_cell(f"# {mark}"))
    return json.dumps(notebook).encode()


@cache
def blank(lesson=GRADIENT):
    return json.dumps(untouched(lesson)).encode()


def fresh(*sources, prose=""):
    cells = [new_cell(prose, "markdown"), *map(new_cell, sources)]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def lay_out(root, files):
    for name, content in files.items():
        save(content, root / name)
    return root


def snapshot(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def handed_out(root, lessons):
    """A class folder. Intake needs no gradebook, only the lessons as students got them."""
    folder = ClassFolder(root)
    for lesson in lessons:
        for path in folder.source(lesson), folder.release(lesson):
            save(blank(lesson), path)
    return folder


class Desk:
    """A class folder, and somewhere to put its downloads."""

    def __init__(self, folder, scratch):
        self.folder, self.scratch, self.count = folder, scratch, 0

    def take(self, files, as_zip=True):
        self.count += 1
        place = self.scratch / f"download{self.count}"
        source = save(zipped(files), place.with_suffix(".zip")) if as_zip else lay_out(place, files)
        return self.take_path(source)

    def take_path(self, source):
        reports = take_in([source], self.folder).reports
        self.reports = {report.name: report for report in reports}
        self.flagged = {report.name for report in reports if report.needs_attention}
        return self.found()

    def found(self, lesson=GRADIENT):
        return {s.student.id: s for s in find_submissions(self.folder, lesson=lesson)}

    def origins(self, lesson=GRADIENT):
        known = class_origins(self.folder)
        return {id: known.get(id, {}).get(lesson, Origin()) for id in self.found(lesson)}

    def contents(self, lesson=GRADIENT):
        return {id: s.path and s.path.read_bytes() for id, s in self.found(lesson).items()}

    def beside(self, student, lesson=GRADIENT):
        """The other files in the folder of a student's notebook."""
        path = self.found(lesson)[student].path
        files = snapshot(path.parent)
        return {name.as_posix(): files[name] for name in files if name.name != path.name}
