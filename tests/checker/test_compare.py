"""Output is compared by the exercise's own rule."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrkit.catalog import AnyOrder
from mrkit.checker.compare import Rows, compare, spell


@pytest.mark.parametrize(
    ("row", "fitting", "unfitting"),
    [
        (("a", 3), ["a\t3", "a\t3\t"], ["a\t3.0", "a \t3", "a\t 3", '["a", 3]', "a\t3\t\t", "a"]),
        (32, ["32", "32\t"], ["\t32", "32\t1"]),
        (("a", 0.5), ["a\t.5", "a\t5e-1", "a\t0.5000001"], ["a\t0.51", "a\t 0.5", "a\tnan"]),
        ((("a", 1), 2), ["a\t1\t2", '["a",1]\t2'], ["1\ta\t2"]),
        (("k", {"x", "é"}), ['k\t["\\u00e9","x"]', "k\té\tx"], ["k\tx", 'k\t["x","x","é"]']),
        (("k", AnyOrder(["b, c", "a"], ",")), ["k\ta,b, c"], ["k\ta", "k\ta,b,c"]),
        (("k", AnyOrder([("x", 1), ("y", 2.0)])), ['k\t[["y",2],["x",1]]', "k\ty\t2\tx\t1"],
         ['k\t[["y",1],["x",2]]']),
        (("k", {"n": 1.0, 2: [None]}), ['k\t{"2":[null],"n":1}'], ['k\t{"n":1}']),
        (("k", []), ["k\t[]", "k\t"], ["k\t[1]"]),
    ],
)  # fmt: skip
def test_a_row_may_be_spelt_in_just_these_ways(row, fitting, unfitting, exercises):
    lines = fitting + unfitting
    assert [
        line for line in lines if compare(exercises.words, Rows([row]), [[line]]).same
    ] == fitting


@pytest.mark.parametrize(
    ("parts", "orders"),
    [
        (["a1 a2", "b1"], "any groups parts total"),
        (["b1", "a1 a2"], "any groups parts"),
        (["a1", "a2 b1"], "any parts total"),
        (["b1 a1 a2"], "any groups"),
        (["a1 b1 a2"], "any"),
        (["a2 a1 b1"], "any"),
        (["a1 a2 b1 b1"], ""),
    ],
)
def test_each_order_demands_what_it_says(parts, orders, exercises):
    rows = [("a", 1), ("a", 2), ("b", 1)]
    lines = [["\t".join(word) for word in part.split()] for part in parts]
    every = [replace(exercises.words, order=o) for o in ("any", "groups", "parts", "total")]
    assert [one.order for one in every if compare(one, Rows(rows), lines).same] == orders.split()


def test_ties_may_go_either_way_under_order_by(exercises):
    exercise = replace(exercises.words, order="total", order_by=lambda row: -row[1])
    rows = [("a", 2), ("b", 2), ("c", 1)]
    assert compare(exercise, Rows(rows), [["b\t2", "a\t2", "c\t1"]]).same
    assert not compare(exercise, Rows(rows), [["b\t2", "c\t1", "a\t2"]]).same


FIELDS = st.text('ab["1, ', max_size=4) | st.integers() | st.floats(-9, 9)
ROWS = st.lists(st.tuples(FIELDS, FIELDS | st.lists(FIELDS, max_size=3)), min_size=1, max_size=6)


@given(rows=ROWS, rng=st.randoms())
def test_rows_match_their_own_spelling_in_any_order_and_no_fewer(rows, rng, exercises):
    lines = rng.sample([spell(row) for row in rows], len(rows))
    assert compare(exercises.words, Rows(rows), [lines]).same
    assert len(compare(exercises.words, Rows(rows), [lines[1:]]).missing) == 1
