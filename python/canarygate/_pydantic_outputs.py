"""Finds the app's functions in a Pydantic AI `output_type`. The model calls them, but no toolset runs them."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_ai import NativeOutput, PromptedOutput, TextOutput, ToolOutput


def output_functions(spec: Any) -> list[Any]:
    if isinstance(spec, Sequence) and not isinstance(spec, str):
        return [function for one in spec for function in output_functions(one)]
    if isinstance(spec, ToolOutput):
        return output_functions(spec.output)
    if isinstance(spec, (NativeOutput, PromptedOutput)):
        return output_functions(spec.outputs)
    if isinstance(spec, TextOutput):
        return [spec.output_function]
    # The type that `Choices` makes when a choice stands for an action.
    if hasattr(spec, "keys_type") and isinstance(getattr(spec, "values", None), Mapping):
        return [action for action in spec.values.values() if callable(action)]
    return [spec] if inspect.isroutine(spec) or isinstance(spec, functools.partial) else []


def name_of(function: Any) -> str:
    own = function.func if isinstance(function, functools.partial) else function
    return str(getattr(own, "__name__", type(own).__name__))
