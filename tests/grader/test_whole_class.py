"""The real word count assignment, in a fresh copy of the course, with a generated class."""

import csv
import json
import os
import runpy
import shutil
import subprocess
import sysconfig
import zipfile

import pytest

MISHAPS = ["none", "no metadata", "cut short", "tests deleted", "answers twice", "late", "absent"]


def as_handed_in(notebook, mishap):
    def is_a(kind, cell):
        return cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get(kind)

    cells = notebook.cells
    if mishap == "no metadata":
        cells = [{"cell_type": cell.cell_type, "source": cell.source} for cell in cells]
    if mishap == "tests deleted":
        cells = [cell for cell in cells if not is_a("grade", cell)]
    if mishap == "answers twice":
        cells = [cell for cell in cells for _ in range(2 if is_a("solution", cell) else 1)]
    return json.dumps({**notebook, "cells": cells})[: 2000 if mishap == "cut short" else None]


@pytest.mark.parametrize("size", [7, pytest.param(200, marks=pytest.mark.slow)])
def test_a_mixed_class_gets_exactly_the_expected_marks(repository, tmp_path, isolation, size):
    invent_class = runpy.run_path(str(repository / "benchmarks/grading.py"))["invent_class"]
    shutil.copytree(repository / "solutions/wordcount", tmp_path / "solutions/wordcount")
    shutil.copy(repository / "nbgrader_config.py", tmp_path)
    expected, roster = {}, ["Student,ID,Section"]
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        for number, (name, notebook, marks) in enumerate(invent_class("wordcount", size)):
            mishap, user = MISHAPS[number % len(MISHAPS)], 1000 + number
            roster.append(f"{name},{user},A")
            if mishap == "absent":
                expected[str(user)] = ["missing", ""]
                continue
            late = "_LATE" if mishap == "late" else ""
            download.writestr(
                f"{name}{late}_{user}_5_my work.ipynb", as_handed_in(notebook, mishap)
            )
            scores = [str(score) for score in (sum(marks.values()), *marks.values())]
            marked = ["late" if late else "graded", *scores]
            expected[f"{name}_{user}"] = ["unreadable", ""] if mishap == "cut short" else marked
    (tmp_path / "roster.csv").write_text("\n".join(roster), encoding="utf-8")

    mrkit = os.path.join(sysconfig.get_path("scripts"), "mrkit")
    command = [mrkit, "grade", "wordcount", "--from", "submissions.zip", "--out", "out"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": os.defpath}, check=True)
    with open(tmp_path / "out/grades.csv", encoding="utf-8") as file:
        got = {
            row["student"]: [row["status"], row["score"], *(row[e] for e in marks if row["score"])]
            for row in csv.DictReader(file)
        }
    assert got == expected
