"""What a Spark task does: one of the engine's tasks, in one of the engine's workers.

As on Hadoop, a map task leaves sorted runs and a reduce task merges them. In between, the runs
travel through Spark's shuffle in pieces, with the number of their reducer as the key.
"""

import io
import os
import shutil
import socket
import sys
import tarfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from mrkit.backends.shipping import LIBRARY
from mrkit.engine.attempts import task_variables
from mrkit.engine.cache import furnish
from mrkit.engine.errors import JobFailed, TaskFailed
from mrkit.engine.job import Job
from mrkit.engine.packing import PACKAGE
from mrkit.engine.records import BLOCK
from mrkit.engine.scheduler import PhaseRunner
from mrkit.engine.slots import InWorker, Order, Tell, task_environment
from mrkit.engine.spills import Run
from mrkit.engine.splits import Split
from mrkit.engine.status import Attempt, JobStatus, Phase
from mrkit.engine.tasks import Done, Task

# What to do with a finished task's part file and pickled pairs, if it has them.
Deliver = Callable[[Path | None, Path | None], Iterable[Any]]
_unpacked: dict[str, TemporaryDirectory[str]] = {}  # the latest job's bundle, by its id


class Brief(NamedTuple):
    """All that a Spark task is told about its job."""

    job: Job  # the settings alone: a learner's code is loaded only in the engine's workers
    job_id: str
    bundle: Any  # a broadcast tar of the packed job, its side files and its library
    module_path: list[str] | None  # the driver's, if this is the driver's machine
    origin: Path
    pairs: bool
    deliver: Deliver
    reports: Any  # an accumulator of Reports


class Report(NamedTuple):
    """How one task went. Spark passes it on only if its own task ends well."""

    worker: tuple[str, int]
    attempts: list[Attempt]
    failure: TaskFailed | None


class Piece(NamedTuple):
    """Some bytes of one sorted run."""

    origin: tuple[int, int]  # the map task, and which of its runs
    run: Run
    offset: int
    data: bytes


class Appending:
    """How Spark is to add up lists of Reports."""

    def zero(self, value: list[Report]) -> list[Report]:
        return []

    def addInPlace(self, reports: list[Report], more: list[Report]) -> list[Report]:
        reports += more
        return reports


def map_split(
    brief: Brief, number: int, split: Split, blocks: Iterable[bytes] | None
) -> Iterator[Any]:
    """Run a map task. `blocks` are the split's lines, unless its file can be read from here."""
    with _scratch() as folder:
        launcher = _Launcher(brief, Path(folder), split)
        if blocks is not None:
            copy = Path(folder, "input")
            with copy.open("wb") as file:
                file.writelines(blocks)
            launcher.source = Split(copy, 0, copy.stat().st_size, split.uri)
        if not launcher.run("map", number):
            yield from ((partition, None) for partition in range(brief.job.reducers))
        elif brief.job.reducers:
            for index, (partition, run) in enumerate(launcher.left):
                yield from ((partition, piece) for piece in _pieces((number, index), run))
        else:
            yield from launcher.deliver()


def reduce_partition(
    brief: Brief, number: int, shuffled: Iterable[tuple[int, Piece | None]]
) -> Iterator[Any]:
    """Put the runs together again on this disk, from pieces in any order, and reduce them."""
    with _scratch() as folder:
        runs: dict[tuple[int, int], Run] = {}
        with Path(folder, "runs").open("wb") as file:
            end = 0
            for _, piece in shuffled:
                if piece is None:
                    return  # a map task has failed, and so has the job
                if piece.origin not in runs:
                    start, end = end, end + piece.run.end - piece.run.start
                    runs[piece.origin] = piece.run._replace(path=file.name, start=start, end=end)
                file.seek(runs[piece.origin].start + piece.offset)
                file.write(piece.data)
        launcher = _Launcher(brief, Path(folder), runs=[runs[origin] for origin in sorted(runs)])
        if launcher.run("reduce", number):
            yield from launcher.deliver()


def _pieces(origin: tuple[int, int], run: Run) -> Iterator[Piece]:
    with open(run.path, "rb") as file:
        file.seek(run.start)
        for start in range(run.start, run.end, BLOCK):
            yield Piece(origin, run, start - run.start, file.read(min(BLOCK, run.end - start)))


class _Launcher:
    """Starts one task's attempts for the engine's scheduler, which times and retries them."""

    def __init__(
        self, brief: Brief, folder: Path, split: Split | None = None, runs: Iterable[Run] = ()
    ) -> None:
        self._brief, self._folder, self._split, self._runs = brief, folder, split, list(runs)
        self._bundle = _unpack(brief)
        self.source = split
        self.left: list[tuple[int, Run]] = []

    def run(self, phase: Phase, number: int) -> bool:
        """Try the task as often as the job allows, report, and return whether it succeeded."""
        from pyspark import TaskContext

        brief, failure = self._brief, None
        status = JobStatus(id=brief.job_id, attempts=[])
        scheduler = PhaseRunner(phase, 0, brief.job, {number: self._split}, status, self)  # type: ignore[arg-type]
        scheduler.waiting.append(number)
        # Spark has its own retries, for a lost executor. Their attempts need new numbers.
        spark_task: Any = TaskContext.get()
        scheduler.tries[number] = spark_task.attemptNumber() * brief.job.max_attempts
        try:
            scheduler.run(lambda status: None)
        except JobFailed as error:
            failure = error.failure  # raising it would only make Spark try it all over again
        brief.reports.add([Report((socket.gethostname(), os.getpid()), status.attempts, failure)])
        return failure is None

    def launch(self, attempt: Attempt, last_chance: bool, tell: Tell) -> InWorker:
        brief, scratch = self._brief, self._folder / attempt.id
        staging = scratch / "output"
        furnish(self._bundle / "cache", scratch / "work")
        staging.mkdir()
        variables = task_variables(attempt.id, self._split, staging)
        self._task = Task(
            phase=attempt.phase,
            number=attempt.task,
            attempt=attempt.number,
            split=self.source,
            runs=self._runs,
            folder=scratch / "work",
            spills=scratch / "spills",
            staging=staging,
            pairs=scratch / "pairs" if brief.pairs else None,
            env={**task_environment(), **brief.job.env, **variables},
            origin=brief.origin,
            record=False,
            blame=last_chance,
        )
        # Spark's own folder is on this path too, and may hold files that the job never shipped.
        installed = [entry for entry in sys.path if entry and entry != os.getcwd()]
        path = brief.module_path or [*installed, str(self._bundle / LIBRARY)]
        return InWorker(Order(self._task, self._bundle / "job", path, brief.job.output_limit), tell)

    def commit(self, attempt: Attempt, done: Done) -> None:
        self.left = done.runs

    def discard(self, attempt: Attempt) -> None:
        shutil.rmtree(self._folder / attempt.id, ignore_errors=True)

    def deliver(self) -> Iterable[Any]:
        return self._brief.deliver(next(self._task.staging.iterdir(), None), self._task.pairs)


def _unpack(brief: Brief) -> Path:
    if brief.job_id not in _unpacked:
        while _unpacked:
            _unpacked.popitem()[1].cleanup()
        folder = _scratch()
        with tarfile.open(fileobj=io.BytesIO(brief.bundle.value)) as tar:
            tar.extractall(folder.name, filter="data")
        _unpacked[brief.job_id] = folder
        _let_workers_find_mrkit()
    return Path(_unpacked[brief.job_id].name)


def _let_workers_find_mrkit() -> None:
    home, path = str(Path(PACKAGE).parent), os.environ.get("PYTHONPATH", "")
    if home.endswith(".zip") and home not in path:
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [home, path]))


# Spark clears its local folders when it stops, even if it has had to kill this process.
_scratch = partial(
    TemporaryDirectory,
    prefix="mrkit-",
    dir=os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or None,
    ignore_cleanup_errors=True,
)
