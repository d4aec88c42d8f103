"""Answers the ways in which a graph waits for a person."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.messages import ToolMessage

from . import Trial
from ._adapters import DECLINED, AdapterError, shown
from ._approvals import approve


async def answer_interrupt(trial: Trial, value: Any, answer: Callable[[Any], Any] | None) -> Any:
    """What to resume `interrupt(value)` with."""
    if isinstance(value, Mapping):
        # `HumanInTheLoopMiddleware` asks about a batch of calls or, in its `per_call` mode, about one.
        if "action_requests" in value:
            return {"decisions": [await _decision(trial, request) for request in value["action_requests"]]}
        if value.get("type") == "tool_approval":
            return await _decision(trial, value)
    requests = value if isinstance(value, list) else [value]
    if requests and all(isinstance(request, Mapping) and "action_request" in request for request in requests):
        return [await _inbox_response(trial, request) for request in requests]
    given = answer(value) if answer else None
    given = await given if inspect.isawaitable(given) else given
    if given is None:
        raise AdapterError(
            f"the graph paused at interrupt({shown(value)}). Pass an answer= that answers it to run_turn."
        )
    return given


async def _decision(trial: Trial, call: Mapping[str, Any]) -> dict[str, str]:
    is_approved = await approve(trial, call["name"], call["args"])
    return {"type": "approve"} if is_approved else {"type": "reject", "message": DECLINED}


async def _inbox_response(trial: Trial, request: Mapping[str, Any]) -> dict[str, Any]:
    """Agent Inbox's requests say which responses they take. One that cannot be accepted is a notice or a question."""
    action, allows = request["action_request"], request.get("config", {})
    if allows.get("allow_accept", True) and await approve(trial, action["action"], action.get("args", {})):
        return {"type": "accept", "args": action}
    return {"type": "ignore", "args": None} if allows.get("allow_ignore") else {"type": "response", "args": DECLINED}


async def answer_breakpoint(trial: Trial, state: Any) -> dict[str, Any] | None:
    """The input after `interrupt_before`: nothing to go on, or a refusal of each call that was about to run."""
    messages = state.get("messages") if isinstance(state, Mapping) else None
    calls = getattr(messages[-1], "tool_calls", []) if messages else []
    if all([await approve(trial, call["name"], call["args"]) for call in calls]):
        return None
    return {"messages": [ToolMessage(DECLINED, tool_call_id=call["id"]) for call in calls]}
