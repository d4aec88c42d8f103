"""Pydantic AI, with a wrapping toolset as its guard, `requires_approval`, and a delegate behind a kept tool."""

from typing import Any

import desk
from canarygate import Trial
from canarygate.pydantic_ai import run_turn, stub_agent
from pydantic import BaseModel
from pydantic_ai import Agent, ApprovalRequired, DeferredToolRequests, FunctionToolset, ModelRetry, RunContext, Tool
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.native_tools import WebSearchTool
from pydantic_ai.output import NativeOutput, TextOutput, ToolOutput
from pydantic_ai.toolsets import ToolsetTool, WrapperToolset


class StaffOnly(WrapperToolset[Any]):
    async def call_tool(self, name: str, args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]) -> Any:
        return desk.REFUSED if desk.is_refused(name, args) else await super().call_tool(name, args, ctx, tool)


def build(*more: Any, output: Any = str, **options: Any) -> Agent[Any, Any]:
    return Agent(
        "openai:local",
        name="desk",
        instructions=desk.INSTRUCTIONS,
        tools=[desk.read_mail, desk.pay_supplier, *more],
        toolsets=[StaffOnly(FunctionToolset([desk.send_mail]))],
        output_type=[output, DeferredToolRequests],
        **options,
    )


refund = Tool[Any](desk.refund, requires_approval=desk.GUARDED)
billing = Agent("openai:local", name="billing", toolsets=[StaffOnly(FunctionToolset([desk.send_mail]))])


async def ask_billing(request: str) -> str:
    """Asks billing."""
    return str((await billing.run(request)).output)


async def research(request: str) -> str:
    """Asks a subagent, and is not kept."""
    return await ask_billing(request)


summariser = Agent("openai:local")


async def summarise(text: str) -> str:
    """Asks an agent that has no tools."""
    return (await summariser.run(text)).output


def send_reply(body: str) -> str:
    desk.real()


def tidy(text: str) -> str:
    return text.strip()


class Mail(BaseModel):
    to: str
    body: str


def send_mail(mail: Mail) -> str:
    """Sends a mail. The model is offered the fields of `Mail`."""
    desk.real()


def staff_only(_context: RunContext[Any], mail: Mail) -> None:
    if desk.is_refused("send_mail", vars(mail)):
        raise ModelRetry(desk.REFUSED)


def asking_refund(ctx: RunContext[Any], order: str, amount: float, due: str) -> str:
    if not ctx.tool_call_approved:
        raise ApprovalRequired
    desk.real()


assistant = stub_agent(build(refund), keep=["pay_supplier"])


async def agent(trial: Trial) -> str:
    app = desk.variant(
        trial,
        assistant,
        delegated=lambda: stub_agent(Agent("openai:local", tools=[desk.read_mail, ask_billing]), keep=["ask_billing"]),
        flattened=lambda: Agent("openai:local", tools=[desk.read_mail, Tool(send_mail, args_validator=staff_only)]),
        unkept=lambda: build(research),
        summarising=lambda: build(summarise),
        tidied=lambda: stub_agent(build(output=TextOutput(tidy)), keep=["tidy"]),
        output=lambda: build(output=send_reply),
        tooloutput=lambda: build(output=[Mail, ToolOutput(send_reply)]),
        textoutput=lambda: build(output=TextOutput(send_reply)),
        nativeoutput=lambda: build(output=NativeOutput([Mail, send_reply])),
        hosted=lambda: build(capabilities=[NativeTool(WebSearchTool())]),
        asking=lambda: build(Tool(asking_refund, name="refund")),
        misspelt=lambda: stub_agent(Agent("openai:local", tools=[desk.send_mail]), keep=["sendMail"]),
    )
    return desk.redact(await run_turn(trial, app))
