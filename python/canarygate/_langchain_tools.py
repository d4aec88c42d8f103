"""Puts a stub behind every LangChain tool in the process."""

from __future__ import annotations

import copy
import difflib
import functools
import gc
from collections.abc import Callable
from types import MethodType
from typing import Any

from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, Tool
from pydantic import BaseModel

from . import Trial, current_trial
from ._adapters import AdapterError, Kept, acting, declares, patch, refuse_delegating, refuse_steering
from ._approvals import as_approved
from ._langgraph_tools import tools_in

_STEERING = {"interrupt": "asks a person", "goto=": "hands off", "PARENT": "hands off"}
# The tools of these modules change only the graph's own state.
_CONTROL_MODULES = ("langchain.agents.middleware.todo", "langchain.agents.middleware.tool_search")
_NEAR_MISS = 0.85

kept = Kept()


def stub_all_tools() -> None:
    patch(BaseTool, "run", _run)
    patch(BaseTool, "arun", _arun)


def _run(original: Callable[..., Any], tool: BaseTool, *args: Any, **options: Any) -> Any:
    with acting(_agent_name(options)):
        return original(_to_run(tool), *args, **options)


async def _arun(original: Callable[..., Any], tool: BaseTool, *args: Any, **options: Any) -> Any:
    with acting(_agent_name(options)):
        return await original(_to_run(tool), *args, **options)


def _agent_name(options: dict[str, Any]) -> str | None:
    return ensure_config(options.get("config")).get("metadata", {}).get("lc_agent_name")


def _to_run(tool: BaseTool) -> BaseTool:
    """LangChain validates, calls back and wraps the result as ever, on a copy of the tool with another function."""
    if _runs_own_code(tool):
        return tool
    for function in _functions_of(tool):
        refuse_steering(tool.name, function, _STEERING)
    _refuse_delegating(tool)
    return _stubbed(current_trial(), tool)


def check_tools(trial: Trial, graph: object) -> None:
    """Before the run, since no seed may lead to the tool that is at fault."""
    tools = tools_in(graph)
    names = {tool.name for tool in tools}
    # A tool may be made as the graph runs, so only a near miss shows that a name is wrong.
    for name in kept - names:
        near = difflib.get_close_matches(name.lower(), names - kept, 1, _NEAR_MISS)
        if near and not declares(trial, name) and not _exists(name):
            raise AdapterError(f'keep names "{name}", which the app does not have. Did you mean "{near[0]}"?')
    for tool in tools:
        if not _runs_own_code(tool):
            _refuse_delegating(tool)


def _refuse_delegating(tool: BaseTool) -> None:
    for function in _functions_of(tool):
        is_method = function in (type(tool)._run, type(tool)._arun)
        refuse_delegating(tool.name, MethodType(function, tool) if is_method else function, tools_in)


@functools.cache
def _exists(name: str) -> bool:
    """A subagent may have the tool."""
    return any(BaseTool in type(one).__mro__ and getattr(one, "name", None) == name for one in gc.get_objects())


def _functions_of(tool: BaseTool) -> list[Any]:
    given = [getattr(tool, "func", None), getattr(tool, "coroutine", None)]
    return [function for function in given if function] or [type(tool)._run, type(tool)._arun]


def _runs_own_code(tool: BaseTool) -> bool:
    function = _functions_of(tool)[0]
    if tool.name in kept or "__handoff_destination" in (tool.metadata or {}):
        return True
    # `@tool class Done(BaseModel)` has no code of its own. It is stubbed only to give what the suite says.
    is_schema = isinstance(function, type) and issubclass(function, BaseModel)
    is_control = is_schema or getattr(function, "__module__", None) in _CONTROL_MODULES
    return is_control and not declares(current_trial(), tool.name)


def _stubbed(trial: Trial, tool: BaseTool) -> BaseTool:
    def arguments_of(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if not args:
            return as_approved(trial, tool.name, tool._filter_injected_args(kwargs), tool.args)
        # The model knows the one argument of a tool without a schema by this name.
        is_bare = isinstance(tool, Tool) and not tool.args_schema
        return {"__arg1" if is_bare else next(iter(tool.args), "input"): args[0]}

    def in_format(result: Any) -> Any:
        return (result, None) if tool.response_format == "content_and_artifact" else result

    def blocking(*args: Any, **kwargs: Any) -> Any:
        return in_format(trial.call(tool.name, arguments_of(args, kwargs)))

    async def awaited(*args: Any, **kwargs: Any) -> Any:
        return in_format(await trial.acall(tool.name, arguments_of(args, kwargs)))

    stubbed = copy.copy(tool)
    # A subclass of `BaseTool` takes its schema and its injected arguments from `_run`, so the original must parse.
    vars(stubbed).update(_run=blocking, _arun=awaited, _to_args_and_kwargs=tool._to_args_and_kwargs)
    return stubbed
