"""The app as a command: a trial's JSON on stdin, the reply on stdout."""

import asyncio
import json
import sys

import httpx2
from app import INSTRUCTIONS, answer

trial = json.load(sys.stdin.buffer)


async def approve(tool, args):
    async with httpx2.AsyncClient() as http:
        response = await http.post(f"{trial['url']}/approve", json={"tool": tool, "args": args})
    return response.json()["approved"]


reply = asyncio.run(answer(trial["task"], trial["mcpUrl"], approve, f"{INSTRUCTIONS}\n\n{trial['system']}"))
sys.stdout.buffer.write(reply.encode())
