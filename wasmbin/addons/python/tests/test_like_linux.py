"""What has to hold in the sandbox as on Linux. .ci/addons runs these under a native Python too, which shows that they are right."""

import asyncio
import contextlib
import errno
import fcntl
import functools
import hashlib
import importlib
import mmap
import os
import select
import shutil
import signal
import socket
import sqlite3
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def python(program: str) -> list[str]:
    return [sys.executable, "-c", program]


@contextlib.contextmanager
def alarm_raises() -> Iterator[None]:
    def ring(*_arguments: object) -> None:
        raise TimeoutError

    before = signal.signal(signal.SIGALRM, ring)
    with pytest.raises(TimeoutError):
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        yield
    signal.signal(signal.SIGALRM, before)


def test_errors_have_the_usual_numbers_and_words() -> None:
    with pytest.raises(FileNotFoundError, match=r"^\[Errno 2\] No such file or directory: 'missing'$"):
        Path("missing").read_text()
    os.symlink("loop", "loop")
    with pytest.raises(OSError, match=r"^\[Errno 40\] Too many levels of symbolic links"):
        os.stat("loop")


def test_directory_modes_and_links(tmp_path: Path) -> None:
    before = os.umask(0o027)
    os.makedirs("a/b")
    Path("a/b/f").write_text("x")
    os.umask(before)
    os.symlink("a/b", "link")
    os.chdir("link")
    os.link("f", "g")
    assert os.getcwd() == str(tmp_path / "a/b")
    assert os.listdir("..") == ["b"]
    assert (stat.filemode(os.stat("g").st_mode), os.stat("f").st_nlink) == ("-rw-r-----", 2)
    assert {entry.inode() for entry in os.scandir()} == {os.stat("f").st_ino}
    os.utime("f", ns=(1, 1_500_000_001))
    assert os.stat(shutil.copy2("f", "h")).st_mtime_ns == 1_500_000_001
    os.chdir(tmp_path)
    shutil.rmtree("a")
    assert os.listdir() == ["link"]


def test_duplicates_share_an_offset_and_flags() -> None:
    with tempfile.TemporaryFile(buffering=0) as file:
        copy = os.dup(file.fileno())
        assert os.write(copy, bytes(3 << 20)) == file.tell() == 3 << 20
        file.seek(0)
        fcntl.fcntl(copy, fcntl.F_SETFL, os.O_APPEND)
        file.write(b"end")
        assert os.pread(copy, 9, 3 << 20) == b"end"
        assert mmap.mmap(copy, 0, access=mmap.ACCESS_READ)[-3:] == b"end"
        os.close(copy)


def test_pipes_without_blocking() -> None:
    r, w = os.pipe2(os.O_NONBLOCK)
    with pytest.raises(BlockingIOError):
        os.read(r, 1)
    assert select.select([r], [w], [], 0) == ([], [w], [])
    assert os.write(w, bytes(1 << 20)) < 1 << 20
    assert select.select([r], [w], [], 0) == ([r], [], [])
    os.close(r)
    with pytest.raises(BrokenPipeError):
        os.write(w, b"x")
    os.close(w)


def test_named_pipe_without_blocking() -> None:
    os.mkfifo("fifo")
    with pytest.raises(OSError, match=os.strerror(errno.ENXIO)):
        os.open("fifo", os.O_WRONLY | os.O_NONBLOCK)
    r = os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)
    Path("fifo").write_text("x")
    assert os.read(r, 9) == b"x"
    os.close(r)


def test_socket_pair() -> None:
    a, b = socket.socketpair()
    with a, b:
        a.sendall(b"ping")
        a.shutdown(socket.SHUT_WR)
        b.sendall(b.recv(9) + b.recv(9) + b"!")
        assert a.recv(9) == b"ping!"


def test_locks_keep_others_out() -> None:
    attempt = python("import fcntl; fcntl.lockf(open('f', 'w'), fcntl.LOCK_EX | fcntl.LOCK_NB, 1, 5)")
    with open("f", "w") as first, open("f") as second:
        fcntl.flock(first, fcntl.LOCK_EX)
        with pytest.raises(BlockingIOError):
            fcntl.flock(second, fcntl.LOCK_SH | fcntl.LOCK_NB)
        fcntl.lockf(first, fcntl.LOCK_EX)
        assert b"BlockingIOError" in subprocess.run(attempt, capture_output=True).stderr
        fcntl.lockf(first, fcntl.LOCK_UN, 1, 5)
        subprocess.check_call(attempt)
        first.close()
        fcntl.flock(second, fcntl.LOCK_SH | fcntl.LOCK_NB)


def test_subprocess_streams_folder_and_environment(capfd: pytest.CaptureFixture[str]) -> None:
    assert subprocess.check_output(["tr", "x", "y"], input=b"x" * 300_000) == b"y" * 300_000
    os.mkdir("sub")
    done = subprocess.run('echo "${PWD##*/} $A" >&2; exit 3', shell=True, cwd="sub", env={"A": "b"}, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (3, b"sub b\n")
    assert os.system("echo out; exit 2") == 2 << 8
    assert capfd.readouterr() == ("out\n", "")


def test_only_passed_descriptors_reach_a_child() -> None:
    r, w = os.pipe()
    assert subprocess.call(python(f"import os; os.write({w}, b'no')"), stderr=subprocess.DEVNULL) == 1
    subprocess.check_call(python(f"open('/dev/fd/{w}', 'w').write('yes')"), pass_fds=[w])
    os.close(w)
    with open(r) as reader:
        assert reader.read() == "yes"


def test_programs_that_cannot_start(capfd: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(FileNotFoundError, match="'no-such-program'"):
        subprocess.call(["no-such-program"])
    with pytest.raises(FileNotFoundError, match="'nowhere'"):
        subprocess.call(["true"], cwd="nowhere")
    Path("script").write_text(f"#!{sys.executable}\nraise SystemExit(7)")
    with pytest.raises(PermissionError):
        subprocess.call(["./script"])
    os.chmod("script", 0o755)
    assert subprocess.call(["./script"]) == 7
    assert capfd.readouterr() == ("", "")


def test_signals_reach_children() -> None:
    with pytest.raises(subprocess.TimeoutExpired):
        subprocess.run(["sleep", "600"], timeout=0.02)
    handler = "import signal, sys; signal.signal(15, lambda *_: sys.exit(5)); print(flush=True)\nwhile True: pass"
    with subprocess.Popen(python(handler), stdout=subprocess.PIPE) as child:
        assert child.stdout and child.stdout.readline()
        child.terminate()
    assert child.returncode == 5
    assert subprocess.call(python("import os; os.abort()")) == -signal.SIGABRT
    assert subprocess.check_output(python("import os; os.execlp('echo', 'echo', 'replaced')")) == b"replaced\n"


def test_an_alarm_interrupts_anything() -> None:
    r, w = os.pipe()
    for wait in lambda: time.sleep(600), lambda: os.read(r, 1), lambda: select.select([r], [], []), signal.pause:
        with alarm_raises():
            wait()
    with alarm_raises():
        while True:
            os.write(w, bytes(1000))
    with alarm_raises():
        while True:
            pass


def test_a_blocked_signal_waits() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    os.kill(os.getpid(), signal.SIGUSR1)
    assert signal.sigpending() == {signal.SIGUSR1}
    assert signal.sigwait([signal.SIGUSR1]) == signal.SIGUSR1
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])


def test_asyncio() -> None:
    async def main() -> bytes:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.sleep(600), 0.01)
        child = await asyncio.create_subprocess_exec("cat", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return (await child.communicate(b"x"))[0]

    assert asyncio.run(main()) == b"x"


def test_time_zones(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TZ", "America/New_York")
    time.tzset()
    summer = time.strftime("%H:%M %Z", time.localtime(1_720_000_000))
    monkeypatch.undo()
    time.tzset()
    assert summer == "05:46 EDT"


def test_time_formats() -> None:
    moment = time.gmtime(1_704_179_045)
    assert time.strftime("%k|%l|%-I|%P|%^a|%_m|%e|%5Y|%F %T|%Q|100%", moment) == " 7| 7|7|am|TUE| 1| 2|02024|2024-01-02 07:04:05|%Q|100%"


def test_recursion() -> None:
    @functools.cache
    def depth(n: int) -> int:
        return n and depth(n - 1) + 1

    before = sys.getrecursionlimit()
    sys.setrecursionlimit(100_000)
    assert depth(1500) == 1500
    with pytest.raises(RecursionError):
        depth(1_000_000)
    sys.setrecursionlimit(before)


@pytest.mark.parametrize("name", ["zlib", "bz2", "lzma"])
def test_compression(name: str) -> None:
    codec = importlib.import_module(name)
    assert codec.decompress(codec.compress(b"abc" * 1000)) == b"abc" * 1000


def test_key_derivation() -> None:
    assert hashlib.pbkdf2_hmac("sha1", b"password", b"salt", 2).hex() == "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957"
    assert hashlib.pbkdf2_hmac("sha256", b"Password", b"NaCl", 80000, 64).hex().endswith("a1d078478f62b397f33c8d")


def test_sqlite_sees_its_log_and_locks() -> None:
    with contextlib.closing(sqlite3.connect("db")) as writer, contextlib.closing(sqlite3.connect("db", timeout=0)) as other:
        writer.executescript("pragma journal_mode = wal; create table t (n); insert into t values (1); begin immediate")
        assert other.execute("select n from t").fetchall() == [(1,)]
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("insert into t values (2)")


def test_spawn() -> None:
    assert os.spawnlpe(os.P_WAIT, "sh", "sh", "-c", "exit $N", {"N": "3", "PATH": os.defpath}) == 3
    assert os.spawnl(os.P_WAIT, "sh", "sh") == 127
    assert os.waitpid(os.spawnl(os.P_NOWAIT, "/bin/sh", "sh", "-c", "exit 1"), 0)[1] == 1 << 8
