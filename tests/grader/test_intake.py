import io
import json
import os
import re
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrkit.engine.errors import MrkitError
from mrkit_grader import download
from mrkit_grader.cells import Cell, Unreadable, read_cells
from mrkit_grader.intake import Handin, sort_files
from mrkit_grader.repair import repair
from mrkit_grader.roster import match, read_roster


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, bytes(data))
    return content.getvalue()


@pytest.mark.parametrize("wrapper", ["", "submitted/", "Week 3/submissions/"])
@pytest.mark.parametrize(
    ("paths", "students", "strays"),
    [
        ("ada/sums/sums.ipynb", ["ada"], []),
        ("ada/sums.ipynb", ["ada"], []),
        ("ada/Sums/x.ipynb|bob/beer/beer.ipynb|notes.txt", ["ada"], ["notes.txt"]),
        ("ada/x.ipynb|bob/course/exercises/sums/sums.ipynb|x.ipynb", ["ada", "bob"], ["x.ipynb"]),
        ("ada/sums/sums.ipynb|x.ipynb", ["ada"], ["x.ipynb"]),
        ("ada.ipynb|bob.ipynb", ["ada", "bob"], []),
        ("007/sums/sums.ipynb|s_1_2_x/sums/sums.ipynb", ["007", "s_1_2_x"], []),
        ("lovelaceada_1815_70_sums.ipynb", ["lovelaceada_1815"], []),
        ("noëlzoë_LATE_7_70_sums-1.ipynb|noëlzoë_LATE_7_71_a_1_2_b.py", ["noëlzoë_7"], []),
        ("anon_Xy3Zq_70_sums.ipynb|doejo_9_text.html", ["anon_Xy3Zq", "doejo_9"], []),
        ("LATE_anon_3abcd_70_sums.ipynb|शर्माराम_8_71_a.ipynb", ["anon_3abcd", "शर्माराम_8"], []),
        ("Ada Lovelace_1815_assignsubmission_file/sums.ipynb", ["Ada Lovelace_1815"], []),
        ("Jo Doe_3_assignsubmission_file_/a.ipynb|Jo Doe_4_assignsubmission_file_sums.ipynb",
         ["Jo Doe_3", "Jo Doe_4"], []),
        ("ada/sums/sums.ipynb|__MACOSX/ada/._sums.ipynb|.DS_Store|Thumbs.db", ["ada"], []),
        ("ada\\sums\\sums.ipynb|../../bob/sums/sums.ipynb", ["ada", "bob"], []),
        ("<img src=x>/sums/sums.ipynb", ["_img src=x_"], []),
    ],
)  # fmt: skip
def test_each_layout_gives_its_students(tmp_path, wrapper, paths, students, strays):
    (tmp_path / "a.zip").write_bytes(zipped({wrapper + path: b"" for path in paths.split("|")}))
    with ExitStack() as stack:
        files = download.list_files(tmp_path / "a.zip", stack)
    handins, nobodys = sort_files(files, "sums", ["sums", "beer"])
    assert [handin.student for handin in handins] == students
    assert nobodys == [wrapper + stray for stray in strays]


@pytest.mark.usefixtures("isolation")
def test_a_canvas_download_with_its_gradebook_as_the_roster(room):
    half = room.right().set("add-up-answer", "add_up = len")
    files = {
        "lovelaceada_11_901_sums.ipynb": half,
        "lovelaceada_11_1002_sums-1.ipynb": room.right(),
        "noëlzoë_LATE_12_903_work.zip": zipped({"work/sums.ipynb": half, "../../evil": b"x"}),
        "strangersam_99_904_sums.ipynb": room.untouched(),
        "readme.txt": b"",
    }
    roster = (
        "Student,ID,SIS User ID,SIS Login ID,Section,sums (5)\n    Points Possible,,,,,6\n"
        '"Lovelace, Ada",11,001,ada,A,\n"Noël, Zoë",12,002,zoe,A,\n"Away, Al",13,003,al,B,\n'
        '"Student, Test",14,,abc,A,\n'
    )
    room.write("roster.csv", roster.encode())
    rows = room.grade("--from", room.write("submissions.zip", zipped(files)))
    assert {student: (row["status"], row["score"]) for student, row in rows.items()} == {
        "al": ("missing", ""),
        "lovelaceada_11": ("graded", "3"),
        "noëlzoë_12": ("late", "1"),
        "strangersam_99": ("graded", "0"),
    }
    assert room.page("canvas.csv").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,sums",
        "Points Possible,,,,,6",
        '"Lovelace, Ada",11,001,ada,A,3',
        '"Noël, Zoë",12,002,zoe,A,1',
        "strangersam,99,,,,0",
    ]
    for said in ("Several versions", "readme.txt belongs to no", "nobody on the roster"):
        assert said in room.page("report.html")
    assert "handed in by: Away, Al." in " ".join(room.page("report.html").split())
    assert not list(room.root.parent.rglob("evil"))

    later = room.write("late.zip", zipped({"awayal_LATE_13_2000_sums.ipynb": room.right()}))
    scores = {student: row["score"] for student, row in room.grade("--from", later).items()}
    assert scores == {"awayal_13": "3", "lovelaceada_11": "3", "noëlzoë_12": "1"}
    for said in ("Did you count them?", "add_up = len"):
        assert said in room.page("feedback/noëlzoë_12.html")
    assert "noëlzoë_12,late," in room.page("grades.csv")
    assert "strangersam_99 was marked earlier" in room.page("report.html")
    assert "grade its download again" not in room.page("report.html")
    room.write("catalog/sums.py", (room.root / "catalog/sums.py").read_bytes() + b"# corrected")
    room.grade("--from", later)
    assert room.page("report.html").count("grade its download again") == 2


@pytest.mark.usefixtures("isolation")
def test_an_anonymous_id_is_not_given_to_canvas_as_a_users(room):
    room.write("in/LATE_anon_3abcd_70_sums.ipynb", room.right())
    assert room.grade("--from", "in")["anon_3abcd"]["status"] == "late"
    assert room.table("grades/sums/canvas.csv")[1]["ID"] == ""


@pytest.mark.usefixtures("isolation")
def test_a_moodle_download_fills_its_worksheet_on_moodles_scale(room):
    room.write("in/Ada Lovelace_41_assignsubmission_file/sums.ipynb", room.right())
    room.write("in/Jo Doe_42_assignsubmission_onlinetext/onlinetext.html", b"Sorry!")
    room.write("in/Team B_43_assignsubmission_file/sums.ipynb", room.right())
    worksheet = (
        "\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,"
        "Last modified (grade)\n"
        "Participant 41,Ada Lovelace,ada@example.org,Submitted - 2 hours late,,100.00,-\n"
        "Participant 42,Jo Doe,jo@example.org,Submitted for grading,,100.00,-\n"
        "Participant 43,Al Away,al@example.org,No submission,,100.00,-\n"
    )
    rows = room.grade("--from", "in", "--roster", room.write("sheet.csv", worksheet.encode()))
    assert [row["status"] for row in rows.values()] == ["late", "no-notebook", "missing", "graded"]
    assert room.page("moodle.csv").splitlines()[1:] == [
        "Participant 41,Ada Lovelace,50,100,,,ada@example.org"
    ]


@pytest.mark.usefixtures("isolation")
def test_links_are_not_followed_and_started_work_beats_a_clean_copy(room):
    room.submit("ada", room.untouched())
    room.submit("ada", room.right(), "sums (1).ipynb")
    room.submit("ada", room.untouched(), ".ipynb_checkpoints/sums-checkpoint.ipynb")
    room.submit("eve", b"", "notes.md").with_name("sums.ipynb").symlink_to(room.solution)
    results = [(row["status"], row["score"]) for row in room.grade().values()]
    assert results == [("graded", "3"), ("unreadable", "")]


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Zoë Noël\nb2,Bo Li\n",
        "\ufeffID;Name\r\n007;Zoë Noël\r\n;\r\n\r\nB2;Bo Li\r\n",
        "MapReduce, spring\n\nStudent ID\tFirst name\tLast name\n7\tZoë\tNoël\n b2 \tBo\tLi\n",
        'Name,Email\n"Noël, Zoë",007@example.org\nBo Li,b2@example.org\nBo Li,b2@example.org\n',
        "id,name\n7.0,Zoë Noël\nb2,Bo Li\n---,\nTotal,\n",
    ],
)
def test_rosters_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    people = read_roster(tmp_path / "roster.csv")
    assert len(people) == 2
    found = match([Handin("007"), Handin("b2"), Handin("c3")], people)
    assert found == {"007": people[0], "b2": people[1]}
    assert match([Handin("x_1", "noelzoe", "canvas", "1")], people) == {"x_1": people[0]}


def test_two_people_of_one_name_are_not_guessed_at(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\na,Jo Doe\nb,Jo Doe\n")
    handin = Handin("Jo Doe_5", "Jo Doe", "moodle", "5")
    assert match([handin], read_roster(tmp_path / "roster.csv")) == {}


@pytest.mark.parametrize(("content", "cause"), [(b"a\nb\n", "heading"), (b"id\nZo\xeb", "UTF-8")])
def test_a_bad_roster_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(MrkitError, match=cause):
        read_roster(tmp_path / "roster.csv")


def patched(archive, offset, value):
    """Overwrite a field in each entry of a zip's directory."""
    field = rb"(?s)(PK\x01\x02.{%d}).{%d}" % (offset - 4, len(value))
    return re.sub(field, lambda found: found[1] + value, archive)


@pytest.mark.parametrize(
    ("stored", "student"),
    [(b"Zo\xc3\xabX", "ZoëX"), (b"Zoe\xcc\x88", "Zoë"), (b"Zo\x89XX", "Zo\ufffdXX")],
    ids=["Info-ZIP", "macOS", "Windows"],
)
def test_names_in_a_zip_without_the_utf8_flag(tmp_path, stored, student):
    content = zipped({"ZZZZZ/sums/sums.ipynb": b"{}"}).replace(b"ZZZZZ", stored)
    (tmp_path / "a.zip").write_bytes(content)
    with ExitStack() as stack:
        (file,) = download.list_files(tmp_path / "a.zip", stack)
        assert (file.parts[0], file.read()) == (student, b"{}")


@pytest.mark.parametrize(
    ("offset", "value", "cause"), [(8, b"\1", "password"), (10, b"\x0c", "unzip it yourself")]
)
def test_a_zip_that_cannot_be_opened_says_why(tmp_path, offset, value, cause):
    (tmp_path / "a.zip").write_bytes(patched(zipped({"a.ipynb": b"{}"}), offset, value))
    with ExitStack() as stack, pytest.raises(Unreadable, match=cause):
        download.list_files(tmp_path / "a.zip", stack)[0].read()


def test_a_download_left_in_a_folder_is_not_taken_for_one_student(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"ada_1_7_a.ipynb": b"", "bo_2_8_a.ipynb": b""}))
    with ExitStack() as stack, pytest.raises(MrkitError, match="whole class"):
        sort_files(download.list_files(tmp_path, stack), "sums", ["sums"])


def test_a_damaged_notebook_is_not_called_cut_short():
    with pytest.raises(Unreadable, match="damaged at line 2"):
        read_cells(b'{"cells": [],\n,}')


def capped(room, *arguments):
    """Grade with 500 MB of memory and 20 seconds of processor time. Return all that is said."""
    script = 'ulimit -d 500000 -t 20; exec "$0" -m mrkit grade sums "$@" 2>&1'
    command = ["bash", "-c", script, sys.executable, *arguments]
    return subprocess.run(command, cwd=room.root, capture_output=True, text=True).stdout


@pytest.mark.usefixtures("isolation")
def test_a_download_or_roster_past_a_limit_is_refused_under_a_cap(room):
    small = zipped({f"s{n}/sums/sums.ipynb": b"{}" for n in range(3)})
    room.write("large.zip", patched(small, 24, (2**31).to_bytes(4, "little")))
    room.write("many.zip", zipped(dict.fromkeys(map(str, range(50_001)), b"")))
    for name in ("large.zip", "many.zip"):
        assert "more than 50,000 files or 4,000 MB" in capped(room, "--from", name)
    os.truncate(room.write("roster.csv", b""), 10**10)
    assert "larger than a roster may be: 5 MB" in capped(room)


def test_a_folder_is_not_listed_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILES", 2)
    for name in "abc":
        (tmp_path / name).touch()
    with ExitStack() as stack, pytest.raises(MrkitError, match="more than 2 files"):
        download.list_files(tmp_path, stack)


@pytest.mark.usefixtures("isolation")
def test_a_students_work_past_a_limit_is_refused_under_a_cap(room):
    small = zipped({"sums.ipynb": b"{}"})
    entry = small[small.index(b"PK\1\2") : -22]
    swarm = entry * 800_000
    swarm += b"PK\5\6" + bytes(8) + len(swarm).to_bytes(4, "little") + bytes(6)
    cases = [
        ("a.zip", patched(small, 24, (2**31).to_bytes(4, "little")), "or 200 MB"),
        ("a.zip", swarm, "holds more than 2,000 files"),
        ("a.zip", zipped({"d/" * 30_000 + "sums.ipynb": b"{}"}), "more than 20 folders deep"),
        ("a.zip", zipped({"b.zip": small}), "only: a.zip, b.zip"),
        ("d/" * 30 + "sums.ipynb", b"{}", "more than 20 folders deep"),
        ("a.ipynb", b"[" * 10**6, "nested too deeply"),
        ("a.ipynb", b'{"cells": [%s{}]}' % (b"{}," * 16_000_000), "2,000,000 brackets"),
        ("a.ipynb", json.dumps({"cells": [{}] * 1001}).encode(), "1,000 cells"),
        ("a.ipynb", room.right().set("why", "x" * 2_000_001), "2,000,000 characters"),
    ]
    for number, (name, content, _) in enumerate(cases):
        room.submit(f"s{number}", content, name)
    os.truncate(room.submit("huge", b""), 10**10)
    os.truncate(room.submit("huge", b"", "a.zip"), 10**10)
    room.submit("side", room.right())
    os.truncate(room.submit("side", b"", "data.csv"), 10**10)
    said = dict(re.findall(r"(?m)^  (\w+): (.*)", capped(room)))
    for number, (_, _, cause) in enumerate(cases):
        assert cause in said[f"s{number}"]
    assert said["huge"].count("larger than 50 MB") == 2
    assert "not put beside the notebook: data.csv" in room.page("feedback/side.html")


@pytest.mark.usefixtures("isolation")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summs"], "Did you mean sums?"),
        (["sums"], "There is no"),
        (["sums", "--from", "catalog"], "has no work on sums"),
        (["sums", "--from", "catalog/sums.py"], "neither a folder nor a whole zip"),
        (["sums", "--from", "catalog", "--out", "catalog/out"], "never written to"),
    ],
)
def test_bad_arguments_are_explained(room, capsys, arguments, cause):
    assert room.run("grade", *arguments) == 2
    assert cause in capsys.readouterr().err


KEYS = st.sampled_from(["cells", "source", "cell_type", "metadata", "nbgrader", "outputs", "id"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@given(st.lists(JSON, max_size=3), st.integers(0, 80))
def test_any_json_is_read_or_refused(cells, length):
    content = json.dumps({"cells": cells}).encode()
    assert [type(cell.source) for cell in read_cells(content)] == [str] * len(cells)
    with pytest.raises(Unreadable):
        read_cells(content[:-1][:length])


STARTER = [
    Cell("code", "import a", "g", "g", "given"),
    Cell("code", "f = ...", "a", "a", "answer"),
    Cell("code", 'check("t", f)', "t", "t", "test"),
    Cell("markdown", "YOUR ANSWER HERE", "w", "w", "manual"),
]
NAMES = st.sampled_from(["", "g", "a", "t", "w"])
SOURCES = st.sampled_from(["x = 1", "f = 2", *(cell.source for cell in STARTER)])


@given(st.lists(st.builds(Cell, st.sampled_from(["code", "markdown"]), SOURCES, NAMES, NAMES)))
def test_repair_restores_every_graded_cell_and_drops_none_of_the_students_text(cells):
    repaired = repair(STARTER, cells).cells
    assert {cell.grade_id for cell in repaired if cell.role} == set("gatw")
    assert {cell.source for cell in repaired if cell.role == "test"} == {'check("t", f)'}
    for own in ("x = 1", "f = 2"):
        kept = sum(cell.source.count(own) for cell in repaired)
        assert kept == sum(cell.source == own for cell in cells)
