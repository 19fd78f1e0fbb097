"""Find exercises: those that ship in mrkit/catalog/, and those in a course's own catalog/."""

import difflib
import runpy
from dataclasses import replace
from functools import cache
from pathlib import Path

from mrkit.checker.exercise import BadExercise, Exercise
from mrkit.course.sources import is_course, walk

SHIPPED = Path(__file__).parent.parent / "catalog"


def find_exercise(name: str, course: Path | None = None) -> Exercise:
    """Return an exercise by name. `course` defaults to the one round the current folder."""
    # Loading a file runs it, so begin with those that mention the name.
    files = _catalog_files(course)
    likely = [file for file in files if name.encode() in file.read_bytes()]
    for file in [*(file for file in files if file in likely or file.parent != SHIPPED), *files]:
        for exercise in _exercises_in(file):
            if exercise.name == name:
                return exercise
    close = difflib.get_close_matches(name.lower(), all_exercises(course), n=1)
    guess = f" Did you mean {close[0]!r}?" if close else " `mrkit check --list` names them all."
    raise BadExercise(f"There is no exercise called {name!r}.{guess}")


def all_exercises(course: Path | None = None) -> dict[str, Exercise]:
    """Return every exercise by name. A course's own replace shipped ones of the same name."""
    files = reversed(_catalog_files(course))
    return {exercise.name: exercise for file in files for exercise in _exercises_in(file)}


def find_course() -> Path | None:
    """Return the course that the current folder is in, if any."""
    return next(filter(is_course, [Path.cwd(), *Path.cwd().parents]), None)


def _catalog_files(course: Path | None) -> list[Path]:
    course = course or find_course()
    folders = [Path(course) / "catalog", SHIPPED] if course else [SHIPPED]
    return [file for folder in folders for file in sorted(folder.glob("[!_.]*.py"), reverse=True)]


def _exercises_in(file: Path) -> list[Exercise]:
    # A course's exercises may read data that lies beside them, and what they make of it is cached.
    sources = [file] if file.parent == SHIPPED else walk(file.parent)
    return _load(file, tuple(path.stat().st_mtime_ns for path in sources if path.is_file()))


@cache
def _load(file: Path, _version: tuple[int, ...]) -> list[Exercise]:
    try:
        exercises = runpy.run_path(str(file), run_name=f"catalog.{file.stem}")["EXERCISES"]
        return [replace(one, assignment=one.assignment or file.stem) for one in exercises]
    except Exception as error:
        raise BadExercise(f"{file} should define a list EXERCISES, but gave {error!r}") from error
