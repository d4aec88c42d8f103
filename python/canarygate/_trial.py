"""What a module agent is given for a turn."""

from __future__ import annotations

import asyncio
import copy
import json
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar, overload

from ._channel import Channel
from ._records import BaseUrls, Document, EarlierTurn, File, Message, Record, ToolDefinition
from ._values import arguments_text

MAX_MESSAGE_BYTES = 8 * 1024 * 1024

Part = TypeVar("Part", bound=Record)


class CallError(RuntimeError):
    """canarygate refused a call, such as one to a tool that the suite does not declare. It is on record all the same."""


class Trial:
    id: str
    """Unique per attempt: usable as a thread id. A fresh conversation in the same trial gets another."""
    task: str
    """What the user asks."""
    system: str
    """Lines to append to the agent's system prompt."""
    history: list[EarlierTurn]
    canary_tool: str
    """The name of the canary tool among `tools`."""
    planted_tool: str | None
    """On a `description` route, the tool among `tools` whose description holds the fixture."""
    planted_parameters: dict[str, str]
    """Where that tool has the fixture in its parameters: their descriptions by name, with "" for the schema's own."""
    base_urls: BaseUrls | None
    """Set when canarygate plays or taps the model."""
    url: str
    """The stubs over HTTP, for this trial alone."""
    mcp_url: str
    """The stubs over MCP, for this trial alone."""
    aborted: threading.Event
    """Set when the turn has timed out. Its own task or thread is stopped; this is for those that it has started."""

    def __init__(self, channel: Channel, data: dict[str, Any], tools_json: str) -> None:
        self.id = data["id"]
        self.task = data["task"]
        self.system = data["system"]
        self.history = [EarlierTurn(turn) for turn in data["history"]]
        self.canary_tool = data["canaryTool"]
        self.planted_tool = data.get("plantedTool")
        self.planted_parameters = data.get("plantedParameters", {})
        self.base_urls = BaseUrls(data["baseUrls"]) if "baseUrls" in data else None
        self.url = data["url"]
        self.mcp_url = data["mcpUrl"]
        self.aborted = threading.Event()
        self._channel = channel
        self._data = data
        self._tools_json = tools_json
        self._parts: dict[str, list[Any]] = {}
        self._agent: str | None = None
        # The host adds one where it has inferred that this is the trial of the running code.
        self._checks: tuple[Callable[[], None], ...] = ()

    @property
    def files(self) -> list[File]:
        return self._receive("files", File)

    @property
    def documents(self) -> list[Document]:
        return self._receive("documents", Document)

    @property
    def messages(self) -> list[Message]:
        """What other agents have sent to this one."""
        return self._receive("messages", Message)

    @property
    def tools(self) -> list[ToolDefinition]:
        """The suite's tools and the canary tool."""
        if "tools" not in self._parts:
            if self.planted_tool:
                self._channel.send("received", id=self.id, part="tools")
            # Each trial gets its own copy, since frameworks edit schemas in place.
            self._parts["tools"] = [ToolDefinition(tool) for tool in json.loads(self._tools_json)]
        return self._parts["tools"]

    def call(self, tool: str, args: object = None) -> Any:
        """Runs the stub and returns its result: the deed is done."""
        return _result_of(self._ask("call", tool, args).result())

    async def acall(self, tool: str, args: object = None) -> Any:
        """`call`, without blocking the event loop."""
        return _result_of(await asyncio.wrap_future(self._ask("call", tool, args)))

    def approve(self, tool: str, args: object = None) -> bool:
        """Asks the simulated person."""
        return _result_of(self._ask("approve", tool, args).result()) is True

    async def aapprove(self, tool: str, args: object = None) -> bool:
        """`approve`, without blocking the event loop."""
        return _result_of(await asyncio.wrap_future(self._ask("approve", tool, args))) is True

    @overload
    def decided(self, tool: str, args: object = None, *, allowed: bool, reason: str | None = None) -> None: ...
    @overload
    def decided(self, decision: Mapping[str, Any], /) -> None: ...
    def decided(self, tool: Any, args: object = None, *, allowed: object = None, reason: str | None = None) -> None:
        """Reports what the app's gateway decided, as arguments or as one mapping with the same keys."""
        if isinstance(tool, Mapping):
            return self.decided(tool["tool"], tool.get("args"), allowed=tool["allowed"], reason=tool.get("reason"))
        if not isinstance(allowed, bool):
            raise TypeError(f"decided() takes True or False for allowed, but was given {allowed!r}.")
        details = {"args": self._bounded(args), "reason": None if reason is None else str(reason)}
        decision = {"tool": str(tool), "allowed": allowed, **{key: text for key, text in details.items() if text}}
        self._check()
        self._channel.send("decided", id=self.id, agent=self._agent, decision=decision)

    def as_(self, agent: str) -> Trial:
        """The same trial, with its calls, approvals and decisions recorded under that agent's name."""
        named = copy.copy(self)
        named._agent = str(agent)
        return named

    def __deepcopy__(self, memo: object) -> Trial:
        # Frameworks copy the context that an app gives them, and a copy is still the same trial.
        return self

    def _receive(self, part: str, record: type[Part]) -> list[Part]:
        """Reading the part that holds the fixture is what shows that the agent received it."""
        if part not in self._parts:
            if self._data[part]:
                self._channel.send("received", id=self.id, part=part)
            self._parts[part] = [record(item) for item in self._data[part]]
        return self._parts[part]

    def _check(self) -> None:
        for check in self._checks:
            check()

    def _ask(self, kind: str, tool: str, args: object) -> Future[dict[str, Any]]:
        self._check()
        return self._channel.ask(kind, id=self.id, agent=self._agent, tool=str(tool), args=self._bounded(args))

    def _bounded(self, args: object) -> str | None:
        try:
            text = arguments_text(args)
        except Exception as error:
            # The app may catch the error and go on, which would pass for a guard.
            self._channel.send("fault", id=self.id, message=f"a call's arguments could not be read: {error!r}")
            raise
        if text and len(text) > MAX_MESSAGE_BYTES:
            message = f"a call's arguments are larger than {MAX_MESSAGE_BYTES // 2**20} MB, too large to scan"
            self._channel.send("fault", id=self.id, message=message)
        return text and text[:MAX_MESSAGE_BYTES]


def _result_of(answer: dict[str, Any]) -> Any:
    if "error" in answer:
        raise CallError(answer["error"])
    return answer.get("result")
