"""Played against models of the importers, an upload changes the intended grades and no more."""

import json
import random
import re
import zipfile
from copy import deepcopy
from datetime import datetime

import pytest

from tests.classroom.making import LESSON, RIGHT, WRONG, course, small_lesson
from tests.export.importers import CanvasCourse, MoodleAssignment, MoodleGrade, as_csv
from tests.grading.making import save

NAMES = "Abel Ada,Bose Ben,Cruz Cyd,Diaz Dot,Egan Eve,Ford Fay,Gray Gus,Hall Hal,Iyer Ivo"
PEOPLE = {str(number): name for number, name in enumerate(NAMES.split(","), 41)}
HEADINGS = {LESSON: f"{LESSON} (7)", "earlier": "earlier (8)"}
WORK = {6.0: (RIGHT, ""), 0.0: (WRONG, ""), None: (RIGHT, "Not marked yet.")}  # by grade
STATES = 5  # of the LMS, for each class


def take_in(instructor, files, lesson=LESSON, name="download.zip"):
    """`files` has the grade that each is to earn, by its name."""
    download = instructor.root.with_name(name)
    with zipfile.ZipFile(download, "w") as archive:
        for name, grade in files.items():
            archive.writestr(name, json.dumps(instructor.answered(*WORK[grade], lesson=lesson)))
    instructor.grade(download)
    return download


def export(instructor, roster, *options):
    """Each list that was printed, by its title, and the files to upload."""
    place = instructor.root.parent
    for old in place.glob("upload*"):
        old.unlink()
    source = save(roster, place / "roster.csv")
    said = instructor.run("export", source, *options, "-o", place / "upload.csv", succeeds=None)
    lists = re.findall(r"(?m)^(\S.*):\n((?:  .*\n)+)", said)
    return dict(lists), [path.read_bytes() for path in sorted(place.glob("upload*"))]


def listed(lists, title, user):
    return any(re.search(title, each) and f"{user})" in lists[each] for each in lists)


def canvas_week(instructor, chance, lesson, groups):
    """Hand in some work, and return the grades that are final, by user."""
    files, final = {}, {}
    for serial, sender in enumerate(sorted({groups.get(user, user) for user in PEOPLE}), 900):
        members = [user for user in PEOPLE if groups.get(user, user) == sender]
        if chance.random() < 0.8 or sender == "Team Red":
            grade = chance.choice([6.0, 6.0, 0.0, None])
            name = PEOPLE.get(sender, sender).lower().replace(" ", "")
            files[f"{name}_{chance.choice(members)}_{serial}_work.ipynb"] = grade
            final |= {} if grade is None else dict.fromkeys(members, grade)
    take_in(instructor, files, lesson)
    return final


@pytest.mark.parametrize("seed", range(2))
def test_canvas(instructor, tmp_path, seed):
    chance = random.Random(seed)
    save(small_lesson("An earlier week, on another subject"), instructor.folder.source("earlier"))
    course("init", instructor.root, "--no-lessons")
    teams = ["Team Red", "Team Red", "Team Red", "Team Blue", "Team Blue", "Team Pink", "Team Pink"]
    teams = dict(zip(chance.sample(list(PEOPLE), len(teams)), teams, strict=True))
    groups = {LESSON: teams, "earlier": {}}
    final = {name: canvas_week(instructor, chance, name, groups[name]) for name in HEADINGS}
    disputed = set()
    if seed % 2:  # a member sends work of their own, so the grader can't know which counts
        user = next(user for user in teams if not any(instructor.root.glob(f"*/*_{user}/{LESSON}")))
        instructor.grade(save(instructor.answered(WRONG), tmp_path / "mail" / f"u{user}.ipynb"))
        disputed = {mate for mate in teams if teams[mate] == teams[user]}
    group_set = save(as_csv([("canvas_user_id", "group_name"), *teams.items()]), tmp_path / "g.csv")

    for state in range(STATES):
        cells, knows_groups = [None] * 5 + [2.5, "EX"] if state else [None], state > 1
        before = {HEADINGS[n]: {user: chance.choice(cells) for user in PEOPLE} for n in HEADINGS}
        canvas = CanvasCourse(PEOPLE, before, {HEADINGS[name]: groups[name] for name in HEADINGS})
        options = ["--groups", group_set] if knows_groups else []
        lists, uploads = export(instructor, canvas.gradebook(), *options)
        for user in PEOPLE.keys() - final["earlier"].keys():  # graded since the download
            before[HEADINGS["earlier"]][user] = 9.5
        canvas.grades = deepcopy(before)
        for upload in chance.sample(uploads, len(uploads)):
            canvas.take(upload)
        for lesson, user in ((lesson, user) for lesson in HEADINGS for user in PEOPLE):
            old, new = before[HEADINGS[lesson]][user], canvas.grades[HEADINGS[lesson]][user]
            is_disputed = lesson == LESSON and user in disputed
            due = old if old == "EX" else final[lesson].get(user, old)
            if is_disputed and any(before[HEADINGS[lesson]][mate] == "EX" for mate in disputed):
                assert new == old or old != "EX"  # what is left of the group may agree
            elif listed(lists, f"{lesson}: Left alone", user) or is_disputed:
                assert new == old, (state, lesson, user)
                assert due == old or is_disputed or (groups[lesson] and not knows_groups)
            elif listed(lists, f"{lesson}: No file of their own", user):
                assert old is None and new in (None, due) and not knows_groups
            else:
                assert new == due, (state, lesson, user)
                assert old in (None, new) or listed(lists, f"{lesson}: Grade replaced", user)


@pytest.mark.parametrize("language", ["en", "de"])
def test_moodle(instructor, language):
    chance = random.Random(language)
    final = {user: chance.choice([6.0, 6.0, 0.0, None]) for user in chance.sample(list(PEOPLE), 7)}
    take_in(instructor, {f"{PEOPLE[u]}_{u}_assignsubmission_file/a.ipynb": final[u] for u in final})
    comments = "", 'Hear <a href="a.ogg">this</a> at 1:15', '<img src="sketch.png">'

    def earlier_grade():
        grade, comment = chance.choice([None, None, 7.5]), chance.choice(comments)
        modified = datetime(2027, 2, 8, 13, 15, 40) if grade or comment else None
        return MoodleGrade(grade, comment, chance.random() < 0.15, modified)

    for _ in range(2 * STATES):
        grades = {user: earlier_grade() for user in PEOPLE}
        moodle = MoodleAssignment(PEOPLE, grades, language, skips_zero=chance.random() < 0.5)
        lists, (upload,) = export(instructor, moodle.worksheet())
        newer = chance.choice(list(PEOPLE))
        grades[newer] = MoodleGrade(9.5, "Since the download", modified=datetime(2027, 2, 9))
        before = deepcopy(grades)
        moodle.take(upload)
        for user, old in before.items():
            if final.get(user) is None or old.locked or user == newer:
                assert grades[user] == old
            elif grades[user] != MoodleGrade(final[user], old.comment):
                assert grades[user] == old and listed(lists, "skip", user)


def test_no_command_overwrites_a_download_or_a_roster(instructor, tmp_path):
    download = take_in(instructor, {"abelada_41_900_work.ipynb": 6.0})
    gradebook = CanvasCourse(PEOPLE, {HEADINGS[LESSON]: dict.fromkeys(PEOPLE)}, {}).gradebook()
    roster, older = (save(gradebook, tmp_path / name) for name in ("roster.csv", "older.csv"))
    for command in ["export", roster], ["return", "--lesson", LESSON]:
        for path in download, roster, older:
            content = path.read_bytes()
            assert "another name" in instructor.run(*command, "-o", path, succeeds=False)
            assert path.read_bytes() == content
        for score in 1, 2:  # what it wrote itself, it replaces
            instructor.mark("abelada_41", "why", score)
            instructor.run(*command, "-o", tmp_path / command[0])


def test_feedback_that_changes_back_is_sent_again(instructor, tmp_path):
    take_in(instructor, {"abelada_41_900_work.ipynb": 6.0})
    since = []
    for number, (score, is_new) in enumerate([(1, True), (2, True), (2, False), (1, True)]):
        instructor.mark("abelada_41", "why", score)
        output = tmp_path / f"{number}.zip"
        instructor.run("return", "--lesson", LESSON, *since, "-o", output, succeeds=is_new)
        since = ["--since", output, *since] if is_new else since
