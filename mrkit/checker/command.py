"""`mrkit check`: try the scripts in a folder as the answer to an exercise."""

import argparse
import sys
from functools import partial
from pathlib import Path

from mrkit.checker.exercise import Exercise
from mrkit.checker.judge import judge
from mrkit.checker.lookup import all_exercises, find_exercise
from mrkit.checker.perform import perform
from mrkit.checker.progress import remember
from mrkit.checker.show import as_text
from mrkit.engine.errors import MrkitError
from mrkit.engine.job import MB, Job

LARGEST_SHIPPED = 1 * MB  # anything larger in the folder is taken to be data


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="mrkit check",
        description="Check DIR's mapper.py, reducer.py and, if it is there, combiner.py.",
        epilog="Exit status: 0 if right, 1 if not, 2 if the answer could not be checked.",
    )
    parser.add_argument("exercise", nargs="?", metavar="EXERCISE")
    parser.add_argument("folder", nargs="?", metavar="DIR", type=Path, default=Path())
    parser.add_argument("--hints", type=int, default=1, metavar="N", help="show N hints (1)")
    parser.add_argument("--seed", type=int, default=0, help="try other inputs")
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    parser.add_argument("--list", action="store_true", help="name the exercises, and stop")
    options = parser.parse_intermixed_args(argv)
    if options.list:
        for one in all_exercises().values():
            _say(f"{one.assignment:<12} {one.name:<26} {' '.join(one.task.split())}")
        return 0
    if not options.exercise:
        parser.error("name an exercise, or use --list to see them all")
    exercise = find_exercise(options.exercise)
    verdict = judge(exercise, partial(perform, job_in(options.folder, exercise)), options.seed)
    remember(verdict)
    if options.json:
        _say(verdict.to_json())
    else:
        _say(as_text(verdict, options.hints))
        if len(verdict.hints) > options.hints and verdict.state != "not started":
            _say(f"For another hint, add --hints {options.hints + 1}")
    return 0 if verdict.right else 1


def job_in(folder: Path, exercise: Exercise) -> Job:
    """Return the job that a folder's scripts make. Its other small files are shipped with them."""
    if exercise.kind != "job":
        raise MrkitError(
            f"{exercise.name} asks for a Python function. Use check(...) in a notebook."
        )
    if not folder.is_dir():
        raise MrkitError(f"{folder} is not a folder. Name the folder that holds mapper.py.")
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    files = [path for path in entries if path.is_file() and path.stat().st_size <= LARGEST_SHIPPED]
    packages = [path for path in entries if (path / "__init__.py").is_file()]
    names = {path.name.lower(): path.name for path in files} | {p.name: p.name for p in files}
    steps = {
        role: f"python3 {names[f'{role}.py']}"
        for role in ("mapper", "reducer", "combiner")
        if f"{role}.py" in names
    }
    for role in ["mapper", "reducer"][: 1 if exercise.script_settings.get("reducers") == 0 else 2]:
        if role not in steps:
            others = ", ".join(path.name for path in files if ".py" in path.name.lower())
            found = f" It has {others}." if others else ""
            raise MrkitError(f"There is no {role}.py in {folder.absolute()}.{found}")
    return Job(**{**steps, "files": [*files, *packages], **exercise.script_settings})


def _say(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text if encoding.lower() == "utf-8" else text.replace("⇥", "<TAB>"))
