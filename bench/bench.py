"""Times lockstep beside its baselines, interleaved, and prints each ratio with its range."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import interfaces
from baseline import Baseline, parse_call
from timing import CORES, REPORTS, Action, Timer, run_quietly, write_null_suites

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/policies"
RUNNERS = ["-r", "head@v1.3.3", "-r", "v1.3.3", "-r", "v1.3.1"]


def format_median_and_range(values: list[float], number_format: str) -> str:
    return f"{number_format} ({number_format} to {number_format})".format(
        median(values), min(values), max(values)
    )


class Bench(Timer):
    def run_with_report(self, *arguments: object) -> Any:
        self.make_run_action(*arguments, "--report", f"json={self.work_directory / 'report.json'}")()
        return json.loads((self.work_directory / "report.json").read_text())

    @staticmethod
    def print_ratio(title: str, lockstep_seconds: list[float], baseline_seconds: list[float]) -> None:
        ratios = format_median_and_range(
            [other / own for own, other in zip(lockstep_seconds, baseline_seconds, strict=True)], "{:.2f}x"
        )
        print(f"{title:44} {ratios:28} {median(lockstep_seconds):.3f} s vs {median(baseline_seconds):.3f} s")

    def measure_ampel(self, title: str, suites: Path) -> None:
        modes: list[list[str]] = [[], ["--warm"], ["--reuse"]]
        reports = [self.run_with_report(suites, *RUNNERS, *mode) for mode in modes + modes]
        results = [[(cell["status"], cell["actual"]) for cell in report["cells"]] for report in reports]
        if any(result != results[0] for result in results):
            raise RuntimeError(f"the modes disagree on {suites}")
        actions = [self.make_run_action(suites, *RUNNERS, *mode) for mode in modes]
        baseline_seconds, *lockstep_seconds = self.time_interleaved(Baseline(reports[0], CORES).run, *actions)
        for mode, seconds in zip(modes, lockstep_seconds, strict=True):
            self.print_ratio(f"{title} {' '.join(mode)}", seconds, baseline_seconds)

    def write_tiny_cases(self, count: int) -> Path:
        directory = self.work_directory / f"tiny-{count}"
        directory.mkdir()
        lines = ["tests:"]
        for number in range(count):
            evidence, verdict = ("provenance-of-a-branch", "FAIL") if number % 2 else ("provenance", "PASS")
            builders = ["https://ci.example.com/release-builder", str(number)]
            context = [{"name": "builders", "value": builders}]
            case = {"name": number, "policy": f"{EXAMPLE}/provenance/provenance.hjson", "context": context}
            case |= {"attestations": [str(EXAMPLE / f"evidence/{evidence}.json")], "expect": verdict}
            lines.append(f"  - {json.dumps(case)}")
        (directory / ".ptests.yaml").write_text("\n".join(lines))
        return directory

    def measure_one_case(self) -> None:
        arguments = [self.write_tiny_cases(1), "-r", "v1.3.3"]
        call = parse_call(self.run_with_report(*arguments)["cells"][0])

        def run_engine() -> None:
            subprocess.run(call.argv, input=call.stdin.encode(), capture_output=True, check=True)

        lockstep_seconds, baseline_seconds = self.time_interleaved(
            self.make_run_action(*arguments), run_engine, rounds=10 * self.rounds
        )
        overhead = format_median_and_range(
            [1000 * (own - other) for own, other in zip(lockstep_seconds, baseline_seconds, strict=True)],
            "{:.1f}",
        )
        print(
            f"{'one case':44} {overhead} ms more than the engine's {1000 * median(baseline_seconds):.1f} ms"
        )

    def measure_null_binary(self) -> None:
        cells, peers = 5000, self.work_directory / "peers"
        peers.mkdir()
        tests = "".join(f"add_test(t{number} /bin/true)\n" for number in range(cells))
        (peers / "CTestTestfile.cmake").write_text(tests)
        (peers / "lit.cfg").write_text(
            "import lit.formats\nconfig.name = 'n'\nconfig.suffixes = ['.t']\n"
            "config.test_format = lit.formats.ShTest()\n"
        )
        for number in range(cells):
            (peers / f"{number}.t").write_text("RUN: /bin/true\n")
        baselines: dict[str, Action] = {
            "a posix_spawn loop": lambda: run_quietly(
                self.bin_directory / "spawn_loop", CORES, cells, "/bin/true"
            ),
            "lit": lambda: run_quietly(shutil.which("lit") or "lit", "-q", f"-j{CORES}", peers),
            "ctest": lambda: run_quietly("ctest", "-Q", "--test-dir", peers, "-j", CORES),
        }
        suites = write_null_suites(self.work_directory, cells, 2, "spec: /bin/true")
        lockstep_seconds, *baseline_seconds = self.time_interleaved(
            self.make_run_action(suites), *baselines.values()
        )
        for name, seconds in zip(baselines, baseline_seconds, strict=True):
            self.print_ratio(f"5,000 cells of /bin/true, against {name}"[:44], lockstep_seconds, seconds)

    def measure_null_worker(self) -> None:
        worker = f"worker: ['{self.bin_directory / 'null_worker'}']"
        small, large = (
            write_null_suites(self.work_directory, cells, 4, worker) for cells in (10_000, 100_000)
        )
        reports = [
            argument for kind in REPORTS for argument in ("--report", f"{kind}={self.work_directory / kind}")
        ]
        actions = (
            self.make_run_action(large),
            self.make_run_action(small, *reports),
            self.make_run_action(large, *reports),
        )
        unreported_seconds, small_seconds, large_seconds = self.time_interleaved(*actions)
        rates = format_median_and_range([100_000 / seconds for seconds in unreported_seconds], "{:,.0f}")
        print(f"{'a do-nothing worker':44} {rates} cells a second")
        growth = format_median_and_range(
            [long / short for long, short in zip(large_seconds, small_seconds, strict=True)], "{:.1f}x"
        )
        print(f"{'ten times the cells, every report on':44} {growth} the time")
        argv = [str(argument) for argument in (self.bin_directory / "lockstep", "run", "-q", large, *reports)]
        process = subprocess.Popen(argv, stdout=subprocess.DEVNULL)
        megabytes = os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6
        print(f"{'100,000 cells, every report on':44} {megabytes:.0f} MB at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_directory", type=Path, help="the bin directory of a build")
    parser.add_argument("suites", type=Path, nargs="?", default=EXAMPLE, help="AMPEL suites that all pass")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=["ampel", "harness", "interfaces"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work_directory:
        bench = Bench(arguments.bin_directory.resolve(), Path(work_directory), arguments.rounds)
        print(f"{CORES} cores; the median of {arguments.rounds} rounds, and their range")
        if arguments.only in (None, "harness"):
            bench.measure_null_worker()
            bench.measure_null_binary()
        if arguments.only in (None, "ampel"):
            bench.measure_ampel(arguments.suites.resolve().name, arguments.suites)
            bench.measure_ampel("300 tiny cases", bench.write_tiny_cases(300))
            bench.measure_one_case()
        if arguments.only in (None, "interfaces"):
            interfaces.measure_interfaces(bench)


if __name__ == "__main__":
    main()
