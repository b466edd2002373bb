"""Find a written answer that was typed beside its cell and not in it."""

import re

from autograder.grading.repair.assignment import Assignment, LessonCell
from autograder.grading.repair.names import names_in
from autograder.grading.repair.recognise import Step

SENTENCE = re.compile(r"\b(\w{1,30}[,.;:]? ){5}\w")


def prose_near(wanted: LessonCell, steps: list[Step], assignment: Assignment) -> list[Step]:
    """The student's own prose between the lesson's cells on either side of `wanted`."""
    place = {id(cell): number for number, cell in enumerate(assignment.cells)}
    target = place[id(wanted)]
    near: list[Step] = []
    for step in steps:
        if not step.is_own or (step.origin and step.origin.nbgrader):
            number = place[id(step.origin)]
            if number < target:
                near = []
            elif number > target:
                break
        elif step.source.strip() and (step.cell_type != "code" or names_in(step.source).is_prose):
            near.append(step)
    return near


def holds_stray_prose(step: Step) -> bool:
    """Whether this could be a written answer, typed far from its place."""
    if not step.is_own or (step.origin and step.origin.nbgrader) or not step.source.strip():
        return False
    return step.cell_type != "code" or bool(SENTENCE.search(step.source))
