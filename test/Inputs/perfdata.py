"""Makes up perf.data files: runs the script given as its argument.

    app = Binary("app")
    r = Recording()
    loaded = r.load(10, app, 0x555500000000)    # process 10 maps it at a bias
    r.calls(10, loaded["first"], 3)             # three samples of a whole call
    r.write("perf.data")

Each record is later than the one before. `r.records` may be rearranged.
"""

import os
import re
import struct
import subprocess
import sys

IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCHES = (
    1 << bit for bit in range(12)
)
IDENTIFIER = 1 << 16
ALL_FIELDS = (1 << 12) - 1 | IDENTIFIER
ANY_BRANCH, CALL_STACK, HW_INDEX = 1 << 3, 1 << 11, 1 << 17
OUTSIDE = 0x7E0000000000


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def frame(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def padded(text):
    return (text.encode() + bytes(8))[: len(text.encode()) // 8 * 8 + 8]


class Binary:
    def __init__(self, path):
        self.path = os.path.realpath(path)
        listing = subprocess.check_output(["llvm-readelf", "-hlnsW", path], text=True)
        found = re.search(r"Build ID: (\w+)", listing)
        self.build_id = bytes.fromhex(found[1]) if found else b""
        self.code = [
            [int(field, 16) for field in fields]
            for fields in re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", listing)
        ]
        last = 4 if "AArch64" in listing else 1
        functions = re.findall(r"(\w+) +(\d+) FUNC .* (\S+)\n", listing)
        self.functions = {
            name: (int(address, 16), int(address, 16) + int(size) - last)
            for address, size, name in functions
        }

    def at(self, bias):
        """The first and last instruction of each function."""
        return {k: (bias + a, bias + b) for k, (a, b) in self.functions.items()}


class Event:
    def __init__(self, fields=IP | TID | TIME | BRANCHES, config=0, taken=ANY_BRANCH):
        self.fields, self.config, self.taken = fields, config, taken

    def attribute(self):
        group_with_ids, sample_id_all = 0b1100, 1 << 18
        start = words(self.config, 1, self.fields, group_with_ids, sample_id_all)
        rest = words(0, 0, 0, self.taken)
        return (struct.pack("<II", 0, 128) + start + rest).ljust(128, b"\0")

    def pack(self, values):
        return b"".join(data for field, data in values if self.fields & field)


class Recording:
    def __init__(self, *events):
        self.events = events or [Event()]
        self.records, self.build_ids, self.time = [], {}, 0

    def add(self, kind, pid, body, misc=0):
        """A record other than a sample."""
        self.time += 1
        one = words(1)
        tail = [(TID, struct.pack("<II", pid, pid)), (TIME, words(self.time))]
        tail += [(ID, one), (STREAM_ID, one), (CPU, one), (IDENTIFIER, one)]
        self.records.append(frame(kind, body + self.events[0].pack(tail), misc))

    def map(self, pid, address, size, offset, path, build_id=b"", short=False):
        start = struct.pack("<II", pid, pid) + words(address, size, offset)
        if short:
            return self.add(1, pid, start + padded(path))
        start += struct.pack("<I20sII", len(build_id), build_id, 5, 2)
        self.add(10, pid, start + padded(path), 1 << 14 if build_id else 0)

    def load(self, pid, binary, bias, page=4096, ids="mapping", path=None, short=False):
        """`ids` says where the build ID goes: mapping, table or nowhere."""
        path = path or binary.path
        for offset, address, size in binary.code:
            slack = address % page
            size = -(-(size + slack) // page) * page
            build_id = binary.build_id if ids == "mapping" else b""
            start = bias + address - slack
            self.map(pid, start, size, offset - slack, path, build_id, short)
        if ids == "table":
            self.build_ids[path] = binary.build_id
        return binary.at(bias)

    def fork(self, parent, pid, tid=None):
        self.add(7, pid, struct.pack("<IIIIQ", pid, parent, tid or pid, parent, 0))

    def exit(self, pid):
        self.add(4, pid, struct.pack("<IIIIQ", pid, 1, pid, 1, 0))

    def exec(self, pid):
        self.add(3, pid, struct.pack("<II", pid, pid) + padded("name"), 1 << 13)

    def lose(self, count):
        self.add(2, 0, words(1, count))

    def sample(self, pid, ip, branches=(), stack=(), event=0):
        self.time += 1
        index, own = words(event + 1), self.events[event]
        taken = words(len(branches)) + (words(7) if own.taken & HW_INDEX else b"")
        taken += b"".join(words(*branch, 0) for branch in branches)
        values = [
            (IDENTIFIER, index),
            (IP, words(ip)),
            (TID, struct.pack("<II", pid, pid)),
            (TIME, words(self.time)),
            (ADDR, words(7)),
            (ID, index),
            (STREAM_ID, words(7)),
            (CPU, words(7)),
            (PERIOD, words(7)),
            (READ, words(2, 7, 7, 7, 7)),
            (CALLCHAIN, words(len(stack) + 2, 2**64 - 512, ip, *stack)),
            (RAW, struct.pack("<I12x", 12)),
            (BRANCHES, taken),
        ]
        self.records.append(frame(9, own.pack(values), 2))

    def calls(self, pid, function, count, event=0):
        branches = [(function[1], OUTSIDE), (OUTSIDE, function[0])]
        for _ in range(count):
            self.sample(pid, OUTSIDE, branches, event=event)

    def compress(self, piece=100):
        """One zstd stream of stored blocks, cut without regard for records."""
        data, stream = b"".join(self.records), b"\x28\xb5\x2f\xfd\0\x58"
        for at in range(0, len(data), 1000):
            block = data[at:at + 1000]
            stream += struct.pack("<I", len(block) << 3)[:3] + block
        pieces = range(0, len(stream), piece)
        self.records = [frame(81, stream[at:at + piece]) for at in pieces]

    def write(self, path, pipe=False, finished=True):
        data = b"".join(self.records)
        table = b"".join(
            frame(67, struct.pack("<i20sI", -1, id, len(id)) + padded(name), 1 << 15)
            for name, id in self.build_ids.items()
        )
        events = [(e.attribute(), words(i + 1)) for i, e in enumerate(self.events)]
        if pipe:
            head = words(16) + b"".join(frame(64, b"".join(e)) for e in events)
            contents = head + table + data
        else:
            ids = b"".join(id for _, id in events)
            entries = b"".join(
                e + words(104 + 8 * i, 8) for i, (e, _) in enumerate(events)
            )
            start = 104 + len(ids) + len(entries)
            head = words(104, 144, 104 + len(ids), len(entries), start)
            head += words(len(data) * finished, 0, 0, 4 * finished, 0, 0, 0)
            contents = head + ids + entries + data
            if finished:
                contents += words(start + len(data) + 16, len(table)) + table
        with open(path, "wb") as out:
            out.write(b"PERFILE2" + contents)


if __name__ == "__main__":
    with open(sys.argv[1]) as script:
        exec(script.read())
