"""Whatever a table holds, it is read or refused, and none of its words vanish."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.errors import Refused
from assignments.rubrics.importing import preview
from documents.tables.rubrics.parts import Contents, Grid
from tests.documents.building import seeded

CELLS = [
    *("", "", "", "0", "1", "2", "4", "9-10", "30%", "x2", "/5", "3 pts", "Below 0"),
    *("Criterion", "Points", "Description", "Weight", "Total", "Good", "Poor (1)", "#"),
    *("Claim", "Grammar (0%)", "Criteria Name", "Rating Points", "Score 2: WORD", "WORD", "WORD"),
]


@settings(seeded, max_examples=200)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=5), max_size=5))
def test_it_is_read_or_refused_and_loses_nothing(rows):
    words = (f"zq{a}{b}" for a in "abcde" for b in "abcde")
    rows = [[re.sub("WORD", lambda _: next(words), cell) for cell in row] for row in rows]
    try:
        read = preview(Contents([Grid(rows)], []), {})
    except Refused:
        return
    assert [word for word in re.findall(r"zq\w+", str(rows)) if word not in repr(read)] == []
