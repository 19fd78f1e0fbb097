"""Turn an MRJob class into Jobs, by way of the options that mrjob would give to Hadoop."""

import os
import sys
import warnings
from dataclasses import replace
from functools import cache
from typing import Any

from mrjob.conf import combine_jobconfs
from mrjob.job import MRJob
from mrjob.options import _parse_raw_args
from mrjob.runner import _SORT_VALUES_JOBCONF
from mrjob.step import MRStep
from mrjob.util import expand_path

from mrkit.engine.errors import BadJob
from mrkit.engine.job import Job
from mrkit.hadoop import classes, command
from mrkit.hadoop.options import Options, unsupported
from mrkit.hadoop.properties import PARTITIONER
from mrkit.mrjob_steps import mistakes
from mrkit.mrjob_steps.tasks import step_function

# mrjob's other options set up its own runners, which play no part here.
HONOURED = {"jobconf", "cmdenv", "upload_files", "upload_dirs", "upload_archives"}
HARMLESS = {"quiet", "verbose", "conf_paths"}


def plan(cls: Any, args: list[str]) -> list[Job]:
    try:
        mrjob = _instance(cls, args)
        steps = _steps(mrjob)
        shipped, task_args = _shipment(mrjob, args)
    except (TypeError, ValueError) as error:  # how mrjob objects to a class or to its options
        raise BadJob(f"{cls.__name__}: {error}") from None

    jobs, doubts = [], []
    for number, step in enumerate(steps):
        job, notes = _as_streaming(_options(mrjob, step, number == 0, number == len(steps) - 1))
        functions: dict[str, Any] = {
            role: step_function(cls, task_args, number, role, step, job.separators)
            for role in mistakes.ROLES
            if getattr(job, role)
        }
        name = cls.__name__ + (f", step {number + 1} of {len(steps)}" if len(steps) > 1 else "")
        jobs.append(replace(job, name=job.name or name, **functions, **shipped))
        doubts.append(notes)
    for doubt in _worth_saying(mrjob, steps, doubts):
        warnings.warn(f"{cls.__name__}: {doubt}", stacklevel=5)
    return jobs


def _instance(cls: Any, args: list[str]) -> Any:
    if {"-h", "--help"} & set(args):
        raise unsupported("--help in args", "Put the class in a file, and run that with --help.")
    mrjob = cls(args)
    # Here and below: building one of mrjob's parsers takes longer than running a small job.
    for dest, option, values in _parse_raw_args(mrjob.arg_parser, args) if args else []:
        if dest == "args" and values:
            raise BadJob(f"args holds only options. Give {values[0]} to run() as an input.")
        if option and (dest in _runners_options() or dest == "conf_paths" and values):
            advice = "It belongs to mrjob's own runners: put the class in a file, and run that."
            raise unsupported(f"{option} in args", advice)
    # mrjob looks for FILES beside the class's script. For a notebook's class, that means here.
    module = sys.modules.get(cls.__module__)
    script = getattr(module, "__file__", None) if hasattr(module, cls.__name__) else None
    mrjob.mr_job_script = lambda: os.path.abspath(script or "notebook")
    return mrjob


@cache
def _runners_options() -> set[str]:
    return set(vars(MRJob([]).options)) - HONOURED - HARMLESS


def _steps(mrjob: Any) -> list[Any]:
    name, steps = type(mrjob).__name__, mrjob.steps()
    if not isinstance(steps, list | tuple):
        raise BadJob(f"{name}.steps() must return a list: [MRStep(...), ...].")
    for step in steps:
        if not isinstance(step, MRStep):
            raise unsupported(f"a {type(step).__name__} among the steps", "Each must be an MRStep.")
        if step["mapper_raw"]:
            raise unsupported("mapper_raw", "A mapper is given lines, and not whole files.")
    if mrjob.libjars():
        raise unsupported("LIBJARS", "mrkit runs no Java.")
    for method in mistakes.unused_methods(mrjob):
        meant = mistakes.likely_meant(method)
        if meant and meant != method and type(mrjob).steps is MRJob.steps:
            raise BadJob(f"mrjob never calls {method}() in {name}. Did you mean {meant}()?")
    if not steps:
        raise BadJob(f"{name} has no steps. Give it a mapper(), a reducer() or steps().")
    return list(steps)


def _shipment(mrjob: Any, args: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Return the files that every task gets, and the command line that it is given."""
    given = mrjob._job_kwargs()
    files = [expand_path(path) for path in given["upload_files"] + given["upload_dirs"]]
    task_args = []
    for word in mrjob._non_option_kwargs()["extra_args"] if args else []:
        if isinstance(word, dict):  # from add_file_arg: a task finds it under its bare name
            name = word["name"] or os.path.basename(word["path"])
            files.append(f"{expand_path(word['path'])}#{name}")
            word = name
        task_args.append(word)
    return {"files": files, "archives": list(map(expand_path, given["upload_archives"]))}, task_args


def _options(mrjob: Any, step: Any, first: bool, last: bool) -> Options:
    by_value = mrjob.sort_values()
    jobconf = combine_jobconfs(
        _SORT_VALUES_JOBCONF if by_value and step.has_explicit_reducer else None,
        mrjob.jobconf(),
        mrjob.options.jobconf,
        step["jobconf"],
    )
    chosen = {
        "input": "in",
        "output": "out",
        "mapper": "methods",
        "combiner": step.has_explicit_combiner and "methods",
        "reducer": "methods" if step.has_explicit_reducer else "NONE",
        "partitioner": mrjob.partitioner() or (by_value and classes.KEY_FIELDS),
        "inputformat": first and mrjob.hadoop_input_format(),
        "outputformat": last and mrjob.hadoop_output_format(),
    }
    return {name: [value] for name, value in chosen.items() if value} | {
        "D": [f"{name}={value}" for name, value in jobconf.items()],
        "cmdenv": [f"{name}={value}" for name, value in (mrjob.options.cmdenv or {}).items()],
    }


def _as_streaming(options: Options) -> tuple[Job, list[str]]:
    built = command.build(options, on_hdfs=False)
    job = built.job
    partitioner = options.get("partitioner", [built.settings.text(PARTITIONER)])[0]
    if job.reducers == 1 and partitioner == classes.KEY_FIELDS:
        # One reducer needs no partitioner, but the caller or the checker may yet ask for more.
        built = command.build(options | {"numReduceTasks": ["2"]}, on_hdfs=False)
        job = replace(built.job, reducers=1, env=job.env)
    return job, built.notes


def _worth_saying(mrjob: Any, steps: list[Any], doubts: list[list[str]]) -> list[str]:
    """JOBCONF goes to every step, so a setting in it is idle only if no step reads it."""
    said = [
        note
        for step, notes in zip(steps, doubts, strict=True)
        for note in notes
        if all(note in others for others in doubts)
        or any(name in note for name in step["jobconf"] or ())
    ]
    said += [
        f"{name}() is in no step, so it never runs." for name in mistakes.unused_methods(mrjob)
    ]
    if any(step.has_explicit_combiner and not step.has_explicit_reducer for step in steps):
        said.append("Hadoop never runs the combiner of a step that has no reducer.")
    return list(dict.fromkeys(said))
