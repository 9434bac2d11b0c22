"""Starts subprocess's children through leash's gate, where CPython would fork."""

import errno
import os
from collections.abc import Callable, Sequence

import _leash

type PathArgument = str | bytes | os.PathLike[str] | os.PathLike[bytes]

SIGPIPE, SIGXFSZ = 13, 25
# Python ignores these, and its children should not.
RESTORED_SIGNALS = 1 << (SIGPIPE - 1) | 1 << (SIGXFSZ - 1)
UNUSED = -1


def fork_exec(
    args: Sequence[PathArgument],
    candidates: Sequence[bytes],
    close_fds: bool,
    kept_fds: Sequence[int],
    cwd: PathArgument | None,
    env: Sequence[bytes] | None,
    stdin: int,
    _stdin_writer: int,
    _stdout_reader: int,
    stdout: int,
    _stderr_reader: int,
    stderr: int,
    _error_reader: int,
    error_writer: int,
    restore_signals: bool,
    _new_session: bool,
    _process_group: int,
    gid: int | None,
    groups: Sequence[int] | None,
    uid: int | None,
    umask: int,
    preexec_fn: Callable[[], object] | None,
    _allow_vfork: bool,
    /,
) -> int:
    """Return the child's id, or raise what subprocess would have read from it. Every child leads a group of its own."""
    if preexec_fn not in (None, os.setsid, os.setpgrp):
        raise OSError(errno.ENOSYS, "preexec_fn needs fork, which the leash sandbox does not have")
    if gid not in (None, os.getgid()) or uid not in (None, os.getuid()) or groups is not None:
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
    if any(fd < 0 for fd in kept_fds):
        raise ValueError("bad value(s) in fds_to_keep")
    files = {fd: fd for fd in kept_fds if fd != error_writer}
    files.update((target, fd) for target, fd in enumerate((stdin, stdout, stderr)) if fd != UNUSED)
    words, folder = [os.fsencode(word) for word in args], _folder(cwd)
    variables = _leash.environment() if env is None else list(env)

    def start(path: bytes) -> int:
        return _leash.spawn(path, words, variables, folder, files, not close_fds, RESTORED_SIGNALS * restore_signals)

    own_umask = os.umask(umask) if umask >= 0 else None
    try:
        return _start_first(candidates, start)
    except OSError as error:
        is_plain = candidates[0] == words[0] or os.path.basename(candidates[0]) == words[0]
        name = args[0] if is_plain else os.fsdecode(candidates[0])
        if error.errno == errno.ENOENT and cwd is None:
            _leash.report_missing([os.fsencode(name), *words[1:]], variables)
        raise OSError(error.errno, error.strerror, name) from None
    finally:
        if own_umask is not None:
            os.umask(own_umask)


def _folder(cwd: PathArgument | None) -> bytes:
    folder = b"." if cwd is None else os.fsencode(cwd)
    if cwd is not None:
        try:
            os.stat(folder and folder + b"/.")
        except OSError as error:
            raise OSError(error.errno, error.strerror, cwd) from None
    return folder


def _start_first(candidates: Sequence[bytes], start: Callable[[bytes], int]) -> int:
    """Try each path in turn. An error other than its absence is the more telling one."""
    errors = []
    for path in candidates:
        try:
            return start(path)
        except OSError as error:
            errors.append(error)
    telling = [error for error in errors if error.errno not in (errno.ENOENT, errno.ENOTDIR)]
    raise (telling or errors)[0]
