"""Synthetic rosters and results. The names are invented."""

from typing import NamedTuple

from autograder.grading.model import Mark, Record, Student
from autograder.lms.model import Origin

# `@@` marks the cell that should be filled.
CANVAS = """\
Student,ID,SIS Login ID,Section,Lab 1 (122),Lab 2 (123),Current Score
,,,,,Manual Posting,
    Points Possible,,,,10.00,20.00,(read only)
"Doe, Jane",4021,jdoe,"A ""late"" group",9.50,@@,95.00
"Müller, Jo",4022,jm,=1+1,EX,EX,
"Roe, Rick",4023,rroe,A,7.00,,70.00
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments
Participant 771,Jane Doe,jdoe@example.org,Submitted,@@,20.00,Yes,"Good,
really"
Participant 772,Rick Roe,rroe@example.org,No submission,,20.00,Yes,
"""
GERMAN = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden
Teilnehmer/in771;Jane Doe;jdoe@example.org;Abgegeben;@@;20,00;Ja
Teilnehmer/in772;Rick Roe;rroe@example.org;Keine Abgabe;;20,00;Ja
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 30 Score] |1"\t\
"Lab 1 [Total Pts: 10 Score] |408"\t"Lab 2 [Total Pts: 20 Score] |409"
"Doe"\t"Jane"\t"jdoe"\t"S1"\t"9.00"\t"9.00"\t"@@"
"Roe"\t"Rick"\t"rroe"\t"S2"\t""\t""\t""
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:10>,\
Lab 2 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#101234567,#jdoe,Doe,Jane,9,@@,#
#5512,#rroe,Roe,Rick,,,#
"""


class Graded(NamedTuple):
    record: Record
    origin: Origin


def result(lms_id="", score=5, name="", *, id="", lesson="02_gradient", **more):
    """Out of 8, so that the usual 5 becomes 12.5 out of 20."""
    origin = {key: more.pop(key) for key in ("serial", "stray", "student_number") if key in more}
    marks = (Mark("test", "gradient", 8, auto_score=score), *more.pop("marks", ()))
    student, status = (
        Student(id or f"{name} {lms_id}".strip() or "someone", "", more.pop("email", "")),
        more.pop("status", "graded"),
    )
    notes = more.pop("notes", ())
    return Graded(
        Record(student, lesson, status, notes, marks, **more), Origin(name, lms_id, **origin)
    )


JANE = {
    CANVAS: result("canvas:4021", name="doejane"),
    MOODLE: result("moodle:771", name="Jane Doe"),
    GERMAN: result("moodle:771", name="Jane Doe"),
    BLACKBOARD: result("blackboard:JDoe"),
    BRIGHTSPACE: result("brightspace:5512", name="Jane Doe"),
}
