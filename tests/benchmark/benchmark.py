#!/usr/bin/env python3
"""Measures Rankline against its targets and prints the table of docs/performance.md.
Each capture's own figures go to standard error.

Usage: benchmark.py BUILD_FOLDER. RL_BENCHMARK_CALLS lowers the largest size from 100 million.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
import inputs
from timing import Command, Cost, probe, race, run_once

BUILD = Path(sys.argv[1]).resolve()
CLI = BUILD / "rankline-cli"
CORE_PROBE = BUILD / "rankline-probe-core"
WINDOW_PROBE = BUILD / "rankline-probe-window"
RECORD: Command = [BUILD / "rankline-record", "-o", "recording"]
CLIENT = BUILD / "tests/record/client"
LARGEST = int(os.environ.get("RL_BENCHMARK_CALLS", 100_000_000))
SHAPES = ["gles", "flat", "wide", "deep", "many"]
CLOCKS = {"1 ms": 1_000_000, "fine": 1}
ANALYSES = ["search", "frames", "flame", "statistics", "hide", "compare"]


def launch_seconds(*arguments: Path) -> float:
    started = time.monotonic()
    return float(probe([WINDOW_PROBE, *arguments])["shown"]) - started


def launch_delay(capture: Path) -> float:
    pairs = [(launch_seconds(), launch_seconds(capture)) for _ in range(5)]
    empty, loaded = (statistics.median(column) for column in zip(*pairs))
    return loaded - empty


def count_calls(capture: Path) -> int:
    return int(json.loads(subprocess.check_output([CLI, "info", capture, "--json"]))["calls"])


def record_sqlite() -> None:
    source = Path(__file__).resolve().with_name("workload.c")
    subprocess.run(["cc", "-O2", source, "-l:libsqlite3.a", "-lm", "-o", "workload"], check=True)
    rows = str(min(33_000, LARGEST // 300))
    # The library is not built with -pg, so without -P there would be no calls.
    subprocess.run(["uftrace", "record", "-P", ".", "./workload", rows, "1"], check=True)
    subprocess.run(["uftrace", "record", "-d", "threads.data", "-P", ".", "./workload", str(int(rows) // 32), "64"], check=True)
    with open("sqlite.json", "wb") as trace:
        subprocess.run(["uftrace", "dump", "--chrome"], stdout=trace, check=True)
    subprocess.run([CLI, "export", "uftrace.data", "-o", "sqlite.database"], check=True)
    subprocess.run(["gzip", "-1", "--keep", "sqlite.database"], check=True)
    os.sync()


def check_against_uftrace() -> None:
    """Both tools must be working on the same calls."""
    ours = json.loads(subprocess.check_output([CLI, "stats", "uftrace.data", "--json"]))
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
    print(f"Calls, total and self agree with uftrace report for all {len(ours)} functions.", file=sys.stderr)


@dataclass
class Case:
    name: str
    calls: int
    coarse: bool
    costs: dict[str, Cost]
    analyses: dict[str, float]
    window: dict[str, str]
    launch: float

    def slowest_analysis(self) -> tuple[float, str]:
        return max((self.analyses[name] / self.analyses["load"], f"{self.name}: {name}") for name in ANALYSES)

    def against_stats(self, job: str) -> tuple[float, str]:
        return self.costs[job].seconds / self.costs["stats"].seconds, self.name

    def bytes_a_call(self, job: str) -> tuple[float, str]:
        return self.costs[job].peak_bytes / self.calls, self.name


def measure(name: str, capture: Path, coarse: bool, drive: bool) -> Case:
    """Analyses are timed on the smaller captures and the window on the largest, to keep a run short."""
    jobs: dict[str, Command] = {"stats": [CLI, "stats", capture], "render": [CLI, "render", capture, "-o", "picture.png"], "findings": [CLI, "findings", capture]}
    if drive and name.startswith("gles"):
        jobs["frame"] = [CLI, "stats", capture, "--frame", "3"]
    costs = dict(zip(jobs, race(list(jobs.values()), 1 if drive else 2)))
    analyses = {} if drive else {key: float(value) for key, value in probe([CORE_PROBE, "analyses", capture]).items()}
    window = probe([WINDOW_PROBE, capture, "--highlight", "e"], RL_DRIVE="1") if drive else {}
    case = Case(name, count_calls(capture), coarse, costs, analyses, window, launch_delay(capture) if drive else 0)
    print(case, file=sys.stderr, flush=True)
    return case


def measure_simulated() -> list[Case]:
    cases = []
    capture = Path("simulated.database")
    for shape in SHAPES:
        for clock, tick in CLOCKS.items():
            for calls in [LARGEST // 10, LARGEST]:
                subprocess.run([BUILD / "rankline-simulate", "--shape", shape, "--calls", str(calls), "--tick", str(tick), capture], check=True)
                os.sync()
                cases.append(measure(f"{shape}, {clock}", capture, tick > 1, calls == LARGEST))
                capture.unlink()
    return cases


def judge(job: str, target: str, measured: str, met: bool) -> None:
    print(f"| {job} | {target} | {measured} | {'yes' if met else '**no**'} |", flush=True)


def judge_faster(job: str, ours: Command, peer: Command, target: int, rounds: int) -> None:
    mine, theirs = race([ours, peer], rounds)
    ratio = theirs.seconds / mine.seconds
    name = " ".join(str(word) for word in peer)
    judge(job, f"{target} × as fast as `{name}`", f"{ratio:.0f} × ({mine.seconds:.2f} s against {theirs.seconds:.1f} s)", ratio >= target)


def judge_slower(job: str, ours: Command, base: Command, base_name: str, target: float, sizes: float = 1) -> Cost:
    """`sizes` is how many times as large our input is."""
    mine, theirs = race([ours, base], 2)
    ratio = mine.seconds / theirs.seconds / sizes
    judge(job, f"{target:g} × {base_name}", f"{ratio:.2f} × ({mine.seconds:.2f} s)", ratio <= target)
    return mine


def judge_worst(job: str, unit: str, target: float, figures: list[tuple[float, str]], digits: int = 1) -> None:
    worst, where = max(figures)
    typical = statistics.median(figure for figure, _ in figures)
    judge(job, f"{target:g} {unit}", f"median {typical:.{digits}f}, worst {worst:.{digits}f} ({where})", worst <= target)


def judge_real_program() -> None:
    capture = Path("sqlite.database")
    export: Command = [CLI, "export", capture, "--format", "json", "-o", "-"]
    judge_faster("Load and statistics", [CLI, "stats", capture], ["uftrace", "report"], 30, 3)
    if earlier := os.environ.get("RL_BENCHMARK_EARLIER"):
        cost = judge_slower("The same", [CLI, "stats", capture], [earlier, "stats", capture], "release 0.2.0", 0.68)
        ratio = cost.peak_bytes / run_once([earlier, "stats", capture])[1]
        judge("Its memory", "1 × that release's", f"{ratio:.2f} ×", round(ratio, 2) <= 1)
    else:
        print("| The same | 0.68 × release 0.2.0 | not measured: set RL_BENCHMARK_EARLIER | |")
    judge_slower("The same from gzip", [CLI, "stats", "sqlite.database.gz"], ["igzip", "-dc", "sqlite.database.gz"], "`igzip -dc`", 1.25)
    judge_faster("The same from `uftrace.data`", [CLI, "stats", "uftrace.data"], ["uftrace", "report"], 15, 3)
    ratio = run_once([CLI, "stats", "uftrace.data"])[1] / run_once([CLI, "stats", capture])[1]
    judge("Memory for `uftrace.data`", "1.1 × a `profile.database`", f"{ratio:.2f} ×", ratio <= 1.1)
    judge_faster("Full listing", [CLI, "list", capture], ["uftrace", "replay"], 20, 1)
    judge_slower("`list --durations`", [CLI, "list", capture, "--durations"], [CLI, "list", capture], "plain `list`", 2.5)
    judge_faster("Export to Chrome JSON", export, ["uftrace", "dump", "--chrome"], 10, 1)
    judge_json("Read Chrome JSON", Path("sqlite.json"), 0, 1.3, 64)


def judge_json(job: str, trace: Path, arguments: int, target: float, most_bytes: int) -> None:
    cost = judge_slower(job, [CLI, "info", trace], [CORE_PROBE, "yajl", trace], "a bare yajl pass", target)
    size = (cost.peak_bytes - arguments) / count_calls(trace)
    judge("Its memory", f"{most_bytes} bytes a call" + (", beyond their text" if arguments else ""), f"{size:.0f}", size <= most_bytes)


def judge_other_formats() -> None:
    calls = LARGEST // 100
    trace, other, markers, folded = (Path(name) for name in ("trace.json", "other", "markers.txt", "stacks.folded"))
    judge_json("JSON with arguments", trace, inputs.write_json(trace, calls, arguments=True), 1.8, 100)
    judge_json("JSON with async spans", trace, inputs.write_json(trace, calls, asynchronous=True), 1.8, 100)
    inputs.write_json(trace, calls)
    inputs.write_perfetto(other, calls)
    judge_slower("Read Perfetto", [CLI, "info", other], [CLI, "info", trace], "the same events as JSON", 1)
    inputs.write_markers(markers, calls)

    def judge_text(job: str, text: Path) -> None:
        judge_slower(job, [CLI, "info", text], [CLI, "info", markers], "ftrace text, by the byte", 1, text.stat().st_size / markers.stat().st_size)

    inputs.write_function_graph(other, calls)
    judge_text("Read `function_graph`", other)
    inputs.write_samples(other, folded, calls // 4)
    judge_text("Read `perf script`", other)
    judge_text("Read folded stacks", folded)

    inputs.write_recursion(other, 4000)
    judge_slower("Findings at a depth of 4,000", [CLI, "findings", other], [CLI, "stats", other], "`stats`", 4)

    subprocess.run([BUILD / "rankline-simulate", "--calls", str(LARGEST // 10), other], check=True)
    export: Command = [CLI, "export", other, "--format", "json", "-o", "-"]
    judge_slower("JSON export on Spread", [*export, "--axis", "spread"], export, "the plain export", 2)


def judge_recorder() -> None:
    def added_ns(*recorder: str | Path) -> float:
        return float(probe([*recorder, CLIENT, "time=1000000"])["call"]) - float(probe([CLIENT, "time=1000000"])["call"])

    pairs = [(added_ns(*RECORD), added_ns("uftrace", "record", "--force", "-d", "client.data")) for _ in range(9)]
    ours, theirs = (statistics.median(column) for column in zip(*pairs))
    assert json.loads(subprocess.check_output([CLI, "info", "recording", "--json"]))["calls"] >= 1000000
    judge("A recorded call", "0.7 × what uftrace adds", f"{ours / theirs:.2f} × ({ours:.0f} ns against {theirs:.0f})", ours <= 0.7 * theirs)

    def score(*recorder: str | Path) -> int:
        scenes = [f"--benchmark={scene}:duration=1" for scene in ("build", "texture", "ideas", "buffer", "pulsar")]
        return int(subprocess.check_output([*recorder, "glmark2-es2", *scenes], text=True).split("Score:")[1].split()[0])

    recorded, plain = (statistics.median(column) for column in zip(*[(score(*RECORD), score()) for _ in range(5)]))
    print(f"| `glmark2-es2`'s score, recorded | | {recorded / plain - 1:+.1%} ({recorded} against {plain}) | |")

    subprocess.run([*RECORD, CLIENT, f"frames={LARGEST // 100}"], check=True)
    subprocess.run([CLI, "export", "recording", "-o", "same.database"], check=True)
    judge_slower("Read a recording", [CLI, "stats", "recording"], [CLI, "stats", "same.database"], "the same calls in a `profile.database`", 1.1)


def judge_commands() -> None:
    """Every command on every awkward shape, and the report on simulated frames too."""
    capture = Path("awkward.database")
    commands = ["info", "findings", "list", "frames", "counters", f"diff {capture}", f"diff {capture} -o picture.png"]
    commands += [f"render --view {view} -o picture.png" for view in ("timeline", "outline", "flame")]
    commands += ["export --format folded -o -", "export --format json -o -", "export -o report.html"]

    def against_stats(command: str) -> float:
        name, *options = command.split()
        stats, cost = race([[CLI, "stats", capture], [CLI, name, capture, *options]], 1)
        return cost.seconds / stats.seconds

    reports = []
    for shape in inputs.AWKWARD:
        inputs.write_awkward(capture, shape, LARGEST // 10)
        os.sync()
        ratios = {command: against_stats(command) for command in commands if command != "frames" or "recursion" not in shape}
        judge_worst(f"Any command, {shape}", "× `stats`", 10, [(ratio, f"`{command.split()[0]}`") for command, ratio in ratios.items()])
        if shape == "every frame slow":
            reports.append((ratios[commands[-1]], shape))
    for clock, tick in CLOCKS.items():
        subprocess.run([BUILD / "rankline-simulate", "--calls", str(LARGEST // 10), "--tick", str(tick), capture], check=True)
        reports.append((against_stats(commands[-1]), f"gles, {clock}"))
    judge_worst("The HTML report on many frames", "× `stats`", 6, reports)
    capture.unlink()


def judge_cases(cases: list[Case]) -> None:
    driven = [case for case in cases if case.window]
    growth = [(small, big) for small, big in zip(cases, cases[1:]) if small.name == big.name and big.calls > 5 * small.calls]
    launches = [(case.launch, case.name) for case in driven]
    launches += [(launch_delay(Path(name)), f"`{name}`") for name in ("sqlite.database.gz", "sqlite.json", "uftrace.data")]
    judge_worst("First picture", "s after an empty window", 0.3, launches, 2)
    judge_worst("Draw at 1920×1080, 99th percentile", "ms", 8, [(float(case.window["draw"]) * 1000, case.name) for case in driven])
    frame_ms = float(probe([WINDOW_PROBE, "threads.data", "--highlight", "e"], RL_DRIVE="1")["frame"]) * 1000
    judge("A whole frame of the window, 64 threads, 99th percentile", "16 ms", f"{frame_ms:.1f}", frame_ms <= 16)
    judge_worst("Main loop held", "ms", 100, [(float(case.window["held"]) * 1000, f"{case.name}: {case.window['slowest']}") for case in driven], 0)
    judge_worst("Findings", "× `stats`", 4, [case.against_stats("findings") for case in cases])
    judge_worst("The default picture", "× `stats`", 4, [case.against_stats("render") for case in cases])
    judge_worst("Slowest analysis", "× the load", 1, [case.slowest_analysis() for case in cases if case.analyses])
    judge_worst("Memory for `stats --frame 3`", "× plain `stats`", 1.5, [(case.costs["frame"].peak_bytes / case.costs["stats"].peak_bytes, case.name) for case in cases if "frame" in case.costs])
    for clock, coarse, target in (("fine", False, 21), ("coarse", True, 14)):
        judge_worst(f"Memory for `stats`, {clock} clock", "bytes a call", target, [case.bytes_a_call("stats") for case in cases if case.coarse == coarse])
        judge_worst(f"Memory to render, {clock} clock", "bytes a call", target, [case.bytes_a_call("render") for case in driven if case.coarse == coarse])
    judge_worst("Time for ten times the calls", "×", 12, [(big.costs["stats"].seconds / small.costs["stats"].seconds, big.name) for small, big in growth])
    judge_worst("Memory for ten times the calls", "×", 10, [(big.costs["stats"].peak_bytes / small.costs["stats"].peak_bytes, big.name) for small, big in growth])


def main() -> None:
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        os.chdir(folder)
        os.environ.update(XDG_CONFIG_HOME=folder, GSETTINGS_BACKEND="memory", LC_ALL="C.UTF-8")
        record_sqlite()
        check_against_uftrace()
        print("| Job | Target | Measured | Met |\n|---|---|---|---|")
        judge_real_program()
        judge_other_formats()
        if CLIENT.exists():
            judge_recorder()
        judge_commands()
        judge_cases([measure("SQLite", Path("sqlite.database"), False, False), *measure_simulated()])


if __name__ == "__main__":
    main()
