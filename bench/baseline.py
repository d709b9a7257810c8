"""Runs AMPEL as lexecutor does: a process for each release cell with Go's default settings, and the head
cells in one library process that caches nothing, as large_seconds at once as there are cores.

The calls come from a lockstep report, so the baseline parses no suite or policy, which favors it.
"""

import json
import os
import shlex
import subprocess
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass
class Call:
    argv: list[str]
    stdin: str
    verdict: str


def parse_call(cell: dict[str, Any]) -> Call:
    """Parses `(cd DIR && [printf %s TEXT |] NAME=VALUE... PROGRAM ARGUMENT... [</dev/null])`."""
    command = cell["command"]
    in_directory = command.startswith("(cd ")
    arguments = shlex.split((command[1:-1] if in_directory else command).removesuffix(" </dev/null"))[
        3 * in_directory :
    ]
    stdin = ""
    if arguments[0] == "printf":
        stdin, arguments = arguments[2], arguments[4:]
    while not arguments[0].startswith("/"):
        arguments.pop(0)
    return Call(arguments, stdin, cell["actual"])


class Baseline:
    def __init__(self, report: dict[str, Any], cores: int) -> None:
        cells = [cell for cell in report["cells"] if cell["status"] == "ok"]
        self.head = [parse_call(cell) for cell in cells if cell["runner"] == "head"]
        self.releases = [parse_call(cell) for cell in cells if cell["runner"] != "head"]
        self.cores = cores
        self.disagreements: list[Call] = []

    def run(self) -> None:
        """Raises if a result is not the one that lockstep got."""
        calls = iter(self.releases)
        slots = [threading.Thread(target=self.run_releases, args=(calls,)) for _ in range(self.cores - 1)]
        for slot in slots:
            slot.start()
        self.run_head()
        self.run_releases(calls)
        for slot in slots:
            slot.join()
        if self.disagreements:
            raise RuntimeError(f"the baseline disagrees with lockstep on {self.disagreements[0]}")

    def run_releases(self, calls: Iterator[Call]) -> None:
        for call in calls:
            status = subprocess.run(
                call.argv, input=call.stdin.encode(), capture_output=True, check=False
            ).returncode
            if (status == 0) != (call.verdict in ("PASS", "SOFTFAIL")):
                self.disagreements.append(call)

    def run_head(self) -> None:
        if not self.head:
            return
        requests = "\n".join(call.stdin for call in self.head).encode()
        environment = {**os.environ, "LOCKSTEP_KEEP_NOTHING": "1"}
        worker = subprocess.run(
            self.head[0].argv, input=requests, capture_output=True, env=environment, check=False
        )
        for call, line in zip(self.head, worker.stdout.splitlines()[1:], strict=True):
            result = json.loads(line).get("value", {"policy_set": {}, "status": "ERROR"})
            if (result if "policy_set" in result else result["results"][0])["status"] != call.verdict:
                self.disagreements.append(call)
