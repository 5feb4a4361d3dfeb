import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathloom.report import transpose
from pathloom.report.spool import Spool
from pathloom.report.tsv import write_tsv

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1)


def written(*parts):
    stream = io.BytesIO()
    write_tsv(parts, stream)
    return list(csv.reader(io.StringIO(stream.getvalue().decode(), newline=""), delimiter="\t"))


@given(texts, st.lists(st.floats(allow_nan=False), min_size=1))
def test_text_and_every_digit_come_back(text, numbers):
    header, *rows = written(
        pd.DataFrame({"x": numbers}, pd.Index([text] * len(numbers), name=text))
    )
    assert header[0] == rows[0][0]
    assert header[0] in (text, f"'{text}")
    assert [float(row[1]) for row in rows] == numbers


@pytest.mark.parametrize("formula", ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)"])
def test_a_spreadsheet_sees_no_formula(formula):
    assert written(pd.DataFrame({formula: [formula, "-1.5"]})) == [
        [f"'{formula}"],
        [f"'{formula}"],
        ["-1.5"],
    ]


def test_no_figure_is_an_empty_cell_in_any_type():
    table = pd.DataFrame(
        {"a": [np.nan], "b": pd.array([None], "boolean"), "c": pd.array([None], "str")}
    )
    assert written(table, table) == [["a", "b", "c"], [""] * 3, [""] * 3]


def test_a_large_table_is_turned_in_blocks(monkeypatch):
    monkeypatch.setattr(transpose, "_CELLS_PER_BLOCK", 20)
    table = pd.DataFrame(np.arange(77.0).reshape(11, 7), list("abcdefghijk"), list("tuvwxyz"))
    blocks = list(transpose.row_blocks(table.to_numpy().T, table.index, table.columns))
    assert len(blocks) == 6
    assert pd.concat(blocks).equals(table)


@given(st.lists(st.integers()), st.integers(0, 5), st.slices(10))
def test_a_spool_reads_like_a_list(items, in_memory, part):
    spool = Spool(items, in_memory)
    assert (list(spool), spool[part]) == (items, items[part])


def test_flags_are_spelled_as_r_reads_them():
    table = pd.DataFrame({"flag": [True, False], "n": [1, 0]})
    assert written(table) == [["flag", "n"], ["TRUE", "1"], ["FALSE", "0"]]
