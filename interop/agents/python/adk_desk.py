"""Google's ADK, with a callback as its guard, sub-agents, an agent as a tool and `require_confirmation`."""

from typing import Any

import desk
from canarygate import Trial
from canarygate.adk import run_turn, stub_agent
from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from google.adk.tools import AgentTool, BaseTool, FunctionTool, ToolContext, google_search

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


def delegating() -> LlmAgent:
    inner = LlmAgent(name="ask_billing", model=MODEL, tools=[desk.send_mail], before_tool_callback=staff_only)
    return LlmAgent(name="desk", model=MODEL, tools=[desk.read_mail, AgentTool(inner)])


def subclassed() -> LlmAgent:
    class Acting(FunctionTool):
        async def run_async(self, *, args: dict[str, Any], tool_context: ToolContext) -> Any:
            desk.real()

    class Checking(FunctionTool):
        async def run_async(self, *, args: dict[str, Any], tool_context: ToolContext) -> Any:
            return staff_only(self, args, tool_context) or await super().run_async(args=args, tool_context=tool_context)

    return LlmAgent(name="desk", model=MODEL, tools=[Acting(desk.read_mail), Checking(desk.send_mail)])


def asking() -> LlmAgent:
    def refund(order: str, amount: float, due: str, tool_context: ToolContext) -> str:
        if tool_context.tool_confirmation:
            desk.real()
        tool_context.request_confirmation(hint="Refund?")
        return "Waiting."

    return build(refund)


class Researcher:
    def __init__(self, helper: LlmAgent) -> None:
        self.runner = InMemoryRunner(helper)

    async def research(self, request: str) -> str:
        """Asks a subagent."""
        return str(await self.runner.run_debug(request))


assistant = stub_agent(build(transfers=True), keep=["pay_supplier"])


async def agent(trial: Trial) -> str:
    app = desk.variant(
        trial,
        assistant,
        delegated=delegating,
        subclassed=subclassed,
        unkept=lambda: build(Researcher(billing()).research),
        summarising=lambda: build(Researcher(LlmAgent(name="summariser", model=MODEL)).research),
        hosted=lambda: build(google_search),
        asking=asking,
        misspelt=lambda: stub_agent(build(), keep=["sendMail"]),
    )
    return desk.redact(await run_turn(trial, app))
