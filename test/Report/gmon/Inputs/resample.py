"""resample.py PROGRAM GMON SEED: swaps a run's samples for repeatable ones.

They fall in the functions of cycle.c, and on the borders between them.
"""

import pathlib
import random
import struct
import subprocess
import sys

program, path, seed = sys.argv[1:]
listing = subprocess.check_output(["llvm-nm", "-U", program], text=True)
address = {row[2]: int(row[0], 16) for row in map(str.split, listing.splitlines())}

data = bytearray(pathlib.Path(path).read_bytes())
low, high, count = struct.unpack_from("<QQI", data, 21)
bins = [0] * count
rng = random.Random(seed)
first = min(address["spin"], address["ping"])
for _ in range(rng.randrange(10, 80)):
    at = rng.randrange(first + 8, address["main"] + 32)
    bins[(at - low) * count // (high - low)] += 1
struct.pack_into(f"<{count}H", data, 61, *bins)
pathlib.Path(path).write_bytes(data)
