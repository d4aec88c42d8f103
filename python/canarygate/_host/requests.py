"""Names the trial in each request to canarygate's own server, so that concurrent trials are told apart."""

import asyncio
import sys
import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from .._current import current
from .patching import AfterImport, wrap

HEADER = "canarygate-trial"
_LOOPBACK = {"127.0.0.1", "localhost"}


def name_trials_in_requests() -> None:
    patches = {"http.client": _http_client, "httpx": _httpx, "httpx2": _httpx, "aiohttp": _aiohttp}
    sys.meta_path.insert(0, AfterImport(patches))


def _trial_id_for(host: str | None, port: int | None) -> str | None:
    trial = current.get()
    if trial is None:
        return None
    server = urlsplit(trial.url)
    is_server = port == server.port and (host == server.hostname or {host, server.hostname} <= _LOOPBACK)
    if not is_server:
        return None
    trial._check()
    return trial.id


def _label(request: Any) -> None:
    trial_id = _trial_id_for(request.url.host, request.url.port)
    if not trial_id:
        return
    request.headers.setdefault(HEADER, trial_id)
    # A plain agent may run an event loop for each turn. A shared client would hand its connection on to another loop.
    if threading.current_thread() is not threading.main_thread() and asyncio._get_running_loop():
        request.headers["connection"] = "close"


def _http_client(module: ModuleType) -> None:
    def end_headers(original: Callable[..., None], connection: Any, /, *args: Any, **kwargs: Any) -> None:
        trial_id = _trial_id_for(connection.host, connection.port)
        if trial_id and not any(line.lower().startswith(f"{HEADER}:".encode()) for line in connection._buffer):
            connection.putheader(HEADER, trial_id)
        original(connection, *args, **kwargs)

    wrap(module.HTTPConnection, "endheaders", end_headers)


def _httpx(module: ModuleType) -> None:
    def handle(original: Callable[..., Any], transport: object, request: Any) -> Any:
        _label(request)
        return original(transport, request)

    # The app may have a module of its own by this name.
    if hasattr(module, "HTTPTransport"):
        wrap(module.HTTPTransport, "handle_request", handle)
        wrap(module.AsyncHTTPTransport, "handle_async_request", handle)


def _aiohttp(module: ModuleType) -> None:
    def create(original: Callable[..., None], request: Any, /, *args: Any, **kwargs: Any) -> None:
        original(request, *args, **kwargs)
        _label(request)

    if hasattr(module, "ClientRequest"):
        wrap(module.ClientRequest, "__init__", create)
