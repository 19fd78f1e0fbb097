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
    ample = room >> 20 >= cores() * limits.memory_mb + reserve_mb(limits)
    runs_scripts = not os.statvfs(IN_MEMORY).f_flag & os.ST_NOEXEC
    return IN_MEMORY if ample and runs_scripts else None


def reserve_mb(limits: Limits) -> int:
    """Every sandbox may be at its limit at once, and a burst of writing can pass it."""
    return cores() * 2 * max(limits.disk_mb, Limits.disk_mb)


class Room:
    """The free space while one notebook runs. Sandboxes share it, so a lack blames none of them."""

    def __init__(self, home: Path, limits: Limits) -> None:
        self._home = home
        # Code can hide a deleted file from the watchdog, but not the space that it takes.
        self._least_mb = max(LEAST_FREE_MB, self._free_mb() - reserve_mb(limits))

    def require(self) -> None:
        """Without room a right answer crashes too, and that must not become its mark."""
        if self._free_mb() < self._least_mb:
            raise MrkitError(
                f"{self._home.parent} is full, or is filling fast. Make room, or name another "
                "folder in TMPDIR, and run this again."
            )

    def _free_mb(self) -> int:
        return shutil.disk_usage(self._home).free >> 20
