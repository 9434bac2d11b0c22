"""Gives a new virtual environment the add-on's pip, where venv would unpack a copy."""

from pathlib import Path
from types import ModuleType, SimpleNamespace

from .. import LIBRARY


def _add_pip(_builder: object, context: SimpleNamespace) -> None:
    for name in "pip", "pip3":
        script = Path(context.bin_path, name)
        script.write_text(f"#!{context.env_exec_cmd}\n" + Path(LIBRARY, "scripts/pip").read_text().partition("\n")[2])
        script.chmod(0o755)


def adapt(venv: ModuleType) -> None:
    if hasattr(venv, "EnvBuilder"):  # not a project's module of the same name
        venv.EnvBuilder._setup_pip = _add_pip
