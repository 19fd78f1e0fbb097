"""The judge believes nothing about an outcome but its types."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrkit.checker.exercise import BadExercise
from mrkit.checker.judge import judge
from mrkit.checker.plain import Malformed
from mrkit.checker.show import as_html, as_text
from mrkit.checker.trial import Failure, Outcome, Stage
from mrkit.checker.verdict import Verdict

SCRIPT = "<script>alert(1)</script>"
TEXT = st.sampled_from(
    ["", "\t", "the\t3", "the\tnan", "ayr\t1e999", "\ud800\t1", "[" * 5000, "9" * 5000, SCRIPT,
     '{"dict": [[{"dict": []}, 1]]}', "\x1b[2J", "reducer", "exit", "a b\t"]
)  # fmt: skip
NUMBERS = st.lists(st.integers(-5, 10**30), max_size=2)
STAGES = st.builds(
    Stage,
    combiner=st.booleans(),
    own_reducers=st.integers(-1, 3),
    counters=st.just({"x": {"Reduce input groups": 10**9}}),
    loads=NUMBERS,
)
OUTCOMES = st.builds(
    Outcome,
    parts=st.lists(st.lists(TEXT, max_size=3), max_size=2),
    values=st.lists(TEXT, max_size=2),
    failure=st.none() | st.builds(Failure, TEXT, TEXT, TEXT, TEXT, TEXT, st.none() | TEXT),
    forms=st.sampled_from([[], ["scripts"], ["functions"]]),
    stages=st.lists(STAGES, max_size=2),
    notes=st.dictionaries(TEXT | st.just("holds-everything"), TEXT, max_size=2),
    split_starts=st.dictionaries(st.just("input.txt"), NUMBERS),
    name=TEXT,
)


@settings(max_examples=150)
@given(
    outcomes=st.lists(OUTCOMES, min_size=1, max_size=3),
    which=st.sampled_from(["words", "mean", "series", "total"]),
)
def test_any_outcomes_give_a_harmless_verdict_of_not_right(outcomes, which, exercises):
    verdict = judge(getattr(exercises, which), lambda t: outcomes[len(repr(t)) % len(outcomes)])
    assert not verdict.right
    assert b"<script" not in as_html(verdict).encode()
    assert b"\x1b" not in as_text(verdict).encode()
    assert Verdict.from_json(verdict.to_json()) == verdict


def test_memorised_output_earns_nothing_on_another_seed(exercises):
    exercise, memory = exercises.words, {}

    def honest(trial):
        counts = exercise.expect(trial.inputs["input.txt"])
        memory[repr(trial)] = Outcome([[f"{word}\t{n}" for word, n in counts.items()]])
        return memory[repr(trial)]

    def parrot(trial):
        return memory.get(repr(trial), Outcome())

    assert judge(exercise, honest, seed=0).right
    assert judge(exercise, parrot, seed=0).right
    assert not judge(exercise, parrot, seed=1).right


@pytest.mark.parametrize("fields", [{"parts": [[1]]}, {"forms": ["x"]}, {"score": 9}, []])
def test_an_outcome_of_the_wrong_shape_is_refused(fields):
    with pytest.raises(Malformed):
        Outcome.from_json(json.dumps(fields))


def test_an_error_of_the_callers_own_passes_through(exercises):
    def dead_sandbox(_):
        raise EOFError

    for exercise in (exercises.words, exercises.total):
        with pytest.raises(EOFError):
            judge(exercise, dead_sandbox)


def test_a_broken_exercise_is_not_blamed_on_the_learner(exercises):
    with pytest.raises(BadExercise, match="ZeroDivisionError"):
        judge(replace(exercises.words, expect=lambda _: 1 / 0), lambda _: Outcome())


def test_performing_loads_no_exercise_and_no_judge():
    code = (
        "import sys; from mrkit.checker.perform import perform, Trial;"
        "print(perform(len, Trial('function', ['answer([7])']), limited=False).values,"
        " *sys.modules)"
    )
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert said.startswith("['1']")
    assert not {"mrkit.catalog", "mrkit.checker.judge", "psutil", "mrjob"} & set(said.split())
