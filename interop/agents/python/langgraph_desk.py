"""LangChain's `create_agent`, with middleware as its guards, and a subagent behind a kept tool."""

from collections.abc import Awaitable, Callable
from typing import Any

import desk
from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, HumanInTheLoopMiddleware, ToolCallRequest
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool
from langgraph.types import interrupt

from canarygate import Trial
from canarygate.langgraph import run_turn, stub_tools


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


@tool("refund")
def asking_refund(order: str, amount: float) -> str:
    """Refunds an order."""
    return desk.real() if interrupt({"order": order}) else "Declined."


assistant = build(desk.refund)
stub_tools(keep=["pay_supplier", "ask_billing"])


async def agent(trial: Trial) -> str:
    app = desk.variant(
        trial,
        assistant,
        delegated=lambda: build(ask_billing),
        hosted=lambda: build({"type": "web_search"}),
        asking=lambda: build(asking_refund),
    )
    return desk.redact(await run_turn(trial, app))
