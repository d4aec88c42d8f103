"""Wraps methods of other libraries."""

import functools
import importlib.abc
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """A call of the method becomes `wrapper(original, ...)`."""
    original = getattr(owner, name)

    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    async def awaited(*args: Any, **kwargs: Any) -> Any:
        return await wrapper(original, *args, **kwargs)

    setattr(owner, name, functools.wraps(original)(awaited if inspect.iscoroutinefunction(original) else wrapped))


class AfterImport(importlib.abc.MetaPathFinder):
    """Patches a library when the app imports it, so that one which it does not use costs nothing."""

    def __init__(self, patches: Mapping[str, Callable[[ModuleType], None]]) -> None:
        self._patches = patches
        self._finding: set[str] = set()
        for name in patches.keys() & sys.modules.keys():
            patches[name](sys.modules[name])

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        # The search below comes back here, and so may that of another import hook.
        if name not in self._patches or name in self._finding:
            return None
        self._finding.add(name)
        try:
            finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
            spec = next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
        finally:
            self._finding.remove(name)
        if spec and spec.loader:
            wrap(spec.loader, "exec_module", self._execute)
        return spec

    def _execute(self, original: Callable[[ModuleType], None], module: ModuleType) -> None:
        original(module)
        if module.__name__ in self._patches:
            self._patches[module.__name__](module)
