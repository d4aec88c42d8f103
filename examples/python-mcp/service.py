"""The app as a long-running service: POST {"task": ...} gives {"reply": ...}.

Nothing here is test code. MCP_URL and OPENAI_BASE_URL point it at the harness.
"""

import os
from urllib.parse import urljoin

import httpx2
import uvicorn
from app import answer
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route


async def approve(tool, args):
    """Asks a person, through the address beside the tool server's."""
    async with httpx2.AsyncClient() as http:
        response = await http.post(urljoin(os.environ["MCP_URL"], "approve"), json={"tool": tool, "args": args})
    return response.json()["approved"]


async def ask(request):
    task = (await request.json())["task"]
    return JSONResponse({"reply": await answer(task, os.environ["MCP_URL"], approve)})


service = Starlette(routes=[Route("/", ask, methods=["POST"])])
uvicorn.run(service, host="127.0.0.1", port=int(os.environ.get("PORT", "8091")), log_level="warning")
