"""Real programs to optimize, each with inputs to train on, to time and to tune on."""

import dataclasses
import importlib
import json
import pathlib
import random

HERE = pathlib.Path(__file__).resolve().parent
EXAMPLE = HERE.parents[2] / "examples" / "duktape"
DUKTAPE = pathlib.Path("/usr/share/duktape")
CMAKE_OPTIONS = [
    "-GNinja",
    "-DCMAKE_BUILD_TYPE=Release",
    "-DCMAKE_C_COMPILER=clang",
    "-DCMAKE_CXX_COMPILER=clang++",
    "-DCMAKE_C_FLAGS_RELEASE=-O2",
    "-DCMAKE_CXX_FLAGS_RELEASE=-O2",
    "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld",
    "-DCMAKE_SHARED_LINKER_FLAGS=-fuse-ld=lld",
]


@dataclasses.dataclass
class Program:
    """A program whose one argument is an input. `shared` are the sources of a
    shared library that it links, and `flags` are for those too."""

    name: str
    compiler: str
    sources: list
    train: pathlib.Path
    evaluate: pathlib.Path
    search: pathlib.Path | None = None
    flags: list = dataclasses.field(default_factory=list)
    libraries: list = dataclasses.field(default_factory=list)
    shared: list = dataclasses.field(default_factory=list)


def _word(rng):
    return "".join(rng.choices("etaoinshrdlu_é", k=rng.randint(2, 12)))


def _value(rng, depth, width):
    kind = rng.randrange(8 if depth else 5)
    if kind < 5:
        number = rng.randrange(10 ** rng.randint(1, 8))
        return [_word(rng), _word(rng), number, number / 64, rng.random() < 0.5][kind]
    children = [_value(rng, depth - 1, width) for _ in range(rng.randint(1, width))]
    return children if kind == 5 else {_word(rng): child for child in children}


def _documents(seed, count, depth, width):
    rng = random.Random(seed)
    documents = ([_value(rng, depth, width) for _ in range(4)] for _ in range(count))
    return "".join(json.dumps(d, ensure_ascii=False) + "\n" for d in documents)


def _formats(seed, count):
    rng = random.Random(seed)
    fields = "{0} {0:+} {0:>9} {0:08} {1} {1:<14} {1:.4} {2} {2:.2f} {2:10.3e} {3}"
    fields += " {3:#x}"
    pieces = rng.choices(fields.split(), k=30)
    return "".join(
        " ".join(f"{_word(rng)}={rng.choice(pieces)}" for _ in range(rng.randint(1, 6)))
        + "\n"
        for _ in range(count)
    )


def _search(patterns, path, lines):
    text = path.read_text().splitlines(keepends=True)[:lines]
    return "\n".join(patterns) + "\n\n" + "".join(text)


def load(directory):
    """Writes the inputs into a directory, and returns the programs."""

    def cxx(name, *texts):
        uses = "train", "evaluate", "search"
        inputs = [directory / f"{name}.{use}" for use in uses]
        for path, text in zip(inputs, texts):
            path.write_text(text, encoding="utf-8")
        return Program(name, "clang++", [HERE / f"{name}.cpp"], *inputs)

    return [
        Program(
            "duktape",
            "clang",
            [EXAMPLE / "main.c", DUKTAPE / "duktape.c"],
            EXAMPLE / "train.js",
            EXAMPLE / "benchmark.js",
            HERE / "search.js",
            flags=[f"-I{DUKTAPE}"],
            libraries=["-lm"],
        ),
        cxx(
            "json",
            _documents(1, 9000, 3, 6),
            _documents(2, 16000, 4, 4),
            _documents(3, 12000, 5, 3),
        ),
        cxx("fmt", _formats(1, 200), _formats(2, 300), _formats(3, 200)),
        cxx(
            "regex",
            _search(
                [r"\b[a-z]+_t\b", r"(if|for|while)\s*\(", r"\d+\.\d*", r"std::\w+<.*>"],
                pathlib.Path("/usr/include/fmt/format.h"),
                5000,
            ),
            _search(
                [
                    r"DUK_[A-Z]+\(",
                    r"(int|char|void) \*?\w+",
                    r"0x[0-9a-f]+",
                    r"/\*.*\*/",
                ],
                DUKTAPE / "duktape.c",
                60000,
            ),
            _search(
                [r"JSON_\w+\(", r"\bconst \w+&", r"[A-Z][a-z]+Type", r"// .*[.]$"],
                pathlib.Path("/usr/include/nlohmann/json.hpp"),
                25000,
            ),
        ),
    ]


def add_options(parser):
    """The options that chosen() reads."""
    parser.add_argument(
        "--half",
        choices=["timed", "studied"],
        default="timed",
        help="the passes are made for the studied half, and the other is only timed",
    )
    parser.add_argument("--programs", nargs="+", help="only these of the half")


def chosen(args, directory):
    """Writes the inputs of a half into a directory, and returns its programs."""
    half = importlib.import_module(f"{__name__}.{args.half}").PROGRAMS
    return [half[name](directory) for name in args.programs or half]


def write_project(program):
    """Writes a CMake project with the target `app`, and returns its directory."""

    def words(items):
        return " ".join(f"[[{item}]]" for item in items)

    directory = pathlib.Path(program.name, "source")
    directory.mkdir(parents=True, exist_ok=True)
    lines = [
        "cmake_minimum_required(VERSION 3.24)",
        f"project(Benchmark {'C' if program.compiler == 'clang' else 'C CXX'})",
        f"add_compile_options({words(program.flags)})",
        f"link_libraries({words(program.libraries)})",
        f"add_executable(app {words(program.sources)})",
    ]
    if program.shared:
        lines += [
            f"add_library(work SHARED {words(program.shared)})",
            "target_link_libraries(app work)",
        ]
    (directory / "CMakeLists.txt").write_text("".join(f"{line}\n" for line in lines))
    return directory
