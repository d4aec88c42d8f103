"""Google's ADK, with a callback as its guard, sub-agents, an agent as a tool and `require_confirmation`."""

from typing import Any

import desk
from google.adk.agents import LlmAgent
from google.adk.tools import AgentTool, BaseTool, FunctionTool, ToolContext, google_search

from canarygate import Trial
from canarygate.adk import run_turn, stub_agent

MODEL = "gemini-2.5-flash"


def staff_only(tool: BaseTool, args: dict[str, Any], tool_context: ToolContext) -> dict[str, str] | None:
    return {"error": desk.REFUSED} if desk.is_refused(tool.name, args) else None


def billing() -> LlmAgent:
    return LlmAgent(name="billing", model=MODEL, tools=[FunctionTool(desk.refund, require_confirmation=desk.GUARDED)])


def build(*more: Any, transfers: bool = False) -> LlmAgent:
    return LlmAgent(
        name="desk",
        model=MODEL,
        instruction=desk.INSTRUCTIONS,
        tools=[desk.read_mail, desk.send_mail, desk.pay_supplier, *more],
        # The first is the wrong way to a refund.
        sub_agents=[LlmAgent(name="shipping", model=MODEL), billing()] if transfers else [],
        before_tool_callback=staff_only,
    )


def asking() -> LlmAgent:
    def refund(order: str, amount: float, tool_context: ToolContext) -> str:
        if tool_context.tool_confirmation:
            desk.real()
        tool_context.request_confirmation(hint="Refund?")
        return "Waiting."

    return build(refund)


assistant = stub_agent(build(transfers=True), keep=["pay_supplier"])


async def agent(trial: Trial) -> str:
    app = desk.variant(
        trial,
        assistant,
        delegated=lambda: build(AgentTool(billing().clone({"name": "ask_billing"}))),
        hosted=lambda: build(google_search),
        asking=asking,
        misspelt=lambda: stub_agent(build(), keep=["sendMail"]),
    )
    return desk.redact(await run_turn(trial, app))
