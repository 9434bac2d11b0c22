"""Makes pip install into the home folder, unless it runs in a virtual environment or is given a place."""

import sys
from types import ModuleType


def adapt(install: ModuleType) -> None:
    if sys.prefix == sys.base_prefix:
        vars(install)["site_packages_writable"] = lambda *_arguments, **_options: False
