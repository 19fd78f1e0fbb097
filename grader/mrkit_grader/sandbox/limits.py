"""How much a notebook may use, and the watchdog that holds it to that."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

TICK = 0.2  # seconds between two looks
PATIENCE = 20  # by the clock on the wall, a step may take this many times its limit
MAX_FILES = 20_000


@dataclass(frozen=True)
class Limits:
    """Set these in nbgrader_config.py, as in `c.Sandbox.seconds = 60`."""

    isolate: bool = True
    seconds: float = 30  # for one cell, or one run of an answer
    memory_mb: int = 2000
    disk_mb: int = 500
    processes: int = 256  # and threads


class Died(Exception):
    """The kernel is gone. The text completes "The code ..."."""

    def __init__(self, text: str, mistake: str = "") -> None:
        super().__init__(text)
        self.mistake = mistake  # the checker's id for the likely cause


class Watchdog:
    """Calls `stop` when a process and its descendants pass a limit.

    Time is processor time, plus time spent asleep. Waiting for a busy processor is free, so a
    machine's load changes no mark.
    """

    def __init__(
        self,
        root: int,
        folder: Path,
        limits: Limits,
        stop: Callable[[], None],
        require_room: Callable[[], None],
    ) -> None:
        self.excess: Exception | None = None
        self.spent = 0.0  # in all steps
        self._root, self._folder, self._limits = psutil.Process(root), folder, limits
        self._stop, self._require_room = stop, require_room
        self._step: tuple[float, float] | None = None  # `spent` and the clock when it began
        self._cpu = _cpu_seconds([self._root])
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    @contextmanager
    def step(self) -> Iterator[None]:
        self._step = self.spent, time.monotonic()
        try:
            yield
        finally:
            self._step = None

    def close(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self.excess and not self._done.wait(TICK):
            with suppress(psutil.NoSuchProcess):
                self.excess = self._complaint([self._root, *self._root.children(recursive=True)])
            try:
                self._require_room()
            except Exception as lack:
                self.excess = self.excess or lack
        if self.excess:
            self._stop()

    def _complaint(self, processes: list[psutil.Process]) -> Died | None:
        limits, step = self._limits, self._step
        used = max(_cpu_seconds(processes) - self._cpu, 0)
        self._cpu += used
        awake = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}
        asleep = used < TICK / 10 and awake.isdisjoint(_each(processes, psutil.Process.status))
        self.spent += TICK if step and asleep else used
        if step and (
            self.spent - step[0] > limits.seconds
            or time.monotonic() - step[1] > PATIENCE * max(limits.seconds, Limits.seconds)
        ):
            return Died(f"ran for more than {limits.seconds:g} seconds", "endless-loop")
        if sum(_each(processes, lambda one: one.memory_info().rss)) > limits.memory_mb << 20:
            return Died(f"used more than {limits.memory_mb:,} MB of memory", "flood")
        if _fills(self._folder, processes, limits.disk_mb << 20):
            return Died(f"wrote more than {limits.disk_mb:,} MB or {MAX_FILES:,} files", "flood")
        return None


def _each(processes: list[psutil.Process], ask: Callable[[psutil.Process], float]) -> list[float]:
    answers = []
    for process in processes:
        with suppress(psutil.Error):
            answers.append(ask(process))
    return answers


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(_each(processes, lambda one: sum(one.cpu_times()[:4])))  # with its dead children's


def _fills(folder: Path, processes: list[psutil.Process], most: int) -> bool:
    size, files, pending = 0, 0, [str(folder)]
    while pending and files <= MAX_FILES:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    files += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        with suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_size
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # a folder that cannot be looked into could hold anything
            return True
    deleted = {}  # a deleted file keeps its space while it is open
    for process in processes:
        with suppress(OSError):
            for name in os.listdir(f"/proc/{process.pid}/fd"):
                with suppress(OSError):
                    if (found := os.stat(f"/proc/{process.pid}/fd/{name}")).st_nlink == 0:
                        deleted[found.st_ino] = found.st_size
    return files > MAX_FILES or size + sum(deleted.values()) > most
