"""Run jobs from Python: one, a chain of them, or one again and again."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, Self

from mrkit import watching
from mrkit.engine import job as engine
from mrkit.engine.errors import BadJob, MrkitError
from mrkit.engine.inputs import find_files
from mrkit.engine.output import refuse_existing
from mrkit.engine.scheduler import Watch, run_job
from mrkit.engine.splits import plan_splits
from mrkit.result import Result, Workspace
from mrkit.staging import stage

Output = str | PathLike[str] | None
Change = Callable[[engine.Job], engine.Job]
_supervisors: list[tuple[Change, Callable[[], Watch]]] = []


class Job(engine.Job):
    """A mapper, and optionally a reducer and a combiner: functions, or streaming commands.

    >>> def lengths(line):
    ...     for word in line.split():
    ...         yield len(word), word
    >>> def first(length, words):
    ...     yield length, min(words)
    >>> Job(lengths, first).run(["to be or not", "is it"]).pairs()
    [(2, 'be'), (3, 'not')]
    """

    def run(self, *inputs: Any, output: Output = None, on: Any = "local", **changes: Any) -> Result:
        """Run the job. See `mrkit.run`."""
        return run(self, *inputs, output=output, on=on, **changes)

    def but(self, **changes: Any) -> Self:
        """Return a copy with some settings changed."""
        return _changed(self, changes)  # type: ignore[return-value]

    def export(self, folder: str | PathLike[str], **options: Any) -> Any:
        """Write the job as plain scripts, with the `hadoop jar` line that runs them."""
        return import_module("mrkit.backends.export").export(self, Path(folder), **options)

    def __repr__(self) -> str:
        usual = vars(engine.Job(self.mapper)) | {"mapper": None}
        unusual = {name: value for name, value in vars(self).items() if value != usual[name]}
        shown = (f"{name}={getattr(v, '__name__', None) or repr(v)}" for name, v in unusual.items())
        return f"Job({', '.join(shown)})"


class Chain:
    """Jobs that run one after another. Each reads the lines that the one before it wrote."""

    def __init__(self, *jobs: Any) -> None:
        self.jobs = [job for item in jobs for job in jobs_in(item)]

    def run(self, *inputs: Any, output: Output = None, on: Any = "local", **changes: Any) -> Result:
        """Run the jobs, and return the last one's result. See `mrkit.run`."""
        return run(self, *inputs, output=output, on=on, **changes)

    def __repr__(self) -> str:
        return f"Chain({', '.join(map(repr, self.jobs))})"


def run(
    job: Any,
    *inputs: Any,
    output: Output = None,
    on: Any = "local",
    args: Sequence[str] = (),
    **changes: Any,
) -> Result:
    """Run a Job, a Chain or list of them, or an MRJob class (with its command line `args`).

    An input is a path or glob, a list of lines, a list of splits (each a list of lines), a dict
    of file names and lines, or an earlier result. Without `output`, the part files last as long
    as the result does. `on` is "local", "hadoop", "spark" or a SparkSession. Any other argument
    changes that setting in every job.
    """
    jobs = [_changed(each, changes) for each in jobs_in(job, args)]
    if not jobs:
        raise BadJob("There is no job to run.")
    if output is not None and on == "local":
        refuse_existing(Path(output))  # now, and not after all but the last job have run
    results: list[Result] = []
    for number, each in enumerate(jobs, 1):
        where = output if number == len(jobs) else None
        results.append(_run_one(each, results[-1:] or inputs, where, on))
    results[-1].earlier = results[:-1]
    if _is_mrjob(job):
        results[-1].decode = import_module("mrkit.mrjob_steps").decoder(job, args)
    return results[-1]


def iterate(
    job: Any, *inputs: Any, until: Callable[[Result], object], max_rounds: int = 50, **options: Any
) -> Result:
    """Run a job on its own output, round after round, until `until(result)` is true."""
    if "output" in options:
        raise BadJob("A loop cannot know which round is its last. Copy result.output afterwards.")
    steps: list[Result] = []
    for _ in range(max_rounds):
        result = run(job, *(steps[-1:] or inputs), **options)
        result.earlier = steps + result.earlier
        steps = result.steps
        if until(result):
            return result
    raise MrkitError(f"The loop had not finished after {max_rounds} rounds (see max_rounds).")


def jobs_in(item: Any, args: Sequence[str] = ()) -> list[engine.Job]:
    """Return the jobs that something stands for, in order."""
    if _is_mrjob(item):
        return list(import_module("mrkit.mrjob_steps").jobs(item, args))
    if args:
        raise BadJob("Only an MRJob class takes args.")
    if isinstance(item, Chain):
        return item.jobs
    if isinstance(item, list | tuple):
        return Chain(*item).jobs
    if isinstance(item, engine.Job):
        return [item]
    raise BadJob(f"Expected a Job, a Chain or an MRJob class, not {item!r:.200}.")


@contextmanager
def supervising(change: Change, watcher: Callable[[], Watch]) -> Iterator[None]:
    """Pass each job that is run inside the block through `change`, and watch it with `watcher()`.

    Such jobs stay out of the history, where a check's dozens would crowd out the learner's own.
    """
    _supervisors.append((change, watcher))
    try:
        yield
    finally:
        _supervisors.remove((change, watcher))


def _run_one(job: engine.Job, inputs: Sequence[Any], output: Output, on: Any) -> Result:
    for change, _ in _supervisors:
        job = change(job)
    watcher = _supervisors[-1][1] if _supervisors else watching.watcher
    space = Workspace()
    try:
        paths, presplit = stage(inputs, space.path / "input")
        job = replace(job, splits=1) if presplit else job
        last_step = job.reducer if job.reducers and job.reducer else job.mapper
        pickles = space.path if callable(last_step) else None
        where = space.path / "output" if output is None else output
        options: dict[str, Any] = {"watch": watcher(), "pairs": pickles}
        splits = []
        if on == "local":
            splits = plan_splits(job, find_files(paths, job.recursive))
            if presplit:  # number them as they were given
                splits.sort(key=lambda split: (split.path, split.start))
            status = run_job(job, splits, Path(where), **options)
        else:
            session = None if isinstance(on, str) else on
            status = _back_end(on).run_job(job, paths, os.fspath(where), session=session, **options)
    except BaseException:
        space.remove()
        raise
    return Result(job, splits, status, pickles, keep=(space, inputs))


def _back_end(on: Any) -> Any:
    name = "spark" if hasattr(on, "sparkContext") else on
    if name not in ("hadoop", "spark"):
        raise BadJob(f'on must be "local", "hadoop", "spark" or a SparkSession, not {on!r}.')
    return import_module(f"mrkit.backends.{name}")


def _changed(job: engine.Job, changes: dict[str, Any]) -> engine.Job:
    settings = [field.name for field in fields(job)]
    for name in changes.keys() - set(settings):
        from difflib import get_close_matches

        guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, settings, 1))
        raise BadJob(f"A job has no setting called {name}.{guess}")
    return replace(job, **changes) if changes else job


def _is_mrjob(item: Any) -> bool:
    return isinstance(item, type) and any(base.__name__ == "MRJob" for base in item.__mro__)
