"""What can be seen in an answer without running it. None of this can fail it."""

import ast
import inspect
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

from mrkit.checker.answers import Answer
from mrkit.engine.cache import source_and_name
from mrkit.engine.diagnose import first_line, script_advice
from mrkit.engine.job import Job
from mrkit.engine.programs import split_command

_SWALLOWS = re.compile(r"except( Exception| BaseException)?( as \w+)?:\s*(pass|continue|return)\b")


def notes_on(answer: Answer, arguments: list[str]) -> dict[str, str]:
    """Return a sentence for each mistake that the answer's text suggests."""
    notes = dict(note for job in answer.jobs for note in _on_job(job))
    if answer.idle_settings:
        notes["silent-setting"] = " ".join(answer.idle_settings)
    if answer.mrjob:
        notes |= _on_class(answer.mrjob, *arguments)
    return notes


def _on_job(job: Job) -> Iterator[tuple[str, str]]:
    if isinstance(job.mapper, str) and (furthest := job.field_beyond_key(job.sort_by)):
        said = f"It sorts on field {furthest}, and the key ends with field"
        yield "sort-field-not-in-key", f"{said} {job.separators.map_key_fields}."
    shipped = {name: source for source, name in map(source_and_name, job.files)}
    for role in ("mapper", "combiner", "reducer"):
        if isinstance(step := getattr(job, role), str):
            words = [word.removeprefix("./") for word in split_command(step)]
            for script in (shipped[word] for word in words[:2] if word in shipped):
                with suppress(OSError):
                    yield from _on_script(role, script, started_by_name=words[0] in shipped)
        elif step:
            yield from _on_source(role, _source(step))


def _on_script(role: str, script: Path, *, started_by_name: bool) -> Iterator[tuple[str, str]]:
    if started_by_name and os.name != "nt" and not os.access(script, os.X_OK):
        said = f"{script.name} is not executable. Hadoop sees to that, but a shell pipe would not."
        yield "not-executable", said
    if not started_by_name and first_line(script).lstrip(b"\xef\xbb\xbf").startswith(b"#!"):
        flaw = script_advice(script)
        mistake = "crlf-script" if "CRLF" in flaw else "no-shebang"
        yield from [(mistake, f"It runs here because Python is named. {flaw}")] * bool(flaw)
    source = script.read_bytes().decode("utf-8-sig", errors="replace")
    yield from _on_source(role, source)
    if role == "reducer" and _hoards(source):
        yield (
            "holds-everything",
            f"{script.name} seems to keep all its input until the end, which real data may be too "
            "large for. The input is sorted, so a key is finished as soon as the next one begins.",
        )


def _on_source(role: str, source: str) -> Iterator[tuple[str, str]]:
    if _SWALLOWS.search(source):
        said = f"The {role} catches every error and says nothing, so a bug can pass for bad data."
        yield "swallowed-errors", said


@lru_cache(maxsize=32)  # every trial asks again
def _on_class(cls: Any, *arguments: str) -> dict[str, str]:
    from mrkit.mrjob_steps.mistakes import unused_methods

    notes = dict(_on_source("class", "\n".join(map(_source, vars(cls).values()))))
    with suppress(Exception, SystemExit):  # the run itself has reported whatever this raises
        if unused := unused_methods(cls(list(arguments))):
            notes["method-not-called"] = f"Nothing calls {', '.join(f'{m}()' for m in unused)}."
    return notes


def _source(function: Any) -> str:
    return _source_of(function) if inspect.isfunction(function) else ""


@lru_cache(maxsize=32)  # every trial asks again
def _source_of(function: FunctionType) -> str:
    try:
        return inspect.getsource(function)
    except (OSError, SyntaxError):
        return ""


def _hoards(source: str) -> bool:
    """Say whether a script slurps stdin, or files each line in a dict and writes nothing."""
    try:
        loops = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.For)]
    except (SyntaxError, ValueError, RecursionError):
        return False
    bodies = [ast.unparse(loop) for loop in loops if "stdin" in ast.unparse(loop.iter)]
    filing = any(
        re.search(r"\w\[\w+\]( \+?= |\.append)", body) and not re.search("print|write|yield", body)
        for body in bodies
    )
    return filing or bool(re.search(r"stdin\.read(lines)?\(\)|list\(sys\.stdin\)", source))
