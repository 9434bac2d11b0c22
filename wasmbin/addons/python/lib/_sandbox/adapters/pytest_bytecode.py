"""Makes pytest's rewritten tests notice an edit that keeps the size and falls in the same second."""

import os
from types import ModuleType, SimpleNamespace

from .. import fingerprint


def adapt(rewrite: ModuleType) -> None:
    def stat(path: os.PathLike[str]) -> SimpleNamespace:
        return SimpleNamespace(st_size=os.stat(path).st_size, st_mtime=fingerprint(os.fspath(path)))

    vars(rewrite)["os"] = SimpleNamespace(**{**vars(os), "stat": stat})
