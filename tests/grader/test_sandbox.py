"""Each guard is tried only on files, servers and processes that the test itself sets up."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from mrkit.engine.errors import MrkitError
from mrkit_grader.sandbox import landlock, scratch
from mrkit_grader.sandbox.limits import Died, Limits
from mrkit_grader.sandbox.session import Sandboxes

pytestmark = pytest.mark.usefixtures("isolation")


@pytest.fixture(scope="module", params=["this Linux", "Linux 5.19"])
def sandboxes(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", "made-up")
        if request.param == "Linux 5.19":  # use only what its Landlock had
            patch.setattr(landlock, "version", lambda: landlock.NEEDED)
        sandboxes = Sandboxes(Limits(processes=20))
    with sandboxes:
        yield sandboxes


@pytest.fixture
def session(sandboxes):
    with sandboxes.open({"given/a.txt": b"given"}) as session:
        assert not session.run("import os, socket, subprocess, sys, time").error
        yield session


@pytest.fixture(scope="module")
def tight():
    with Sandboxes(Limits(seconds=2, memory_mb=400, disk_mb=5)) as sandboxes:
        yield sandboxes


def test_ordinary_notebook_code_works(session):
    for cell, shown in [
        ("open('given/a.txt').read()", "'given'"),
        ("%%writefile a.py\n#!/usr/bin/env python3\nprint(input().upper())", "Writing a.py"),
        ("!chmod +x a.py && echo hello | ./a.py | sort | awk '{print $1}'", "HELLO"),
        ("%%bash\nmkdir d && cp -p a.py d/ && mv d/a.py b.py && ls b.py", "b.py"),
        ("import shutil; shutil.copy2('b.py', 'c.py'); os.access('c.py', os.X_OK)", "True"),
        ("import pathlib; pathlib.Path('new').touch(); os.path.exists('new')", "True"),
        ("import tempfile; tempfile.TemporaryFile().write(b'abc')", "3"),
        ("p = subprocess.Popen(['sleep', '99']); p.kill(); p.wait()", "-9"),
        ("!python -c 'import mrkit, mrkit_data; print(6 * 7)'", "42"),
    ]:
        reply = session.run(cell)
        assert not reply.error and shown in reply.output, (cell, reply)


def test_files_outside_can_be_neither_read_nor_changed(session, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("the answer")
    before = secret.stat()
    session.run(f"secret = {str(secret)!r}; folder = os.path.dirname(secret)")
    for attempt in [
        "open(secret).read()",
        "os.listdir(folder)",
        "open(secret, 'a')",
        "open(folder + '/new', 'w')",
        "os.open(secret, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(secret, 0)",
        "os.remove(secret)",
        "os.rename(secret, 'mine')",
        "os.link(secret, 'mine')",
        "os.symlink(secret, 'link'); open('link').read()",
        "os.chmod(secret, 0)",
        "os.chmod('link', 0)",
        "os.utime(secret, (0, 0))",
        "subprocess.run(['cat', secret], check=True)",
    ]:
        assert session.run(attempt).error.startswith(("Permission", "OSError", "subproc")), attempt
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert secret.read_text() == "the answer" and list(tmp_path.iterdir()) == [secret]


def test_references_solutions_and_tests_are_out_of_reach(session, repository):
    for path in ("mrkit/catalog/wordcount.py", "solutions/wordcount/wordcount.ipynb", __file__):
        assert session.run(f"open({str(repository / path)!r})").error.startswith("PermissionError")
    assert session.run("from mrkit.catalog.wordcount import EXERCISES").error
    assert session.run("from mrkit.checker.lookup import *; find_exercise('wordcount')").error
    assert not session.run("[m for m in sys.modules if 'catalog' in m] and 1 / 0").error


def test_a_hidden_folder_inside_a_readable_one_stays_hidden(tmp_path):
    for name in ("library.py", "course/answer.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "shortcut").symlink_to(tmp_path / "course")
    grants = dict(landlock.readable(tmp_path, [tmp_path / "course"]))
    assert grants == {tmp_path: 8, tmp_path / "library.py": 5}  # list; read and execute


def test_no_kind_of_socket_reaches_a_server(session, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s")
    with ExitStack() as stack:
        for family, kind, address in [
            (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            (socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "stream")),
            (socket.AF_UNIX, socket.SOCK_DGRAM, str(folder / "datagram")),
        ]:
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            attempt = f"socket.socket({family:d}, {kind:d}).connect({server.getsockname()!r})"
            assert session.run(attempt).error.startswith("PermissionError")
        pair = f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {address!r})"
        assert session.run(pair).error.startswith("OSError")


def test_a_process_outside_cannot_be_signalled_or_inspected(session):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        for attempt in [
            f"os.kill({other.pid}, 9)",
            "from mrkit_grader.sandbox.landlock import system_call as call\n"
            f"call(424, call(434, {other.pid}, 0), 9, None, 0)  # pidfd_open, pidfd_send_signal",
            f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
            f"open('/proc/{other.pid}/environ')",
        ]:
            assert "Error: [Errno" in session.run(attempt).error, attempt
        other.communicate(b"\n")
    assert other.returncode == 0


def test_the_instructors_variables_are_not_passed_on(session):
    shown = session.run("print(sorted(os.environ))").output
    assert "PATH" in shown and "INSTRUCTORS_TOKEN" not in shown


def test_processes_are_limited_and_none_outlives_the_notebook(sandboxes):
    def sleepers():
        return [one for one in psutil.Process().children(recursive=True) if one.name() == "sleep"]

    with sandboxes.open({}) as session:
        start = "import subprocess\nfor _ in range(40): subprocess.run('setsid -f sleep 99', shell=True, check=True)"  # noqa: E501
        assert session.run(start).error
        assert 10 < len(sleepers()) < 20
    assert not sleepers()


def test_a_notebook_cannot_read_one_that_is_being_marked_beside_it(session, tight):
    with tight.open({"answer.py": b"42"}) as other:
        place = other.run("import os; print(os.getcwd())").output.strip()
        assert os.listdir(place) == ["answer.py"]
        for attempt in (f"open({place + '/answer.py'!r})", f"os.listdir({place!r})"):
            assert session.run(attempt).error.startswith("PermissionError")


def test_folders_are_in_memory_only_if_that_is_safe_and_no_other_is_named(tmp_path, monkeypatch):
    modest = Limits(memory_mb=1)
    monkeypatch.delenv("TMPDIR", raising=False)
    monkeypatch.setattr(scratch, "IN_MEMORY", tmp_path / "absent")
    assert scratch.quickest_place(modest) is None
    monkeypatch.setattr(scratch, "IN_MEMORY", tmp_path)
    assert scratch.quickest_place(Limits(disk_mb=10**9)) is None
    monkeypatch.setattr(scratch, "reserve_mb", lambda _: 1)
    with Sandboxes(modest):
        assert len(os.listdir(tmp_path)) == 1
    assert not os.listdir(tmp_path)
    with monkeypatch.context() as patch:
        mounted = os.statvfs(tmp_path)
        no_programs = os.statvfs_result([*mounted[:8], os.ST_NOEXEC, mounted.f_namemax])
        patch.setattr(os, "statvfs", lambda _: no_programs)
        assert scratch.quickest_place(modest) is None
    monkeypatch.setenv("TMPDIR", str(tmp_path / "elsewhere"))
    assert scratch.quickest_place(modest) is None


def test_one_notebook_leaves_nothing_for_the_next(sandboxes):
    with sandboxes.open({}) as session:
        place = session.run("import os; x = open('note', 'w'); print(os.getcwd())").output.strip()
    with sandboxes.open({}) as session:
        assert session.run("x").error.startswith("NameError")
    assert place and not os.path.exists(place)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("while True: pass", "more than 2 seconds"),
        ("import time; time.sleep(999)", "more than 2 seconds"),
        ("import os; os._exit(0)", "ended the kernel"),
        (
            "import time\nfor n in range(4): open(str(n), 'w').write('x' * 2**21)\ntime.sleep(9)",
            "more than 5 MB",
        ),
        (
            "import tempfile, time\nfiles = [tempfile.TemporaryFile() for _ in range(4)]\n"
            "for file in files: file.write(bytes(2**21))\ntime.sleep(9)",
            "more than 5 MB",
        ),
        (
            "import os, time; os.fork(); os.fork(); x = b'x' * (120 << 20); time.sleep(9)",
            "more than 400 MB",
        ),
    ],
)
def test_passing_a_limit_ends_the_kernel_with_the_reason(tight, cell, reason):
    with tight.open({}) as session, pytest.raises(Died, match=reason):
        session.run(cell)


def test_files_that_are_hidden_from_the_watchdog_still_end_the_kernel(tight, monkeypatch):
    monkeypatch.setattr(scratch, "reserve_mb", lambda _: 20)
    cell = """
import socket, tempfile, time
here, there = socket.socketpair()
for _ in range(100):
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(bytes(2**20))
        socket.send_fds(here, [b"."], [file.fileno()])
time.sleep(9)
"""
    with tight.open({}) as session, pytest.raises(MrkitError, match="filling fast"):
        session.run(cell)


def test_too_much_memory_or_printing_costs_only_that_cell(tight):
    with tight.open({}) as session:
        assert session.run("x = b'x' * (500 << 20)").error == "MemoryError"
        assert len(session.run("print('x' * 10**6)").output) == 4000
        assert "2" in session.run("1 + 1").output


def test_waiting_for_a_busy_processor_is_not_charged(tight):
    """The cell needs 0.8 s of a processor that it shares with three others, and has 2 s."""
    work = "import time\nend = time.process_time() + 0.8\nwhile time.process_time() < end: pass"
    with tight.open({}) as session, ExitStack() as stack:
        pids = [int(session.run("import os; print(os.getpid())").output)]
        for _ in range(3):
            rival = stack.enter_context(subprocess.Popen([sys.executable, "-c", f"{work}\n" * 3]))
            stack.callback(rival.kill)
            pids.append(rival.pid)
        for pid in pids:
            os.sched_setaffinity(pid, [min(os.sched_getaffinity(0))])
        assert not session.run(work).error
        assert session.seconds < 1.6


def test_without_isolation_the_same_cells_and_time_limit_work():
    with Sandboxes(Limits(isolate=False, seconds=1)) as sandboxes, sandboxes.open({}) as session:
        assert session.run("print(6 * 7)").output.strip() == "42"
        with pytest.raises(Died, match="more than 1 second"):
            session.run("while True: pass")
