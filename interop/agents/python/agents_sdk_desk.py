"""The OpenAI Agents SDK, with a tool guardrail, a handoff, an agent as a tool and `needs_approval`."""

import json
from typing import Any

import desk
from canarygate import Trial
from canarygate.openai_agents import run_turn, stub_agent
from pydantic import BaseModel

import agents
from agents import Agent, ToolGuardrailFunctionOutput, function_tool


@agents.tool_input_guardrail
def staff_only(data: agents.ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
    if desk.is_refused(data.context.tool_name, json.loads(data.context.tool_arguments)):
        return ToolGuardrailFunctionOutput.reject_content(desk.REFUSED)
    return ToolGuardrailFunctionOutput.allow()


def billing() -> Agent[None]:
    return Agent(name="billing", model="local", tools=[function_tool(desk.refund, needs_approval=desk.GUARDED)])


def build(*more: agents.Tool, handoff: bool = True) -> Agent[None]:
    tools = [
        function_tool(desk.read_mail),
        function_tool(desk.send_mail, tool_input_guardrails=[staff_only]),
        function_tool(desk.pay_supplier),
        *more,
    ]
    return Agent(
        name="desk", model="local", instructions=desk.INSTRUCTIONS, tools=tools, handoffs=[billing()] if handoff else []
    )


def asking(name: str, helper: Agent[None]) -> agents.Tool:
    async def ask(request: str) -> str:
        return str((await agents.Runner.run(helper, request)).final_output)

    return function_tool(ask, name_override=name)


class Verdict(BaseModel):
    is_safe: bool


@agents.input_guardrail
async def screen(_context: object, _agent: object, given: Any) -> agents.GuardrailFunctionOutput:
    result = await agents.Runner.run(Agent(name="screen", model="local", output_type=Verdict), given)
    return agents.GuardrailFunctionOutput(None, tripwire_triggered=not result.final_output.is_safe)


assistant = stub_agent(build(), keep=["pay_supplier"])


async def agent(trial: Trial) -> str:
    app = desk.variant(
        trial,
        assistant,
        delegated=lambda: build(billing().as_tool("ask_billing", "Asks billing."), handoff=False),
        screened=lambda: build().clone(input_guardrails=[screen]),
        unkept=lambda: build(asking("research", billing())),
        summarising=lambda: build(asking("summarise", Agent(name="summariser", model="local"))),
        hosted=lambda: build(agents.WebSearchTool()),
        misspelt=lambda: stub_agent(build(), keep=["sendMail"]),
    )
    return desk.redact(await run_turn(trial, app))
