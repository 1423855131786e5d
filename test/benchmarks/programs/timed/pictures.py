"""Large pictures and films, made from small photographs.

A picture is a list of rows of bytes, with three bytes to a pixel or with one.
"""

import random
import struct


def _cut(sequence, start, length):
    end = start + length
    return sequence[start:end]


def read(path):
    """The RGB picture in a binary PPM file, or in a BMP file of 24 bits."""
    data = path.read_bytes()
    if path.suffix == ".ppm":
        width, height = map(int, data.split(maxsplit=3)[1:3])
        start = len(data) - 3 * width * height
        return [_cut(data, start + 3 * width * y, 3 * width) for y in range(height)]
    start, _, width, height = struct.unpack_from("<4i", data, 10)
    stride = (3 * width + 3) // 4 * 4
    # Backwards, a row of BGR is the mirrored row of RGB.
    rows = [_cut(data, start + stride * y, 3 * width)[::-1] for y in range(height)]
    return rows[::-1]


def collage(seed, photographs, width, height):
    """An RGB picture that is tiled with random parts of the photographs."""
    rng = random.Random(seed)
    rows = []
    while len(rows) < height:
        band = [b""] * rng.randint(70, 140)
        while len(band[0]) < 3 * width:
            photograph = rng.choice(photographs)[:: rng.choice([1, -1])]
            top = rng.randint(0, len(photograph) - len(band))
            left = 3 * rng.randrange(60)
            band = [row + more[left:] for row, more in zip(band, photograph[top:])]
        rows += (row[: 3 * width] for row in band)
    return rows[:height]


def _planes(picture):
    """Luma, and the two planes of chroma at half the size."""

    def plane(step, red, green, blue, offset):
        return [
            bytes(
                int(offset + red * r + green * g + blue * b)
                for r, g, b in zip(*(row[i::step * 3] for i in range(3)))
            )
            for row in picture[::step]
        ]

    return [
        plane(1, 0.257, 0.504, 0.098, 16),
        plane(2, -0.148, -0.291, 0.439, 128),
        plane(2, 0.439, -0.368, -0.071, 128),
    ]


def film(seed, photographs, width, height, frames):
    """Noisy 4:2:0 frames, in which the camera pans and an object moves."""
    rng = random.Random(seed)
    margin, side = 4 * frames, height // 3
    scene = _planes(collage(seed, photographs, width + margin, height + margin))
    thing = _planes(collage(seed + 1, photographs, side, side))
    noise = bytes(byte % 4 for byte in range(256))
    left, top, result = 0, 0, bytearray()
    for frame in range(frames):
        left, top = left + rng.randint(1, 4), top + rng.randint(0, 2)
        x, y = (width - side) * frame // frames, side + frame % 7
        for scale, back, front in zip([1, 2, 2], scene, thing):
            rows = [
                bytearray(_cut(row, left // scale, width // scale))
                for row in _cut(back, top // scale, height // scale)
            ]
            for row, part in zip(_cut(rows, y // scale, len(front)), front):
                row[slice(x // scale, x // scale + len(part))] = part
            clean = b"".join(rows)
            grain = rng.randbytes(len(clean)).translate(noise)
            result += bytes(map(int.__add__, clean, grain))
    return bytes(result)
