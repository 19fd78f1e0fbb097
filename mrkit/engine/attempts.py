"""Give each attempt its name, folders, environment and slot, and keep what it leaves."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mrkit.engine.cache import fill_cache, furnish
from mrkit.engine.inputs import uri
from mrkit.engine.job import MB, Job
from mrkit.engine.output import TEMPORARY, commit_task
from mrkit.engine.packing import pack
from mrkit.engine.slots import InThread, InWorker, Order, Tell, task_environment
from mrkit.engine.spills import Run
from mrkit.engine.splits import Split
from mrkit.engine.status import Attempt, JobStatus
from mrkit.engine.tasks import Done, Task

SMALL_INPUT = 1 * MB  # below this, starting workers for commands costs more than it saves

# Hadoop gives each of a task's own settings under its old name too.
_OLD_NAMES = {
    "mapreduce_job_id": "mapred_job_id",
    "mapreduce_task_id": "mapred_tip_id",
    "mapreduce_task_attempt_id": "mapred_task_id",
    "mapreduce_task_partition": "mapred_task_partition",
    "mapreduce_task_ismap": "mapred_task_is_map",
    "mapreduce_task_output_dir": "mapred_work_output_dir",
    "mapreduce_map_input_file": "map_input_file",
    "mapreduce_map_input_start": "map_input_start",
    "mapreduce_map_input_length": "map_input_length",
}


def attempt_id(job_id: str, phase: str, task: int, number: int) -> str:
    return f"attempt{job_id.removeprefix('job')}_{phase[0]}_{task:06}_{number}"


def task_variables(attempt: str, split: Split | None, staging: Path) -> dict[str, str]:
    """Return what the environment tells a task about itself."""
    _, cluster, job, phase, task, _ = attempt.split("_")
    variables = {
        "mapreduce_job_id": f"job_{cluster}_{job}",
        "mapreduce_task_id": f"task_{cluster}_{job}_{phase}_{task}",
        "mapreduce_task_attempt_id": attempt,
        "mapreduce_task_partition": str(int(task)),
        "mapreduce_task_ismap": "true" if phase == "m" else "false",
        "mapreduce_task_output_dir": uri(staging),
    }
    if split:
        variables["mapreduce_map_input_file"] = split.uri
        variables["mapreduce_map_input_start"] = str(split.start)
        variables["mapreduce_map_input_length"] = str(split.length)
    return variables | {_OLD_NAMES[name]: value for name, value in variables.items()}


class Launcher:
    """Starts one job's attempts, and carries the map tasks' output over to the reduce tasks."""

    def __init__(
        self,
        job: Job,
        splits: Sequence[Split],
        status: JobStatus,
        *,
        record: bool,
        blame: bool,
        pairs: Path | None,
    ) -> None:
        self._job, self._splits, self._status = job, splits, status
        self._record, self._blame, self._pairs = record, blame, pairs
        self._origin = Path.cwd()
        self._env = task_environment() | {"mapreduce_job_reduces": str(job.reducers)}
        self._env |= {name: str(value) for name, value in job.env.items()}
        self._env["mapreduce_job_maps"] = str(len(splits))
        self._runs: list[list[tuple[int, Run]]] = [[] for _ in range(job.reducers)]
        self._tasks: dict[str, Task] = {}
        self._cache, self._job_file = status.scratch / "cache", status.scratch / "job"
        fill_cache(job, self._cache)
        small = sum(split.length for split in splits) < SMALL_INPUT
        self._in_threads = small and not any(map(callable, job.steps))
        if not self._in_threads:
            self._job_file.write_bytes(pack(job))
            self._module_path = [os.path.abspath(entry) for entry in sys.path]

    def launch(self, attempt: Attempt, last_chance: bool, tell: Tell) -> InThread | InWorker:
        task = self._tasks[attempt.id] = self._task(attempt, last_chance)
        furnish(self._cache, task.folder)
        if self._writes_part(attempt):
            task.staging.mkdir(parents=True)
        if self._in_threads:
            return InThread(self._job, task, tell)
        order = Order(task, self._job_file, self._module_path, self._job.output_limit)
        return InWorker(order, tell)

    def commit(self, attempt: Attempt, done: Done) -> None:
        task = self._tasks.pop(attempt.id)
        commit_task(task.staging, self._status.output)
        if task.pairs and self._pairs:
            shutil.move(task.pairs, self._pairs / f"part-{task.number:05}")
        for partition, run in done.runs:
            self._runs[partition].append((task.number, run))
        shutil.rmtree(task.folder, ignore_errors=True)
        if not done.runs:
            with suppress(OSError):
                task.spills.unlink()

    def discard(self, attempt: Attempt) -> None:
        task = self._tasks.pop(attempt.id)
        for folder in (task.folder, task.staging):
            shutil.rmtree(folder, ignore_errors=True)
        for file in filter(None, (task.spills, task.pairs)):
            with suppress(OSError):
                file.unlink()

    def _writes_part(self, attempt: Attempt) -> bool:
        return attempt.phase == "reduce" or not self._job.reducers

    def _task(self, attempt: Attempt, last_chance: bool) -> Task:
        is_map = attempt.phase == "map"
        split = self._splits[attempt.task] if is_map else None
        folder = self._status.scratch / attempt.id
        staging = self._status.output / TEMPORARY / attempt.id
        has_pairs = self._pairs and self._writes_part(attempt)
        return Task(
            phase=attempt.phase,
            number=attempt.task,
            attempt=attempt.number,
            split=split,
            # In the order of the map tasks, not of their finishing, so that runs repeat.
            runs=[] if is_map else [run for _, run in sorted(self._runs[attempt.task])],
            folder=folder,
            spills=folder.with_suffix(".spills"),
            staging=staging,
            pairs=folder.with_suffix(".pairs") if has_pairs else None,
            env=self._env | task_variables(attempt.id, split, staging),
            origin=self._origin,
            record=self._record,
            blame=self._blame and last_chance,
        )
