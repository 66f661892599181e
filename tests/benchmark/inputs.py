"""Writes simulated inputs in the formats that rankline-simulate does not."""

import struct
from collections.abc import Iterator
from pathlib import Path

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
