"""Times interleaved commands, and writes suites for an engine that does nothing."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

type Action = Callable[[], object]
REPORTS = ("json", "junit", "markdown", "github", "html")
CORES = len(os.sched_getaffinity(0))
# With exactly one argument, /bin/true would load a locale in case that is --help.
NULL_PROFILE = "{name: nothing, fields: {n: text}, call: [-n, '{n}'], outcome: [{exit: 0, verdict: PASS}]}"


def run_quietly(*argv: object, directory: Path | None = None) -> None:
    quiet = subprocess.DEVNULL
    subprocess.run(list(map(str, argv)), check=True, cwd=directory, stdout=quiet, stderr=quiet)


def write_null_suites(work_directory: Path, cells: int, runners: int, runner: str) -> Path:
    directory = Path(tempfile.mkdtemp(dir=work_directory))
    (directory / "nothing.yaml").write_text(NULL_PROFILE)
    entries = "".join(f"  - {{name: r{number}, {runner}}}\n" for number in range(runners))
    (directory / "lockstep.yaml").write_text(f"engine: nothing.yaml\nrunners:\n{entries}")
    for suite in range(cells // runners // 250):
        cases = "".join(f"  - name: case-{n}\n    n: {n}\n    expect: PASS\n" for n in range(250))
        (directory / str(suite)).mkdir()
        (directory / str(suite) / ".ptests.yaml").write_text(f"tests:\n{cases}")
    return directory


class Timer:
    def __init__(self, bin_directory: Path, work_directory: Path, rounds: int) -> None:
        self.bin_directory, self.work_directory, self.rounds = bin_directory, work_directory, rounds

    def make_run_action(self, *arguments: object) -> Action:
        return lambda: run_quietly(self.bin_directory / "lockstep", "run", *arguments)

    def time_interleaved(self, *actions: Action, rounds: int = 0) -> list[list[float]]:
        """Returns the seconds of each action in each round, after one warm-up round."""
        times: list[list[float]] = [[] for _ in actions]
        for _ in range((rounds or self.rounds) + 1):
            for action, seconds in zip(actions, times, strict=True):
                start = time.perf_counter()
                action()
                seconds.append(time.perf_counter() - start)
        return [seconds[1:] for seconds in times]
