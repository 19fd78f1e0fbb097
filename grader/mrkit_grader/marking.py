"""Mark one notebook: its code runs in a sandbox, and the verdicts are reached out here."""

from dataclasses import dataclass, field, replace

from mrkit.checker.exercise import Exercise
from mrkit.checker.explain import diagnosed
from mrkit.checker.judge import judge
from mrkit.checker.lookup import find_exercise
from mrkit.checker.mistakes import Diagnosis
from mrkit.checker.plain import Plain
from mrkit.checker.verdict import Verdict
from mrkit.course.sources import Files
from mrkit_grader.assignment import Assignment, parse_test
from mrkit_grader.cells import Cell
from mrkit_grader.sandbox.limits import Died
from mrkit_grader.sandbox.reply import Reply
from mrkit_grader.sandbox.session import Sandboxes, Session

STEPS_IN_ALL = 20  # a whole notebook may take this many times the limit for one step
MAX_DEATHS = 20


@dataclass(frozen=True)
class Marking(Plain):
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by exercise
    replies: list[Reply] = field(default_factory=list)  # one for each cell
    stops: list[str] = field(default_factory=list)  # each time that a kernel was lost


def mark(
    assignment: Assignment, cells: list[Cell], files: Files, sandboxes: Sandboxes, seed: int
) -> Marking:
    """Run the cells from top to bottom, and judge each exercise at its test cell.

    When a kernel dies, a new one runs the earlier cells again, less the one that killed it.
    """
    marking = Marking(replies=[Reply()] * len(cells))
    pending = {number: cell for number, cell in enumerate(cells) if cell.kind == "code"}
    seconds_left = STEPS_IN_ALL * sandboxes.limits.seconds
    while pending and seconds_left > 0 and len(marking.stops) < MAX_DEATHS:
        with sandboxes.open(files | assignment.files) as session:
            for number, cell in list(pending.items()):
                if session.seconds > seconds_left:
                    break
                try:
                    _step(assignment, cell, number, session, seed, marking)
                except Died as death:
                    _record_death(assignment, cell, number, death, marking)
                    del pending[number]
                    break
                if cell.role == "test":
                    del pending[number]
            else:
                pending = {}
            seconds_left -= session.seconds
        if not any(cell.role == "test" for cell in pending.values()):
            break
    if left := [name for name in assignment.exercises if name not in marking.verdicts]:
        marking.stops.append(f"The notebook was given up on before {', '.join(left)}.")
    for name in left:
        exercise = find_exercise(name, assignment.course)
        summary = "This was not run: the cells above it used up the notebook's time or restarts."
        marking.verdicts[name] = Verdict(name, "crashed", summary, exercise.points)
    return marking


def _step(
    assignment: Assignment, cell: Cell, number: int, session: Session, seed: int, marking: Marking
) -> None:
    if cell.role != "test":
        marking.replies[number] = session.run(cell.source)
        return
    name, expression = parse_test(cell.source, cell.grade_id)
    if name in marking.verdicts and marking.verdicts[name].right:
        return  # a test that stands in two places needs to pass in only one
    exercise = find_exercise(name, assignment.course)
    if error := session.choose(expression).error:
        marking.verdicts[name] = _no_answer(exercise, expression, error, marking.replies[:number])
    else:
        marking.verdicts[name] = judge(exercise, session.perform, seed)


def _no_answer(exercise: Exercise, expression: str, error: str, earlier: list[Reply]) -> Verdict:
    verdict = Verdict(exercise.name, "crashed", f"{expression} gave {error}", exercise.points)
    if error.startswith("NotImplementedError"):
        return replace(verdict, state="not started", summary="This has not been started.")
    if errors := [reply.error for reply in earlier if reply.error]:
        return replace(verdict, hints=[f"A cell above it failed, with {errors[-1]}"])
    hint = "The notebook is run once, from the top. Is all that this needs defined above it?"
    return replace(verdict, hints=[hint])


def _record_death(
    assignment: Assignment, cell: Cell, number: int, death: Died, marking: Marking
) -> None:
    if cell.role != "test":
        marking.replies[number] = Reply(error=f"This cell {death}, so it was left out.")
        marking.stops.append(f"Cell {number + 1} {death}.")
        return
    exercise = find_exercise(cell.grade_id, assignment.course)
    verdict = diagnosed(exercise, f"The answer {death}.", Diagnosis(death.mistake))
    marking.verdicts[cell.grade_id] = replace(verdict, state="crashed")
    marking.stops.append(f"The answer to {cell.grade_id} {death}.")
