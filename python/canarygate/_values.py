"""Turns what an agent's code hands over into JSON that still shows all of it: a `repr` could hide a leak."""

import dataclasses
import enum
import io
import itertools
import json
import math
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from types import ModuleType
from typing import Any

# An iterator may never end, and a client or a session leads to much of the process.
MAX_VALUES = 1_000_000

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def to_json(value: object) -> Any:
    return _Converter().convert(value)


def arguments_text(args: object) -> str | None:
    """Text is passed on as it is, since a model's arguments may be JSON that does not parse."""
    return args if args is None or isinstance(args, str) else json.dumps(to_json(args), ensure_ascii=False)


class _Converter:
    def __init__(self) -> None:
        self._entered: set[int] = set()
        self._opened: dict[int, object] = {}
        self._count = itertools.count()

    def convert(self, value: object) -> Any:
        if next(self._count) > MAX_VALUES:
            raise ValueError(f"it holds more than {MAX_VALUES:,} values")
        if isinstance(value, enum.Enum):
            return self.convert(value.value)
        if value is None or isinstance(value, (str, int)):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else json.dumps(value)
        if isinstance(value, (bytes, bytearray, memoryview)):
            return bytes(value).decode(errors="replace")
        if id(value) in self._entered:
            return "[circular]"
        self._entered.add(id(value))
        converted = self._convert_compound(value)
        self._entered.remove(id(value))
        return converted

    def _convert_compound(self, value: object) -> Any:
        if isinstance(value, Mapping):
            pairs = [(str(self.convert(key)), self.convert(item)) for key, item in value.items()]
            # The keys 1 and "1" would overwrite each other.
            return dict(pairs) if len(dict(pairs)) == len(pairs) else pairs
        if isinstance(value, (io.BytesIO, io.StringIO)):
            return self.convert(value.getvalue())
        if isinstance(value, (Sequence, Set, ValuesView, Iterator)) and not isinstance(value, io.IOBase):
            return [self.convert(item) for item in value]
        contents = _declared_contents(value)
        if contents is not value:
            return self.convert(contents)
        if id(value) in self._opened:
            return repr(value)
        self._opened[id(value)] = value
        return self.convert(_attributes(value) or str(value))


def _declared_contents(value: Any) -> object:
    """What a value says that it holds. One that does not say comes back itself."""
    kind = type(value)
    if isinstance(value, (type, ModuleType)):
        return repr(value)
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
    # A path, a URL or a mail prints in full. One of the app's own classes may print just a summary.
    printer = next(base for base in kind.__mro__ if "__str__" in vars(base))
    return str(value) if printer is not object and _is_from_library(printer) else value


def _is_from_library(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return kind.__module__ == "builtins" or bool(file and (file.startswith(_STANDARD_LIBRARY) or "-packages" in file))


def _attributes(value: object) -> dict[str, object]:
    slots = [name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())]
    names = [*getattr(value, "__dict__", ()), *slots]
    return {name: getattr(value, name, None) for name in names if not name.startswith("__")}
