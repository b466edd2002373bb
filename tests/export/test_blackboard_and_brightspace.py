import pytest

from autograder.errors import CourseError
from tests.export.making import BLACKBOARD, BRIGHTSPACE, JANE, result

ESSAY = result(id="jdoe", lesson="05_confusion_matrix")


def test_blackboard_gets_its_own_form_back(export):
    text = BLACKBOARD.replace("@@", "Needs Grading")
    upload = export(text, JANE[BLACKBOARD], ESSAY, encoding="utf-16", asked_for=False)
    assert upload.decode("utf-16") == (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Lab 2 [Total Pts: 20 Score] |409"\n'
        '"Doe"\t"Jane"\t"jdoe"\t"S1"\t"12.50"\n'
    )
    assert list(export.refused) == ["05_confusion_matrix"] and "replaced" not in export.told


@pytest.mark.parametrize("cell", ["Needs Grading(8.00)", "In Progress(8.00)", "Needs Marking"])
def test_blackboard_work_that_waits_for_a_grade_gets_it(export, cell):
    assert b'"12.50"' in export(BLACKBOARD.replace("@@", cell), JANE[BLACKBOARD])
    assert ("Grade replaced" in export.lists) == ("8.00" in cell)


def test_blackboard_in_another_language(export):
    text = BLACKBOARD.replace("Username", "Nombre de usuario").replace("Total Pts", "Puntos")
    assert b'"jdoe"\t"S1"\t"12.50"' in export(text, JANE[BLACKBOARD])


def test_brightspace_is_not_matched_on_the_downloads_number(export):
    assert export(BRIGHTSPACE, JANE[BRIGHTSPACE], ESSAY, asked_for=False).decode() == (
        "OrgDefinedId,Username,"
        "Lab 2 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator\n"
        "#101234567,#jdoe,12.50,#\n"
    )


def test_brightspace_namesakes_and_a_file_without_names(export):
    numbered = result("brightspace:5512", name="Doe Jane", student_number="101234567")
    namesakes = BRIGHTSPACE.replace("Roe,Rick", "Doe,Jane")
    nameless = BRIGHTSPACE.replace("Last Name,First Name", "A,B")
    for text, cause in (namesakes, "Several students"), (nameless, "First Name and Last Name"):
        with pytest.raises(CourseError, match=cause):
            export(text, JANE[BRIGHTSPACE])
        assert b"12.50" in export(text, numbered).splitlines()[1]


def test_a_new_brightspace_item_goes_before_the_end_of_the_line(export):
    header, jane = export(BRIGHTSPACE, ESSAY).decode().splitlines()
    assert header.endswith("matrix Points Grade <Numeric MaxPoints:8.00>,End-of-Line Indicator")
    assert jane == "#101234567,#jdoe,5.00,#"
