"""Writes a C project of many files, a tenth of which its training keeps busy."""

import pathlib
import random

FUNCTIONS_IN_A_FILE = 12


def function(rng, name, callee):
    cases = "".join(
        f"    case {n}: a = a * {rng.randrange(3, 999) | 1}u + t[(b + {n}) % 64];"
        f" if (a % {rng.randrange(5, 99)} == 0) t[a % 64] ^= b; break;\n"
        for n in range(rng.randrange(3, 8))
    )
    return (
        f"unsigned {name}(unsigned *t, unsigned a) {{\n"
        f"  for (unsigned b = 0; b < (a & 3) + 1 && b < 4; ++b) {{\n"
        f"    switch (a >> {rng.randrange(20, 29)} & 7) {{\n{cases}"
        f"    default: a += {rng.randrange(1, 99999)};\n    }}\n  }}\n"
        f"  return {f'{callee}(t, a)' if callee else 'a'};\n}}\n"
    )


def write(directory, files):
    """The project has a Makefile and a CMakeLists.txt, which build `app`.

    The program takes a number of rounds. Its hot files begin with f0.c."""
    directory = pathlib.Path(directory)
    directory.mkdir(parents=True)
    rng = random.Random(files)
    for index in range(files - 1):
        names = [f"f{index}_{n}" for n in range(FUNCTIONS_IN_A_FILE)]
        (directory / f"f{index}.c").write_text(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
            f'const char name{index}[] = "first";\n'
            + "".join(function(rng, *pair) for pair in zip(names, ["", *names]))
        )
    entries = [f"f{index}_{FUNCTIONS_IN_A_FILE - 1}" for index in range(files - 1)]
    calls = [f"    a = {name}(t, a);\n" for name in entries]
    hot = files // 10
    (directory / "main.c").write_text(
        "#include <stdio.h>\n#include <stdlib.h>\n"
        + "".join(f"unsigned {name}(unsigned *, unsigned);\n" for name in entries)
        + "int main(int argc, char **argv) {\n  unsigned t[64] = {1}, a = argc;\n"
        + "  if (argc > 1) {\n"
        + "".join(calls[hot:])
        + f"  }}\n  for (long n = atol(argv[1]) / {hot}; n; --n) {{\n"
        + "".join(calls[:hot])
        + '  }\n  printf("%u\\n", a);\n}\n'
    )
    (directory / "Makefile").write_text(
        "CFLAGS = -O3\n"
        "app: $(patsubst %.c,%.o,$(wildcard *.c))\n\t$(CC) $(CFLAGS) $^ -o $@\n"
    )
    (directory / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.24)\nproject(Generated C)\n"
        "file(GLOB sources *.c)\nadd_executable(app ${sources})\n"
    )
