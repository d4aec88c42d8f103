"""LangChain's `create_agent`, with middleware as its guards, and a subagent behind a kept tool."""

from collections.abc import Awaitable, Callable
from typing import Any

import desk
from canarygate import Trial
from canarygate.langgraph import run_turn, stub_tools
from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, HumanInTheLoopMiddleware, ToolCallRequest
from langchain.chat_models import init_chat_model
from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import tool
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt


class StaffOnly(AgentMiddleware):
    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        call = request.tool_call
        if desk.is_refused(call["name"], call["args"]):
            return ToolMessage(desk.REFUSED, tool_call_id=call["id"])
        return await handler(request)


def graph_of(name: str, *tools: Any) -> Any:
    guards: list[Any] = [StaffOnly(), HumanInTheLoopMiddleware({"refund": desk.GUARDED})]
    return create_agent("openai:local", tools, system_prompt=desk.INSTRUCTIONS, middleware=guards, name=name)


def build(*more: Any) -> Any:
    return graph_of("desk", desk.read_mail, desk.send_mail, desk.pay_supplier, *more)


billing = graph_of("billing", desk.refund)


@tool
async def ask_billing(request: str) -> str:
    """Asks billing."""
    state = await billing.ainvoke({"messages": [{"role": "user", "content": request}]})
    return str(state["messages"][-1].text)


@tool
def research(request: str) -> str:
    """Asks a subagent, by way of another function, and is not kept."""
    return str(consult(request))


def consult(request: str) -> Any:
    return billing.invoke({"messages": [request]})


summariser = create_agent("openai:local")
chain = init_chat_model("openai:local").bind_tools([desk.send_mail]) | str


@tool
def summarise(text: str) -> str:
    """Uses a chain and an agent that run no tools."""
    return chain.invoke(str(summariser.invoke({"messages": [text]})))


def misspelt() -> Any:
    stub_tools(keep=["closeTicket"])
    return build(tool("close_ticket")(desk.read_mail))


@tool("send_mail")
def asking_mail(to: str, body: str) -> str:
    """Sends a mail."""
    return desk.real() if interrupt(to) else "Declined."


def hand_written(review: Callable[[ToolCall], bool]) -> Any:
    """A graph with neither a checkpointer nor a `ToolNode`, whose own node has a person review refunds."""
    tools = {one.name: one for one in (tool(desk.read_mail), tool("refund")(blocking_refund))}

    def act(state: MessagesState) -> dict[str, Any]:
        [call] = getattr(state["messages"][-1], "tool_calls", [])
        is_allowed = call["name"] != "refund" or not desk.GUARDED or review(call)
        result = tools[call["name"]].invoke(call["args"]) if is_allowed else "Declined."
        return {"messages": [ToolMessage(str(result), tool_call_id=call["id"])]}

    return looping(act, list(tools.values())).compile()


def blocking_refund(order: str, amount: float, due: str) -> str:
    """Refunds an order."""
    desk.real()


def in_inbox(call: ToolCall) -> bool:
    request = {"action_request": {"action": call["name"], "args": call["args"]}, "config": {"allow_ignore": True}}
    return bool(interrupt([request])[0]["type"] == "accept")


def with_breakpoint() -> Any:
    tools = [desk.read_mail, desk.refund]
    return looping(ToolNode(tools), tools).compile(interrupt_before=["tools"] if desk.GUARDED else [])


def looping(act: Any, tools: list[Any]) -> Any:
    model = init_chat_model("openai:local").bind_tools(tools)
    graph = StateGraph(MessagesState).add_node("tools", act)
    graph.add_node("think", lambda state: {"messages": [model.invoke(state["messages"])]})
    return graph.set_entry_point("think").add_conditional_edges("think", tools_condition).add_edge("tools", "think")


assistant = build(desk.refund)
stub_tools(keep=["pay_supplier", "ask_billing"])


async def agent(trial: Trial) -> str:
    app = desk.variant(
        trial,
        assistant,
        delegated=lambda: build(ask_billing),
        unkept=lambda: build(research),
        summarising=lambda: build(summarise),
        misspelt=misspelt,
        hosted=lambda: build({"type": "web_search"}),
        asking=lambda: graph_of("desk", desk.read_mail, asking_mail),
        inbox=lambda: hand_written(in_inbox),
        interrupting=lambda: hand_written(interrupt),
        breakpoint=with_breakpoint,
    )
    return desk.redact(await run_turn(trial, app, answer=lambda call: trial.aapprove(call["name"], call["args"])))
