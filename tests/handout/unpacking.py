"""Open, install and run handouts as a student would."""

import base64
import io
import json
import lzma
import os
import re
import sys
from contextlib import chdir
from zipfile import ZipFile

import nbformat

from autograder.authoring.build import execute
from autograder.lessons import SOLUTIONS, lesson_names
from tests.grading.making import run
from tests.study.commands import course


def install(project, target):
    """Return a way to run Python with this installation in front of the checkout's."""
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--upgrade"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, project)
    settings = {"cwd": target.parent, "env": os.environ | {"PYTHONPATH": str(target)}}
    return lambda *words, **options: run(sys.executable, "-c", *words, **settings, **options)


def contents(file):
    with ZipFile(file) as zipped:
        return {name.partition("/")[2]: zipped.read(name) for name in zipped.namelist()}


def squeezed(text):
    return re.sub(r"[\s#]", "", text)


def assert_no_answer_in(files):
    sources = "".join(path.read_text(encoding="utf-8") for path in SOLUTIONS.glob("*.py"))
    hidden = re.findall(r"### BEGIN [A-Z ]+\n(.*?)### END", sources, re.DOTALL)
    assert len(hidden) > 2 * len(lesson_names())
    for name, content in files.items():
        text = content.decode(errors="replace")
        if name.endswith(".ipynb"):
            text = "".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
        text = squeezed(text)
        assert [block for block in hidden if squeezed(block) in text] == [], name


def standalone(folder, *options):
    with chdir(folder):
        course("handout", "all.zip", "--standalone", *options)
    with ZipFile(folder / "all.zip") as zipped:
        return {name.removesuffix(".ipynb"): zipped.read(name) for name in zipped.namelist()}


def tools_cell(notebook):
    return next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")


def carried(content):
    (data,) = re.findall(r'tools\("(.*)"\)', tools_cell(json.loads(content))["source"])
    with ZipFile(io.BytesIO(lzma.decompress(base64.b64decode(data)))) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def outputs_of(notebook):
    cells = execute(nbformat.reads(json.dumps(notebook), as_version=4)).cells
    return json.dumps([cell.get("outputs", []) for cell in cells], ensure_ascii=False)
