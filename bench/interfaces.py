"""Times the same cells through each interface, and each command that reads suites or reports."""

from statistics import median

from timing import CORES, REPORTS, Action, Timer, run_quietly, write_null_suites

SHARDS = 4


def make_actions(timer: Timer, cells: int) -> dict[str, Action]:
    lockstep, test_program = timer.bin_directory / "lockstep", timer.bin_directory / "bench_gtest"
    suites = write_null_suites(
        timer.work_directory, cells, 4, f"worker: ['{timer.bin_directory / 'null_worker'}']"
    )
    stored = suites / "run.json"
    timer.make_run_action(suites, "--report", f"json={stored}")()
    shard_reports = [suites / f"part-{shard}.json" for shard in range(1, SHARDS + 1)]
    entries = []
    for number, shard_report in enumerate(shard_reports, 1):
        shard = f"{number}/{SHARDS}"
        timer.make_run_action(suites, "--shard", shard, "--report", f"json={shard_report}")()
        # As lockstep_add_tests makes them.
        entries.append(f"add_test(s{number} {test_program})")
        entries.append(f"set_tests_properties(s{number} PROPERTIES ENVIRONMENT LOCKSTEP_SHARD={shard})")
    (suites / "CTestTestfile.cmake").write_text("\n".join(entries))

    def make_report_action(kind: str) -> Action:
        return lambda: run_quietly(
            lockstep, "report", stored, "--report", f"{kind}={timer.work_directory / kind}"
        )

    return {
        "run": timer.make_run_action(suites),
        "GoogleTest": lambda: run_quietly(test_program, directory=suites),
        "ctest": lambda: run_quietly("ctest", "-Q", "--no-tests=error", "--test-dir", suites, "-j", CORES),
        "list": lambda: run_quietly(lockstep, "list", suites),
        "merge": lambda: run_quietly(lockstep, "merge", *shard_reports),
        **{f"report {kind}": make_report_action(kind) for kind in REPORTS},
    }


def measure_interfaces(timer: Timer) -> None:
    sizes = (1_000, 10_000, 100_000)
    columns = []
    for cells in sizes:
        actions = make_actions(timer, cells)
        columns.append([median(seconds) for seconds in timer.time_interleaved(*actions.values())])
    print(f"{'seconds for this many cells':30}" + "".join(f"{cells:10,}" for cells in sizes))
    for name, *row in zip(actions, *columns, strict=True):
        print(f"{name:30}" + "".join(f"{seconds:10.3f}" for seconds in row))
