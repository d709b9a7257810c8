"""Serves Python's regular expressions to lockstep, over the protocol of docs/reference/worker-protocol.md."""

import json
import platform
import re
import sys


def find_matches(pattern: str, text: str) -> dict[str, object]:
    try:
        return {"value": re.findall(pattern, text)}
    except re.error as error:
        return {"error": str(error), "phase": "compile"}


def send_message(message: dict[str, object]) -> None:
    print(json.dumps(message), flush=True)


send_message({"protocol": 1, "version": platform.python_version(), "capabilities": []})
for line in sys.stdin:
    request = json.loads(line)
    send_message({"id": request["id"], **find_matches(**request["input"])})
