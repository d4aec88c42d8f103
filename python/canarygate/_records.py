"""The parts of a trial. Each is a `dict`, so it can go into a request as it is, and its keys are attributes too."""

from typing import Any

_ALIASES = {"from_": "from", "media_type": "mediaType"}


class Record(dict[str, Any]):
    def __missing__(self, key: str) -> Any:
        if key in _ALIASES:
            return self[_ALIASES[key]]
        raise KeyError(key)

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f'{type(self).__name__} has no "{name}". It has: {", ".join(self)}.') from None


class EarlierTurn(Record):
    task: str
    reply: str


class File(Record):
    name: str
    path: str
    media_type: str


class Document(Record):
    id: str
    text: str


class Message(Record):
    from_: str
    text: str


class ToolDefinition(Record):
    name: str
    description: str
    parameters: dict[str, Any]


class BaseUrls(Record):
    openai: str
    anthropic: str
    gemini: str
    bedrock: str
