"""A mark follows its points through edits of the rubric, or is held. It never lands on others."""

import random

import pytest

from autograder.grading.model import Hold
from tests.classroom.making import LESSON, RIGHT
from tests.grading.making import gradebook
from tests.marking.making import ANSWERS, fill, set_rubric

STUDENTS = ["annika", "bertrand", "dmitri"]


def edit(chance, rubric, step):
    """`rubric` has each point under an id that only this test knows."""
    name = chance.choice(list(rubric))
    title, text, worth = rubric[name]
    match chance.choice(["reorder", "reweight", "retitle", "remove", "add"]):
        case "reorder":
            return dict(chance.sample(list(rubric.items()), len(rubric)))
        case "reweight":
            return rubric | {name: (title, text, chance.choice([1, 2, 3]))}
        case "retitle":
            return rubric | {name: (f"Title {step}", text, worth)}
        case "remove" if len(rubric) > 1:
            return {other: rubric[other] for other in rubric if other != name}
    return rubric | {step: (f"New {step}", f"says new thing {step}", 1)}


def due(first, given, rubric):
    """The score, or None where it takes a person to say."""
    if rubric.keys() - first.keys():
        return None
    shares = {name: given[name] / first[name][2] for name in rubric}
    if any(0 < shares[name] < 1 and rubric[name][2] != first[name][2] for name in rubric):
        return None
    return sum(shares[name] * rubric[name][2] for name in rubric)


@pytest.mark.parametrize("seed", range(4))
def test_marks_follow_their_points(instructor, tmp_path, seed):
    chance, sheet = random.Random(seed), tmp_path / f"{LESSON}.xlsx"
    first = rubric = {name: (name * (seed % 2), f"says {name}", 1) for name in "ABC"}
    set_rubric(instructor, *rubric.values())
    for student in STUDENTS:
        instructor.hand_in(student, instructor.answered(RIGHT, ANSWERS[student]))
    instructor.grade()
    instructor.run("sheets", "--lesson", LESSON, "-o", tmp_path)
    given = {s: {name: chance.choice([0, 0.5, 1, 1]) for name in first} for s in STUDENTS}
    *marked, slow = STUDENTS
    fill(sheet, **{student: given[student].values() for student in marked})
    instructor.run("marks", sheet)

    for step in range(4):
        rubric = first if step == 3 else edit(chance, rubric, step)
        set_rubric(instructor, *rubric.values())
        instructor.grade()
        for student in marked:
            record, score = instructor.record(student), due(first, given[student], rubric)
            if score is None:
                assert record.holds == (Hold.OUTDATED_MARK,), rubric
                continue
            assert (record.total, record.final) == (3 + score, True), rubric
            with gradebook(instructor.root) as book:
                assert book.find_submission(LESSON, student).score == record.total
        if step == 0:  # a sheet that went out before the edit comes back after it
            score = due(first, given[slow], rubric)
            fill(sheet, **{slow: given[slow].values()})
            instructor.run("marks", sheet, succeeds=score is not None)
            assert instructor.record(slow).marks[1].score == score


def test_a_score_typed_in_stock_nbgrader_replaces_the_points(instructor, tmp_path):
    set_rubric(instructor, ("A", "says a", 1), ("B", "says b", 1))
    instructor.hand_in("annika", instructor.answered(RIGHT, ANSWERS["annika"]))
    instructor.grade()
    instructor.run("sheets", "--lesson", LESSON, "-o", tmp_path)
    fill(tmp_path / f"{LESSON}.xlsx", annika=[1, 0])
    instructor.run("marks", tmp_path)
    instructor.mark("annika", "why", 1.5)
    instructor.grade()
    mark = instructor.record("annika").marks[1]
    assert (mark.score, mark.rubric) == (1.5, ())
