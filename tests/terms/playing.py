"""Play a synthetic term through the commands, with its kinds of facts mixed at random."""

import json
import os
import re
import shutil
from collections import namedtuple
from datetime import UTC, timedelta
from functools import partial
from pathlib import Path

from tests.classroom.making import labelled
from tests.grading.making import find, gradebook, new_cell, save
from tests.terms import lms_files
from tests.terms.model import DOWNLOADED, DUE, ZONES, Party

# A file for `course grade`, which may go along with others if they need no other `lesson`.
Given = namedtuple("Given", "path lesson", defaults=[""])
TIME_FORMATS = "%Y-%m-%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d.%m.%Y %H:%M:%S"


def lesson_source(name):
    """6 and 4 points for code, and 2 for a written answer."""
    stub = f"### BEGIN SOLUTION\n{name} = 10\n### END SOLUTION"
    cells = [
        new_cell(f"# This is the {name} lesson of the term", "markdown") | {"id": "a"},
        labelled(stub, "answer", solution=True),
        labelled(f"assert {name} in (6, 10), 'the {name} six'", "six", points=6),
        labelled(f"assert {name} in (4, 10), 'the {name} four'", "four", points=4),
        labelled("Because.", "why", "markdown", points=2, solution=True),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


class Player:
    def __init__(self, term, instructor, chance):
        self.term, self.instructor, self.chance = term, instructor, chance
        self.place, self.log, self._last_rosters = instructor.root.parent, [], {}
        self._worksheets = []  # all that have been given

    def play(self, after_noise):
        """`after_noise` is called with grades.csv as it was before a step that adds nothing."""
        streams = [self._settings(), self._gradebooks()]
        for lesson in self.term.lessons:
            kinds = self._uploads, self._rosters, self._extensions, self._times, self._due_date
            streams += [kind(lesson) for kind in kinds]
        streams, waiting = [list(stream) for stream in streams], []
        while streams := [stream for stream in streams if stream]:
            step = self.chance.choices(streams, list(map(len, streams)))[0].pop(0)
            if isinstance(step, Given):
                if {given.lesson for given in [*waiting, step]} - {""} > {step.lesson} - {""}:
                    self._grade(waiting, after_noise)
                waiting.append(step)
                if self.chance.random() < 0.4:
                    self._grade(waiting, after_noise)
            else:
                self._grade(waiting, after_noise)
                self._step(step, after_noise)
        self._grade(waiting, after_noise)

    def run(self, *arguments, succeeds=True):
        self.log.append(" ".join(map(str, arguments)).replace(f"{self.place}/", ""))
        return self.instructor.run(*arguments, succeeds=succeeds)

    def export(self, lesson, roster=None):
        """Return the file to upload, which doesn't exist if there is no grade for it."""
        upload = self.place / "upload.csv"
        upload.unlink(missing_ok=True)
        roster = roster or self._file("roster.csv", self._roster(lesson))
        drafts = ["--drafts"] if lesson.drafts_count and self.term.lms == "moodle" else []
        self.run("export", roster, "--lesson", lesson.name, *drafts, "-o", upload, succeeds=None)
        return upload

    def id_of(self, lesson, file):
        paths = self.instructor.folder.submitted.glob(f"*/{lesson.name}/*.ipynb")
        (path,) = (p for p in paths if f"# signed {file.signature}." in p.read_text("utf-8"))
        return path.parent.parent.name

    def _grade(self, waiting, after_noise):
        if waiting:
            lessons = [f"--lesson={name}" for name in {given.lesson for given in waiting} if name]
            paths = [given.path for given in waiting]
            waiting.clear()
            self._step(partial(self.run, "grade", *paths, *lessons, succeeds=True), after_noise)

    def _step(self, step, after_noise):
        step()
        if self.chance.random() < 0.25 and (self.instructor.root / "grades.csv").exists():
            lesson = self.chance.choice(self.term.lessons)
            output = "--lesson", lesson.name, "-o", self.place / f"noise{len(self.log)}"
            noises = [
                partial(self.run, name, *output, succeeds=None) for name in ("return", "sheets")
            ]
            own = [*self.place.glob("upload.csv"), *filter(Path.is_file, self.place.glob("noise*"))]
            noises += [partial(self.run, "grade", *own)] * bool(own)
            noises += [partial(self.run, "grade", path) for path in self._worksheets]
            noises += [step] * 3 if isinstance(step, partial) else []
            roster = self._last_rosters.get(lesson.name if self.term.lms == "moodle" else "")
            noises += [partial(self.export, lesson, roster)] * 3 if not lesson.drafts_count else []
            noise, before = self.chance.choice(noises), self.grades()
            noise()
            if roster or noise.func != self.export:  # a first roster is no noise, but a fact
                after_noise(before)

    def grades(self):
        return (self.instructor.root / "grades.csv").read_text("utf-8")

    def _file(self, name, content):
        return save(content, self.place / f"given{len(list(self.place.iterdir()))}" / name)

    def _notebook(self, lesson, party, file):
        notebook = json.loads(self.instructor.folder.release(lesson.name).read_bytes())
        find(notebook, "answer")["source"] = (
            f"{lesson.name} = {file.score}  # signed {file.signature}."
        )
        if party.mark != 0:
            find(notebook, "why")["source"] = f"Reason {file.signature}."
        return json.dumps(notebook).encode()

    def _called(self, who):
        """Any of the ways in which an instructor may name them."""
        if isinstance(who, Party):
            return who.group or self._called(who.members[0])
        first, last = who.name.split()
        names = [] if self.term.has_namesake(who) else [who.name, f"{last}, {first}".upper()]
        address = [f"{who.login}@example.org"] if self.term.lms == "moodle" else []
        return self.chance.choice([*names, *address, who.login])

    def _settings(self):
        zone = ["--zone", self.term.zone] if self.term.zone_is_set else []
        if self.chance.random() < 0.15:
            yield partial(self.run, "due", "--penalty=50%", *(zone and ["--zone=Asia/Tokyo"]))
        yield partial(self.run, "due", "--penalty", self.term.penalty, *zone)

    def _due_date(self, lesson):
        yield partial(self.run, "due", f"{DUE} UTC", "--lesson", lesson.name)

    def _uploads(self, lesson):
        attempts = [0, -1] if any(party.attempts[1:] for party in lesson.parties) else [-1]
        # Two copied downloads can't be told from a second one that confirms the first.
        is_copied = not attempts[1:] and self.term.zone_is_set and self.chance.random() < 0.5
        for attempt in self.chance.sample(attempts, len(attempts)):
            content = lms_files.download(self.term, lesson, attempt, self._notebook)
            path, date = self._file("download.zip", content), DOWNLOADED.replace(tzinfo=UTC)
            if not is_copied:  # which renews a file's date
                os.utime(path, (date.timestamp() - attempt,) * 2)
            yield Given(path)
        for party in lesson.parties:
            if party.correction:
                yield from self._correction(lesson, party)
            if file := party.duplicate:
                content = self._notebook(lesson, party, file)
                yield Given(self._file(f"{file.sender.login}.ipynb", content))
            if party.deleted:
                yield lambda party=party: self._delete(lesson, party)
            if party.time_edit:
                yield lambda party=party: self._edit_time(lesson, party)
            if party.mark:
                yield lambda party=party: self._mark(lesson, party)

    def _correction(self, lesson, party):
        content, person = self._notebook(lesson, party, party.correction), party.members[0]
        if party.group or not self.term.lms or self.term.has_namesake(person):
            yield lambda: self.run(
                "grade", self._file(f"{self.id_of(lesson, party.attempts[-1])}.ipynb", content)
            )
        else:
            yield Given(self._file(f"{person.name} corrected.ipynb", content))

    def _delete(self, lesson, party):
        (file,) = {party.duplicate, party.correction or party.attempts[-1]} - set(party.files)
        shutil.rmtree(self.instructor.folder.submitted / self.id_of(lesson, file) / lesson.name)
        self.run("grade")

    def _edit_time(self, lesson, party):
        local, offset = lms_files.local(self.term, party.given_time), ZONES[self.term.zone]
        zones = f"UTC{offset:+}", f"GMT{offset:+03}00", f"{offset:+03}:00", self.term.zone
        time = local if self.term.zone_is_set else party.given_time
        if party.time_edit == "zone":
            time = f"{local} {self.chance.choice(zones)}"
        place = self.instructor.folder.submitted / self.id_of(lesson, party.files[0]) / lesson.name
        save(f"{time}".encode(), place / "timestamp.txt")
        self.run("grade")

    def _mark(self, lesson, party):
        student = self.id_of(lesson, party.files[0])
        with gradebook(self.instructor.root) as book:  # as Formgrader saves a score
            grade = book.find_grade("why", lesson.name, lesson.name, student)
            grade.manual_score, grade.needs_manual_grade = party.mark, False
            book.db.commit()
        self.run("grade")

    def _roster(self, lesson):
        is_moodle = self.term.lms == "moodle"
        return (
            lms_files.worksheet(self.term, lesson, -1)
            if is_moodle
            else lms_files.gradebook(self.term)
        )

    def _give_roster(self, content, lesson, key, needs_lesson=False):
        path = self._file("roster.csv", content)
        lesson_option = ["--lesson", lesson.name] if needs_lesson else []

        def give():
            self._last_rosters[key] = path
            self._worksheets += [path] if key and not needs_lesson else []
            if self.chance.random() < 0.5:
                self.export(lesson, path)
            else:
                self.run("grade", path, *lesson_option)

        return partial(give)

    def _gradebooks(self):
        if self.term.lms != "moodle":
            for is_wrong in [True, False] if self.chance.random() < 0.3 else [False]:
                content = lms_files.gradebook(self.term, is_wrong)
                yield self._give_roster(content, self.term.lessons[0], "")

    def _rosters(self, lesson):
        term, in_groups = self.term, bool(lesson.parties[0].group)
        moved = (
            self.chance.choice(term.people) if in_groups and self.chance.random() < 0.5 else None
        )
        if term.lms == "canvas" and in_groups:
            for wrong in [moved, None] if moved else [None]:
                yield Given(
                    self._file("groups.csv", lms_files.groups(term, lesson, wrong)), lesson.name
                )
        if term.lms == "moodle":
            sheets = [lms_files.worksheet(term, lesson, 0, moved)] * lesson.has_first_worksheet
            sheets.append(self._roster(lesson))
            if not moved and not any(party.in_moodle for party in lesson.parties):
                self.chance.shuffle(sheets)  # their own dates decide
            for content in sheets:
                yield self._give_roster(
                    content, lesson, lesson.name, in_groups and term.lessons[1:]
                )
            if lesson.drafts_count:
                yield partial(self.export, lesson)

    def _extensions(self, lesson):
        for who, days in lesson.extensions:
            arguments = self._called(who), "--lesson", lesson.name, "--days", days
            yield partial(self.run, "extend", *arguments, succeeds=None)

    def _times(self, lesson):
        parties = [party for party in lesson.parties if party.given_time and not party.time_edit]
        errors = [timedelta(days=1), timedelta()][self.chance.random() < 0.7 :] if parties else []
        for error in errors:
            form = self.chance.choice(TIME_FORMATS)
            times = [lms_files.local(self.term, party.given_time + error) for party in parties]
            rows = [
                (self._called(p), t.strftime(form)) for p, t in zip(parties, times, strict=True)
            ]
            content = lms_files.as_csv([("Student", "Time"), *rows])
            yield Given(self._file("times.csv", content), lesson.name)


def signatures(content):
    return {int(number) for number in re.findall(rb"signed (\d+)\.", content)}
