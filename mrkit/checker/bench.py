"""Run an answer on an input, and hold what it did against what it should have done."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from mrkit.checker.compare import Comparison, Rows, compare
from mrkit.checker.exercise import BadExercise, Data, Exercise, Rule
from mrkit.checker.trial import Outcome, Trial

ONLY_FILE = "input.txt"

Files = dict[str, list[str]]


@dataclass(frozen=True)
class Run:
    """One trial, with its outcome and what is wrong with that."""

    data: Data
    trial: Trial
    outcome: Outcome
    comparison: Comparison
    right_output: bool
    broken: Rule | None = None
    complaint: str = ""

    @property
    def fault(self) -> str:
        """The sort of fault, which must stay the same while an input shrinks. Empty if none."""
        if failure := self.outcome.failure:
            errors = re.findall(r"^[\w.]+Error\b", failure.detail, re.MULTILINE)
            return " ".join([failure.kind, failure.role, *errors[-1:]])
        if not self.right_output:
            return "order" if self.comparison.same_rows else "rows"
        return "rule" if self.broken else ""

    @property
    def has_combiner(self) -> bool:
        return any(stage.combiner for stage in self.outcome.stages)


class Bench:
    """An exercise, and the means to try an answer to it. No trial is performed twice."""

    def __init__(self, exercise: Exercise, perform_trial: Callable[[Trial], Outcome]) -> None:
        self.exercise = exercise
        self._perform = perform_trial
        self._outcomes: dict[str, Outcome] = {}

    def run(self, data: Data, setting: Trial) -> Run:
        """Run the answer on `data`, with the choices made in `setting`."""
        exercise, trial = self.exercise, self.trial(data, setting)
        outcome = self.perform(trial)
        with blaming(exercise):
            comparison = compare(exercise, self.expected(data), outcome.parts)
        right = not outcome.failure and (comparison.same or self._accepts(data, outcome))
        run = Run(data, trial, outcome, comparison, right)
        rules = [rule for rule in exercise.rules if not rule.cost]
        if not right:  # only the wrong form matters more than the wrong output
            rules = [rule for rule in rules if rule.mistake == "wrong-form" and not outcome.failure]
        return self.under_rules(run, rules)

    def expected(self, data: Data) -> Rows:
        return _expected(self.exercise, json.dumps(as_read(data)))

    def again(self, run: Run, **changes: Any) -> Run:
        return self.run(run.data, replace(run.trial, **changes))

    def under_rules(self, run: Run, rules: list[Rule]) -> Run:
        """Return the run, marked with the first rule that it breaks."""
        for rule in rules:
            with blaming(self.exercise):
                complaint = rule.complaint(as_read(run.data), run.outcome)
            if complaint:
                return replace(run, broken=rule, complaint=complaint)
        return run

    def trial(self, data: Data, setting: Trial) -> Trial:
        exercise, files = self.exercise, as_files(data)
        with blaming(exercise):
            arguments = exercise.arguments(as_read(data)) if exercise.arguments else []
        return replace(
            setting,
            kind=exercise.kind,
            inputs={name: lines for name, lines in files.items() if name not in exercise.side},
            side={name: lines for name, lines in files.items() if name in exercise.side},
            arguments=[str(argument) for argument in arguments],
        )

    def perform(self, trial: Trial) -> Outcome:
        if (key := repr(trial)) not in self._outcomes:
            self._outcomes[key] = self._perform(trial)
        return self._outcomes[key]

    def delivered(self, run: Run, **changes: Any) -> list[list[str]]:
        """Return the lines that each reducer of the first job was sent, as far as is known."""
        if self.exercise.kind != "job" or not any(s.own_reducers for s in run.outcome.stages[:1]):
            return []
        return self.perform(replace(run.trial, without_reducer=True, **changes)).parts

    def gives(self, run: Run, output: Callable[[Data], Any], data: Data = None) -> bool:
        """Say whether a run's output is what `output` makes of its input, or of `data`."""
        try:
            rows = Rows(output(as_read(run.data if data is None else data)))
            return compare(self.exercise, rows, run.outcome.parts).same and not run.outcome.failure
        except Exception:  # a wrong method may well crash on this input
            return False

    def valid(self, data: Data) -> bool:
        """Say whether an input of the checker's own making keeps the task's promises."""
        try:
            self.expected(data)
            self.trial(data, Trial())
            return not self.exercise.valid or bool(self.exercise.valid(as_read(data)))
        except Exception:
            return False

    def header_lines(self, name: str) -> int:
        header = self.exercise.header
        return int(header if isinstance(header, bool) else name in header)

    def _accepts(self, data: Data, outcome: Outcome) -> bool:
        if not self.exercise.accept:
            return False
        # Hadoop adds a tab to a line that has none.
        rows = [line.split("\t") for line in outcome.lines]
        rows = [row[:1] if row[1:] == [""] else row for row in rows]
        try:
            return bool(self.exercise.accept(as_read(data), rows))
        except Exception:
            return False


@lru_cache(maxsize=200)  # a whole class is marked on the same inputs
def _expected(exercise: Exercise, data_as_json: str) -> Rows:
    return Rows(exercise.expect(json.loads(data_as_json)))


@contextmanager
def blaming(exercise: Exercise) -> Iterator[None]:
    """Report an error in the exercise's own code as that, and not as the learner's."""
    try:
        yield
    except BadExercise:
        raise
    except Exception as error:
        raise BadExercise(f"The definition of {exercise.name!r} raised {error!r}") from error


def as_files(data: Data) -> Files:
    files = data if isinstance(data, dict) else {ONLY_FILE: data}
    return {name: list(lines) for name, lines in files.items()}


def shaped_like(data: Data, files: Files) -> Data:
    return files if isinstance(data, dict) else files[ONLY_FILE]


def file_text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def as_read(data: Data) -> Data:
    r"""Return an input as a mapper sees it.

    >>> as_read(["\ufeffa\r", "b\rc"])
    ['a', 'b', 'c']
    """
    texts = {
        name: file_text(lines).removeprefix("\ufeff") for name, lines in as_files(data).items()
    }
    return shaped_like(
        data, {name: re.split("\r\n?|\n", text)[:-1] for name, text in texts.items()}
    )
