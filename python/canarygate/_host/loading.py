"""Imports the agent's module."""

import importlib
import importlib.abc
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import describe

_OWN_NAME = "_canarygate_module"


class LoadError(Exception):
    pass


def load_agent(file: Path, roots: list[str]) -> Callable[..., Any]:
    sys.path[:0] = roots
    try:
        package = _package_of(file)
        module = _import_in_package(file, package) if package else _import_alone(file)
    except BaseException as error:
        is_missing = isinstance(error, ModuleNotFoundError)
        advice = f'. It ran in {sys.executable}. If the app has another Python, name it in "agent.python"'
        raise LoadError(describe(error) + (advice if is_missing else "")) from error
    agent: object = getattr(module, "agent", None)
    if not callable(agent):
        found = "has no function agent" if agent is None else "has an agent that is not a function"
        raise LoadError(f"{file.name} {found}. Write: def agent(trial): ...")
    return agent


def _package_of(file: Path) -> list[str]:
    names: list[str] = []
    for folder in file.parents:
        if not (folder / "__init__.py").is_file() or not folder.name.isidentifier():
            break
        names.insert(0, folder.name)
    # A folder named canarygate, for one, cannot be imported under its name.
    return [] if not file.stem.isidentifier() or (names and names[0] in sys.modules) else names


def _import_in_package(file: Path, package: list[str]) -> ModuleType:
    # Last, so that the package's own `email.py` or `agents.py` hides no library.
    folder = str(file.parent)
    sys.path[:] = [*(entry for entry in sys.path if entry != folder), folder]
    module = importlib.import_module(".".join(package if file.stem == "__init__" else [*package, file.stem]))
    if not os.path.samefile(module.__file__ or "", file):
        raise ImportError(f"its name, {module.__name__}, is taken by {module.__file__}")
    return module


def _import_alone(file: Path) -> ModuleType:
    module = sys.modules[_OWN_NAME] = ModuleType(_OWN_NAME)
    module.__file__ = str(file)
    sys.meta_path.insert(0, _Namesake(file, module))
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    return module


class _Namesake(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """In agent.py, `import agent` means the app's module of that name. With no other, it is agent.py, loaded once."""

    def __init__(self, file: Path, module: ModuleType) -> None:
        self._file = file
        self._module = module

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name != self._file.stem:
            return None
        first = PathFinder.find_spec(name)
        if not (first and first.origin and os.path.samefile(first.origin, self._file)):
            return None
        elsewhere = [entry for entry in sys.path if Path(entry).resolve() != self._file.parent.resolve()]
        spec = PathFinder.find_spec(name, elsewhere)
        if spec and spec.origin:
            return spec
        # A package needs no `__init__.py`, but Python prefers a file of the same name to one without.
        folders = [str(folder) for entry in sys.path if any((folder := Path(entry, name)).glob("*.py"))]
        if folders and str(self._file.parent) not in folders:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = folders
            return spec
        return ModuleSpec(name, self)

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module
