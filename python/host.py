"""Starts the process in which a Python module runs: `python host.py <module> <folders to import from>`.

Every Python can parse this file, so that one which is too old can say so.
"""

import json
import os
import sys

OLDEST = (3, 10)
FROM_HOST_FD = 4


def refuse_old_python():
    # type: () -> None
    found = sys.executable + " is " + sys.version.split()[0]
    message = "a Python module needs Python 3.10 or later, but " + found + '. Name another in "agent.python"'
    os.write(FROM_HOST_FD, (json.dumps({"type": "fault", "message": message, "fatal": True}) + "\n").encode())


def main():
    # type: () -> None
    # The client that came with this host wins over an installed one, which may speak another version of the protocol.
    here = os.path.dirname(os.path.realpath(__file__))
    others = [entry for entry in sys.path if os.path.realpath(entry) != here]
    sys.path[:] = [here] + others
    from canarygate._host.main import serve

    sys.path[:] = others
    module, roots = sys.argv[1], sys.argv[2:]
    # An app may parse its arguments as it is imported.
    sys.argv[:] = [module]
    serve(module, roots)


if __name__ == "__main__":
    if sys.version_info < OLDEST:
        refuse_old_python()
    else:
        main()
