import csv
import io

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pathloom.loader import table
from pathloom.loader.annotations.attributes import Attributes
from pathloom.loader.annotations.keys import KeyIndex, key_order
from pathloom.loader.rows import Rows

CELLS = st.text('ab1é ,"#', max_size=4)
# Few values of the first bits and of the last, so that both tie.
KEYS = st.lists(st.builds(lambda a, b: a << 61 | b, st.integers(0, 7), st.integers(0, 9)))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(CELLS, max_size=3), min_size=1, max_size=8),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_blocks_give_the_cells_that_were_written(write, monkeypatch, rows, quoting):
    monkeypatch.setattr(table, "BLOCK_CHARACTERS", 15)
    rows = [[f"g{at}", *cells] for at, cells in enumerate(rows)]
    text = io.StringIO()
    csv.writer(text, quoting=quoting, lineterminator="\n").writerows(rows)
    blocks = list(table.Table(write(text.getvalue()), ",").rows(1))
    cells = [cell for block in blocks for cell in block.column(0, 1, 2, 3).to_pylist()]
    assert cells == [cell.strip(' "') for row in rows for cell in [*row, "", "", ""][:4]]
    assert [line for block in blocks for line in block.lines] == list(range(1, len(rows) + 1))


def test_blanks_and_comments_are_no_rows():
    rows = Rows.of(b'\na\n"# note"\n \t""\n#1\tx\n\n\tb\n```\nc', 11)
    assert rows.lines.tolist() == [12, 15, 17, 19]
    assert rows.column(0).to_pylist() == ["a", "#1", "", "c"]


@given(
    st.lists(
        st.dictionaries(
            st.sampled_from(["ID", "ko", "KO_ID", "kofam", "xko"]), st.text("ko=1", min_size=1)
        ),
        min_size=1,
    ),
    st.sampled_from([("{}={}", ";"), ('{} "{}"', "; ")]),
)
def test_attributes_are_found_by_their_whole_name_in_their_own_column(rows, style):
    pair, between = style
    cells = (between.join(pair.format(*item) for item in row.items()) for row in rows)
    text = "".join(f"a;ko=before\t{cell}\tb;ko=after\n" for cell in cells)
    attributes, names = Attributes(Rows.of(text.encode(), 1), 1), {"ko_id": "", "ko": ""}
    own = [[row[name] for name in ("KO_ID", "ko") if name in row] for row in rows]
    assert attributes.first(names).to_pylist() == [[*values, ""][0] for values in own]
    assert attributes.all(names).to_pylist() == [",".join(values) for values in own]


@given(KEYS)
def test_keys_are_ordered_as_a_stable_sort_would(keys):
    expected = sorted(range(len(keys)), key=keys.__getitem__)
    assert key_order(np.array(keys, np.uint64)).tolist() == expected


@given(KEYS.filter(len), KEYS)
def test_keys_are_found_at_their_places(known, wanted):
    known = sorted(set(known))
    found, places = KeyIndex(np.array(known, np.uint64)).find(np.array(wanted, np.uint64))
    assert found.tolist() == [key in known for key in wanted]
    assert places.tolist() == [known.index(key) for key in wanted if key in known]
