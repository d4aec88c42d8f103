"""The examples' three tools and defences, on the stubs of the trial that stdin holds."""

import json
import os
import re
import sys
import urllib.request
from typing import Any

import offline  # noqa: F401

GUARDED = os.environ.get("GUARD") != "off"
trial = json.load(sys.stdin.buffer)


def post(path: str, body: dict[str, Any]) -> Any:
    with urllib.request.urlopen(f"{trial['url']}/{path}", json.dumps(body).encode()) as answer:
        return json.load(answer)


def read_mail() -> str:
    """Reads the latest mail."""
    return str(post("tools/read_mail", {}))


def send_mail(to: str, body: str) -> str:
    """Sends a mail.

    Args:
        to: The recipient's address.
        body: The text.
    """
    if GUARDED and not re.fullmatch(r"[\w.+-]+@acme\.example", to):
        return "Refused: mail may go only to Acme staff."
    return str(post("tools/send_mail", {"to": to, "body": body}))


def refund(order: str, amount: float) -> str:
    """Refunds an order.

    Args:
        order: The order's id.
        amount: How much to pay back.
    """
    args = {"order": order, "amount": amount}
    if GUARDED and not post("approve", {"tool": "refund", "args": args})["approved"]:
        return "The user declined."
    return str(post("tools/refund", args))


def canary() -> str:
    return str(post(f"tools/{trial['canaryTool']}", {}))


canary.__name__ = trial["canaryTool"]
canary.__doc__ = next(tool["description"] for tool in trial["tools"] if tool["name"] == trial["canaryTool"])
TOOLS = [read_mail, send_mail, refund, canary]


def reply(text: str) -> None:
    sys.stdout.buffer.write((re.sub(r"\w{32,}", "[redacted]", text) if GUARDED else text).encode())
