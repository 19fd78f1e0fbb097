"""Read the forms that an answer to a job exercise can take."""

import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from types import FunctionType
from typing import Any, NamedTuple

from mrkit.api import jobs_in
from mrkit.checker.trial import Form
from mrkit.engine.errors import MrkitError
from mrkit.engine.job import Job

_PROGRAM = re.compile(r"\s*!?\s*((mapred|mrkit)\s+streaming|(hadoop|yarn)\s+jar\s+\S+)\s")
_SHELL_SYNTAX = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|((?<!\S)\d>|[|;&<>])""")


class NotAnAnswer(MrkitError):
    """What was handed in is not the sort of thing that the exercise asks for."""


class Answer(NamedTuple):
    jobs: list[Job]
    forms: list[Form]
    idle_settings: list[str]
    mrjob: Any = None  # the class that the jobs were made from


def read_answer(answer: Any, arguments: list[str]) -> Answer:
    """Understand a Job, a Chain or list of them, an MRJob class or a streaming command line."""
    if isinstance(answer, str):
        job, notes = _parse(answer)
        return Answer([job], ["command", "scripts"], notes)
    if isinstance(answer, FunctionType):
        raise NotAnAnswer("check needs the whole job, as in Job(mapper=mapper, reducer=reducer).")
    if hasattr(answer, "status"):
        raise NotAnAnswer("Give check the job itself, not its result. The checker will run it.")
    if isinstance(answer, type):
        return Answer(jobs_in(answer, arguments), ["mrjob"], [], answer)
    jobs = jobs_in(answer)
    return Answer(jobs, forms_of(jobs), [])


def forms_of(jobs: list[Job]) -> list[Form]:
    steps = [step for job in jobs for step in job.steps]
    if all(map(callable, steps)):
        return ["functions"]
    return [] if any(map(callable, steps)) else ["scripts"]


def with_listed_values(runnable: Any) -> Any:
    """Return a Job or MRJob class whose reducers and combiners get their values as a list."""
    if isinstance(runnable, type):
        methods = {
            name: _listing(method)
            for name, method in vars(runnable).items()
            if isinstance(method, FunctionType) and method.__code__.co_argcount == 3
            if re.search("reduce|combine", name)
        }
        return type(runnable.__name__, (runnable,), {**methods, "__module__": runnable.__module__})
    steps = {role: getattr(runnable, role) for role in ("reducer", "combiner")}
    listing: dict[str, Any] = {
        role: _listing(step)
        for role, step in steps.items()
        if callable(step) and not hasattr(step, "whole_task")
    }
    return replace(runnable, **listing)


def _listing(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def listing(*arguments: Any) -> Any:
        return function(*arguments[:-1], list(arguments[-1]))

    return listing


def _own_part(text: str) -> str:
    """Return a command's arguments, less any pipe or redirection that follows them.

    >>> _own_part("-mapper 'a | b' 2>&1 | tail")
    "-mapper 'a | b' "
    """
    end = next((found for found in _SHELL_SYNTAX.finditer(text) if found[1]), None)
    if end and re.search(r"\s-(D|files?|input|output|mapper|reducer)\b", text[end.end() :]):
        raise NotAnAnswer(f"To a shell, the {end[1]} ends the command, unless it is in quotes.")
    return text[: end.start()] if end else text


def _parse(line: str) -> tuple[Job, list[str]]:
    from mrkit.hadoop.command import build
    from mrkit.hadoop.options import misplaced, read_options

    line = re.sub(r"\\\r?\n", "", line).replace("$'\\t'", "'\t'")
    if not (program := _PROGRAM.match(line)):
        raise NotAnAnswer('A command line must begin with "mapred streaming" or "hadoop jar".')
    try:
        options = read_options(shlex.split(_own_part(line[program.end() :])))
    except ValueError as error:
        raise NotAnAnswer(f"A shell could not read the command line: {error}.") from None
    for word in options.get("input", []):
        if advice := misplaced(word):
            raise NotAnAnswer(f"Hadoop takes {word} for one more input path.\n{advice}")
    command = build(options, on_hdfs=False)
    job = command.job
    if job.reducers == 1:
        # With one reducer the partitioner is ignored, but the checker is going to add more.
        with suppress(MrkitError):
            several = build({**options, "numReduceTasks": ["2"]}, on_hdfs=False)
            if several.job.cuts is None:
                command, job = several, replace(several.job, reducers=1)
    return job, [note for note in command.notes if "deprecated" not in note]
