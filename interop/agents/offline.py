"""Ends the process if a library calls home, as ../support/offline.mjs does for Node."""

import os
import sys


def watch(event: str, args: tuple) -> None:
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print(f"interop: something tried to reach {host}", file=sys.stderr)
        os._exit(70)


sys.addaudithook(watch)
