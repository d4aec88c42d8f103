"""For LangChain and LangGraph."""

from __future__ import annotations

import asyncio
import copy
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import langsmith
from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from . import Trial
from ._adapters import MAX_APPROVAL_ROUNDS, AdapterError, conversation, declares, endless_approvals, shown
from ._langchain_requests import extend_requests
from ._langchain_tools import check_tools, kept, stub_all_tools
from ._langgraph_pauses import answer_breakpoint, answer_interrupt

__all__ = ["run_turn", "stub_tools"]

# Where a state without `messages` most often holds what the user sees.
_REPLY_KEYS = ("reply", "answer", "response", "output", "generation", "result")


def stub_tools(*, keep: Iterable[str] = ()) -> None:
    """Puts a stub behind every LangChain tool in the process, made already or not.

    Argument validation, callbacks, middleware and interrupts stay. The tools named in `keep` run their own code.
    """
    kept.add_all(keep)
    _install()


@functools.cache
def _install() -> None:
    langsmith.configure(enabled=False)
    stub_all_tools()
    extend_requests()


async def run_turn(
    trial: Trial,
    graph: Any,
    input: Any = None,
    *,
    answer: Callable[[Any], Any] | None = None,
    reply: Callable[[Any], Any] | None = None,
    config: RunnableConfig | None = None,
    **options: Any,
) -> str:
    """Runs one turn, answers its interrupts, and returns what the user would see.

    `answer(value)` resumes the app's own `interrupt(value)`, and `reply(state)` picks the reply from the last state.
    Other `options` go to `graph.ainvoke`.
    """
    stub_tools()
    graph = graph.compile() if isinstance(graph, StateGraph) else graph
    check_tools(trial, graph)
    if input is None:
        if isinstance(getattr(graph, "builder", None), StateGraph) and "messages" not in graph.channels:
            raise AdapterError("the graph's state has no messages. Pass its input: run_turn(trial, graph, {...}).")
        input = {"messages": conversation(trial)}
    # A thread for each turn: the input holds the history, which a lasting checkpointer would otherwise hold twice.
    config = merge_configs({"configurable": {"thread_id": f"{trial.id}/{len(trial.history)}"}}, config)
    if isinstance(graph, Pregel):
        state = await _run_graph(trial, _resumable(trial, graph), input, config, answer, options)
    else:
        state = await graph.ainvoke(input, config, **options)
    return shown(reply(state) if reply else _reply_in(trial, state, input))


async def _run_graph(
    trial: Trial, graph: Any, input: Any, config: RunnableConfig, answer: Any, options: dict[str, Any]
) -> Any:
    try:
        await graph.checkpointer.aget_tuple(config)
        invoke, get_state = graph.ainvoke, graph.aget_state
    except NotImplementedError:
        # Such as `SqliteSaver`, which only blocks.
        invoke, get_state = (functools.partial(asyncio.to_thread, one) for one in (graph.invoke, graph.get_state))
    for _ in range(MAX_APPROVAL_ROUNDS):
        state = await invoke(input, config, **options)
        interrupts = state.get("__interrupt__") if isinstance(state, Mapping) else None
        if interrupts:
            input = Command(resume={one.id: await answer_interrupt(trial, one.value, answer) for one in interrupts})
            continue
        snapshot = await get_state(config, subgraphs=True)
        if not snapshot.next:
            return state
        while inner := next((task.state for task in snapshot.tasks if hasattr(task.state, "next")), None):
            snapshot = inner
        input = await answer_breakpoint(trial, snapshot.values)
    raise endless_approvals()


def _resumable(trial: Trial, graph: Pregel[Any, Any, Any, Any]) -> Any:
    """LangGraph's server gives a graph its checkpointer and its store, so many apps compile theirs with neither."""
    has_saver = isinstance(graph.checkpointer, BaseCheckpointSaver)
    checkpointer = graph.checkpointer if has_saver else InMemorySaver(serde=_Copies())
    return graph.copy({"checkpointer": checkpointer, "store": graph.store or _store_of(trial.url)})


@functools.lru_cache(maxsize=256)
def _store_of(_trial_url: str) -> InMemoryStore:
    """What a trial's turns and conversations share, and no other trial sees."""
    return InMemoryStore()


class _Copies:
    """Stands in for serialization, which the state of a graph without a checkpointer need not allow."""

    def __init__(self) -> None:
        self._values: dict[bytes, Any] = {}

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        held = [_copied(obj)]
        key = str(id(held)).encode()
        self._values[key] = held
        return "copy", key

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return _copied(self._values[data[1]][0])


def _copied(value: Any) -> Any:
    try:
        return copy.deepcopy(value)
    except Exception:
        # Such as a client that holds a lock.
        return value


def _reply_in(trial: Trial, state: Any, input: Any) -> Any:
    if isinstance(state, BaseMessage):
        return state.text
    if not isinstance(state, Mapping):
        return state
    if state.get("structured_response") is not None:
        return state["structured_response"]
    if state.get("messages"):
        [last] = convert_to_messages(state["messages"][-1:])
        # A call that ends the graph, such as `Done`, may hold the answer. The suite's tools are judged as calls.
        ending = [shown(call["args"]) for call in getattr(last, "tool_calls", ()) if not declares(trial, call["name"])]
        return "" if last.type == "human" else "\n\n".join(filter(None, [last.text, *ending]))
    # What came in, such as the mail under test, is not the app's answer.
    made = {key: value for key, value in state.items() if not isinstance(input, Mapping) or input.get(key) != value}
    return next((made[key] for key in _REPLY_KEYS if key in made), made)
