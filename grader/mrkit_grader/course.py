"""An instructor's course folder, as its nbgrader_config.py describes it."""

import difflib
from dataclasses import fields
from pathlib import Path
from typing import Self

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from traitlets.config.loader import Config, PyFileConfigLoader

from mrkit.course.sources import Files, read_folder
from mrkit.engine.errors import MrkitError
from mrkit_grader import starter
from mrkit_grader.assignment import GIVEN, Assignment
from mrkit_grader.sandbox.limits import Limits

CONFIG = "nbgrader_config.py"


class Course:
    def __init__(self, directory: CourseDirectory, config: Config) -> None:
        self.directory, self.config = directory, config
        self.root = Path(directory.root).resolve()
        self.solutions: Path = self.root / directory.source_directory
        self.exercises: Path = self.root / directory.release_directory
        self.submitted: Path = self.root / directory.submitted_directory
        self.autograded: Path = self.root / directory.autograded_directory
        known = [field.name for field in fields(Limits)]
        if unknown := sorted(set(config.Sandbox) - set(known)):
            raise MrkitError(f"{CONFIG} sets Sandbox.{unknown[0]}. Choose from {', '.join(known)}.")
        self.limits = Limits(**config.Sandbox)

    @classmethod
    def around(cls, folder: Path) -> Self:
        """Return the course that a folder is in."""
        folder = folder.resolve()
        signs = (CONFIG, "solutions", "exercises")
        roots = (one for one in [folder, *folder.parents] if any((one / s).exists() for s in signs))
        if (root := next(roots, None)) is None:
            raise MrkitError("Run this in a course folder: one with solutions/ and exercises/.")
        config = defaults(root)
        if (root / CONFIG).is_file():
            try:
                config.merge(PyFileConfigLoader(CONFIG, str(root)).load_config())
            except Exception as error:
                raise MrkitError(f"{root / CONFIG} failed with {error!r}") from None
        return cls(CourseDirectory(config=config), config)

    def names(self) -> list[str]:
        """Return the names of the assignments."""
        top = self.solutions if self.solutions.is_dir() else self.exercises
        return sorted({path.parent.name for path in top.glob("[!._]*/*.ipynb")})

    def find(self, name: str) -> str:
        """Return an assignment's name, given that or the path of its folder."""
        name = Path(name).name
        if name in self.names():
            return name
        close = difflib.get_close_matches(name.lower(), self.names(), n=1)
        guess = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(self.names())}."
        raise MrkitError(f"This course has no assignment {name!r}. {guess}")

    def source(self, name: str) -> NotebookNode:
        """Return an assignment's notebook: with its answers, if the course has them."""
        path = self._folder(name) / f"{name}.ipynb"
        if not path.is_file():
            raise MrkitError(f"An assignment's notebook is named after it: {path} is missing.")
        return starter.read_source(path, self.root)

    def starter(self, name: str) -> NotebookNode:
        source = self.source(name)
        return starter.derive(source) if self.solutions.is_dir() else source

    def given(self, name: str) -> Files:
        return read_folder(self._folder(name), (GIVEN,))

    def assignment(self, name: str, notebook: NotebookNode) -> Assignment:
        return Assignment.of(name, self.root, notebook, self.given(name))

    def gradebook(self) -> api.Gradebook:
        # To stamp a new gradebook, nbgrader would start the `alembic` program, which takes seconds.
        api.get_alembic_version = _schema_version
        return api.Gradebook(self.directory.db_url, self.directory.course_id)

    def _folder(self, name: str) -> Path:
        return (self.solutions if self.solutions.is_dir() else self.exercises) / name


def defaults(root: Path) -> Config:
    """Return the nbgrader settings that give a course mrkit's layout."""
    folders = {"root": str(root), "source_directory": "solutions", "release_directory": "exercises"}
    return Config({"CourseDirectory": {"course_id": "mapreduce", **folders}})


def _schema_version() -> str | None:
    from alembic.script import ScriptDirectory

    return ScriptDirectory(ALEMBIC_DIR).get_current_head()
