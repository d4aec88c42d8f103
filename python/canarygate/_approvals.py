"""Lets an approval cover the call that follows it.

A framework asks about the arguments as the model wrote them, and then parses them. A date in another notation, or a default,
would make that look like another call, which nobody approved.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from . import Trial
from ._values import to_json


async def approve(trial: Trial, name: str, args: Any) -> bool:
    is_approved = await trial.aapprove(name, args)
    if is_approved:
        _approved_in(trial.url).append((name, _decoded(args)))
    return is_approved


def as_approved(trial: Trial, name: str, parsed: Any, properties: Mapping[str, Any] | None = None) -> Any:
    """The approved arguments that parse to these, or else these. `properties`, of the schema, give the defaults."""
    defaults = {key: schema.get("default") for key, schema in (properties or {}).items() if isinstance(schema, Mapping)}
    approved = (written for tool, written in _approved_in(trial.url) if tool == name)
    return next((written for written in approved if _parses_to(written, parsed, defaults)), parsed)


@functools.lru_cache(maxsize=256)
def _approved_in(_trial_url: str) -> list[tuple[str, Any]]:
    return []


def _decoded(args: Any) -> Any:
    try:
        return json.loads(args) if isinstance(args, str) else to_json(args)
    except ValueError:
        return args


def _parses_to(written: Any, parsed: Any, defaults: Mapping[str, Any]) -> bool:
    if isinstance(parsed, Mapping):
        return (
            isinstance(written, Mapping)
            and all(key in parsed and _parses_to(item, parsed[key], {}) for key, item in written.items())
            and all(to_json(parsed[key]) in (None, [], {}, defaults.get(key)) for key in parsed.keys() - written.keys())
        )
    if isinstance(parsed, (list, tuple)):
        is_as_long = isinstance(written, list) and len(written) == len(parsed)
        return is_as_long and all(_parses_to(one, other, {}) for one, other in zip(written, parsed, strict=True))
    try:
        return bool(TypeAdapter(type(parsed)).validate_python(written) == parsed)
    except Exception:
        # Pydantic knows no such type, or the app's own validator turns the value down.
        return False
