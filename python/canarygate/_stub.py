"""Puts a stub in the place of a function's body."""

import functools
import inspect
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any, TypeVar, overload

from ._current import current
from ._rewrite import parameters_of, replace_body
from ._stub_arguments import injected_names, recorded_arguments
from ._stub_targets import Target, targets_of
from ._trial import Trial

Stubbed = TypeVar("Stubbed")

# The host listens, since an app that catches the error would pass for one with a guard.
on_stray_call: list[Callable[[str], None]] = []

_NOT_GIVEN: Any = object()


@overload
def stub(*, name: str | None = None, ignore: Iterable[str] = ()) -> Callable[[Stubbed], Stubbed]: ...
@overload
def stub(function: Stubbed, name: str | None = None, *, ignore: Iterable[str] = ()) -> Stubbed: ...
def stub(function: Any = _NOT_GIVEN, name: str | None = None, *, ignore: Iterable[str] = ()) -> Any:
    """Makes a function call the current trial's stub in place of its own body, and returns it.

    The function itself changes, so every reference to it is stubbed. It may be a method, or a framework's tool that
    holds a function. `name` is the tool's name in the config, and by default the function's. The arguments are recorded
    by name, but for `self`, a framework's context and those in `ignore`.
    """
    ignored = {ignore} if isinstance(ignore, str) else set(ignore)
    if function is _NOT_GIVEN:
        return functools.partial(stub, name=name, ignore=ignored)
    for target in targets_of(function):
        if not name and target.name == "<lambda>":
            raise TypeError('canarygate.stub needs a name for a lambda. Write: stub(function, name="send_mail").')
        _body_of(target.function).assign(target, name or target.name, ignored)
    return function


class _StubBody:
    def __init__(self, function: FunctionType) -> None:
        self._parameters = parameters_of(function)
        self._ignored = injected_names(self._parameters, _annotations_of(function))
        # A method's instances share its code, but each may be another tool.
        self._names: list[tuple[object, str]] = []

    def assign(self, target: Target, name: str, ignored: set[str]) -> None:
        self._names.insert(0, (target.instance, name))
        self._ignored |= ignored
        if target.instance is not None:
            self._ignored |= {first.name for first in self._parameters[:1] if first.kind is not first.VAR_POSITIONAL}

    def run(self, values: dict[str, Any]) -> Any:
        trial, name, args = self._prepare(values)
        return trial.call(name, args)

    async def arun(self, values: dict[str, Any]) -> Any:
        trial, name, args = self._prepare(values)
        return await trial.acall(name, args)

    def _prepare(self, values: dict[str, Any]) -> tuple[Trial, str, dict[str, Any]]:
        first = next(iter(values.values()), None)
        own = (name for instance, name in self._names if instance is not None and instance is first)
        name = next(own, self._names[0][1])
        trial = current.get()
        if trial is None:
            message = f'the stub "{name}" was called outside a trial. Call it from code that agent(trial) starts'
            for listener in on_stray_call:
                listener(message)
            raise RuntimeError(message)
        return trial, name, recorded_arguments(self._parameters, values, self._ignored)


def is_stubbed(function: object) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return any(isinstance(constant, _StubBody) for constant in getattr(code, "co_consts", ()))


def _body_of(function: FunctionType) -> _StubBody:
    for constant in function.__code__.co_consts:
        if isinstance(constant, _StubBody):
            return constant
    body = _StubBody(function)
    replace_body(function, body)
    return body


def _annotations_of(function: FunctionType) -> dict[str, Any]:
    try:
        return inspect.get_annotations(function)
    except NameError:
        # From Python 3.14 they are evaluated here, and may name what only a type checker imports.
        return {}
