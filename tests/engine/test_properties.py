"""Laws of splitting, sorting and shuffling, against plain Python."""

import re
import tempfile
from collections import defaultdict
from decimal import Decimal
from itertools import chain
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from mrkit import Field, Job
from mrkit.engine import spills
from mrkit.engine.keyfields import bounds, select
from mrkit.engine.programs import split_command
from mrkit.engine.records import as_text, as_texts, cut, line_blocks
from mrkit.engine.sorting import sort_keys
from mrkit.engine.splits import plan_splits, read_split


def strings_of(*pieces, most=30):
    return st.lists(st.sampled_from(pieces), max_size=most).map(b"".join)


texts = strings_of(b"a", b"b", b"\xff", b"\0", b"\n", b"\r", b"\r\n", b"\x0b", b"\xef\xbb\xbf")
keys = strings_of(b"a", b"\0", b"\1", b"\xff", b"\t", most=6)


def ended(lines):
    return b"".join(line + b"\n" for line in lines)


@given(st.lists(texts, max_size=5))
def test_lines_do_not_depend_on_how_the_bytes_arrive(chunks):
    assert b"".join(line_blocks(chunks)) == ended(b"".join(chunks).splitlines())


@given(texts, st.integers(1, 12), st.sampled_from(["text", "n-line"]))
def test_splits_of_any_size_read_each_line_once(text, size, input_format):
    job = Job("cat", block_size=size, lines_per_split=size, input_format=input_format)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "in")).write_bytes(b"x" + text)
        splits = sorted(plan_splits(job, [path]), key=lambda split: (split.start, split.length))
        read = b"".join(chain.from_iterable(read_split(job, split) for split in splits))
    assert re.sub(rb"(?m)^\d+\t", b"", read) == ended((b"x" + text).splitlines())


@given(keys, st.integers(1, 4))
def test_cutting_a_line_loses_nothing(line, fields):
    [(key, value)] = cut([line], "\t", fields)
    assert key.count(b"\t") == min(fields - 1, line.count(b"\t"))
    assert line == (key + b"\t" + value if line.count(b"\t") >= fields else key)


@given(keys, st.integers(1, 4))
def test_the_quick_way_to_a_field_agrees_with_the_general_one(key, number):
    where = bounds(key, Field(number), b"\t")
    assert select([key], Field(number), b"\t") == [key[where] if where else None]


@given(st.lists(st.tuples(keys, keys).map(lambda pair: [k.replace(b"\t", b"") for k in pair])))
def test_text_fields_sort_as_bytes_one_after_another(rows):
    lines = [b"\t".join([*row, b"end"]) for row in rows]
    orders = sort_keys(Job("cat", sort_by=[Field(2, reverse=True), 1]), lines)
    expected = sorted(sorted(rows), key=lambda row: row[1], reverse=True)
    assert [row for _, row in sorted(zip(orders, rows, strict=True))] == expected


@given(*[st.from_regex(rb"\A-?(0|[1-9][0-9]{0,25})(\.[0-9]{1,3})?\Z")] * 2)
def test_plain_numbers_sort_by_their_exact_value(one, other):
    first, second = sort_keys(Job("cat", sort_by=Field(1, numeric=True)), [one, other])
    assert (first > second) - (first < second) == Decimal(one.decode()).compare(
        Decimal(other.decode())
    )


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@given(st.lists(scalars | st.tuples(scalars, scalars) | st.tuples(), min_size=1, max_size=4))
def test_writing_many_items_agrees_with_writing_each(items):
    assert list(as_texts(items)) == [as_text(item) for item in items]


@given(st.lists(st.text('ab "$\\', min_size=1), max_size=4))
def test_quoted_words_come_through_whole(words):
    assert split_command(" ".join(f"'{word}'" for word in words)) == words


@given(st.lists(st.dictionaries(keys, st.lists(st.integers(), min_size=1))), st.integers(1, 4))
def test_merging_keeps_every_record_and_the_order(contents, block_size):
    contents = contents * 25  # past the width of one merge
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "runs").open("wb") as file:
            groups = ([(k, k, values, None) for k, values in sorted(c.items())] for c in contents)
            runs = [spills.write_run(file, [run], block_size) for run in groups]
        merged = chain.from_iterable(spills.merge(runs, Path(folder, "merged")))
        records = [(key, value) for _, key, values, _ in merged for value in values]
    expected = [(k, value) for run in contents for k, values in run.items() for value in values]
    assert sorted(records) == sorted(expected)
    assert [key for key, _ in records] == sorted(key for key, _ in expected)


@settings(max_examples=40)
@given(
    st.lists(st.text("abé ", max_size=30), max_size=25),
    st.fixed_dictionaries(
        {
            "block_size": st.integers(20, 200),
            "reducers": st.integers(1, 4),
            "spill_size": st.integers(1, 5000),
            "combiner_passes": st.integers(0, 2),
            "value_order": st.sampled_from(["any", "sorted", 7]),
        }
    ),
)
def test_any_splits_reducers_and_spills_give_the_same_records(lines, choices):
    def gather(word, lists):
        yield word, sorted(chain.from_iterable(lists))

    job = Job(lambda line: [(word, [line]) for word in line.split()], gather, gather, **choices)
    expected = defaultdict(list)
    for line in sorted(lines):
        for word in line.split():
            expected[word].append(line)
    assert sorted(job.run({"in": lines})) == sorted(expected.items())


@settings(max_examples=6)
@given(st.integers(1, 3), st.integers(1, 3), st.integers(1, 2_000_000), st.randoms())
def test_commands_get_the_same_records_however_often_they_spill(splits, reducers, spill, rng):
    step = rng.randrange(1, 1000)
    lines = [f"{n * step % 5003}\t{n % 7}" for n in range(90_000)]
    copy = "python -c 'import sys; sys.stdout.write(sys.stdin.read())'"
    result = Job(copy, copy, splits=splits, reducers=reducers, spill_size=spill).run(lines)
    assert sorted(result.lines()) == sorted(lines)
    keys_by_part = [re.findall(r"(.*)\t", part.read_text()) for part in result.parts]
    assert all(part == sorted(part) for part in keys_by_part)
    assert sum(len(set(part)) for part in keys_by_part) == result.counter("Reduce input groups")
