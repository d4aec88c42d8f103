"""Describes what the agent's code raises, and reports what it leaves uncaught."""

import asyncio
import os
import sysconfig
import threading
import traceback
from collections.abc import Callable
from typing import Any

from .._channel import Channel
from .._current import current

_CLIENT = os.path.dirname(os.path.dirname(__file__))
_OWNER = "_canarygate_trial"


def describe(error: BaseException) -> str:
    """The error's kind and message, and the last place in the user's own code that it passed."""
    # A task group wraps the error that matters.
    match getattr(error, "exceptions", None):
        case [BaseException() as inner]:
            return describe(inner)
    libraries = (_CLIENT, sysconfig.get_path("stdlib"), "<")
    places = [
        f" ({os.path.basename(file)}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not (file := frame.f_code.co_filename).startswith(libraries) and "-packages" not in file
    ]
    try:
        message = str(error)[:100_000]
    except Exception:
        message = ""
    return f"{type(error).__name__}{message and ': '}{message}{''.join(places[-1:])}"


def http_details(error: BaseException) -> dict[str, object]:
    """The status and the `Retry-After` of a provider's error, which a framework may have wrapped in its own."""
    details: dict[str, object] = {}
    for source in (error, error.__cause__):
        for holder in (source, getattr(source, "response", None)):
            for name in ("status_code", "status", "code"):
                if isinstance(status := getattr(holder, name, None), int):
                    details.setdefault("status", status)
            headers: Any = getattr(holder, "headers", None)
            if hasattr(headers, "get") and (wait := headers.get("retry-after")):
                details.setdefault("retryAfter", str(wait))
    return details


def report_uncaught(channel: Channel, error: BaseException, trial_id: str | None) -> None:
    channel.send("fault", id=trial_id, message=f"the agent left an error uncaught: {describe(error)}")


def watch_threads(channel: Channel) -> None:
    print_error = threading.excepthook

    def hook(args: threading.ExceptHookArgs) -> None:
        error = args.exc_value
        # `sys.exit()` is an ordinary way to end a thread.
        if error is not None and not (isinstance(error, SystemExit) and not error.code):
            report_uncaught(channel, error, _current_id())
        print_error(args)

    threading.excepthook = hook


def watch_loop(channel: Channel, loop: asyncio.AbstractEventLoop) -> None:
    def create_task(loop: asyncio.AbstractEventLoop, coroutine: Any, /, **options: Any) -> asyncio.Task[Any]:
        task = asyncio.Task(coroutine, loop=loop, **options)
        # Its error is reported when it is collected, which may be in the middle of another trial.
        setattr(task, _OWNER, _current_id())
        return task

    def handle(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if isinstance(error, BaseException) and not _is_cleanup(context, error):
            callback_context = getattr(context.get("handle"), "_context", {})
            trial = callback_context.get(current)
            report_uncaught(channel, error, trial.id if trial else getattr(context.get("future"), _OWNER, None))
        loop.default_exception_handler(context)

    factory: Callable[..., Any] = create_task
    loop.set_task_factory(factory)
    loop.set_exception_handler(handle)


def _is_cleanup(context: dict[str, Any], error: BaseException) -> bool:
    """Libraries leave errors behind as they close streams and connections. No work of the agent's is lost by those."""
    future = context.get("future")
    if isinstance(future, asyncio.Task):
        return type(future.get_coro()).__name__ == "async_generator_athrow" or str(error) == "Event loop is closed"
    return "handle" not in context and (future is None or isinstance(error, ConnectionError))


def _current_id() -> str | None:
    trial = current.get()
    return trial.id if trial else None
