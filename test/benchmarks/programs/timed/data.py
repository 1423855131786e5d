"""Seeded data with the structure of the real thing. Each function gives bytes."""

import array
import json
import math
import pathlib
import random
import re


def _prose(rng):
    """A function that gives so many consecutive words of an English text."""
    text = pathlib.Path("/usr/share/common-licenses/GPL-3").read_text()
    words = re.findall(r"[A-Za-z]+", text)

    def take(count):
        start = rng.randrange(len(words) - count)
        return words[start:][:count]

    return take


def _post(rng, prose):
    ending = rng.choice([".", ".", "!", "?\n", ' "sic"', " — café"])
    return {
        "id": rng.randrange(10**15),
        "created": f"2021-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}T09:30:00Z",
        "user": {
            "id": rng.randrange(10**6),
            "name": "_".join(prose(2)),
            "verified": rng.random() < 0.1,
        },
        "text": " ".join(prose(rng.randint(3, 40))) + ending,
        "tags": prose(rng.randrange(4)),
        "likes": int(rng.paretovariate(1)) % 10**6,
        "reply_to": rng.randrange(10**15) if rng.random() < 0.3 else None,
    }


def _place(rng, prose):
    center = rng.uniform(-180, 180), rng.uniform(-90, 90)
    outline = [
        [round(rng.gauss(degrees, 0.01), 6) for degrees in center]
        for _ in range(rng.randint(4, 20))
    ]
    return {
        "type": "Feature",
        "properties": {"name": " ".join(prose(2)), "area": rng.expovariate(0.01)},
        "geometry": {"type": "Polygon", "coordinates": [outline]},
    }


def records(seed, lines, longest, places):
    """A JSON list on each line, of posts and of a share of places on a map."""
    rng = random.Random(seed)
    prose = _prose(rng)

    def line():
        kinds = rng.choices(
            [_place, _post], [places, 1 - places], k=rng.randint(1, longest)
        )
        return json.dumps([kind(rng, prose) for kind in kinds], ensure_ascii=False)

    return "".join(line() + "\n" for _ in range(lines)).encode()


def operations(seed, count, keys, weights):
    """Gets, puts, deletions and scans, some keys being far more popular."""
    rng = random.Random(seed)
    prose = _prose(rng)
    tables = "user", "session", "cart", "article/title"
    names = [f"{rng.choice(tables)}:{rng.randrange(10**8)}" for _ in range(keys)]

    def line(letter):
        value = " ".join(prose(rng.randint(1, 16))) if letter == "P" else ""
        return f"{letter}{names[int(keys * rng.random() ** 3)]}\t{value}\n"

    return "".join(map(line, rng.choices("GPDS", weights, k=count))).encode()


def _shape(rng):
    def numbers(count, low, high):
        return " ".join(f"{rng.uniform(low, high):.2f}" for _ in range(count))

    def color():
        return f"#{rng.randrange(1 << 24):06x}"

    size = rng.choice([8, 15, 30, 70])
    steps = rng.choices([("c", 6), ("l", 2), ("q", 4), ("s", 4)], k=rng.randint(2, 9))
    path = "".join(letter + numbers(count, -size, size) for letter, count in steps)
    outline = rng.choice(
        [
            f'path d="M0 0{path}z"',
            f'path d="M0 0{path}"',
            f'circle r="{size}"',
            f'rect width="{size * 2}" height="{size}" rx="{rng.randrange(5)}"',
        ]
    )
    fill = rng.choice([color(), color(), color(), "none", "url(#a)", "url(#b)"])
    style = f"fill:{fill};opacity:{rng.choice([1, 1, 0.8, 0.5])}"
    if fill == "none" or rng.random() < 0.3:
        style += f";stroke:{color()};stroke-width:{numbers(1, 0.5, 4)}"
        style += f";stroke-linejoin:{rng.choice(['miter', 'round', 'bevel'])}"
    place = f"translate({numbers(2, 0, 400)}) rotate({numbers(1, 0, 360)})"
    return f'<{outline} style="{style}" transform="{place}"/>'


def drawings(seed, count, most_shapes):
    """An SVG drawing on each line."""
    rng = random.Random(seed)
    stops = '<stop offset="0" stop-color="#fc3"/><stop offset="1" stop-color="#26a"/>'
    start = '<svg width="400" height="400"><defs>'
    start += f'<linearGradient id="a">{stops}</linearGradient>'
    start += f'<radialGradient id="b">{stops}</radialGradient></defs>'

    def line():
        shapes = (_shape(rng) for _ in range(rng.randint(5, most_shapes)))
        return f"{start}{''.join(shapes)}</svg>\n"

    return "".join(line() for _ in range(count)).encode()


def point_cloud(seed, objects, most_points):
    """A scan of balls and of patches of ground, with three floats to a point."""
    rng = random.Random(seed)
    floats = array.array("f")
    for _ in range(objects):
        center = rng.uniform(0, 30), rng.uniform(0, 30), rng.uniform(0, 3)
        size, is_ball = rng.uniform(0.5, 2), rng.random() < 0.5
        for _ in range(rng.randint(100, most_points)):
            offset = [rng.gauss(0, 1) for _ in range(3)]
            if is_ball:
                scale = size / math.hypot(*offset)
            else:
                scale, offset[2] = size, offset[2] / 100
            floats.extend(c + scale * o for c, o in zip(center, offset))
    return floats.tobytes()


def music(seed, rate, seconds, beat):
    """Chords of decaying notes and a drum, as 16-bit stereo."""
    rng = random.Random(seed)
    samples, length = array.array("h"), int(rate * beat)
    for _ in range(int(seconds / beat)):
        drum = rng.choice([0, 2000, 6000])
        left = [rng.gauss(0, 20 + drum * 0.998**i) for i in range(length)]
        right = [sample * 0.7 + rng.gauss(0, 20) for sample in left]
        for _ in range(rng.randint(1, 3)):
            step = math.tau * 110 * 2 ** (rng.randrange(36) / 12) / rate
            pan, brightness = rng.random(), rng.uniform(0.5, 4)
            for i in range(length):
                level = 1 - i / length
                phase = step * i + brightness * level * math.sin(2 * step * i)
                sample = 5000 * level * math.sin(phase)
                left[i] += sample * pan
                right[i] += sample * (1 - pan)
        for pair in zip(left, right):
            samples.extend(max(-32768, min(32767, int(sample))) for sample in pair)
    return samples.tobytes()
