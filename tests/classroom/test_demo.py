from tests.grading.making import rows, run


def test_the_demo_goes_from_handout_to_a_filled_gradebook(tmp_path):
    run("course", "demo", cwd=tmp_path)
    demo = tmp_path / "demo-class"
    statuses = [row["status"] for row in rows(demo / "my-class" / "grades.csv")]
    assert (len(statuses), statuses.count("repaired"), statuses.count("not_graded")) == (38, 2, 1)
    column = [row["Confusion matrix (123)"] for row in rows(demo / "upload.csv")[1:]]
    # One is excused. One handed in nothing, one file is cut off, and three wait for a marker.
    assert (column.count("EX"), column.count("")) == (1, 5)
    assert "isn't empty" in run("course", "demo", cwd=tmp_path, succeeds=False)
