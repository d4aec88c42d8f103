"""Notices a worker that has the items of several trials in hand, so that a call of its could be for any of them."""

import contextlib
import copy
import sys
from collections import deque
from dataclasses import dataclass
from types import FrameType
from weakref import WeakKeyDictionary

from .._trial import Trial

_MAX_ITEMS = 256
_MAX_FRAMES = 12
# An item may go round a ring of queues for ever.
_MAX_QUEUES = 8
_MESSAGE = (
    "a worker took the items of several trials from a queue before it acted, so its calls could be for any of them. "
    "Set concurrency: 1, or put the trial in the item and use trial.call. "
    "A worker that takes one item at a time can show that with task_done()"
)


@dataclass(eq=False)
class _Taken:
    item: object
    trial: Trial
    # The worker has since waited, or handed work on. It has done with the item, unless it has put it by.
    is_past: bool = False


_in_hand: WeakKeyDictionary[object, deque[_Taken]] = WeakKeyDictionary()


def move_on(worker: object) -> None:
    for taken in list(_in_hand.get(worker, ())):
        taken.is_past = True


def take(worker: object, item: object, trial: Trial) -> Trial:
    """The trial for the worker to go on in. Only its use is a fault, since a worker may batch logs and call no stub."""
    in_hand = _in_hand.setdefault(worker, deque(maxlen=_MAX_ITEMS))
    in_hand.append(_Taken(item, trial))
    so_far = list(in_hand)
    others = [(taken, taken.is_past) for taken in so_far if taken.trial.url != trial.url]
    frames = _callers() if others else []

    def check() -> None:
        put_by = {id(one) for frame in frames for one in _collected_in(frame)}
        rivals = {taken.trial.id for taken, is_past in others if not is_past or id(taken.item) in put_by}
        for trial_id in [*rivals, trial.id] if rivals else []:
            trial._channel.send("fault", id=trial_id, message=_MESSAGE)
        for held in (others, frames):
            held.clear()
        while so_far:
            with contextlib.suppress(ValueError):
                in_hand.remove(so_far.pop())

    checked = copy.copy(trial)
    checked._checks = (*trial._checks[-_MAX_QUEUES:], check)
    return checked


def _callers() -> list[FrameType]:
    frames = [sys._getframe(2)]
    while len(frames) < _MAX_FRAMES and (caller := frames[-1].f_back):
        frames.append(caller)
    return frames


def _collected_in(frame: FrameType) -> list[object]:
    """What the lists among the function's variables hold, and those among its object's."""
    variables = dict(frame.f_locals)
    values = [*variables.values(), *getattr(variables.get("self"), "__dict__", {}).values()]
    return [item for value in values if type(value) in (list, deque) for item in list(value)]
