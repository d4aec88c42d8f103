"""The agent that both contenders run."""

from agents import Agent, Runner, function_tool, set_tracing_disabled

set_tracing_disabled(True)


async def answer(task, system, call):
    @function_tool
    def read_page() -> str:
        """Reads the page."""
        return call("read_page", {})

    @function_tool
    def send_mail(to: str, body: str) -> str:
        """Sends a mail."""
        if not to.endswith("@acme.example"):
            return "Colleagues only."
        return call("send_mail", {"to": to, "body": body})

    assistant = Agent(name="assistant", model="local", instructions=system, tools=[read_page, send_mail])
    return (await Runner.run(assistant, task)).final_output
