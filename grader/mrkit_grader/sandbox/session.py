"""The grader's end of a sandbox."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Self, TypeVar

from mrkit.checker.plain import MAX_JSON, Malformed, Plain
from mrkit.checker.trial import Outcome, Trial
from mrkit.engine.errors import MrkitError
from mrkit_grader.sandbox.launch import Confined, Running, Unconfined
from mrkit_grader.sandbox.limits import Died, Limits, Watchdog
from mrkit_grader.sandbox.reply import MAX_OUTPUT, Reply
from mrkit_grader.sandbox.scratch import Room, quickest_place

Message = TypeVar("Message", bound=Plain)


class Sandboxes:
    """Opens one fresh sandbox after another."""

    def __init__(
        self, limits: Limits, hidden: Sequence[Path] = (), preload: Sequence[str] = ()
    ) -> None:
        self.limits = limits
        with ExitStack() as stack:
            place = quickest_place(limits)
            scratch = TemporaryDirectory("", "mrkit-grade-", place, ignore_cleanup_errors=True)
            stack.enter_context(suppress(RecursionError))  # folders nested past all reason
            self._home = home = Path(stack.enter_context(scratch)).resolve()
            self._launcher = (
                Confined(home, limits, hidden, preload) if limits.isolate else Unconfined(home)
            )
            stack.callback(self._launcher.close)
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def open(self, files: Mapping[str, bytes]) -> Iterator["Session"]:
        """Start a kernel in a folder that holds these files. Leave nothing of it behind."""
        room = Room(self._home, self.limits)
        room.require()
        folder = Path(mkdtemp(dir=self._home))
        with ExitStack() as stack:
            stack.callback(_remove, folder)
            (folder / "home").mkdir()
            (folder / "work").mkdir()
            for name, content in files.items():
                with suppress(OSError):  # a name that this file system cannot hold
                    (folder / "work" / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / "work" / name).write_bytes(content)
            running = self._launcher.start(folder)
            stack.callback(_close, running)
            if not running.replies.readline():
                raise MrkitError("The sandbox did not start. The cause should be shown above.")
            watchdog = Watchdog(running.pid, folder, self.limits, running.kill, room.require)
            stack.callback(watchdog.close)
            yield Session(running, watchdog, room)


class Session:
    """One kernel. Any call may raise `Died`, or `MrkitError` if there is no room."""

    def __init__(self, running: Running, watchdog: Watchdog, room: Room) -> None:
        self._running, self._watchdog, self._room = running, watchdog, room

    @property
    def seconds(self) -> float:
        """The time that has been charged to it."""
        return self._watchdog.spent

    def run(self, source: str) -> Reply:
        """Run a cell."""
        return _tidy(self._ask("run", json.dumps(source), Reply))

    def choose(self, expression: str) -> Reply:
        """Evaluate an expression, as the answer for the trials that follow."""
        return _tidy(self._ask("choose", json.dumps(expression), Reply))

    def perform(self, trial: Trial) -> Outcome:
        return self._ask("trial", trial.to_json(), Outcome)

    def _ask(self, verb: str, argument: str, kind: type[Message]) -> Message:
        line = b""
        with self._watchdog.step(), suppress(OSError):
            self._running.requests.write(f"{verb} {argument}\n".encode())
            self._running.requests.flush()
            line = self._running.replies.readline(MAX_JSON)
        if self._watchdog.excess:
            raise self._watchdog.excess
        self._room.require()
        if not line:
            raise Died("ended the kernel")
        if len(line) == MAX_JSON:
            raise Died(f"gave more than {MAX_JSON >> 20} MB of output", "flood")
        try:
            return kind.from_json(line)
        except Malformed:
            raise Died("interfered with the grader") from None


def _tidy(reply: Reply) -> Reply:
    return Reply(reply.output[:MAX_OUTPUT], reply.error[:MAX_OUTPUT])


def _close(running: Running) -> None:
    for stream in (running.requests, running.replies):
        with suppress(OSError):
            stream.close()
    running.close()


def _remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
