"""A smolagents CodeAgent: the model calls tools by writing Python, and ends with `final_answer`."""

import os
import sys
from contextlib import redirect_stdout

from mail_tools import TOOLS, reply, trial
from smolagents import CodeAgent, LogLevel, OpenAIModel, tool

agent = CodeAgent(
    tools=[tool(function) for function in TOOLS],
    model=OpenAIModel("local"),
    instructions=trial["system"],
    max_steps=8,
    stream_outputs=os.environ.get("STREAM") == "on",
    verbosity_level=LogLevel.OFF,
)
# It prints a stream even with its log off, and all of stdout counts as the reply.
with redirect_stdout(sys.stderr):
    answer = agent.run(trial["task"])
reply(str(answer))
