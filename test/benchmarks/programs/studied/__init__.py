"""The half of the benchmark that the passes and the defaults are made for."""

import functools
import pathlib

import programs
from programs import Program, debian
from programs.studied import inputs

HERE = pathlib.Path(__file__).resolve().parent
LLVM = pathlib.Path("/usr/include/llvm-22/llvm")


def _write(path, text):
    """`text` may be a function, which is called only if the file is missing."""
    if not path.exists():
        path.write_text(text() if callable(text) else text, encoding="utf-8")
    return path


def _program(driver, directory, train, evaluate, sources=(), **rest):
    name = pathlib.Path(driver).stem
    train = _write(directory.resolve() / f"{name}.train", train)
    evaluate = _write(train.with_suffix(".evaluate"), evaluate)
    compiler = "clang" if driver.endswith(".c") else "clang++"
    return Program(name, compiler, [HERE / driver, *sources], train, evaluate, **rest)


def _c_files(directory, names):
    return [directory / f"{name}.c" for name in names.split()]


@functools.cache
def _small_programs(directory):
    return {program.name: program for program in programs.load(directory.resolve())}


def _loaded(name):
    return lambda directory: _small_programs(directory)[name]


def _expat(directory):
    library = debian.source("expat", directory) / "expat" / "lib"
    _write(
        library / "expat_config.h",
        "#define BYTEORDER 1234\n#define HAVE_GETRANDOM\n#define XML_DTD 1\n"
        "#define XML_NS\n#define XML_GE 1\n#define XML_CONTEXT_BYTES 1024\n",
    )
    return _program(
        "expat.c",
        directory,
        lambda: inputs.catalogue(seed=1, items=4000, depth=2, words=12),
        lambda: inputs.catalogue(seed=2, items=5000, depth=3, words=7),
        shared=_c_files(library, "xmlparse xmlrole xmltok"),
        flags=[f"-I{library}"],
    )


def _bzip2(directory):
    top = debian.source("bzip2", directory)
    names = "blocksort bzlib compress crctable decompress huffman randtable"
    return _program(
        "bzip2.c",
        directory,
        lambda: inputs.headers(LLVM / "IR", 1_000_000),
        lambda: inputs.headers(programs.DUKTAPE, 3_000_000, "*.c"),
        _c_files(top, names),
        flags=[f"-I{top}"],
    )


def _lmdb(directory):
    library = debian.source("lmdb", directory) / "libraries" / "liblmdb"
    return _program(
        "lmdb.c",
        directory,
        "1 20000 200000 40\n",
        "2 50000 550000 64\n",
        _c_files(library, "mdb midl"),
        flags=[f"-I{library}"],
    )


def _lame(directory):
    top = debian.source("lame", directory)
    names = """VbrTag bitstream encoder fft gain_analysis id3tag lame newmdct presets
        psymodel quantize quantize_pvt reservoir set_get tables takehiro util
        vbrquantize version"""
    macros = "NDEBUG STDC_HEADERS HAVE_STDINT_H ieee754_float32_t=float"
    return _program(
        "lame.c",
        directory,
        "1 10 44100 128\n",
        "2 24 48000 160\n",
        _c_files(top / "libmp3lame", names),
        flags=[f"-I{top}/include", *(f"-D{macro}" for macro in macros.split())],
        libraries=["-lm"],
    )


def _image(directory):
    train, evaluate = "1 1024 768 80\n", "2 1800 1300 92\n"
    return _program("image.c", directory, train, evaluate, libraries=["-lm"])


def _eigen(directory):
    train, evaluate = "1 260 120 400\n", "2 400 190 600\n"
    flags = ["-isystem/usr/include/eigen3", "-DNDEBUG"]
    return _program("eigen.cpp", directory, train, evaluate, flags=flags)


def _graph(directory):
    train, evaluate = "1 30000 4 12\n", "2 60000 3 28\n"
    return _program("graph.cpp", directory, train, evaluate, flags=["-DNDEBUG"])


def _bigint(directory):
    train, evaluate = "1 10000 512 50\n", "2 18000 768 70\n"
    return _program("bigint.cpp", directory, train, evaluate, flags=["-DNDEBUG"])


def _hash(directory):
    return _program(
        "hash.c",
        directory,
        lambda: inputs.headers(LLVM / "CodeGen", 1_500_000),
        lambda: inputs.headers(LLVM / "IR", 4_000_000),
    )


def _words(directory):
    return _program(
        "words.cpp",
        directory,
        lambda: inputs.headers(LLVM / "Support", 1_000_000),
        lambda: inputs.headers(LLVM / "CodeGen", 4_000_000),
    )


PROGRAMS = {
    **{name: _loaded(name) for name in ("duktape", "json", "fmt", "regex")},
    "expat": _expat,
    "bzip2": _bzip2,
    "lmdb": _lmdb,
    "lame": _lame,
    "image": _image,
    "eigen": _eigen,
    "graph": _graph,
    "bigint": _bigint,
    "hash": _hash,
    "words": _words,
}
