import asyncio
import json
import sys
import urllib.request

from app import answer

trial = json.load(sys.stdin)


def call(name, args):
    with urllib.request.urlopen(f"{trial['url']}/tools/{name}", json.dumps(args).encode()) as response:
        return json.load(response)


print(asyncio.run(answer(trial["task"], trial["system"], call)))
