"""Each student's feedback, and the class report."""

import math
import statistics
from collections import Counter, defaultdict
from typing import NamedTuple

from mrkit.checker import show
from mrkit.checker.verdict import Verdict
from mrkit.display.pages import render
from mrkit_grader.assignment import Assignment
from mrkit_grader.standings import Standing

MOST_BARS = 21


class Mistake(NamedTuple):
    words: str
    students: list[str]
    exercises: list[str]


def feedback(assignment: Assignment, row: Standing) -> str:
    # A comment on an answer cell is shown with the test that follows it.
    comments: dict[str, list[str]] = defaultdict(list)
    owner = ""
    for cell in reversed(assignment.cells):
        owner = cell.grade_id if cell.grade_id in assignment.points else owner
        if row.marks and cell.grade_id in row.marks.comments:
            comments[owner].insert(0, row.marks.comments[cell.grade_id])
    return render(
        "feedback.html",
        "mrkit_grader",
        assignment=assignment,
        row=row,
        comments=comments,
        cells=zip(row.submission.cells, row.marking.replies, strict=False),
        explain=show.as_html,
    )


def report(assignment: Assignment, rows: list[Standing], remarks: list[str]) -> str:
    scores = [row.marks.total for row in rows if row.marks]
    verdicts = [(row.student, v) for row in rows for v in row.marking.verdicts.values()]
    return render(
        "report.html",
        "mrkit_grader",
        assignment=assignment,
        rows=rows,
        remarks=remarks,
        statuses=Counter(row.status for row in rows).most_common(),
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        bars=histogram(scores, assignment.max_score),
        states={
            name: Counter(verdict.state for _, verdict in verdicts if verdict.exercise == name)
            for name in assignment.exercises
        },
        mistakes=commonest_mistakes(verdicts),
    )


def histogram(scores: list[float], most: float) -> dict[int, int]:
    """Count the scores in each band, by the band's lowest score.

    >>> histogram([0, 2, 2.5, 3], most=3)
    {0: 1, 1: 0, 2: 2, 3: 1}
    """
    top = int(max([most, *scores]))
    width = math.ceil((top + 1) / MOST_BARS)
    counts = Counter(int(score // width) * width for score in scores)
    return {low: counts[low] for low in range(0, top + 1, width)}


def commonest_mistakes(verdicts: list[tuple[str, Verdict]]) -> list[Mistake]:
    """Group the lost marks by cause. A student counts once for each cause."""
    groups: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for student, verdict in verdicts:
        if verdict.state in ("wrong", "crashed"):
            # Two exercises have a fault in common only if the checker knows its cause.
            scope = "" if verdict.cause else verdict.exercise
            groups[_in_words(verdict), scope].append((student, verdict.exercise))
    mistakes = [
        Mistake(
            words,
            sorted({student for student, _ in group}),
            sorted({exercise for _, exercise in group}),
        )
        for (words, _), group in groups.items()
    ]
    return sorted(mistakes, key=lambda mistake: (-len(mistake.students), mistake))


def _in_words(verdict: Verdict) -> str:
    if not verdict.mistake:
        seen = "A crash" if verdict.state == "crashed" else "Wrong output"
        return f"{seen}, with no one cause found"
    # An exercise's own mistakes have only an id and a hint.
    return verdict.cause or ": ".join([verdict.mistake, *verdict.hints[:1]])
