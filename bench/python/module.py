from app import answer


async def agent(trial):
    return await answer(trial.task, trial.system, trial.call)
