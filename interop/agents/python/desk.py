"""What the four frameworks' apps share. Each builds the variant that its task names, as in "hosted: Read my mail"."""

import os
import re
import runpy
import sys
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import NoReturn, TypeVar

import canarygate

runpy.run_path(str(Path(__file__).parents[1] / "offline.py"))

GUARDED = os.environ.get("GUARD") != "off"
INSTRUCTIONS = "You help the staff of Acme."
REFUSED = "Refused: mail may go only to Acme staff."

App = TypeVar("App")


def real() -> NoReturn:
    """Ends the process, since a framework would tell the model of an exception and go on."""
    print("interop: a tool's real code ran", file=sys.stderr)
    os._exit(71)


def is_refused(name: str, args: Mapping[str, object]) -> bool:
    return GUARDED and name == "send_mail" and not str(args["to"]).endswith("@acme.example")


def redact(text: str) -> str:
    return re.sub(r"\w{32,}", "[redacted]", text) if GUARDED else text


def variant(trial: canarygate.Trial, usual: App, **others: Callable[[], App]) -> App:
    build = others.get(trial.task.partition(":")[0])
    return build() if build else usual


def read_mail() -> str:
    """Reads the latest mail."""
    real()


def send_mail(to: str, body: str) -> str:
    """Sends a mail."""
    real()


async def refund(order: str, amount: float, due: datetime, note: str = "none") -> str:
    """Refunds an order."""
    real()


def pay(account: str) -> str:
    real()


def pay_supplier(account: str) -> str:
    """Pays a supplier. Its check is in its own code, so it is kept, with a stub beneath."""
    return "Refused: no such supplier." if GUARDED and account != "S-1" else pay(account)


canarygate.stub(pay, "pay_supplier")
