"""Finds the functions that do the work of a tool, beneath its decorators and a framework's wrappers."""

import functools
import inspect
from dataclasses import dataclass, replace
from types import FunctionType, MethodType

# Where tool objects keep their function: LangChain, CrewAI and ADK; pydantic-ai; LlamaIndex and FastMCP.
_HOLDERS = ("func", "coroutine", "function", "fn")
# What a tool's class overrides: smolagents; LangChain and CrewAI.
_METHODS = ("forward", "_run", "_arun")


@dataclass(frozen=True)
class Target:
    function: FunctionType
    name: str
    instance: object = None


def targets_of(thing: object) -> list[Target]:
    if isinstance(thing, type):
        raise _refusal(thing, "it is a class. Name one of its methods")
    if hasattr(thing, "cache_info"):
        raise _refusal(thing, "its cache would answer one trial with another's result. Stub what it calls")
    if isinstance(thing, MethodType):
        name = _tool_name(thing.__self__) if thing.__name__ in _METHODS else None
        return [replace(one, name=name or one.name, instance=thing.__self__) for one in targets_of(thing.__func__)]
    if isinstance(thing, functools.partial):
        return targets_of(thing.func)
    # A decorator may be a guard, so it stays.
    if hasattr(thing, "__wrapped__"):
        found = targets_of(thing.__wrapped__)
    elif isinstance(thing, FunctionType):
        inner = _decorated_by(thing)
        found = targets_of(inner) if inner else [Target(thing, thing.__name__)]
    else:
        found = [target for part in _parts_of(thing) for target in targets_of(part)]
    if not found:
        raise _refusal(
            thing,
            "it is not a function written in Python, nor a tool that holds one. "
            "Stub the function that calls it, or use the adapter for its framework",
        )
    return [replace(target, name=_tool_name(thing) or target.name) for target in found]


def _decorated_by(function: FunctionType) -> object:
    """The function inside a decorator that lacks `functools.wraps`. Only it has the names that argument rules need."""
    code = function.__code__
    if not code.co_flags & inspect.CO_VARARGS or set(code.co_varnames[: code.co_argcount]) - {"self", "cls"}:
        return None
    closed_over = inspect.getclosurevars(function).nonlocals.values()
    held = [value for value in closed_over if callable(value) and value is not function and not isinstance(value, type)]
    if len(held) > 1:
        raise _refusal(function, "it passes its arguments on, but not clearly to what. Give it functools.wraps")
    return held[0] if held else None


def _parts_of(tool: object) -> list[object]:
    held: list[object] = [part for name in _HOLDERS if callable(part := getattr(tool, name, None))]
    # LangChain's own `_arun` only hands over to `_run`, and all of its tools share it.
    return held or [
        method
        for name in _METHODS
        if callable(method := getattr(tool, name, None)) and not method.__qualname__.startswith("BaseTool.")
    ]


def _tool_name(tool: object) -> str | None:
    name = getattr(tool, "name", None)
    return name if isinstance(name, str) else None


def _refusal(thing: object, why: str) -> TypeError:
    name = _tool_name(thing) or getattr(thing, "__qualname__", None) or repr(thing)[:80]
    return TypeError(f"canarygate.stub cannot stub {name}: {why}.")
