"""Keeps .pytest_cache out of the project, unless its settings name a place."""

from pathlib import Path
from types import ModuleType

from .. import CACHE


def adapt(cacheprovider: ModuleType) -> None:
    usual_folder = cacheprovider.Cache.cache_dir_from_config

    def cache_dir_from_config(config: object, **options: bool) -> Path:
        folder: Path = usual_folder(config, **options)
        return Path(CACHE, "pytest", *folder.parts[1:]) if folder.name == ".pytest_cache" else folder

    cacheprovider.Cache.cache_dir_from_config = staticmethod(cache_dir_from_config)
