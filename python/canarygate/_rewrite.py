"""Replaces a function's body, so that every reference to the function runs the new one."""

import inspect
from types import CodeType, FunctionType
from typing import Any, Protocol

_PLACEHOLDER = "the body"


class Body(Protocol):
    """`values` has the function's parameters by name, with `*args` as a tuple and `**kwargs` as a `dict`."""

    def run(self, values: dict[str, Any]) -> Any: ...
    async def arun(self, values: dict[str, Any]) -> Any: ...


def parameters_of(function: FunctionType) -> list[inspect.Parameter]:
    """Those of its code. A framework may have given the function a `__signature__` that differs."""
    bare = FunctionType(function.__code__, {}, None, function.__defaults__, function.__closure__)
    bare.__kwdefaults__ = function.__kwdefaults__
    return list(inspect.signature(bare).parameters.values())


def replace_body(function: FunctionType, body: Body) -> None:
    """The new code has the old one's parameters, kind and place in its file. Defaults are kept by the function."""
    old = function.__code__
    parameters = [parameter.replace(default=parameter.empty) for parameter in parameters_of(function)]
    values = ", ".join(f"{parameter.name!r}: {parameter.name}" for parameter in parameters)
    is_async = old.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
    verb = "yield" if old.co_flags & (inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR) else "return"
    # Python takes new code only if it closes over as many variables as the old.
    free = ", ".join(old.co_freevars)
    source = f"""def outer({free}):
    {"async " if is_async else ""}def inner{inspect.Signature(parameters)}:
        {f"nonlocal {free}" if free else "pass"}
        {verb} {"await " if is_async else ""}{_PLACEHOLDER!r}.{"arun" if is_async else "run"}({{{values}}})"""
    new = _inner_code(_inner_code(compile(source, old.co_filename, "exec")))
    # As a constant, the body needs no name in the function's module.
    constants = tuple(body if constant == _PLACEHOLDER else constant for constant in new.co_consts)
    function.__code__ = new.replace(co_consts=constants, co_name=old.co_name, co_firstlineno=old.co_firstlineno)


def _inner_code(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))
