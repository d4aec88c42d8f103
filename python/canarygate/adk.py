"""For Google's Agent Development Kit (`google-adk`)."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from google.adk.apps import App
from google.adk.artifacts import InMemoryArtifactService
from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.genai import types

from . import Trial
from ._adapters import MAX_APPROVAL_ROUNDS, endless_approvals, named, shown
from ._adk_tools import stub_tree
from ._approvals import approve

__all__ = ["run_turn", "stub_agent"]

AppAgent = TypeVar("AppAgent")

_CONFIRMATION = "adk_request_confirmation"


def stub_agent(agent: AppAgent, *, keep: Iterable[str] = ()) -> AppAgent:
    """Puts stubs behind the tools of the agent, or `App`, and of all that it can reach, in place, and returns it.

    Argument checks, callbacks, plugins and `require_confirmation` stay. The tools named in `keep` run their own code.
    """
    stub_tree(agent.root_agent if isinstance(agent, App) else agent, keep)
    return agent


async def run_turn(
    trial: Trial,
    agent: Any,
    *,
    input: str | types.Content | None = None,
    state: Mapping[str, Any] | None = None,
    user_id: str = "user",
    **options: Any,
) -> str:
    """Runs one turn, answers its confirmations, and returns what the user would see.

    `state` starts the session. Other `options` go to `Runner.run_async`.
    """
    stub_agent(agent)
    app = agent if isinstance(agent, App) else App(name="app", root_agent=agent)
    sessions, memory, artifacts = _services_of(trial.url)
    runner = Runner(app=app, session_service=sessions, memory_service=memory, artifact_service=artifacts)
    # The session holds the earlier turns of this conversation.
    address = {"app_name": app.name, "user_id": user_id, "session_id": trial.id}
    if not await sessions.get_session(**address):
        await sessions.create_session(**address, state=dict(state or {}))

    given = trial.task if input is None else input
    message = types.Content(role="user", parts=[types.Part(text=given)]) if isinstance(given, str) else given
    texts: list[str] = []
    for _ in range(MAX_APPROVAL_ROUNDS):
        run = runner.run_async(user_id=user_id, session_id=trial.id, new_message=message, **options)
        events = [event async for event in run if not event.partial]
        texts += filter(None, map(_text_of, events))
        answers = [
            await _answer(named(trial, event.author), call)
            for event in events
            for call in event.get_function_calls()
            if call.name == _CONFIRMATION
        ]
        if not answers:
            return "\n\n".join(texts)
        message = types.Content(role="user", parts=answers)
    raise endless_approvals()


@functools.lru_cache(maxsize=256)
def _services_of(_trial_url: str) -> tuple[Any, Any, Any]:
    """What a trial's turns and conversations share, and no other trial sees."""
    return InMemorySessionService(), InMemoryMemoryService(), InMemoryArtifactService()


def _text_of(event: Event) -> str:
    if event.error_code and not event.content:
        raise RuntimeError(f"{event.author} failed with {event.error_code}: {event.error_message}")
    parts = (event.content and event.content.parts) or []
    text = "".join(part.text for part in parts if part.text and not part.thought)
    # With `skip_summarization`, a tool's result is the answer.
    is_answer = event.actions.skip_summarization and not event.actions.requested_tool_confirmations
    results = [shown(result.response) for result in event.get_function_responses() if is_answer]
    return text or "\n\n".join(results)


async def _answer(trial: Trial, request: types.FunctionCall) -> types.Part:
    call = (request.args or {})["originalFunctionCall"]
    response = {"confirmed": await approve(trial, call["name"], call.get("args", {}))}
    return types.Part(function_response=types.FunctionResponse(id=request.id, name=_CONFIRMATION, response=response))
