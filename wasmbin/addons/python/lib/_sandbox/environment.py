"""Uses a virtual environment that was made on the host, for another Python and at another path."""

import os
import site
import sys

from . import LIBRARY


def add(environment: str, known_paths: set[str]) -> None:
    """Add the environment's packages to the path, and then the add-on's."""
    project = os.path.dirname(environment.rstrip("/"))
    usual_path = site.makepath

    def relocated_path(*paths: str | os.PathLike[str]) -> tuple[str, str]:
        return usual_path(*paths[:-1], _relocate(os.fspath(paths[-1]), project, holds_packages=True))

    # site reads each line of a .pth file through this function.
    site.makepath = relocated_path
    try:
        for folder in _package_folders(environment):
            site.addsitedir(folder, known_paths)
    finally:
        site.makepath = usual_path
    _relocate_finders(project)
    # Even an isolated environment gets pytest and pip, since it may have no way to install them.
    if sys.prefix != sys.base_prefix:
        site.addsitedir(LIBRARY + "/dist-packages", known_paths)


def _package_folders(environment: str) -> list[str]:
    lib = environment + "/lib"
    versions = sorted(os.listdir(lib), reverse=True) if os.path.isdir(lib) else []
    folders = [f"{lib}/{version}/site-packages" for version in versions] + [environment + "/Lib/site-packages"]
    return [folder for folder in folders if os.path.isdir(folder)]


def _relocate(path: str, project: str, *, holds_packages: bool) -> str:
    """Find a path of the host in the project, by the longest ending that exists there."""
    is_absolute = path.startswith("/") or path[1:3] in (":\\", ":/")
    if not is_absolute:
        return path
    if os.path.exists(path):
        return os.path.realpath(path)
    parts = path.replace("\\", "/").split("/")
    for start in range(1, len(parts)):
        candidate = os.path.join(project, *parts[start:])
        if holds_packages:
            fits = os.path.isdir(candidate) and not os.path.exists(candidate + "/__init__.py")
        else:
            fits = os.path.exists(candidate) or os.path.exists(candidate + ".py")
        if fits:
            return candidate
    return project if holds_packages else path


def _relocate_finders(project: str) -> None:
    """Mend the tables by which setuptools finds the packages of an editable install."""
    for name, finder in list(sys.modules.items()):
        if not name.startswith("__editable__"):
            continue
        mapping: dict[str, str] = getattr(finder, "MAPPING", {})
        for package, path in mapping.items():
            mapping[package] = _relocate(path, project, holds_packages=False)
        for paths in getattr(finder, "NAMESPACES", {}).values():
            paths[:] = [_relocate(path, project, holds_packages=False) for path in paths]
