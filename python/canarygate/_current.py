"""Which trial the running code belongs to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._trial import Trial

current: ContextVar[Trial | None] = ContextVar("canarygate_trial", default=None)


def current_trial() -> Trial:
    """The trial of the calling task or thread. Use it to stub a side effect beneath the app's own checks."""
    trial = current.get()
    if trial is None:
        raise RuntimeError("current_trial() was called outside a trial. Call it from code that agent(trial) starts.")
    return trial


@contextmanager
def within(trial: Trial | None) -> Iterator[None]:
    token = current.set(trial)
    try:
        yield
    finally:
        current.reset(token)
