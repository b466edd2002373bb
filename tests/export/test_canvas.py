import pytest

from autograder.errors import CourseError
from autograder.lms.canvas import read_groups
from tests.export.importers import canvas_cells
from tests.export.making import CANVAS, JANE, result

LAB_2 = {"4021": "12.50"}
ONE_HOT = result("canvas:4023", 8, lesson="01_one_hot")


def test_only_the_graded_rows_and_column_go_back(export):
    assert export(CANVAS, JANE[CANVAS]).decode() == (
        "Student,ID,SIS Login ID,Section,Lab 2 (123)\n"
        ",,,,Manual Posting\n"
        "    Points Possible,,,,20.00\n"
        '"Doe, Jane",4021,jdoe,"A ""late"" group",12.50\n'
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("separator", ";\t|")
def test_the_upload_is_one_that_canvas_can_read(export, separator, encoding):
    text = CANVAS.replace(", ", "_").replace(",", separator).replace("_", ", ").replace(".", ",")
    upload = export(f"Grades{separator}\n{text}", JANE[CANVAS], encoding=encoding)
    assert canvas_cells(upload) == {"Lab 2 (123)": LAB_2} and b"12,50" in upload


def test_an_older_encoding_passes_through(export):
    upload = export(
        CANVAS.replace("EX", ""), result("canvas:4022", 5, "müllerjo"), encoding="cp1252"
    )
    assert '"Müller, Jo",4022,jm,=1+1,12.50' in upload.decode("cp1252")
    assert "group" not in export.told


@pytest.mark.parametrize(
    ("first", "second", "columns"),
    [
        ("Lab 2", "02_gradient", []),
        ("Quiz 2", "Lab02", []),
        ("Lab 12", "The gradient", []),
        ("Homework 2", "Lab 2: Gradient", []),
        ("Lab 2", "Week five", ["week five"]),
        ("Lab 2", "Lab 2", ["Lab 2 (123)"]),
        ("Lab 2", "Lab 2", ["123"]),
    ],
)
def test_the_column_is_chosen(export, first, second, columns):
    text = CANVAS.replace("Lab 1 (122),Lab 2", f"{first} (122),{second}")
    assert canvas_cells(export(text, JANE[CANVAS], columns=columns)) == {f"{second} (123)": LAB_2}


def test_a_column_is_added_once(export):
    upload = export(CANVAS.replace("Lab 2", "Essay"), JANE[CANVAS], out_of=10)
    assert canvas_cells(upload) == {"02_gradient": {"4021": "6.25"}}
    again = export(upload.decode(), result("canvas:4021", 8))
    assert canvas_cells(again) == {"02_gradient": {"4021": "10.00"}}
    assert export.lists["Grade replaced"] == ["Doe, Jane (4021): 6.25 is now 10.00"]


def test_several_lessons_never_send_an_old_cell_back(export):
    text = CANVAS.replace("Lab 1", "Lab 1: One-hot")
    own = result("canvas:4021", 4, lesson="ps1")
    upload = export(text, ONE_HOT, JANE[CANVAS], own)
    assert list(map(canvas_cells, (upload, *export.further.values()))) == [
        {"Lab 1: One-hot (122)": {"4023": "10.00"}},
        {"Lab 2 (123)": LAB_2},
        {"ps1": {"4021": "4.00"}},
    ]
    assert canvas_cells(export(CANVAS, ONE_HOT, columns=["122"])).keys() == {"Lab 1 (122)"}


def test_a_doubtful_lesson_stops_only_an_export_that_asked_for_it(export):
    upload = export(CANVAS, ONE_HOT, JANE[CANVAS], asked_for=False)
    assert canvas_cells(upload) == {"Lab 2 (123)": LAB_2}
    assert "holds other grades" in export.refused["01_one_hot"]
    with pytest.raises(CourseError, match="01_one_hot: .* holds other grades"):
        export(CANVAS, ONE_HOT, JANE[CANVAS])
    with pytest.raises(CourseError, match="Several lessons fit"):
        export(CANVAS, ONE_HOT, JANE[CANVAS], columns=["123", "123"])
    with pytest.raises(CourseError, match="one --column for each"):
        export(CANVAS, ONE_HOT, JANE[CANVAS], columns=["123"])


def test_a_groups_grade_reaches_every_member(export, tmp_path):
    team = result("canvas:4021", name="teamred", serial=9)
    assert canvas_cells(export(CANVAS, team)) == {"Lab 2 (123)": LAB_2}
    assert "gives them its grade" in export.told
    assert canvas_cells(export(CANVAS.replace("7.00,", "7.00,3"), team)) == {"Lab 2 (123)": {}}
    assert "--groups" in export.told
    (tmp_path / "groups.csv").write_text(
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Doe, Jane",4021,,jdoe,A,Team Red,3,\n"Roe, Rick",4023,,rroe,A,Team Red,3,\n',
        encoding="utf-8",
    )
    groups = read_groups(tmp_path / "groups.csv")
    earlier = result("canvas:4023", 1, "teamred", serial=8)
    cells = canvas_cells(export(CANVAS, team, earlier, groups=groups))
    assert cells == {"Lab 2 (123)": LAB_2 | {"4023": "12.50"}} and "--groups" not in export.told
    for alone in (JANE[CANVAS], result("canvas:4021", name="marriedjane")):
        assert canvas_cells(export(CANVAS, alone, groups=groups)) == {"Lab 2 (123)": LAB_2}


def test_anonymous_work_waits_for_its_names(export):
    with pytest.raises(CourseError, match="download the submissions again"):
        export(CANVAS, result("canvas:anon_04021"))
