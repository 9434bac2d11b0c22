"""Gives the os.spawn* functions posix_spawn, where they would fork."""

import os
from collections.abc import Callable, Mapping, Sequence

CANNOT_RUN = 127


def spawn(mode: int, file: str, args: Sequence[str], env: Mapping[str, str] | None, execute: Callable[..., object]) -> int:
    """Stand for os._spawnvef, whose last argument says whether PATH is searched."""
    if not isinstance(args, tuple | list):
        raise TypeError("argv must be a tuple or a list")
    if not args or not args[0]:
        raise ValueError("argv first element cannot be empty")
    if execute in (os.execvp, os.execvpe) and not os.path.dirname(file):
        candidates = (os.path.join(folder, os.fsdecode(file)) for folder in os.get_exec_path(env))
        file = next((path for path in candidates if os.access(path, os.X_OK)), file)
    try:
        child = os.posix_spawn(file, args, os.environ if env is None else env)
    except (OSError, ValueError):
        # A forked child would report this by its status alone.
        child = os.posix_spawn("/bin/sh", ["sh", "-c", f"exit {CANNOT_RUN}"], {})
    return child if mode == os.P_NOWAIT else os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
