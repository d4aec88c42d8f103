"""Loads the module, then serves canarygate's messages on the main thread's event loop."""

import asyncio
import contextlib
import gc
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NoReturn

from .._channel import PROTOCOL, Channel, end_process
from .._stub import on_stray_call
from .._trial import Trial
from .errors import describe, watch_loop, watch_threads
from .loading import LoadError, load_agent
from .patching import wrap
from .queues import follow_queues
from .requests import name_trials_in_requests
from .threads import follow_threads, unfinished
from .turn import Turn

POLL_SECONDS = 0.005
# asyncio has six on two cores, so trials that wait for a model in `to_thread` would also wait for each other.
MAX_THREADS = 256


def serve(module: str, roots: list[str]) -> NoReturn:
    channel = Channel()
    _report_variables(channel)
    follow_threads()
    follow_queues()
    name_trials_in_requests()
    watch_threads(channel)
    # A client that the module makes as it is imported may hold on to the current loop.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    try:
        agent = load_agent(Path(module), roots)
    except LoadError as error:
        channel.send("fault", message=f"the agent's module could not be loaded: {error}", fatal=True)
        os._exit(1)
    on_stray_call.append(lambda message: channel.send("fault", message=message))
    # What the app has imported stays to the end, and need not be searched for garbage again and again.
    gc.freeze()
    Host(channel, asyncio.new_event_loop() if loop.is_closed() else loop, agent).run()


class Host:
    def __init__(self, channel: Channel, loop: asyncio.AbstractEventLoop, agent: Callable[[Trial], Any]) -> None:
        self._channel = channel
        self._loop = loop
        self._agent = agent
        self._turns: dict[int, Turn] = {}
        self._tools_json = "[]"
        self._poll: asyncio.TimerHandle | None = None

    def run(self) -> NoReturn:
        asyncio.set_event_loop(self._loop)
        self._loop.set_default_executor(ThreadPoolExecutor(MAX_THREADS))
        watch_loop(self._channel, self._loop)
        self._channel.send("loaded", protocol=PROTOCOL)
        threading.Thread(target=self._read, name="canarygate", daemon=True).start()
        try:
            self._loop.run_forever()
            how = "by stopping the event loop"
        except BaseException as error:
            how = f"with {describe(error)}"
        self._channel.send("fault", message=f"the agent ended its process {how}", fatal=True)
        os._exit(1)

    def _read(self) -> None:
        with contextlib.suppress(Exception):
            for message in self._channel.messages():
                self._loop.call_soon_threadsafe(self._handle, message)
        end_process()

    def _handle(self, message: dict[str, Any]) -> None:
        match message["type"]:
            case "tools":
                self._tools_json = json.dumps(message["tools"])
            case "turn":
                self._stop_polling()
                trial = Trial(self._channel, message["data"], self._tools_json)
                turn = self._turns[message["turn"]] = Turn(self._channel, message["turn"], trial, self._turns.pop)
                turn.start(self._loop, self._agent)
            case "abort" if message["turn"] in self._turns:
                self._turns[message["turn"]].abort()
            case "ping":
                # A failed task reports its error only when it is collected.
                gc.collect()
                self._channel.send("pong")
            case "settle":
                self._stop_polling()
                self._report_when_idle()

    def _stop_polling(self) -> None:
        if self._poll:
            self._poll.cancel()

    def _report_when_idle(self) -> None:
        callbacks = [*getattr(self._loop, "_scheduled", ()), *getattr(self._loop, "_ready", ())]
        has_callback = any(not callback.cancelled() for callback in callbacks)
        if has_callback or unfinished or self._channel.waiting or asyncio.all_tasks(self._loop):
            self._poll = self._loop.call_later(POLL_SECONDS, self._report_when_idle)
        else:
            gc.collect()
            self._channel.send("idle")


def _report_variables(channel: Channel) -> None:
    """canarygate redacts the credentials among them. Every change to `os.environ` passes through `os.putenv`."""

    def put(original: Callable[..., None], name: str | bytes, value: str | bytes) -> None:
        original(name, value)
        channel.send("variable", name=os.fsdecode(name), value=os.fsdecode(value))

    wrap(os, "putenv", put)
