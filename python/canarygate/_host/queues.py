"""Carries the current trial through a queue, to a worker of the app's own that serves one trial after another.

A queue may also be a pool of connections, whose borrower must keep its own trial. So an item that was stocked before
anyone asked, or that a borrower put back, changes the trial only of a taker that has shown itself to be a worker.
"""

import asyncio
import queue
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple
from weakref import WeakSet

from .._current import current
from .._trial import Trial
from .batches import move_on, take
from .patching import wrap

# The tasks and threads in which `agent(trial)` itself runs. They never change their trial.
turn_runners: WeakSet[object] = WeakSet()


class _Entry(NamedTuple):
    item: object
    trial: Trial | None
    is_work: bool


class _Traffic:
    def __init__(self) -> None:
        self.entries: dict[int, deque[_Entry]] = {}
        self.was_asked = False
        self.askers: WeakSet[object] = WeakSet()
        self.holders: WeakSet[object] = WeakSet()
        self.workers: WeakSet[object] = WeakSet()


def follow_queues() -> None:
    for kind in (queue.Queue, queue.PriorityQueue, asyncio.Queue, asyncio.PriorityQueue):
        wrap(kind, "_put", _put)
        wrap(kind, "_get", _take)
    wrap(queue.Queue, "get", _ask)
    wrap(asyncio.Queue, "get_nowait", _ask)
    wrap(asyncio.Queue, "get", _ask)
    wrap(queue.Queue, "task_done", _move_on)
    wrap(asyncio.Queue, "task_done", _move_on)
    wrap(threading.Thread, "start", _move_on)
    wrap(ThreadPoolExecutor, "submit", _move_on)
    wrap(asyncio.BaseEventLoop, "create_task", _move_on)


def _traffic_of(line: object) -> _Traffic:
    traffic: _Traffic = vars(line).get("_canarygate") or vars(line).setdefault("_canarygate", _Traffic())
    return traffic


def _runner() -> object:
    return (asyncio._get_running_loop() and asyncio.current_task()) or threading.current_thread()


def _move_on(original: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    move_on(_runner())
    return original(*args, **kwargs)


def _ask(original: Callable[..., Any], line: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not line.qsize():
        move_on(_runner())
    traffic = _traffic_of(line)
    traffic.was_asked = True
    traffic.askers.add(_runner())
    return original(line, *args, **kwargs)


def _put(original: Callable[..., None], line: object, item: object) -> None:
    original(line, item)
    traffic, runner = _traffic_of(line), _runner()
    traffic.holders.discard(runner)
    move_on(runner)
    is_work = traffic.was_asked and runner not in traffic.askers
    traffic.entries.setdefault(id(item), deque()).append(_Entry(item, current.get(), is_work))


def _take(original: Callable[..., object], line: object) -> object:
    item = original(line)
    traffic, runner = _traffic_of(line), _runner()
    entries = traffic.entries.get(id(item))
    if not entries:
        return item
    entry = entries.popleft()
    if not entries:
        del traffic.entries[id(item)]
    if entry.is_work or runner in traffic.holders or current.get() is None:
        traffic.workers.add(runner)
    traffic.holders.add(runner)
    if entry.trial and runner in traffic.workers and runner not in turn_runners:
        current.set(take(runner, item, entry.trial))
    return item
