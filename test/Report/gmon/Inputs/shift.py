"""shift.py IN OUT BIAS: a gmon file as glibc before 2.27 would have written it."""

import pathlib
import struct
import sys

data = bytearray(pathlib.Path(sys.argv[1]).read_bytes())
bias = int(sys.argv[3], 0)
at = 20
while at < len(data):
    tag, first, second, count = struct.unpack_from("<BQQI", data, at)
    struct.pack_into("<QQ", data, at + 1, first + bias, second + bias)
    at += 21 if tag else 41 + 2 * count
pathlib.Path(sys.argv[2]).write_bytes(data)
