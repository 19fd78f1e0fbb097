"""The place that holds the sandboxes' folders."""

import os
import shutil
from pathlib import Path

import psutil

from mrkit.engine.errors import MrkitError
from mrkit.engine.processes import cores
from mrkit_grader.sandbox.limits import Limits

IN_MEMORY = Path("/dev/shm")
LEAST_FREE_MB = 50


def quickest_place(limits: Limits) -> Path | None:
    """Return a folder in memory if there is ample room, or None for the usual temporary folder.

    One notebook's trials make and remove a thousand folders, which is slow on a disk.
    """
    if not limits.isolate or "TMPDIR" in os.environ or not os.access(IN_MEMORY, os.W_OK):
        return None
    room = min(shutil.disk_usage(IN_MEMORY).free, psutil.virtual_memory().available)
    # Every sandbox may be at its limits at once, and a burst of writing can pass them.
    ample = room >> 20 >= cores() * (limits.memory_mb + 2 * limits.disk_mb)
    runs_scripts = not os.statvfs(IN_MEMORY).f_flag & os.ST_NOEXEC
    return IN_MEMORY if ample and runs_scripts else None


def require_room(home: Path) -> None:
    """On a full disk a right answer crashes too, and that must not become its mark."""
    if shutil.disk_usage(home).free >> 20 < LEAST_FREE_MB:
        raise MrkitError(
            f"{home.parent} has less than {LEAST_FREE_MB} MB free. Make room, or name another "
            "folder in TMPDIR, and run this again."
        )
