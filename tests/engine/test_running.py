"""Jobs as a learner runs them from Python."""

import gzip
import multiprocessing
import os
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mrkit import (
    Chain,
    Crash,
    Field,
    Job,
    MrkitError,
    count,
    input_file,
    iterate,
    run,
    sample_cuts,
    whole_task,
)

LINES = ["the cat saw the dog", "", "the dog ran"]
COUNTS = [("cat", 1), ("dog", 2), ("ran", 1), ("saw", 1), ("the", 3)]


def echo(line):
    yield line, None


def test_functions_count_words(function_count):
    result = function_count.run(LINES)
    assert result.pairs() == COUNTS
    assert sorted(path.name for path in result.output.iterdir()) == ["_SUCCESS", "part-00000"]
    assert result.counter("Map input records") == 3
    assert result.counter("Reduce input groups") == 5
    assert result.to_pandas(["word", "n"])["n"].sum() == 8


def test_functions_and_scripts_mix_and_write_the_same_parts(function_count, script_count):
    def total(word, texts):
        yield word, sum(map(int, texts))

    jobs = [
        function_count,
        function_count.but(combiner=function_count.reducer),
        script_count,
        script_count.but(mapper=function_count.mapper, combiner=script_count.reducer),
        script_count.but(reducer=total, combiner=total),
    ]
    results = [job.run(LINES, reducers=3) for job in jobs]
    assert len({tuple(part.read_bytes() for part in result.parts) for result in results}) == 1
    assert len({result.counter("Map output bytes") for result in results}) == 1


@pytest.mark.parametrize("kind", ["function_count", "script_count"])
def test_the_books_have_the_known_counts(kind, originals, request):
    result = request.getfixturevalue(kind).run(originals / "books", reducers=2)
    counts = {word: int(n) for word, n in result}
    assert (sum(counts.values()), len(counts), counts["the"]) == (261_594, 26_567, 11_273)


def test_input_may_be_files_folders_globs_or_results(function_count, tmp_path):
    folder = tmp_path / "Bücher [1]"
    folder.mkdir()
    (folder / "a.txt").write_bytes(b"\xef\xbb\xbfthe cat saw the dog\r\n")
    (folder / "b.gz").write_bytes(gzip.compress(b"the dog\rran"))
    (folder / "_SUCCESS").write_text("unread")
    files = [folder / "a.txt", folder / "b.gz"]
    copied = Job(echo, reducers=0).run(LINES)
    for inputs in ([folder], files, [files], [tmp_path / "B*/{a.txt,?.gz}"], [copied]):
        assert function_count.run(*inputs).pairs() == COUNTS


def test_a_glob_works_from_a_folder_with_brackets_in_its_name(tmp_path, monkeypatch):
    (folder := tmp_path / "week [2]").mkdir()
    (folder / "a.txt").write_text("x")
    monkeypatch.chdir(folder)
    assert Job(echo).run("*.txt").lines() == ["x"]


def test_each_inner_list_is_a_split_in_the_order_given():
    result = Job(echo, reducers=0).run([["a"], ["b", "c", "d"], []])
    assert [part.read_text() for part in result.parts] == ["a\n", "b\nc\nd\n", ""]


def test_types_survive_the_shuffle_and_keys_sort_as_text():
    Beer = namedtuple("Beer", "name tags")
    job = Job(lambda line: [(int(line), Beer(line, {"x"}))], lambda k, vs: [(k, next(vs).tags)])
    assert job.run(["9", "10"]).pairs() == [(10, {"x"}), (9, {"x"})]


def test_keys_that_python_calls_equal_stay_apart_if_their_text_differs():
    job = Job(lambda line: [(1, 0), (1.0, 0), (True, 0)])
    assert job.run(["x"]).lines() == ["1\t0", "1.0\t0", "True\t0"]


def test_a_list_changed_after_it_was_yielded_is_unaffected():
    def growing(line):
        so_far = []
        for word in line.split():
            so_far.append(word)
            yield word, so_far

    assert Job(growing).run(["a b"]).pairs() == [("a", ["a"]), ("b", ["a", "b"])]


def test_values_do_not_come_in_input_order():
    job = Job(lambda line: [("k", line)], lambda k, vs: [(k, "".join(vs))], splits=1)
    assert job.run(list("bca")).pairs() == [("k", "acb")]
    assert job.run(list("bca"), value_order="sorted").pairs() == [("k", "abc")]


def test_secondary_sort_groups_on_the_leading_fields():
    job = Job(
        lambda line: [((line.split()[0], int(line.split()[1])), line.split()[1])],
        lambda name, values: [(name, list(values))],
        reducers=3,
        partition_by=1,
        sort_by=[1, Field(2, numeric=True, reverse=True)],
        group_fields=1,
    )
    pairs = job.run(["b 9", "a 2", "b 10", "a -1", "b 2"]).pairs()
    assert sorted(pairs) == [("a", ["2", "-1"]), ("b", ["10", "9", "2"])]


def test_sampled_cuts_give_one_balanced_order():
    numbers = [n * n % 1009 for n in range(1000)]
    job = Job(lambda line: [(int(line), None)], sort_by=Field(1, numeric=True), reducers=4)
    result = job.run(numbers, cuts=sample_cuts(job, numbers))
    assert [key for key, _ in result] == sorted(numbers)
    assert all(240 <= len(part.read_text().split()) <= 260 for part in result.parts)


def test_idle_reducer_is_started_but_not_heard():
    @whole_task
    def total(groups):
        count("reducers")
        yield "keys", sum(1 for _ in groups)

    result = Job(echo, total, reducers=3).run(["only"])
    assert (result.pairs(), len(result.parts), result.counter("reducers")) == ([("keys", 1)], 3, 1)


def test_a_task_has_its_files_environment_and_counters(script):
    script("stop-v2.txt", "the")
    script("tidy.py", "def tidy(word): return word.upper()")

    @whole_task
    def mapper(lines):
        from tidy import tidy

        print("hello")
        for word in " ".join(lines).split():
            if word == Path("stop").read_text():
                count("dropped")
            else:
                yield tidy(word), input_file().name + os.environ["MARK"]

    job = Job(mapper, files=["stop-v2.txt#stop", "tidy.py"], env={"MARK": "!"}, splits=1)
    result = job.run({"a.txt": ["the cat"]})
    assert (result.pairs(), result.counter("dropped")) == ([("CAT", "a.txt!")], 1)
    assert result.status.attempts[0].stderr == "hello\n"
    script("tidy.py", "def tidy(word): return word.title()")
    assert job.run({"a.txt": ["the cat"]}).pairs() == [("Cat", "a.txt!")]


def test_a_side_file_is_committed_with_the_attempt_that_finishes():
    def leave(name):
        staging = Path(os.environ["mapreduce_task_output_dir"].removeprefix("file:"))  # noqa: SIM112
        staging.mkdir(parents=True, exist_ok=True)
        (staging / f"{name}-{staging.name[-1]}").touch()
        yield name, 1

    job = Job(leave, lambda *_: leave("reduced"), faults=[Crash("map"), Crash("reduce")])
    names = sorted(os.listdir(job.run([["mapped"]]).output))
    assert names == ["_SUCCESS", "mapped-1", "part-00000", "reduced-1"]


def test_no_task_sees_what_another_did_to_a_global():
    seen = []

    def mapper(line):
        seen.append(line)
        yield line, len(seen)

    assert [n for _, n in Job(mapper).run([[letter] for letter in "abcde"])] == [1] * 5
    assert seen == []


def test_jobs_chain_and_loop(function_count):
    swap = Job(lambda line: [line.split("\t")[::-1]], lambda n, words: [(n, sorted(words))])
    result = Chain(function_count, swap).run(LINES)
    assert result.pairs()[0] == ("1", ["cat", "ran", "saw"])
    assert [len(step.pairs()) for step in result.steps] == [5, 3]

    def halve(line):
        count("large", int(line) // 2 > 1)
        yield int(line) // 2, None

    last = iterate(Job(halve), ["16"], until=lambda result: not result.counter("large"))
    assert (last.lines(), len(last.steps)) == (["1"], 4)
    with pytest.raises(MrkitError, match="after 2 rounds"):
        iterate(Job(halve), ["16"], until=lambda result: False, max_rounds=2)


@pytest.mark.parametrize("codec", ["gz", "bz2", "deflate"])
def test_compressed_output_can_be_read_again(codec, function_count):
    packed = Job(echo, compress=codec).run(LINES * 30_000)
    assert packed.parts[0].name == f"part-00000.{codec}"
    assert function_count.run(packed).pairs() == [(word, n * 30_000) for word, n in COUNTS]


def test_jobs_at_once_do_not_disturb_each_other(function_count):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: function_count.run(["a"] * n).pairs(), range(1, 9)))
    assert results == [[("a", n)] for n in range(1, 9)]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_script_needs_no_main_guard_under_any_start_method(method, script):
    program = f"""
        import multiprocessing
        from mrkit import Job
        multiprocessing.set_start_method({method!r})
        factor = 3
        print(Job(lambda line: [(line, factor)]).run(["a"]).pairs())
    """
    output = subprocess.check_output([sys.executable, script("job.py", program)], text=True)
    assert output == "[('a', 3)]\n"


def test_temporary_output_goes_with_its_result_unless_it_was_just_asked_for(function_count):
    output = run(function_count, LINES).status.output
    assert not output.exists()
    assert run(function_count, LINES).parts[0].read_text().startswith("cat")


def test_a_script_can_count_as_a_function_does():
    job = Job("python -c 'import mrkit; mrkit.count(\"starts\", 2)'", splits=1)
    assert job.run(["a"]).counter("starts") == 2


def test_groups_are_counted_as_the_reducer_is_given_them():
    job = Job(lambda line: [(tuple(line), 1)], lambda key, _: [(key, 0)], group_fields=1)
    assert job.run(["a1", "a2", "b1"]).counter("Reduce input groups") == 2


@pytest.mark.parametrize("mapper", [lambda line: [(line, 1)], "python -c 'print(\"ab\\t1\")'"])
def test_the_shuffles_bytes_are_counted_as_in_hadoops_files(mapper):
    result = Job(mapper, splits=1, reducers=2).run(["ab"])
    assert result.counter("Map output bytes") == 5
    assert result.counter("Reduce shuffle bytes") == 5 + 2 + 2 * 6
