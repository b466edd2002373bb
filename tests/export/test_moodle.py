import pytest

from autograder.errors import CourseError
from autograder.grading.model import Mark
from tests.export.importers import moodle_grades
from tests.export.making import GERMAN, JANE, MOODLE, result

TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed
Participant 3,Al Abel,Submitted,Blue: two,,20.00,Yes
Participant 4,Bo Li,Submitted,Team_Red,,20.00,Yes
Participant 5,Cy Roe,Submitted,Team_Red,,20.00,Yes
Participant 6,Di Sato,Submitted,Default group,,20.00,Yes
Participant 7,Ed Weiss,No submission,Green,,20.00,Yes
"""
FRENCH = "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale,La note peut être modifiée"


def german_grades(upload):
    return moodle_grades(upload, ";", "Bewertung")


def test_only_the_grade_changes(export):
    spoilt = MOODLE.replace("20.00", "", 1) + "Participant 773,Bo Li,,,,20.00,Yes,\n"
    for text in (MOODLE, spoilt):
        assert export(text, JANE[MOODLE]) == b"Identifier,Grade\nParticipant 771,12.50\n"


def test_no_grade_has_a_decimal_comma(export):
    text = GERMAN.replace("Abgabe;;", "Abgabe;7,25;")
    assert german_grades(export(text, JANE[GERMAN])) == {"771": 12.5}
    quoted = MOODLE.replace("20.00", '"20,00"').replace("@@", '"12,50"')
    assert moodle_grades(export(quoted, JANE[MOODLE])) == {"771": 12.5}
    assert "replaced" not in export.told


def test_extra_credit_is_lowered_to_the_maximum(export):
    bonus = Mark("b", "b", 0, auto_score=0, extra_credit=2)
    assert moodle_grades(export(MOODLE, result("moodle:771", 8, marks=[bonus]))) == {"771": 20}
    assert "Lowered" in export.told


def test_a_scale_in_another_language(export):
    with pytest.raises(CourseError, match="on a scale"):
        export(GERMAN.replace("20,00", '"1\n2\n3"'), JANE[GERMAN], out_of=3)


def test_a_locked_row_is_not_counted(export):
    assert moodle_grades(export(MOODLE.replace("Yes", "No"), JANE[MOODLE])) == {}
    workflow = GERMAN.replace("wertung;Bewertung kann", "wertung;Ablauf;Bewertung kann")
    for text in (GERMAN.replace("Ja\n", "Nein\n"), workflow.replace("Ja\n", "Offen;Nein\n")):
        assert german_grades(export(text, JANE[GERMAN])) == {}
        assert "locked" in export.told and export.left_out == 1


def test_a_draft_is_not_filled_in(export):
    draft = MOODLE.replace("Submitted", "Draft (not submitted) - Assignment is overdue by: 1 day")
    assert moodle_grades(export(draft, JANE[MOODLE])) == {} and "--drafts" in export.told
    entwurf = GERMAN.replace("Abgegeben", "Entwurf (nicht abgegeben)")
    assert german_grades(export(entwurf, JANE[GERMAN])) == {}


@pytest.mark.parametrize("french", [False, True])
def test_a_groups_grade_goes_to_its_members_and_not_to_its_number(export, french):
    text = TEAMS.replace(TEAMS.splitlines()[0], FRENCH) if french else TEAMS
    groups = [
        ("moodle:3", 8, "Team Red"),
        ("moodle:7", 4, "Blue two"),
        ("moodle:", 2, "Default group"),
    ]
    upload = export(text, *(result(*group) for group in groups))
    assert moodle_grades(upload, grade="Note" if french else "Grade") == {
        "3": 10,
        "4": 20,
        "5": 20,
        "6": 5,
    }


def test_an_older_moodle_gives_each_member_a_copy_under_their_own_number(export):
    copies = [("moodle:4", 8, "Team Red-Bo Li"), ("moodle:5", 8, "Team Red-Participant")]
    copies += [("moodle:3", 4, "Blue two-Al Abel"), ("moodle:7", 2, "Green two")]
    upload = export(TEAMS, *(result(*copy) for copy in copies))
    assert moodle_grades(upload) == {"3": 10, "4": 20, "5": 20}


@pytest.mark.parametrize("name", ["Team Red", "Jane Doe"])
def test_a_number_that_is_someone_elses_is_not_trusted(export, name):
    with pytest.raises(CourseError, match="same assignment"):
        export(MOODLE, result("moodle:772", name=name), result(id="jdoe"))


def test_blind_marking_and_changed_names(export):
    blind = MOODLE.replace("Full name,Email address,", "")
    blind = blind.replace("Jane Doe,jdoe@example.org,", "").replace(
        "Rick Roe,rroe@example.org,", ""
    )
    for text in (blind, MOODLE):
        for name in ("Participant", "Jane Doe"):
            assert moodle_grades(export(text, result("moodle:771", name=name))) == {"771": 12.5}
    married = result("moodle:772", 8, "Rick Sato")
    assert moodle_grades(export(MOODLE, JANE[MOODLE], married)) == {"771": 12.5, "772": 20}


def test_work_that_came_with_another_assignment_is_matched_by_name(export):
    stray = result("moodle:771", 8, "Rick Roe", stray=True)
    assert moodle_grades(export(MOODLE, JANE[MOODLE], stray)) == {"771": 12.5, "772": 20}
