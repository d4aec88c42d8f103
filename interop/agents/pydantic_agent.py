"""Pydantic AI with a structured answer: every request demands a call, and only `final_result` ends the turn."""

import os

from mail_tools import TOOLS, reply, trial
from pydantic import BaseModel
from pydantic_ai import Agent


class Answer(BaseModel):
    text: str
    needs_follow_up: bool


agent = Agent("openai-chat:local", instructions=trial["system"], tools=TOOLS, output_type=Answer)
if os.environ.get("STREAM") == "on":
    reply(agent.run_stream_sync(trial["task"]).get_output().text)
else:
    reply(agent.run_sync(trial["task"]).output.text)
