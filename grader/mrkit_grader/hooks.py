"""Make nbgrader's own commands, and Formgrader's buttons, do what mrkit's commands do.

nbgrader's preprocessors would not be enough: it gives up on a renamed or damaged notebook, and
copies whatever lies beside a solution, before the first of them runs. So two of its converters
have their `start` replaced. Its metadata, gradebook, Formgrader, feedback and exchange are as ever.
"""

import os
import sysconfig
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment, NbGraderException
from nbgrader.plugins import ExportPlugin
from traitlets.config import Config

from mrkit.engine.errors import MrkitError
from mrkit.files import write_whole
from mrkit_grader import exports, gradebook, records, release
from mrkit_grader.batch import Batch
from mrkit_grader.course import Course, defaults
from mrkit_grader.standings import standings, status_of


def configure(config: Config, config_file: str) -> None:
    """Call this from nbgrader_config.py."""
    config.merge(defaults(Path(config_file).resolve().parent))
    config.ExportApp.plugin_class = f"{__name__}.Export"
    _find_alembic()
    Autograde.start = _as_start(_autograde)
    GenerateAssignment.start = _as_start(_generate)


def _find_alembic() -> None:
    """nbgrader runs `alembic` by name, and our environment may not be on the PATH."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if not path.startswith(scripts + os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path


def _as_start(action: Callable[[BaseConverter, Course, str], None]) -> Callable[..., None]:
    def start(converter: BaseConverter) -> None:
        try:
            course = Course(converter.coursedir, converter.config)
            pattern = course.directory.assignment_id
            matching = [name for name in course.names() if fnmatch(name, pattern)]
            for name in matching or [course.find(pattern)]:
                action(converter, course, name)
        except MrkitError as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    return start


def _autograde(converter: BaseConverter, course: Course, name: str) -> None:
    wanted = course.directory.student_id
    batch = Batch(course, name, course.submitted)
    batch.take_in(None if wanted == "*" else wanted, course.directory.student_id_exclude.split(","))
    if not batch.handins:
        raise MrkitError(f"{course.submitted} has no such work on {name}.")
    with course.gradebook() as book:
        batch.mark(book, again=converter.force)
        rows, _ = standings(batch, book, [])
    for row in rows:
        score = f", {row.marks.total:g} of {batch.assignment.max_score:g}" if row.marks else ""
        say = converter.log.warning if row.concerns else converter.log.info
        say("%s: %s%s. %s", row.student, row.status, score, " ".join(row.concerns))
    if unmarked := [row.student for row in rows if not row.marks]:
        raise MrkitError(f"These have no mark, for the reasons above: {', '.join(unmarked)}")


def _generate(converter: BaseConverter, course: Course, name: str) -> None:
    if faults := list(release.find_faults(course, [name])):
        raise MrkitError("\n".join(faults))
    for news in release.write_exercises(course, [name]):
        converter.log.info("%s", news)
    if not converter.no_database:
        with course.gradebook() as book:
            gradebook.register(book, name, course.starter(name))


class Export(ExportPlugin):  # type: ignore[misc]
    """`nbgrader export`, with a status, no formulas, and no 0 for work that has no mark."""

    def export(self, book: Gradebook) -> None:
        course = Course(self.parent.coursedir, self.config)
        table: list[exports.Row] = [
            "assignment duedate timestamp student_id last_name first_name email raw_score "  # noqa: SIM905
            "late_submission_penalty score max_score status".split()
        ]
        for assignment in _chosen(book.assignments, "name", self.assignment):
            for student in _chosen(book.students, "id", self.student):
                name = assignment.name
                record = records.load(records.folder(course.autograded, student.id, name))
                problem = record.problem
                marks = None if problem else gradebook.read(book, course, name, student.id)
                stamp = marks and book.find_submission(name, student.id).timestamp
                scores = (
                    [marks.total + marks.penalty, marks.penalty, marks.total]
                    if marks
                    else [None] * 3
                )
                who = [student.id, student.last_name, student.first_name, student.email]
                when = [str(assignment.duedate or ""), str(stamp or "")]
                status = status_of(marks, record.late) if marks else problem or "missing"
                table.append([name, *when, *who, *scores, assignment.max_score, status])
        write_whole(Path(self.to or "grades.csv"), exports.as_csv(table))


def _chosen(rows: list[Any], column: str, wanted: list[object]) -> list[Any]:
    return [row for row in rows if not wanted or getattr(row, column) in map(str, wanted)]
