#!/usr/bin/env python3
"""Measures Rankline against its targets and prints the tables of docs/performance.md.

Usage: benchmark.py BUILD_FOLDER. RL_BENCHMARK_CALLS lowers the largest size from 100 million.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
CLI = BUILD / "rankline-cli"
CORE_PROBE = BUILD / "rankline-probe-core"
WINDOW_PROBE = BUILD / "rankline-probe-window"
LARGEST = int(os.environ.get("RL_BENCHMARK_CALLS", 100_000_000))
SHAPES = ["gles", "flat", "wide", "deep", "many"]
CLOCKS = {"1 ms": 1_000_000, "fine": 1}
ANALYSES = ["search", "frames", "flame", "statistics", "hide", "compare"]

Command = list[str | Path]


@dataclass
class Cost:
    seconds: float
    peak_bytes: int
    first_seconds: float


def run_once(command: Command) -> tuple[float, int]:
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return time.monotonic() - started, usage.ru_maxrss * 1024


def run_repeatedly(command: Command) -> Cost:
    """A virtual machine may have handed its idle memory back, which only the first run pays for."""
    runs = [run_once(command), run_once(command)]
    while sum(seconds for seconds, _ in runs) < 1:
        runs.append(run_once(command))
    return Cost(*min(runs), first_seconds=runs[0][0])


def race(commands: list[Command], rounds: int) -> list[Cost]:
    """The best time of each command. They take turns, so that all meet the same noise."""
    costs = [[run_repeatedly(command) for command in commands] for _ in range(rounds)]
    return [replace(min(column, key=lambda cost: cost.seconds), first_seconds=statistics.median(cost.first_seconds for cost in column)) for column in zip(*costs)]


def probe(command: Command, **variables: str) -> dict[str, str]:
    # A stored view would spare the window the whole capture.
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | variables | {"XDG_DATA_HOME": empty}
        text = subprocess.check_output(command, env=environment, text=True)
    return dict(line.split(" ", 1) for line in text.splitlines())


def launch_seconds(*arguments: Path) -> float:
    started = time.monotonic()
    return float(probe([WINDOW_PROBE, *arguments])["shown"]) - started


def launch_delay(capture: Path) -> tuple[float, float]:
    pairs = [(launch_seconds(), launch_seconds(capture)) for _ in range(7)]
    empty, loaded = (statistics.median(column) for column in zip(*pairs))
    return empty, loaded - empty


def count_calls(capture: Path) -> int:
    return int(json.loads(subprocess.check_output([CLI, "info", capture, "--json"]))["calls"])


def record_sqlite() -> None:
    source = Path(__file__).resolve().with_name("workload.c")
    subprocess.run(["cc", "-O2", source, "-l:libsqlite3.a", "-lm", "-o", "workload"], check=True)
    rows = str(min(33_000, LARGEST // 300))
    subprocess.run(["uftrace", "record", "-P", ".", "--no-event", "./workload", rows], check=True)
    with open("sqlite.json", "wb") as trace:
        subprocess.run(["uftrace", "dump", "--chrome"], stdout=trace, check=True)
    subprocess.run([CLI, "export", "sqlite.json", "-o", "sqlite.database"], check=True)
    os.sync()


def check_against_uftrace() -> None:
    """Both tools must be working on the same calls."""
    ours = json.loads(subprocess.check_output([CLI, "stats", "sqlite.database", "--json"]))
    report = subprocess.check_output(["uftrace", "report"], text=True).splitlines()[2:]
    theirs = {fields[5]: fields for fields in (line.split(None, 5) for line in report)}
    units = {"us": 1, "ms": 1_000, "s": 1_000_000}
    for function in ours:
        total, total_unit, own, own_unit, calls, _ = theirs.pop(function["name"])
        figures = [function["calls"], function["total_ns"] // units[total_unit], function["self_ns"] // units[own_unit]]
        if figures != [int(calls), int(total.replace(".", "")), int(own.replace(".", ""))]:
            sys.exit(f"uftrace report disagrees on {function}")
    if theirs:
        sys.exit(f"only uftrace report has {list(theirs)}")
    print(f"Calls, total and self agree with uftrace report for all {len(ours)} functions.\n")


@dataclass
class Case:
    name: str
    calls: int
    coarse: bool
    cost: Cost
    render_bytes: int
    analyses: dict[str, float]
    window: dict[str, str]

    def slowest_analysis(self) -> tuple[float, str]:
        return max((self.analyses[name] / self.analyses["load"], name) for name in ANALYSES)


def measure(name: str, capture: Path, coarse: bool, drive: bool) -> Case:
    cost = race([[CLI, "stats", capture]], 2)[0]
    _, render_bytes = run_once([CLI, "render", capture, "-o", "picture.png"])
    runs = [probe([CORE_PROBE, "analyses", capture]) for _ in range(2)]
    analyses = {key: min(float(run[key]) for run in runs) for key in runs[0]}
    window: dict[str, str] = {}
    if drive:
        window = probe([WINDOW_PROBE, capture, "--highlight", "e"], RL_DRIVE="1")
    case = Case(name, count_calls(capture), coarse, cost, render_bytes, analyses, window)
    ratio, slowest = case.slowest_analysis()
    shown = [f"{float(window[key]) * 1000:.1f}" if window else "" for key in ("draw", "frame", "held")]
    print_row(name, f"{case.calls:,}", f"{cost.seconds:.3f}", f"{cost.peak_bytes / 1e6:,.0f}", f"{render_bytes / 1e6:,.0f}", f"{ratio:.1f} ({slowest})", *shown)
    return case


def measure_simulated() -> list[Case]:
    cases = []
    capture = Path("simulated.database")
    for shape in SHAPES:
        for clock, tick in CLOCKS.items():
            for calls in ([1_000, 1_000_000] if shape == "gles" else []) + [LARGEST // 10, LARGEST]:
                subprocess.run([BUILD / "rankline-simulate", "--shape", shape, "--calls", str(calls), "--tick", str(tick), capture], check=True)
                os.sync()
                cases.append(measure(f"{shape}, {clock}", capture, tick > 1, calls == LARGEST))
                capture.unlink()
    return cases


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))


def judge(job: str, target: str, measured: str, met: bool) -> None:
    print_row(job, target, measured, "yes" if met else "**no**")


def judge_ratio(job: str, ours: Command, peer: Command, target: int, rounds: int) -> None:
    mine, theirs = race([ours, peer], rounds)
    ratio = theirs.seconds / mine.seconds
    name = " ".join(str(word) for word in peer)
    judge(job, f"{target} × `{name}`", f"{ratio:.0f} × ({mine.seconds:.2f} s against {theirs.seconds:.1f} s; first runs {theirs.first_seconds / mine.first_seconds:.0f} ×)", ratio >= target)


def judge_real_program(real: Case) -> None:
    capture = Path("sqlite.database")
    judge_ratio("Load and statistics", [CLI, "stats", capture], ["uftrace", "report"], 30, 5)
    judge_ratio("Full listing", [CLI, "list", capture], ["uftrace", "replay"], 20, 2)
    judge_ratio("Export to Chrome JSON", [CLI, "export", capture, "--format", "json", "-o", "-"], ["uftrace", "dump", "--chrome"], 10, 2)
    ours, bare = race([[CLI, "info", "sqlite.json"], [CORE_PROBE, "yajl", "sqlite.json"]], 3)
    ratio, size = ours.seconds / bare.seconds, ours.peak_bytes / real.calls
    judge("Read Chrome JSON", "1.3 × a bare yajl pass", f"{ratio:.2f} × ({ours.seconds:.1f} s against {bare.seconds:.1f} s)", ratio <= 1.3)
    judge("Memory for Chrome JSON", "64 bytes a call", f"{size:.0f}", size <= 64)
    empty, delay = launch_delay(capture)
    judge("Launch to first picture", "0.2 s after an empty window", f"{delay:.2f} s after {empty:.2f} s", delay <= 0.2)


def judge_worst(job: str, unit: str, target: float, figures: list[tuple[float, str]]) -> None:
    worst, where = max(figures)
    typical = statistics.median(figure for figure, _ in figures)
    judge(job, f"{target:g} {unit}", f"median {typical:.1f}, worst {worst:.1f} ({where})", worst <= target)


def judge_cases(cases: list[Case]) -> None:
    large = [case for case in cases if case.calls >= LARGEST // 10]
    driven = [case for case in cases if case.window]
    growth = [(small, big) for small, big in zip(large, large[1:]) if small.name == big.name]
    for clock, coarse, target in (("fine", False, 21), ("coarse", True, 14)):
        judge_worst(f"Memory, {clock} clock", "bytes a call", target, [(case.cost.peak_bytes / case.calls, case.name) for case in large if case.coarse == coarse])
        judge_worst(f"Memory to render, {clock} clock", "bytes a call", target, [(case.render_bytes / case.calls, case.name) for case in large if case.coarse == coarse and case.calls >= LARGEST])
    judge_worst("Draw at 1920×1080, 99th percentile", "ms", 8, [(float(case.window["draw"]) * 1000, case.name) for case in driven])
    judge_worst("Slowest analysis", "× the load", 1, [(case.slowest_analysis()[0], f"{case.name}: {case.slowest_analysis()[1]}") for case in large])
    judge_worst("Main loop held", "ms", 100, [(float(case.window["held"]) * 1000, f"{case.name}: {case.window['slowest']}") for case in driven])
    judge_worst("Time for ten times the calls", "×", 12, [(big.cost.seconds / small.cost.seconds, big.name) for small, big in growth])
    judge_worst("Memory for ten times the calls", "×", 10, [(big.cost.peak_bytes / small.cost.peak_bytes, big.name) for small, big in growth])


def main() -> None:
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        os.chdir(folder)
        os.environ.update(XDG_CONFIG_HOME=folder, GSETTINGS_BACKEND="memory", LC_ALL="C.UTF-8")
        record_sqlite()
        check_against_uftrace()
        print_header("Capture", "Calls", "`stats`, s", "`stats`, MB", "`render`, MB", "Slowest analysis ÷ load", "Draw, ms", "Frame, ms", "Held, ms")
        real = measure("SQLite, fine", Path("sqlite.database"), False, True)
        cases = [real, *measure_simulated()]
        print()
        print_header("Job", "Target", "Measured", "Met")
        judge_real_program(real)
        judge_cases(cases)


if __name__ == "__main__":
    main()
