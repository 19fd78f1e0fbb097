"""Run an answer's jobs under one trial's conditions, and note what goes through them."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from mrkit import api
from mrkit.checker.answers import Answer, NotAnAnswer, read_answer, with_listed_values
from mrkit.checker.limits import MAX_JOBS, Limits, Stopped
from mrkit.checker.trial import Failure, Stage, Trial
from mrkit.engine.cache import source_and_name
from mrkit.engine.job import Crash, Job
from mrkit.engine.records import encode
from mrkit.engine.splits import plan_splits
from mrkit.engine.status import FRAMEWORK, JobStatus
from mrkit.result import Result, Workspace


class Trying:
    """One answer in one trial. The input files last as long as this does."""

    def __init__(self, trial: Trial, limits: Limits) -> None:
        self.trial, self._limits = trial, limits
        self.answer: Answer | None = None
        self.jobs: list[Job] = []  # as the answer wrote them, in the order in which they started
        self._first: Job | None = None  # as it was run
        self._statuses: dict[str, JobStatus] = {}
        self.space = Workspace()
        self._inputs = _write(self.space.path / "input", trial.inputs)
        self._side = _write(self.space.path / "side", trial.side)

    def run(self, answer: Any) -> Result:
        with api.supervising(self._adjust, self._watcher), warnings.catch_warnings(action="ignore"):
            return self._drive(answer) if self.trial.kind == "driver" else self._run_jobs(answer)

    def stages(self) -> list[Stage]:
        statuses: list[JobStatus | None] = [*self._statuses.values(), *[None] * len(self.jobs)]
        return [_stage(job, status) for job, status in zip(self.jobs, statuses, strict=False)]

    def split_starts(self) -> dict[str, list[int]]:
        """Return the numbers of the lines with which each file's later splits begin."""
        found: dict[str, list[int]] = {}
        for split in plan_splits(self._first, self._inputs) if self._first else []:
            if split.start:
                lines = self.trial.inputs[split.path.name]
                ends = accumulate(len(encode(line)) + 1 for line in lines)
                start = 1 + sum(end <= split.start for end in ends)
                found.setdefault(split.path.name, []).extend([start] * (start < len(lines)))
        return {name: sorted(set(starts)) for name, starts in found.items()}

    def _run_jobs(self, answer: Any) -> Result:
        trial = self.trial
        if trial.listed_values and isinstance(answer, type):
            answer = with_listed_values(answer)
        self.answer = read_answer(answer, trial.arguments)
        if trial.without_reducer:
            first = self.answer.jobs[0]
            tabbed = first.separators._replace(output="\t")
            bare = replace(first, reducer=None, group_fields=None, separators=tabbed)
            return api.run(bare, *self._inputs)
        result = api.run(self.answer.jobs, *self._inputs)
        if self.answer.mrjob:
            from mrkit.mrjob_steps import decoder  # only now, as mrjob is slow to import

            result.decode = decoder(self.answer.mrjob, trial.arguments)
        return result

    def _drive(self, driver: Any) -> Result:
        if not callable(driver):
            raise NotAnAnswer("Give check the driver itself: a function that takes a path.")
        path = self._inputs[0] if len(self._inputs) == 1 else self._inputs[0].parent
        result = driver(str(path), *self.trial.arguments)
        if not isinstance(result, Result):
            raise NotAnAnswer(f"A driver returns the Result of its last job, not {result!r:.80}.")
        return result

    def _watcher(self) -> Callable[[JobStatus], None]:
        keep_limits = self._limits.watcher()

        def watch(status: JobStatus) -> None:
            self._statuses[status.id] = status
            keep_limits(status)

        return watch

    def _adjust(self, job: Job) -> Job:
        trial = self.trial
        self.jobs.append(job)
        if len(self.jobs) > MAX_JOBS:
            raise Stopped(Failure("timeout", f"It had run {MAX_JOBS} jobs, and was still going."))
        # There is no telling which of a driver's jobs will be its last.
        last = not self.answer or len(self.jobs) == len(self.answer.jobs)
        own = not job.reducers or job.cuts is not None or (last and trial.last_reducers_own)
        sizes = [path.stat().st_size for path in self._inputs]
        files = [spec for spec in job.files if source_and_name(spec)[1] not in trial.side]
        adjusted = replace(
            with_listed_values(job) if trial.listed_values else job,
            splits=1 if trial.splits == 1 else max(1, trial.splits * sum(sizes) // max(1, *sizes)),
            block_size=Job.block_size,
            min_split_size=1,
            reducers=job.reducers if own else trial.reducers or job.reducers,
            combiner_passes=trial.combiner_passes,
            combine_every=trial.combine_every,
            value_order=1 if trial.value_order == "shuffled" else trial.value_order,
            files=[*files, *self._side],
            faults=[Crash("map"), Crash("reduce")] if trial.retries else [],
            max_attempts=2 if trial.retries else 1,
            speculate=False,
            lazy_output=False,
            **self._limits.settings(),
        )
        self._first = self._first or adjusted
        return adjusted


def _write(folder: Path, files: dict[str, list[str]]) -> list[Path]:
    for name, lines in files.items():
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(encode("".join(f"{line}\n" for line in lines)))
    return [folder / name for name in files]


def _stage(job: Job, status: JobStatus | None) -> Stage:
    attempts = sorted(status.attempts, key=lambda attempt: attempt.task) if status else []
    return Stage(
        combiner=bool(job.reducers and job.combiner),
        reducer=bool(job.reducers and job.reducer),
        own_reducers=job.reducers,
        partitioned=job.partition_by is not None or job.cuts is not None,
        counters=status.counters if status else {},
        loads=[
            attempt.counters[FRAMEWORK, "Reduce input records"]
            for attempt in attempts
            if attempt.phase == "reduce" and attempt.state == "SUCCEEDED"
        ],
    )
