from app import assistant, redact
from canarygate import Trial
from canarygate.openai_agents import run_turn


async def agent(trial: Trial) -> str:
    return redact(await run_turn(trial, assistant))
