"""Where a course's files come from: this installation, an instructor's bundle, or a folder."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from mrkit.engine.errors import MrkitError

START_PAGE = "notebooks/00-start.ipynb"
STUDENT_FOLDERS = ("notebooks", "exercises", "catalog")
LITTER = ("__pycache__", "__macosx", "thumbs.db", "desktop.ini")
MAX_BYTES = 500_000_000
MAX_FILES = 10_000

Files = dict[str, bytes]  # by path within the course, with forward slashes


def is_course(folder: Path) -> bool:
    return (folder / START_PAGE).is_file()


def built_in_folder() -> Path:
    """A wheel carries the course beside this file. In a clone, the clone is the course."""
    here = Path(__file__).resolve().parent
    return here / "files" if is_course(here / "files") else here.parent.parent


def built_in_course() -> Files:
    return read_folder(built_in_folder(), STUDENT_FOLDERS)


def read_bundle(bundle: Path) -> Files:
    """Read a course from a zip file, or from the folder that one was unpacked into."""
    if bundle.is_dir():
        return _read_course_in(bundle, bundle)
    try:
        with zipfile.ZipFile(bundle) as archive, TemporaryDirectory() as unpacked:
            members = archive.infolist()
            if len(members) > MAX_FILES or sum(file.file_size for file in members) > MAX_BYTES:
                limits = f"{MAX_FILES:,} files and {MAX_BYTES // 10**6} MB"
                raise MrkitError(f"{bundle} is too large: a course holds at most {limits}.")
            archive.extractall(unpacked)
            return _read_course_in(Path(unpacked), bundle)
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise MrkitError(f"{bundle} cannot be unzipped ({error}). Download it again.") from None


def read_folder(folder: Path, only: tuple[str, ...] | None = None) -> Files:
    """Read a folder, or only the named folders in it, without hidden files and litter."""
    tops = [folder] if only is None else [folder / name for name in only]
    paths = (path for top in tops if top.is_dir() for path in walk(top))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _read_course_in(folder: Path, shown_as: Path) -> Files:
    # Zipping a folder, or unzipping by double click, adds a level.
    found = [folder] if is_course(folder) else list(filter(is_course, folder.iterdir()))
    if len(found) != 1:
        raise MrkitError(f"{shown_as} is not one course: look for the folder with {START_PAGE}.")
    has_answers = (found[0] / "solutions").exists()
    return read_folder(found[0], STUDENT_FOLDERS if has_answers else None)


def walk(folder: Path) -> Iterator[Path]:
    """Yield the files in and below a folder, less hidden files and litter."""
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and path.name.lower() not in LITTER:
            yield from walk(path) if path.is_dir() else [path]
