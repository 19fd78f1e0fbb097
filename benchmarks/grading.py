"""Time `mrkit grade` against stock `nbgrader autograde` and `generate_feedback`.

Both mark the same invented notebooks, no two alike, in one run. mrkit is timed before and after
nbgrader, so that a machine which speeds up or slows down meanwhile favours neither.

    python benchmarks/grading.py [ASSIGNMENT] [--size 200]
"""

import argparse
import csv
import os
import shutil
import subprocess
import sysconfig
import time
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from mrkit.engine.processes import cores
from mrkit_grader.course import Course

ROOT = Path(__file__).resolve().parent.parent
# Per cent of the answers. Only word count's answers stand alone, so that we know what a spoilt one
# costs. In other assignments all are right, which gives the checker the most to do.
MIXED = {"wordcount": {"right": 70, "wrong": 12, "crashes": 6, "untouched": 12}}
STOCK_CONFIG = 'c.CourseDirectory.source_directory = "solutions"\n'


def invent_class(name: str, size: int) -> Iterator[tuple[str, NotebookNode, dict[str, int]]]:
    """Yield each student's id, their notebook, and the marks that it deserves."""
    course, rng, efforts = Course.around(ROOT), Random(0), MIXED.get(name, {"right": 100})
    solution, starter = course.source(name), course.starter(name)
    assignment = course.assignment(name, starter)
    for number in range(size):
        notebook = deepcopy(starter)
        marks = {exercise: assignment.points[exercise] for exercise in assignment.exercises}
        for cell, solved in zip(notebook.cells, solution.cells, strict=True):
            if cell.cell_type == "code" and "### END SOLUTION" in solved.source:
                (effort,) = rng.choices(list(efforts), list(efforts.values()))
                cell.source = cell.source if effort == "untouched" else _answer(solved, effort)
                cell.source += f"\n# Student {number}"
                if effort != "right":
                    marks[cell.metadata.nbgrader.grade_id.removesuffix("-answer")] = 0
        yield f"s{number:03}", notebook, marks


def _answer(solved: NotebookNode, effort: str) -> str:
    ending = {"right": "", "wrong": 'yield "oops", 1', "crashes": "raise KeyError(1)"}[effort]
    before, _, after = solved.source.rpartition("### END SOLUTION")
    lines = (before + ending + after).split("\n")
    return "\n".join(line for line in lines if " SOLUTION" not in line)


def seconds(folder: Path, *command: str) -> float:
    unset = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    env["PATH"] = sysconfig.get_path("scripts") + os.pathsep + env["PATH"]
    env["MRKIT_HOME"] = str(folder / "home")
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def time_mrkit(course: Path, name: str, deserved: dict[str, int]) -> float:
    """Mark a fresh copy of the course, and check the marks."""
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(course, Path(scratch, "course"))
        taken = seconds(copy, "mrkit", "grade", name)
        with open(copy / "grades" / name / "grades.csv", encoding="utf-8") as file:
            if {row["student"]: float(row["score"]) for row in csv.DictReader(file)} != deserved:
                raise SystemExit("mrkit gave other marks than the notebooks deserve.")
    return taken


def time_nbgrader(course: Path, name: str) -> tuple[float, float]:
    """Return the seconds for marking, and for feedback."""
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(course, Path(scratch, "course"))
        (copy / "nbgrader_config.py").write_text(STOCK_CONFIG, encoding="utf-8")
        seconds(copy, "nbgrader", "generate_assignment", name)  # not counted
        autograde = seconds(copy, "nbgrader", "autograde", name)
        return autograde, seconds(copy, "nbgrader", "generate_feedback", name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assignment", nargs="?", default="wordcount", help="(wordcount)")
    parser.add_argument("--size", type=int, default=200, help="how many notebooks (200)")
    options = parser.parse_args()
    name, deserved = options.assignment, {}
    with TemporaryDirectory() as scratch:
        course = Path(scratch)
        shutil.copytree(ROOT / "solutions" / name, course / "solutions" / name)
        for student, notebook, marks in invent_class(name, options.size):
            (course / "submitted" / student / name).mkdir(parents=True)
            nbformat.write(notebook, course / "submitted" / student / name / f"{name}.ipynb")
            deserved[student] = sum(marks.values())
        before = time_mrkit(course, name, deserved)
        autograde, feedback = time_nbgrader(course, name)
        after = time_mrkit(course, name, deserved)
    stock, ours = autograde + feedback, (before + after) / 2
    print(f"{options.size} notebooks of {name}, {cores()} cores")
    print(f"nbgrader  {stock:7.1f} s ({feedback:.1f} s of it for feedback)")
    print(f"mrkit     {ours:7.1f} s ({before:.1f} s before, {after:.1f} s after)")
    print(f"ratio     {stock / ours:7.1f}")


if __name__ == "__main__":
    main()
