"""Turns what an agent's code hands over into JSON that still shows all of it: a `repr` could hide a leak."""

import dataclasses
import enum
import io
import json
import math
import sys
from collections import deque
from collections.abc import Mapping, MappingView, Set
from types import GeneratorType, ModuleType
from typing import Any


def to_json(value: object) -> Any:
    return _convert(value, set())


def arguments_text(args: object) -> str | None:
    """Text is passed on as it is, since a model's arguments may be JSON that does not parse."""
    return args if args is None or isinstance(args, str) else json.dumps(to_json(args), ensure_ascii=False)


def _convert(value: object, entered: set[int]) -> Any:
    if isinstance(value, enum.Enum):
        return _convert(value.value, entered)
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value).decode(errors="replace")
    if id(value) in entered:
        return "[circular]"
    entered.add(id(value))
    try:
        if isinstance(value, Mapping):
            pairs = [(str(_convert(key, entered)), _convert(item, entered)) for key, item in value.items()]
            # The keys 1 and "1" would overwrite each other.
            return dict(pairs) if len(dict(pairs)) == len(pairs) else pairs
        if isinstance(value, (list, tuple, Set, deque, MappingView, GeneratorType, map, filter)):
            return [_convert(item, entered) for item in value]  # type: ignore[union-attr]
        return _convert(_contents(value), entered)
    finally:
        entered.remove(id(value))


def _contents(value: Any) -> object:
    kind = type(value)
    if isinstance(value, (type, ModuleType)):
        return repr(value)
    if isinstance(value, (io.BytesIO, io.StringIO)):
        return value.getvalue()
    if hasattr(kind, "get_secret_value"):
        return value.get_secret_value()
    if hasattr(kind, "model_dump"):
        return value.model_dump(by_alias=True)
    if dataclasses.is_dataclass(kind):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
    if hasattr(kind, "isoformat"):
        return value.isoformat()
    # NumPy shortens a long array when it prints it.
    if hasattr(kind, "tolist"):
        return value.tolist()
    if kind.__str__ is not object.__str__:
        return str(value)
    names = [*getattr(value, "__dict__", ()), *getattr(kind, "__slots__", ())]
    return {name: _shallow(getattr(value, name, None)) for name in names if not name.startswith("__")} or repr(value)


def _shallow(value: object) -> object:
    """A client or a session leads to much of the process, so a library's object in an attribute is not opened."""
    module = sys.modules.get(type(value).__module__)
    is_library = "-packages" in (getattr(module, "__file__", None) or "")
    is_opaque = type(value).__str__ is object.__str__ and not isinstance(value, (Mapping, list, tuple))
    return repr(value) if is_library and is_opaque and not dataclasses.is_dataclass(value) else value
