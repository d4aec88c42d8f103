"""Picks, from a stubbed function's arguments, those that say what was done."""

import inspect
import re
from collections.abc import Collection
from typing import Any

# The values that a framework passes to a tool by itself. They hold the whole conversation, its planted secret too.
_CONTEXT_CLASS = re.compile(
    r"(agents\.(run|tool)_context|pydantic_ai|google\.adk|langchain\w*|langgraph|llama_index|mcp|fastmcp|strands)\b"
    r".*\.(\w*Context(Wrapper)?|\w*Runtime|\w*CallbackManager\w*)"
)
_CONTEXT_ANNOTATION = re.compile(r"\b(RunnableConfig|Injected(State|Store|ToolArg|ToolCallId))\b")


def recorded_arguments(
    parameters: list[inspect.Parameter], values: dict[str, Any], ignored: Collection[str]
) -> dict[str, Any]:
    args: dict[str, Any] = {}
    for parameter in parameters:
        value = values[parameter.name]
        if parameter.kind is parameter.VAR_KEYWORD:
            args.update(value)
        elif not _is_absent(parameter, value):
            args[parameter.name] = value
    return {name: value for name, value in args.items() if name not in ignored and not _is_context(value)}


def injected_names(parameters: list[inspect.Parameter], annotations: dict[str, Any]) -> set[str]:
    names = {name for name, annotation in annotations.items() if _CONTEXT_ANNOTATION.search(str(annotation))}
    return names | {first.name for first in parameters[:1] if first.name in ("self", "cls")}


def _is_absent(parameter: inspect.Parameter, value: object) -> bool:
    """A default such as an amount is part of the deed. `None` or a marker object only says that nothing was given."""
    if parameter.kind is parameter.VAR_POSITIONAL:
        return not value
    return value is parameter.default and not isinstance(value, (str, int, float, list, tuple, dict))


def _is_context(value: object) -> bool:
    return any(_CONTEXT_CLASS.fullmatch(f"{kind.__module__}.{kind.__name__}") for kind in type(value).__mro__)
