"""Before Sphinx reads the sources, put the pages that come from the lessons in docs/lessons/."""

import shutil
from pathlib import Path

import nbformat
from reading_version import reading_version
from revision import glossary_page, revision_page
from sphinx.application import Sphinx

from autograder.authoring.build import check_lessons, lesson_sources
from autograder.handout.material import course_material
from autograder.handout.standalone import standalone_files


def write_pages(app: Sphinx) -> None:
    sources, folder = lesson_sources(), Path(app.srcdir, "lessons")
    check_lessons(sources)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "standalone").mkdir(parents=True)
    for name, content in standalone_files(course_material(())).items():
        (folder / "standalone" / name).write_bytes(content)
    for source in sources:
        nbformat.write(reading_version(source), folder / f"{source.stem}.ipynb")
    (folder / "revision.md").write_text(revision_page(sources), encoding="utf-8")
    (folder / "glossary.md").write_text(glossary_page(sources), encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.config.exclude_patterns.append("lessons/standalone")
    app.connect("builder-inited", write_pages)
    return {"parallel_read_safe": True}
