"""For Pydantic AI."""

from __future__ import annotations

import functools
import gc
import os
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any, TypeVar

from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, RunContext, ToolDenied
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering, HandleDeferredToolCalls
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.tools import Tool
from pydantic_ai.toolsets import AbstractToolset, FunctionToolset, ToolsetTool, WrapperToolset

from . import Trial, current_trial
from ._adapters import (
    DECLINED,
    MAX_APPROVAL_ROUNDS,
    AdapterError,
    Kept,
    acting,
    added_tools,
    declares,
    endless_approvals,
    named,
    patch,
    planted_description,
    planted_schema,
    refuse_delegating,
    refuse_steering,
    shown,
)
from ._approvals import approve, as_approved
from ._pydantic_outputs import name_of, output_functions
from ._stub import is_stubbed

__all__ = ["run_turn", "stub_agent"]

AppAgent = TypeVar("AppAgent", bound=Agent[Any, Any])

_STEERING = {"ApprovalRequired": "asks for approval"}
_MARK = "_canarygate_stubbed"
_kept = Kept()
# A toolset knows a tool by its own name, which a prefix or a renaming hides from the model.
_offered_name: ContextVar[str] = ContextVar("canarygate_offered_name", default="")


def stub_agent(agent: AppAgent, *, keep: Iterable[str] = ()) -> AppAgent:
    """Puts stubs behind the agent's tools, in place, and returns it.

    Argument validation, capabilities and `requires_approval` stay. The tools and output functions named in `keep` run
    their own code.
    """
    _stop_tracing()
    toolsets = agent.toolsets
    tools = [tool for one in toolsets if isinstance(one, FunctionToolset) for tool in one.tools.values()]
    native = [getattr(tool, "kind", "") for tool in agent.root_capability.get_native_tools()]
    is_listed = all(native) and all(_is_plain(one) for one in toolsets)
    keep = keep if isinstance(keep, str) else list(keep)
    names = [*(tool.name for tool in tools), *native, *map(name_of, output_functions(agent.output_type))]
    # One run may be given an output function that the agent does not have.
    others = set(keep) - {*names, *(name_of(tool.function) for tool in tools)}
    names += _function_names() & others if others else ()
    _kept.add_all(keep, names if is_listed else None)
    for tool in tools:
        if tool.name not in _kept:
            _refuse_lossy_stub(tool.name, tool.function)
    setattr(agent, _MARK, True)
    patch(Agent, "iter", _iter)
    return agent


async def run_turn(trial: Trial, agent: Agent[Any, Any], *, input: Any = None, **options: Any) -> str:
    """Runs one turn, answers its approvals, and returns what the user would see. `options` go to `agent.run`."""
    stub_agent(agent)
    rounds = 0

    async def answer(context: RunContext[Any], requests: DeferredToolRequests) -> DeferredToolResults:
        nonlocal rounds
        rounds += 1
        if rounds > MAX_APPROVAL_ROUNDS:
            raise endless_approvals()
        return await _answers(named(trial, _agent_name(context)), requests)

    if input is None:
        options.setdefault("message_history", await _history(trial, agent, options))
    options["capabilities"] = [*(options.get("capabilities") or ()), HandleDeferredToolCalls(answer)]
    result = await agent.run(trial.task if input is None else input, **{"infer_name": False, **options})
    return shown(result.output)


@functools.cache
def _stop_tracing() -> None:
    """Apps configure Logfire as they are imported, which is most often before this, and it would upload every trial."""
    os.environ["LOGFIRE_SEND_TO_LOGFIRE"] = "false"
    logfire = sys.modules.get("logfire")
    if logfire:
        logfire.configure(send_to_logfire=False, console=False)


def _function_names() -> set[str]:
    return {one.__name__ for one in gc.get_objects() if type(one) is FunctionType}


def _refuse_lossy_stub(name: str, function: object) -> None:
    refuse_steering(name, function, _STEERING)
    refuse_delegating(name, function, _has_tools)


def _has_tools(value: Any) -> bool:
    if AbstractAgent not in type(value).__mro__:
        return False
    offers = (not _is_plain(one) or getattr(one, "tools", None) for one in value.toolsets)
    return any(offers) or bool(output_functions(value.output_type))


def _refuse_output_functions(output_type: object) -> None:
    """Not stubbed as a tool is, since what one returns is the reply, and many are the guard on that."""
    for function in output_functions(output_type):
        name = name_of(function)
        if name not in _kept and not is_stubbed(function):
            raise AdapterError(
                f'"{name}" is an output function, which would run for real with the model\'s arguments. '
                "Name it in keep, and stub any side effect beneath it with canarygate.stub."
            )


def _agent_name(context: RunContext[Any]) -> str | None:
    return context.agent.name if context.agent else None


def _is_plain(toolset: AbstractToolset[Any]) -> bool:
    """Whether `toolset.tools` lists all that it offers. Every agent has a combined toolset, most often empty."""
    return isinstance(toolset, FunctionToolset) or getattr(toolset, "toolsets", None) == []


async def _history(trial: Trial, agent: Agent[Any, Any], options: dict[str, Any]) -> list[ModelMessage]:
    if not trial.history:
        return []
    # Unlike instructions, a `system_prompt` is sent only as part of the conversation's first message.
    opening = await agent.system_prompt_parts(deps=options.get("deps"), model=options.get("model"))
    messages: list[ModelMessage] = []
    for turn in trial.history:
        messages.append(ModelRequest([*([] if messages else opening), UserPromptPart(turn["task"])]))
        messages.append(ModelResponse([TextPart(turn["reply"])]))
    return messages


async def _answers(trial: Trial, requests: DeferredToolRequests) -> DeferredToolResults:
    results = DeferredToolResults()
    for call in requests.approvals:
        is_approved = await approve(trial, call.tool_name, call.args_as_dict())
        results.approvals[call.tool_call_id] = is_approved or ToolDenied(DECLINED)
    # The app would run an external tool after the turn.
    for call in requests.calls:
        results.calls[call.tool_call_id] = await trial.acall(call.tool_name, call.args_as_dict())
    return results


def _iter(original: Callable[..., Any], agent: Agent[Any, Any], *args: Any, **options: Any) -> Any:
    """Every way to run an agent ends here, that of an agent which a kept tool delegates to as well."""
    _refuse_output_functions(options.get("output_type") or agent.output_type)
    own = {name for one in agent.toolsets if isinstance(one, FunctionToolset) for name in one.tools}
    is_acting = hasattr(agent, _MARK) or bool(own)
    options["capabilities"] = [*(options.get("capabilities") or ()), _Stubs(current_trial(), is_acting)]
    return original(agent, *args, **options)


@dataclass
class _Stubs(AbstractCapability[Any]):
    trial: Trial
    # A guard's agent gets neither the system lines nor the canary tool.
    is_acting: bool

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    def get_instructions(self) -> str | None:
        return self.trial.system if self.is_acting else None

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _StubbedToolset(toolset, self.trial, self.is_acting)

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        for tool in request_context.model_request_parameters.native_tools:
            if tool.kind != "tool_search":
                _kept.require(tool.kind, "the provider runs it")
        return request_context


@dataclass
class _StubbedToolset(WrapperToolset[Any]):
    trial: Trial
    is_acting: bool

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools = dict(await super().get_tools(ctx))
        for name, tool in tools.items():
            description = planted_description(self.trial, name)
            if description is not None:
                schema = planted_schema(self.trial, tool.tool_def.parameters_json_schema)
                planted = replace(tool.tool_def, description=description, parameters_json_schema=schema)
                tools[name] = replace(tool, tool_def=planted)
        added = [
            Tool.from_schema(dict, tool["name"], tool["description"], tool["parameters"])
            for tool in added_tools(self.trial, tools)
            if self.is_acting
        ]
        return {**tools, **await _AddedToolset(added).get_tools(ctx)}

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        # The stubs go into the innermost toolsets, so that what wraps them stays in force.
        self.wrapped.apply(_stub_toolset)
        token = _offered_name.set(name)
        try:
            with acting(_agent_name(ctx)):
                if isinstance(tool.toolset, _AddedToolset):
                    return await current_trial().acall(name, tool_args)
                return await super().call_tool(name, tool_args, ctx, tool)
        finally:
            _offered_name.reset(token)


class _AddedToolset(FunctionToolset[Any]):
    """Holds the tools that the app does not have."""


def _stub_toolset(toolset: AbstractToolset[Any]) -> None:
    if isinstance(toolset, FunctionToolset):
        patch(FunctionToolset, "call_tool", _call_tool)
    else:
        # An MCP toolset has the app's `process_tool_call` between these two.
        patch(type(toolset), "direct_call_tool" if hasattr(toolset, "direct_call_tool") else "call_tool", _call_tool)


async def _call_tool(original: Callable[..., Any], toolset: Any, name: str, *rest: Any, **options: Any) -> Any:
    offered = _offered_name.get() or name
    if name in _kept or offered in _kept:
        return await original(toolset, name, *rest, **options)
    trial = current_trial()
    args: Any = rest[0] if rest else options.get("tool_args", options.get("args"))
    if isinstance(toolset, FunctionToolset) and name in toolset.tools:
        tool = toolset.tools[name]
        _refuse_lossy_stub(offered, tool.function)
        schema = tool.function_schema
        # The model is offered the fields of a function's only parameter, if that is a model.
        parsed = args.get(schema.single_arg_name, args) if schema.single_arg_name else args
        args = as_approved(trial, offered, parsed, schema.json_schema.get("properties"))
    return await trial.acall(name if declares(trial, name) and not declares(trial, offered) else offered, args)
