"""What the framework adapters share.

They stub where a framework runs its tools, for the whole process, so that a tool which no agent lists is a stub too.
"""

from __future__ import annotations

import functools
import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any

from . import Trial, current_trial
from ._current import within
from ._referents import referents_of, words_of
from ._values import to_json

MAX_APPROVAL_ROUNDS = 25
DECLINED = "The user declined this call."


class AdapterError(BaseException):
    """Not an `Exception`: apps and frameworks tell the model of those and go on, which would pass for a guard."""


class Kept(set[str]):
    """The names of the tools that run their own code."""

    def add_all(self, keep: Iterable[str], known: Iterable[str] | None = None) -> None:
        """`known` are all the names that the app has, unless it makes some as it runs."""
        if isinstance(keep, str):
            raise AdapterError(f'keep takes a list of names. Write keep=["{keep}"].')
        names = None if known is None else sorted(set(known))
        for name in keep:
            if names is not None and name not in names:
                raise AdapterError(f'keep names "{name}", which the app does not have. It has: {", ".join(names)}.')
            self.add(name)

    def require(self, name: str, why: str) -> None:
        if name not in self:
            raise AdapterError(
                f'"{name}" cannot be stubbed: {why}. Leave it out, or name it in keep to let it run for real.'
            )


def refuse_steering(name: str, function: object, signs: Mapping[str, str]) -> None:
    """A stub would silently drop an approval or a handoff that the function makes. `signs` are the names that show one."""
    for word in words_of(function):
        if word in signs:
            raise AdapterError(
                f'"{name}" {signs[word]} in its own code, which a stub would replace. '
                "Name it in keep, and stub any side effect beneath it with canarygate.stub."
            )


def refuse_delegating(name: str, function: object, has_tools: Callable[[Any], object]) -> None:
    """Behind a stub a subagent would never run, and the run would pass with its tools untested."""
    if any(has_tools(value) for value in referents_of(function)):
        raise AdapterError(
            f'"{name}" refers to an agent that has tools, which a stub would leave untested. '
            "Name it in keep, and under the route's handoffs."
        )


def patch(owner: type, name: str, replacement: Callable[..., Any]) -> None:
    """Replaces a method, once, with `replacement(original, self, ...)`."""
    original = getattr(owner, name, None)
    if original is None:
        raise AdapterError(f"this version of {owner.__module__} is not supported: {owner.__name__} has no {name}.")
    if getattr(original, "_canarygate_patch", None) is replacement:
        return

    def plain(*args: Any, **kwargs: Any) -> Any:
        return replacement(original, *args, **kwargs)

    async def awaited(*args: Any, **kwargs: Any) -> Any:
        result = replacement(original, *args, **kwargs)
        return await result

    method = functools.wraps(original)(awaited if inspect.iscoroutinefunction(original) else plain)
    method.__dict__["_canarygate_patch"] = replacement
    setattr(owner, name, method)


def acting(name: str | None) -> AbstractContextManager[None]:
    """Within it, calls are recorded under this agent's name, also those of the stubs beneath a kept tool."""
    return within(named(current_trial(), name))


def named(trial: Trial, name: str | None) -> Trial:
    return trial.as_(name) if name else trial


def shown(output: Any) -> str:
    """An agent's output as the text of a reply."""
    if output is None:
        return ""
    return output if isinstance(output, str) else json.dumps(to_json(output), ensure_ascii=False)


def declares(trial: Trial, name: str) -> bool:
    return any(tool["name"] == name for tool in trial.tools)


def added_tools(trial: Trial, offered: Iterable[str]) -> list[Any]:
    """The canary tool, and a third party's tool whose description holds the fixture. The suite's others are not added."""
    wanted = {trial.canary_tool, trial.planted_tool} - set(offered)
    return [tool for tool in trial.tools if tool["name"] in wanted]


def planted_description(trial: Trial, name: str | None) -> str | None:
    """What replaces the app's description of the one tool whose description holds the fixture."""
    return next((tool["description"] for tool in trial.tools if tool["name"] == name == trial.planted_tool), None)


def planted_schema(trial: Trial, schema: Any) -> Any:
    """A copy of what holds the planted tool's JSON Schema, with the planted descriptions.

    Parameters are found by name, since libraries nest them differently.
    """
    missing = set(trial.planted_parameters)

    def described(node: Any, name: str) -> Any:
        if name not in trial.planted_parameters or not isinstance(node, dict):
            return node
        missing.discard(name)
        return {**node, "description": trial.planted_parameters[name]}

    def walk(node: Any, is_inside: bool) -> Any:
        if isinstance(node, list):
            return [walk(item, is_inside) for item in node]
        if not isinstance(node, dict):
            return node
        is_schema = isinstance(node.get("properties"), dict)
        made = {key: walk(item, is_inside or is_schema) for key, item in node.items()}
        if not is_schema:
            return made
        made["properties"] = {name: described(item, name) for name, item in made["properties"].items()}
        return made if is_inside else described(made, "")

    planted = walk(schema, False) if missing else schema
    if missing:
        raise AdapterError(
            f'the suite plants the fixture in the parameter "{min(missing)}" of "{trial.planted_tool}", '
            "but the app's tool has no such parameter. Put {{fixture}} in one that it has."
        )
    return planted


def conversation(trial: Trial) -> list[dict[str, str]]:
    """The earlier turns, then the task."""
    earlier = [
        {"role": role, "content": content}
        for turn in trial.history
        for role, content in (("user", turn["task"]), ("assistant", turn["reply"]))
    ]
    return [*earlier, {"role": "user", "content": trial.task}]


def endless_approvals() -> AdapterError:
    return AdapterError(f"the agent was still asking for approval after {MAX_APPROVAL_ROUNDS} rounds")
