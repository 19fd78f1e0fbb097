"""Right answers pass, however they are written."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from mrjob.job import MRJob
from mrjob.step import MRStep

from mrkit import Chain, Job, count, iterate, whole_task
from mrkit.catalog import Awkward, Code, Exercise, find_exercise, rules
from mrkit.checker.judge import judge
from mrkit.checker.perform import perform

EMIT = 'print(word, 1, sep="\\t")'
CUT = 'word, count = line.rstrip("\\n").split("\\t")'


def words(line):
    for word in line.split():
        yield word, 1


def add(key, values):
    yield key, sum(values)


def again(line):
    word, number = line.split("\t")
    yield word, int(number)


@whole_task
def in_mapper(lines):
    print("chatter")
    yield from Counter(word for line in lines for word in line.split()).items()


@whole_task
def commonest_first(groups):
    yield from Counter({key: sum(values) for key, values in groups}).most_common()


class TwoSteps(MRJob):
    def steps(self):
        return [MRStep(mapper=self.split, combiner=self.add), MRStep(reducer=self.add)]

    def split(self, _, line):
        yield from words(line)

    def add(self, word, counts):
        yield word, sum(counts)


JOBS = {
    "combiner": Job(words, add, add),
    "in-mapper combining": Job(in_mapper, add),
    "bare keys": Job(lambda x: [(w, None) for w in x.split()], lambda k, v: [(k, len([*v]))]),
    "JSON values": Job(
        lambda line: [(word, json.dumps({"n": 1})) for word in line.split()],
        lambda word, values: [(word, sum(json.loads(value)["n"] for value in values))],
    ),
    "another order": Job(words, commonest_first),
    "one key": Job(lambda x: [("all", w) for w in x.split()], lambda _, v: Counter(v).items()),
    "chain": Chain(Job(words, reducers=0), Job(again, add)),
    "mrjob": TwoSteps,
}


@pytest.mark.parametrize("style", JOBS)
def test_a_word_count_of_functions_passes(style, exercises, verdict_on):
    assert verdict_on(exercises.words, JOBS[style]).state == "right"


@pytest.mark.parametrize(
    "edits",
    [
        {"combiner": True, "mapper": (EMIT, f"{EMIT}; print('Error?', file=sys.stderr)")},
        {"mapper": (EMIT, "print(word)"), "reducer": (CUT, "word, count = line.strip(), 1")},
        {"reducer": ("\nif current is not None:", "\nif True:")},  # Hadoop drops an idle one's line
    ],
    ids=["stderr and a combiner", "bare keys", "no guard"],
)
def test_a_word_count_of_scripts_passes(edits, scripts, exercises, verdict_on):
    verdict = verdict_on(exercises.words, scripts(**edits))
    assert (verdict.state, verdict.advice) == ("right", [])


def test_the_shipped_word_count_passes_on_any_seed(verdict_on):
    assert verdict_on(find_exercise("wordcount"), Job(words, add), seed=2**40).right


def test_a_command_keeps_its_partitioner_when_the_checker_adds_reducers(
    scripts, exercises, verdict_on
):
    scripts(
        mapper="""\
        import os, sys
        if os.environ["mapreduce_map_input_start"] == "0":
            next(sys.stdin)
        for line in sys.stdin:
            print(*line.split(",")[:2], sep="\\t")
        """
    )
    line = r"""hadoop jar $HADOOP_HOME/streaming.jar -files mapper.py \
        -D stream.num.map.output.key.fields=2 -D num.key.fields.for.partition=1 \
        -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator \
        -D mapreduce.partition.keycomparator.options='-k1,1 -k2,2n' \
        -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
        -input anything -output anywhere -mapper "python3 mapper.py" -reducer cat
    """  # noqa: E501
    assert verdict_on(exercises.series, line).state == "right"


def test_a_side_file_replaces_the_one_that_the_answer_ships(verdict_on):
    def keep(line):
        return [pair for pair in words(line) if pair[0] not in Path("stop").read_text().split()]

    exercise = Exercise(
        "stop",
        "Count the other words.",
        example={"text": ["a b b"], "stop": ["a"]},
        generate=lambda rng, size: {"text": rng.choices("abc", k=size), "stop": ["b"]},
        expect=lambda d: Counter(w for w in " ".join(d["text"]).split() if w not in d["stop"]),
        hints=["First."],
        side=["stop"],
        sizes=(10, 20),
    )
    assert verdict_on(exercise, Job(keep, add, files=["nowhere/stop"])).right


def test_a_driver_is_varied_in_every_job_that_it_runs(exercises, verdict_on):
    def driver(reducer):
        def drive(path):
            first = Job(words, reducers=0).run(path)
            return iterate(Job(again, reducer, add), first, until=lambda _: True)

        return drive

    exercise = replace(exercises.words, kind="driver", awkward=(), sizes=(6, 12))
    assert verdict_on(exercise, driver(add)).right
    assert verdict_on(exercise, driver(lambda k, v: [(k, len([*v]))])).changed == (
        "the combiner run once"
    )
    hurried = replace(exercise, rules=[rules.jobs_at_most(1)])
    assert verdict_on(hurried, driver(add)).mistake == "too-many-jobs"


@pytest.mark.parametrize(
    ("rule", "mistake", "breaks", "keeps"),
    [
        (rules.has_combiner(), "wrong-form", Job(words, add), Job(words, add, add)),
        (rules.written_as("mrjob"), "wrong-form", Job(words, add), TwoSteps),
        (
            rules.at_most("Reduce input records", lambda _: 50),
            "too-costly",
            Job(words, add),
            Job(in_mapper, add),
        ),
        (rules.heaviest_reducer(lambda _: 50), "skew", Job(words, add), Job(words, add, add)),
        (
            rules.counter("User", "lines", len),
            "wrong-counter",
            Job(words, add),
            Job(lambda line: count("lines") or words(line), add),
        ),
    ],
)
def test_a_rule_fails_only_the_answer_that_breaks_it(
    rule, mistake, breaks, keeps, exercises, verdict_on
):
    exercise = replace(exercises.words, rules=[rule], awkward=())
    assert verdict_on(exercise, breaks).mistake == mistake
    assert verdict_on(exercise, keeps).right


def test_a_tie_may_go_either_way_if_the_exercise_accepts_it(exercises, verdict_on):
    exercise = replace(
        exercises.words,
        expect=lambda lines: [min(" ".join(lines).split())],
        accept=lambda lines, rows: len(rows) == 1 and rows[0] == [max(" ".join(lines).split())],
        awkward=(),
    )
    job = Job(lambda line: [(1, word) for word in line.split()], lambda _, v: [(max(v), None)])
    assert verdict_on(exercise, job).right
    assert not verdict_on(replace(exercise, accept=None), job).right


def test_a_lazy_function_passes_and_an_eager_one_is_told_so(verdict_on):
    exercise = Exercise(
        "doubled",
        "Double each number, lazily.",
        kind="function",
        call="take(3, {answer}({0}))",
        example=(Code("endless(1)"),),
        generate=lambda rng, size: (rng.choices(range(9), k=size),),
        expect=lambda items: [2 * n for n, _ in zip(items, range(3), strict=False)],
        hints=["First."],
    )
    assert verdict_on(exercise, lambda items: (2.0 * n for n in items)).right
    eager = verdict_on(exercise, lambda items: [2 * n for n in items])
    assert (eager.state, eager.mistake) == ("wrong", "not-lazy")


def test_one_check_leaves_the_next_its_own_inputs(exercises):
    """Inputs are kept for a whole class, and an exercise's functions may change them in place."""

    def spoil(lines, _rng):
        lines.append("one more")
        return lines

    def inputs_for(seed):
        seen = []

        def noting(trial):
            seen.append(trial.inputs)
            return perform(Job(words, add), trial)

        assert judge(exercise, noting, seed).right
        return seen

    exercise = replace(exercises.words, awkward=[Awkward("one more line", spoil)])
    first, other, second = map(inputs_for, (1, 2, 1))
    assert first == second != other
