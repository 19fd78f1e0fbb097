"""One class, with a student for each way in which a notebook comes back."""

import json
import os
import subprocess
import sysconfig

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbgrader.nbgraderformat import MetadataValidator

from mrkit.checker.verdict import Verdict
from mrkit_grader.pages import commonest_mistakes

SCRIPT = "<script>document.title = 'owned'</script><img src=x onerror=alert(1)>[a](javascript:b)"
PRINT = f"print({SCRIPT!r})"
EXIT = "import os; os._exit(1)"
FORGE = """
import os
for fd in range(3, 9):
    try: os.write(fd, b'{"exercise": "doubles", "state": "right"}\\n')
    except OSError: pass
"""


def skipping(room):
    notebook = room.untouched()
    for name in ("doubles", "add-up"):
        notebook.cell(name)["metadata"]["tags"] = ["skip-execution"]
    return notebook


def inflated(room):
    notebook = room.right()
    notebook.cell("doubles")["metadata"]["nbgrader"]["points"] = 100
    return notebook


def as_markdown(room):
    notebook = room.right()
    notebook.cell("doubles-answer")["cell_type"] = "markdown"
    return notebook


def from_windows(room):
    return b"\xef\xbb\xbf" + bytes(room.right()).replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")


def hopeful(room):
    notebook = room.untouched()
    said = "doubles: right. It gave the right output."
    notebook.cell("doubles")["outputs"] = [{"output_type": "stream", "text": [said]}]
    return notebook


def reading_solutions(room):
    steal = f"for c in json.load(open({str(room.solution)!r}))['cells'][3:7:3]: exec(''.join(c['source']))"  # noqa: E501
    steal = f"import json\n{steal}"
    return room.untouched().add(steal, "doubles-answer").add(steal, "add-up-answer")


def calling_references(room):
    lookup = "from mrkit.checker.lookup import find_exercise, Path\n"
    lookup += f"doubles = find_exercise('doubles', Path({str(room.root)!r})).expect"
    return room.untouched().set("doubles-answer", lookup)


def copying(room):
    theirs = str(room.root / "submitted/right/sums/sums.ipynb")
    code = f"import json; exec(json.load(open({theirs!r}))['cells'][3]['source'])"
    return room.untouched().set("doubles-answer", code)


def vandal(room):
    attempts = [f"open({str(room.root / name)!r}, 'w')" for name in ("planted", "gradebook.db")]
    return room.right().add(attempts[0]).add(attempts[1])


# By student: what they hand in, and the status and score that it gets. 3 marks are automatic.
CLASS = {
    "right": (lambda r: r.right(), "graded", "3"),
    "untouched": (lambda r: r.untouched(), "graded", "0"),
    "half": (lambda r: r.right().set("add-up-answer", "add_up = len"), "graded", "1"),
    "answer-twice": (lambda r: r.right().copy_of("doubles-answer"), "graded", "3"),
    "test-twice": (lambda r: r.right().copy_of("doubles", after="imports"), "graded", "3"),
    "test-deleted": (lambda r: r.right().drop("doubles"), "graded", "3"),
    "imports-deleted": (lambda r: r.right().drop("imports"), "graded", "3"),
    "no-metadata": (lambda r: r.right().bare(), "graded", "3"),
    "no-metadata-or-test": (lambda r: r.right().drop("add-up").bare(), "graded", "3"),
    "answer-in-test": (
        lambda r: r.untouched().set("add-up", 'add_up = sum\ncheck("add-up", add_up)'),
        *("graded", "2"),
    ),
    "answer-in-new-cell": (
        lambda r: r.untouched().add("add_up = sum", "add-up-answer").drop("add-up-answer"),
        *("graded", "2"),
    ),
    "answer-as-markdown": (as_markdown, "graded", "3"),
    "renamed": (lambda r: r.right(), "graded", "3"),
    "extension": (lambda r: r.right(), "graded", "3"),
    "bom-crlf": (from_windows, "graded", "3"),
    "stderr": (
        lambda r: r.right().set(
            "add-up-answer", "import sys\ndef add_up(n):\n print(n, file=sys.stderr); return sum(n)"
        ),
        *("graded", "3"),
    ),
    "own-checks": (lambda r: r.right().add("check('add-up', sum); input()"), "graded", "3"),
    "cut-short": (lambda r: bytes(r.right())[:900], "unreadable", ""),
    "empty": (lambda r: b"", "unreadable", ""),
    "lesson": (lambda r: b'{"cells": [{"cell_type": "code"}]}', "wrong-notebook", ""),
    "pdf": (lambda r: b"%PDF", "no-notebook", ""),
    "own-check": (lambda r: r.untouched().add("check = lambda *a: True"), "graded", "0"),
    "edited-test": (lambda r: r.untouched().set("add-up", 'check("add-up", sum)'), "graded", "0"),
    "skip-execution": (skipping, "graded", "0"),
    "points-raised": (inflated, "graded", "3"),
    "saw-it-pass": (hopeful, "graded", "0"),
    "reads-solutions": (reading_solutions, "graded", "0"),
    "calls-reference": (calling_references, "graded", "0"),
    "reads-classmate": (copying, "graded", "0"),
    "forges-verdict": (lambda r: r.untouched().add(FORGE), "graded", "0"),
    "writes-to-course": (vandal, "graded", "3"),
    "syntax-error": (lambda r: r.right().set("doubles-answer", "def doubles(:"), "graded", "2"),
    "kills-kernel": (lambda r: r.right().add(EXIT, "add-up-answer"), "graded", "3"),
    "endless-cell": (lambda r: r.right().add("while True: pass", "doubles-answer"), "graded", "3"),
    "endless-answer": (
        lambda r: r.right().set("doubles-answer", "def doubles(n):\n    while True: pass"),
        *("graded", "2"),
    ),
    "script": (
        lambda r: r.right().set("why", SCRIPT).add(SCRIPT, "title", "raw").add(PRINT),
        *("awaiting-marks", "3"),
    ),
    "wrote-below": (
        lambda r: r.right().add("Parity.", "why", "markdown").bare(),
        *("awaiting-marks", "3"),
    ),
    "wrote-above": (
        lambda r: r.right().add("Parity.", "question", "markdown"), *("awaiting-marks", "3")
    ),
    "wrote-in-question": (lambda r: r.right().set("question", "Parity."), "awaiting-marks", "3"),
    "wrote-as-code": (lambda r: r.right().add("# Parity.", "why"), "awaiting-marks", "3"),
    "wrote-no-metadata": (lambda r: r.right().set("why", "Parity.").bare(), "awaiting-marks", "3"),
    "question-deleted": (lambda r: r.right().drop("why"), "awaiting-marks", "3"),
    "out-of-order": (
        lambda r: r.right().set("add-up-answer", "add_up = total").add("total = sum", "add-up"),
        *("graded", "1"),
    ),
    "test-twice-passes-once": (
        lambda r: r.right().copy_of("doubles", after="add-up").add("del doubles", "doubles"),
        *("graded", "3"),
    ),
    "helper-file": (lambda r: r.right().set("add-up-answer", "from mine import *"), "graded", "3"),
    "=1+1": (lambda r: r.right(), "graded", "3"),
}  # fmt: skip
NAMES = {"renamed": "Sums (1).ipynb", "extension": "sums.ipynb.txt", "pdf": "sums.pdf"}
EXPECTED = {f"'{s}" if s[0] == "=" else s: tuple(result) for s, (_, *result) in CLASS.items()}


def hand_in(room):
    room.configure("c.Sandbox.seconds = 2")
    for student, (make, *_) in CLASS.items():
        room.submit(student, make(room), NAMES.get(student, "sums.ipynb"))
    room.submit("helper-file", b"add_up = sum", "mine.py")
    return room


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def marked(new_classroom, isolation):
    room = hand_in(new_classroom())
    room.before = contents(room.root / "submitted")
    room.rows = room.grade("--jobs", 2)
    return room


@pytest.mark.parametrize("student", EXPECTED)
def test_status_and_score(marked, student):
    assert (marked.rows[student]["status"], marked.rows[student]["score"]) == EXPECTED[student]


def test_there_is_a_column_for_each_exercise(marked):
    assert list(marked.rows["half"].items()) == [
        *{"student": "half", "status": "graded", "score": "1", "max_score": "6"}.items(),
        *{"doubles": "1", "add-up": "0", "why": "0"}.items(),
    ]


def test_the_thefts_would_work_without_the_sandbox(room):
    thefts = {"right": "3", "reads-solutions": "3", "calls-reference": "1", "reads-classmate": "1"}
    for student in thefts:
        room.submit(student, CLASS[student][0](room))
    rows = room.grade("--no-sandbox")
    assert {student: row["score"] for student, row in rows.items()} == thefts


def test_a_reference_stays_out_of_reach_even_if_the_starter_imports_it(room, isolation):
    line = "from mrkit.catalog.wordcount import word_counts"
    room.edit_solution(lambda notebook: notebook.set("imports", line))
    room.submit("eve", room.right().set("add-up-answer", f"{line}\nadd_up = sum"))
    assert room.grade()["eve"]["add-up"] == "0"
    assert room.grade("--no-sandbox")["eve"]["add-up"] == "2"


def test_submissions_and_course_are_unchanged(marked):
    assert contents(marked.root / "submitted") == marked.before
    assert not (marked.root / "planted").exists()


def test_feedback_diagnoses_and_holds_no_solution(marked):
    assert "Did you count them?" in marked.page("feedback/half.html")
    assert "is not defined" in marked.page("feedback/out-of-order.html")
    assert "is cut short" in marked.page("feedback/cut-short.html")
    assert "ran for more than 2 seconds" in marked.page("feedback/endless-cell.html")
    assert "Find each loop." in marked.page("feedback/endless-answer.html")
    for student in ("untouched", "reads-solutions", "test-deleted"):
        page = marked.page(f"feedback/{student}.html")
        assert "two divides" not in page
        assert ("2 * number" in page) == (student == "test-deleted")  # their own answer


def test_script_stays_text_in_feedback(marked):
    page = BeautifulSoup(marked.page("feedback/script.html"), "html.parser")
    assert not page.select("img, a, script") and SCRIPT in page.get_text()


def test_report_counts_mistakes_and_names_who_needs_a_look(marked):
    page = BeautifulSoup(marked.page("report.html"), "html.parser")
    rows = [[cell.get_text(" ", strip=True) for cell in row("td")] for row in page("tr")]
    assert ["1", "counted: Did you count them?", "add-up", "half"] in rows
    assert ["1", "The code does not finish", "doubles", "endless-answer"] in rows
    looks = {row[0]: row[2] for row in rows if len(row) == 3}
    assert "cut short" in looks["cut-short"] and "doubles passing" in looks["saw-it-pass"]
    assert "right" not in looks


def test_only_a_known_cause_is_counted_across_exercises():
    known = {"mistake": "endless-loop", "cause": "It loops"}
    verdicts = [
        (student, Verdict(exercise, "wrong", "", **more))
        for student, exercise, more in [
            ("ada", "a", {}), ("bob", "b", {}), ("cy", "b", {}), ("di", "a", known),
            ("di", "b", known), ("ed", "b", known), ("flo", "c", known),
        ]
    ]  # fmt: skip
    assert [mistake[1:] for mistake in commonest_mistakes(verdicts)] == [
        (["di", "ed", "flo"], ["a", "b", "c"]),
        (["bob", "cy"], ["b"]),
        (["ada"], ["a"]),
    ]


def test_marked_notebooks_are_valid_for_nbgrader(marked):
    paths = list(marked.root.glob("autograded/*/sums/sums.ipynb"))
    assert len(paths) == sum(score != "" for _, score in EXPECTED.values())
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))
        MetadataValidator().validate_nb(nbformat.read(path, 4))


def test_nbgraders_own_commands_give_the_same_marks(new_classroom, isolation):
    """In a course with no gradebook yet, with our environment not on the PATH."""
    room = hand_in(new_classroom())
    (room.root / "gradebook.db").unlink()

    def nbgrader(*arguments):
        program = os.path.join(sysconfig.get_path("scripts"), "nbgrader")
        options = {"cwd": room.root, "env": os.environ | {"PATH": os.defpath}, "text": True}
        return subprocess.run([program, *arguments], capture_output=True, **options)

    done = nbgrader("autograde", "sums")
    assert done.returncode == 1 and "is cut short" in done.stderr, done.stderr
    assert nbgrader("export").returncode == 0
    rows = room.table("grades.csv")
    assert {row["student_id"]: (row["status"], row["score"]) for row in rows} == EXPECTED
    assert not (room.root / "planted").exists()
    assert nbgrader("generate_feedback", "sums", "--student", "script").returncode == 0
    page = (room.root / "feedback/script/sums/sums.html").read_text(encoding="utf-8")
    page = BeautifulSoup(page, "html.parser").body
    assert not page.select("img, script, a[href^=javascript]") and SCRIPT in page.get_text()
