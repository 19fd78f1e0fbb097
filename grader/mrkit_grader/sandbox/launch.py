"""Two ways to start a kernel: forked and confined by a warden, or as an ordinary process."""

import ctypes.util
import json
import os
import site
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from mrkit.engine.errors import MrkitError
from mrkit_grader.sandbox import landlock
from mrkit_grader.sandbox.limits import Limits

PACKAGES = ("mrkit", "mrkit_data", "mrkit_grader")
SYSTEM = """
    /bin /lib /lib32 /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share/zoneinfo
    /usr/share/locale /usr/local/bin /usr/local/lib /nix/store /etc/ld.so.cache /etc/localtime
    /etc/mime.types /dev/zero /dev/random /dev/urandom
"""


class NoIsolation(MrkitError):
    """This system cannot keep a student's code in."""


class Running(NamedTuple):
    pid: int  # everything that the notebook starts descends from this process
    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]  # may be called from any thread
    close: Callable[[], None]  # returns when all its processes are gone


def why_not_isolated() -> str:
    """Say what this system lacks, or return "" if it has all that a sandbox needs."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if landlock.version() < landlock.NEEDED:
        return "the sandbox needs Linux 5.19 or later, with Landlock turned on"
    if not ctypes.util.find_library("seccomp"):
        return "the sandbox needs the system's libseccomp package"
    return ""


def require_isolation() -> None:
    if lack := why_not_isolated():
        raise NoIsolation(
            f"Students' code cannot be isolated here: {lack}. Grade on a recent Linux, which "
            "Docker or WSL 2 can provide (see docs/sandbox.md). To run their code with all "
            "your own rights instead, give --no-sandbox to mrkit grade."
        )


class Confined:
    """Keeps a warden, and has it fork one sandbox at a time."""

    def __init__(
        self, home: Path, limits: Limits, hidden: Sequence[Path], preload: Sequence[str]
    ) -> None:
        require_isolation()
        # In a clone, Python finds mrkit by listing the course folder, which a sandbox may not do.
        links = home / "packages"
        links.mkdir()
        for name in PACKAGES:
            (links / name).symlink_to(_package(name))
        settings = {
            "abi": landlock.version(),
            "limits": asdict(limits),
            "preload": list(preload),
            "readable": [str(path.resolve()) for path in [links, *_needed_to_run()]],
            "hidden": [str(path.resolve()) for path in [_package("mrkit") / "catalog", *hidden]],
        }
        self._warden, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [*_python("warden"), json.dumps(settings)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=home,
                env=_environment(home) | {"PYTHONPATH": str(links)},
                start_new_session=True,  # it ends its sandbox when we go, however we go
            )

    def start(self, folder: Path) -> Running:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._warden, [os.fsencode(folder)], [theirs.fileno()])

        def close() -> None:
            ours.close()
            with suppress(OSError):
                self._warden.sendall(b".")
                self._warden.recv(1)

        def kill() -> None:
            with suppress(OSError):
                ours.shutdown(socket.SHUT_RDWR)
            _kill(psutil.Process(self._process.pid).children(recursive=True))

        return Running(self._process.pid, ours.makefile("wb"), ours.makefile("rb"), kill, close)

    def close(self) -> None:
        self._warden.close()
        self._process.wait()


class Unconfined:
    """Starts each kernel as an ordinary process, on any system."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._latest: Running | None = None

    def start(self, folder: Path) -> Running:
        process = subprocess.Popen(
            [*_python("kernel"), str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._home,
            env=_environment(self._home),
        )
        root = psutil.Process(process.pid)

        def kill() -> None:
            with suppress(psutil.Error):
                _kill([*root.children(recursive=True), root])

        def close() -> None:
            kill()
            process.wait()

        assert process.stdin and process.stdout
        self._latest = Running(process.pid, process.stdin, process.stdout, kill, close)
        return self._latest

    def close(self) -> None:
        if self._latest:
            self._latest.close()


def _python(module: str) -> list[str]:
    # Not -m: IPython replaces the main module with the notebook's.
    return [sys.executable, "-P", "-c", f"from {__package__}.{module} import main; main()"]


def _environment(home: Path) -> dict[str, str]:
    """Return variables that are the same for everybody, and none of the instructor's."""
    folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
    rest = os.environ["PATH"] if os.name == "nt" else os.defpath
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC") if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "IPYTHONDIR"), str(home)),
        **({"SHELL": "/bin/bash"} if os.path.exists("/bin/bash") else {}),
        "PATH": os.pathsep.join([*dict.fromkeys(folders), rest]),
        "USER": "student",
        "LANG": "C.UTF-8",
        "COLUMNS": "80",  # or argparse asks for a terminal's size at each of mrjob's many options
        "LINES": "24",
        "PYTHONUTF8": "1",
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",  # so that sets have the same order on every run
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }


def _needed_to_run() -> list[Path]:
    prefixes = [Path(sys.prefix), Path(sys.base_prefix)]
    python = [
        prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    return [*map(Path, SYSTEM.split() + libraries), *python, *map(_package, PACKAGES)]


def _package(name: str) -> Path:
    found = find_spec(name)
    assert found and found.origin
    return Path(found.origin).parent.resolve()


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
