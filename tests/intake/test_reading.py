import json
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.intake.reading import MAX_BYTES, Unreadable, parse_notebook, read_notebook
from tests.intake.making import PDF, fresh, zipped

SMALL = fresh("x = 'café'", prose="# Title 😀")
JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["code", "\ud800", "x"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=4,
)
KEYS = st.sampled_from(["cell_type", "source", "metadata", "outputs", "id", "attachments"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding(encoding):
    cells = parse_notebook(json.dumps(SMALL, ensure_ascii=False).encode(encoding))["cells"]
    assert [cell["source"] for cell in cells] == ["# Title 😀", "x = 'café'"]


def test_a_byte_of_another_encoding_costs_only_its_character():
    data = json.dumps(fresh("x = 1  # café"), ensure_ascii=False).encode("cp1252")
    assert parse_notebook(data)["cells"][1]["source"] == "x = 1  # caf\ufffd"


def test_format_3():
    v3 = nbformat.v3
    cells = [v3.new_heading_cell("Title"), v3.new_code_cell("x = 1\ny = 2")]
    old = v3.writes_json(v3.new_notebook(worksheets=[v3.new_worksheet(cells=cells)]))
    found = [(cell["cell_type"], cell["source"]) for cell in parse_notebook(old.encode())["cells"]]
    assert found == [("markdown", "Title"), ("code", "x = 1\ny = 2")]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.dictionaries(KEYS, JUNK) | JUNK, max_size=3), JUNK)
def test_junk_leaves_a_well_shaped_notebook(cells, metadata):
    notebook = parse_notebook(json.dumps({"cells": cells, "metadata": metadata}).encode())
    json.dumps(notebook, ensure_ascii=False, allow_nan=False).encode()
    assert isinstance(notebook["metadata"], dict)
    for cell in notebook["cells"]:
        assert cell["cell_type"] in ("code", "markdown", "raw")
        assert [type(cell[key]) for key in ("source", "metadata", "outputs")] == [str, dict, list]


def nested(depth):
    return b'{"cells": [], "metadata": ' + b"[" * depth + b"]" * depth + b"}"


CAUSES = {
    "nothing": (b"", "empty"),
    "blank": (b"\xef\xbb\xbf \n", "empty"),
    "zeros": (b"\0" * 100, "empty"),
    "pdf": (PDF, "a PDF"),
    "html": (b"\n<!DOCTYPE html><html>", "HTML"),
    "script": (b"#!/usr/bin/env python\nimport numpy as np\n", "script"),
    "word": (zipped({"word/document.xml": ""}), "Office"),
    "prose": (b"See my e-mail.", "is not a notebook"),
    "other json": (b'{"a": 1}', "without cells"),
    "damaged": (b'{"cells": [\n1 2]}', "line 2"),
    "conflict": (b'{"cells": [\n<<<<<<< HEAD\n]}', "merge conflict"),
    "deep": (nested(200), "too deep"),
    "very deep": (nested(100_000), "too deep"),
    "many parts": (b'{"cells": [' + b"[]," * 5_000_000 + b"[]]}", "too big"),
    "long text": (b'{"cells": [{"source": "' + b"ab " * 3_400_000 + b'"}]}', "too big"),
    "many cells": (b'{"cells": [' + b"{}," * 5_000 + b"{}]}", "too big"),
    "long number": (b'{"cells": [' + b"9" * 5_000 + b"]}", "digits"),
}


@pytest.mark.parametrize("case", CAUSES)
def test_the_cause_is_named(case):
    data, cause = CAUSES[case]
    with pytest.raises(Unreadable, match=cause):
        parse_notebook(data)


def test_cut_off_at_any_byte():
    data = json.dumps(SMALL, indent=1).encode()
    for end in range(1, len(data)):
        with pytest.raises(Unreadable, match="cut off"):
            parse_notebook(data[:end])


def test_a_huge_or_missing_file(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(Unreadable, match="too big"):
        read_notebook(tmp_path / "huge")
    with pytest.raises(Unreadable, match="can't be read"):
        read_notebook(tmp_path / "missing")


def test_intake_is_light_to_import():
    code = "import sys, autograder.grading.intake.download; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"nbgrader", "nbformat", "numpy", "pandas"}.intersection(modules)
