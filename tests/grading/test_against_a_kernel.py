"""The grader agrees with a real kernel. benchmarks/agreement.py tries many more notebooks."""

from tests.grading.real_kernel import compare


def test_an_answer_earns_its_points_just_when_a_kernel_finds_it_right(classroom, tmp_path):
    compared = list(compare(range(12), classroom, tmp_path))
    assert [found for found in compared if found[2] != found[3]] == []
    assert {bool(wrong) for _, _, wrong, _ in compared} == {True, False}
