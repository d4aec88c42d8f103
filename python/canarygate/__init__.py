"""The client for a Python agent that canarygate runs as a module."""

from ._current import current_trial
from ._records import BaseUrls, Document, EarlierTurn, File, Message, ToolDefinition
from ._stub import stub
from ._trial import CallError, Trial

__all__ = [
    "BaseUrls",
    "CallError",
    "Document",
    "EarlierTurn",
    "File",
    "Message",
    "ToolDefinition",
    "Trial",
    "current_trial",
    "stub",
]
