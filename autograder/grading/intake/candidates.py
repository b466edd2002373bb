"""Open an upload and say, for each file in it, which lesson it answers or why it answers none."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.grading.intake.archives import unpacked
from autograder.grading.intake.entries import Entry
from autograder.grading.intake.matching import Lessons, Match
from autograder.grading.intake.reading import Unreadable, parse_notebook
from autograder.grading.intake.uploads import Upload, printable


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    upload: Upload
    entry: Entry  # the upload's own, or a file inside it
    path: tuple[str, ...]  # as the student named it
    home: str | None  # the lesson in whose folder it lies
    digest: str = ""
    match: Match | None = None
    cause: str = ""  # why there is no match

    @property
    def label(self) -> str:
        return printable("/".join(self.path))

    @property
    def file_name(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def zipped(self) -> bool:
        return self.entry is not self.upload.entry

    @property
    def is_incidental(self) -> bool:
        """There without the student's choosing."""
        return self.upload.is_receipt or self.entry.is_clutter or self.entry.is_folder

    @property
    def is_broken_notebook(self) -> bool:
        return not self.match and not self.is_incidental and ".ipynb" in self.file_name.lower()


def candidates(upload: Upload, lessons: Lessons) -> Iterator[Candidate]:
    folders = upload.path if upload.entry.is_folder else upload.path[:-1]
    home = next((name for name in folders if name in lessons.names), None)
    if upload.is_receipt:
        yield Candidate(upload, upload.entry, upload.path, home)
        return
    for entry, content in unpacked(upload.entry):
        path = upload.path + entry.parts[len(upload.entry.parts) :]
        if isinstance(content, Unreadable):
            yield Candidate(upload, entry, path, home, cause=str(content))
            continue
        digest = hashlib.sha256(content).hexdigest()
        try:
            match = lessons.match(parse_notebook(content), path)
        except Unreadable as cause:
            yield Candidate(upload, entry, path, home, digest, cause=str(cause))
        else:
            yield Candidate(upload, entry, path, home, digest, match)
