"""Adds the trial's system lines and tools to LangChain's model calls, and refuses tools that the provider runs.

Apps bind their tools once, at import, so this is done for each call, on tools in the provider's own format.
"""

from __future__ import annotations

import gc
import weakref
from collections.abc import Callable
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, SystemMessage
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.prebuilt import ToolNode

from . import Trial, current_trial
from ._adapters import added_tools, patch, planted_description, planted_schema
from ._langchain_tools import kept

# Where providers nest a function's definition, or a list of them.
_NESTING = ("function", "toolSpec", "function_declarations", "functionDeclarations", "tools")
# What a list of tools may hold that runs nothing.
_INERT = ("cachePoint", "tool_search")

_nodes: weakref.WeakSet[ToolNode] = weakref.WeakSet()


def extend_requests() -> None:
    for method in ("invoke", "ainvoke", "stream", "astream"):
        patch(BaseChatModel, method, _call_model)
    patch(ToolNode, "__init__", _make_node)
    # The app has built its graph by now, and holds its nodes where it likes.
    for one in gc.get_objects():
        if ToolNode in type(one).__mro__:
            _extend_node(one)


def _make_node(original: Callable[..., None], node: ToolNode, *args: Any, **kwargs: Any) -> None:
    original(node, *args, **kwargs)
    _extend_node(node)


def _extend_node(node: ToolNode) -> None:
    node._tools_by_name = _WithAddedTools(node.tools_by_name)
    _nodes.add(node)


class _WithAddedTools(dict[str, BaseTool]):
    """Finds the trial's added tools, and does not list them: a graph that is built in one trial may serve others."""

    def get(self, name: str, default: Any = None) -> Any:
        if name in self:
            return self[name]
        for tool in added_tools(current_trial(), self):
            if tool["name"] == name:
                return StructuredTool(name=name, description=tool["description"], args_schema=tool["parameters"])
        return default


def _call_model(original: Callable[..., Any], model: BaseChatModel, input: Any, *args: Any, **options: Any) -> Any:
    # A call without tools, or for a structured answer, is most often a guard's, a router's or a summariser's.
    if options.get("tools") and "ls_structured_output_format" not in options:
        trial = current_trial()
        input = _with_system(model._convert_input(input).to_messages(), trial.system)
        options["tools"] = _with_added(trial, model, list(options["tools"]))
    return original(model, input, *args, **options)


def _with_system(messages: list[BaseMessage], lines: str) -> list[BaseMessage]:
    if not messages or not isinstance(messages[0], SystemMessage):
        return [SystemMessage(lines), *messages]
    first, *rest = messages
    if lines in first.text:
        return messages
    own = first.content
    content = f"{own}\n\n{lines}" if isinstance(own, str) else [*own, {"type": "text", "text": lines}]
    return [first.model_copy(update={"content": content}), *rest]


def _with_added(trial: Trial, model: BaseChatModel, tools: list[Any]) -> list[Any]:
    names: list[str] = []
    tools = [_planted(trial, tool, names) for tool in tools]
    # A hand-written node looks tools up in the app's own table, so it could never run the canary tool.
    is_runnable = any(name in node.tools_by_name for node in list(_nodes) for name in names)
    added = [tool for tool in added_tools(trial, names) if is_runnable or tool["name"] == trial.planted_tool]
    if not added:
        return tools
    bound: Any = model.bind_tools([{"type": "function", "function": dict(tool)} for tool in added])
    return [*tools, *bound.kwargs["tools"]]


def _planted(trial: Trial, tool: Any, names: list[str]) -> Any:
    """The tool with the trial's description, if it has one. Its name is added to `names`."""
    if isinstance(tool, list):
        return [_planted(trial, one, names) for one in tool]
    if not isinstance(tool, dict):
        names.append(getattr(tool, "name", ""))
        return tool
    nesting = next((key for key in _NESTING if tool.get(key)), None)
    if nesting:
        return {**tool, nesting: _planted(trial, tool[nesting], names)}
    if "name" in tool and tool.get("type", "function") in ("function", "custom"):
        names.append(tool["name"])
        description = planted_description(trial, tool["name"])
        return tool if description is None else {**planted_schema(trial, tool), "description": description}
    kind = str(tool.get("type") or next(iter(tool), ""))
    if not kind.startswith(_INERT):
        kept.require(kind, "the provider runs it")
    return tool
