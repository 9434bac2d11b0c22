"""Gives pip defaults that suit the sandbox. Its options and variables still override them."""

import os
from types import ModuleType

DEFAULTS = {
    "PIP_ONLY_BINARY": ":all:",  # there is no compiler
    "PIP_PROGRESS_BAR": "off",  # it needs a thread
    "PIP_COMPILE": "0",  # bytecode is cached when it is first needed
    "PIP_NO_CACHE_DIR": "1",  # a second copy would count against the disk's limit
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PIP_NO_INPUT": "1",
}


def adapt(_main: ModuleType) -> None:
    for name, value in DEFAULTS.items():
        os.environ.setdefault(name, value)
