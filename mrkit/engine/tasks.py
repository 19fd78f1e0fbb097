"""The two kinds of task. This file is MapReduce; the rest of the engine is detail."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from mrkit.engine.context import Context
from mrkit.engine.errors import TaskFailed
from mrkit.engine.groups import Group, count_records, key_of, leading_fields
from mrkit.engine.job import Crash, Job, Straggle
from mrkit.engine.output import part_name, write_part
from mrkit.engine.records import Emitted
from mrkit.engine.reporter import Reporter
from mrkit.engine.shuffle import spills_of
from mrkit.engine.sorting import in_value_order
from mrkit.engine.spills import Run, merge, write_run
from mrkit.engine.splits import Split, read_split
from mrkit.engine.status import Counters, Phase
from mrkit.engine.steps import run_mapper, run_reducer


class Task(NamedTuple):
    """Orders for one attempt at one task."""

    phase: Phase
    number: int
    attempt: int
    split: Split | None  # what a map task reads
    runs: list[Run]  # what a reduce task reads
    folder: Path  # where it runs, among the shipped files
    spills: Path  # a file for the sorted runs that it writes
    staging: Path  # where its part file waits to be committed
    pairs: Path | None
    env: dict[str, str]
    origin: Path
    record: bool
    blame: bool


class Done(NamedTuple):
    """What came of an attempt."""

    failure: TaskFailed | None
    runs: list[tuple[int, Run]]  # a map task's output, by partition
    counters: Counters
    stderr: str
    message: str
    seen: dict[str, list[Any]]


def map_task(job: Job, task: Task, split: Split, context: Context) -> list[tuple[int, Run]]:
    """Read a split, map it, and leave the output sorted and partitioned on disk."""
    outputs = map_records(job, _with_progress(read_split(job, split), split, context), context)
    if not job.reducers:
        context.reporter.tally("Map output records", _write(job, task, outputs, context))
        return []
    if task.number % job.combine_every:
        job = replace(job, combiner_passes=0)
    runs, size = [], 0
    with task.spills.open("wb") as file:
        for spill in spills_of(job, outputs, context):
            for partition, groups in spill.partitions.items():
                runs.append((partition, write_run(file, [groups], spill.block_size)))
            size += spill.size
            spill.partitions.clear()  # before the next buffer fills
    _count_shuffle(job, sum(run.records for _, run in runs), size, context.reporter)
    return runs


def reduce_task(job: Job, task: Task, context: Context) -> None:
    """Merge this partition's share of every map task's output, reduce it, and write a part."""
    total = sum(run.records for run in task.runs)
    outputs = reduce_records(job, task.number, merge(task.runs, task.spills), total, context)
    context.reporter.tally("Reduce output records", _write(job, task, outputs, context))


def map_records(job: Job, blocks: Iterable[bytes], context: Context) -> Iterator[Emitted]:
    """Yield the mapper's output, counting what goes in."""

    def counted() -> Iterator[bytes]:
        for block in blocks:
            context.reporter.tally("Map input records", block.count(b"\n"))
            context.tap.lines("input", block)
            yield block

    for name in _MAP_COUNTERS if job.reducers else _MAP_COUNTERS[:2]:
        context.reporter.tally(name, 0)
    source = counted()
    for output in run_mapper(job, source, context):
        context.tap.emitted("map", output, *job.separators.after_map)
        yield output
    deque(source, maxlen=0)  # what the mapper left unread still counts


def reduce_records(
    job: Job, partition: int, blocks: Iterable[list[Group]], total: int, context: Context
) -> Iterator[Emitted]:
    """Yield the reducer's output, counting what goes in. `total` is only for showing progress."""
    reporter, records, fields = context.reporter, 0, job.group_fields
    same = leading_fields(fields, job.separators.key_field) if fields else key_of

    def counted() -> Iterator[list[Group]]:
        nonlocal records
        last_key, keys = None, 0
        for block in in_value_order(job, blocks):
            keys += len([*groupby(block, same)]) - (same(block[0]) == last_key)
            last_key = same(block[-1])
            records += count_records(block)
            context.tap.groups("reduce-in", partition, block, job.separators.reduce_input)
            yield block
            reporter.progress = min(1.0, records / max(1, total))
            reporter.signs_of_life += 1
        reporter.tally("Reduce input groups", keys)
        reporter.tally("Reduce input records", records)

    source = counted()
    held: list[Emitted] = []
    for output in run_reducer(job, "reducer", source, context):
        held.append(output)
        if records:
            yield from held
            held.clear()
    deque(source, maxlen=0)
    if records:
        yield from held
    else:
        # Hadoop starts a reducer that has no input, but throws away all that it says.
        reporter.own_counters.clear()


def new_context(task: Task, output_limit: int | None) -> Context:
    reporter = Reporter(output_limit)
    return Context(
        task.folder, task.env, reporter, origin=task.origin, record=task.record, blame=task.blame
    )


def run_task(job: Job, task: Task, context: Context) -> Done:
    """Do one attempt. However it ends, say so in plain data."""
    failure, runs = None, []
    try:
        _inject(Straggle, job, task, context)
        if task.split:
            runs = map_task(job, task, task.split, context)
        else:
            reduce_task(job, task, context)
        _inject(Crash, job, task, context)
    except TaskFailed as error:
        failure = error
    except MemoryError:
        failure = TaskFailed("memory", "The task ran out of memory.")
    except OSError as error:
        failure = TaskFailed("system", f"{type(error).__name__}: {error}")
    return outcome(context, failure, runs)


def outcome(context: Context, failure: TaskFailed | None, runs: list[tuple[int, Run]]) -> Done:
    reporter = context.reporter
    counters = reporter.counters.copy()
    counters.update(reporter.own_counters)
    return Done(failure, runs, counters, reporter.stderr, reporter.message, context.tap.seen)


def framing(records: int, partitions: int) -> int:
    """Hadoop's spill files have two more bytes for each record, and six for each partition."""
    return 2 * records + 6 * partitions


def _count_shuffle(job: Job, records: int, size: int, reporter: Reporter) -> None:
    reporter.tally("Spilled Records", records)
    for name in ("Map output materialized bytes", "Reduce shuffle bytes"):
        reporter.tally(name, size + framing(records, job.reducers))


def _write(job: Job, task: Task, outputs: Iterable[Emitted], context: Context) -> int:
    path = task.staging / part_name(job, task.number)
    return write_part(job, outputs, path, task.pairs, context)


def _with_progress(blocks: Iterable[bytes], split: Split, context: Context) -> Iterator[bytes]:
    context.reporter.tally("Bytes Read", split.length, "File Input Format Counters")
    done = 0
    for block in blocks:
        yield block
        done += len(block)
        context.reporter.progress = min(0.95, done / max(1, split.length))


def _inject(kind: type, job: Job, task: Task, context: Context) -> None:
    for fault in job.faults:
        if not isinstance(fault, kind) or (fault.phase, fault.task) != (task.phase, task.number):
            continue
        if isinstance(fault, Straggle) and task.attempt == 0:
            context.stopped.wait(fault.seconds)
            context.carry_on()
        elif isinstance(fault, Crash) and task.attempt < fault.attempts:
            tries = f"attempt {task.attempt + 1} of {job.max_attempts}"
            raise TaskFailed(
                "lost", f"{task.phase.title()} task {task.number} was made to crash, on {tries}."
            )


_MAP_COUNTERS = [
    "Map input records",
    "Map output records",
    "Map output bytes",
    "Combine input records",
    "Combine output records",
]
