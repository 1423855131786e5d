"""Texts for the studied programs to read."""

import pathlib
import random
from xml.sax.saxutils import escape, quoteattr


def headers(directory, size, pattern="*.h"):
    """The first `size` characters of a directory's source files."""
    paths = sorted(directory.rglob(pattern))
    return "".join(path.read_text(errors="replace") for path in paths)[:size]


def catalogue(seed, items, depth, words):
    """An XML document with namespaces, attributes, comments and English text."""
    rng = random.Random(seed)
    prose = pathlib.Path("/usr/share/common-licenses/GPL-3").read_text().split()
    prose += ["R&D", "café", "naïve", "→"] * 10
    tags = "title author summary note price link section dc:date dc:subject".split()

    def text(most):
        start = rng.randrange(len(prose))
        end = start + rng.randint(1, most)
        return " ".join(prose[start:end])

    def element(level):
        tag, indent = rng.choice(tags), "  " * (depth - level + 1)
        names = rng.sample(["id", "type", "xml:lang", "href"], rng.randrange(3))
        start = tag + "".join(f" {name}={quoteattr(text(2))}" for name in names)
        kind = rng.random()
        if kind < 0.03:
            return f"{indent}<!-- {text(words).replace('-', ' ')} -->\n"
        if kind < 0.13:
            return f"{indent}<{start}/>\n"
        if kind < 0.5 or not level:
            return f"{indent}<{start}>{escape(text(words))}</{tag}>\n"
        children = "".join(element(level - 1) for _ in range(rng.randint(1, 5)))
        return f"{indent}<{start}>\n{children}{indent}</{tag}>\n"

    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<catalogue xmlns="urn:catalogue" xmlns:dc="urn:elements">\n'
        + "".join(element(depth) for _ in range(items))
        + "</catalogue>\n"
    )
