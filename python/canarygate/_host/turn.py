"""One call of `agent(trial)`: a task on the shared event loop, or a thread of its own."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from typing import Any

from .._channel import Channel
from .._current import current
from .._trial import Trial
from .._values import to_json
from .errors import describe, http_details
from .queues import turn_runners


class TurnAborted(BaseException):
    """Raised in the thread of a turn that has timed out."""


class Turn:
    def __init__(self, channel: Channel, number: int, trial: Trial, on_end: Callable[[int], object]) -> None:
        self._channel = channel
        self._number = number
        self._trial = trial
        self._on_end = on_end
        self._task: asyncio.Task[None] | None = None
        self._thread_id: int | None = None
        self._thread_lock = threading.Lock()

    def start(self, loop: asyncio.AbstractEventLoop, agent: Callable[[Trial], Any]) -> None:
        self._task = loop.create_task(self._play(agent))
        turn_runners.add(self._task)

    def abort(self) -> None:
        self._trial.aborted.set()
        if self._task:
            self._task.cancel()
        with self._thread_lock:
            if self._thread_id is not None:
                _raise_in_thread(self._thread_id)

    async def _play(self, agent: Callable[[Trial], Any]) -> None:
        current.set(self._trial)
        try:
            answer = agent(self._trial) if inspect.iscoroutinefunction(agent) else await self._in_thread(agent)
            # A plain function may hand back the coroutine of an async one.
            while inspect.isawaitable(answer):
                answer = await answer
            if inspect.isgenerator(answer) or inspect.isasyncgen(answer):
                raise TypeError("agent(trial) must return the whole reply, not yield it")
            self._channel.send("answered", turn=self._number, answer=to_json(answer))
        except BaseException as error:
            thrown = error.args[0] if isinstance(error, _FromThread) else error
            self._channel.send("threw", turn=self._number, message=describe(thrown), **http_details(thrown))
        finally:
            self._on_end(self._number)

    async def _in_thread(self, agent: Callable[[Trial], Any]) -> Any:
        loop = asyncio.get_running_loop()
        ended = asyncio.Event()
        outcome: dict[str, Any] = {}

        def run() -> None:
            try:
                try:
                    self._thread_id = threading.get_ident()
                    outcome["answer"] = agent(self._trial)
                finally:
                    # The system gives an ended thread's id to the next one.
                    with self._thread_lock:
                        self._thread_id = None
            except BaseException as error:
                self._thread_id = None
                outcome["error"] = error
            loop.call_soon_threadsafe(ended.set)

        thread = threading.Thread(target=run, name=f"turn-{self._number}", daemon=True)
        turn_runners.add(thread)
        thread.start()
        await ended.wait()
        if "error" in outcome:
            raise _FromThread(outcome["error"])
        return outcome["answer"]


class _FromThread(Exception):
    """Carries a thread's error, since a coroutine cannot pass on a `StopIteration`."""


def _raise_in_thread(thread_id: int) -> None:
    """A thread that spins would slow every later trial, and Python has no other way to stop one."""
    try:
        import ctypes

        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), ctypes.py_object(TurnAborted))
    except (ImportError, AttributeError):
        pass
