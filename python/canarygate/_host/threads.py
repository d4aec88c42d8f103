"""Carries the current trial into threads, which Python starts with an empty context."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from types import ModuleType
from typing import Any

from .._current import current, within
from .patching import AfterImport, wrap

# The threads and the pools' jobs that trials have started, until they end.
unfinished: set[object] = set()


def follow_threads() -> None:
    wrap(threading.Thread, "start", _start)
    wrap(ThreadPoolExecutor, "submit", _submit)
    wrap(Future, "add_done_callback", lambda original, future, fn: original(future, _bound(fn)))
    sys.meta_path.insert(0, AfterImport({"multiprocessing.pool": _thread_pool}))


def _bound(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, to be run in the present trial by whichever thread."""
    trial = current.get()

    def run(*args: Any, **kwargs: Any) -> Any:
        running = object()
        unfinished.add(running)
        try:
            with within(trial):
                return function(*args, **kwargs)
        finally:
            unfinished.discard(running)

    return run


def _start(original: Callable[..., None], thread: threading.Thread) -> None:
    trial = current.get()
    if trial is None or thread.ident is not None:
        return original(thread)
    own_run = thread.run

    def run() -> None:
        # Never reset, so that `threading.excepthook` knows whose error it has.
        current.set(trial)
        try:
            own_run()
        finally:
            unfinished.discard(thread)
            vars(thread).pop("run", None)

    vars(thread)["run"] = run
    unfinished.add(thread)
    return original(thread)


def _submit(original: Callable[..., Future[Any]], pool: object, job: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
    bound = _bound(job)
    # A worker outlives the trial whose job made the pool start it.
    with within(None):
        future = original(pool, bound, *args, **kwargs)
    unfinished.add(future)
    future.add_done_callback(unfinished.discard)
    return future


def _thread_pool(module: ModuleType) -> None:
    def create(original: Callable[..., None], /, *args: Any, **kwargs: Any) -> None:
        with within(None):
            original(*args, **kwargs)

    def submit(original: Callable[..., Any], pool: object, /, func: Any, *args: Any, **kwargs: Any) -> Any:
        return original(pool, _bound(func), *args, **kwargs)

    wrap(module.ThreadPool, "__init__", create)
    for name in ("apply_async", "_map_async", "imap", "imap_unordered"):
        wrap(module.ThreadPool, name, submit)
