"""Writes simulated inputs in the formats that rankline-simulate does not."""

import random
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

THREADS = 4
DEPTH = 5
NAMES = [f"gcoMODULE_Function{number}" for number in range(50)]

Event = tuple[int, int, int, bool]


def events(calls: int) -> Iterator[Event]:
    """Nanoseconds, thread, function, and whether it enters."""
    ns = 10**9
    for burst in range(calls // DEPTH):
        stack = [(burst * 7 + rank) % len(NAMES) for rank in range(DEPTH)]
        for step, function in enumerate(stack + stack[::-1]):
            ns += 2000
            yield ns, 100 + burst // 20 % THREADS, function, step < DEPTH


def write_json(path: Path, calls: int, arguments: bool = False, asynchronous: bool = False) -> int:
    """Returns the length of all the arguments' text."""
    length = 0
    with path.open("w") as trace:
        trace.write("[")
        for number, (ns, thread, function, enters) in enumerate(events(calls)):
            phase = "BE"[not enters]
            extra = f',"name":"{NAMES[function]}"' if enters or asynchronous else ""
            if asynchronous:
                phase = phase.lower()
                extra += f',"cat":"gpu","id":"{number // (2 * DEPTH):#x}"'
            if arguments and enters:
                text = f'{{"size":{number * 31 % 100_003},"buffer":"vertices {number}"}}'
                length += len(text)
                extra += f',"args":{text}'
            trace.write(f'{{"ph":"{phase}","pid":100,"tid":{thread},"ts":{ns // 1000}{extra}}},\n')
        trace.write("{}]")
    return length


def write_recursion(path: Path, depth: int) -> None:
    """A profile.database whose frames each recurse to another depth, and work at every level."""
    ns = 10**12
    defined: set[str] = set()

    def enter(name: str) -> bytes:
        head = b"\2" if name in defined else b"\1" + name.encode() + b"\0"
        defined.add(name)
        return head + struct.pack("<IQ", len(name), ns)

    with path.open("wb") as capture:
        for frame in range(600):
            ranks = 1 + frame * 7919 % depth
            for _ in range(ranks):
                capture.write(enter("recurse"))
                ns += 30_000
            capture.write((b"\3" + struct.pack("<Q", ns)) * ranks + enter("eglSwapBuffers"))
            ns += 10**7
            capture.write(b"\3" + struct.pack("<Q", ns))


def varint(value: int) -> bytes:
    low = value & 127
    return bytes([low]) if value == low else bytes([low | 128]) + varint(value >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number * 8) + varint(value)
    return varint(number * 8 + 2) + varint(len(value)) + value


def write_perfetto(path: Path, calls: int) -> None:
    """As the SDK writes it, with interned names and a default track for each thread."""
    names = b"".join(field(2, field(1, number + 1) + field(2, name.encode())) for number, name in enumerate(NAMES))
    begins = [field(11, field(9, 1) + field(10, number + 1)) for number in range(len(NAMES))]
    end = field(11, field(9, 2))
    sequences = {thread: field(10, thread) + field(13, 2) for thread in range(100, 100 + THREADS)}
    with path.open("wb") as trace:
        for thread in sequences:
            track = field(60, field(1, thread) + field(4, field(1, 100) + field(2, thread)))
            defaults = field(59, field(11, field(11, thread)))
            trace.write(field(1, field(10, thread) + field(13, 1) + defaults + field(12, names) + track))
        for ns, thread, function, enters in events(calls):
            trace.write(field(1, field(8, ns) + sequences[thread] + (begins[function] if enters else end)))


def write_markers(path: Path, calls: int) -> None:
    with path.open("w") as trace:
        for ns, thread, function, enters in events(calls):
            marker = f"B|100|{NAMES[function]}" if enters else "E|100"
            trace.write(f"          render-{thread}     [00{thread % 2}] ..... {ns / 1e9:11.6f}: tracing_mark_write: {marker}\n")


def write_function_graph(path: Path, calls: int) -> None:
    starts: list[int] = []
    with path.open("w") as trace:
        for ns, thread, function, enters in events(calls):
            duration = "" if enters else f"{(ns - starts.pop()) / 1000:.3f} us"
            body = "  " * len(starts) + (f"{NAMES[function]}() {{" if enters else "}")
            trace.write(f"{ns / 1e9:12.6f} |   {thread % 2})   render-{thread}   |   {duration:<12}|  {body}\n")
            if enters:
                starts.append(ns)


def write_samples(script: Path, folded: Path, samples: int) -> None:
    with script.open("w") as perf, folded.open("w") as stacks:
        for sample in range(samples):
            stack = [(sample // 3 * 7 + rank * (1 + sample % 11)) % len(NAMES) for rank in range(2 * DEPTH)]
            frames = "".join(f"\t    55d0c0de{number:04x} {NAMES[number]}+0x1a (/usr/lib/libGAL.so)\n" for number in reversed(stack))
            perf.write(f"render {100 + sample % THREADS} {10 + sample / 16000:12.6f}:     250000 cpu-clock:u: \n{frames}\n")
            stacks.write(";".join(NAMES[number] for number in stack) + f" {1 + sample % 9}\n")


class Records:
    """Writes the records of a profile.database, which are also those of rankline-record."""

    def __init__(self, out: BinaryIO) -> None:
        self.out = out
        self.ids: dict[str, bytes] = {}
        self.random = random.Random(1)
        self.ns = 1_000_000_000

    def enter(self, name: str) -> None:
        self.ns += 40 + self.random.getrandbits(6)
        known = self.ids.get(name)
        if known is None:
            self.ids[name] = b"\2" + struct.pack("<I", len(self.ids))
            known = b"\1" + name.encode() + b"\0" + self.ids[name][1:]
        self.out.write(known + self.ns.to_bytes(8, "little"))

    def leave(self, ns: int = 0) -> None:
        self.ns += 40 + self.random.getrandbits(8) + ns
        self.out.write(b"\3" + self.ns.to_bytes(8, "little"))

    def call(self, name: str, ns: int = 0) -> None:
        self.enter(name)
        self.leave(ns)


def write_threads(records: Records, calls: int) -> None:
    records.out.write(b"\4RLS1\n" + struct.pack("<I", 1))
    for thread in range(4000):
        records.out.write(b"\4RLT" + struct.pack("<II32s", 1, thread + 1, b"worker"))
        records.ns = 1_000_000_000
        for _ in range(calls // 4000 // 10):
            records.enter(f"job_{records.random.randrange(20)}")
            for _ in range(8):
                records.call(f"step_{records.random.randrange(50)}", 20_000)
            records.leave()
            records.call("pthread_mutex_lock" if thread else "eglSwapBuffers", int(records.random.expovariate(1 / 8e6)))
    records.out.write(b"\4RLE")


def write_deep(records: Records, calls: int) -> None:
    for _ in range(calls // 40_000):
        for _ in range(20_000):
            records.enter(f"parse_{records.random.randrange(3)}" if records.random.random() < 0.001 else "parse")
            records.call("token")
        for _ in range(20_000):
            records.leave()


def write_slow_frames(records: Records, calls: int) -> None:
    for _ in range(calls // 50):
        for part in range(7):
            records.enter(f"draw_{part}")
            for _ in range(6):
                records.call(f"glCall{records.random.randrange(40)}", int(records.random.expovariate(1 / 1.5e6)))
            records.leave()
        records.call("eglSwapBuffers", 100_000)


def write_long_names(records: Records, calls: int) -> None:
    names = [f"engine::Node{i}<{', '.join(f'std::map<Key{i + k}, std::vector<int>>' for k in range(40))}>::visit()" for i in range(10_000)]
    for frame in range(calls // 1000):
        for part in range(100):
            records.enter(names[part])
            for _ in range(9):
                records.call(names[part * 100 + records.random.randrange(100)], 10_000 if frame % 97 else 90_000)
            records.leave()
        records.call("eglSwapBuffers", 5_000_000)


AWKWARD: dict[str, Callable[[Records, int], None]] = {
    "4,000 threads": write_threads,
    "recursion 20,000 deep": write_deep,
    "every frame slow": write_slow_frames,
    "names of 1.5 kB": write_long_names,
}


def write_awkward(path: Path, shape: str, calls: int) -> None:
    with path.open("wb") as out:
        AWKWARD[shape](Records(out), calls)
