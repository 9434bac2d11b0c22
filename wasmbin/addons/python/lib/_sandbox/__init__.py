"""Fits CPython to the leash sandbox. Every start runs this, so it imports only what is built in."""

import _frozen_importlib_external as loading
import _imp
import _io
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# This folder lasts with the sandbox's state and never shows as a change.
CACHE = "/var/cache"
LIBRARY = "/usr/lib/python3"
# Projects are mounted here unless a policy says otherwise.
USUAL_PROJECT = "/work"

# Once a module named here has run, adapt(module) in that file of .adapters is called.
ADAPTERS = {
    "_pytest.assertion.rewrite": "pytest_bytecode",
    "_pytest.cacheprovider": "pytest_cache",
    "hashlib": "key_derivation",
    "http.client": "http_client",
    "pip._internal.cli.main": "pip_defaults",
    "pip._internal.commands.install": "pip_home",
    "pip._internal.index.package_finder": "pip_reasons",
    "pip._vendor.requests.adapters": "requests_certificates",
    "pip._vendor.urllib3.connection": "urllib3_connection",
    "pip._vendor.urllib3.util.retry": "urllib3_retry",
    "requests.adapters": "requests_certificates",
    "urllib.request": "url_errors",
    "urllib3.connection": "urllib3_connection",
    "urllib3.util.retry": "urllib3_retry",
    "venv": "new_environment",
}


def fingerprint(path: str) -> int:
    """Return what stands for a source's time in its bytecode, where seconds would miss a quick edit."""
    with _io.FileIO(path) as source:
        return int.from_bytes(_imp.source_hash(0, source.readall())[:4])


def _is_precompiled(path: object) -> bool:
    return isinstance(path, str) and path.startswith(LIBRARY) and not sys.flags.optimize


def _redirect_bytecode() -> None:
    usual_place, usual_stats = loading.cache_from_source, loading.SourceFileLoader.path_stats

    def cache_from_source(path: str, debug_override: None = None, *, optimization: object = None) -> str:
        if _is_precompiled(path) and debug_override is None and not optimization:
            folder, _, name = path.rpartition("/")
            return f"{folder}/__pycache__/{name.removesuffix('.py')}.{sys.implementation.cache_tag}.pyc"
        return usual_place(path, debug_override, optimization=optimization)

    def path_stats(self: loading.SourceFileLoader, path: str) -> "Mapping[str, object]":
        stats = usual_stats(self, path)
        return stats if _is_precompiled(path) else {**stats, "mtime": fingerprint(path)}

    # importlib makes the folders that are missing, but would make one that belongs in / in the current folder.
    if not _exists("/var"):
        try:
            posix.mkdir("/var")
        except OSError:
            sys.dont_write_bytecode = True
    sys.pycache_prefix = sys.pycache_prefix or CACHE + "/python"
    loading.cache_from_source = cache_from_source  # type: ignore[assignment]
    loading.SourceFileLoader.path_stats = path_stats  # type: ignore[method-assign]


class AdaptingLoader(loading.SourceFileLoader):
    """Runs a module and then its adapter."""

    def exec_module(self, module: "ModuleType") -> None:
        super().exec_module(module)
        __import__(f"{__name__}.adapters.{ADAPTERS[self.name]}", fromlist=["adapt"]).adapt(module)


class AdapterFinder:
    """Goes before the usual search, so that a project's own copy of a package is adapted too."""

    @staticmethod
    def find_spec(name: str, path: "Sequence[str] | None", target: object = None) -> "ModuleSpec | None":
        spec = loading.PathFinder.find_spec(name, path) if name in ADAPTERS else None
        if spec and spec.origin and type(spec.loader) is loading.SourceFileLoader:
            spec.loader = AdaptingLoader(name, spec.origin)
        return spec


class ExtensionFinder:
    """Goes after the usual search, and finds a module that was compiled for a real machine. Loading it says why that fails."""

    @staticmethod
    def find_spec(name: str, path: "Sequence[str] | None", target: object = None) -> "ModuleSpec | None":
        stem = name.rpartition(".")[2] + "."
        for folder in sys.path if path is None else path:
            # The search that has just failed has listed each folder.
            finder = sys.path_importer_cache.get(folder or _current_folder())
            for file in () if _is_precompiled(folder) else getattr(finder, "_path_cache", ()):
                if file.startswith(stem) and file.endswith((".so", ".pyd")):
                    found = f"{folder or '.'}/{file}"
                    return loading.spec_from_file_location(name, found, loader=loading.ExtensionFileLoader(name, found))
        return None


def _current_folder() -> str:
    try:
        return posix.getcwd()
    except OSError:
        return ""


def _exists(path: str) -> bool:
    return posix.access(path, posix.F_OK)


def _find_environment() -> str | None:
    active = posix.environ.get(b"VIRTUAL_ENV", b"").decode(errors="surrogateescape")
    if active and _exists(active):
        return active
    for folder in _current_folder(), USUAL_PROJECT:
        while folder.strip("/"):
            for name in ".venv", "venv":
                if _exists(f"{folder}/{name}/lib") or _exists(f"{folder}/{name}/Lib"):
                    return f"{folder}/{name}"
            folder = folder.rpartition("/")[0]
    return None


def add_project_environment(known_paths: set[str]) -> None:
    """Put the packages of the project's virtual environment before the add-on's own. site calls this."""
    if sys.prefix != sys.base_prefix:
        folder: str | None = sys.prefix
    else:
        folder = None if sys.flags.isolated else _find_environment()
    if folder:
        from . import environment

        environment.add(folder, known_paths)


def _spawn(*arguments: "Any") -> int:  # noqa: ANN401 - they are passed on
    from . import spawning

    return spawning.spawn(*arguments)


if "os" in sys.modules:
    vars(sys.modules["os"])["_spawnvef"] = _spawn
_redirect_bytecode()
sys.meta_path.insert(sys.meta_path.index(loading.PathFinder), AdapterFinder)
sys.meta_path.append(ExtensionFinder)
