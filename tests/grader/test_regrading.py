"""Running the grader again: after a kill, a correction, a new version or marking by hand."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from itertools import chain, repeat
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from mrkit_grader import records
from mrkit_grader.sandbox import landlock

pytestmark = pytest.mark.usefixtures("isolation")


def mark_by_hand(room, student, score, comment):
    with room.gradebook() as book:
        grade = book.find_grade("why", "sums", "sums", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.find_comment("why", "sums", "sums", student).manual_comment = comment
        book.db.commit()


def test_only_changed_work_or_a_changed_exercise_is_marked_again(room, capsys):
    def notebooks_run():
        rows = room.grade()
        count = int(capsys.readouterr().out.split("this time: ")[1].split(".")[0])
        return count, [row["score"] for row in rows.values()]

    room.submit("ada", room.right())
    room.submit("bob", room.untouched())
    assert notebooks_run() == (2, ["3", "0"])
    assert notebooks_run() == (0, ["3", "0"])
    room.submit("bob", room.right().set("add-up-answer", "add_up = max"))
    assert notebooks_run() == (1, ["3", "1"])
    catalog = room.root / "catalog/sums.py"
    catalog.write_text(catalog.read_text().replace("sum, points=2", "max, points=4"))
    assert notebooks_run() == (2, ["1", "5"])
    room.write("catalog/other.py", b"EXERCISES = []")
    assert notebooks_run() == (0, ["1", "5"])
    room.write("catalog/table.csv", b"data that an exercise may read")
    assert notebooks_run() == (2, ["1", "5"])


@pytest.mark.parametrize("data", ["extra.txt", "_extra.txt"])
def test_a_running_grader_notices_new_data_for_an_exercise(room, data):
    catalog = room.root / "catalog/sums.py"
    job = """
EXERCISES[1] = Exercise(
    "add-up", "Add the lines.", example=["2", "5"], points=2, hints=["Loop."],
    generate=lambda rng, size: list(map(str, numbers(rng, size)[0])),
    expect=lambda lines: [sum(map(int, [*lines, open(DATA).read()]))],
)"""
    catalog.write_text(catalog.read_text() + f"DATA = {str(catalog.with_name(data))!r}" + job)
    answer = """from mrkit import Job
add_up = Job(lambda line: [("all", int(line))], lambda _, numbers: [(sum(numbers), None)])"""
    room.submit("ada", room.right().set("add-up-answer", answer))
    scores = []
    for extra in (b"1", b"0"):
        room.write(f"catalog/{data}", extra)
        scores.append(room.grade()["ada"]["score"])
    assert scores == ["1", "3"]


def test_a_hand_mark_is_questioned_only_if_what_it_was_given_for_changes(room):
    room.submit("ada", room.right().set("why", "Parity."))
    room.grade()
    mark_by_hand(room, "ada", 2, "")
    room.edit_solution(lambda notebook: notebook.set("add-up", 'check("add-up", [add_up][0])'))
    room.submit("ada", room.right().set("why", "Parity.").set("add-up-answer", "add_up = sum"))
    assert room.grade()["ada"]["score"] == "5"
    assert "marked by hand" not in room.page("report.html")


def test_a_tasks_points_can_be_corrected(room):
    def worth(points):
        def change(notebook):
            about = notebook.cell("why")["metadata"]["nbgrader"]
            about.update(grade=False, solution=False, locked=True, task=True, points=points)
            return notebook

        room.edit_solution(change)
        assert room.grade()["ada"]["status"] == "awaiting-marks"
        with room.gradebook() as book:
            return book.find_assignment("sums").max_score

    room.submit("ada", room.right())
    assert (worth(3), worth(5)) == (6, 8)


def test_hand_marks_survive_new_work_and_a_changed_assignment(room):
    room.submit("ada", room.right().set("why", "Parity."))
    assert room.grade()["ada"]["status"] == "awaiting-marks"
    assert len(room.table("grades/sums/moodle.csv")) == 0
    mark_by_hand(room, "ada", 2.5, "Nearly.")
    assert room.grade("--force")["ada"]["score"] == "5.5"
    assert "marked by hand" not in room.page("report.html")

    original = room.solution.read_bytes()
    room.edit_solution(lambda notebook: notebook.drop("add-up"))
    assert room.grade()["ada"]["score"] == "3.5"
    room.solution.write_bytes(original)
    room.submit("ada", room.right().set("why", "Parity, twice."))
    assert room.grade()["ada"]["score"] == "5.5"
    assert "Nearly." in room.page("feedback/ada.html")
    assert "why has changed since it was marked by hand" in room.page("report.html")


def test_a_cell_with_hand_marks_cannot_be_dropped(room, capsys):
    room.submit("ada", room.right().set("why", "Parity."))
    room.grade()
    mark_by_hand(room, "ada", 1, "")
    room.edit_solution(lambda notebook: notebook.drop("why"))
    assert room.run("grade", "sums") == 2
    assert "ada has a mark" in capsys.readouterr().err


def test_nbgraders_due_date_and_penalty_apply(room):
    room.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    with room.gradebook() as book:
        book.add_assignment("sums", duedate="2030-05-01 12:00:00 UTC")
    for student, hour in (("ada", 11), ("bob", 14)):
        room.submit(student, room.right())
        room.submit(student, f"2030-05-01 {hour}:00:00 UTC".encode(), "timestamp.txt")
    results = [(row["status"], row["score"]) for row in room.grade().values()]
    assert results == [("graded", "3"), ("late", "0")]
    assert "Late by 2.0 hours" in room.page("report.html")


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_run_leaves_nothing_behind_and_the_next_goes_on(room, tmp_path, capsys, how):
    room.configure("c.Sandbox.seconds = 600")
    room.submit("ada", room.right())
    room.submit("bob", room.right().add("import time; time.sleep(500)"))
    command = [sys.executable, "-m", "mrkit", "grade", "sums", "--jobs", "2"]
    with subprocess.Popen(
        command, cwd=room.root, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as run:
        while not records.load(room.root / "autograded/ada/sums").work and run.poll() is None:
            time.sleep(0.1)
        family = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, how))
    deadline = time.monotonic() + 60
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not any(map(is_alive, family)) and not list(tmp_path.iterdir())
    room.submit("bob", room.right())
    assert [row["score"] for row in room.grade().values()] == ["3", "3"]
    assert "this time: 1." in capsys.readouterr().out


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("looks_with_room", [0, 5], ids=["from the start", "at an answer"])
def test_a_full_disk_gives_no_mark_until_there_is_room(room, monkeypatch, capsys, looks_with_room):
    free = chain([10**10] * looks_with_room, repeat(0))
    room.submit("ada", room.right())
    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", tempfile.gettempdir())
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=next(free)))
        assert room.run("grade", "sums") == 1
    (row,) = room.table("grades/sums/grades.csv")
    assert (row["status"], row["score"]) == ("error", "")
    assert "is full" in capsys.readouterr().out
    assert room.grade()["ada"]["score"] == "3"


def test_a_new_gradebook_has_the_version_that_nbgrader_would_give_it(room):
    ask = "from nbgrader.api import get_alembic_version as version; print(version())"
    env = os.environ | {"PATH": sysconfig.get_path("scripts")}
    wanted = subprocess.check_output([sys.executable, "-c", ask], env=env, text=True).strip()
    with closing(sqlite3.connect(room.root / "gradebook.db")) as database:
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [(wanted,)]


def test_grading_is_refused_where_there_is_no_isolation(room, monkeypatch, capsys):
    monkeypatch.setattr(landlock, "version", lambda: 0)
    room.submit("ada", room.right())
    assert room.run("grade", "sums") == 2
    assert "Landlock" in capsys.readouterr().err and not (room.root / "autograded").exists()
    assert room.grade("--no-sandbox")["ada"]["score"] == "3"


def test_a_course_stored_by_the_first_version_still_opens(room):
    shutil.copytree(Path(__file__).parent / "samples/format-1", room.root, dirs_exist_ok=True)
    (room.root / "gradebook.db").unlink()
    with closing(sqlite3.connect(room.root / "gradebook.db")) as database:
        database.executescript((room.root / "gradebook.sql").read_text(encoding="utf-8"))
    seed = (room.root / "autograded/.seed").read_bytes()
    room.write("roster.csv", b"id\nada\nbob\n")
    room.submit("bob", room.right())

    def check_ada():
        assert list(room.grade()["ada"].values()) == ["ada", "graded", "3.5", "6", "1", "0", "2.5"]
        for said in ("Nearly.", "Parity.", "add_up = len", "Did you count them?"):
            assert said in room.page("feedback/ada.html")

    check_ada()  # from what was stored, and nothing else
    room.submit("ada", room.right().set("add-up-answer", "add_up = len").set("why", "Parity."))
    check_ada()
    assert "marked by hand" not in room.page("report.html")
    assert (room.root / "autograded/.seed").read_bytes() == seed
