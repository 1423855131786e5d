"""The half of the benchmark that is only ever timed.

Its figures say what a program gains that no pass was made for. So do not profile
these programs, read their machine code, or tune anything to them.
"""

import pathlib

from programs import DUKTAPE, Program, debian

from . import data, pictures

HERE = pathlib.Path(__file__).resolve().parent
LLVM_HEADERS = pathlib.Path("/usr/include/llvm-22/llvm")


def _program(name, directory, train, evaluate, sources=(), **fields):
    """`train` and `evaluate` are each the line of numbers that the driver reads,
    and a function that gives the data after it."""
    inputs = directory / f"{name}.train", directory / f"{name}.evaluate"
    for path, (numbers, make) in zip(inputs, [train, evaluate]):
        if not path.exists():
            path.write_bytes(f"{numbers}\n".encode() + make())
    (driver,) = HERE.glob(f"{name}_main.*")
    compiler = "clang" if driver.suffix == ".c" else "clang++"
    return Program(name, compiler, [driver, *sources], *inputs, **fields)


def _c_files(directory, stems):
    return [directory / f"{stem}.c" for stem in stems.split()]


def _all_c_files(directory, but):
    return sorted(set(directory.glob("*.c")) - set(_c_files(directory, but)))


def _headers(name, directory, texts):
    """Writes what a package's configuration would, and gives the flag to find it."""
    top = directory / f"{name}.include"
    for header, text in texts.items():
        path = top / header
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    return f"-I{top}"


def _defines(**macros):
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())


def _joined(*paths, end=b""):
    return lambda: b"".join(pathlib.Path(path).read_bytes() + end for path in paths)


def _llvm_headers(folder):
    return sorted((LLVM_HEADERS / folder).glob("*.h"))


def _archive(text, program, seed, lines):
    """Source code, machine code and JSON."""
    return lambda: _joined(*text, program)() + data.records(seed, lines, 20, 0.3)


def _photographs(directory, *names):
    folder = debian.source("libjpeg-turbo", directory) / "testimages"
    return [pictures.read(folder / name) for name in names]


def _ogg(directory):
    """The sources and the flags of the bit packer that Xiph's codecs use."""
    top = debian.source("libogg", directory)
    types = "#include <stdint.h>\n" + "".join(
        f"typedef {sign}int{bits}_t ogg_{sign}int{bits}_t;\n"
        for sign in ("", "u")
        for bits in (16, 32, 64)
    )
    config = _headers("ogg", directory, {"ogg/config_types.h": types})
    return [top / "src/bitwise.c"], [config, f"-I{top}/include"]


def lua(directory):
    top = debian.source("lua5.4", directory)
    multiarch = {"lua5.4-deb-multiarch.h": _defines(DEB_HOST_MULTIARCH='""')}
    return Program(
        "lua",
        "clang",
        _all_c_files(top / "src", but="luac"),
        HERE / "train.lua",
        HERE / "evaluate.lua",
        # Lua would seed its hashes and its sorting from the clock.
        flags=[
            _headers("lua", directory, multiarch),
            "-DLUA_USE_POSIX",
            "-Dluai_makeseed(L)=0",
            "-Dl_randomizePivot()=0",
        ],
        libraries=["-lm"],
    )


def cmark(directory):
    top = debian.source("cmark", directory)
    jpeg = debian.source("libjpeg-turbo", directory)
    manuals = sorted(debian.source("lz4", directory).rglob("*.md"))
    manuals += sorted(jpeg.glob("*.md"))
    config = {
        "config.h": "#include <stdbool.h>\n"
        + _defines(CMARK_INLINE="inline", HAVE___BUILTIN_EXPECT=1),
        "cmark_export.h": _defines(
            CMARK_EXPORT='__attribute__((visibility("default")))'
        ),
        "cmark_version.h": _defines(CMARK_VERSION=0, CMARK_VERSION_STRING='""'),
    }
    return _program(
        "cmark",
        directory,
        ("24 72", _joined(top / "test/spec.txt", *sorted(top.glob("*.md")), end=b"\f")),
        ("56 80", _joined(*manuals, top / "changelog.txt", end=b"\f")),
        shared=_all_c_files(top / "src", but="main latex man xml"),
        flags=[
            _headers("cmark", directory, config),
            f"-I{top}/src",
            "-DNDEBUG",
            "-fvisibility=hidden",
        ],
    )


def rapidjson(directory):
    return _program(
        "rapidjson",
        directory,
        ("9", lambda: data.records(1, 200, 30, 0.4)),
        ("21", lambda: data.records(2, 150, 100, 0.2)),
        # Version 1.1 has an ill-formed member of a template, which nothing uses.
        flags=["-DNDEBUG", "-fdelayed-template-parsing"],
    )


def zlib(directory):
    top = debian.source("zlib", directory)
    stems = "adler32 compress crc32 deflate inffast inflate inftrees trees zutil"
    return _program(
        "zlib",
        directory,
        ("6 2 2 2", _archive(_llvm_headers("Object"), "/usr/bin/make", 3, 60)),
        ("6 3 1 1 4 1", _archive([DUKTAPE / "duktape.c"], "/usr/bin/ninja", 4, 150)),
        shared=_c_files(top, stems),
        flags=[f"-I{top}", "-DHAVE_HIDDEN"],
    )


def lz4(directory):
    top = debian.source("lz4", directory) / "lib"
    return _program(
        "lz4",
        directory,
        ("1 8 6 1", _archive(_llvm_headers("ADT"), "/usr/bin/ninja", 5, 100)),
        ("1 9 9 1", _archive([DUKTAPE / "duktape.c"], "/usr/bin/make", 6, 250)),
        _c_files(top, "lz4 lz4frame lz4hc xxhash"),
        flags=[f"-I{top}"],
    )


def tokyocabinet(directory):
    top = debian.source("tokyocabinet", directory)
    return _program(
        "tokyocabinet",
        directory,
        ("2", lambda: data.operations(7, 50000, 20000, [45, 40, 10, 5])),
        ("5", lambda: data.operations(8, 100000, 50000, [60, 28, 4, 8])),
        _c_files(top, "md5 myconf tcbdb tchdb tcutil"),
        flags=[f"-I{top}", "-DNDEBUG", "-D_GNU_SOURCE", "-D_MYNOZLIB", "-D_MYNOBZIP"],
        libraries=["-lm"],
    )


def jpeg(directory):
    top = debian.source("libjpeg-turbo", directory)
    stems = """jcapimin jcapistd jccoefct jccolor jcdctmgr jchuff jcinit jcmainct
        jcmarker jcmaster jcomapi jcparam jcphuff jcprepct jcsample jdapimin jdapistd
        jdatadst jdatasrc jdcoefct jdcolor jddctmgr jdhuff jdinput jdmainct jdmarker
        jdmaster jdmerge jdphuff jdpostct jdsample jerror jfdctflt jfdctfst jfdctint
        jidctflt jidctfst jidctint jidctred jmemmgr jmemnobs jquant1 jquant2
        jsimd_none jutils"""
    config = {
        "jconfig.h": _defines(
            JPEG_LIB_VERSION=62, BITS_IN_JSAMPLE=8, MEM_SRCDST_SUPPORTED=1
        ),
        "jconfigint.h": _defines(
            INLINE="inline __attribute__((always_inline))",
            THREAD_LOCAL="__thread",
            SIZEOF_SIZE_T="__SIZEOF_SIZE_T__",
            HAVE_BUILTIN_CTZL=1,
            FALLTHROUGH="",
            PACKAGE_NAME='""',
            VERSION='""',
            BUILD='""',
        ),
        "jversion.h": _defines(JVERSION='""', JCOPYRIGHT='""', JCOPYRIGHT_SHORT='""'),
    }

    def picture(seed, width, height, settings, *names):
        def make():
            photographs = _photographs(directory, *names)
            return b"".join(pictures.collage(seed, photographs, width, height))

        return f"{width} {height} {settings}", make

    rose, night = "testorig.ppm", "nightshot_iso_100.bmp"
    return _program(
        "jpeg",
        directory,
        picture(9, 1024, 768, "75 0 90 0 60 0 80 1", rose),
        picture(10, 1600, 1200, "85 0 70 0 95 0 50 0 75 1", night, night, rose),
        _c_files(top, stems),
        flags=[_headers("jpeg", directory, config), f"-I{top}"],
    )


def svg(directory):
    # Debian 12 has NanoSVG only as a part of other packages.
    top = debian.source("libsdl2-image", directory)
    return _program(
        "svg",
        directory,
        ("64 300", lambda: data.drawings(11, 20, 100)),
        ("128 512", lambda: data.drawings(12, 30, 250)),
        flags=[f"-I{top}", "-DSDLCALL="],
        libraries=["-lm"],
    )


def vorbis(directory):
    top = debian.source("libvorbis", directory)
    sources, flags = _ogg(directory)
    sources += _all_c_files(top / "lib", but="barkmel lookup psytune tone vorbisfile")
    return _program(
        "vorbis",
        directory,
        ("44100 3", lambda: data.music(13, 44100, 7, 0.5)),
        ("48000 5", lambda: data.music(14, 48000, 21, 0.3)),
        sources,
        flags=[*flags, f"-I{top}/include", f"-I{top}/lib"],
        libraries=["-lm"],
    )


def theora(directory):
    top = debian.source("libtheora", directory)
    sources, flags = _ogg(directory)
    unused = "apiwrapper cpu decapiwrapper encapiwrapper encoder_disabled"

    def clip(seed, width, height, quality, frames, *names):
        def make():
            photographs = _photographs(directory, *names)
            return pictures.film(seed, photographs, width, height, frames)

        return f"{width} {height} {quality}", make

    return _program(
        "theora",
        directory,
        clip(15, 320, 240, 48, 12, "nightshot_iso_100.bmp"),
        clip(17, 480, 272, 38, 32, "testorig.ppm", "nightshot_iso_100.bmp"),
        sources + _all_c_files(top / "lib", but=unused),
        flags=[*flags, f"-I{top}/include"],
    )


def gsl(directory):
    top = debian.source("gsl", directory)
    stems = """cblas/dgemm cblas/xerbla err/error err/stream fft/fft
        ode-initval2/control ode-initval2/cscal ode-initval2/cstd ode-initval2/driver
        ode-initval2/evolve ode-initval2/rk8pd ode-initval2/step rng/mt rng/rng
        statistics/mean statistics/variance sys/minmax"""
    public = [*top.glob("gsl_*.h"), *top.glob("*/gsl_*.h")]
    headers = {f"gsl/{path.name}": f'#include "{path}"\n' for path in public}
    headers["config.h"] = "#include <stdlib.h>\n" + _defines(
        **{
            "RETURN_IF_NULL(x)": "if (!x) return;",
            "GSL_COERCE_DBL(x)": "(x)",
            "DISCARD_POINTER(p)": "(void)(p)",
        }
    )
    return _program(
        "gsl",
        directory,
        ("50 4800 100 40", bytes),
        ("60 11520 160 100", bytes),
        _c_files(top, stems),
        flags=[_headers("gsl", directory, headers), f"-I{top}", "-DHAVE_INLINE"],
        libraries=["-lm"],
    )


def kdtree(directory):
    return _program(
        "kdtree",
        directory,
        ("10 40000 8 200", lambda: data.point_cloud(19, 60, 2000)),
        ("16 150000 12 150", lambda: data.point_cloud(20, 100, 4000)),
        flags=["-DNDEBUG"],
    )


def sparsehash(directory):
    return _program(
        "sparsehash",
        directory,
        ("500 20000", _joined(*_llvm_headers("ADT"))),
        ("2000 100000", _joined(DUKTAPE / "duktape.c")),
        flags=["-DNDEBUG"],
    )


def jsoncpp(directory):
    top = debian.source("libjsoncpp", directory)
    return _program(
        "jsoncpp",
        directory,
        ("2", lambda: data.records(21, 100, 40, 0.3)),
        ("4", lambda: data.records(22, 100, 120, 0.1)),
        sorted(top.glob("src/lib_json/*.cpp")),
        flags=[f"-I{top}/include", "-DNDEBUG"],
    )


PROGRAMS = {
    make.__name__: make
    for make in [
        lua,
        cmark,
        rapidjson,
        zlib,
        lz4,
        tokyocabinet,
        jpeg,
        svg,
        vorbis,
        theora,
        gsl,
        kdtree,
        sparsehash,
        jsoncpp,
    ]
}
